"""What a notebook's cells display: labelled tables and the marks that compare with the book."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from html import escape
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..book.compare import Comparison, compare
from ..book.printed import decimals, given
from ..book.words import TOKENS, words
from ..language import listed, prose, spoken, tr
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
from ..maths.scene import pronoun_in
from .table import BESIDE, MOST_COLUMNS, MOST_ROWS, Table, html_row, html_table, plain_html
from .text import fixed, subscript, trimmed

_TONES = {"good": "#2e9e6b", "note": "#d99000", "bad": "#d43f3f"}


@dataclass(frozen=True, repr=False)
class Shown:
    """Markup for Jupyter to display. `a + b` puts two tables side by side."""

    html: str
    text: str

    def _repr_html_(self) -> str:
        return f'<div class="tex2jax_ignore mathjax_ignore">{self.html}</div>'.replace(
            "$",
            "<span>$</span>",  # JupyterLab would typeset a token such as $x$
        )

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


def _shown(table: Table) -> Shown:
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
        raise ValueError(
            tr(
                "{title} の形が {shape} です。表にできるのはベクトルか行列です。",
                title=title,
                shape=shape_of(matrix),
            )
        )
    heat = as_switch(heat, "heat")
    if places is None:
        finite = matrix[np.isfinite(matrix)]
        places = 0 if (abs(finite - finite.round()) < 5e-10).all() and not heat else 3
    own_rows, own_columns = own_labels(values)
    rows, columns = own_rows if rows is None else rows, own_columns if columns is None else columns
    row_labels = None if rows is None else as_labels(rows, len(matrix), title)
    headings = None if columns is None else as_labels(columns, matrix.shape[1], title, columns=True)
    return _shown(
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
                _short(it) if isinstance(it, int | float) else str(it)
                for it in item.ravel().tolist()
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


def _table(comparison: Comparison, variables: Mapping[str, Any]) -> Table:
    """Labelled with the notebook's own tokens and dimensions, which the reader may have edited."""
    result, values = comparison.result, comparison.values
    tokens = list(map(str, np.array(variables.get("tokens", ()), object).flat))
    tokens = tokens or list(words(TOKENS))
    dims = np.array(variables.get("dims", given("dims")), object).flat
    axes = {"tokens": tokens, "dims": [f"d_k = {d_k}".removesuffix(".0") for d_k in dims]}
    renamed = partial(tr, cat=tokens[0], fish=tokens[:2][-1], it=tokens[pronoun_in(tokens)])

    def labels(spec: str | list[str] | None, count: int) -> list[str] | None:
        texts = axes[spec] if isinstance(spec, str) else list(map(renamed, spec or ()))
        return texts if len(texts) == count else None

    finest = max(decimals(text) for row in result.cells for text in row)
    return Table(
        "",
        renamed(result.title),
        values,
        rows=labels(result.rows, len(values)),
        columns=labels(result.columns, values.shape[1]),
        places=max(3, finest),
        width=None,
        heat=result.heat,
        formats=comparison.places,
    )


def _mark(comparison: Comparison, table: Table) -> Shown:
    section = comparison.result.section
    if comparison.edited:
        names = listed(comparison.edited)
        return remark(
            "note",
            tr(
                "✎ {names} が本の値ではないので、本（{section}）とは比べません。",
                names=names,
                section=section,
            ),
        )
    if comparison.places is None:
        size = shape_of(np.array(comparison.result.cells))
        return remark(
            "bad",
            tr(
                "✗ 本（{section}）と形が違います。本の表は {size} です。",
                section=section,
                size=size,
            ),
        )
    if not comparison.differences:
        return remark("good", tr("✓ 本（{section}）と一致します。", section=section))
    lines = []
    reasons: dict[str, None] = {}
    for cell in comparison.differences:
        name, ours = table.name(cell.row, cell.column), table.text(cell.row, cell.column)
        if not table.columns:
            column = tr("{column} 列目", column=cell.column + 1)
            name = (
                tr(table.called, row=table.rows[cell.row], column=column) if table.rows else column
            )
        line = tr(
            "{name}: ここでは {ours}、本では {printed}。",
            name=name,
            ours=ours,
            printed=cell.printed,
        )
        if cell.rounding:
            by_hand = fixed(cell.rounding.by_hand, decimals(cell.printed))
            line = prose(
                line,
                tr(
                    "本の計算は {working} = {by_hand} です。",
                    working=cell.rounding.working,
                    by_hand=by_hand,
                ),
            )
            reasons[tr(cell.rounding.reason)] = None
        lines.append(line)
    if comparison.wrong:
        return remark(
            "bad",
            tr(
                "✗ 本（{section}）と一致しません。セルを書き換えたあとなら、上から順に実行し直してください。",
                section=section,
            ),
            *lines,
        )
    return remark(
        "good",
        prose(
            tr("✓ 丸め方の違いを除いて、本（{section}）と一致します。", section=section), *reasons
        ),
        *lines,
    )


def checker(variables: Mapping[str, object]) -> Callable[[str, ArrayLike], Shown]:
    """`check = checker(globals())`; then `check("8.6 A", A)` shows A and how it agrees.

    The variables are read at each call, so an edited X is reported as edited, not as wrong.
    """
    if not isinstance(variables, Mapping):
        raise ValueError(
            tr(
                "checker の引数が {variables!r:.40} です。globals() を渡してください。",
                variables=variables,
            )
        )

    def check(key: str, value: ArrayLike) -> Shown:
        comparison = compare(key, value, variables)
        table = _table(comparison, variables)
        both = _shown(table) + _mark(comparison, table)
        return Shown(f'<div style="{BESIDE}">{both.html}</div>', both.text)

    return check
