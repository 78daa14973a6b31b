"""Compare a computed result with the one that the chapter prints, or for other inputs, with the formula's."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from ..formula import Array
from ..language import listed, user_error
from ..maths.checked.inputs import NOT_FINITE, as_array, shape_of
from ..maths.rounding import fixed
from ..maths.scene import SECOND_HEAD
from .expected import EXPECTED, Inputs, overflows
from .printed import RESULTS, Result, agrees, decimals, given
from .rounding import Rounding, roundings
from .scenes import second_head

Place = tuple[int, int]  # a row and a column


@dataclass(frozen=True)
class Difference:
    """A cell that is not as it should be. Without a `rounding` to explain it, it is an error."""

    row: int
    column: int
    printed: str  # or, for the reader's own inputs, what the formula gives
    rounding: Rounding | None = None


@dataclass(frozen=True, eq=False)
class Comparison:
    result: Result
    values: Array
    is_edited: bool  # whether an input is not the book's; then formula.py says what is right
    shape: tuple[int, ...]  # of the right table
    fits: bool
    differences: list[Difference]

    @property
    def wrong(self) -> bool:
        return not self.fits or any(cell.rounding is None for cell in self.differences)


@cache
def _book(name: str) -> Array:
    return second_head()[SECOND_HEAD.index(name)] if name in SECOND_HEAD else given(name)


def _is_edited(name: str, value: Array) -> bool:
    return value.shape != _book(name).shape or bool(abs(value - _book(name)).max() > 1e-10)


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


@np.errstate(all="ignore")
def _with_formula(key: str, values: Array, inputs: Inputs) -> Comparison:
    result = RESULTS[key]
    try:
        right = np.atleast_2d(EXPECTED[key](inputs))
    except (ValueError, IndexError):
        shapes = listed(f"{name} ({shape_of(inputs[name])})" for name in result.inputs)
        raise user_error("The shapes of {shapes} do not fit together.", shapes=shapes) from None
    if (
        result.is_partial
        and right.shape == result.shape != values.shape
        and values.size == len(result.cells)
    ):
        right = np.reshape([right[place] for place in result.cells], values.shape)
    if right.shape != values.shape:
        return Comparison(result, values, True, right.shape, False, [])
    places = max(3, *map(decimals, result.cells.values()))
    agree = np.isclose(values, right, rtol=1e-9, atol=0.5001 * 10.0**-places, equal_nan=True)
    if np.isnan(values).any() and overflows(inputs):
        agree |= np.isnan(values)
    differences = [
        Difference(i, j, fixed(right[i, j], places)) for i, j in np.argwhere(~agree).tolist()
    ]
    return Comparison(result, values, True, right.shape, True, differences)


def compare(key: str, value: object, variables: Mapping[str, object], it: int) -> Comparison:
    """`variables` are the notebook's, which hold its inputs. `it` is the row that it follows."""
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
    inputs = {name: as_array(variables.get(name, _book(name)), name) for name in result.inputs}
    if any(_is_edited(name, value) for name, value in inputs.items()):
        return _with_formula(key, values, {**inputs, "it": np.array(it)})
    places = _places_in(values, result)
    differences = (_difference(key, in_book, values, ours) for in_book, ours in places.items())
    return Comparison(
        result, values, False, result.shape, bool(places), list(filter(None, differences))
    )
