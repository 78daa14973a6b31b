"""The sliders of the open matrix, laid out as that matrix, four rows and columns at a time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

from ...draw.grid import Marks
from ...draw.sheet import Idle, View
from ...draw.table import Cell, Table
from ...files.typed import read_number
from ...language import tr, user_error
from ...maths.rounding import trimmed
from ..elements import box, button, flag, slider
from ..spec import Event, Part, Slots, Snapshot
from .picking import follow_word

PAGE = 4


def _in_view(view: View, shape: tuple[int, ...]) -> list[range]:
    """The rows and the columns that have sliders."""
    return [range(size)[first : first + PAGE] for first, size in zip(view.page, shape, strict=True)]


def _pager(table: Table, view: View) -> str:
    buttons = []
    for axis, size in enumerate(table.values.shape):
        for first in range(0, size if size > PAGE else 0, PAGE):
            row, column = (first, view.page[1]) if axis == 0 else (view.page[0], first)
            last = min(size, first + PAGE)
            span = f"{first + 1}-{last}" if last > first + 1 else last
            pressed = flag("pressed", (row, column) == view.page)
            label = tr("Col {span}", span=span) if axis else tr("Row {span}", span=span)
            buttons.append(button("open", label, Cell(table.key, row, column), pressed))
    return "".join(buttons)


def _text(table: Table, i: int, j: int) -> str:
    value, text = table.values[i, j], trimmed(table.texts[i][j])
    return f"{value:.0e}" if text == "0" and value else text  # too small for 3 decimals, but not 0


def _entry(table: Table, i: int, j: int, view: View) -> str:
    """The box and the slider of one number."""
    value, text = float(table.values[i, j]), _text(table, i, j)
    name = str(Cell(table.key, i, j))
    label = tr("{key} row {row} column {column}", key=table.key, row=i + 1, column=j + 1)
    typed = box(name, tr("{label}, as a number", label=label), text, view)
    return typed + slider(name, label, value, -view.reach, view.reach, 0.1, text)


def _sliders(tables: Sequence[Table], view: View, marks: Marks, idle: Idle) -> Slots:
    def tab(table: Table) -> str:
        attributes = f'class="{marks.summary(table)}" {flag("pressed", table.key == view.tab)}'
        return button("open", table.key, Cell(table.key, 0, 0), attributes)

    tabs = "".join(map(tab, tables))
    (table,) = (table for table in tables if table.key == view.tab)
    rows, columns = _in_view(view, table.values.shape)
    classes = marks.classes(table)
    items = [f"<strong>{table.key}</strong>", *(f"<span>{j + 1}</span>" for j in columns)]
    for i in rows:
        label = escape(table.rows[i]) if table.rows and table.key in "XY" else i + 1
        items.append(f'<span title="{label}">{label}</span>')
        for j in columns:
            entry = _entry(table, i, j, view)
            look = classes.get((i, j), "") + (" ac-idle" if i in idle.rows else "")
            items.append(f'<span class="ac-entry {look}">{entry}</span>')
    reason = escape(idle.reason) if any(i in idle.rows for i in rows) else ""
    digits = max(4, *(len(_text(table, i, j)) for i in rows for j in columns))
    many = " ac-many" if len(columns) > 2 else ""
    # Beside the picture, what the card does not ask for is spare.
    asked = {name.removeprefix("tip:").partition(":")[0] for name in view.ringed}
    asked &= {table.key for table in tables}
    spare = " ac-spare" if view.showing == "picture" else ""
    return {
        "tabs": f'<div class="ac-group{spare if asked <= {view.tab} else ""}">{tabs}</div>'
        if len(tables) > 1
        else "",
        "editor": f'<div class="ac-editor{many}{"" if asked else spare} ac-{table.colour}"><div class="ac-title">{escape(table.title)}</div>'
        f'<div class="ac-group">{_pager(table, view)}</div>'
        f'<div class="ac-entries" data-matrix="{table.key}" style="--columns:{len(columns)};--digits:{digits}">'
        f'{"".join(items)}</div><p class="ac-note">{reason}</p></div>',
    }


def _with_entry(lab: Snapshot[Any], cell: Cell, text: str) -> Snapshot[Any]:
    key, row, column = cell
    rows, columns = lab.scene[key].shape
    if not (0 <= row < rows and 0 <= column < columns):  # another window has just made it smaller
        raise user_error("The shape of {key} has changed. Please try again.", key=key)
    name = tr("Row {row}, column {column} of {key}", key=key, row=row + 1, column=column + 1)
    if key == "Y":  # only that word's own picture would change
        lab = follow_word(lab, row)
    return lab.with_scene(lab.scene.with_entry(key, row, column, read_number(text, name)))


def _open_at(lab: Snapshot[Any], cell: Cell) -> Snapshot[Any]:
    """Opens the tab and the page that have this cell's slider."""
    key, row, column = cell
    return lab.with_view(tab=key, page=(row - row % PAGE, column - column % PAGE))


@dataclass(frozen=True)
class Editor(Part):
    tabs: Sequence[str]
    first: str

    def react(self, lab: Snapshot[Any], event: Event) -> Snapshot[Any]:
        match event:
            case {"type": "start" | "card"}:  # a card about a matrix then opens that one
                return lab.with_view(tab=self.first)
            case {"type": "open", "value": cell}:
                return _open_at(lab, Cell.parse(cell))
            case {"type": "move" | "type", "control": control, "value": value} if ":" in control:
                return _with_entry(lab, Cell.parse(control), str(value))
        return lab

    def settle(self, lab: Snapshot[Any], before: Snapshot[Any], event: Event) -> Snapshot[Any]:
        """The sliders' range widens to hold the values, but stays as it is while one is moving."""
        if event["type"] == "move" and ":" in event["control"]:
            return lab
        if event["type"] == "pick":
            lab = self._show_picked(lab)
        matrix, page = lab.scene[lab.view.tab], lab.view.page
        inside = all(first < size for first, size in zip(page, matrix.shape, strict=True))
        return lab.with_view(
            reach=max(3, math.ceil(abs(matrix).max())), page=page if inside else (0, 0)
        )

    def _show_picked(self, lab: Snapshot[Any]) -> Snapshot[Any]:
        """Brings the picked cell's slider into view or, if none is in view yet, one that it came from."""
        view = lab.view
        if view.pick.key in self.tabs:
            return _open_at(lab, view.pick)
        sources = [cell for cell in lab.trace.marks.sources if cell.key in self.tabs]
        rows, columns = _in_view(view, lab.scene[view.tab].shape)
        seen = any(key == view.tab and i in rows and j in columns for key, i, j in sources)
        return _open_at(lab, min(sources)) if sources and not seen else lab

    def show(self, lab: Snapshot[Any]) -> Slots:
        tables = [lab.sheet.tables[name] for name in self.tabs]
        idle = lab.sheet.idle if lab.view.showing == "picture" else {}
        return _sliders(tables, lab.view, lab.trace.marks, idle.get(lab.view.tab, Idle()))
