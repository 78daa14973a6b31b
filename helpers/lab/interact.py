"""Stock ipywidgets sliders over the reader's own function."""

import inspect
from collections.abc import Callable, Mapping
from copy import copy
from numbers import Real
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets

from ..checked.inputs import as_whole
from ..draw.show import Shown, remark
from ..language import prose, speaking, spoken, tr
from ..scene import D_K_WIDE, MAX_WIDTH
from .board import RUN_ALL
from .outcome import outcome
from .sliders import Grid, control
from .sources import source


class _Guard(anywidget.AnyWidget):
    _esm, _css = source("interact.js"), source("interact.css")
    notice = traitlets.Unicode().tag(sync=True)

    def __init__(self) -> None:
        super().__init__(notice=prose(tr("このスライダーは止まっています。"), tr(RUN_ALL)))
        self.on_msg(lambda guard, *_: guard.send("here"))


def _unshared(value: Any) -> Any:
    """`X *= 2` in the function must not reach the caller's array, table or tensor."""
    if isinstance(value, widgets.fixed):
        value = value.value
    if not hasattr(value, "__array__"):
        return value
    return value.clone() if hasattr(value, "clone") else copy(value)


def _hint(name: str, value: Any) -> list[Shown]:
    """For what ipywidgets' own `interact` would take for (min, max) or (min, max, step)."""
    if not isinstance(value, tuple) or not all(isinstance(it, Real) for it in value):
        return []
    if len(value) not in (2, 3):
        return []
    low, high, *step = value
    if low >= high or not all(0 < it <= (high - low) / 2 for it in step):
        return []
    limits = ", ".join(
        f"{key}={it}" for key, it in zip(("min", "max", "step"), value, strict=False)
    )
    kind = "IntSlider" if all(isinstance(it, int) for it in value) else "FloatSlider"
    slider = f"ipywidgets.{kind}({limits})"
    hint = tr(
        "{name} はベクトルとして渡しています。範囲のつもりなら、{name}={slider} と書きます。",
        name=name,
        slider=slider,
    )
    return [remark("note", hint)]


class Interactive(widgets.VBox):
    """Nothing queues: ipywidgets sends a slider's newest value only once the last call has ended."""

    def __init__(self, function: Callable[..., object], inputs: Mapping[str, object]) -> None:
        self._function, self._inputs, self._language = function, inputs, spoken()
        made = {name: control(name, value, self._call) for name, value in inputs.items()}
        self._controls = {name: it for name, it in made.items() if it is not None}
        self._hints = [hint for name, value in inputs.items() for hint in _hint(name, value)]
        grids = {name: grid for name, grid in made.items() if isinstance(grid, Grid)}
        self._wide = [grids[name] for name in D_K_WIDE if name in grids and "d_k" in inputs]
        tabs = [widgets.Tab([grid.widget for grid in grids.values()])] if grids else []
        for at, name in enumerate(grids):
            tabs[0].set_title(at, name)
        knobs = [it.widget for name, it in self._controls.items() if name not in grids]
        self._result = widgets.HTML().add_class("ac-outcome")
        super().__init__([widgets.VBox([*tabs, *knobs]), self._result, _Guard()])
        self.add_class("attention-interact")
        self._call()

    def _values(self) -> dict[str, object]:
        for grid in self._wide:
            grid.resize(as_whole(self._controls["d_k"].value, "d_k", 1, MAX_WIDTH))
        values = {
            name: self._controls[name].value if name in self._controls else _unshared(value)
            for name, value in self._inputs.items()
        }
        if self._wide and not _takes(self._function, "d_k"):
            del values["d_k"]
        return values

    def _call(self, change: object = None) -> None:
        with speaking(self._language):
            self._shown = sum(self._hints, outcome(self._function, self._values))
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
