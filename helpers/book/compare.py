"""Compare a computed result with the one that the chapter prints."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..formula import Array
from ..language import user_error
from ..maths.checked.inputs import INFINITIES, as_array, shape_of
from .printed import RESULTS, Result, agrees, decimals, given
from .rounding import Rounding, roundings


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
    places: list[list[int]] | None  # each cell's printed precision, if the shapes match
    edited: list[str]  # inputs that are no longer the book's; then nothing is compared
    differences: list[Difference]

    @property
    def wrong(self) -> bool:
        unexplained = any(cell.rounding is None for cell in self.differences)
        return not self.edited and (self.places is None or unexplained)


def _places(result: Result) -> list[list[int]]:
    """Each cell's decimal places. A single digit, such as the 0 beside 2.83, is an exact value."""
    finest = min(3, max(decimals(text) for row in result.cells for text in row))

    def places(text: str) -> int:
        is_exact = len(text.lstrip("-")) == 1 or "inf" in text
        return max(finest, 0) if is_exact else decimals(text)

    return [[places(text) for text in row] for row in result.cells]


def _is_edited(name: str, variables: Mapping[str, object]) -> bool:
    """An input may itself be computed, as head 2's weights are, and so differ in its last bits."""
    book = given(name)
    try:
        value = as_array(variables.get(name, book), name)
    except ValueError:
        return True
    return value.shape != book.shape or not np.allclose(value, book, rtol=0, atol=1e-10)


def _keys_like(key: object) -> list[str]:
    """The keys of the section that this key begins with, or all keys if it names no section."""
    section = str(key).split()[:1]
    return [known for known in RESULTS if known.split()[:1] == section] or list(RESULTS)


def compare(key: str, value: object, variables: Mapping[str, object]) -> Comparison:
    """`variables` are the notebook's, to tell an edited input from a wrong calculation."""
    if not isinstance(key, str) or key not in RESULTS:
        raise user_error(
            "本の結果に {key!r} はありません。あるのは {names} です。",
            key=key,
            names=", ".join(_keys_like(key)),
        )
    result = RESULTS[key]
    values = np.atleast_2d(as_array(value, key, also=INFINITIES))
    if values.ndim > 2:
        raise user_error(
            "{key} の形が {shape} です。行列が必要です。", key=key, shape=shape_of(values)
        )
    edited = [name for name in result.inputs if _is_edited(name, variables)]
    if edited or values.shape != np.shape(result.cells):
        return Comparison(result, values, None, edited, [])
    places = _places(result)
    differences = []
    for (i, j), number in np.ndenumerate(values):
        printed = result.cells[i][j]
        whole = len(printed.lstrip("-")) == 1
        if agrees(float(number), printed, 9 if whole else places[i][j]):
            continue
        rounding = roundings().get((key, i, j))
        explained = (
            rounding is not None
            and math.isclose(number, rounding.exact, abs_tol=1e-9)
            and agrees(rounding.by_hand, printed, places[i][j])
        )
        differences.append(Difference(i, j, printed, rounding if explained else None))
    return Comparison(result, values, places, [], differences)
