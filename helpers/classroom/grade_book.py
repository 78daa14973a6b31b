"""A class's results as a workbook. Only the marking page loads XlsxWriter, and so this module."""

import io
from collections.abc import Iterator, Sequence

from xlsxwriter import Workbook

from ..language import tr
from .class_results import SIGNS, Marked, Student
from .judging import SHAPES

Line = list[str | int]


def _entries(
    students: Sequence[Student], unmarked: Sequence[Marked]
) -> Iterator[tuple[int | None, str, Marked | None]]:
    """Each line's number, status and source. Of one number's lines, the one that counts is first."""
    for student in students:
        if student.counted or not student.receipts:
            status = tr("Handed in") if student.counted else tr("Missing")
            yield student.number, status, student.counted
        for receipt in student.receipts:
            if receipt is not student.counted:
                status = tr("Not counted") if student.counted else tr("Not chosen")
                yield student.number, status, receipt
    for entry in unmarked:
        yield entry.found.number, tr("Not marked"), entry


def _marks(entry: Marked | None) -> Line:
    """The score, the signs, the first mistake, and the reason if there is no score."""
    if not entry or not entry.verdicts:
        return [*[""] * (len(SHAPES) + 3), f"{entry.place}: {entry.found.fault}" if entry else ""]
    signs = (SIGNS[verdict.outcome] for verdict in entry.verdicts.values())
    return [entry.score, *signs, *next(iter(entry.mistakes), ("", "")), ""]


def _lines(
    title: str, headings: Sequence[str], students: Sequence[Student], unmarked: Sequence[Marked]
) -> Iterator[Line]:
    entries = list(_entries(students, unmarked))
    pasted = [dict(enumerate(entry.found.cells if entry else ())) for _, _, entry in entries]
    columns = sorted({column for cells in pasted for column, text in cells.items() if text})
    named = dict(enumerate(headings))
    yield [
        "No.",
        *(named.get(j) or tr("Pasted column {column}", column=j + 1) for j in columns),
        tr("Status"),
        tr("Score (out of {most})", most=len(SHAPES)),
        *SHAPES,
        tr("First wrong table"),
        tr("Mistake"),
        tr("Note"),
        tr("Title"),
    ]
    for (number, status, entry), cells in zip(entries, pasted, strict=True):
        yield [number or "", *(cells.get(j) or "" for j in columns), status, *_marks(entry), title]


def workbook(
    title: str, headings: Sequence[str], students: Sequence[Student], unmarked: Sequence[Marked]
) -> bytes:
    """A line for each number and for each pasted row. Text is never a formula, a date or a number."""
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for row, line in enumerate(_lines(title, headings, students, unmarked)):
            for column, value in enumerate(line):
                if isinstance(value, int):
                    sheet.write_number(row, column, value)
                elif value:
                    sheet.write_string(row, column, value)
        sheet.freeze_panes(1, 0)
        sheet.autofit(300)
    return file.getvalue()
