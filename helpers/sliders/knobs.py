"""The controls over a reader's function, as plain values. Jupyter and the web each draw them."""

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from functools import partial
from numbers import Integral, Real
from typing import Any

import numpy as np

from ..draw.text import clipped
from ..formula import Array
from ..language import N_, tr, user_error
from ..maths.checked.inputs import as_bounded, as_whole, shape_of
from ..maths.scene import D_K_WIDE, MAX_WIDTH, resized

MOST_ROWS = 16

_slidable = partial(
    as_bounded,
    power=15,
    refusal=N_("{name} is too large for a slider. The limit is ±1e{power}."),
)


@dataclass
class Knob:
    """A slider, or a checkbox if `exact` is a bool. Only a float's has `places`.

    A browser snaps a slider to its steps, which would change the reader's value. So on the step
    where the slider started, its value is `exact`.
    """

    label: str  # as code would index it, from 0; this is what a position is kept under
    exact: float
    low: float = 0
    high: float = 1
    places: int | None = None
    moved_to: float | None = None
    place: str = ""  # where it is in its matrix, as the tables say it

    @property
    def caption(self) -> str:
        """What the reader sees beside it."""
        return self.place or self.label

    def snapped(self, value: float) -> float:
        return type(self.exact)(value) if self.places is None else round(value, self.places) + 0.0

    @property
    def position(self) -> float:
        return self.snapped(self.exact if self.moved_to is None else self.moved_to)

    @property
    def value(self) -> float:
        return self.exact if self.position == self.snapped(self.exact) else self.position


def _float_knob(label: str, exact: float, values: Array) -> Knob:
    """A slider whose range and step suit the size of `values`, the numbers that it stands among."""
    largest = float(abs(values).max())
    power = 0 if largest < 1e-15 or 0.1 <= largest < 1 else math.floor(math.log10(largest))
    units = values / 10.0**power
    places = 1 if np.allclose(units, units.round(1)) else 2
    reach = max(3, math.ceil(1.5 * abs(units).max())) * 10.0**power
    return Knob(label, exact, -reach, reach, places - power)


def _fits(array: Array) -> bool:
    rows, columns = np.atleast_2d(array).shape[:2]
    return array.ndim <= 2 and rows <= MOST_ROWS and columns <= MAX_WIDTH


class Grid:
    """A knob for each entry of a vector or a matrix. Those of hidden columns keep their values."""

    def __init__(self, name: str, given: Any) -> None:
        array = _slidable(given, name)
        self._name = name
        self._given = given
        self._flat = array.ndim == 1
        self._start = np.atleast_2d(array)
        if not _fits(array):
            raise user_error(
                "{name} is {shape}, but sliders go up to {most_rows} rows and {max_width} columns.",
                name=name,
                shape=shape_of(array),
                most_rows=MOST_ROWS,
                max_width=MAX_WIDTH,
            )
        self._made: dict[tuple[int, int], Knob] = {}
        self._words: Sequence[str] = ()
        self.columns = 0
        self.resize(self._start.shape[1])

    def name_rows(self, words: object) -> None:
        """The rows go by these words, if there is one for each."""
        if isinstance(words, list | tuple) and len(words) == len(self._start):
            self._words = [clipped(str(word), 52) for word in words]
            for (i, j), knob in self._made.items():
                knob.place = self._place(i, j)

    def _place(self, i: int, j: int) -> str:
        if self._flat:
            return tr("Entry {number}", number=j + 1)
        if self._words:
            return f"{self._words[i]} {j + 1}"
        return tr("r{row} c{column}", row=i + 1, column=j + 1)

    def resize(self, columns: int) -> None:
        if columns == self.columns:
            return
        start = resized(self._name, self._start, len(self._start), columns)
        for (i, j), value in np.ndenumerate(start):
            if (i, j) not in self._made:
                label = f"{self._name}[{j}]" if self._flat else f"{self._name}[{i},{j}]"
                self._made[i, j] = _float_knob(label, float(value), start)
                self._made[i, j].place = self._place(i, j)
        self.columns = columns
        self.knobs = [self._made[i, j] for i, j in np.ndindex(start.shape)]

    @property
    def value(self) -> Any:
        """A new array, or a new pandas table with the labels that still fit."""
        values = np.array([knob.value for knob in self.knobs])
        values = values if self._flat else values.reshape(len(self._start), -1)
        if not hasattr(self._given, "iloc"):
            return values
        axes = zip(self._given.axes, values.shape, strict=True)
        labels = (axis if len(axis) == size else None for axis, size in axes)
        return type(self._given)(values, *labels)


@dataclass
class Fixed:
    """An argument that no control suits."""

    given: Any

    @property
    def value(self) -> Any:
        """`X *= 2` in the function must not reach the caller's array, table or tensor."""
        if not hasattr(self.given, "__array__"):
            return self.given
        return self.given.clone() if hasattr(self.given, "clone") else copy(self.given)


def _is_numbers(value: object) -> bool:
    """Whether it is meant as a matrix. A ragged list counts, so that Grid can explain its fault."""
    if isinstance(value, list | tuple):
        return any(isinstance(item, Real) or _is_numbers(item) for item in value)
    if hasattr(value, "iloc"):  # a pandas table that sliders cannot hold is still a good argument
        array = np.asarray(value)
        numbers = array.dtype.kind in "iuf" and array.size > 0
        return numbers and _fits(array) and bool((abs(array) <= 1e15).all())
    return isinstance(value, np.ndarray) and value.dtype.kind in "biuf"


def control_for(name: str, value: Any) -> Knob | Grid | Fixed:
    if name == "d_k":
        return Knob(name, as_whole(value, name, 1, MAX_WIDTH), 1, MAX_WIDTH)
    if isinstance(value, bool | np.bool_):
        return Knob(name, bool(value))
    if isinstance(value, Integral):
        reach = max(3, 2 * abs(int(_slidable(value, name))))
        return Knob(name, int(value), -reach, reach)
    if isinstance(value, Real):
        return _float_knob(name, float(value), _slidable(value, name))
    return Grid(name, value) if _is_numbers(value) else Fixed(value)


class Panel:
    """A function, and something with a `value` for each of its arguments."""

    def __init__(self, function: Callable[..., object], controls: Mapping[str, Any]) -> None:
        if not callable(function):
            raise user_error(
                "The first argument of interact has type {kind}. Give it the name of a function: f, not f(X).",
                kind=type(function).__name__,
            )
        self.function, self.controls = function, controls
        self.grids = {
            name: control for name, control in controls.items() if isinstance(control, Grid)
        }
        tokens = getattr(function, "__globals__", {}).get("tokens")  # as the lessons call them
        if "X" in self.grids:
            self.grids["X"].name_rows(tokens)
        self._wide = [
            self.grids[name] for name in D_K_WIDE if name in self.grids and "d_k" in controls
        ]

    def follow_d_k(self) -> None:
        for grid in self._wide:
            grid.resize(as_whole(self.controls["d_k"].value, "d_k", 1, MAX_WIDTH))

    def call(self) -> object:
        self.follow_d_k()
        values = {name: control.value for name, control in self.controls.items()}
        if self._wide and not _takes(self.function, "d_k"):
            del values["d_k"]
        return self.function(**values)


def _takes(function: Callable[..., object], name: str) -> bool:
    parameters = inspect.signature(function).parameters.values()
    return any(
        parameter.name == name or parameter.kind == parameter.VAR_KEYWORD
        for parameter in parameters
    )
