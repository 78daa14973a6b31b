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
_SHRUNK = 0.8  # how far the text may shrink to fit an overview
_SHRUNK_ALONE = 0.72  # and to fit one step
_WIDE = 44  # em: the room that a board has beside its sliders
_MOST_ROWS = 17  # of tables, one above another
_MOST_ROWS_ACROSS = 11  # the same, when the sliders stand under the tables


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


def _span(places: dict[str, _Place]) -> float:
    columns = {place.column for place in places.values()}
    return sum(
        max(place.span for place in places.values() if place.column == column) for column in columns
    )


def _rows(places: dict[str, _Place]) -> int:
    heights = {place.row: 0 for place in places.values()}
    for place in places.values():
        heights[place.row] = max(heights[place.row], place.table.values.shape[place.turned] + 1)
    return sum(heights.values())


def _height(places: dict[str, _Place]) -> float:
    """In em, with the titles, and with room for headings that are written downwards."""
    upright = any(place.table.upright for place in places.values())
    return 1.72 * _rows(places) + 1.4 * len({place.row for place in places.values()}) + 5 * upright


def overview(sheet: Sheet, step: Step) -> dict[str, _Place]:
    """The places of all tables column once. It is empty if they lack this step, or would fit no screen."""
    places = _placed([listed for listed in sheet.steps if listed.line is not None])
    width = _span(places) * _SHRUNK
    fits = width <= WIDTHS[-1] and _rows(places) <= (
        _MOST_ROWS if width <= _WIDE else _MOST_ROWS_ACROSS
    )
    return places if fits and step.line is not None else {}


def is_wide(sheet: Sheet, step: Step) -> bool:
    """Whether the overview wants the whole width of a board."""
    return _span(overview(sheet, step)) * _SHRUNK > _WIDE


def placed_tables(sheet: Sheet, step: Step, marks: Marks, tabs: str) -> str:
    whole, alone = overview(sheet, step), _placed([step])
    room = _span(alone) * _SHRUNK_ALONE
    crowded = _rows(alone) > _MOST_ROWS  # then the result stands without its factors
    solo, panels = {step.result.key: alone[step.result.key]}, []
    for key, place in (alone | whole).items():
        by_itself, among_all = alone.get(key, place), whole.get(key, place)
        role = "ac-factor" if key in alone else "ac-rest"
        if key == step.result.key:
            role = "ac-result"
        style = f"{by_itself.css('')};{among_all.css('-2')}"
        arrow = (
            f'<div class="ac-by"><span>{escape(place.arrow)}</span></div>' if place.arrow else ""
        )
        panels.append(
            f'<div class="ac-panel {role}" style="{style}">{arrow}'
            f'<div class="ac-table">{grid(place.table, marks, turned=place.turned)}</div></div>'
        )
    everything = {table.key for table in sheet.results} <= {
        place.table.key for place in whole.values()
    }
    return (
        f'<div class="ac-tables {needs(_span(whole) * _SHRUNK if whole else 999)}{" ac-everything" if everything else ""}"><div>{tabs}</div>'
        f'<div class="ac-products {needs(999 if crowded else room)}" style="--alone:{_span(alone):.1f};--all:{_span(whole):.1f};'
        f"--all-tall:{_height(whole):.1f};--alone-tall:{_height(solo if crowded else alone):.1f};"
        f'--single:{span_of(step.result, True, False) + 0.7:.1f}">{"".join(panels)}</div></div>'
    )
