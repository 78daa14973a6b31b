"""What a lab shows (a sheet) and how the reader is looking at it (a view)."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any, Literal, TypeVar

from .table import Cell, Table

# How much room a sheet needs. From that and its own width, board.css shows every panel, or the
# main ones and one beside them, or one at a time.
Room = Literal["small", "medium", "large", "huge"]
Note = TypeVar("Note")


@dataclass(frozen=True)
class View:
    """Everything about a lab that undo and saving leave alone."""

    pick: Cell
    panel: str = ""  # the panel whose turn it is; the main ones, if none
    beside: str = ""  # the last such panel that is not a main one
    tab: str = ""  # the matrix under the sliders
    page: tuple[int, int] = (0, 0)  # its first row and column in view
    reach: int = 3  # its sliders run from -reach to reach
    stage: int | None = None  # how many stages the stepper has revealed; None for all
    window: tuple[float, float] | None = None  # holds the plane still during a drag
    card: int = 0  # the question or goal on show
    told: str = ""  # "hint" or "answer", once the reader has asked for it
    drawer: str = ""  # the open one: "files" or "share"
    site: str = ""  # the web edition's address, if the reader has typed one
    shared: str = ""  # the link on show
    copied: str = ""  # the export whose text shows in the drawer
    refused: tuple[str, str] | None = None  # a box, and the text in it that could not be read
    message: str = ""
    error: bool = False
    ticks: int = 0  # how many have been answered
    slide: object = None  # the last change, if the next of its kind is undone together with it
    notes: Mapping[type, Any] = field(default_factory=dict)  # what single parts keep, by its class

    def note(self, kind: type[Note]) -> Note:
        """As it was last noted, or else with its defaults."""
        note: Note = self.notes.get(kind) or kind()
        return note


@dataclass(frozen=True, eq=False)
class Drawing:
    """A picture among the tables. It is drawn only if it can be seen."""

    key: str
    tab: str
    draw: Callable[[], str]


Panel = Table | Drawing


@dataclass(frozen=True, eq=False)
class Sheet:
    headline: str
    rows: Sequence[Sequence[Panel]]
    _: KW_ONLY
    main: Sequence[str] = ("A",)  # the keys of the panels that show first
    beside: str = ""  # the panel that joins them, until the reader chooses another
    room: Room = "medium"
    # "paired": the main tables have the same rows. "tall": they need all the height they can get.
    layout: Literal["", "paired", "tall"] = ""
    marks_changes: bool = True  # with ◤
    unlisted: Sequence[Table] = ()  # the inputs, and other tables that a trace may pass through

    @cached_property
    def panels(self) -> dict[str, Panel]:
        return {panel.key: panel for row in self.rows for panel in row}

    @cached_property
    def results(self) -> list[Table]:
        return [panel for panel in self.panels.values() if isinstance(panel, Table)]

    @cached_property
    def tables(self) -> dict[str, Table]:
        return {table.key: table for table in (*self.unlisted, *self.results)}

    def holds(self, cell: Cell) -> bool:
        table = self.tables.get(cell.key)
        if table is None:
            return False
        height, width = table.values.shape
        return 0 <= cell.row < height and 0 <= cell.column < width and table.reveals(cell.row)
