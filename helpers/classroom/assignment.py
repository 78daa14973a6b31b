"""Homework on the web: the link that sets it, and the receipts that come back. See docs/formats.md."""

import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import asdict, astuple, dataclass, fields
from functools import lru_cache
from itertools import islice
from typing import Any

from ..files.link import BROKEN, packed, squeezed, unpacked, unsqueezed
from ..language import tr, user_error
from ..maths.checked.inputs import as_switch, as_whole
from ..maths.scene import MAX_VALUE, Scene
from .judging import SHAPES, Answers
from .problems import MOST_SHEETS, codes, problem

VERSION = 1
LONGEST_TITLE = 40
MOST_PASTED = 2_000_000  # characters
MOST_RECEIPTS = 2000
_LONGEST_RECEIPT = 1000
_MASKED = "M"  # how a receipt writes −∞
_START = re.compile(r"ATTN(?P<version>\d{1,3})-?(?:(?P<number>\d{1,3})-)?")
_NEXT = re.compile(r"ATTN\d+-\d+-")
_LETTER = re.compile("[A-Za-z0-9_-]")
_LONG_WORD = re.compile(r"(?<![\w./=#?-])[\w-]{40,}", re.ASCII)  # unless it is part of an address


@lru_cache(maxsize=4)
def _series(seed: int, masked: bool, balanced: bool) -> tuple[list[str], Iterator[str]]:
    """The codes drawn so far, and an iterator of the rest. Cached, since drawing them is slow."""
    return [], codes(seed, masked=masked, balanced=balanced)


@dataclass(frozen=True)
class Assignment:
    """Its values come from a link or a receipt, so they are checked when it is made."""

    title: str
    count: int
    seed: int
    masked: bool
    balanced: bool
    graded: bool  # no verdicts, and no problem code

    def __post_init__(self) -> None:
        title = self.title
        if not isinstance(title, str) or len(title) > LONGEST_TITLE or not title.strip():
            raise user_error("題は、1 文字から {most} 文字までです。", most=LONGEST_TITLE)
        if re.search("[\ud800-\udfff]", title):
            raise user_error(BROKEN)
        as_whole(self.count, tr("人数"), 1, MOST_SHEETS)
        as_whole(self.seed, tr("乱数の種"), -(10**15), 10**15)
        for name in ("masked", "balanced", "graded"):
            as_switch(getattr(self, name), name)

    @classmethod
    def of(cls, link: str) -> "Assignment":
        record = unpacked("homework", link)
        try:
            return cls(*(record[field.name] for field in fields(cls)))
        except KeyError:
            raise user_error(BROKEN) from None

    @property
    def link(self) -> str:
        return packed("homework", asdict(self))

    def code(self, number: int) -> str:
        """The code of the sheet that the `worksheet` command prints with this number."""
        known, coming = _series(self.seed, self.masked, self.balanced)
        known += islice(coming, max(0, number - len(known)))
        return known[number - 1]

    def problem(self, number: int) -> Scene:
        return problem(self.code(number))


@dataclass(frozen=True)
class Receipt:
    assignment: Assignment
    number: int
    answers: Answers

    def __str__(self) -> str:
        """The number also stands in front, so that a cut receipt still says whose it is."""
        cells = [cell for name in SHAPES for cell in self.answers[name]]
        values = [*astuple(self.assignment), self.number, *cells]
        return f"ATTN{VERSION}-{self.number}-{squeezed(list(map(_shortened, values)))}"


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


def _receipt_from(values: Any) -> Receipt:
    """The list holds the assignment's six fields, the student's number, and then every cell."""
    sizes = {name: rows * columns for name, (rows, columns) in SHAPES.items()}
    if not isinstance(values, list) or len(values) != 7 + sum(sizes.values()):
        raise user_error(BROKEN)
    assignment = Assignment(*values[:6])
    cells = map(_read_cell, values[7:])
    answers = {name: tuple(islice(cells, size)) for name, size in sizes.items()}
    return Receipt(assignment, as_whole(values[6], tr("番号"), 1, assignment.count), answers)


@dataclass(frozen=True)
class Found:
    """A receipt in pasted text, or what is left of one."""

    line: int
    excerpt: str  # the start of that line
    number: int | None
    receipt: Receipt | None = None
    fault: str = ""


def _found_at(
    text: str, place: int, number: int | None, receipt: Receipt | None = None, fault: str = ""
) -> Found:
    """Add the line and its first words, by which the teacher can find this place in the text."""
    start = max(text.rfind("\n", 0, place) + 1, place - 30)
    excerpt = " ".join(text[start : place + 16].split("\n")[0].split())
    return Found(text.count("\n", 0, place) + 1, excerpt, number, receipt, fault)


def _read_receipt(start: re.Match[str]) -> tuple[Receipt, int]:
    """The receipt that begins with this match of _START, and where its letters end."""
    if int(start["version"]) > VERSION:
        raise user_error(
            "新しい版の教材で作られています（形式 {version}）。", version=start["version"]
        )
    following = start.string[start.end() : start.end() + _LONGEST_RECEIPT]
    values, length = unsqueezed(_NEXT.split(following)[0])
    receipt = _receipt_from(values)
    if start[0] != f"ATTN{VERSION}-{receipt.number}-":
        raise user_error(BROKEN)
    return receipt, start.end() + length


def _receipts_in(text: str) -> tuple[dict[int, Found], str]:
    """All that begins like a receipt, by its place; and the text with the whole ones blanked out.

    Mail may wrap a receipt and put > before its lines, so only a receipt's own alphabet is read.
    """
    places = [letter.start() for letter in _LETTER.finditer(text)]
    letters = "".join(text[place] for place in places)
    unread = list(text)
    found: dict[int, Found] = {}
    end = 0
    while len(found) <= MOST_RECEIPTS and (start := _START.search(letters, end)):
        place = places[start.start()]
        try:
            receipt, end = _read_receipt(start)
        except ValueError as error:
            number = int(start["number"]) if start["number"] else None
            found[place] = _found_at(text, place, number, fault=str(error))
            end = start.end()
        else:
            found[place] = _found_at(text, place, receipt.number, receipt)
            after = places[end - 1] + 1
            unread[place:after] = " " * (after - place)
    return found, "".join(unread)


def _is_receipts_tail(word: str) -> bool:
    """Packed data mixes capitals and digits, which a long word of prose does not."""
    return not _START.search(word) and bool(re.search(r"[A-Z].*\d|\d.*[A-Z]", word[:200]))


def found_in(pasted: str) -> list[Found]:
    """Every receipt in the pasted text, whole or damaged, in the order of the text."""
    if len(pasted) > MOST_PASTED:
        raise user_error(
            "長すぎます（{most_characters:,} 文字まで）。", most_characters=MOST_PASTED
        )
    text = re.sub("\r\n?", "\n", unicodedata.normalize("NFKC", pasted))
    found, unread = _receipts_in(text)
    tails = [word.start() for word in _LONG_WORD.finditer(unread) if _is_receipts_tail(word[0])]
    if len({*found, *tails}) > MOST_RECEIPTS:
        raise user_error("提出コードが多すぎます（{most:,} 個まで）。", most=MOST_RECEIPTS)
    for place in tails:
        found[place] = _found_at(text, place, None, fault=tr("先頭の欠けた提出コードのようです。"))
    return [found[place] for place in sorted(found)]
