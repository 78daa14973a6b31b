"""What a lab shows (a sheet) and how the reader is looking at it (a view)."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeVar

from .pen import Pen
from .table import Cell, Table

Showing = Literal["picture", "tables"]
Memory = TypeVar("Memory")


@dataclass(frozen=True)
class View:
    """Everything about a lab that undo and saving leave alone."""

    pick: Cell
    showing: Showing = "picture"
    word: int = -1  # the word that the picture follows, or -1 until one is chosen
    card: int = 0  # the question or goal on show
    traced: bool = False  # whether the reader has picked a number
    unfolded: bool = False  # whether its formula shows every term of a long sum
    panel: str = ""  # the table whose step is on show; the sheet's main one, if none
    tab: str = ""  # the matrix under the sliders
    page: tuple[int, int] = (0, 0)  # its first row and column in view
    reach: int = 3  # its sliders run from -reach to reach
    stage: int | None = None  # how many stages the stepper has revealed; None for all
    window: tuple[float, float] | None = None  # holds the plane still during a drag
    ringed: tuple[str, ...] = ()  # the controls that the card asks for
    gliding: bool = False  # whether the picture moves smoothly to this frame
    drawer: str = ""  # the open one: "menu", "files" or "share"
    site: str = ""  # the web edition's address, if the reader has typed one
    shared: str = ""  # the link on show
    copied: str = ""  # the export whose text shows in the drawer
    refused: tuple[str, str] | None = None  # a box, and the text in it that could not be read
    message: str = ""
    error: bool = False
    ticks: int = 0  # how many tick events have been answered
    gesture: object = None  # the slider move or playback that the last step to undo came from
    memories: Mapping[type, Any] = field(default_factory=dict)  # what parts keep, by its class

    def memory(self, kind: type[Memory]) -> Memory:
        """What a part last kept with `with_memory`, or else a new `kind()`."""
        memory: Memory = self.memories.get(kind) or kind()
        return memory


@dataclass(frozen=True, eq=False)
class Step:
    """A table, and what it is made from. Those tables are drawn with it.

    `Step(result, left, top)` is a product, which stands right of `left` and under `top`.
    `Step(result, left, arrow="softmax")` is any other calculation.
    A table that is only ever a factor needs no step, but must be in the sheet's `unlisted`.
    """

    result: Table
    left: Table | None = None
    top: Table | None = None
    _: KW_ONLY
    arrow: str = ""  # its label
    turned: bool = False  # `top` is transposed
    line: int | None = 0  # its line in the overview of all tables, or None to stay out of that


class Idle(NamedTuple):
    """Rows of a matrix whose sliders change nothing in the picture."""

    rows: Collection[int] = ()
    reason: str = ""


@dataclass(frozen=True, eq=False)
class Sheet:
    """One state, as a picture and as tables. Only what is on show gets drawn."""

    headline: str
    picture: Callable[[Pen], None]
    steps: Sequence[Step]
    _: KW_ONLY
    main: str = "A"  # the table whose step shows first
    plane: Callable[[], str] | None = None  # draws the arrows that stand by the sliders
    idle: Mapping[str, Idle] = field(default_factory=dict)  # by the matrix's key
    marks_changes: bool = True  # whether a cell that differs from the baseline gets a ◤
    unlisted: Sequence[Table] = ()  # the inputs, and other tables that a trace may pass through

    @cached_property
    def results(self) -> list[Table]:
        return [step.result for step in self.steps]

    @cached_property
    def tables(self) -> dict[str, Table]:
        return {table.key: table for table in (*self.unlisted, *self.results)}

    def step(self, key: str) -> Step:
        by_key = {step.result.key: step for step in self.steps}
        return by_key.get(key) or by_key[self.main]

    def is_by_query(self, key: str) -> bool:
        """Whether there is such a table, and each of its rows belongs to a word that looks."""
        return key in self.tables and self.tables[key].by_query

    def holds(self, cell: Cell) -> bool:
        table = self.tables.get(cell.key)
        if table is None:
            return False
        height, width = table.values.shape
        return 0 <= cell.row < height and 0 <= cell.column < width and table.reveals(cell.row)
