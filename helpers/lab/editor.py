"""The sliders of the open matrix, laid out as that matrix, four rows and columns at a time."""

from collections.abc import Sequence
from html import escape

from ..draw.grid import Marks
from ..draw.sheet import View
from ..draw.table import Cell, Table
from ..draw.text import trimmed
from ..language import tr
from .controls import box, button, flag, slider

PAGE = 4


def in_view(view: View, shape: tuple[int, ...]) -> list[range]:
    """The rows and the columns that have sliders."""
    return [range(size)[at : at + PAGE] for at, size in zip(view.page, shape, strict=True)]


def _pager(table: Table, view: View) -> str:
    buttons = []
    for axis, size in enumerate(table.values.shape):
        for first in range(0, size if size > PAGE else 0, PAGE):
            row, column = (first, view.page[1]) if axis == 0 else (view.page[0], first)
            last = min(size, first + PAGE)
            span = f"{first + 1}-{last}" if last > first + 1 else last
            pressed = flag("pressed", (row, column) == view.page)
            buttons.append(
                button(
                    "open",
                    tr("{span}列", span=span) if axis else tr("{span}行", span=span),
                    Cell(table.key, row, column),
                    pressed,
                )
            )
    return "".join(buttons)


def editor(tables: Sequence[Table], view: View, marks: Marks) -> str:
    (table,) = (table for table in tables if table.key == view.tab)
    tabs = "".join(
        button(
            "open",
            t.key,
            Cell(t.key, 0, 0),
            f'class="{marks.summary(t)}" {flag("pressed", t is table)}',
        )
        for t in tables
    )
    (rows, columns), classes = in_view(view, table.values.shape), marks.classes(table)
    items = ["<span></span>", *(f"<span>{j + 1}</span>" for j in columns)]
    for i in rows:
        label = escape(table.rows[i]) if table.rows else ""
        items.append(f'<span class="ac-row" title="{label}">{label}</span>')
        for j in columns:
            value, text = float(table.values[i, j]), trimmed(table.texts[i][j])
            if text == "0" and value:
                text = f"{value:.0e}"  # too small for three decimals, but not 0
            name, said = (
                str(Cell(table.key, i, j)),
                tr("{key} {row}行{column}列", key=table.key, row=i + 1, column=j + 1),
            )
            typed = box(name, tr("{label}の値", label=said), text, view)
            items.append(
                f'<span class="ac-entry {classes.get((i, j), "")}">{typed}'
                f"{slider(name, said, value, -view.reach, view.reach, 0.1, text)}</span>"
            )
    return (
        f'<div class="ac-group">{tabs if len(tables) > 1 else ""}</div>'
        f'<div class="ac-title ac-{table.colour}">{escape(table.title)}</div>'
        f'<div class="ac-group">{_pager(table, view)}</div>'
        f'<div class="ac-entries" style="--columns:{len(columns)}">{"".join(items)}</div>'
    )
