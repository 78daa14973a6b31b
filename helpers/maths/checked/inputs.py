"""Turn a reader's input into an array, or say what is wrong with it."""

import sys
from collections.abc import Iterable, Sequence
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...formula import Array
from ...language import N_, prose, tr, user_error

# What a table may show: a masked score, an exponential that overflowed, and ∞ ÷ ∞.
NOT_FINITE = (-np.inf, np.inf, np.nan)


def shape_of(array: NDArray[Any]) -> str:
    """A shape as the chapter writes it, such as 3×4."""
    if array.ndim == 0:
        return tr("1 個の数")
    if array.ndim == 1:
        return tr("長さ {count} のベクトル", count=len(array))
    return "×".join(map(str, array.shape))


def _entry(name: str, index: Iterable[int]) -> str:
    place = [i + 1 for i in index]
    if len(place) == 2:
        return tr("{name} の {row} 行 {column} 列", name=name, row=place[0], column=place[1])
    if place:
        return tr("{name} の {place} 番目", name=name, place=", ".join(map(str, place)))
    return tr("{name} の値", name=name)


def _rectangular(value: Any, name: str) -> NDArray[Any]:
    try:
        return np.asarray(value)
    except ValueError:
        lengths = ", ".join(str(len(row)) if hasattr(row, "__len__") else tr("数") for row in value)
        raise user_error(
            "{name} の行の長さがそろっていません（各行の長さ: {lengths:.200}）。どの行にも同じ個数の数が必要です。",
            name=name,
            lengths=lengths,
        ) from None


def _from_objects(cells: NDArray[Any], name: str) -> Array:
    array = np.empty(cells.shape)
    for index, cell in np.ndenumerate(cells):
        if not isinstance(cell, Real):
            raise user_error(
                "{entry}が {cell!r:.40} です。実数が必要です。",
                entry=_entry(name, index),
                cell=cell,
            )
        try:
            array[index] = float(cell)
        except OverflowError:
            raise user_error(
                "{entry}が大きすぎます。10^308 より小さい数が必要です。", entry=_entry(name, index)
            ) from None
    return array


def _without_wrappers(value: Any, name: str) -> Any:
    """Refuse masked values, which numpy would unmask, and unwrap tensors, which it may refuse."""
    if isinstance(value, list | tuple):
        return [item if type(item) is float else _without_wrappers(item, name) for item in value]
    if np.ma.is_masked(value):
        raise user_error("{name} に欠けた値があります。すべての成分に数が必要です。", name=name)
    return value.tolist() if hasattr(value, "requires_grad") else value


def as_array(value: object, name: str, *, also: Sequence[float] = ()) -> Array:
    """A new float64 array of any shape that holds finite numbers, and `also` these others."""
    try:
        value = _without_wrappers(value, name)
        raw = _rectangular(value, name)
    except RecursionError:
        raise user_error("{name} の入れ子が深すぎます。", name=name) from None
    except (TypeError, RuntimeError) as error:
        raise user_error(
            "{name} を数の配列にできません（{error!s:.100}）。", name=name, error=error
        ) from None
    if raw.size == 0:
        raise user_error("{name} が空です。数が 1 個以上必要です。", name=name)
    if raw.dtype.kind in "biuf":
        array = raw.astype(float)
    else:
        array = _from_objects(np.asarray(value, dtype=object), name)
    good = np.isfinite(array)
    for other in also:
        good |= np.isnan(array) if np.isnan(other) else array == other
    if not good.all():
        index = tuple(np.argwhere(~good)[0])
        raise user_error(
            "{entry}が {value} です。有限の数が必要です。",
            entry=_entry(name, index),
            value=array[index],
        )
    return array


def as_bounded(value: object, name: str, power: int, refusal: str) -> Array:
    """An array within ±10**power. `refusal` is a message with those two blanks."""
    array = as_array(value, name)
    if abs(array).max() > float(10**power):
        raise user_error(refusal, name=name, power=power)
    return array


def as_matrix(value: object, name: str, *, also: Sequence[float] = ()) -> Array:
    """A new two-dimensional array of finite numbers, and `also` these others."""
    array = as_array(value, name, also=also)
    if array.ndim != 2:
        raise user_error(
            "{name} の形が「{shape}」です。[[1, 0], [0, 1]] のような、行と列のある行列が必要です。",
            name=name,
            shape=shape_of(array),
        )
    return array


