"""What a notebook's cells display: labelled tables and remarks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape

import numpy as np
from numpy.typing import ArrayLike

from ..draw.symbols import typeset
from ..draw.table import Table
from ..files.source_line import failing_line
from ..formula import Array
from ..language import spoken, tr, user_error
from ..maths.checked.inputs import (
    NOT_FINITE,
    as_array,
    as_labels,
    as_list,
    as_switch,
    as_whole,
    own_labels,
    shape_of,
)
from ..maths.rounding import fixed, trimmed
from .highlights import Places, changed_in, lit_in
from .plain_table import html_cell, html_row, html_table, plain_html

_TONES = {"good": "#2e9e6b", "note": "#d99000", "bad": "#d43f3f"}


@dataclass(frozen=True, repr=False)
class Shown:
    """Markup for Jupyter to display. `a + b` puts two tables side by side."""

    html: str
    text: str

    def _repr_html_(self) -> str:
        html = self.html.replace("$", "<span>$</span>")  # JupyterLab would typeset a token like $x$
        return f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'

    def __repr__(self) -> str:
        return self.text

    def __add__(self, other: "Shown") -> "Shown":
        if not isinstance(other, Shown):
            return NotImplemented
        return Shown(self.html + other.html, f"{self.text}\n{other.text}")


class Verbatim(str):
    """A line of a remark that quotes code, where d_k is a name and not a symbol."""


def _line(text: str) -> str:
    if isinstance(text, Verbatim):
        return f'<samp style="font:inherit">{escape(text)}</samp>'
    return typeset(escape(text))


def remark(tone: str, *lines: str) -> Shown:
    """A few lines of plain text with a coloured bar beside them. Empty ones are left out."""
    lines = tuple(filter(None, lines))
    body = "<br>\n".join(map(_line, lines))
    return Shown(
        f'<div lang="{spoken()}" style="border-left:4px solid {_TONES[tone]};padding:1px 8px;margin:4px 0">'
        f"{body}</div>\n",
        "\n".join(lines),
    )


def error_remark(error: BaseException, file: str, *hints: str) -> Shown:
    message = error.msg if isinstance(error, SyntaxError) else error
    lines = [f"⚠ {type(error).__name__}: {message}", failing_line(error, file), *hints]
    return remark("bad", *map(Verbatim, lines))


def exact_places(values: Array) -> list[list[int]] | None:
    """Each number's own decimals, as in 2 and -0.5, unless some number needs more than three."""
    rows = np.nan_to_num(values, posinf=0, neginf=0).tolist()
    if any(abs(x - round(x, 3)) > 5e-10 for row in rows for x in row):
        return None
    return [[len(f"{x:.3f}".rstrip("0").partition(".")[2]) for x in row] for row in rows]


def shown_table(table: Table, lit: Places = ()) -> Shown:
    shown = Shown(
        plain_html(table, changed_in(table.values), lit),
        tr("{title} ({details})", title=table.title, details=shape_of(table.values)),
    )
    if not np.isnan(table.values).any():
        return shown
    return shown + remark(
        "note",
        tr("⚠ nan marks a cell that has no answer, such as 0 ÷ 0 or ∞ ÷ ∞."),
        tr(
            "The exponential of a score above about 710 is ∞. helpers.softmax copes with such scores."
        ),
    )


def show(
    title: str,
    values: ArrayLike,
    rows: Iterable[object] | None = None,
    columns: Iterable[object] | None = None,
    *,
    places: int | None = None,
    heat: bool = False,
) -> Shown:
    """A labelled table: short numbers as they are, others to 3 places. `heat` shades weights."""
    matrix = np.atleast_2d(as_array(values, title, also=NOT_FINITE))
    if matrix.ndim > 2:
        raise user_error(
            "{title} is {shape}, but only a vector or a matrix can be a table.",
            title=title,
            shape=shape_of(matrix),
        )
    heat = as_switch(heat, "heat")
    own_rows, own_columns = own_labels(values)
    rows, columns = own_rows if rows is None else rows, own_columns if columns is None else columns
    row_labels = None if rows is None else as_labels(rows, len(matrix), title)
    headings = None if columns is None else as_labels(columns, matrix.shape[1], title, columns=True)
    return shown_table(
        Table(
            "",
            str(title),
            matrix,
            rows=row_labels,
            columns=headings,
            places=as_whole(3 if places is None else places, "places", -99, 99),
            width=None,
            heat=heat,
            formats=exact_places(matrix) if places is None and not heat else None,
        ),
        lit_in(values),
    )


def facts(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> Shown:
    """A table of words and numbers. Each row starts with its label; a tuple is a shape."""

    def text(item: object) -> str:
        if isinstance(item, tuple):
            return "×".join(map(str, item))
        if isinstance(item, np.ndarray):
            parts = (
                trimmed(fixed(entry, 3)) if isinstance(entry, int | float) else str(entry)
                for entry in item.ravel().tolist()
            )
            return f"({', '.join(parts)})"
        if isinstance(item, bool | np.bool_):
            return tr("yes") if item else tr("no")
        if isinstance(item, float):
            return fixed(item, 3)
        return f"{item:,}" if isinstance(item, int | np.integer) else str(item)

    names = [str(name) for name in as_list(header, "header", tr("['word', 'weight']"))]
    body = []
    for row in as_list(rows, "rows", tr("[['cat', 0.5]]")):
        label, *rest = as_list(row, tr("A row of rows"), tr("['cat', 0.5]")) or [""]
        body.append(html_row(text(label), [html_cell(text(item)) for item in rest]))
    return Shown(html_table(str(title), names, body), str(title))
