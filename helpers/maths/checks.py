"""Turn a reader's input into an array, or say in Japanese what is wrong with it."""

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


def _ragged(value: Any, name: str) -> ValueError:
    lengths = ", ".join(str(len(row)) if hasattr(row, "__len__") else "数" for row in value)
    return ValueError(
        f"{name} の行の長さがそろっていません（各行の長さ: {lengths}）。"
        "どの行にも同じ個数の数が必要です。"
    )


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


def as_array(value: object, name: str, *, also: Sequence[float] = ()) -> Array:
    """A new float64 array of any shape that holds finite numbers, and `also` these infinities."""
    if np.ma.is_masked(value):
        raise ValueError(f"{name} に欠けた値があります。すべての成分に数が必要です。")
    try:
        raw = np.asarray(value)
    except ValueError:
        raise _ragged(value, name) from None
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
        raise ValueError(
            f"{name} の形が {shape_of(matrix)} です。{reason}、{size} {'行列'[axis]}が必要です。"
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
    if not isinstance(value, Real) or not 0 < float(value) < np.inf:
        raise ValueError(f"{name} が {value!r:.40} です。0 より大きい数が必要です。")
    return float(value)


def as_words(words: object, name: str) -> tuple[str, ...]:
    """Tokens from a list, or from a text with spaces between them."""
    if isinstance(words, str):
        return tuple(words.split())
    if not isinstance(words, Iterable):
        raise ValueError(f"{name} が {words!r:.40} です。['猫', '魚'] のようなリストが必要です。")
    return tuple(map(str, words))


def as_labels(labels: object, count: int, name: str, unit: str = "行") -> tuple[str, ...]:
    """One label for each of the `count` rows or columns of the matrix called `name`."""
    if isinstance(labels, str) or not isinstance(labels, Iterable):
        raise ValueError(
            f"{name} のトークンが {labels!r:.40} です。['猫', '魚'] のようなリストが必要です。"
        )
    texts = tuple(map(str, labels))
    if len(texts) != count:
        raise ValueError(
            f"トークンが {len(texts)} 個です。{name} は {count} {unit}なので、{count} 個必要です。"
        )
    return texts
