"""Stock ipywidgets sliders over the reader's own function."""

import inspect
import math
from collections.abc import Callable, Mapping
from functools import partial
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import numpy as np

from ..checked.inputs import as_bounded, as_whole, shape_of
from ..draw.show import remark
from ..language import N_, speaking, spoken, tr
from ..maths.attention import Array
from ..scene import D_K_WIDE, MAX_WIDTH, resized
from .outcome import outcome

MOST_ROWS = 16
_STYLE = f"<style>{Path(__file__).with_name('interact.css').read_text(encoding='utf-8')}</style>"


def _is_numbers(value: object) -> bool:
    """A list of tokens is not. A ragged list of numbers is, and so gets its error."""
    if isinstance(value, list | tuple):
        return any(isinstance(item, Real) or _is_numbers(item) for item in value)
    return isinstance(value, np.ndarray) and value.dtype.kind in "biuf"


_slidable = partial(
    as_bounded,
    power=15,
    refusal=N_("{name} の値が大きすぎます。スライダーにできるのは ±1e{power} までです。"),
)


class _Grid(widgets.GridBox):
    """A slider for each entry of a vector or a matrix. Those of hidden columns keep their values."""

    def __init__(self, name: str, value: object, moved: Callable[..., None]) -> None:
        array = _slidable(value, name)
        self._name, self._moved, self._flat = name, moved, array.ndim == 1
        self._start = np.atleast_2d(array)
        rows, columns = self._start.shape[:2]
        if array.ndim > 2 or rows > MOST_ROWS or columns > MAX_WIDTH:
            raise ValueError(
                tr(
                    "{name} の形が {shape} です。スライダーにできるのは {most_rows} 行、{max_width} 列までです。",
                    name=name,
                    shape=shape_of(array),
                    most_rows=MOST_ROWS,
                    max_width=MAX_WIDTH,
                )
            )
        self._sliders: dict[tuple[int, int], Any] = {}
        super().__init__()
        self.resize(columns)

    def resize(self, columns: int) -> None:
        start = resized(self._name, self._start, len(self._start), columns)
        reach = max(3, math.ceil(abs(self._start).max()))
        for (i, j), value in np.ndenumerate(start):
            if (i, j) not in self._sliders:
                self._sliders[i, j] = slider = widgets.FloatSlider(
                    float(value),
                    min=-reach,
                    max=reach,
                    step=0.1,
                    description=f"{self._name}[{j}]" if self._flat else f"{self._name}[{i},{j}]",
                )
                slider.observe(self._moved, "value")
        self.children = [self._sliders[i, j] for i, j in np.ndindex(start.shape)]
        self.layout.grid_template_columns = f"repeat({columns}, minmax(4.8em, 1fr))"

    @property
    def value(self) -> Array:
        """Rounded, because a slider's steps drift."""
        values = np.array([slider.value for slider in self.children]).round(12)
        return values if self._flat else values.reshape(len(self._start), -1)


def _control(name: str, value: Any, moved: Callable[..., None]) -> Any:
    """None for a value that is passed on as it is."""
    if name == "d_k":
        control = widgets.IntSlider(
            as_whole(value, name, 1, MAX_WIDTH), 1, MAX_WIDTH, description=name
        )
    elif isinstance(value, bool | np.bool_):
        control = widgets.Checkbox(bool(value), description=name, indent=False)
    elif isinstance(value, Real):
        reach = max(3, 2 * math.ceil(abs(float(_slidable(value, name)))))
        kind = widgets.IntSlider if isinstance(value, Integral) else widgets.FloatSlider
        control = kind(value, min=-reach, max=reach, description=name)
    else:
        return _Grid(name, value, moved) if _is_numbers(value) else None
    control.observe(moved, "value")
    return control


class Interactive(widgets.VBox):
    """Nothing queues: ipywidgets sends a slider's newest value only once the last call has ended."""

    def __init__(self, function: Callable[..., object], inputs: Mapping[str, object]) -> None:
        self._function, self._inputs, self._language = function, inputs, spoken()
        made = {name: _control(name, value, self._call) for name, value in inputs.items()}
        self._controls = {name: control for name, control in made.items() if control is not None}
        grids = {name: grid for name, grid in made.items() if isinstance(grid, _Grid)}
        self._wide = [grids[name] for name in D_K_WIDE if name in grids and "d_k" in inputs]
        tabs = [widgets.Tab(list(grids.values()))] if grids else []
        for at, name in enumerate(grids):
            tabs[0].set_title(at, name)
        knobs = [control for name, control in self._controls.items() if name not in grids]
        self._result = widgets.HTML().add_class("ac-outcome")
        super().__init__([widgets.HTML(_STYLE), widgets.VBox([*tabs, *knobs]), self._result])
        self.add_class("attention-interact")
        self._width = 0
        self._call()

    def _call(self, change: object = None) -> None:
        if self._wide and self._width != self._controls["d_k"].value:
            self._width = self._controls["d_k"].value
            for grid in self._wide:
                grid.resize(self._width)
        values = {**self._inputs, **{name: it.value for name, it in self._controls.items()}}
        if self._wide and not _takes(self._function, "d_k"):
            del values["d_k"]
        with speaking(self._language):
            self._shown = outcome(self._function, values)
        self._result.value = self._shown._repr_html_()

    def __repr__(self) -> str:
        return tr("スライダー（{names}）", names=", ".join(self._controls))

    def _repr_mimebundle_(self, **options: Any) -> Any:
        note = remark(
            "note", tr("関数の最初の結果です。ノートブックを実行すると、スライダーで動かせます。")
        )
        html = f"<div data-interact>{(note + self._shown)._repr_html_()}</div>"
        return {**super()._repr_mimebundle_(**options), "text/html": html}


def _takes(function: Callable[..., object], name: str) -> bool:
    parameters = inspect.signature(function).parameters.values()
    return any(it.name == name or it.kind == it.VAR_KEYWORD for it in parameters)


def interact(function: Callable[..., object], /, **inputs: object) -> Interactive:
    """Call `function(**inputs)` whenever a slider moves, and show what it returns.

    A matrix becomes a grid of sliders, a number a slider, and a bool a checkbox. `d_k` also sets
    the width of W_Q and W_K, and is passed on only if the function asks for it.
    """
    if not callable(function):
        raise ValueError(
            tr(
                "interact の最初の引数が {kind} です。f(X) ではなく f のように、関数の名前を渡してください。",
                kind=type(function).__name__,
            )
        )
    return Interactive(function, inputs)
