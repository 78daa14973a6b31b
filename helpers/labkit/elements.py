"""Native controls as markup.

board.js reports a `data-action` as the event of that name, a `data-control` as "move" (a slider)
or "set", and a `data-typed` box as "type".
"""

from collections.abc import Iterable
from html import escape

from ..draw.sheet import View

_NO_AUTOFILL = 'autocomplete="off"'  # after Back, a browser would put old values in the controls


def button(action: str, label: str, value: object = "", attributes: str = "") -> str:
    return (
        f'<button data-action="{action}" data-value="{value}" {attributes}>{escape(label)}</button>'
    )


def flag(name: str, on: bool) -> str:
    """An ARIA state. Use it for "disabled" too, since a truly disabled button loses the focus."""
    return f'aria-{name}="{"true" if on else "false"}"'


def slider(
    name: str, label: str, value: float, low: float, high: float, step: float, spoken_value: str
) -> str:
    return (
        f'<input type="range" data-control="{name}" min="{low}" max="{high}" step="{step}" '
        f'value="{value}" aria-label="{label}" aria-valuetext="{spoken_value}" {_NO_AUTOFILL}>'
    )


def box(name: str, label: str, text: str, view: View, hint: str = "") -> str:
    """A text box, since a number input misreads １。５. Refused text stays in it, to be corrected."""
    refused = view.refused[1] if view.refused and view.refused[0] == name else None
    return (
        f'<input type="text" data-typed="{name}" value="{escape(text if refused is None else refused)}" '
        f'aria-label="{label}" {flag("invalid", refused is not None)} placeholder="{hint}" {_NO_AUTOFILL}>'
    )


def menu(name: str, label: str, options: Iterable[str], chosen: int) -> str:
    items = "".join(
        f'<option value="{index}"{" selected" if index == chosen else ""}>{escape(text)}</option>'
        for index, text in enumerate(options)
    )
    return f'<select data-control="{name}" aria-label="{label}" {_NO_AUTOFILL}>{items}</select>'


def checkbox(name: str, label: str, on: bool) -> str:
    checked = " checked" if on else ""
    return f'<label><input type="checkbox" data-control="{name}" {_NO_AUTOFILL}{checked}><span>{label}</span></label>'


def progress(label: str, done: float) -> str:
    return f'<progress value="{round(done, 2)}" aria-label="{label}"></progress>'
