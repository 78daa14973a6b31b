"""Check an answer, and name the slip that would give it."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from ..draw.show import Shown, remark
from ..maths.checks import Array, as_array, shape_of
from .exercises import EXERCISES, Exercise
from .slips import DIAGNOSES
from .trial import Function, TrialError, about_inputs, about_nan, is_unwritten, tried

_UNKNOWN = "よくある間違いには当てはまりません。ヒントを開いて、途中の値を確かめてください。"


def _results(exercise: Exercise, made: Sequence[str] = ()) -> list[Array]:
    with np.errstate(all="ignore"):
        return [np.asarray(exercise.solve(made, *case), float) for case in exercise.cases()]


def _agrees(answer: Array, result: Array, tolerance: float) -> bool:
    """Near it, or cut off at two decimals. Where a slip gives NaN, as 0/0 does, anything passes."""
    answer, result = answer.squeeze(), result.squeeze()
    if answer.shape != result.shape:
        return False
    near = np.isclose(answer, result, 0.002, tolerance)
    cut = np.isclose(answer, np.trunc((result * 100).round(6)) / 100)
    return bool((near | cut | np.isnan(result)).all())


def _gives(exercise: Exercise, made: Sequence[str], answers: Sequence[Array]) -> bool:
    pairs = zip(answers, _results(exercise, made), strict=False)
    return all(_agrees(answer, result, exercise.tolerance) for answer, result in pairs)


def _wrong(*lines: str) -> Shown:
    return remark("bad", "✗ まだ正解ではありません。", *lines)


def _wrong_shape(exercise: Exercise, answers: Sequence[Array]) -> str | None:
    for answer, result in zip(answers, _results(exercise), strict=True):
        if answer.squeeze().shape != result.squeeze().shape:
            return f"答えの形が「{shape_of(answer)}」です。「{shape_of(result)}」が必要です。"
    return None


def _grade_numbers(exercise: Exercise, answer: object) -> Shown:
    try:
        answers = [as_array(answer, "答え", also=[-np.inf])]
    except ValueError as error:
        return _wrong(str(error))
    if _gives(exercise, (), answers):
        return remark("good", "✓ 正解です。")
    if slips := [DIAGNOSES[slip] for slip in exercise.slips if _gives(exercise, [slip], answers)]:
        return _wrong("あるいは、".join(slips))  # with the book's sizes, d_k is √d_model
    if np.isinf(answers[0]).any():
        return _wrong("−∞ にするのはスコアです。隠した相手の重みは 0 になります。")
    decimals = "小数は、第 2 位まで合えば正解です。" if (_results(exercise)[0] % 1).any() else ""
    return _wrong(_wrong_shape(exercise, answers) or _UNKNOWN + decimals)


def _grade_function(exercise: Exercise, function: Function) -> Shown:
    try:
        answers = tried(function, exercise)
    except TrialError as error:
        return _wrong(*error.args)
    if _gives(exercise, (), answers):
        return remark("good", f"✓ 正解です。{len(answers)} 通りの入力で確かめました。")
    # Two slips at once are sought only in code: a few numbers could match a pair by chance.
    for made in (*combinations(exercise.slips, 1), *combinations(exercise.slips, 2)):
        if _gives(exercise, made, answers):
            return _wrong(*(DIAGNOSES[slip] for slip in made))
    if any(np.isnan(answer).any() for answer in answers):
        return _wrong(*about_nan(exercise))
    fixed_size = _gives(exercise, (), answers[:1]) and (
        "最初の入力では合いますが、大きさの違う入力では合いません。d_k などを、決まった数で書いていませんか。"
    )
    return _wrong(
        _wrong_shape(exercise, answers) or fixed_size or _UNKNOWN, *about_inputs(function)
    )


def grade(name: str, answer: object) -> Shown:
    """Numbers for an exercise by hand, a function for one in code. None means not yet answered."""
    if not isinstance(name, str) or name not in EXERCISES:
        raise ValueError(f"練習 {name!r} はありません。あるのは {', '.join(EXERCISES)} です。")
    exercise = EXERCISES[name]
    if answer is None or answer is ... or (callable(answer) and is_unwritten(answer)):
        return remark(
            "note",
            "まだ答えが入っていません。None を書き換えて、Shift + Enter で実行してください。",
        )
    if callable(answer) != bool(exercise.shapes):
        return _wrong(
            "この問題には、関数の名前を（かっこを付けずに）渡します。"
            if exercise.shapes
            else "この問題には、数で答えます。"
        )
    if callable(answer):
        return _grade_function(exercise, answer)
    return _grade_numbers(exercise, answer)
