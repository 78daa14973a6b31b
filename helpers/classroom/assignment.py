"""Homework on the web: the link that sets it, and the receipts that come back. See docs/files.md."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import asdict, astuple, dataclass, fields
from functools import lru_cache
from itertools import islice
from typing import Any

from ..files.link import BROKEN, packed, squeezed, unpacked, unsqueezed
from ..language import tr
from ..maths.checked.inputs import as_switch, as_whole
from ..maths.scene import MAX_VALUE, Scene
from .judging import SHAPES, Answers
from .problems import MOST_SHEETS, codes, problem

VERSION = 1
LONGEST_TITLE = 40
MOST_PASTED = 2_000_000  # characters
MOST_RECEIPTS = 2000
_LONGEST_RECEIPT = 1000
_START = re.compile(r"ATTN(\d{1,3})-?(?:(\d{1,3})-)?")
_NEXT = re.compile(r"ATTN\d+-\d+-")
_LETTER = re.compile("[A-Za-z0-9_-]")
_SCRAP = re.compile(r"(?<![\w./=#?-])[\w-]{40,}", re.ASCII)  # long, and no part of an address


@lru_cache(maxsize=4)
def _series(seed: int, masked: bool, balanced: bool) -> tuple[list[str], Iterator[str]]:
    """The codes that have been drawn so far, and those to come."""
    return [], codes(seed, masked=masked, balanced=balanced)


@dataclass(frozen=True)
class Assignment:
    """Its values are anybody's, and are checked as it is made."""

    title: str
    count: int
    seed: int
    masked: bool
    balanced: bool
    graded: bool  # no verdicts, and no problem code

    def __post_init__(self) -> None:
        title = self.title
        if not isinstance(title, str) or len(title) > LONGEST_TITLE or not title.strip():
            raise ValueError(tr("題は、1 文字から {most} 文字までです。", most=LONGEST_TITLE))
        if re.search("[\ud800-\udfff]", title):
            raise ValueError(tr(BROKEN))
        as_whole(self.count, tr("人数"), 1, MOST_SHEETS)
        as_whole(self.seed, tr("乱数の種"), -(10**15), 10**15)
        for name in ("masked", "balanced", "graded"):
            as_switch(getattr(self, name), name)

    @classmethod
    def of(cls, link: str) -> "Assignment":
        record = unpacked("homework", link)
        try:
            return cls(*(record[it.name] for it in fields(cls)))
        except KeyError:
            raise ValueError(tr(BROKEN)) from None

    @property
    def link(self) -> str:
        return packed("homework", asdict(self))

    def code(self, number: int) -> str:
        """Of the sheet that `worksheet` prints with this number."""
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
        cells = [it for name in SHAPES for it in self.answers[name]]
        short = [int(it) if isinstance(it, float) and it.is_integer() else it for it in cells]
        texts = ["M" if it == float("-inf") else it for it in short]
        setting = [int(it) if isinstance(it, bool) else it for it in astuple(self.assignment)]
        return f"ATTN{VERSION}-{self.number}-{squeezed([*setting, self.number, *texts])}"


def _receipt(values: Any) -> Receipt:
    sizes = {name: rows * columns for name, (rows, columns) in SHAPES.items()}
    if not isinstance(values, list) or len(values) != 7 + sum(sizes.values()):
        raise ValueError(tr(BROKEN))
    assignment, number, cells = Assignment(*values[:6]), values[6], values[7:]
    numbers = (it for it in cells if it not in (None, "M"))
    if not all(isinstance(it, int | float) and abs(it) <= MAX_VALUE for it in numbers):
        raise ValueError(tr(BROKEN))
    read = (None if it is None else float("-inf" if it == "M" else it) for it in cells)
    answers = {name: tuple(islice(read, size)) for name, size in sizes.items()}
    return Receipt(assignment, as_whole(number, tr("番号"), 1, assignment.count), answers)


@dataclass(frozen=True)
class Found:
    """A receipt in pasted text, or what is left of one."""

    line: int
    excerpt: str  # the start of that line
    number: int | None
    receipt: Receipt | None = None
    fault: str = ""


def found_in(pasted: str) -> list[Found]:
    """Mail breaks a receipt's line and quotes it, so all but its own letters is passed over."""
    if len(pasted) > MOST_PASTED:
        raise ValueError(
            tr("長すぎます（{most_characters:,} 文字まで）。", most_characters=MOST_PASTED)
        )
    text = re.sub("\r\n?", "\n", unicodedata.normalize("NFKC", pasted))
    places = [it.start() for it in _LETTER.finditer(text)]
    letters, rest = "".join(text[at] for at in places), list(text)
    found: dict[int, tuple[int | None, Receipt | None, str]] = {}
    end = 0
    while len(found) <= MOST_RECEIPTS and (start := _START.search(letters, end)):
        place, end = places[start.start()], start.end()
        try:
            if int(start[1]) > VERSION:
                raise ValueError(
                    tr("新しい版の教材で作られています（形式 {version}）。", version=start[1])
                )
            values, length = unsqueezed(_NEXT.split(letters[end : end + _LONGEST_RECEIPT])[0])
            receipt = _receipt(values)
            if start[0] != f"ATTN{VERSION}-{receipt.number}-":
                raise ValueError(tr(BROKEN))
            found[place], end = (receipt.number, receipt, ""), end + length
            rest[place : places[end - 1] + 1] = " " * (places[end - 1] + 1 - place)
        except ValueError as error:
            found[place] = (int(start[2]) if start[2] else None, None, str(error))
    for scrap in _SCRAP.finditer("".join(rest)):
        if not _START.search(scrap[0]) and re.search(r"[A-Z].*\d|\d.*[A-Z]", scrap[0][:200]):
            found[scrap.start()] = (None, None, tr("先頭の欠けた提出コードのようです。"))
    if len(found) > MOST_RECEIPTS:
        raise ValueError(tr("提出コードが多すぎます（{most:,} 個まで）。", most=MOST_RECEIPTS))
    return [_placed(text, place, *found[place]) for place in sorted(found)]


def _placed(
    text: str, place: int, number: int | None, receipt: Receipt | None, fault: str
) -> Found:
    start = max(text.rfind("\n", 0, place) + 1, place - 30)
    excerpt = " ".join(text[start : place + 16].split("\n")[0].split())
    return Found(text.count("\n", 0, place) + 1, excerpt, number, receipt, fault)
