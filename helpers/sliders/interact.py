"""`interact` in Jupyter: stock ipywidgets sliders over a `Panel`."""

import json
from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any

import anywidget
import ipywidgets as widgets
import numpy as np
import traitlets
from IPython.utils.capture import capture_output

from ..files.marks import MARK
from ..files.source_line import file_of
from ..labkit.notices import stopped
from ..labkit.origin import origin
from ..labkit.sources import source
from ..language import speaking, spoken, tr
from ..lesson.show import Shown, Verbatim, remark
from .knobs import Fixed, Grid, Knob, Panel, control_for
from .outcome import hinted_error, outcome


class _Guard(anywidget.AnyWidget):
    """Keeps the notebook's shortcuts off the sliders, and their values for the next kernel."""

    _esm = source("../sliders/interact.js")
    _css = source("../sliders/interact.css") + source("jupyter.css")
    notice = traitlets.Unicode().tag(sync=True)
    _frame = traitlets.Dict().tag(sync=True)  # as a lab's, without markup
    _origin = traitlets.Dict().tag(sync=True)

    def __init__(self, inputs: str, resume: Callable[[Mapping[str, object]], None]) -> None:
        notice = stopped(tr("This panel has stopped."))
        super().__init__(notice=notice, _origin=origin(inputs))
        self._resume = resume
        self.on_msg(self._receive)

    def keep(self, moved: Mapping[str, object]) -> None:
        self._frame = {"kept": moved, "answers": "move"}

    def _receive(self, _: object, message: dict[str, Any], buffers: object) -> None:
        self._resume(message.get("kept", {}))
        self.send("here")


def _range_hint(name: str, value: Any) -> list[Shown]:
    """A tuple is a vector here, but a range in ipywidgets' `interact`. Say so if it looks like one."""
    if not isinstance(value, tuple) or not all(isinstance(number, Real) for number in value):
        return []
    if len(value) not in (2, 3):
        return []
    low, high, *step = value
    if low >= high or not all(0 < size <= (high - low) / 2 for size in step):
        return []
    limits = ", ".join(
        f"{key}={number}" for key, number in zip(("min", "max", "step"), value, strict=False)
    )
    kind = "IntSlider" if all(isinstance(number, int) for number in value) else "FloatSlider"
    slider = f"ipywidgets.{kind}({limits})"
    hint = tr(
        "{name} is passed as a vector. For a range, write {name}={slider}.",
        name=name,
        slider=slider,
    )
    return [remark("note", Verbatim(hint))]


def _control(name: str, value: Any) -> Any:
    if isinstance(value, widgets.ValueWidget):
        value.description = getattr(value, "description", "") or name
        return value
    return Fixed(value.value) if isinstance(value, widgets.fixed) else control_for(name, value)


def _widget_for(knob: Knob, moved: Callable[[str], None]) -> Any:
    if isinstance(knob.exact, bool):
        widget = widgets.Checkbox(knob.exact, indent=False)
    elif knob.places is None:
        widget = widgets.IntSlider(knob.exact, knob.low, knob.high)
    else:
        widget = widgets.FloatSlider(
            knob.position,
            min=knob.low,
            max=knob.high,
            step=10.0**-knob.places,
            readout_format=f".{max(0, knob.places)}f",
        )

    def changed(change: Any) -> None:
        if knob.snapped(change.new) != knob.position:
            knob.moved_to = change.new
            moved(knob.label)

    widget.description = knob.caption
    widget.observe(changed, "value")
    return widget


class Interactive(widgets.VBox):
    """Nothing queues: ipywidgets sends a slider's newest value only once the last call has ended."""

    def __init__(self, function: Callable[..., object], inputs: Mapping[str, object]) -> None:
        controls = {name: _control(name, value) for name, value in inputs.items()}
        self._panel = Panel(function, controls)
        self._language = spoken()
        self._controls = {
            name: control for name, control in controls.items() if not isinstance(control, Fixed)
        }
        self._hints = [hint for name, value in inputs.items() for hint in _range_hint(name, value)]
        self._sliders: dict[str, Any] = {}
        self._boxes = {name: widgets.GridBox() for name in self._panel.grids}
        tabs = [widgets.Tab(list(self._boxes.values()))] if self._boxes else []
        for index, name in enumerate(self._boxes):
            tabs[0].set_title(index, name)
        knobs = [
            self._widget(control)
            for control in self._controls.values()
            if not isinstance(control, Grid)
        ]
        self._result = widgets.HTML().add_class("ac-outcome")
        self._moved: dict[str, object] = {}  # by the slider's label, in the order of first moves
        self._guard = _Guard(self._inputs(), self._resume)
        super().__init__([widgets.VBox([*tabs, *knobs]), self._result, self._guard])
        self.add_class("attention-interact")
        self._call()

    def _widget(self, knob: Any) -> Any:
        if not isinstance(knob, Knob):  # a widget that the reader passed in
            knob.observe(self._call, "value")
            return knob
        if knob.label not in self._sliders:
            self._sliders[knob.label] = _widget_for(knob, self._keep_and_call)
        return self._sliders[knob.label]

    def _keep_and_call(self, label: str) -> None:
        self._moved = {**self._moved, label: self._sliders[label].value}
        self._guard.keep(self._moved)
        self._call()

    def _resume(self, moved: Mapping[str, object]) -> None:
        for label, value in moved.items():
            if label in self._sliders:  # a smaller d_k may have hidden it
                self._sliders[label].value = value

    def _inputs(self) -> str:
        inputs: dict[str, object] = {}
        for name, control in self._controls.items():
            if isinstance(control, Grid):
                inputs[name] = np.asarray(control.value).round(12).tolist()
            elif isinstance(control, Knob):
                inputs[name] = control.value
        return json.dumps(inputs)

    def _call(self, change: object = None) -> None:
        file = file_of(self._panel.function)
        with speaking(self._language):
            shown = outcome(
                self._panel.call,
                capture_output(stderr=False),
                lambda error: hinted_error(error, file),
            )
        for name, grid in self._panel.grids.items():
            box = self._boxes[name]
            box.children = list(map(self._widget, grid.knobs))
            box.layout.grid_template_columns = f"repeat({grid.columns}, minmax(4.8em, 1fr))"
        self._shown = sum(self._hints, shown)
        self._result.value = self._shown._repr_html_()

    def __repr__(self) -> str:
        return tr("Sliders ({names})", names=", ".join(self._controls))

    def _repr_mimebundle_(self, **options: Any) -> Any:
        note = remark(
            "note", tr("This is the function’s first result. Run the notebook to get its sliders.")
        )
        html = f"<div data-interact>{(note + self._shown)._repr_html_()}</div>"
        data = {**super()._repr_mimebundle_(**options), "text/html": html}
        return data, {MARK: {"inputs": self._inputs()}}


def interact(function: Callable[..., object], /, **inputs: object) -> Interactive:
    """Call `function(**inputs)` whenever a slider moves, and show what it returns.

    A matrix becomes a grid of sliders, a number a slider, and a bool a checkbox. `d_k` also sets
    the width of W_Q and W_K, and is passed on only if the function asks for it.
    """
    return Interactive(function, inputs)
