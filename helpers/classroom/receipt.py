"""A receipt: one student's answers as a word to hand in. The format is in docs/formats.md."""

import math
import re
from base64 import b32decode, b32encode
from dataclasses import astuple, dataclass
from itertools import islice
from typing import Any

from ..files.link import BROKEN, from_base64, squeezed, unsqueezed
from ..language import tr, user_error
from ..maths.checked.inputs import as_whole
from ..maths.scene import MAX_VALUE
from .assignment import Assignment
from .judging import SHAPES, Answers

VERSION = 2
# The number stands in front too, so that a cut receipt still says whose it is.
START = re.compile(r"(?i)ATTN(?:1-(?P<old>\d{1,3})-|(?P<version>[2-9])N(?P<new>\d{3})|[12])")
_NEXT = re.compile(r"(?i)ATTN(1-\d+-|2N\d{3})")
_LONGEST = 1200  # letters
_MASKED = "M"  # how a receipt writes −∞
_SETTINGS = {1: 6, 2: 7}  # how many of an assignment's fields each version holds


@dataclass(frozen=True)
class Receipt:
    assignment: Assignment
    number: int
    answers: Answers

    def __str__(self) -> str:
        """Letters and digits alone, in any case, so that no mail or chat can spoil it."""
        cells = [cell for name in SHAPES for cell in self.answers[name]]
        values = [*astuple(self.assignment), self.number, *cells]
        letters = b32encode(squeezed(list(map(_shortened, values)))).decode().rstrip("=")
        return f"ATTN{VERSION}N{self.number:03}{letters}"


def _shortened(value: object) -> object:
    """1 for True and 2 for 2.0, to keep a receipt short. JSON has no −∞, so that is a letter."""
    if value == -math.inf:
        return _MASKED
    if isinstance(value, bool) or (isinstance(value, float) and value.is_integer()):
        return int(value)
    return value


def _read_cell(value: object) -> float | None:
    if value is None:
        return None
    if value == _MASKED:
        return -math.inf
    if isinstance(value, int | float) and abs(value) <= MAX_VALUE:
        return float(value)
    raise user_error(BROKEN)


def _receipt_from(values: Any, settings: int) -> Receipt:
    """The list holds the assignment's settings, the student's number, and then every cell."""
    sizes = {name: rows * columns for name, (rows, columns) in SHAPES.items()}
    if not isinstance(values, list) or len(values) != settings + 1 + sum(sizes.values()):
        raise user_error(BROKEN)
    assignment = Assignment(*values[:settings])
    number = as_whole(values[settings], tr("Number"), 1, assignment.count)
    cells = map(_read_cell, values[settings + 1 :])
    answers = {name: tuple(islice(cells, size)) for name, size in sizes.items()}
    return Receipt(assignment, number, answers)


def _from_base32(letters: str) -> bytes:
    """As far as the letters are base 32. A's fill up the last group of eight."""
    usable = re.split("[^A-Z2-7]", letters.upper())[0]
    return b32decode(usable + "A" * (-len(usable) % 8))[: len(usable) * 5 // 8]


def number_in(start: re.Match[str]) -> int | None:
    digits = start["old"] or start["new"]
    return int(digits) if digits else None


def read_receipt(start: re.Match[str]) -> tuple[Receipt, int]:
    """The receipt that begins with this match of START, and where its letters end."""
    version = int(start["version"] or 1)
    if version > VERSION:
        raise user_error(
            "It was made by a newer version of the companion (format {version}).", version=version
        )
    letters = _NEXT.split(start.string[start.end() : start.end() + _LONGEST])[0]
    decode, bits_per_letter = (from_base64, 6) if version == 1 else (_from_base32, 5)
    values, size = unsqueezed(decode(letters))
    receipt = _receipt_from(values, _SETTINGS[version])
    if receipt.number != number_in(start):
        raise user_error(BROKEN)
    return receipt, start.end() + math.ceil(size * 8 / bits_per_letter)
