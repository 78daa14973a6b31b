"""A table on a live board, whose cells can be picked and carry marks."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from html import escape

from ..language import tr
from ..maths.rounding import fixed
from .palette import heat_style, strength
from .sheet import Sheet
from .table import FAINT, Cell, Table
from .text import brief, text_width


def _scrolls() -> str:
    """board.css gives this a height only if the table is too wide even in its smallest type."""
    hint = tr("More to the right (scroll sideways) →")
    return f'<caption aria-hidden="true"><p>{hint}</p></caption>'


def _matching(labels: Sequence[str] | None, before: Sequence[str] | None, count: int) -> list[int]:
    """Where each label stood before, or -1. A repeated label is matched in order."""
    if not labels or not before or labels == before:
        return list(range(count))
    left: list[str | None] = list(before)
    places = []
    for name in labels:
        places.append(left.index(name) if name in left else -1)
        if places[-1] >= 0:
            left[places[-1]] = None
    return places


def _changed(
    table: Table, before: Table | None, text: Callable[[int, int], str]
) -> Iterator[tuple[int, int]]:
    """The cells that read differently, or are new. Rows and columns are paired by their labels."""
    before = before or replace(table, values=table.values[:0], rows=None)
    height, width = table.values.shape
    values, old = table.values.tolist(), before.values.tolist()
    columns = _matching(table.columns, before.columns, width)
    for i, was in enumerate(_matching(table.rows, before.rows, height)):
        row = old[was] if 0 <= was < len(old) else []
        if row == values[i] and table.columns == before.columns:
            continue
        for j, place in enumerate(columns):
            if not 0 <= place < len(row) or before.texts[was][place] != text(i, j):
                yield i, j


@dataclass(frozen=True)
class Marks:
    """Which cells are picked, lit as its sources, or changed since `baseline`."""

    pick: Cell | None
    sources: Collection[Cell]
    baseline: Sheet | None

    def _changed(self, table: Table, text: Callable[[int, int], str]) -> Iterable[tuple[int, int]]:
        if self.baseline is None or table.shown == 0:
            return ()
        return _changed(table, self.baseline.tables.get(table.key), text)

    def classes(self, table: Table) -> dict[tuple[int, int], str]:
        """The CSS classes of each marked cell, by its row and column."""
        classes = dict.fromkeys(self._changed(table, lambda i, j: table.texts[i][j]), "ac-changed")
        names = [(cell[1:], "ac-source") for cell in self.sources if cell.key == table.key]
        framed = self.pick[1:] if self.pick and self.pick.key == table.key else table.current
        if framed:
            names.append((framed, "ac-picked"))
        for place, name in names:
            classes[place] = f"{classes.get(place, '')} {name}"
        return classes

    def summary(self, table: Table) -> str:
        """The CSS classes of a table's tab, which shows that a hidden table has marked cells."""
        lit = " ac-source" if any(cell.key == table.key for cell in self.sources) else ""
        return lit + (" ac-changed" if any(self._changed(table, table.text)) else "")


@lru_cache(maxsize=256)
def _label(text: str, scope: str) -> str:
    return f'<th scope="{scope}" title="{escape(text)}"><span>{escape(text)}</span></th>'


def _dense(table: Table, i: int, j: int) -> tuple[str, float]:
    """Text and shade for a narrow cell. Small weights are dots: easier to scan, quicker to draw."""
    weight = float(table.values[i, j])
    if (i, j) in table.struck:
        return "✕", 0
    if not table.heat:
        return fixed(weight, 1) if abs(weight) >= 0.7 else "·", 4 * weight
    if weight < FAINT:
        return "·", 0
    text = fixed(weight, 2)
    return text[1:] if text[0] == "0" else text[:3], weight


def _cell_width(table: Table) -> float:
    """A cell's width in em. It ignores the values, so that nothing shifts when a slider moves."""
    if table.size == "dense":
        return 1.45
    headings = () if table.by_query else table.columns or ()
    longest = min(5, max((0.9 * text_width(heading, 1) + 0.3 for heading in headings), default=0))
    titled = 6.4 / len(headings) if headings else 0
    return max(3, 0.5 * (table.width or 6), longest, titled)


def _label_width(table: Table) -> float:
    return min(5, max(text_width(name, 1) for name in table.rows)) + 0.3 if table.rows else 0


def span_of(table: Table, named: bool, turned: bool) -> float:
    """The table's width in em, with its row labels if it is `named`."""
    labels = _label_width(table) if named else 0
    columns = table.values.shape[0 if turned else 1]
    return int(columns) * _cell_width(table) + labels


@lru_cache(maxsize=2048)
def _cell(name: str, value: float, text: str, classes: str, is_tab_stop: bool, shading: str) -> str:
    """A move leaves most cells as they were, so their markup is kept and not written again."""
    if shading == "heat":
        style = heat_style(value)
    else:
        style = f"--tint:{strength(value) if shading == 'tint' else 0:.0%}"
    if value < 0:
        classes += " ac-negative"
    return (
        f'<td data-cell="{name}" class="{classes}" '
        f'tabindex="{0 if is_tab_stop else -1}" style="{style}">{text}</td>'
    )


def grid(table: Table, marks: Marks, *, turned: bool = False) -> str:
    """The table as HTML. If it is `turned`, it shows the transpose, with the same cell names."""
    key, values = table.key, table.values.tolist()
    classes = marks.classes(table)
    tab_stop = marks.pick[1:] if marks.pick and marks.pick.key == key else (0, 0)
    shading = "heat" if table.heat else "tint"
    if table.off or (table.places == 0 and not table.heat):
        shading = "none"

    def cell(i: int, j: int) -> str:
        if not table.reveals(i):
            return "<td>?</td>"
        value = values[i][j]
        if table.size == "dense":
            text, value = _dense(table, i, j)
        else:
            text = brief(table.texts[i][j], value)
        marked = classes.get((i, j), "")
        return _cell(f"{key}:{i}:{j}", value, text, marked, tab_stop == (i, j), shading)

    rows, columns = (None, table.rows) if turned else (table.rows, table.columns)
    height, width = (table.values.T if turned else table.values).shape
    body = "".join(
        f"<tr>{_label(rows[i], 'row') if rows else ''}"
        + "".join(cell(j, i) if turned else cell(i, j) for j in range(width))
        + "</tr>"
        for i in range(height)
    )
    heads = "".join(_label(name, "col") for name in columns or ())
    title = f"{table.tab or key}ᵀ" if turned else table.title
    title = escape(tr("{title} (off)", title=title) if table.off else title)
    style = f"ac-{table.size}" + (" ac-off" if table.off else "")
    return (
        f'<div class="ac-title ac-{table.colour}">{title}</div>'
        f'<table role="grid" aria-label="{title}" class="{style}" '
        f'style="--cell:{_cell_width(table):.2f}em;--tone:var(--ac-{table.colour or "soft"})">'
        + (_scrolls() if width > 4 else "")
        + (f"<thead><tr>{'<td></td>' if rows else ''}{heads}</tr></thead>" if heads else "")
        + f"<tbody>{body}</tbody></table>"
        + (f'<div class="ac-caption">{escape(table.caption)}</div>' if table.caption else "")
    )
