"""Native controls as markup.

board.js reports a `data-action` as the event of that name, a `data-control` as "move" (a slider)
or "set", and a `data-typed` box as "type".
"""

from collections.abc import Iterable
from html import escape

from ..draw.sheet import View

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


def checkbox(name: str, label: str, on: bool) -> str:
    checked = " checked" if on else ""
    return f'<label><input type="checkbox" data-control="{name}" {_FRESH}{checked}>{label}</label>'


def progress(label: str, done: float | None = None) -> str:
    """Without `done`, it only shows that work goes on."""
    value = "" if done is None else f' value="{round(done, 2)}"'
    return f'<progress{value} aria-label="{label}"></progress>'
