"""The tables, placed as they are multiplied: a product stands right of one factor, under the other.

Each table is written once, with its place in the overview and its place in the chosen step alone.
board.css takes the overview if that fits.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from .grid import Marks, grid, span_of
from .pen import WIDTHS, needs
from .sheet import Sheet, Step
from .table import Table

_ARROW = 4.4  # em
_SHRUNK = 0.8  # how far the text may shrink to fit an overview
_SHRUNK_ALONE = 0.85  # and to fit one step: from 14 px to 12
_WIDE = 44  # em: the room that a board has beside its sliders
_MOST_ROWS = 17  # of tables, one above another
_MOST_ROWS_ACROSS = 11  # the same, when the sliders stand under the tables


class _Place(NamedTuple):
    table: Table
    row: int
    column: int
    named: bool  # whether its rows need their labels
    turned: bool = False
    arrow: str = ""

    def css(self, suffix: str) -> str:
        named = int(self.named)
        return f"--row{suffix}:{self.row};--column{suffix}:{self.column};--named{suffix}:{named}"


def _placed(steps: Sequence[Step]) -> dict[str, _Place]:
    places: dict[str, _Place] = {}
    for step in steps:
        row = 2 * (step.line or 0) + 2
        column = 1 + max((place.column for place in places.values() if place.row == row), default=0)
        if step.left and step.left.key not in places:
            places[step.left.key] = _Place(step.left, row, column, True)
            column += 1
        if step.top:
            named = not step.turned and step.top.explain is not None
            twice = "'" if step.top.key in places else ""  # a table may be placed a second time
            if step.turned:
                twice = "ᵀ"
            places[step.top.key + twice] = _Place(step.top, row - 1, column, named, step.turned)
        named = not step.left or step.left.rows != step.result.rows
        places[step.result.key] = _Place(step.result, row, column, named, arrow=step.arrow)
    return places


class Arrangement:
    """Tables in the rows and columns of a grid, and the room that they need."""

    def __init__(self, places: dict[str, _Place]) -> None:
        self.places = places
        widths: dict[int, float] = defaultdict(float)  # by the grid's column, in em
        lines: dict[int, int] = defaultdict(int)  # by the grid's row, in rows of a table
        for place in places.values():
            gap = _ARROW if place.arrow else 0.4
            width = span_of(place.table, place.named, place.turned) + gap
            widths[place.column] = max(widths[place.column], width)
            rows = place.table.values.shape[1 if place.turned else 0] + 1
            lines[place.row] = max(lines[place.row], rows)
        self.width = sum(widths.values())
        self.lines = sum(lines.values())
        self.height = 1.72 * self.lines + 1.4 * len(lines)  # em, with the titles

    @property
    def is_wide(self) -> bool:
        """Whether it needs the whole width of a board."""
        return self.width * _SHRUNK > _WIDE


def overview(sheet: Sheet, step: Step) -> Arrangement:
    """All the tables at once. It is empty if they lack this step, or would fit no screen."""
    whole = Arrangement(_placed([listed for listed in sheet.steps if listed.line is not None]))
    most_lines = _MOST_ROWS_ACROSS if whole.is_wide else _MOST_ROWS
    fits = whole.width * _SHRUNK <= WIDTHS[-1] and whole.lines <= most_lines
    return whole if fits and step.line is not None else Arrangement({})


def _panel(place: _Place, role: str, style: str, marks: Marks) -> str:
    arrow = f'<div class="ac-by"><span>{escape(place.arrow)}</span></div>' if place.arrow else ""
    return (
        f'<div class="ac-panel {role}" style="{style}">{arrow}'
        f'<div class="ac-table">{grid(place.table, marks, turned=place.turned)}</div></div>'
    )


def placed_tables(sheet: Sheet, step: Step, whole: Arrangement, marks: Marks, tabs: str) -> str:
    """`whole` is the sheet's overview."""
    alone = Arrangement(_placed([step]))
    result = Arrangement({step.result.key: alone.places[step.result.key]})
    panels = ""
    for key, place in (alone.places | whole.places).items():
        role = "ac-factor" if key in alone.places else "ac-rest"
        if key == step.result.key:
            role = "ac-result"
        by_itself, among_all = alone.places.get(key, place), whole.places.get(key, place)
        panels += _panel(place, role, f"{by_itself.css('')};{among_all.css('-2')}", marks)

    outer = needs(whole.width * _SHRUNK if whole.places else math.inf)
    in_overview = {place.table.key for place in whole.places.values()}
    if all(table.key in in_overview for table in sheet.results):
        outer += " ac-everything"  # then the overview needs no tabs
    crowded = alone.lines > _MOST_ROWS  # then the result stands without its factors
    inner = needs(math.inf if crowded else alone.width * _SHRUNK_ALONE)
    sizes = (
        f"--alone:{alone.width:.1f};--all:{whole.width:.1f};--all-tall:{whole.height:.1f};"
        f"--alone-tall:{(result if crowded else alone).height:.1f};"
        f"--single:{span_of(step.result, True, False) + 0.7:.1f}"
    )
    return (
        f'<div class="ac-tables {outer}"><div>{tabs}</div>'
        f'<div class="ac-products {inner}" style="{sizes}">{panels}</div></div>'
    )
