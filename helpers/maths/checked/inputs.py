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
        return tr("a single number")
    if array.ndim == 1:
        return tr("a vector of length {count}", count=len(array))
    return "×".join(map(str, array.shape))


def _entry(name: str, index: Iterable[int]) -> str:
    place = [i + 1 for i in index]
    if len(place) == 2:
        return tr("Row {row}, column {column} of {name}", name=name, row=place[0], column=place[1])
    if place:
        return tr("Entry {place} of {name}", name=name, place=", ".join(map(str, place)))
    return tr("The value of {name}", name=name)


def _rectangular(value: Any, name: str) -> NDArray[Any]:
    try:
        return np.asarray(value)
    except ValueError:
        lengths = ", ".join(
            str(len(row)) if hasattr(row, "__len__") else tr("no row") for row in value
        )
        raise user_error(
            "The rows of {name} have different lengths ({lengths:.200}). They must all be the same length.",
            name=name,
            lengths=lengths,
        ) from None


def _from_objects(cells: NDArray[Any], name: str) -> Array:
    array = np.empty(cells.shape)
    for index, cell in np.ndenumerate(cells):
        if not isinstance(cell, Real):
            raise user_error(
                "{entry} is {cell!r:.40}, but must be a real number.",
                entry=_entry(name, index),
                cell=cell,
            )
        try:
            array[index] = float(cell)
        except OverflowError:
            raise user_error(
                "{entry} is too large. It must be under 10^308.", entry=_entry(name, index)
            ) from None
    return array


def _without_wrappers(value: Any, name: str) -> Any:
    """Refuse masked values, which numpy would unmask, and unwrap tensors, which it may refuse."""
    if isinstance(value, list | tuple):
        return [item if type(item) is float else _without_wrappers(item, name) for item in value]
    if np.ma.is_masked(value):
        raise user_error("{name} has missing values. Every entry needs a number.", name=name)
    return value.tolist() if hasattr(value, "requires_grad") else value


def as_result(value: Any) -> Array:
    """A copy of what a reader's function returned, without the axes of a batch or head of one.

    It raises TypeError, ValueError or OverflowError if that is no array of numbers.
    """
    result = np.array(value.tolist() if hasattr(value, "requires_grad") else value, float)
    while result.ndim > 2 and 1 in result.shape:
        result = result.squeeze(result.shape.index(1))
    return result


def as_array(value: object, name: str, *, also: Sequence[float] = ()) -> Array:
    """A new float64 array of any shape that holds finite numbers, and `also` these others."""
    try:
        value = _without_wrappers(value, name)
        raw = _rectangular(value, name)
    except RecursionError:
        raise user_error("{name} is nested too deeply.", name=name) from None
    except (TypeError, RuntimeError) as error:
        raise user_error(
            "{name} cannot be made into an array of numbers ({error!s:.100}).",
            name=name,
            error=error,
        ) from None
    if raw.size == 0:
        raise user_error("{name} is empty. It needs at least one number.", name=name)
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
            "{entry} is {value}, but must be a finite number.",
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
            "{name} is {shape}, but must be a matrix with rows and columns, such as [[1, 0], [0, 1]].",
            name=name,
            shape=shape_of(array),
        )
    return array


def require_size(matrix: Array, name: str, axis: int, size: int, other: str) -> None:
    """Refuse a matrix without a row (axis 0) or a column (axis 1) for each column of `other`."""
    if matrix.shape[axis] != size:
        need = (
            N_("{name} is {shape}, but needs one row for each column of {other}: {size} in all."),
            N_(
                "{name} is {shape}, but needs one column for each column of {other}: {size} in all."
            ),
        )[axis]
        turn = tr(
            "If it is the wrong way round, transpose it with .T; the weight of PyTorch’s nn.Linear is stored that way."
        )
        hint = turn if axis == 0 and matrix.shape[1] == size else ""
        raise ValueError(
            prose(tr(need, name=name, shape=shape_of(matrix), other=other, size=size), hint)
        )


def require_finite(result: Array, name: str) -> None:
    """Refuse a product that overflowed, although its factors were finite."""
    if not np.isfinite(result).all():
        raise user_error("{name} grew too large to compute. Use smaller inputs.", name=name)


def as_switch(value: object, name: str) -> bool:
    """Take True, False, 1 or 0. Refuse, for instance, scale=0.5, which would count as True."""
    if not isinstance(value, int | np.bool_ | np.integer) or value not in (0, 1):
        raise user_error(
            "{name} is {value!r:.40}, but must be True or False.", name=name, value=value
        )
    return bool(value)


def as_whole(value: object, name: str, low: int, high: int | None = None) -> int:
    if isinstance(value, int | np.integer) and low <= value <= (value if high is None else high):
        return int(value)
    if high is None:
        raise user_error(
            "{name} is {value!r:.40}, but must be a whole number, {low} or more.",
            name=name,
            value=value,
            low=low,
        )
    raise user_error(
        "{name} is {value!r:.40}, but must be a whole number from {low} to {high}.",
        name=name,
        value=value,
        low=low,
        high=high,
    )


def as_positive(value: object, name: str) -> float:
    if not isinstance(value, Real) or value <= 0 or not value <= sys.float_info.max:
        raise user_error(
            "{name} is {value!r:.40}, but must be a number above 0.", name=name, value=value
        )
    return float(value)


def as_list(items: object, name: str, example: str) -> list[Any]:
    """Refuse a set, whose order is arbitrary, and a text, which would be split into characters."""
    if isinstance(items, set | frozenset):
        raise user_error(
            "{name} is a set, which has no order. It must be a list, such as {example}.",
            name=name,
            example=example,
        )
    if isinstance(items, str | bytes) or not np.iterable(items):
        raise user_error(
            "{name} is {items!r:.40}, but must be a list, such as {example}.",
            name=name,
            items=items,
            example=example,
        )
    return list(items)


def as_words(words: object, name: str) -> tuple[str, ...]:
    """Tokens from a list, or from a text with spaces between them."""
    items = words.split() if isinstance(words, str) else as_list(words, name, tr("['cat', 'fish']"))
    return tuple(map(str, items))


def as_labels(labels: object, count: int, name: str, *, columns: bool = False) -> tuple[str, ...]:
    """One label for each of the `count` rows or columns of the matrix called `name`."""
    texts = tuple(
        map(str, as_list(labels, tr("The token list of {name}", name=name), tr("['cat', 'fish']")))
    )
    if len(texts) != count:
        need = (
            N_("{name} needs one token for each column: {count}, not {given}.")
            if columns
            else N_("{name} needs one token for each row: {count}, not {given}.")
        )
        raise user_error(need, given=len(texts), name=name, count=count)
    return texts


def as_named(values: object, name: str) -> dict[str, Any]:
    """A dict with at least one entry. Its keys become text."""
    if not hasattr(values, "items") or not (entries := list(values.items())):
        raise user_error(
            "{name} is {values!r:.40}, but must be a dict with at least one entry, such as {{'name': value}}.",
            name=name,
            values=values,
        )
    named = {str(key): value for key, value in entries}
    if len(named) < len(entries):
        raise user_error("{name} has the same name twice.", name=name)
    return named


def own_labels(matrix: Any) -> tuple[Any, Any]:
    """The row and column labels of a DataFrame. Any other matrix has None."""
    framed = hasattr(matrix, "columns") and hasattr(matrix, "index")
    return (matrix.index, matrix.columns) if framed else (None, None)
