"""Check an answer, and name the slip that would give it."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from ..draw.show import Shown, remark
from ..maths.attention import AllMaskedError
from ..maths.checks import Array, as_array, shape_of
from .exercises import EXERCISES, Exercise
from .slips import DIAGNOSES

TOLERANCE = 0.006  # admits the book's rounding on the way, and an answer to two decimals


def _results(exercise: Exercise, made: Sequence[str]) -> list[Array]:
    return [np.asarray(exercise.solve(made, *case), float) for case in exercise.cases()]


def _matches(answers: Sequence[Array], results: Sequence[Array]) -> bool:
    """Where a slip gives NaN, as 0/0 does, any answer passes for it."""
    return all(
        answer.squeeze().shape == result.squeeze().shape
        and bool(
            (
                np.isclose(answer.squeeze(), result.squeeze(), 0.002, TOLERANCE)
                | np.isnan(result.squeeze())
            ).all()
        )
        for answer, result in zip(answers, results, strict=True)
    )


def _wrong(*lines: str) -> Shown:
    return remark("bad", "✗ まだ正解ではありません。", *lines)


def _verdict(exercise: Exercise, answers: Sequence[Array]) -> Shown:
    right = _results(exercise, ())
    if _matches(answers, right):
        return remark(
            "good",
            "✓ 正解です。"
            + (f"{len(right)} 通りの入力で確かめました。" if exercise.shapes else ""),
        )
    # Two slips at once are sought only in code: a few numbers could match a pair by chance.
    for count in (1, 2) if exercise.shapes else (1,):
        for made in combinations(exercise.slips, count):
            if _matches(answers, _results(exercise, made)):
                return _wrong(*(DIAGNOSES[slip] for slip in made))
    for answer, result in zip(answers, right, strict=True):
        if answer.squeeze().shape != result.squeeze().shape:
            return _wrong(
                f"答えの形が「{shape_of(answer)}」です。「{shape_of(result)}」が必要です。"
            )
    if exercise.shapes and _matches(answers[:1], right[:1]):
        return _wrong(
            "最初の入力では合いますが、大きさの違う入力では合いません。d_k などを、決まった数で書いていませんか。"
        )
    return _wrong(
        "よくある間違いには当てはまりません。ヒントを開いて、途中の値を確かめてください。小数は、第 2 位まで合えば正解です。"
    )


def grade(name: str, answer: object) -> Shown:
    """Numbers for an exercise by hand, a function for one in code. None means not yet answered."""
    if name not in EXERCISES:
        raise ValueError(f"練習 {name!r} はありません。あるのは {', '.join(EXERCISES)} です。")
    exercise = EXERCISES[name]
    unanswered = remark(
        "note", "まだ答えが入っていません。None を書き換えて、Shift + Enter で実行してください。"
    )
    if answer is None or answer is ...:
        return unanswered
    if callable(answer) != bool(exercise.shapes):
        return _wrong(
            "この問題には、関数の名前を（かっこを付けずに）渡します。"
            if exercise.shapes
            else "この問題には、数で答えます。"
        )
    with np.errstate(all="ignore"):
        try:
            if callable(answer):
                returned = [answer(*case) for case in exercise.cases()]
                if all(value is None or value is ... for value in returned):
                    return unanswered
                answers = [np.asarray(value, float) for value in returned]
            else:
                answers = [as_array(answer, "答え")]
        except Exception as error:  # the learner's own code may raise anything
            if isinstance(error, AllMaskedError) and "diagonal" in exercise.slips:
                return _wrong(DIAGNOSES["diagonal"])
            return _wrong(f"エラーになりました。{type(error).__name__}: {error}")
        return _verdict(exercise, answers)
