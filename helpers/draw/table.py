"""A labelled table of numbers, as a value, and its plain HTML."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property, partial
from html import escape
from typing import Literal, NamedTuple

from ..formula import Array
from ..language import N_, spoken, tr
from .palette import shade
from .symbols import typeset
from .text import HALF_UP, clipped, fixed, subscript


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
    meaning: str = ""  # plain words over its title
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

    def name(self, row: int, column: int) -> str:
        if self.symbol:
            return self.symbol + subscript(row, column)
        if self.values.size == 1 and not self.rows and not self.columns:
            return self.title
        heading = self.headings[column]
        return tr(self.called, row=self.rows[row], column=heading) if self.rows else heading


MOST_ROWS, MOST_COLUMNS = 16, 14
BESIDE = "display:inline-block;vertical-align:top;margin:0 20px 4px 0"
_ONE_LINE = "white-space:nowrap"


def _kept(count: int, most: int) -> list[int | None]:
    """The indices to show, with None for a gap."""
    return list(range(count)) if count <= most else [*range(6), None, *range(count - 3, count)]


def heat_style(weight: float) -> str:
    """board.css puts the second pair of colours in place of the first in a dark theme."""
    colours = (*shade(weight), *shade(weight, dark=True))
    return "background-color:{};color:{};--dark-paper:{};--dark-ink:{}".format(*colours)


def html_table(title: str, header: Sequence[str], body: Sequence[str]) -> str:
    """Its styles are inline, to survive in a notebook that is not trusted yet.

    Each row is a line, so that a diff, or a failure in nbval, shows the row that changed.
    """
    heads = "".join(
        f'<th scope="col" style="{_ONE_LINE}">{escape(text)}</th>' if text else "<td></td>"
        for text in header
    )
    return typeset(
        f'<div lang="{spoken()}" style="{BESIDE}">'
        f'<div style="font-weight:bold;margin-bottom:2px">{escape(title)}</div>\n'
        '<table style="font-size:14px;margin:0;table-layout:auto">\n'
        f"<thead><tr>{heads}</tr></thead><tbody>\n{''.join(body)}</tbody></table></div>\n"
    )


def _html_cell(text: str, style: str) -> str:
    style = style or (_ONE_LINE if " " in text else "")
    return f'<td style="{style}">{escape(text)}</td>' if style else f"<td>{escape(text)}</td>"


def html_row(label: str | None, cells: Sequence[tuple[str, str]]) -> str:
    """A row from (text, style) pairs."""
    head = "" if label is None else f'<th scope="row" style="{_ONE_LINE}">{escape(label)}</th>'
    return f"<tr>{head}{''.join(_html_cell(*cell) for cell in cells)}</tr>\n"


def plain_html(table: Table) -> str:
    """The table for a notebook's output, abridged if it is too large to read."""
    height, width = table.values.shape
    rows, columns = _kept(height, MOST_ROWS), _kept(width, MOST_COLUMNS)

    def cell(i: int | None, j: int | None) -> tuple[str, str]:
        if i is None or j is None:
            return "…", ""
        if not table.reveals(i):
            return "?", ""
        return table.text(i, j), heat_style(float(table.values[i, j])) if table.heat else ""

    labels = table.rows
    body = [
        html_row(
            ("…" if i is None else labels[i]) if labels else None, [cell(i, j) for j in columns]
        )
        for i in rows
    ]
    header = ([""] if labels else []) + ["…" if j is None else table.headings[j] for j in columns]
    title = table.title
    if None in rows + columns:
        title = tr(
            "{title} (part of {height}×{width})",
            title=title,
            height=height,
            width=width,
        )
    return html_table(title, header, body)
