"""What a notebook's cells display: labelled tables, remarks, and products written out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from ..language import spoken, tr, user_error
from ..maths.checked.inputs import (
    INFINITIES,
    as_array,
    as_labels,
    as_list,
    as_matrix,
    as_switch,
    as_whole,
    own_labels,
    require_finite,
    require_size,
    shape_of,
)
from .table import BESIDE, MOST_COLUMNS, MOST_ROWS, Table, html_row, html_table, plain_html
from .text import fixed, subscript, trimmed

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


def remark(tone: str, *lines: str) -> Shown:
    """A few lines of plain text with a coloured bar beside them."""
    return Shown(
        f'<div lang="{spoken()}" style="border-left:4px solid {_TONES[tone]};padding:1px 8px;margin:4px 0">'
        f"{'<br>'.join(map(escape, lines))}</div>",
        "\n".join(lines),
    )


def shown_table(table: Table) -> Shown:
    return Shown(
        plain_html(table),
        tr("{title}（{details}）", title=table.title, details=shape_of(table.values)),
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
    """A labelled table: whole numbers as they are, others to 3 places. `heat` shades weights."""
    matrix = np.atleast_2d(as_array(values, title, also=INFINITIES))
    if matrix.ndim > 2:
        raise user_error(
            "{title} の形が {shape} です。表にできるのはベクトルか行列です。",
            title=title,
            shape=shape_of(matrix),
        )
    heat = as_switch(heat, "heat")
    if places is None:
        finite = matrix[np.isfinite(matrix)]
        places = 0 if (abs(finite - finite.round()) < 5e-10).all() and not heat else 3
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
            places=as_whole(places, "places", -99, 99),
            width=None,
            heat=heat,
        )
    )


def _short(value: float) -> str:
    return trimmed(fixed(value, 3))


def working(symbol: str, left: ArrayLike, right: ArrayLike) -> Shown:
    """Each cell of `left @ right`, written out as the chapter writes it."""
    rows, columns = as_matrix(left, tr("左の行列")), as_matrix(right, tr("右の行列"))
    require_size(columns, tr("右の行列"), 0, rows.shape[1], tr("左の行列"))

    def factor(value: float) -> str:
        text = _short(value)
        return f"({text})" if text[0] == "-" else text

    with np.errstate(over="ignore", invalid="ignore"):
        product = rows @ columns
    require_finite(product, tr("積"))
    lines = []
    for (i, j), value in islice(np.ndenumerate(product), MOST_ROWS):
        terms = [f"{factor(a)}×{factor(b)}" for a, b in zip(rows[i], columns[:, j], strict=True)]
        if len(terms) > MOST_COLUMNS:
            terms[3:-1] = [tr("…（省略）")]
        result = fixed(float(value), 0 if round(float(value), 9) % 1 == 0 else 3)
        lines.append(f"{symbol}{subscript(i, j)} = {' + '.join(terms)} = {result}")
    if len(rows) * columns.shape[1] > len(lines):
        lines.append(tr("（残りは省略）"))
    body = "<br>".join(map(escape, lines))
    return Shown(
        f'<div style="{BESIDE};font-size:14px;line-height:1.6">{body}</div>', "\n".join(lines)
    )


def facts(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> Shown:
    """A table of words and numbers. Each row starts with its label; a tuple is a shape."""

    def text(item: object) -> str:
        if isinstance(item, tuple):
            return "×".join(map(str, item))
        if isinstance(item, np.ndarray):
            parts = (
                _short(entry) if isinstance(entry, int | float) else str(entry)
                for entry in item.ravel().tolist()
            )
            return f"({', '.join(parts)})"
        if isinstance(item, bool | np.bool_):
            return tr("はい") if item else tr("いいえ")
        if isinstance(item, float):
            return fixed(item, 3)
        return f"{item:,}" if isinstance(item, int | np.integer) else str(item)

    names = [str(name) for name in as_list(header, "header", tr("['語', '重み']"))]
    body = []
    for row in as_list(rows, "rows", tr("[['猫', 0.5]]")):
        label, *rest = as_list(row, tr("rows の各行"), tr("['猫', 0.5]")) or [""]
        body.append(html_row(text(label), [(text(item), "") for item in rest]))
    return Shown(html_table(str(title), names, body), str(title))
