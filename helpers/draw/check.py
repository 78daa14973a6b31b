"""`check`: a notebook's result as a table, with a mark that says how it compares with the book."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..book.compare import Comparison, compare
from ..book.printed import decimals, given
from ..book.words import TOKENS, words
from ..language import listed, prose, tr, user_error
from ..maths.checked.inputs import shape_of
from ..maths.scene import pronoun_in
from .show import Shown, remark, shown_table
from .table import BESIDE, Table
from .text import fixed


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
        raise user_error(
            "checker の引数が {variables!r:.40} です。globals() を渡してください。",
            variables=variables,
        )

    def check(key: str, value: ArrayLike) -> Shown:
        comparison = compare(key, value, variables)
        table = _table(comparison, variables)
        both = shown_table(table) + _mark(comparison, table)
        return Shown(f'<div style="{BESIDE}">{both.html}</div>', both.text)

    return check
