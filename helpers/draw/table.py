"""A labelled table of numbers, as a value."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property, partial
from typing import Literal, NamedTuple

from ..formula import Array
from ..language import N_, tr
from ..maths.rounding import HALF_UP, fixed
from .text import clipped, subscript


class Cell(NamedTuple):
    """Where a number is: a table's key, a row and a column."""

    key: str
    row: int
    column: int

    def __str__(self) -> str:
        return f"{self.key}:{self.row}:{self.column}"

    @classmethod
    def parse(cls, text: str) -> "Cell":
        key, row, column = text.split(":")
        return cls(key, int(row), int(column))


FAINT = 0.1  # a dense table shows a smaller weight as a dot


class Sum(NamedTuple):
    """Each term is a product or a power of e. A long sum is shown folded."""

    terms: Sequence[Sequence[str | Cell | float]]


# Markup of our own, a number from a table, a number worked out on the way, or a sum of these.
Piece = str | Cell | float | Sum


@dataclass(frozen=True)
class Formula:
    """Expressions that each equal a cell, in the order of working, and a remark in plain text."""

    sides: Sequence[Sequence[Piece]] = ()
    note: str = ""


@dataclass(frozen=True, eq=False)
class Table:
    key: str
    title: str
    values: Array
    _: KW_ONLY
    rows: Sequence[str] | None = None  # None: no labels
    columns: Sequence[str] | None = None  # None: numbered
    places: int = 2
    width: int | None = 6  # the most characters in a cell
    heat: bool = False
    tab: str = ""  # its short name, where the key will not do
    symbol: str = ""  # as in q₃₂; without one, a cell is called by its labels
    caption: str = ""
    called: str = N_("{row}, {column}")  # how its labels make a cell's name
    explain: Callable[[int, int], Formula] | None = None  # the arithmetic of a row and a column
    colour: str = ""  # a key of palette.COLOURS
    size: Literal["normal", "dense"] = "normal"
    by_query: bool = False  # each row belongs to a token that looks
    off: bool = False  # computed, but not in use
    current: tuple[int, int] | None = None  # a cell that stays framed, picked or not
    struck: Collection[tuple[int, int]] = ()  # cells of a dense table that show ✕
    shown: int | None = None  # rows from here on are still hidden by the stepper
    formats: Sequence[Sequence[int]] | None = field(default=None, repr=False)  # places, by cell

    @cached_property
    def texts(self) -> list[list[str]]:
        """Most numbers need only plain formatting, which is several times quicker than `text`."""
        plain = f"{{:z.{self.places}f}}".format
        most = 0 if self.formats else self.width or 0
        return [
            [
                text if len(text) <= most and not text.endswith("inf") else self.text(i, j)
                for j, text in enumerate(plain(value * HALF_UP) for value in row)
            ]
            for i, row in enumerate(self.values.tolist())
        ]

    def text(self, row: int, column: int) -> str:
        """One cell, without formatting all the others."""
        places = self.formats[row][column] if self.formats else self.places
        return fixed(float(self.values[row, column]), places, self.width)

    @cached_property
    def headings(self) -> Sequence[str]:
        return self.columns or [str(j + 1) for j in range(self.values.shape[1])]

    def short_labels(self, pixels: int) -> tuple[list[str], list[str]]:
        """The row and column labels, cut short for an export, which has no CSS to clip them."""
        rows = self.rows or [""] * len(self.values)
        shorten = partial(clipped, pixels=pixels)
        return list(map(shorten, rows)), list(map(shorten, self.headings))

    def reveals(self, row: int) -> bool:
        return self.shown is None or row < self.shown

    def name_in_words(self, row: int, column: int) -> str:
        """For a screen reader: "it → fish" for a weight, and "Q, it, 2" for a component."""
        if not (self.symbol and self.rows):
            return replace(self, symbol="").name(row, column)
        title, word, heading = self.tab or self.key, self.rows[row], self.headings[column]
        if not self.columns:
            return f"{title}, {word}, {heading}"
        return f"{word} → {heading}" if self.heat else f"{title}, {word} → {heading}"

    def name(self, row: int, column: int) -> str:
        if self.symbol:
            return self.symbol + subscript(row, column)
        if self.values.size == 1 and not self.rows and not self.columns:
            return self.title
        heading = self.headings[column]
        return tr(self.called, row=self.rows[row], column=heading) if self.rows else heading
