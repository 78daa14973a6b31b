"""Rows of text cells: what every notation is turned into."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ..language import user_error
from .typed import number_or_none

VECTOR = r"\$?[(\[（［]([^()\[\]（）［］]*+)[)\]）］]\$?"
_FAILED_VALUE = re.compile(
    r"#\S+[!?]|#N/A|[+-]?(nan|inf|infinity)|n/?a|<na>|null|none|true|false"  # a program's error
    r"|[+-]?(\d*+\.\d.*|\d++e\+?\d+|\\[a-z].*)|\d++月\d+日|[\w.]++\(-?\d.*"  # 1.5kg, tensor(1.5)
    r"|[\W\d¼-¾⅐-⅞]*[\d¼-¾⅐-⅞∞]\W*+",  # 1/2, 50%
    re.I,
)


def with_point(cell: str) -> str:
    return cell.replace(",", ".").replace("，", ".")


def number_in(cell: str) -> float | None:
    """A decimal comma counts as a point. Whether it may be one is settled later."""
    return None if cell.rstrip().endswith((",", "，")) else number_or_none(with_point(cell))


def is_number(cell: str) -> bool:
    return number_in(cell) is not None


def is_value(cell: str) -> bool:
    """A number, or something that was meant as one and must not pass for a word."""
    return is_number(cell) or bool(_FAILED_VALUE.fullmatch(cell[:50]))


def is_word(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and not is_value(cell)


def whole_numbers(cells: Sequence[str]) -> list[int]:
    """The cells as numbers if they are all different and written in digits alone, or else []."""
    whole = all(cell.isdecimal() and len(cell) < 20 for cell in cells)
    return list(map(int, cells)) if whole and len(set(cells)) == len(cells) else []


def counts(cells: Sequence[str]) -> bool:
    """Whether the cells run 0, 1, 2… or 1, 2, 3…"""
    runs = [list(range(start, start + len(cells))) for start in (0, 1)]
    return bool(cells) and whole_numbers(cells) in runs


def stands_apart(cells: Sequence[str], others: Sequence[str]) -> bool:
    """Whether a row or a column could be a numbering, years or ids, beside the other numbers."""
    if not (numbers := whole_numbers(cells)):
        return False
    decimals = [not cell.lstrip("-−+").isdecimal() for cell in others if is_number(cell)]
    consecutive = len(numbers) > 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    return (
        all(1900 <= number <= 2100 for number in numbers)
        or (consecutive and (any(decimals) or (numbers[0] == 0 and len(numbers) > 2)))
        or (bool(decimals) and all(decimals) and (numbers == [0] or max(numbers) >= 10))
    )


def items(inside: str) -> list[str]:
    """The items between two brackets. Spaces divide them only if nothing else does."""
    marked = re.split("[,，、;]", inside.strip().removesuffix(","))
    return [item.strip() for item in marked] if len(marked) > 1 else marked[0].split() or [""]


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

    def cell(self, at: int) -> str:
        return self.cells[at].strip() if at < len(self.cells) else ""

    @cached_property
    def filled(self) -> int:
        """The width without empty trailing cells."""
        return max((at for at, cell in enumerate(self.cells, 1) if cell.strip()), default=0)

    @cached_property
    def reach(self) -> int:
        """The width up to the last number."""
        return next((at for at in range(self.filled, 0, -1) if is_number(self.cells[at - 1])), 0)

    def refusal(self, column: int, cause: str) -> ValueError:
        return user_error(
            "Line {line}, column {column}: {cause}",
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
    marked: bool = False  # whether brackets or a colon mark each row of numbers as values
    skipped: Sequence[str] = ()  # what stood outside the rows
