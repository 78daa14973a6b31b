"""Rows of text cells: what every notation is turned into."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ..language import user_error
from .typed import number_or_none

VECTOR = r"\$?[(\[（［]([^()\[\]（）［］]*+)[)\]）］]\$?"


def with_point(cell: str) -> str:
    return cell.replace(",", ".").replace("，", ".")


def number_in(cell: str) -> float | None:
    """A decimal comma counts as a point. Whether it may be one is settled later."""
    return None if cell.rstrip().endswith((",", "，")) else number_or_none(with_point(cell))


def is_number(cell: str) -> bool:
    return number_in(cell) is not None


def counts(cells: Sequence[str], *starts: int) -> bool:
    """Whether the cells are 0, 1, 2, … or the like."""
    numbers = [number_or_none(cell) if cell.strip().isdigit() else None for cell in cells]
    return bool(cells) and any(numbers == list(range(at, at + len(cells))) for at in starts)


def items(inside: str) -> list[str]:
    """Split the text between two brackets into its items."""
    return re.split(r" ?[,，、;] ?| ", " ".join(inside.split()))


def spread(cells: Sequence[str]) -> list[str]:
    """A whole vector in one cell, as in 猫 | (1, 0), becomes a cell for each number."""
    result = []
    for at, cell in enumerate(cells):
        vector = re.fullmatch(VECTOR, cell) if at or len(cells) == 1 else None
        parts = items(vector[1]) if vector else []
        result += parts if len(parts) > 1 and any(map(is_number, parts)) else [cell]
    return result


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]
    margin: int = 0  # empty columns cut from the left
    quoted: bool = False  # whether every cell was in quotes

    @cached_property
    def numbers(self) -> list[float | None]:
        return list(map(number_in, self.cells))

    @cached_property
    def filled(self) -> int:
        """The width without empty trailing cells."""
        return max((at for at, cell in enumerate(self.cells, 1) if cell.strip()), default=0)

    @cached_property
    def reach(self) -> int:
        """The width up to the last number."""
        return max(
            (at for at, number in enumerate(self.numbers, 1) if number is not None), default=0
        )

    def refusal(self, column: int, cause: str) -> ValueError:
        return user_error(
            "{line} 行目 {column} 列目: {cause}",
            line=self.line,
            column=self.margin + column + 1,
            cause=cause,
        )


@dataclass(frozen=True)
class Grid:
    """The rows, and whatever their notation settles about them."""

    rows: list[Row]
    delimiter: str = ""
    header: bool | None = None  # whether the first row is one; if settled, no row is a title
    labels: bool | None = None  # whether the first column holds labels
    skipped: Sequence[str] = ()  # what stood outside the rows
