"""homework.html: the teacher's link, and a student's sheet, a table at a time.

static/homework.js holds what was typed, by names such as "Q:0:1", and passes it to each call.
"""

import math
import re
from collections.abc import Mapping, Sequence
from html import escape

import numpy as np

from ..classroom.assignment import LARGEST_SEED, Assignment
from ..classroom.judging import SHAPES, SOURCES, Answers, Judged, judged
from ..classroom.problems import DOTS, MOST_SHEETS
from ..classroom.receipt import Receipt
from ..draw.qr import if_local, qr_code
from ..draw.symbols import typeset
from ..files.link import packed, scene_record
from ..files.typed import number_or_none, read_score
from ..labkit.elements import button, flag
from ..language import listed, prose, tr, user_error
from ..lesson.show import remark
from ..maths.rounding import fixed
from ..maths.scene import MAX_VALUE, Scene

Entries = Mapping[str, str]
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
    return (
        "<h2>" + tr("The link to keep") + f"</h2><p>{keep}</p>"
        "<h2>" + tr("The link for your students") + f"</h2>{copy}{if_local(url)}"
        f'<div class="qr" role="img" aria-label="{alt}">{qr_code(url)}</div>'
    )


def _cells(name: str) -> list[str]:
    return [f"{name}:{i}:{j}" for i, j in np.ndindex(SHAPES[name])]


def _cell_label(cell: str) -> str:
    name, i, j = cell.split(":")
    return tr("Row {row}, column {column} of {key}", key=name, row=int(i) + 1, column=int(j) + 1)


def _read(entries: Entries) -> tuple[Answers, dict[str, str]]:
    """The numbers, and a message for each entry that cannot be read as one."""
    faults = {}

    def number(cell: str) -> float | None:
        if not (text := str(entries.get(cell, "")).strip()):
            return None
        try:
            value = read_score(re.sub("[,，、]", ".", text), _cell_label(cell))
            if MAX_VALUE < abs(value) < math.inf:
                raise user_error("{name}: that number is too large.", name=_cell_label(cell))
        except ValueError as error:
            faults[cell] = str(error)
            return None
        return round(value, 4)

    return {name: tuple(map(number, _cells(name))) for name in SHAPES}, faults


def _table(
    title: str, cells: Sequence[str], rows: Sequence[str], columns: Sequence[str] = ()
) -> str:
    width = len(cells) // len(rows)
    tone = "" if title == "QKᵀ" else title.removeprefix("W_")[0].lower()
    lines = []
    if columns:
        lines.append("<td></td>" + "".join(f'<th scope="col">{label}</th>' for label in columns))
    for i, label in enumerate(rows):
        heading = f'<th scope="row">{label}</th>' if label else ""
        row = cells[i * width : (i + 1) * width]
        lines.append(heading + "".join(f"<td>{cell}</td>" for cell in row))
    body = "".join(f"<tr>{line}</tr>" for line in lines)
    return f'<table class="matrix"><caption class="ac-{tone}">{title}</caption>{body}</table>'


def _named_table(name: str, scene: Scene, cells: Sequence[str]) -> str:
    title = "S + M" if name == "S" and scene.causal else name
    return _table(title, cells, scene.tokens, scene.tokens if SHAPES[name][1] == 3 else ())


def _sources(name: str, scene: Scene, entries: Entries) -> str:
    """What the table is made from. The student's own earlier tables stand as they were typed."""
    if name not in SOURCES:
        X = [fixed(value, 0) for value in scene["X"].ravel().tolist()]
        W = [fixed(value, 0) for value in scene[f"W_{name}"].ravel().tolist()]
        return _table("X", X, scene.tokens) + _table(f"W_{name}", W, [""] * 4)
    tables = []
    for source in SOURCES[name]:
        typed = [escape(str(entries.get(cell) or "?")[:12]) for cell in _cells(source)]
        tables.append(_named_table(source, scene, typed))
    return "".join(tables)


def _lookup_table(name: str) -> str:
    """The two lines of the paper sheet's table that this step needs."""
    scores = DOTS / np.sqrt(2)
    if name == "S":
        labels, lines = ("QKᵀ", "÷√2"), (DOTS, scores)
    else:
        labels, lines = ("S", tr("Exponentials")), (scores, np.exp(scores))
    cells = [fixed(value, 0 if line is DOTS else 2) for line in lines for value in line.tolist()]
    table = _table(tr("Look-up table"), cells, labels)
    return f'<div class="lookup">{table}</div>'


