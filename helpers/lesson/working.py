"""A table's arithmetic, written out cell by cell as the chapter writes it."""

import re
from collections.abc import Callable
from html import escape, unescape
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from ..draw.text import subscript
from ..formula import Array
from ..language import tr, user_error
from ..maths.checked.inputs import NOT_FINITE, as_array, as_matrix, require_size
from ..maths.rounding import fixed, trimmed
from .highlights import changed_in, lit_in
from .plain_table import BESIDE, MOST_COLUMNS, MOST_ROWS
from .show import Shown

_LOOK = "font-size:14px;line-height:1.6"


def _operand(value: float, is_lit: bool = False) -> str:
    text = trimmed(fixed(value, 3))
    text = f"({text})" if text[0] == "-" else text
    return f'<span class="ac-lit">{text}</span>' if is_lit else text


def _is_rounded(*numbers: Array) -> bool:
    return any((abs(part - part.round(3)) > 1e-9).any() for part in numbers)


def _lines(symbol: str, results: Array, work: Callable[[int, int], str], rounded: bool) -> Shown:
    """One line for each cell of the results. `work` gives what stands between its name and its value."""
    lines, changed = [], changed_in(results)
    for (i, j), value in islice(np.ndenumerate(results), MOST_ROWS):
        result = fixed(float(value), 3) if rounded else trimmed(fixed(float(value), 3))
        result = f"<b>{result}</b>" if (i, j) in changed else result
        name = escape(f"{symbol}{subscript(i, j)}")
        lines.append(f"{name} = {work(i, j)} {'≈' if rounded else '='} {result}")
    if results.size > len(lines):
        lines.append(tr("(and so on)"))
    body = "<br>\n".join(lines)
    text = unescape(re.sub("<.*?>", "", body))
    # It has room to spare, so that the table beside it holds still while the numbers grow and shrink.
    room = 22 if lines[0].count("×") > 2 else 16
    return Shown(f'<div style="{BESIDE};{_LOOK};min-width:min({room}em,95%)">{body}</div>', text)


@np.errstate(all="ignore")
def working(symbol: str, left: ArrayLike, right: ArrayLike) -> Shown:
    """Each cell of `left @ right`."""
    rows = as_matrix(left, tr("left"), also=NOT_FINITE)
    columns = as_matrix(right, tr("right"), also=NOT_FINITE)
    require_size(columns, tr("right"), 0, rows.shape[1], tr("left"))

    lit_left, lit_right = lit_in(left), lit_in(right)

    def products(i: int, j: int) -> str:
        terms = [
            f"{_operand(a, (i, k) in lit_left)}×{_operand(b, (k, j) in lit_right)}"
            for k, (a, b) in enumerate(zip(rows[i].tolist(), columns[:, j].tolist(), strict=True))
        ]
        if len(terms) > MOST_COLUMNS:
            terms[3:-1] = [tr("…")]
        return " + ".join(terms)

    product = rows @ columns
    return _lines(symbol, product, products, _is_rounded(rows, columns, product))


@np.errstate(all="ignore")
def divisions(symbol: str, table: ArrayLike, totals: ArrayLike) -> Shown:
    """Each cell of `table`, divided by the total of its row."""
    rows = as_matrix(table, "table", also=NOT_FINITE)
    divisors = as_array(totals, "totals", also=NOT_FINITE).reshape(-1, 1)
    if len(divisors) != len(rows):
        raise user_error(
            "totals must have one entry for each row of the table: {rows}, not {count}.",
            count=len(divisors),
            rows=len(rows),
        )

    def division(i: int, j: int) -> str:
        return f"{_operand(rows[i, j])} ÷ {_operand(divisors[i, 0])}"

    shares = rows / divisors
    return _lines(symbol, shares, division, _is_rounded(rows, divisors, shares))
