"""Find the receipts in what a teacher pasted, such as a form's rows or some mail."""

import csv
import io
import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ..language import tr, user_error
from .receipt import START, Receipt, number_in, read_receipt

MOST_PASTED = 2_000_000  # characters
MOST_RECEIPTS = 2000
_MOST_CELLS, _LONGEST_CELL = 30, 1000  # of a row, as it is kept beside the marks
_HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_READ = "\ufffc"  # takes the place of each letter of a whole receipt
_LETTER = re.compile("[A-Za-z0-9_-]")
_LONG_WORD = re.compile(r"(?<![\w./=#?-])[\w-]{40,}", re.ASCII)  # unless it is part of an address
_WORKSHEET_CODE = re.compile(r"(?i)(?<![\w-])A[0-9A-Z]{3}(-[0-9A-Z]{4}){3}(?![\w-])", re.ASCII)


@dataclass(frozen=True)
class Found:
    """A receipt in pasted text, or what was handed in as one."""

    number: int | None = None
    receipt: Receipt | None = None
    fault: str = ""
    line: int = 0  # on which its row begins, from 1
    cells: tuple[str | None, ...] = ()  # of that row. One that held only a receipt is None.
    quoted: bool = False  # with > in a mail

    @property
    def row(self) -> tuple[str, ...]:
        """What stood beside the receipt, such as a time and a name."""
        return tuple(cell for cell in self.cells if cell is not None)


def _receipts_in(text: str) -> tuple[dict[int, Found], str]:
    """All that begins like a receipt, by its place; and the text with the whole ones marked as read.

    Mail may wrap a receipt and put > before its lines, so only a receipt's own alphabet is read.
    """
    plain = text.translate(_HALF_WIDTH)
    places = [letter.start() for letter in _LETTER.finditer(plain)]
    letters = "".join(plain[place] for place in places)
    unread = list(text)
    found: dict[int, Found] = {}
    end = 0
    while len(found) <= MOST_RECEIPTS and (start := START.search(letters, end)):
        place = places[start.start()]
        try:
            receipt, end = read_receipt(start)
        except ValueError as error:
            end = start.end()
            if START.match(plain, place):  # which "ATTN: 2nd period" does not
                found[place] = Found(number_in(start), fault=str(error))
        else:
            found[place] = Found(receipt.number, receipt)
            for letter_place in places[start.start() : end]:
                unread[letter_place] = _READ
    return found, "".join(unread)


def _mistaken_for_receipts(unread: str) -> Iterator[tuple[int, Found]]:
    plain = unread.translate(_HALF_WIDTH)
    for word in _LONG_WORD.finditer(plain):
        # Packed data mixes capitals and digits, which a long word of prose does not.
        if not START.search(word[0]) and re.search(r"[A-Z].*\d|\d.*[A-Z]", word[0][:200]):
            yield (
                word.start(),
                Found(fault=tr("This looks like a receipt whose beginning is missing.")),
            )
    for code in _WORKSHEET_CODE.finditer(plain):
        fault = tr("This is a worksheet code. Ask for the receipt, which begins with ATTN.")
        yield code.start(), Found(fault=fault)


def _rows(text: str) -> Iterator[tuple[int, list[str]]]:
    """Each row's first line and its cells. In a sheet, a cell in quotes may span several lines."""
    lines = io.StringIO(text).readlines()
    delimiter = "\t" if "\t" in text else ","
    reader = csv.reader(lines, delimiter=delimiter, strict=True)
    while (done := reader.line_num) < len(lines):
        try:
            yield done + 1, next(reader)
        except csv.Error:  # the quotes were prose
            for index in range(done, reader.line_num):
                yield index + 1, lines[index].split(delimiter)


def _without_receipt(cell: str) -> str | None:
    if _READ in cell and not cell.replace(_READ, "").strip("> =\n"):
        return None
    return " ".join(cell.replace(_READ, " ").split())[:_LONGEST_CELL]


def _is_headings(cells: Sequence[str | None]) -> bool:
    """A student's row has a time or an id in it, or an empty cell where its receipt is due."""
    return len(cells) > 1 and all(cell and not re.match(r"\d([\d/-]|$)", cell) for cell in cells)


def found_in(pasted: str) -> tuple[list[Found], tuple[str, ...]]:
    """Every receipt in the pasted text, whole or damaged, in order; and the headings, if it has any.

    In a table, a row with no receipt is found too. The other lines of a mail are not.
    """
    if len(pasted) > MOST_PASTED:
        raise user_error(
            "It is too long (the limit is {most_characters:,} characters).",
            most_characters=MOST_PASTED,
        )
    found, unread = _receipts_in(re.sub("\r\n?", "\n", pasted))
    found = dict(_mistaken_for_receipts(unread)) | found
    if len(found) > MOST_RECEIPTS:
        raise user_error("There are too many receipts (the limit is {most:,}).", most=MOST_RECEIPTS)
    line_starts = [0, *(newline.end() for newline in re.finditer("\n", unread))]
    rows = {
        line: tuple(map(_without_receipt, cells[:_MOST_CELLS])) for line, cells in _rows(unread)
    }
    first_lines = list(rows)

    def with_its_row(place: int) -> Found:
        line = bisect(line_starts, place)
        first = first_lines[bisect(first_lines, line) - 1]
        quoted = (
            unread[line_starts[line - 1] : place]
            .lstrip()[:1]
            .translate(_HALF_WIDTH)
            .startswith(">")
        )
        return replace(found[place], line=first, cells=rows[first], quoted=quoted)

    receipts = [with_its_row(place) for place in sorted(found)]
    if "\t" not in unread and not any(None in entry.cells and any(entry.row) for entry in receipts):
        return receipts, ()
    taken = {entry.line for entry in receipts}
    others = [
        Found(fault=tr("This row has no receipt."), line=line, cells=cells)
        for line, cells in rows.items()
        if line not in taken and any(cells)
    ]
    if len(others) > MOST_RECEIPTS:
        raise user_error("There are too many rows (the limit is {most:,}).", most=MOST_RECEIPTS)
    everything = sorted(receipts + others, key=lambda entry: entry.line)
    if others and everything[0] is others[0] and _is_headings(others[0].cells):
        return everything[1:], others[0].row
    return everything, ()
