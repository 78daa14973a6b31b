"""marking.html: pasted receipts as a report. static/marking.js asks for a few at a time."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape

from ..classroom.assignment import Assignment
from ..classroom.class_results import (
    SIGNS,
    Marked,
    Student,
    commonest,
    marked,
    slips_of,
    students_of,
)
from ..classroom.judging import SHAPES
from ..classroom.pasted import Found, found_in
from ..draw.symbols import typeset
from ..labkit.elements import button
from ..language import listed, pgettext, prose, tr, user_error
from ..lesson.show import remark

_BARS = 5
_AT_A_TIME = 5
_LONGEST_CELL = 80  # on the page; the workbook has more


@dataclass
class _Marking:
    assignment: Assignment | None = None
    guessed: bool = False  # from the receipts, for want of a link
    found: Sequence[Found] = ()
    headings: Sequence[str] = ()
    done: list[Marked] = field(default_factory=list)


_marking = _Marking()


def _as_ranges(numbers: Sequence[int]) -> str:
    """1, 2, 3, 7 as 1–3, 7."""
    firsts = (number for number in numbers if number - 1 not in numbers)
    lasts = (number for number in numbers if number + 1 not in numbers)
    return listed(str(a) if a == b else f"{a}–{b}" for a, b in zip(firsts, lasts, strict=True))


def _row(entry: Marked) -> str:
    """What was pasted beside the receipt, such as a time and a name."""
    cells = (
        cell if len(cell) <= _LONGEST_CELL else f"{cell[:_LONGEST_CELL]}…"
        for cell in entry.found.row
    )
    return escape(" · ".join(filter(None, cells)))


def _unusable(unmarked: Sequence[Marked]) -> str:
    items = "".join(
        "<li>"
        + (f"<b>No. {entry.found.number}</b> " if entry.found.number else "")
        + escape(entry.found.fault)
        + f'<div class="small">{entry.place}: {_row(entry)}</div></li>'
        for entry in unmarked
    )
    heading = tr("Could not be marked")
    return f'<h3>{heading}</h3><ul class="unusable">{items}</ul>' if items else ""


def _bars(counted: Sequence[Marked]) -> str:
    items = ""
    for (name, diagnosis), count in slips_of(counted)[:_BARS]:
        students = pgettext("students", "{count}", count=count)
        items += f'<li style="--share:{count / len(counted):.0%}"><b>{students}</b>'
        items += f"<span><b>{name}</b> {typeset(diagnosis)}</span></li>"
    heading = tr("The most common mistakes")
    return f'<h3>{heading}</h3><ol class="bars">{items}</ol>' if items else ""


def _receipt_cells(student: Student, receipt: Marked) -> str:
    source = _row(receipt)
    if len(student.receipts) > 1:
        checked = " checked" if receipt is student.counted else ""
        radio = f'<input type="radio" name="{student.number}" value="{receipt.name}"{checked}>'
        source = f"<label>{radio}<span>{source} <small>{receipt.place}</small></span></label>"
    for name, diagnosis in receipt.mistakes[:1]:
        source += f'<div class="small"><b>{name}</b> {typeset(diagnosis)}</div>'
    signs = "".join(
        f'<td class="{verdict.outcome}">{SIGNS[verdict.outcome]}</td>'
        for verdict in receipt.verdicts.values()
    )
    return f'{signs}<td class="score">{receipt.score}</td><td>{source}</td>'


def _student(student: Student) -> str:
    """Receipts with the same number share one heading, and the teacher picks one of them."""
    number = f'<th scope="rowgroup" rowspan="{len(student.receipts)}">{student.number}</th>'
    lines = "</tr><tr>".join(_receipt_cells(student, receipt) for receipt in student.receipts)
    kind = "" if student.counted else ' class="conflict"'
    return f'<tbody id="no-{student.number}"{kind}><tr>{number}{lines}</tr></tbody>'


def _students(handed_in: Sequence[Student]) -> str:
    labels = ("No.", *SHAPES, pgettext("marks", "Score"), tr("Who, and their first mistake"))
    head = "".join(f'<th scope="col">{label}</th>' for label in labels)
    key = tr(
        "○ right · △ worked correctly from an earlier mistake · × wrong · – not done. Each ○ or △ earns a point, out of {most}.",
        most=len(SHAPES),
    )
    body = "".join(map(_student, handed_in))
    return (
        "<h3>" + tr("Results by student") + f'</h3><p class="small">{key}</p>'
        f'<table class="students"><thead><tr>{head}</tr></thead>{body}</table>'
    )


def _summary(students: Sequence[Student]) -> str:
    absent = [student.number for student in students if not student.receipts]
    unsettled = [student.number for student in students if student.receipts and not student.counted]
    scores = [student.counted.score for student in students if student.counted]
    counts = tr(
        "Handed in: {handed_in} of {count}. All correct: {perfect}.",
        count=len(students),
        handed_in=len(students) - len(absent),
        perfect=scores.count(len(SHAPES)),
    )
    html = f"<p><b>{counts}</b></p>"
    if absent:
        html += "<p>" + tr("Missing: {numbers}", numbers=_as_ranges(absent)) + "</p>"
    if unsettled:
        advice = tr(
            "More than one receipt came in for No. {numbers}. In the table below, choose which one counts.",
            numbers=_as_ranges(unsettled),
        )
        html += f'<p class="refusal">{advice}</p>'
    return html


def report(chosen: Sequence[str]) -> str:
    """Of what was marked last. `chosen` names the receipts that the teacher picked in conflicts."""
    assignment = _marking.assignment
    unmarked = [entry for entry in _marking.done if not entry.verdicts]
    if not _marking.done:
        return remark("note", tr("No receipt was found. Each begins with ATTN.")).html
    if assignment is None:
        return _unusable(unmarked)
    students = students_of(assignment, _marking.done, chosen)
    handed_in = [student for student in students if student.receipts]
    title = escape(assignment.title)
    guess = tr("Most of these receipts are for this homework.")
    save = button("save", tr("Save for Excel (.xlsx)"), "", 'class="main"')
    headings = tr(
        "The first row was taken for the headings: {row}", row=" · ".join(_marking.headings)
    )
    return (
        f"<h2>{title}</h2>"
        + (f'<p class="small">{guess}</p>' if _marking.guessed else "")
        + _summary(students)
        + f"<p>{save}</p>"
        + (f'<p class="small">{escape(headings)}</p>' if _marking.headings else "")
        + _unusable(unmarked)
        + _bars([student.counted for student in students if student.counted])
        + (_students(handed_in) if handed_in else "")
    )


def saved(chosen: Sequence[str]) -> dict[str, str]:
    """The report as a workbook. marking.js fetches XlsxWriter before it asks for this."""
    from ..classroom.grade_book import workbook

    assignment = _marking.assignment
    assert assignment
    students = students_of(assignment, _marking.done, chosen)
    unmarked = [entry for entry in _marking.done if not entry.verdicts]
    content = workbook(assignment.title, _marking.headings, students, unmarked)
    return {"name": f"{assignment.title}.xlsx", "content": b64encode(content).decode()}


def mark(pasted: str, link: str) -> dict[str, int]:
    """Begin to mark. With no link, take the commonest assignment."""
    global _marking
    found, headings = found_in(pasted)
    try:
        assignment = Assignment.of(link) if link else commonest(found)
    except ValueError as error:
        raise ValueError(prose(tr("The link cannot be opened."), str(error))) from None
    if assignment and not assignment.is_marked_through(link):
        raise user_error(
            "Graded homework can be marked only on the teacher’s own marking page. Its link was shown when the homework was set."
        )
    _marking = _Marking(assignment, guessed=not link, found=found, headings=headings)
    return go_on()


def go_on() -> dict[str, int]:
    done, found = _marking.done, _marking.found
    done += [marked(_marking.assignment, entry) for entry in found[len(done) :][:_AT_A_TIME]]
    return {"done": len(done), "total": len(found)}
