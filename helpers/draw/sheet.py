"""What a lab shows (a sheet) and how the reader is looking at it (a view)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from .table import Cell, Table

EDITOR_SIZE = 4  # rows and columns of sliders in view at once


@dataclass(frozen=True)
class View:
    """Everything about a lab that undo, reset and saving leave alone."""

    pick: Cell | None = None
    tab: str = ""  # the matrix under the sliders
    page: tuple[int, int] = (0, 0)  # its first row and column in view
    focus: str = ""  # the table last picked or opened
    stage: int | None = None  # how many stages the stepper has revealed; None for all
    window: tuple[float, float] | None = None  # holds the plane still during a drag
    refused: tuple[Cell, str] | None = None  # typed text that could not be read
    message: str = ""
    error: bool = False

    def sliders(self, shape: tuple[int, ...]) -> list[range]:
        """The rows and the columns of the open matrix whose sliders are in view."""
        return [
            range(size)[first : first + EDITOR_SIZE]
            for first, size in zip(self.page, shape, strict=True)
        ]


@dataclass(frozen=True, eq=False)
class Sheet:
    """Panels are tables or SVG markup."""

    headline: str
    rows: Sequence[Sequence[Table | str]]
    aside: Table | str = ""  # under the sliders
    unlisted: Sequence[Table] = ()  # the inputs, and other tables that a trace may pass through
    crowded: bool = False  # too many tokens to fit: the last row is shown first

    @cached_property
    def results(self) -> list[Table]:
        return [panel for row in self.rows for panel in row if isinstance(panel, Table)]

    @cached_property
    def tables(self) -> dict[str, Table]:
        return {table.key: table for table in (*self.unlisted, *self.results)}

    def holds(self, cell: Cell) -> bool:
        table = self.tables.get(cell.key)
        if table is None:
            return False
        height, width = table.values.shape
        return 0 <= cell.row < height and 0 <= cell.column < width and table.reveals(cell.row)
