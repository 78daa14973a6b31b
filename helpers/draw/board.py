"""A sheet as markup: live for the board, and plain for a notebook that has not been run."""

from collections.abc import Collection
from dataclasses import dataclass
from html import escape

from .sheet import EDITOR_SIZE, Sheet, View
from .show import Shown, remark
from .table import Cell, Table, heat_style, plain_html
from .text import text_width, trimmed
from .trace import trace

HINT = "表の数字をクリックすると（キーボードでは矢印キーと Enter）、その計算がここに出ます。"


@dataclass(frozen=True)
class _Marks:
    """Which cells are picked, lit as its sources, or changed since the start."""

    pick: Cell | None
    sources: Collection[Cell]
    start: Sheet | None

    def classes(self, table: Table, i: int, j: int) -> str:
        cell = (table.key, i, j)
        framed = cell == self.pick or (i, j) == table.current
        classes = "ac-picked" * framed + " ac-source" * (cell in self.sources)
        if self.start is None:
            return classes
        before = self.start.tables[table.key].texts if table.key in self.start.tables else []
        same = i < len(before) and j < len(before[i]) and before[i][j] == table.texts[i][j]
        return classes if same else classes + " ac-changed"


def _label(text: str, scope: str) -> str:
    text = escape(text)
    return f'<th scope="{scope}" title="{text}"><span>{text}</span></th>'


def _measured(table: Table) -> tuple[str, float, float]:
    """CSS classes, and the widths of the label column and of each other. Values play no part."""
    style, count = table.style, len(table.headings)
    zoom = 1.4 if "ac-large" in style else 1
    digits = 24 if "ac-dense" in style else 7.7 * (table.width or 10)
    heading = min(92, max(map(text_width, table.headings)) + 5)
    if count > 5 and heading > digits:
        style, heading = style + " ac-upright", 0
    each = max(digits, heading) * zoom
    first = max(map(text_width, table.rows)) * zoom + 8 if table.rows else 0
    return style, min(first, 110, max(48, 600 - each * count)), each


def _grid(table: Table, marks: _Marks) -> str:
    dense = "ac-dense" in table.style
    stop = marks.pick[1:] if marks.pick and marks.pick.key == table.key else (0, 0)
    body = []
    for i, row in enumerate(table.texts):
        body.append("<tr>" + (_label(table.rows[i], "row") if table.rows else ""))
        for j, text in enumerate(row):
            if not table.reveals(i):
                body.append("<td>?</td>")
                continue
            shade = f' style="{heat_style(table.values[i, j])}"' if table.heat else ""
            if dense:
                text = text[1:] if text[0] == "0" else text[:3]
            body.append(
                f'<td data-cell="{table.key}:{i}:{j}" class="{marks.classes(table, i, j)}" '
                f'tabindex="{0 if stop == (i, j) else -1}"{shade}>{text}</td>'
            )
        body.append("</tr>")
    style, first, each = _measured(table)
    heads = "".join(_label(text, "col") for text in table.headings)
    corner = f'<td style="width:{first:.0f}px"></td>' if table.rows else ""
    title = escape(table.title)
    return (
        f'<div class="ac-panel {style}"><div class="ac-title">{title}</div>'
        f'<table role="grid" aria-label="{title}" style="width:{first + each * len(table.headings):.0f}px">'
        f"<thead><tr>{corner}{heads}</tr></thead><tbody>{''.join(body)}</tbody></table></div>"
    )


def _pager(table: Table, view: View) -> str:
    buttons = []
    for axis, size in enumerate(table.values.shape):
        if size <= EDITOR_SIZE:
            continue
        for first in range(0, size, EDITOR_SIZE):
            page = (first, view.page[1]) if axis == 0 else (view.page[0], first)
            last = min(size, first + EDITOR_SIZE)
            span = f"{first + 1}-{last}" if last > first + 1 else last
            buttons.append(
                f'<button data-page="{page[0]}:{page[1]}" '
                f'aria-pressed="{str(page == view.page).lower()}">{span}{"行列"[axis]}</button>'
            )
    return "".join(buttons)


def _editor(table: Table, view: View, marks: _Marks) -> str:
    """The numbers above the sliders. board.css lays the real sliders over this grid."""
    rows, columns = (
        range(size)[first : first + EDITOR_SIZE]
        for first, size in zip(view.page, table.values.shape, strict=True)
    )
    items = ["<span></span>", *(f"<span>{j + 1}</span>" for j in columns)]
    for i in rows:
        label = escape(table.rows[i]) if table.rows else i + 1
        items.append(f'<span class="ac-row" title="{label}">{label}</span>')
        for j in columns:
            text, invalid = trimmed(table.texts[i][j]), "false"
            if view.refused and view.refused[0] == (table.key, i, j):
                text, invalid = escape(view.refused[1]), "true"
            items.append(
                f'<span class="ac-entry {marks.classes(table, i, j)}">'
                f'<input data-cell="{table.key}:{i}:{j}" value="{text}" aria-invalid="{invalid}" '
                f'aria-label="{table.key} {i + 1}行{j + 1}列の値" autocomplete="off"></span>'
            )
    title = _pager(table, view) or escape(table.title)
    return (
        f'<div class="ac-editor"><div class="ac-title {table.style}">{title}</div>'
        f'<div class="ac-entries" style="--columns:{len(columns)}">{"".join(items)}</div></div>'
    )


def live_html(sheet: Sheet, view: View, start: Sheet | None, status: str) -> str:
    """The whole board. Cells that differ from those of `start` are marked."""
    pick = view.pick if view.pick and sheet.holds(view.pick) else None
    formula, sources = (
        trace(sheet, pick) if pick else (f'<span class="ac-note">{HINT}</span>', set())
    )
    marks = _Marks(pick, sources, start)
    rows = "".join(
        '<div class="ac-line">'
        + "".join(_grid(panel, marks) if isinstance(panel, Table) else panel for panel in row)
        + "</div>"
        for row in sheet.rows
    )
    editor = _editor(sheet.tables[view.tab], view, marks) if view.tab else ""
    side = f'<div class="ac-side">{editor}{sheet.aside}</div>' if editor else ""
    note = ("⚠ " if view.error else "") + view.message if view.message else status
    return (
        f'<div class="ac-main">{side}<div class="ac-results">{rows}</div></div>'
        f'<div class="ac-foot" tabindex="0"><div role="status">'
        f'<b class="ac-headline">{escape(sheet.headline)}</b> '
        f'<span class="{"ac-error" if view.error else "ac-message"}">{escape(note)}</span></div>'
        f'<div class="ac-trace">{formula}</div></div>'
    )


def first_frame(name: str, sheet: Sheet) -> Shown:
    """The lab's tables, for GitHub, for nbval and for a notebook that has not been run."""
    tables = "".join(plain_html(table) for table in sheet.results)
    invitation = (
        f"ラボ「{name}」の最初の画面です。ノートブックを実行すると、スライダーで動かせます。"
    )
    return Shown(remark("note", invitation, sheet.headline).html + tables, f"ラボ「{name}」")
