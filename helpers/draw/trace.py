"""The arithmetic behind a picked number: building blocks for formulas, and their markup."""

import math
from collections.abc import Callable, Iterable, Sequence
from html import escape

import numpy as np

from ..formula import Array
from ..language import tr
from ..maths.rounding import fixed, trimmed
from .sheet import Sheet
from .table import Cell, Formula, Piece, Sum

Explain = Callable[[int, int], Formula]
EXP, END_EXP = '<span class="ac-power">e<sup>', "</sup></span>"  # never broken across lines
_LONG = 6  # a sum of more terms than this is folded
_KEPT = 3  # how many terms a folded sum still shows


def total(terms: Iterable[Sequence[str | Cell | float]]) -> list[Piece]:
    return [Sum(list(terms))]


def product(left: str, right: str, size: int, note: str, *, transposed: bool = False) -> Explain:
    """A row of one table times a column (or, transposed, a row) of another."""

    def explain(i: int, j: int) -> Formula:
        pairs = (
            (Cell(left, i, m), "×", Cell(right, j, m) if transposed else Cell(right, m, j))
            for m in range(size)
        )
        return Formula([total(pairs)], note)

    return explain


def _share(cells: Sequence[Cell], scores: Array, index: int, note: str) -> Formula:
    powers = [(EXP, cell, END_EXP) for cell in cells]
    sides: list[list[Piece]] = [[*powers[index], " / (", *total(powers), ")"]]
    if -2 < scores.max() < 12:  # otherwise the exponentials are too long or too small to read
        exps = np.exp(scores)
        sides.append([float(exps[index]), " / ", float(exps.sum())])
    return Formula(sides, note)


def softmax_of(key: str, scores: Array) -> Explain:
    """Weights from the rows of the table `key`, which holds `scores`."""
    note = tr("The score’s exponential, divided by the total of its row’s exponentials.")
    return lambda i, j: _share([Cell(key, i, m) for m in range(len(scores[i]))], scores[i], j, note)


def softmax_down(key: str, scores: Array, column: int) -> Explain:
    """The same for scores that stand in one column."""
    cells = [Cell(key, m, column) for m in range(len(scores))]
    return lambda i, j: _share(
        cells, scores, i, tr("This word’s exponential, divided by the total over all the words.")
    )


def by_slider(i: int, j: int) -> Formula:
    return Formula(note=tr("You set this value with a slider."))


def _fold(sheet: Sheet, terms: Sequence[Sequence[Piece]]) -> list[Sequence[Piece]]:
    """The largest terms, and one for all the others."""
    numbers = [
        [
            sheet.tables[part.key].values[part[1:]] if isinstance(part, Cell) else part
            for part in term
            if not isinstance(part, str)
        ]
        for term in terms
    ]
    powers = terms[0][0] == EXP
    sizes = np.prod(np.array(numbers, float), axis=1)
    order = np.argsort(-(sizes if powers else abs(sizes)), kind="stable")
    others = sizes[order[_KEPT:]]
    rest: list[Piece] = [float(others.sum())]
    if powers:
        log = float(np.logaddexp.reduce(others))
        rest = [math.exp(log)] if log < 12 else [EXP, log, END_EXP]
    more = tr("from {count} more terms", count=len(others))
    rest.append(f' <button data-action="unfold" class="ac-note">{more}</button>')
    return [*(terms[index] for index in sorted(order[:_KEPT])), rest]


def trace(sheet: Sheet, pick: Cell, *, unfolded: bool = False) -> tuple[str, set[Cell]]:
    """The picked cell's formula as markup, and the cells that it uses."""
    table = sheet.tables[pick.key]
    formula = (table.explain or by_slider)(pick.row, pick.column)
    sources: set[Cell] = set()
    rounded = False

    def number(text: str, value: float) -> str:
        nonlocal rounded
        if math.isfinite(value) and not math.isclose(float(text), value, abs_tol=1e-12):
            rounded = True
        return trimmed(text)

    def markup(part: Piece, in_power: bool) -> str:
        if isinstance(part, str):
            return part
        if isinstance(part, Sum):
            terms: Sequence[Sequence[Piece]] = part.terms
            sources.update(factor for term in terms for factor in term if isinstance(factor, Cell))
            short = unfolded or len(terms) <= _LONG
            return " + ".join(map(written, terms if short else _fold(sheet, terms)))
        if isinstance(part, Cell):
            source = sheet.tables[part.key]
            text = number(source.text(part.row, part.column), source.values[part.row, part.column])
        else:
            text = number(fixed(part, 2), part)
        if text[0] in "-−" and not in_power:
            text = f"({text})"
        if not isinstance(part, Cell):
            return text
        sources.add(part)
        label = escape(source.name_in_words(part.row, part.column))
        return f'<button data-cell="{part}" title="{label}">{text}</button>'

    def written(parts: Sequence[Piece]) -> str:
        return "".join(markup(part, parts[index - 1] == EXP) for index, part in enumerate(parts))

    sides = list(map(written, formula.sides))
    value = table.values[pick.row, pick.column]
    sides.append(f"<b>{number(table.text(pick.row, pick.column), value)}</b>")
    equals = " ≈ " if rounded else " = "
    return (
        f'<span class="ac-formula"><b class="ac-name">{escape(table.name(pick.row, pick.column))}</b>'
        f"{''.join(equals + side for side in sides)}</span> "
        f'<span class="ac-note">{escape(formula.note)}</span>'
    ), sources
