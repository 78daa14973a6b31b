"""Native controls as markup, and reading what they send back.

board.js reports a `data-action` as the event of that name, a `data-control` as "move" (a slider)
or "set", and a `data-typed` box as "type".
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from html import escape
from typing import Any

from ..checked.inputs import as_switch
from ..draw.sheet import View
from ..files.typed import read_number
from ..language import N_, tr

_FRESH = 'autocomplete="off"'  # or, after Back, a browser fills in values of its own


def button(action: str, label: str, value: object = "", attributes: str = "") -> str:
    return (
        f'<button data-action="{action}" data-value="{value}" {attributes}>{escape(label)}</button>'
    )


def flag(name: str, on: bool) -> str:
    """Buttons are never `disabled`: one that had the focus would drop it."""
    return f'aria-{name}="{"true" if on else "false"}"'


def slider(
    name: str, label: str, value: float, low: float, high: float, step: float, said: str
) -> str:
    return (
        f'<input type="range" data-control="{name}" min="{low}" max="{high}" step="{step}" '
        f'value="{value}" aria-label="{label}" aria-valuetext="{said}" {_FRESH}>'
    )


def box(name: str, label: str, text: str, view: View, hint: str = "") -> str:
    """Text, not a number input, which misreads １。５. What was refused stays, to be mended."""
    refused = view.refused[1] if view.refused and view.refused[0] == name else None
    return (
        f'<input type="text" data-typed="{name}" value="{escape(text if refused is None else refused)}" '
        f'aria-label="{label}" {flag("invalid", refused is not None)} placeholder="{hint}" {_FRESH}>'
    )


def menu(name: str, label: str, options: Iterable[str], chosen: int) -> str:
    items = "".join(
        f'<option value="{at}"{" selected" if at == chosen else ""}>{escape(text)}</option>'
        for at, text in enumerate(options)
    )
    return f'<select data-control="{name}" aria-label="{label}" {_FRESH}>{items}</select>'


@dataclass(frozen=True)
class Switch:
    field: str
    label: str

    def html(self, state: Any, view: View) -> str:
        checked = " checked" if getattr(state, self.field) else ""
        return f'<label><input type="checkbox" data-control="{self.field}" {_FRESH}{checked}>{self.label}</label>'

    def read(self, state: Any, value: Any) -> object:
        return bool(value)

    def checked(self, state: Any, value: object) -> object:
        return as_switch(value, self.label)


@dataclass(frozen=True)
class Choice:
    """`options` gives the label of each value, and may depend on the state."""

    field: str
    label: str
    options: Callable[[Any], dict[Any, str]]

    def html(self, state: Any, view: View) -> str:
        options = self.options(state)
        chosen = list(options).index(getattr(state, self.field))
        return (
            f"<label>{self.label}{menu(self.field, self.label, options.values(), chosen)}</label>"
        )

    def read(self, state: Any, value: Any) -> object:
        return list(self.options(state))[int(value)]

    def checked(self, state: Any, value: object) -> object:
        for option in self.options(state):
            if option == value:
                return option
        raise ValueError(tr("{label}: {value!r:.40} は選べません。", label=self.label, value=value))


@dataclass(frozen=True)
class Number:
    """A slider with a box to type in. With `stops`, the slider counts through those values."""

    field: str
    label: str
    low: float
    high: float
    step: float = 1
    stops: Sequence[float] = ()

    def html(self, state: Any, view: View) -> str:
        return self.showing(getattr(state, self.field), view)

    def showing(self, value: float, view: View) -> str:
        text, scale = f"{value:zg}", (value, self.low, self.high, self.step)
        if self.stops:
            nearest = min(self.stops, key=lambda stop: abs(stop - value))
            scale = (self.stops.index(nearest), 0, len(self.stops) - 1, 1)
        typed = box(self.field, tr("{label}の値", label=self.label), text, view)
        return (
            f'<div class="ac-number"><span>{self.label}</span>'
            f"{slider(self.field, self.label, *scale, text)}{typed}</div>"
        )

    def read(self, state: Any, value: Any) -> object:
        return self.stops[int(value)] if self.stops else self.typed(str(value))

    def checked(self, state: Any, value: object) -> object:
        return self.typed(str(value))

    def typed(self, text: str) -> float:
        value, whole = read_number(text, self.label), self.step == 1
        if not self.low <= value <= self.high or (whole and value % 1):
            need = (
                N_(
                    "{label}: {value:.16g} は使えません。{low:g} から {high:g} までの整数が必要です。"
                )
                if whole
                else N_(
                    "{label}: {value:.16g} は使えません。{low:g} から {high:g} までの数が必要です。"
                )
            )
            raise ValueError(tr(need, label=self.label, value=value, low=self.low, high=self.high))
        return int(value) if whole else value


Control = Switch | Choice | Number


def with_settings(state: Any, controls: Iterable[Control], given: Mapping[str, object]) -> Any:
    """The state with those of the values that these controls show, each one checked."""
    for control in controls:
        if control.field in given:
            state = replace(state, **{control.field: control.checked(state, given[control.field])})
    return state
