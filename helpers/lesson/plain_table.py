"""A table as plain HTML, for a notebook's output and for paper."""

import re
from collections.abc import Iterable, Sequence
from html import escape

from ..draw.palette import heat_style, tint_style
from ..draw.symbols import typeset
from ..draw.table import Table
from ..draw.terms import TERMS
from ..language import spoken, tr
from .highlights import Places

MOST_ROWS, MOST_COLUMNS = 16, 14
BESIDE = "display:inline-block;vertical-align:top;margin:0 20px 4px 0"
_LABEL = "white-space:nowrap"


def _kept(count: int, most: int) -> list[int | None]:
    """The indices to show, with None for a gap."""
    return list(range(count)) if count <= most else [*range(6), None, *range(count - 3, count)]


def _tone(title: str) -> str:
    """The colour of the one quantity that a title names, as the prose has it, or ""."""
    named = [
        tone
        for tone, term in TERMS.items()
        if re.search(rf"(?<![A-Za-z]){term.symbol}(?![A-Za-zᵀ])|{term.words}", title)
    ]
    return named[0] if len(named) == 1 else ""


def html_table(title: str, header: Sequence[str], body: Sequence[str], tone: str = "") -> str:
    """Its styles are inline, to survive in a notebook that is not trusted yet.

    Each row is a line, so that a diff, or a failure in nbval, shows the row that changed.
    """
    heads = "".join(
        f'<th scope="col" style="{_LABEL}">{escape(text)}</th>' if text else "<td></td>"
        for text in header
    )
    colour = f' class="ac-{tone}"' if tone else ""
    return typeset(
        f'<div lang="{spoken()}" class="ac-numbers" style="{BESIDE}">'
        f'<div{colour} style="font-weight:bold;margin-bottom:2px">{escape(title)}</div>\n'
        '<table style="font-size:14px;margin:0;table-layout:auto">\n'
        f"<thead><tr>{heads}</tr></thead><tbody>\n{''.join(body)}</tbody></table></div>\n"
    )


def html_cell(text: str, style: str = "", marks: str = "") -> str:
    style = style or (_LABEL if " " in text else "")
    attributes = (f' style="{style}"' if style else "") + (f' class="{marks}"' if marks else "")
    return f"<td{attributes}>{escape(text)}</td>"


def html_row(label: str | None, cells: Iterable[str]) -> str:
    head = "" if label is None else f'<th scope="row" style="{_LABEL}">{escape(label)}</th>'
    return f"<tr>{head}{''.join(cells)}</tr>\n"


def plain_html(table: Table, changed: Places = (), lit: Places = ()) -> str:
    """The table for a notebook's output, shaded as in a lab, and abridged if it is too large."""
    height, width = table.values.shape
    rows, columns = _kept(height, MOST_ROWS), _kept(width, MOST_COLUMNS)
    values, tone = table.values.tolist(), "" if table.heat else _tone(table.title)

    def cell(i: int | None, j: int | None) -> str:
        if i is None or j is None:
            return html_cell("…")
        if not table.reveals(i):
            return html_cell("?")
        style = heat_style(values[i][j]) if table.heat else tint_style(values[i][j], tone)
        marks = [
            name for name, places in (("ac-changed", changed), ("ac-lit", lit)) if (i, j) in places
        ]
        return html_cell(table.text(i, j), style, " ".join(marks))

    labels = table.rows
    body = [
        html_row(
            ("…" if i is None else labels[i]) if labels else None, [cell(i, j) for j in columns]
        )
        for i in rows
    ]
    header = ([""] if labels else []) + ["…" if j is None else table.headings[j] for j in columns]
    title = table.title
    if None in rows + columns:
        title = tr(
            "{title} (part of {height}×{width})",
            title=title,
            height=height,
            width=width,
        )
    return html_table(title, header, body, tone)
