"""What a lab asks: questions to predict and goals to meet, as values. parts/quiz.py shows them."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, fields
from typing import Any, Generic

import numpy as np

from ..draw.sheet import Showing
from ..language import tr
from ..maths.scene import Scene
from .spec import State

Choices = Mapping[str, Callable[[Any], bool]]  # each answer, and whether it is true of a state


@dataclass(frozen=True)
class Card(Generic[State]):
    ask: str
    _: KW_ONLY
    start: State | None = None  # if not the book's values
    only: Sequence[str] = ()  # what may be moved: fields, matrices, or rows such as "W_Q:2"
    ring: Sequence[str] = ()  # the controls to touch, if not simply those
    view: Showing | None = None  # the one that it speaks of
    panel: str = ""  # the table that it speaks of, which implies that view
    word: int = -1  # the word that it speaks of


@dataclass(frozen=True)
class Question(Card[State]):
    """The move is to reach `shown` or, with `only`, any move of those that has the same outcome."""

    choices: Choices
    answer: str
    shown: State


@dataclass(frozen=True)
class Goal(Card[State]):
    """Met while `measure` is between the limits, and nothing but `only` has been changed."""

    hint: str
    answer: str
    shown: State  # one solution
    _: KW_ONLY
    measure: Callable[[State], float]
    above: float = -math.inf
    below: float = math.inf
    grade: Callable[[State], str] = lambda state: ""  # how well it was met


def moved(state: Any, start: Any) -> list[str]:
    """The fields that differ, and the entries of matrices, by the names of their controls."""
    names = [
        field.name
        for field in fields(state)
        if field.compare and getattr(state, field.name) != getattr(start, field.name)
    ]
    if "matrices" in names:
        names.remove("matrices")
        for name, rows in state.matrices.items():
            now, before = np.array(rows), np.array(start.matrices[name])
            differ = np.argwhere(now != before).tolist() if now.shape == before.shape else [[]]
            names += [":".join([name, *map(str, at)]) for at in differ]
    return names


def weight(row: int, column: int) -> Callable[[Scene], float]:
    """The measure of most cards: a cell of A."""
    return lambda scene: float(scene.steps().A[row, column])


def trend(measure: Callable[[State], float], start: State) -> Choices:
    def way(state: State) -> float:
        return float(np.sign(round(measure(state) - measure(start), 9)))

    return among({tr("増える"): 1, tr("変わらない"): 0, tr("減る"): -1}, way)


def among(answers: Mapping[str, object], found: Callable[[Any], object]) -> Choices:
    """The answer whose value is the one that is found in a state."""

    def test(value: object) -> Callable[[Any], bool]:
        return lambda state: found(state) == value

    return {label: test(value) for label, value in answers.items()}


def whether(yes: str, no: str, holds: Callable[[Any], object]) -> Choices:
    return among({yes: True, no: False}, lambda state: bool(holds(state)))


def changes(values: Callable[[State], Any], start: State) -> Choices:
    return whether(
        tr("変わる"), tr("変わらない"), lambda state: not np.allclose(values(state), values(start))
    )


def favourite(scene: Scene, row: int) -> Choices:
    """Which word that one looks at most."""
    answers = {token: at for at, token in enumerate(scene.tokens)}
    return among(answers, lambda state: state.steps().A[row].argmax())
