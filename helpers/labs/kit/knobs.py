"""Controls for one field of a lab's state: a number, a switch or a choice."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets as widgets

from ...files.typed import read_number
from .slider import QuietIntSlider, Slider


class Knob:
    """`show` makes the widget follow the state; `report` takes the reader's new value to the lab.

    The value is reported as a function, so that the lab catches and shows a refusal.
    """

    widget: widgets.DOMWidget
    report: Callable[[Callable[[], object]], None]

    def __init__(self, field: str) -> None:
        self.field = field

    def show(self, state: Any) -> None:
        self.widget.value = getattr(state, self.field)

    def _follow(self, widget: widgets.DOMWidget) -> None:
        widget.observe(lambda change: self.report(lambda: change.new), "value")


class Switch(Knob):
    def __init__(self, field: str, label: str) -> None:
        super().__init__(field)
        self.widget = widgets.Checkbox(description=label, indent=False)
        self._follow(self.widget)


class Choice(Knob):
    """`options` gives the (label, value) pairs, which may depend on the state."""

    def __init__(
        self, field: str, label: str, options: Callable[[Any], Sequence[tuple[str, object]]]
    ) -> None:
        super().__init__(field)
        self.widget = widgets.Dropdown(description=label)
        self._options = options
        self._follow(self.widget)

    def show(self, state: Any) -> None:
        options = tuple(self._options(state))
        with self.widget.hold_sync():
            if options != self.widget.options:
                self.widget.options = options
            super().show(state)


class Number(Knob):
    """A slider with a box to type in. With `stops`, the slider visits only those values."""

    def __init__(
        self,
        field: str,
        label: str,
        low: float,
        high: float,
        step: float = 1,
        stops: Sequence[float] = (),
    ) -> None:
        super().__init__(field)
        self._label, self._low, self._high, self._stops = label, low, high, stops
        self._whole = step == 1
        self._fine: Slider | None = None
        if stops:
            self.slider = widgets.SelectionSlider(options=stops, description=label, readout=False)
            self._follow(self.slider)
        elif self._whole:
            self.slider = QuietIntSlider(min=low, max=high, description=label, readout=False)
            self._follow(self.slider)
        else:
            self._fine = Slider(
                lambda value: self.report(lambda: value), step, min=low, max=high, description=label
            )
            self.slider = self._fine.widget
        self.box = widgets.Text(description=f"{label}の値", continuous_update=False)
        self.box.observe(lambda change: self.report(lambda: self._read(change.new)), "value")
        self._refused = False
        self.widget = widgets.HBox([self.slider, self.box]).add_class("ac-number")

    def _read(self, text: str) -> float:
        self._refused = True
        value = read_number(text, self._label)
        if not self._low <= value <= self._high or (self._whole and value % 1):
            kind = "整数" if self._whole else "数"
            raise ValueError(
                f"{self._label}: {value:g} は使えません。{self._low:g} から {self._high:g} までの{kind}が必要です。"
            )
        self._refused = False
        return int(value) if self._whole else value

    def show(self, state: Any) -> None:
        value = getattr(state, self.field)
        if self._refused:  # the text stays, marked, until the next action
            self.box.add_class("ac-refused")
        else:
            self.box.value = f"{value:zg}"
            if "ac-refused" in self.box._dom_classes:
                self.box.remove_class("ac-refused")
        self._refused = False
        if self._fine:
            self._fine.show(value)
        else:
            self.slider.value = min(self._stops or [value], key=lambda stop: abs(stop - value))


class Player(Knob):
    """Play and stop buttons that take a field through its `stops`."""

    def __init__(self, field: str, stops: Sequence[int]) -> None:
        super().__init__(field)
        self._stops = stops
        self.widget = widgets.Play(max=len(stops) - 1, interval=450, show_repeat=False)
        self.widget.observe(lambda change: self.report(lambda: stops[change.new]), "value")

    def show(self, state: Any) -> None:
        position = bisect_left(self._stops, getattr(state, self.field))
        if position != self.widget.value:  # something else moved it, such as a reset
            self.widget.playing, self.widget.value = False, position


def button(label: str, on_click: Callable[[], None], tooltip: str = "") -> widgets.Button:
    widget = widgets.Button(description=label, tooltip=tooltip or label)
    widget.on_click(lambda _: on_click())
    return widget


def entry(label: str, hint: str, receive: Callable[[str], bool]) -> widgets.Text:
    """A box that empties when `receive` accepts its text, and keeps refused text to be mended."""
    widget = widgets.Text(description=label, placeholder=hint, continuous_update=False)

    def entered(change: Any) -> None:
        if change.new and receive(change.new):
            widget.value = ""

    widget.observe(entered, "value")
    return widget.add_class("ac-wide")


def bar(children: Sequence[widgets.DOMWidget]) -> widgets.Box:
    return widgets.Box(list(children)).add_class("ac-bar")
