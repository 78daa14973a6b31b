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
    start: State | None = None  # the values that it begins from, if not the book's
    only: Sequence[str] = ()  # what may be moved: fields, matrices, or rows such as "W_Q:2"
    # The controls to highlight, if not those of `only` or the solution. They may follow the state.
    ring: Sequence[str] | Callable[[State], Sequence[str]] = ()
    view: Showing | None = None  # the view to turn to
    panel: str = ""  # the table to turn to, in the view of the tables
    word: int = -1  # the word to follow


@dataclass(frozen=True)
class Question(Card[State]):
    """The reader guesses, and then moves to `solution` or near it, where the lab finds out which choice is true.

    With `only`, any move of those controls that makes the same choice true will do.
    """

    choices: Choices
    answer: str | Callable[[State], str]  # the explanation that follows the move
    solution: State


@dataclass(frozen=True)
class Goal(Card[State]):
    """Met while `measure` is between the limits, and nothing but `only` has been changed."""

    hint: str
    answer: str
    solution: State
    _: KW_ONLY
    measure: Callable[[State], float]
    above: float = -math.inf
    below: float = math.inf
    grade: Callable[[State], str] = lambda state: ""  # a remark on how well it was met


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
            if rows == start.matrices[name]:
                continue
            values, original = np.array(rows), np.array(start.matrices[name])
            if values.shape == original.shape:
                names += [f"{name}:{i}:{j}" for i, j in np.argwhere(values != original)]
            else:
                names.append(name)
    return names


def has_reached(state: Any, start: Any, solution: Any) -> bool:
    """Whether just the solution's controls have moved, each most of the way or further."""
    names = moved(solution, start)
    if moved(state, start) != names:
        return False
    for name in names:
        first, now, goal = (_value(each, name) for each in (start, state, solution))
        is_near = isinstance(goal, int | float) and (now - first) / (goal - first) >= 0.75
        if not (is_near or np.array_equal(now, goal)):
            return False
    return True


def _value(state: Any, name: str) -> Any:
    key, *place = name.split(":")
    return getattr(state, key) if hasattr(state, key) else state[key][tuple(map(int, place))]


def weight(row: int, column: int) -> Callable[[Scene], float]:
    """The measure of most cards: a cell of A."""
    return lambda scene: float(scene.steps().A[row, column])


def trend(measure: Callable[[State], float], start: State) -> Choices:
    """The choices "rises", "stays" and "falls", against the measure at the start."""

    def direction(state: State) -> float:
        return float(np.sign(round(measure(state) - measure(start), 9)))

    return among({tr("Goes up"): 1, tr("Stays the same"): 0, tr("Goes down"): -1}, direction)


def among(answers: Mapping[str, object], found: Callable[[Any], object]) -> Choices:
    """Choices that each stand for a value. The true one has the value that `found` gives."""

    def test(value: object) -> Callable[[Any], bool]:
        return lambda state: found(state) == value

    return {label: test(value) for label, value in answers.items()}


def whether(yes: str, no: str, holds: Callable[[Any], object]) -> Choices:
    return among({yes: True, no: False}, lambda state: bool(holds(state)))


def changes(values: Callable[[State], Any], start: State) -> Choices:
    return whether(
        tr("Changes"),
        tr("Stays the same"),
        lambda state: not np.allclose(values(state), values(start)),
    )


def favourite(scene: Scene, row: int) -> Choices:
    """The words as choices. The true one is the word that `row` looks at most."""
    answers = {token: column for column, token in enumerate(scene.tokens)}
    return among(answers, lambda state: state.steps().A[row].argmax())
