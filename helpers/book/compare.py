"""Compare a computed result with the one that the chapter prints."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..formula import Array
from ..language import user_error
from ..maths.checked.inputs import NOT_FINITE, as_array, shape_of
from ..maths.scene import SECOND_HEAD
from .printed import RESULTS, Result, agrees, decimals, given
from .rounding import Rounding, roundings
from .scenes import second_head

Place = tuple[int, int]  # a row and a column


@dataclass(frozen=True)
class Difference:
    """A cell that is not as printed. Without a `rounding` to explain it, it is an error."""

    row: int
    column: int
    printed: str
    rounding: Rounding | None


@dataclass(frozen=True, eq=False)
class Comparison:
    result: Result
    values: Array
    fits: bool  # whether the values have the shape of the book's table
    edited: list[str]  # inputs that are no longer the book's; then no difference is an error
    differences: list[Difference]

    @property
    def wrong(self) -> bool:
        unexplained = any(cell.rounding is None for cell in self.differences)
        return not self.edited and (unexplained or not self.fits)


def _is_edited(name: str, variables: Mapping[str, object]) -> bool:
    book = second_head()[SECOND_HEAD.index(name)] if name in SECOND_HEAD else given(name)
    try:
        value = as_array(variables.get(name, book), name)
    except ValueError:
        return True
    return value.shape != book.shape or not np.allclose(value, book, rtol=0, atol=1e-10)


def _keys_like(key: object) -> list[str]:
    """The keys of the section that this key begins with, or all keys if it names no section."""
    section = str(key).split()[:1]
    return [known for known in RESULTS if known.split()[:1] == section] or list(RESULTS)


def _places_in(values: Array, result: Result) -> dict[Place, Place]:
    """Where each printed cell is among the values: they are the whole table, or its printed part."""
    if values.shape == result.shape:
        return {place: place for place in result.cells}
    if result.is_partial and values.size == len(result.cells):
        return {place: divmod(index, values.shape[1]) for index, place in enumerate(result.cells)}
    return {}


def _difference(key: str, in_book: Place, values: Array, ours: Place) -> Difference | None:
    printed, number = RESULTS[key].cells[in_book], float(values[ours])
    is_exact = len(printed.lstrip("-")) == 1  # a single digit, such as the 0 beside 2.83
    if agrees(number, printed, 9 if is_exact else decimals(printed)):
        return None
    rounding = roundings().get((key, *in_book))
    explained = (
        rounding is not None
        and math.isclose(number, rounding.exact, abs_tol=1e-9)
        and agrees(rounding.by_hand, printed, decimals(printed))
    )
    return Difference(*ours, printed, rounding if explained else None)


def compare(key: str, value: object, variables: Mapping[str, object]) -> Comparison:
    """`variables` are the notebook's, to tell an edited input from a wrong calculation."""
    if not isinstance(key, str) or key not in RESULTS:
        raise user_error(
            "The book has no result {key!r}. It has {names}.",
            key=key,
            names=", ".join(_keys_like(key)),
        )
    result = RESULTS[key]
    values = np.atleast_2d(as_array(value, key, also=NOT_FINITE))
    if values.ndim > 2:
        raise user_error("{key} is {shape}, but must be a matrix.", key=key, shape=shape_of(values))
    edited = [name for name in result.inputs if _is_edited(name, variables)]
    places = _places_in(values, result)
    differences = (_difference(key, in_book, values, ours) for in_book, ours in places.items())
    return Comparison(result, values, bool(places), edited, list(filter(None, differences)))
