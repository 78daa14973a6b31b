"""homework.html: the teacher's link, and a student's sheet, a table at a time.

static/homework.js holds what was typed, by names such as "Q:0:1", and passes it to each call.
"""

import re
from functools import partial
from html import escape

from ..classroom.assignment import LARGEST_SEED, Assignment
from ..classroom.judging import SHAPES
from ..classroom.paper import document
from ..classroom.problems import MOST_SHEETS
from ..classroom.receipt import Receipt
from ..classroom.worksheet import key_page, sheet_page
from ..draw.qr import if_local, qr_code
from ..draw.symbols import typeset
from ..files.link import packed, scene_record
from ..files.typed import number_or_none
from ..labkit.elements import button
from ..labkit.hand_form import Entries, read_entries, step_tabs, table_form
from ..language import listed, prose, tr, user_error
from ..lesson.show import remark
from ..maths.scene import Scene

_NAMES = list(SHAPES)
_MAIN = 'class="main"'


def _read_whole_number(text: str, label: str, low: int, high: int) -> int:
    """Also as in "No. 7", "7番" or "40人"."""
    value = number_or_none(re.sub(r"(?i)^(No\.?|[#＃№])|[番人名]$", "", text.strip()))
    if value is None or not value.is_integer() or not low <= value <= high:
        raise user_error(
            "{label}: enter a whole number from {low:,} to {high:,}.",
            label=label,
            low=low,
            high=high,
        )
    return int(value)


def _copy_box(text: str, label: str) -> str:
    done = tr("Copied")
    return f'<textarea readonly rows="3" aria-label="{label}">{escape(text)}</textarea>' + button(
        "copy", tr("Copy"), "", f'{_MAIN} data-done="{done}"'
    )


def teacher_link(site: str, title: str, count: str, seed: str, **switches: bool) -> str:
    """The link that the teacher keeps, and the one to hand out, with its QR code."""
    assignment = Assignment(
        title.strip(),
        _read_whole_number(count, tr("Students"), 1, MOST_SHEETS),
        _read_whole_number(seed, tr("Random seed"), -LARGEST_SEED, LARGEST_SEED),
        **switches,
        locked=switches["graded"],
    )
    marking = f'<a href="marking.html#set={assignment.teachers_link}">'
    marking += tr("your marking page") + "</a>"
    keep = prose(
        tr("When the receipts come in, paste them into {marking}.", marking=marking),
        tr("Graded homework can be marked only there, so open it now and bookmark it.")
        if assignment.locked
        else "",
    )
    url = f"{site}homework.html#set={assignment.link}"
    copy = _copy_box(url, tr("Link"))
    alt = tr("The link’s QR code")
    printing = " ".join(
        button("print", label, what, f'data-link="{assignment.link}"')
        for what, label in (("sheets", tr("Print the worksheets")), ("keys", tr("Print the keys")))
    )
    return (
        "<h2>" + tr("The link to keep") + f"</h2><p>{keep}</p>"
        "<h2>" + tr("The link for your students") + f"</h2>{copy}{if_local(url)}"
        f'<div class="qr" role="img" aria-label="{alt}">{qr_code(url)}</div>'
        "<h2>" + tr("The same problems on paper") + f"</h2><p>{printing}</p>"
    )


def paper(link: str, number: int | None = None, *, keys: bool = False) -> str:
    """One student's worksheet, or the whole class's. A graded one lacks the code that opens its answers."""
    assignment = Assignment.of(link)
    page = key_page if keys else partial(sheet_page, with_code=not assignment.graded)
    numbers = [number] if number else range(1, assignment.count + 1)
    return document("", (page(each, assignment.code(each)) for each in numbers)).decode()


def _step(assignment: Assignment, scene: Scene, entries: Entries, step: int, checked: bool) -> str:
    """An entry that is no number is pointed out at once, since graded work has no Check."""
    name, graded = _NAMES[step], assignment.graded
    check = "" if graded else button("check", tr("Check"), "", "" if checked else _MAIN)
    onward = button("stage", tr("Next →"), step + 1, _MAIN if checked or graded else "")
    judge = checked and not graded
    return table_form(name, scene, entries, check + onward, checked=True, judge=judge)


def _solution_link(scene: Scene) -> str:
    link = packed("worked", {**scene_record(scene), "view": "tables"})
    return (
        f'<a href="8_06_worked_example.html#lab={link}">' + tr("See the worked solution") + "</a>"
    )


def _receipt(assignment: Assignment, number: int, entries: Entries) -> str:
    answers, faults = read_entries(entries)
    if faults:
        return remark("note", *faults.values()).html
    blanks = listed(name for name, cells in answers.items() if None in cells)
    warning = tr("There are empty cells in {names}. You can still hand it in.", names=blanks)
    lead = tr("Copy this receipt, and paste it wherever your teacher asked you to.")
    again = tr(
        "This page does not hand it in for you. If you change an answer, copy the receipt again."
    )
    question = tr(
        "Have you handed in your receipt? This erases your answers from this device for good."
    )
    finish = button("finish", tr("Finish, and clear this device"), "", f'data-confirm="{question}"')
    solution = "" if blanks or assignment.graded else _solution_link(assignment.problem(number))
    return (
        (remark("note", warning).html if blanks else "")
        + f"<p>{lead}</p>"
        + _copy_box(str(Receipt(assignment, number, answers)), tr("Receipt"))
        + f'<p class="small">{again}</p><div class="ac-next">{solution}{finish}</div>'
    )


def _number_form(assignment: Assignment, number: str, fault: str) -> str:
    label = tr("Your number (1 to {count})", count=assignment.count)
    lead = tr(
        "Everyone gets a different problem. Fill in its seven tables to get a receipt that you can hand in. Your work is saved on this device."
    )
    return (
        f'<p>{lead}</p><label>{label} <input name="number" value="{escape(number)}" inputmode="numeric" maxlength="20" autocomplete="off"></label>'
        + button("begin", tr("Start"), "", _MAIN)
        + f"<output>{remark('note', fault).html if fault else ''}</output>"
    )


def check_number(link: str, number: str | None) -> dict[str, object]:
    """The student's number if a valid one was typed, or else the form that asks for it."""
    try:
        assignment = Assignment.of(link)
    except ValueError as error:
        raise ValueError(prose(tr("The link cannot be opened."), str(error))) from None
    known: dict[str, object] = {"link": assignment.link, "title": assignment.title}
    try:
        if number is not None:
            return known | {"number": _read_whole_number(number, tr("Number"), 1, assignment.count)}
    except ValueError as error:
        return known | {"html": _number_form(assignment, number or "", str(error))}
    return known | {"html": _number_form(assignment, "", "")}


def student_sheet(link: str, number: int, entries: Entries, step: int, checked: bool) -> str:
    assignment = Assignment.of(link)
    if step not in range(len(_NAMES) + 1):
        step = 0
    if step < len(_NAMES):
        body = typeset(_step(assignment, assignment.problem(number), entries, step, checked))
    else:
        body = _receipt(assignment, number, entries)
    mode = (
        tr("Graded (students cannot check their answers)") if assignment.graded else tr("Practice")
    )
    other = button("leave", tr("Change number"))
    filled = [name for name, cells in read_entries(entries)[0].items() if None not in cells]
    tabs = step_tabs(step, filled, tr("Filled in"), tr("Receipt"))
    return (
        f'<p class="small">No. {number} · {mode} {other}</p><div class="ac-form">{tabs}{body}</div>'
    )
