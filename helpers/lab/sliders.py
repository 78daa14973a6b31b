"""Stock ipywidgets controls for a reader's inputs. Each has a `value`, and calls `moved`."""

import math
from collections.abc import Callable
from functools import partial
from numbers import Integral, Real
from typing import Any

import ipywidgets as widgets
import numpy as np

from ..checked.inputs import as_bounded, as_whole, shape_of
from ..language import N_, tr
from ..maths.attention import Array
from ..scene import MAX_WIDTH, resized

MOST_ROWS = 16
Moved = Callable[..., None]

_slidable = partial(
    as_bounded,
    power=15,
    refusal=N_("{name} の値が大きすぎます。スライダーにできるのは ±1e{power} までです。"),
)


def _scale(values: Array) -> tuple[float, int]:
    """How far a slider for these values reaches, and to how many decimal places it moves."""
    largest = float(abs(values).max())
    power = 0 if largest < 1e-15 or 0.1 <= largest < 1 else math.floor(math.log10(largest))
    units = values / 10.0**power
    places = 1 if np.allclose(units, units.round(1)) else 2
    return max(3, math.ceil(1.5 * abs(units).max())) * 10.0**power, places - power


class _Number:
    """A browser snaps a slider to its steps. So the step that it starts on stands for `exact`."""

    def __init__(self, label: str, exact: float, scale: tuple[float, int], moved: Moved) -> None:
        reach, self._places = scale
        self._exact = exact
        self.widget = widgets.FloatSlider(
            self._snapped(exact),
            min=-reach,
            max=reach,
            step=10.0**-self._places,
            readout_format=f".{max(0, self._places)}f",
            description=label,
        )

        def changed(change: Any) -> None:
            if self._snapped(change.old) != self._snapped(change.new):
                moved()

        self.widget.observe(changed, "value")

    def _snapped(self, value: float) -> float:
        return round(value, self._places) + 0.0

    @property
    def value(self) -> float:
        at = self._snapped(self.widget.value)
        return self._exact if at == self._snapped(self._exact) else at


class Grid:
    """A slider for each entry of a vector or a matrix. Those of hidden columns keep their values."""

    def __init__(self, name: str, given: Any, moved: Moved) -> None:
        array = _slidable(given, name)
        self._name, self._given, self._moved, self._flat = name, given, moved, array.ndim == 1
        self._start = np.atleast_2d(array)
        if not _fits(array):
            raise ValueError(
                tr(
                    "{name} の形が {shape} です。スライダーにできるのは {most_rows} 行、{max_width} 列までです。",
                    name=name,
                    shape=shape_of(array),
                    most_rows=MOST_ROWS,
                    max_width=MAX_WIDTH,
                )
            )
        self._numbers: dict[tuple[int, int], _Number] = {}
        self.widget, self._columns = widgets.GridBox(), 0
        self.resize(self._start.shape[1])

    def resize(self, columns: int) -> None:
        if columns == self._columns:
            return
        start = resized(self._name, self._start, len(self._start), columns)
        for (i, j), value in np.ndenumerate(start):
            if (i, j) not in self._numbers:
                label = f"{self._name}[{j}]" if self._flat else f"{self._name}[{i},{j}]"
                self._numbers[i, j] = _Number(label, float(value), _scale(start), self._moved)
        self._columns, self._shown = columns, [self._numbers[at] for at in np.ndindex(start.shape)]
        self.widget.children = [number.widget for number in self._shown]
        self.widget.layout.grid_template_columns = f"repeat({columns}, minmax(4.8em, 1fr))"

    @property
    def value(self) -> Any:
        """A new array, or a new pandas table with the labels that still fit."""
        values = np.array([number.value for number in self._shown])
        values = values if self._flat else values.reshape(len(self._start), -1)
        if not hasattr(self._given, "iloc"):
            return values
        axes = zip(self._given.axes, values.shape, strict=True)
        return type(self._given)(values, *(it if len(it) == size else None for it, size in axes))


class _Stock:
    def __init__(self, name: str, widget: Any, moved: Moved) -> None:
        self.widget = widget
        widget.description = getattr(widget, "description", "") or name
        widget.observe(moved, "value")

    @property
    def value(self) -> Any:
        return self.widget.value


def _fits(array: Array) -> bool:
    rows, columns = np.atleast_2d(array).shape[:2]
    return array.ndim <= 2 and rows <= MOST_ROWS and columns <= MAX_WIDTH


def _is_numbers(value: object) -> bool:
    """A list of tokens is not. A ragged list of numbers is, and so gets its error."""
    if isinstance(value, list | tuple):
        return any(isinstance(item, Real) or _is_numbers(item) for item in value)
    if hasattr(value, "iloc"):  # a pandas table that sliders cannot hold is still a good argument
        array = np.asarray(value)
        numbers = array.dtype.kind in "iuf" and array.size > 0
        return numbers and _fits(array) and bool((abs(array) <= 1e15).all())
    return isinstance(value, np.ndarray) and value.dtype.kind in "biuf"


def control(name: str, value: Any, moved: Moved) -> _Number | Grid | _Stock | None:
    """None for a value that no control suits."""
    if isinstance(value, widgets.ValueWidget):
        widget = value
    elif name == "d_k":
        widget = widgets.IntSlider(as_whole(value, name, 1, MAX_WIDTH), 1, MAX_WIDTH)
    elif isinstance(value, bool | np.bool_):
        widget = widgets.Checkbox(bool(value), indent=False)
    elif isinstance(value, Integral):
        reach = max(3, 2 * abs(int(_slidable(value, name))))
        widget = widgets.IntSlider(value, -reach, reach)
    elif isinstance(value, Real):
        return _Number(name, float(value), _scale(_slidable(value, name)), moved)
    else:
        return Grid(name, value, moved) if _is_numbers(value) else None
    return _Stock(name, widget, moved)
