"""Controls for one value of the state each."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

from ...draw.sheet import View
from ...files.link import Record
from ...files.typed import read_number
from ...language import N_, tr, user_error
from ...maths.checked.inputs import as_switch
from ..elements import box, checkbox, menu, slider
from ..spec import Codec, Event, Part, Slots, Snapshot, State


@dataclass(frozen=True)
class Control(Part):
    """Shows the state's `field`. For a value that lies deeper in the state, give `get` and `put`."""

    field: str
    label: str
    _: KW_ONLY
    get: Callable[[Any], Any] | None = None
    put: Callable[[Any, Any], Any] | None = None

    def value(self, state: Any) -> Any:
        return self.get(state) if self.get else getattr(state, self.field)

    def changed(self, state: Any, value: object) -> Any:
        return self.put(state, value) if self.put else replace(state, **{self.field: value})

    def react(self, lab: Snapshot[Any], event: Event) -> Snapshot[Any]:
        match event:
            case {"type": "move" | "set", "control": self.field, "value": value}:
                return lab.with_state(self.changed(lab.state, self.read(lab.state, value)))
            case {"type": "type", "control": self.field, "value": text}:
                return lab.with_state(self.changed(lab.state, self.checked(lab.state, text)))
        return lab

    def show(self, lab: Snapshot[Any]) -> Slots:
        return {"knobs": self.html(lab.shown_state, lab.view)}

    def html(self, state: Any, view: View) -> str:
        raise NotImplementedError

    def read(self, state: Any, value: Any) -> object:
        """What the control's position stands for."""
        raise NotImplementedError

    def checked(self, state: Any, value: object) -> object:
        """Reads a value that was typed, passed or found in a link. A bad one raises ValueError."""
        raise NotImplementedError


class Switch(Control):
    def html(self, state: Any, view: View) -> str:
        return checkbox(self.field, self.label, self.value(state))

    def read(self, state: Any, value: Any) -> object:
        return bool(value)

    def checked(self, state: Any, value: object) -> object:
        return as_switch(value, self.label)


@dataclass(frozen=True)
class Choice(Control):
    """`options` gives the label of each value, and may depend on the state."""

    options: Callable[[Any], dict[Any, str]]

    def html(self, state: Any, view: View) -> str:
        options = self.options(state)
        chosen = list(options).index(self.value(state))
        return f"<label><span>{self.label}</span>{menu(self.field, self.label, options.values(), chosen)}</label>"

    def read(self, state: Any, value: Any) -> object:
        return list(self.options(state))[int(value)]

    def checked(self, state: Any, value: object) -> object:
        for option in self.options(state):
            if option == value:
                return option
        raise user_error(
            "{label}: {value!r:.40} is not one of the choices.", label=self.label, value=value
        )


@dataclass(frozen=True)
class Number(Control):
    """A slider with a box to type in. With a step of 1, both take whole numbers only.

    With `stops`, the slider goes through those values and no others.
    """

    low: float
    high: float
    step: float = 1
    stops: Sequence[float] = ()

    def html(self, state: Any, view: View) -> str:
        value = self.value(state)
        text = f"{value:zg}"
        scale = (value, self.low, self.high, self.step)
        if self.stops:
            nearest = min(self.stops, key=lambda stop: abs(stop - value))
            scale = (self.stops.index(nearest), 0, len(self.stops) - 1, 1)
        typed = box(self.field, tr("{label}, as a number", label=self.label), text, view)
        return (
            f'<div class="ac-number"><span>{self.label}</span>'
            f"{typed}{slider(self.field, self.label, *scale, text)}</div>"
        )

    def read(self, state: Any, value: Any) -> object:
        return self.stops[int(value)] if self.stops else self.checked(state, value)

    def checked(self, state: Any, value: object) -> object:
        value = read_number(str(value), self.label)
        whole = self.step == 1
        if not self.low <= value <= self.high or (whole and value % 1):
            need = N_(
                "{label}: {value:.16g} is not allowed. It must be a number from {low:g} to {high:g}."
            )
            if whole:
                need = N_(
                    "{label}: {value:.16g} is not allowed. It must be a whole number from {low:g} to {high:g}."
                )
            raise user_error(need, label=self.label, value=value, low=self.low, high=self.high)
        return int(value) if whole else value


def with_settings(state: Any, controls: Iterable[Control], given: Mapping[str, object]) -> Any:
    """The state with those of the values that these controls show, each one checked."""
    for control in controls:
        if control.field in given:
            state = control.changed(state, control.checked(state, given[control.field]))
    return state


def settings_codec(book: State, controls: Sequence[Control]) -> Codec[State]:
    """Keeps the values of these controls. A link may come from anyone, so each is checked."""

    def write(state: State, whole: bool) -> Record:
        return {control.field: control.value(state) for control in controls}

    def read(record: Record, language: str) -> Any:
        values = {control.field: record[control.field] for control in controls}
        return with_settings(book, controls, values)

    return Codec(write, read)
