"""A table as plain HTML, for a notebook's output and for paper."""

from collections.abc import Sequence
from html import escape

from ..draw.palette import heat_style
from ..draw.symbols import typeset
from ..draw.table import Table
from ..language import spoken, tr

MOST_ROWS, MOST_COLUMNS = 16, 14
BESIDE = "display:inline-block;vertical-align:top;margin:0 20px 4px 0"
_ONE_LINE = "white-space:nowrap"


def _kept(count: int, most: int) -> list[int | None]:
    """The indices to show, with None for a gap."""
    return list(range(count)) if count <= most else [*range(6), None, *range(count - 3, count)]


def html_table(title: str, header: Sequence[str], body: Sequence[str]) -> str:
    """Its styles are inline, to survive in a notebook that is not trusted yet.

    Each row is a line, so that a diff, or a failure in nbval, shows the row that changed.
    """
    heads = "".join(
        f'<th scope="col" style="{_ONE_LINE}">{escape(text)}</th>' if text else "<td></td>"
        for text in header
    )
    return typeset(
        f'<div lang="{spoken()}" style="{BESIDE}">'
        f'<div style="font-weight:bold;margin-bottom:2px">{escape(title)}</div>\n'
        '<table style="font-size:14px;margin:0;table-layout:auto">\n'
        f"<thead><tr>{heads}</tr></thead><tbody>\n{''.join(body)}</tbody></table></div>\n"
    )


def _html_cell(text: str, style: str) -> str:
    style = style or (_ONE_LINE if " " in text else "")
    return f'<td style="{style}">{escape(text)}</td>' if style else f"<td>{escape(text)}</td>"


def html_row(label: str | None, cells: Sequence[tuple[str, str]]) -> str:
    """A row from (text, style) pairs."""
    head = "" if label is None else f'<th scope="row" style="{_ONE_LINE}">{escape(label)}</th>'
    return f"<tr>{head}{''.join(_html_cell(*cell) for cell in cells)}</tr>\n"


def plain_html(table: Table) -> str:
    """The table for a notebook's output, abridged if it is too large to read."""
    height, width = table.values.shape
    rows, columns = _kept(height, MOST_ROWS), _kept(width, MOST_COLUMNS)

    def cell(i: int | None, j: int | None) -> tuple[str, str]:
        if i is None or j is None:
            return "…", ""
        if not table.reveals(i):
            return "?", ""
        return table.text(i, j), heat_style(float(table.values[i, j])) if table.heat else ""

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
    return html_table(title, header, body)
