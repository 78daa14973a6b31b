"""The tables, placed as they are multiplied: a product stands right of one factor, under the other.

Each table is written once, with its place in the overview and its place in the chosen step alone.
board.css takes the overview if that fits.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from .grid import Marks, grid, span_of
from .pen import WIDTHS, needs
from .sheet import Sheet, Step
from .table import Table

_ARROW = 4.4  # em
_SHRUNK, _SHRUNK_ALONE = 0.8, 0.72  # how far the text may shrink to fit an overview, and one step
_WIDE = 44  # em: what a board has beside its desk
_MOST_ROWS, _OVER_A_DESK = 17, 11  # of tables, one above another


@dataclass(frozen=True)
class _Place:
    table: Table
    row: int
    column: int
    named: bool  # whether its rows need their labels
    turned: bool = False
    arrow: str = ""

    @property
    def span(self) -> float:
        return span_of(self.table, self.named, self.turned) + (_ARROW if self.arrow else 0.6)


def _placed(steps: Sequence[Step]) -> dict[str, _Place]:
    places: dict[str, _Place] = {}
    for step in steps:
        row = 2 * (step.line or 0) + 2
        column = 1 + max((it.column for it in places.values() if it.row == row), default=0)
        if step.left and step.left.key not in places:
            places[step.left.key] = _Place(step.left, row, column, True)
            column += 1
        if step.top:
            named = not step.turned and step.top.explain is not None
            twice = "ᵀ" if step.turned else "'" if step.top.key in places else ""
            places[step.top.key + twice] = _Place(step.top, row - 1, column, named, step.turned)
        named = not step.left or step.left.rows != step.result.rows
        places[step.result.key] = _Place(step.result, row, column, named, arrow=step.arrow)
    return places


def _span(places: dict[str, _Place]) -> float:
    columns = {it.column for it in places.values()}
    return sum(max(it.span for it in places.values() if it.column == at) for at in columns)


def _rows(places: dict[str, _Place]) -> int:
    heights = {it.row: 0 for it in places.values()}
    for it in places.values():
        heights[it.row] = max(heights[it.row], it.table.values.shape[it.turned] + 1)
    return sum(heights.values())


def _height(places: dict[str, _Place]) -> float:
    """In em, with the titles, and with room for headings that are written downwards."""
    upright = any(it.table.upright for it in places.values())
    return 1.72 * _rows(places) + 1.4 * len({it.row for it in places.values()}) + 5 * upright


def overview(sheet: Sheet, step: Step) -> dict[str, _Place]:
    """Nothing, if it lacks the step or would fit no screen."""
    places = _placed([it for it in sheet.steps if it.line is not None])
    width = _span(places) * _SHRUNK
    fits = width <= WIDTHS[-1] and _rows(places) <= (_MOST_ROWS if width <= _WIDE else _OVER_A_DESK)
    return places if fits and step.line is not None else {}


def is_wide(sheet: Sheet, step: Step) -> bool:
    """Whether the overview wants the whole width of a board."""
    return _span(overview(sheet, step)) * _SHRUNK > _WIDE


def placed_tables(sheet: Sheet, step: Step, marks: Marks, tabs: str) -> str:
    whole, alone = overview(sheet, step), _placed([step])
    room = _span(alone) * _SHRUNK_ALONE
    crowded = _rows(alone) > _MOST_ROWS  # then the result stands without its factors
    solo, panels = {step.result.key: alone[step.result.key]}, []
    for key, it in (alone | whole).items():
        own, is_result = alone.get(key), key == step.result.key
        a, b = whole.get(key, it), own or it
        look = "ac-rest" if own is None else "ac-result" if is_result else "ac-factor"
        style = f"--row:{b.row};--column:{b.column};--named:{int(b.named)};--row-2:{a.row};--column-2:{a.column};--named-2:{int(a.named)}"
        arrow = f'<div class="ac-by"><span>{escape(it.arrow)}</span></div>' if it.arrow else ""
        panels.append(
            f'<div class="ac-panel {look}" style="{style}">{arrow}'
            f'<div class="ac-table">{grid(it.table, marks, turned=it.turned)}</div></div>'
        )
    everything = {it.key for it in sheet.results} <= {it.table.key for it in whole.values()}
    return (
        f'<div class="ac-tables {needs(_span(whole) * _SHRUNK if whole else 999)}{" ac-everything" if everything else ""}"><div>{tabs}</div>'
        f'<div class="ac-products {needs(999 if crowded else room)}" style="--alone:{_span(alone):.1f};--all:{_span(whole):.1f};'
        f"--all-tall:{_height(whole):.1f};--alone-tall:{_height(solo if crowded else alone):.1f};"
        f'--single:{span_of(step.result, True, False) + 0.7:.1f}">{"".join(panels)}</div></div>'
    )
