"""Check an answer, and name the slip that would give it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ..files.marks import MARK
from ..files.typed import read_answers
from ..formula import Array
from ..language import N_, prose, tr, user_error
from ..lesson.show import Shown, Verbatim, remark
from ..maths.checked.inputs import as_array, shape_of
from .exercises import EXERCISES, Exercise
from .slips import DIAGNOSES
from .trial import Function, NotWrittenError, TrialError, about_inputs, about_nan, about_none, tried

_UNKNOWN = N_("This is not one of the usual mistakes. Open the hint, and check each step.")


def _results(exercise: Exercise, made: Sequence[str] = ()) -> list[Array]:
    with np.errstate(all="ignore"):
        return [np.asarray(exercise.solve(made, *case), float) for case in exercise.cases()]


def agrees(answer: Array, result: Array, tolerance: float) -> bool:
    """Whether the answer is near the result, or is the result cut off at two decimals.

    Where a slip gives NaN, as 0/0 does, anything passes, unless the slip gives nothing else.
    """
    answer, result = answer.squeeze(), result.squeeze()
    if answer.shape != result.shape:
        return False
    if np.isnan(result).all():
        return bool(np.isnan(answer).all())
    near = np.isclose(answer, result, 0.002, tolerance)
    cut = np.isclose(answer, np.trunc((result * 100).round(6)) / 100)
    return bool((near | cut | np.isnan(result)).all())


def _gives(exercise: Exercise, made: Sequence[str], answers: Sequence[Array]) -> bool:
    pairs = zip(answers, _results(exercise, made), strict=False)
    return all(agrees(answer, result, exercise.tolerance) for answer, result in pairs)


def _is_exact(answer: Array, result: Array) -> bool:
    """Code may round what it returns, but not on the way. A masked weight is exactly 0."""
    answer = answer.squeeze()
    if answer.shape != result.shape or answer[result == 0].any():
        return False
    forms = (result, *(result.round(places) for places in (2, 3, 4)))
    return any(np.allclose(answer, form, rtol=1e-5, atol=1e-5) for form in forms)


def _looks_ahead(answer: Array) -> bool:
    return answer.ndim == 2 and bool(np.triu(answer, 1).any())


def _wrong(*lines: str) -> Shown:
    return remark("bad", tr("✗ Not right yet."), *lines)


def _not_written(*lines: str) -> Shown:
    return remark("note", tr("No answer yet. Replace None with yours, and run it again."), *lines)


def _wrong_shape(exercise: Exercise, answers: Sequence[Array]) -> str | None:
    for answer, result in zip(answers, _results(exercise), strict=True):
        if answer.squeeze().shape != result.squeeze().shape:
            return tr(
                "Your answer is {shape}, but should be {needed}.",
                shape=shape_of(answer),
                needed=shape_of(result),
            )
    return None


def _grade_numbers(exercise: Exercise, answer: object) -> Shown:
    if isinstance(answer, list | tuple) and any(isinstance(item, str) for item in answer):
        answer = "; ".join(map(str, answer))
    try:
        if isinstance(answer, str):
            answer = read_answers(answer, tr("Answer"))
        answers = [as_array(answer, tr("Answer"), also=[-np.inf])]
    except ValueError as error:
        return _wrong(str(error))
    if _gives(exercise, (), answers):
        return remark("good", tr("✓ Correct."))
    slips = [tr(DIAGNOSES[slip]) for slip in exercise.slips if _gives(exercise, [slip], answers)]
    if slips:  # several may give the same numbers: with the book's sizes, d_k equals √d_model
        others = (tr("Another possibility: {slip}", slip=slip) for slip in slips[1:])
        return _wrong(prose(slips[0], *others))
    if np.isinf(answers[0]).any():
        return _wrong(tr("It is the score that becomes −∞. A hidden token’s weight becomes 0."))
    has_decimals = (_results(exercise)[0] % 1).any()
    decimals = tr("Two decimal places are enough.") if has_decimals else ""
    return _wrong(_wrong_shape(exercise, answers) or prose(tr(_UNKNOWN), decimals))


def _about_code(exercise: Exercise, function: Function, answers: Sequence[Array]) -> list[str]:
    """What is wrong with a function whose results match no known slip."""
    are_masked_weights = "unmasked" in exercise.slips and "unmixed" not in exercise.slips
    if are_masked_weights and any(map(_looks_ahead, answers)):
        advice = tr("Later words still get some weight. Set their scores to −∞ (-np.inf).")
    elif _gives(exercise, (), answers):
        advice = tr(
            "The values are close, but not the same. Did you round on the way, or use an approximation such as 2.7 for e?"
        )
    elif _gives(exercise, (), answers[:1]):
        advice = tr(
            "It works on the first input, but not on inputs of other sizes. Did you write d_k, or another size, as a fixed number?"
        )
    else:
        advice = tr(_UNKNOWN)
    return [_wrong_shape(exercise, answers) or advice, *about_inputs(function)]


def _grade_function(exercise: Exercise, function: Function) -> Shown:
    try:
        answers = tried(function, exercise)
    except NotWrittenError:
        return _not_written(*about_none(function))
    if all(map(_is_exact, answers, _results(exercise))):
        return remark(
            "good", tr("✓ Correct. Checked on {count} different inputs.", count=len(answers))
        )
    # Two slips at once are sought only in code: a few numbers could match a pair by chance.
    for made in (*combinations(exercise.slips, 1), *combinations(exercise.slips, 2)):
        if _gives(exercise, made, answers):
            return _wrong(*(tr(DIAGNOSES[slip]) for slip in made))
    if any(np.isnan(answer).any() for answer in answers):
        return _wrong(*about_nan(exercise))
    return _wrong(*_about_code(exercise, function, answers))


def _verdict(exercise: Exercise, answer: object) -> Shown:
    if answer is None or answer is ...:
        return _not_written()
    if callable(answer) != bool(exercise.shapes):
        return _wrong(
            tr("This exercise takes the name of a function, without brackets.")
            if exercise.shapes
            else tr("This exercise takes numbers.")
        )
    if callable(answer):
        return _grade_function(exercise, answer)
    return _grade_numbers(exercise, answer)


@dataclass(frozen=True, repr=False)
class Verdict(Shown):
    exercise: str
    raised: BaseException | None = None  # by the reader's function

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, str], dict[str, object]]:
        return {}, {MARK: {"exercise": self.exercise}}


def grade(name: str, answer: object) -> Shown:
    """Numbers for an exercise by hand, a function for one in code. None means not yet answered."""
    if not isinstance(name, str) or name not in EXERCISES:
        raise user_error(
            "There is no exercise {name!r}. Choose from {names}.",
            name=name,
            names=", ".join(EXERCISES),
        )
    try:
        verdict = _verdict(EXERCISES[name], answer)
    except TrialError as error:
        verdict = _wrong(*map(Verbatim, error.args))  # these lines quote code
        return Verdict(verdict.html, verdict.text, name, raised=error.__context__)
    return Verdict(verdict.html, verdict.text, name)
