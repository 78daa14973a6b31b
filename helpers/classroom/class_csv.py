"""A class's results as a CSV for Excel."""

import re
from collections.abc import Sequence

from ..language import prose, tr
from .assignment import Assignment
from .class_results import SIGNS, Marked, Student
from .judging import SHAPES
from .short_key import for_excel

# Text that begins with a letter, but which Excel still turns into a truth value or a date
_CONVERTED = re.compile(
    r"(?i)(true|false)$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*\d"
    r"|(令和|平成|昭和)|[RHS]\d+[./-]"
)


def _as_text(typed: str) -> str:
    """Excel would run =1+1, and change 007 or 3-1. An apostrophe in front stops it."""
    is_safe = not typed or (typed[0].isalpha() and not _CONVERTED.match(typed))
    return typed if is_safe else f"'{typed}"


def _marks(receipt: Marked | None) -> list[object]:
    if not receipt:
        return [""] * (len(SHAPES) + 3)
    signs = (SIGNS[verdict.outcome] for verdict in receipt.verdicts.values())
    return [receipt.score, *signs, *next(iter(receipt.mistakes), ("", ""))]


def _state(student: Student) -> str:
    if student.counted:
        return tr("Handed in")
    return tr("Not chosen") if student.receipts else tr("Missing")


def _about_conflict(student: Student) -> str:
    """The receipts with this number that do not count, and whose they are."""
    others = [
        tr(
            "{place}, “{row}”, scores {score}.",
            place=other.place,
            row=" ".join(other.found.row).strip(),
            score=other.score,
        )
        for other in student.receipts
        if other is not student.counted
    ]
    if not others:
        return ""
    lead = tr("Choose one of the receipts with this number.")
    return prose(
        tr("Not every receipt with this number was counted.") if student.counted else lead, *others
    )


def as_csv(
    assignment: Assignment, students: Sequence[Student], unmarked: Sequence[Marked]
) -> bytes:
    """One line for each number, to stand beside a class list, and then what could not be marked."""
    sources = [student.counted for student in students if student.counted] + list(unmarked)
    width = max((len(source.found.row) for source in sources), default=0)
    title = _as_text(assignment.title)

    def row_of(source: Marked | None) -> list[str]:
        cells = source.found.row if source else ()
        return [*map(_as_text, cells), *[""] * (width - len(cells))]

    lines: list[list[object]] = [
        [
            "No.",
            *(tr("Pasted column {column}", column=column + 1) for column in range(width)),
            tr("Status"),
            tr("Score (out of {most})", most=len(SHAPES)),
            *SHAPES,
            tr("First wrong table"),
            tr("Mistake"),
            tr("Note"),
            tr("Title"),
        ]
    ]
    for student in students:
        counted, remark = student.counted, _about_conflict(student)
        lines.append(
            [student.number, *row_of(counted), _state(student), *_marks(counted), remark, title]
        )
    for entry in unmarked:
        number, remark = entry.found.number or "", f"{entry.place}: {entry.found.fault}"
        lines.append([number, *row_of(entry), tr("Not marked"), *_marks(None), remark, title])
    return for_excel(lines)