def require_size(matrix: Array, name: str, axis: int, size: int, other: str) -> None:
    """Refuse a matrix without a row (axis 0) or a column (axis 1) for each column of `other`."""
    if matrix.shape[axis] != size:
        need = (
            N_("{name} の形が {shape} です。{other} の列の数に合わせて、{size} 行が必要です。"),
            N_("{name} の形が {shape} です。{other} の列の数に合わせて、{size} 列が必要です。"),
        )[axis]
        turn = tr("縦横が逆なら、転置（.T）してください。PyTorch の nn.Linear の weight は逆です。")
        hint = turn if axis == 0 and matrix.shape[1] == size else ""
        raise ValueError(
            prose(tr(need, name=name, shape=shape_of(matrix), other=other, size=size), hint)
        )


def require_finite(result: Array, name: str) -> None:
    """Refuse a product that overflowed, although its factors were finite."""
    if not np.isfinite(result).all():
        raise user_error(
            "{name} が計算できる範囲を超えました。入力をもっと小さくしてください。", name=name
        )


def as_switch(value: object, name: str) -> bool:
    """Take True, False, 1 or 0. Refuse, for instance, scale=0.5, which would count as True."""
    if not isinstance(value, int | np.bool_ | np.integer) or value not in (0, 1):
        raise user_error(
            "{name} が {value!r:.40} です。True か False が必要です。", name=name, value=value
        )
    return bool(value)


def as_whole(value: object, name: str, low: int, high: int | None = None) -> int:
    if isinstance(value, int | np.integer) and low <= value <= (value if high is None else high):
        return int(value)
    if high is None:
        raise user_error(
            "{name} が {value!r:.40} です。{low} 以上の整数が必要です。",
            name=name,
            value=value,
            low=low,
        )
    raise user_error(
        "{name} が {value!r:.40} です。{low} から {high} までの整数が必要です。",
        name=name,
        value=value,
        low=low,
        high=high,
    )


def as_positive(value: object, name: str) -> float:
    if not isinstance(value, Real) or value <= 0 or not value <= sys.float_info.max:
        raise user_error(
            "{name} が {value!r:.40} です。0 より大きい数が必要です。", name=name, value=value
        )
    return float(value)


def as_list(items: object, name: str, example: str) -> list[Any]:
    """Refuse a set, whose order is arbitrary, and a text, which would be split into characters."""
    if isinstance(items, set | frozenset):
        raise user_error(
            "{name} が集合（set）です。順番が決まらないので、{example} のようなリストが必要です。",
            name=name,
            example=example,
        )
    if isinstance(items, str | bytes) or not np.iterable(items):
        raise user_error(
            "{name} が {items!r:.40} です。{example} のようなリストが必要です。",
            name=name,
            items=items,
            example=example,
        )
    return list(items)


def as_words(words: object, name: str) -> tuple[str, ...]:
    """Tokens from a list, or from a text with spaces between them."""
    items = words.split() if isinstance(words, str) else as_list(words, name, tr("['猫', '魚']"))
    return tuple(map(str, items))


def as_labels(labels: object, count: int, name: str, *, columns: bool = False) -> tuple[str, ...]:
    """One label for each of the `count` rows or columns of the matrix called `name`."""
    texts = tuple(map(str, as_list(labels, tr("{name} のトークン", name=name), tr("['猫', '魚']"))))
    if len(texts) != count:
        need = (
            N_("トークンが {given} 個です。{name} は {count} 列なので、{count} 個必要です。")
            if columns
            else N_(
                "トークンは {given} 個ですが、{name} は {count} 行です。1 語に 1 行になるよう、そろえてください。"
            )
        )
        raise user_error(need, given=len(texts), name=name, count=count)
    return texts


def as_named(values: object, name: str) -> dict[str, Any]:
    """A dict with at least one entry. Its keys become text."""
    if not hasattr(values, "items") or not (entries := list(values.items())):
        raise user_error(
            "{name} が {values!r:.40} です。{{'名前': 値}} のような、空でない辞書が必要です。",
            name=name,
            values=values,
        )
    named = {str(key): value for key, value in entries}
    if len(named) < len(entries):
        raise user_error("{name} に、同じ名前が 2 回あります。", name=name)
    return named


def own_labels(matrix: Any) -> tuple[Any, Any]:
    """The row and column labels of a DataFrame. Any other matrix has None."""
    framed = hasattr(matrix, "columns") and hasattr(matrix, "index")
    return (matrix.index, matrix.columns) if framed else (None, None)
