"""`check`: a notebook's result as a table, with a mark that says how it compares with the book."""

import os
import sys
from collections import ChainMap
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..book.compare import Comparison, Difference, compare
from ..book.printed import Result, decimals, given
from ..book.words import TOKENS, words
from ..draw.table import Table
from ..language import listed, prose, tr, user_error
from ..maths.rounding import fixed
from ..maths.scene import pronoun_in
from .plain_table import BESIDE
from .show import Shown, are_whole, remark, shown_table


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


def _followed_token(variables: Mapping[str, Any]) -> str:
    """The lessons keep the row that they follow in the variable `it`."""
    tokens, row = _tokens(variables), variables.get("it")
    is_row = isinstance(row, int) and -len(tokens) <= row < len(tokens)
    return tokens[variables["it"] if is_row else pronoun_in(tokens)]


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
    is_as_printed = values.shape == result.shape and not comparison.edited
    is_whole = are_whole(values) and not result.heat
    return Table(
        "",
        tr(result.title, it=_followed_token(variables)),
        values,
        rows=rows if len(rows) == len(values) else None,
        columns=columns if len(columns) == values.shape[1] else None,
        places=0 if is_whole else max(3, *map(decimals, result.cells.values())),
        width=None,
        heat=result.heat,
        formats=_places(result) if is_as_printed else None,
    )


def _book_rows(comparison: Comparison) -> list[str]:
    """The book's own numbers, in the rows where the reader's are different."""
    result = comparison.result
    changed = {cell.row for cell in comparison.differences if cell.rounding is None}
    labels = _labels(result.rows, {})
    lines = []
    for index, row in enumerate(result.printed):
        is_same = comparison.values.shape == result.shape and index not in changed
        if is_same or not row.strip("_ "):
            continue
        numbers = ", ".join(row.split()).replace("_", "…").replace("-inf", "−∞")
        if labels:
            line = tr(
                "In the original example, the row “{label}” is ({numbers}).",
                label=labels[index],
                numbers=numbers,
            )
        else:
            line = tr("The original example has ({numbers}).", numbers=numbers)
        lines.append(line)
    return lines


def _edited_mark(comparison: Comparison) -> Shown:
    names, rows = listed(comparison.edited), _book_rows(comparison)
    if not rows:
        return remark(
            "note",
            tr("✎ You have changed {names}, but that does not affect this table.", names=names),
        )
    return remark(
        "note",
        tr(
            "✎ You have changed {names}. The text still describes the original example.",
            names=names,
        ),
        *rows,
    )


def _difference_line(cell: Difference, table: Table) -> str:
    name = table.name(cell.row, cell.column)
    if not table.columns:
        column = tr("column {column}", column=cell.column + 1)
        name = tr(table.called, row=table.rows[cell.row], column=column) if table.rows else column
    ours = table.text(cell.row, cell.column)
    if cell.rounding is None and ours == cell.printed:  # 2.3 must not pass for the book's 2
        ours = fixed(float(table.values[cell.row, cell.column]), 9).rstrip("0")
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


def _mark(comparison: Comparison, table: Table) -> Shown:
    section = comparison.result.section
    if comparison.edited:
        return _edited_mark(comparison)
    if not comparison.fits:
        size = "×".join(map(str, comparison.result.shape))
        misfit = tr(
            "✗ The shape is wrong: the published answer (§{section}) is {size}.",
            section=section,
            size=size,
        )
        return remark("bad", misfit)
    if not comparison.differences:
        return remark("good", tr("✓ Matches the published answer (§{section}).", section=section))
    lines = [_difference_line(cell, table) for cell in comparison.differences]
    if comparison.wrong:
        mismatch = tr(
            "✗ Does not match the published answer (§{section}). If you have edited a cell, run the notebook again from the top.",
            section=section,
        )
        return remark("bad", mismatch, *lines)
    match = tr("✓ Matches the published answer (§{section}), apart from rounding.", section=section)
    reasons = {tr(cell.rounding.reason): None for cell in comparison.differences if cell.rounding}
    return remark("good", prose(match, *reasons), *lines)


def _is_run_by_nbval() -> bool:
    """The kernel inherits this variable from pytest, and nbval names its tests "FILE::Cell 0"."""
    return "::Cell " in os.environ.get("PYTEST_CURRENT_TEST", "")


def _checked(variables: Mapping[str, object], key: str, value: ArrayLike) -> Shown:
    comparison = compare(key, value, variables)
    table = _table(comparison, variables)
    mark = _mark(comparison, table)
    if comparison.wrong and _is_run_by_nbval():  # which would pass a ✗ that had been saved
        raise AssertionError(f"{key}: {table.title}\n{mark.text}")
    both = shown_table(table) + mark
    return Shown(f'<div style="{BESIDE}">{both.html}</div>', both.text)


def check(key: str, value: ArrayLike) -> Shown:
    """`check("8.6 A", A)` shows A, and how it compares with the book.

    It looks at the caller's variables, so that an edited X is reported as edited, not as wrong.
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
