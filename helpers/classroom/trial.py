"""Try a learner's function on an exercise's inputs, and say why it gave no numbers to compare."""

import inspect
import re
from collections.abc import Callable
from contextlib import redirect_stdout
from io import StringIO
from typing import Any

import numpy as np

from ..formula import Array
from ..language import N_, listed, tr
from ..maths.checked.attention import AllMaskedError
from ..maths.checked.inputs import as_result, shape_of
from .exercises import Exercise
from .slips import DIAGNOSES

Function = Callable[..., object]

_READY_MADE = ("helpers.formula", "helpers.maths", "scipy.special")  # modules
_HINTS = {  # a pattern in the error's message, and the hint for it
    "not aligned|mismatch in its core dimension": N_(
        "In a matrix product, the left matrix needs as many columns as the right one has rows. Look for a missing transpose (.T), or a wrong matrix."
    ),
    "^matmul: .* not have enough dimensions|for @: ": N_(
        "@ multiplies matrices and vectors. To multiply by a single number, use *."
    ),
    "could not be broadcast": N_(
        "The matrix product is @, not *. To divide by row totals, put [:, None] after them. Take sizes from .shape instead of writing them as fixed numbers (d_k is K.shape[1])."
    ),
    "no attribute 't'": N_("The transpose is .T, with a capital letter."),
    "converted to Python scalars": N_(
        "For arrays, use np.exp and np.sqrt instead of math.exp and math.sqrt."
    ),
    "bitwise_xor": N_("A power is **, not ^. For an exponential, use np.exp."),
    "name '(e|exp|sqrt)' is not": N_(
        "Write an exponential as np.exp(S), and a square root as np.sqrt(d_k)."
    ),
    "name 'd_k' is not": N_(
        "Work out d_k inside your function. It is the number of columns of the keys: d_k = K.shape[1]."
    ),
    "^invalid (non-printable )?character": N_(
        "There is a full-width or curly character. Type the plain one instead."
    ),
    " nan ": N_("Look for 0 ÷ 0, as when a row is divided by a total of 0."),
    r"stack\(\) takes": N_("Put the matrices together in [ ], as in np.hstack([Z1, Z2])."),
}


class TrialError(Exception):
    """Its arguments are the lines to show."""


class NotWrittenError(Exception):
    """The function returned None."""


class _ShapeNamingArray(np.ndarray[Any, Any]):
    """Its `@` calls `np.dot`, whose error names both shapes where that of `@` does not."""

    def __matmul__(self, other: Any) -> Any:
        return np.dot(self, other)

    def __rmatmul__(self, other: Any) -> Any:
        return np.dot(other, self)


def _with_shapes(error: Exception, function: Function, case: list[Array]) -> Exception:
    """After `@` has refused two shapes, run the function again only to learn what they were."""
    if "mismatch in its core dimension" in str(error):
        try:
            with redirect_stdout(StringIO()), np.errstate(all="ignore"):
                function(*(matrix.view(_ShapeNamingArray) for matrix in case))
        except Exception as named:
            return named if "not aligned" in str(named) else error
    return error


def _uses_ready_made(function: Function, exercise: Exercise) -> bool:
    """Whether it is, or names, a function that does the exercise's work for it."""
    used: list[object] = [function]
    if inspect.isfunction(function):
        used += inspect.getclosurevars(function).globals.values()
        for name in function.__code__.co_names:  # as in helpers.softmax
            used += [vars(module).get(name) for module in used if inspect.ismodule(module)]
    return any(
        str(each.__module__).startswith(_READY_MADE) and each.__name__ not in exercise.borrowable
        for each in used
        if inspect.isfunction(each)
    )


def about_none(function: Function) -> list[str]:
    """Nothing for the notebook's own `return None`, which uses no name."""
    if not inspect.isfunction(function) or not function.__code__.co_names:
        return []
    return [
        tr(
            "Your function returns nothing. Give the result back with return; print only displays it."
        )
    ]


def about_inputs(function: Function) -> list[str]:
    """Say that the inputs are not the notebook's, and name any of its variables that were used."""
    used = inspect.getclosurevars(function).globals if inspect.isfunction(function) else {}
    names = sorted(name for name, value in used.items() if isinstance(value, np.ndarray | int))
    tried = tr(
        "The check calls your function on inputs of several sizes, not on the notebook’s values."
    )
    if not names:
        return [tried]
    return [
        tr(
            "Your function reads from the notebook’s own variables ({names}). Use only its arguments.",
            names=listed(names),
        ),
        tried,
    ]


def about_nan(exercise: Exercise) -> list[str]:
    cause = (
        tr(
            "0 × (−∞) and −∞ − (−∞) are NaN. Do not build the mask by multiplying; put −∞ in directly, with np.full or np.where."
        )
        if "unmasked" in exercise.slips
        else tr(
            "The usual causes are 0 ÷ 0, ∞ ÷ ∞, and the root or logarithm of a negative number. Check what goes into np.sqrt, and what you divide by."
        )
    )
    return [tr("A NaN (“not a number”) turned up along the way."), cause]


def hints_for(error: BaseException) -> list[str]:
    return [tr(hint) for pattern, hint in _HINTS.items() if re.search(pattern, str(error))]


def _about_error(error: Exception) -> list[str]:
    text = str(error)
    shapes = [
        shape_of(np.broadcast_to(0, [int(size) for size in re.findall(r"\d+", shape)]))
        for shape in re.findall(r"\(\d+,[\d,]*\)", text)
    ]
    if "not aligned" in text:
        message = tr("You cannot multiply “{left}” by “{right}”.", left=shapes[0], right=shapes[1])
    elif text.startswith("operands could not be broadcast"):
        message = tr(
            "The shapes “{left}” and “{right}” do not match, so they cannot be combined entry by entry.",
            left=shapes[0],
            right=shapes[1],
        )
    else:
        message = tr(
            "Your function raised an error. {kind}: {text}", kind=type(error).__name__, text=text
        )
    return [message, *hints_for(error)]


def _result(function: Function, case: list[Array], exercise: Exercise) -> Array:
    invalid: list[str] = []
    try:
        with np.errstate(all="ignore", invalid="call", call=lambda kind, _: invalid.append(kind)):
            value = function(*(matrix.copy() for matrix in case))
    except Exception as error:  # the learner's own code may raise anything
        if isinstance(error, AllMaskedError) and "diagonal" in exercise.slips:
            raise TrialError(tr(DIAGNOSES["diagonal"])) from None
        if invalid and " nan " in str(error):  # helpers.softmax refused a NaN
            raise TrialError(*about_nan(exercise)) from None
        lines = _about_error(_with_shapes(error, function, case))
        raise TrialError(*lines, *about_inputs(function)) from None
    if value is None or value is ...:
        raise NotWrittenError
    try:
        return as_result(value)
    except (TypeError, ValueError, OverflowError):
        raise TrialError(
            tr(
                "Your function returned a value of type {kind}. Return one array of numbers.",
                kind=type(value).__name__,
            )
        ) from None


def tried(function: Function, exercise: Exercise) -> list[Array]:
    if _uses_ready_made(function, exercise):
        raise TrialError(
            tr(
                "You are calling a ready-made function. For this exercise, write out its steps yourself."
            )
        )
    return [_result(function, case, exercise) for case in exercise.cases()]