def _instruction(name: str, scene: Scene) -> str:
    masking = tr("Then set the scores of future tokens to −∞ (the causal mask).")
    return {
        "QKᵀ": tr(
            "Find the dot product of each row of Q with each row of K. Rows are queries, and columns are keys."
        ),
        "S": prose(tr("Divide QKᵀ by √2 (to two decimals)."), masking if scene.causal else ""),
        "A": tr(
            "Take exponentials, and divide by each row’s total to get the weights A (three decimals)."
        ),
        "Z": tr("Find the output Z = AV (to two decimals)."),
    }.get(name) or tr(
        "Find {name} = X W_{name}: the dot products of the rows of X with the columns of W_{name}.",
        name=name,
    )


def _verdict(name: str, verdicts: Mapping[str, Judged]) -> str:
    if verdicts[name].outcome == "right":
        return remark("good", tr("✓ Correct.")).html
    if verdicts[name].outcome == "unfinished":
        return remark("note", tr("Some cells are empty.")).html
    if verdicts[name].outcome == "wrong":
        return remark("bad", tr("✗ Not right yet."), verdicts[name].diagnosis).html
    earlier = listed(source for source in SOURCES[name] if verdicts[source].outcome != "right")
    feedback = tr(
        "△ The arithmetic here is correct, but it starts from a mistake in {names}.", names=earlier
    )
    return remark("note", feedback).html


def _step(assignment: Assignment, scene: Scene, entries: Entries, step: int, checked: bool) -> str:
    name = _NAMES[step]
    answers, faults = _read(entries)
    feedback = ""
    wrong = [cell for cell in _cells(name) if cell in faults]
    if wrong:
        feedback = remark("note", faults[wrong[0]]).html
    elif checked and not assignment.graded:
        verdicts = judged(scene, answers)
        feedback = _verdict(name, verdicts)
        wrong = [_cells(name)[index] for index in verdicts[name].cells]
    boxes = [
        f'<input name="{cell}" value="{escape(str(entries.get(cell, "")))}" aria-label="{_cell_label(cell)}" '
        f'inputmode="decimal" maxlength="12" autocomplete="off" {flag("invalid", cell in wrong)}>'
        for cell in _cells(name)
    ]
    keys = button("sign", "±", "", 'aria-label="' + tr("Change the sign") + '"')
    if name == "S" and scene.causal:
        keys += button("put", "−∞", "−∞")
    check = button("check", tr("Check"), "", "" if checked else _MAIN)
    return (
        f'<p>{_instruction(name, scene)}</p><div class="matrices">{_sources(name, scene, entries)}</div>'
        f"{_lookup_table(name) if name in ('S', 'A') else ''}"
        f'<div class="matrices">{_named_table(name, scene, boxes)}<div class="keys">{keys}</div></div>'
        f'<output>{feedback}</output><div class="onward">'
        + ("" if assignment.graded else check)
        + button("step", tr("Next →"), step + 1, _MAIN if checked or assignment.graded else "")
        + "</div>"
    )


def _solution_link(scene: Scene) -> str:
    link = packed("worked", {**scene_record(scene), "view": "tables"})
    return (
        f'<a href="8_06_worked_example.html#lab={link}">' + tr("See the worked solution") + "</a>"
    )


def _receipt(assignment: Assignment, number: int, entries: Entries) -> str:
    answers, faults = _read(entries)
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
        + f'<p class="small">{again}</p><div class="onward">{solution}{finish}</div>'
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


def _tabs(entries: Entries, step: int) -> str:
    """A table that is filled in has a bar under its name, whether it is right or not."""
    answers, _ = _read(entries)
    filled = 'data-filled title="' + tr("Filled in") + '"'
    tabs = ""
    for index, name in enumerate([*_NAMES, tr("Receipt")]):
        state = filled if name in answers and None not in answers[name] else ""
        tabs += button("step", name, index, f"{flag('pressed', index == step)} {state}")
    return f'<div class="steps">{tabs}</div>'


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
    return f'<p class="small">No. {number} · {mode} {other}</p>{_tabs(entries, step)}{body}'
