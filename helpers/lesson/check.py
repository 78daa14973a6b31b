"""`check`: a notebook's result as a table, with a mark that says how it compares with the book."""

import os
import sys
from collections import ChainMap
from collections.abc import Callable, Mapping
from functools import partial
from html import escape
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..book.compare import Comparison, Difference, compare
from ..book.printed import Result, decimals, given
from ..book.words import TOKENS, words
from ..draw.symbols import typeset
from ..draw.table import Table
from ..language import alone, prose, spoken, tr, user_error
from ..maths.rounding import fixed
from ..maths.scene import pronoun_in
from .plain_table import BESIDE
from .show import Shown, exact_places, shown_table


def _tokens(variables: Mapping[str, Any]) -> list[str]:
    own = list(map(str, np.array(variables.get("tokens", ()), object).flat))
    return own or list(words(TOKENS))


def _labels(spec: str | list[str] | None, variables: Mapping[str, Any]) -> list[str]:
    """The labels of one axis. The reader may have edited the tokens and the dimensions."""
    if spec == "tokens":
        return _tokens(variables)
    if spec == "dims":
        dims = np.array(variables.get("dims", given("dims")), object).flat
        return [f"d_k = {d_k}".removesuffix(".0") for d_k in dims]
    return [tr(label) for label in spec or ()]


def _followed_row(variables: Mapping[str, Any]) -> int:
    """The lessons keep it in the variable `it`."""
    tokens, row = _tokens(variables), variables.get("it")
    return row if isinstance(row, int) and -len(tokens) <= row < len(tokens) else pronoun_in(tokens)


def _places(result: Result) -> list[list[int]]:
    """How many decimals to show in each cell: as many as the book, wherever it rounds."""
    finest = min(3, max(map(decimals, result.cells.values())))

    def places(text: str) -> int:
        if result.is_partial:
            return max(finest, 2)
        is_exact = len(text.lstrip("-")) == 1 or "inf" in text
        return max(finest, 0) if is_exact else decimals(text)

    return [[places(text) for text in row.split()] for row in result.printed]


def _table(comparison: Comparison, variables: Mapping[str, Any]) -> Table:
    result, values = comparison.result, comparison.values
    rows, columns = _labels(result.rows, variables), _labels(result.columns, variables)
    formats = None if result.heat else exact_places(values)
    if values.shape == result.shape and not comparison.is_edited and not comparison.wrong:
        formats = _places(result)
    return Table(
        "",
        tr(result.title, it=_tokens(variables)[_followed_row(variables)]),
        values,
        rows=rows if len(rows) == len(values) else None,
        columns=columns if len(columns) == values.shape[1] else None,
        places=max(3, *map(decimals, result.cells.values())),
        width=None,
        heat=result.heat,
        formats=formats,
    )


def _difference_line(cell: Difference, table: Table, is_edited: bool) -> str:
    name = table.name(cell.row, cell.column)
    if not table.columns:
        column = tr("column {column}", column=cell.column + 1)
        name = tr(table.called, row=table.rows[cell.row], column=column) if table.rows else column
    ours = table.text(cell.row, cell.column)
    if cell.rounding is None and ours == cell.printed:  # 2.3 must not pass for the book's 2
        ours = fixed(float(table.values[cell.row, cell.column]), 9).rstrip("0")
    if is_edited:
        return tr(
            "{name}: {ours} here, {right} by the formula.", name=name, ours=ours, right=cell.printed
        )
    line = tr(
        "{name}: {ours} here, {printed} in the published answer.",
        name=name,
        ours=ours,
        printed=cell.printed,
    )
    if cell.rounding is None:
        return line
    by_hand = fixed(cell.rounding.by_hand, decimals(cell.printed))
    working = tr("By hand, {working} = {by_hand}.", working=cell.rounding.working, by_hand=by_hand)
    return prose(line, working)


def _mark(comparison: Comparison, table: Table) -> list[str]:
    """The verdict, and then any details."""
    section, differences = comparison.result.section, comparison.differences
    lines = [_difference_line(cell, table, comparison.is_edited) for cell in differences]
    if not comparison.fits:
        size = "×".join(map(str, comparison.shape))
        return [tr("✗ The shape should be {size}.", size=size)]
    if comparison.wrong:
        errors = [line for line, cell in zip(lines, differences, strict=True) if not cell.rounding]
        return [f"✗ {errors[0]}", *errors[1:]]
    if comparison.is_edited:
        return [] if np.isnan(table.values).any() else [tr("✎ Right for your numbers")]
    if not differences:
        return [tr("✓ Matches the published answer (§{section}).", section=section)]
    reasons = {tr(cell.rounding.reason): None for cell in differences if cell.rounding}
    return [
        tr("✓ Matches the published answer (§{section}), apart from rounding.", section=section),
        *reasons,
        *lines,
    ]


def _folded(verdict: str, *details: str) -> Shown:
    """One small line, which opens on the details."""
    summary, *lines = (typeset(escape(line)) for line in (verdict, *details))
    if details:
        summary = f"<details><summary>{summary}</summary>{'<br>'.join(lines)}</details>"
    look = (
        'style="border-left:4px solid #d43f3f;padding-left:8px"'
        if verdict[0] == "✗"
        else 'class="ac-mark"'
    )
    return Shown(f'<div lang="{spoken()}" {look}>{summary}</div>\n', "\n".join([verdict, *details]))


def _is_run_by_nbval() -> bool:
    """The kernel inherits this variable from pytest, and nbval names its tests "FILE::Cell 0"."""
    return "::Cell " in os.environ.get("PYTEST_CURRENT_TEST", "")


def _checked(variables: Mapping[str, object], key: str, value: ArrayLike) -> Shown:
    comparison = compare(key, value, variables, _followed_row(variables))
    table = _table(comparison, variables)
    mark = _mark(comparison, table)
    if comparison.wrong and _is_run_by_nbval():  # which would pass a ✗ that had been saved
        raise alone(AssertionError(f"{key} ({table.title}) {mark[0]}"))
    both = shown_table(table) + _folded(*mark) if mark else shown_table(table)
    return Shown(f'<div style="{BESIDE}">{both.html}</div>', both.text)


def check(key: str, value: ArrayLike) -> Shown:
    """`check("8.6 A", A)` shows A, and how it compares with the book.

    It looks at the caller's variables. If X is not the book's, it compares with the formula instead.
    """
    caller = sys._getframe(1)
    return _checked(ChainMap(caller.f_locals, caller.f_globals), key, value)


def checker(variables: Mapping[str, object]) -> Callable[[str, ArrayLike], Shown]:
    """A `check` that looks for the inputs in this mapping, and not among the caller's variables."""
    if not isinstance(variables, Mapping):
        raise user_error(
            "checker was given {variables!r:.40}. Give it globals().",
            variables=variables,
        )
    return partial(_checked, variables)
