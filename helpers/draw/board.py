"""A sheet as markup: live for the board, and plain for a notebook that has not been run."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from html import escape

from .sheet import EDITOR_SIZE, Sheet, View
from .show import Shown, remark
from .table import FAINT, Cell, Table, heat_style, plain_html
from .text import clipped, text_width, trimmed
from .trace import trace

HINT = "表の数字をクリックすると（キーボードでは矢印キーと Enter）、その計算がここに出ます。"


@dataclass(frozen=True)
class _Marks:
    """Which cells are picked, lit as its sources, or changed since the start."""

    pick: Cell | None
    sources: Collection[Cell]
    start: Sheet | None

    def classes(self, table: Table) -> dict[tuple[int, int], str]:
        """By row and column, for the cells that have any."""
        classes = {cell[1:]: "ac-source" for cell in self.sources if cell.key == table.key}
        framed = self.pick[1:] if self.pick and self.pick.key == table.key else table.current
        if framed:
            classes[framed] = classes.get(framed, "") + " ac-picked"
        if self.start is None:
            return classes
        before = self.start.tables[table.key].texts if table.key in self.start.tables else []
        for i, row in enumerate(table.texts if table.texts != before else ()):
            old = before[i] if i < len(before) else []
            for j, text in enumerate(row):
                if j >= len(old) or old[j] != text:
                    classes[i, j] = classes.get((i, j), "") + " ac-changed"
        return classes


def _label(text: str, scope: str, pixels: float) -> str:
    return f'<th scope="{scope}" title="{escape(text)}"><span>{escape(clipped(text, pixels))}</span></th>'


@lru_cache(maxsize=128)
def _frame(
    title: str, style: str, rows: tuple[str, ...], headings: tuple[str, ...], width: int
) -> tuple[str, list[str]]:
    """A table's markup up to its body, and each row's label. Values play no part in its size."""
    zoom = 1.4 if "ac-large" in style else 1
    digits = 24 if "ac-dense" in style else 7.7 * width
    room = min(92, max(map(text_width, headings)) + 5)
    upright = "ac-upright" in style or (len(headings) > 5 and room > digits)
    each = digits if upright else max(digits, room) * zoom
    first = max(map(text_width, rows)) * zoom + 8 if rows else 0
    first = min(first, 110, max(48, 600 - each * len(headings)))
    heads = "".join(_label(text, "col", 56 if upright else room) for text in headings)
    corner = f'<td style="width:{first:.0f}px"></td>' if rows else ""
    opening = (
        f'<div class="ac-panel {style}{" ac-upright" * upright}"><div class="ac-title">{escape(title)}</div>'
        f'<table role="grid" aria-label="{escape(title)}" style="width:{first + each * len(headings):.0f}px">'
        f"<thead><tr>{corner}{heads}</tr></thead><tbody>"
    )
    return opening, [_label(text, "row", (first - 7) / zoom) for text in rows]


def _dense(weight: float) -> tuple[str, float]:
    """Text and shade for a narrow cell. Small weights are dots: easier to scan, quicker to draw."""
    if weight < FAINT:
        return "·", 0
    text = f"{weight:.2f}"
    return text[1:] if text[0] == "0" else text[:3], weight


def _grid(table: Table, marks: _Marks) -> str:
    key, dense = table.key, "ac-dense" in table.style
    opening, labels = _frame(
        table.title, table.style, tuple(table.rows or ()), tuple(table.headings), table.width or 10
    )
    classes = marks.classes(table)
    stop = marks.pick[1:] if marks.pick and marks.pick.key == key else (0, 0)
    parts = [opening]
    for i, values in enumerate(table.values.tolist()):
        parts.append("<tr>" + (labels[i] if labels else ""))
        for j, value in enumerate(values if table.reveals(i) else ()):
            text, value = _dense(value) if dense else (table.texts[i][j], value)
            shade = f' style="{heat_style(value)}"' if table.heat else ""
            parts.append(
                f'<td data-cell="{key}:{i}:{j}" class="{classes.get((i, j), "")}" '
                f'tabindex="{0 if stop == (i, j) else -1}"{shade}>{text}</td>'
            )
        parts.append("</tr>" if table.reveals(i) else "<td>?</td>" * len(values) + "</tr>")
    caption = f'<div class="ac-caption">{escape(table.caption)}</div>' if table.caption else ""
    return f"{''.join(parts)}</tbody></table>{caption}</div>"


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
    rows, columns = view.sliders(table.values.shape)
    classes = marks.classes(table)
    items = ["<span></span>", *(f"<span>{j + 1}</span>" for j in columns)]
    for i in rows:
        label = escape(table.rows[i]) if table.rows else i + 1
        items.append(f'<span class="ac-row" title="{label}">{label}</span>')
        for j in columns:
            text, invalid = trimmed(table.texts[i][j]), "false"
            if text == "0" and table.values[i, j]:
                text = f"{table.values[i, j]:.0e}"  # too small for three decimals, but not 0
            if view.refused and view.refused[0] == (table.key, i, j):
                text, invalid = escape(view.refused[1]), "true"
            items.append(
                f'<span class="ac-entry {classes.get((i, j), "")}">'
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

    def panel(item: Table | str) -> str:
        return _grid(item, marks) if isinstance(item, Table) else item

    rows = "".join(f'<div class="ac-line">{"".join(map(panel, row))}</div>' for row in sheet.rows)
    editor = _editor(sheet.tables[view.tab], view, marks) if view.tab else ""
    side = f'<div class="ac-side">{editor}{panel(sheet.aside)}</div>' if editor else ""
    note = ("⚠ " if view.error else "") + view.message if view.message else status
    return (
        f'<div class="ac-main">{side}<div class="ac-results{" ac-crowded" * sheet.crowded}">{rows}</div></div>'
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
