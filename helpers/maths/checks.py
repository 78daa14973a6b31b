"""Turn a reader's input into an array, or say in Japanese what is wrong with it."""

import sys
from collections.abc import Iterable, Sequence
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating[Any]]
INFINITIES = (-np.inf, np.inf)  # a masked score, and an exponential that overflowed


def shape_of(array: NDArray[Any]) -> str:
    """A shape as the chapter writes it, such as 3×4."""
    if array.ndim == 0:
        return "1 個の数"
    if array.ndim == 1:
        return f"長さ {len(array)} のベクトル"
    return "×".join(map(str, array.shape))


def _place(index: Iterable[int]) -> str:
    at = [i + 1 for i in index]
    if len(at) == 2:
        return f" {at[0]} 行 {at[1]} 列"
    return f" {', '.join(map(str, at))} 番目" if at else "値"


def _rectangular(value: Any, name: str) -> NDArray[Any]:
    try:
        return np.asarray(value)
    except ValueError:
        lengths = ", ".join(str(len(row)) if hasattr(row, "__len__") else "数" for row in value)
        raise ValueError(
            f"{name} の行の長さがそろっていません（各行の長さ: {lengths:.200}）。"
            "どの行にも同じ個数の数が必要です。"
        ) from None


def _from_objects(cells: NDArray[Any], name: str) -> Array:
    array = np.empty(cells.shape)
    for index, cell in np.ndenumerate(cells):
        if not isinstance(cell, Real):
            raise ValueError(f"{name} の{_place(index)}が {cell!r:.40} です。実数が必要です。")
        try:
            array[index] = float(cell)
        except OverflowError:
            raise ValueError(
                f"{name} の{_place(index)}が大きすぎます。10^308 より小さい数が必要です。"
            ) from None
    return array


def _plain(value: Any, name: str) -> Any:
    """numpy would drop the mask of a row in a list, and refuse a tensor that requires grad."""
    if isinstance(value, list | tuple):
        return [item if type(item) is float else _plain(item, name) for item in value]
    if np.ma.is_masked(value):
        raise ValueError(f"{name} に欠けた値があります。すべての成分に数が必要です。")
    return value.tolist() if hasattr(value, "requires_grad") else value


def as_array(value: object, name: str, *, also: Sequence[float] = ()) -> Array:
    """A new float64 array of any shape that holds finite numbers, and `also` these infinities."""
    try:
        value = _plain(value, name)
        raw = _rectangular(value, name)
    except (TypeError, RuntimeError) as error:
        raise ValueError(f"{name} を数の配列にできません（{error!s:.100}）。") from None
    if raw.size == 0:
        raise ValueError(f"{name} が空です。数が 1 個以上必要です。")
    if raw.dtype.kind in "biuf":
        array = raw.astype(float)
    else:
        array = _from_objects(np.asarray(value, dtype=object), name)
    good = np.isfinite(array)
    for infinity in also:
        good |= array == infinity
    if not good.all():
        index = tuple(np.argwhere(~good)[0])
        raise ValueError(f"{name} の{_place(index)}が {array[index]} です。有限の数が必要です。")
    return array


def as_bounded(value: object, name: str, power: int, use: str) -> Array:
    """An array within ±10**power, past which it cannot be made into a `use`."""
    array = as_array(value, name)
    if abs(array).max() > float(10**power):
        raise ValueError(f"{name} の値が大きすぎます。{use}にできるのは ±1e{power} までです。")
    return array


def as_matrix(value: object, name: str) -> Array:
    """A new two-dimensional array of finite numbers."""
    array = as_array(value, name)
    if array.ndim != 2:
        raise ValueError(
            f"{name} の形が「{shape_of(array)}」です。"
            "[[1, 0], [0, 1]] のような、行と列のある行列が必要です。"
        )
    return array


def require_size(matrix: Array, name: str, axis: int, size: int, reason: str) -> None:
    """Refuse a matrix without `size` rows (axis 0) or columns (axis 1)."""
    if matrix.shape[axis] != size:
        turn = "縦横が逆なら、転置（.T）してください。PyTorch の nn.Linear の weight は逆です。"
        hint = turn if axis == 0 and matrix.shape[1] == size else ""
        raise ValueError(
            f"{name} の形が {shape_of(matrix)} です。{reason}、{size} {'行列'[axis]}が必要です。{hint}"
        )


def require_finite(result: Array, name: str) -> None:
    """Refuse a product that overflowed, although its factors were finite."""
    if not np.isfinite(result).all():
        raise ValueError(f"{name} が計算できる範囲を超えました。入力をもっと小さくしてください。")


def as_switch(value: object, name: str) -> bool:
    """Refuse, for instance, scale=0.5, which would otherwise pass for True."""
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} が {value!r:.40} です。True か False が必要です。")
    return bool(value)


def as_whole(value: object, name: str, low: int, high: int | None = None) -> int:
    if isinstance(value, int | np.integer) and low <= value <= (value if high is None else high):
        return int(value)
    span = f"{low} 以上" if high is None else f"{low} から {high} まで"
    raise ValueError(f"{name} が {value!r:.40} です。{span}の整数が必要です。")


def as_positive(value: object, name: str) -> float:
    if not isinstance(value, Real) or value <= 0 or not value <= sys.float_info.max:
        raise ValueError(f"{name} が {value!r:.40} です。0 より大きい数が必要です。")
    return float(value)


def as_list(items: object, name: str, example: str) -> list[Any]:
    """Not a set, whose order is arbitrary, nor a text, which would fall into characters."""
    if isinstance(items, set | frozenset):
        raise ValueError(
            f"{name} が集合（set）です。順番が決まらないので、{example} のようなリストが必要です。"
        )
    if isinstance(items, str | bytes) or not np.iterable(items):
        raise ValueError(f"{name} が {items!r:.40} です。{example} のようなリストが必要です。")
    return list(items)


def as_words(words: object, name: str) -> tuple[str, ...]:
    """Tokens from a list, or from a text with spaces between them."""
    listed = words.split() if isinstance(words, str) else as_list(words, name, "['猫', '魚']")
    return tuple(map(str, listed))


def as_labels(labels: object, count: int, name: str, unit: str = "行") -> tuple[str, ...]:
    """One label for each of the `count` rows or columns of the matrix called `name`."""
    texts = tuple(map(str, as_list(labels, f"{name} のトークン", "['猫', '魚']")))
    if len(texts) != count:
        raise ValueError(
            f"トークンが {len(texts)} 個です。{name} は {count} {unit}なので、{count} 個必要です。"
        )
    return texts


def as_named(values: object, name: str) -> dict[str, Any]:
    """A dict with at least one entry. Its keys become text."""
    if not hasattr(values, "items") or not (entries := list(values.items())):
        raise ValueError(
            f"{name} が {values!r:.40} です。{{'名前': 値}} のような、空でない辞書が必要です。"
        )
    named = {str(key): value for key, value in entries}
    if len(named) < len(entries):
        raise ValueError(f"{name} に、同じ名前が 2 回あります。")
    return named


def own_labels(matrix: Any) -> tuple[Any, Any]:
    """The row and column labels of a DataFrame. Any other matrix has None."""
    framed = hasattr(matrix, "columns") and hasattr(matrix, "index")
    return (matrix.index, matrix.columns) if framed else (None, None)
