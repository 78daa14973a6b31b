"""marking.html: pasted receipts as a report. static/marking.js asks for a few at a time."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape

from ..classroom.assignment import Assignment
from ..classroom.class_csv import as_csv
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
from ..draw.show import remark
from ..draw.symbols import typeset
from ..language import listed, prose, tr, user_error

_BARS = 5
_AT_A_TIME = 5
_LONGEST_CELL = 80  # on the page; the CSV has more


@dataclass
class _Marking:
    assignment: Assignment | None = None
    guessed: bool = False  # from the receipts, for want of a link
    found: Sequence[Found] = ()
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
    heading = tr("採点できなかったもの")
    return f'<h3>{heading}</h3><ul class="unusable">{items}</ul>' if items else ""


def _bars(counted: Sequence[Marked]) -> str:
    items = ""
    for (name, diagnosis), count in slips_of(counted)[:_BARS]:
        students = tr("{count} 人", count=count)
        items += f'<li style="--share:{count / len(counted):.0%}"><b>{students}</b>'
        items += f"<span><b>{name}</b> {typeset(diagnosis)}</span></li>"
    heading = tr("多い間違い")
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
    labels = ("No.", *SHAPES, tr("得点"), tr("提出者と、最初の間違い"))
    head = "".join(f'<th scope="col">{label}</th>' for label in labels)
    key = tr(
        "○ 正解　△ 前の表の間違いから、正しく計算している　× 間違い　– 未完成。○ と △ が 1 点で、{most} 点満点です。",
        most=len(SHAPES),
    )
    body = "".join(map(_student, handed_in))
    return (
        "<h3>" + tr("生徒ごとの結果") + f'</h3><p class="small">{key}</p>'
        f'<table class="students"><thead><tr>{head}</tr></thead>{body}</table>'
    )


def _summary(students: Sequence[Student]) -> str:
    absent = [student.number for student in students if not student.receipts]
    unsettled = [student.number for student in students if student.receipts and not student.counted]
    scores = [student.counted.score for student in students if student.counted]
    counts = tr(
        "{count} 人のうち、提出は {handed_in} 人、全問正解は {perfect} 人です。",
        count=len(students),
        handed_in=len(students) - len(absent),
        perfect=scores.count(len(SHAPES)),
    )
    html = f"<p><b>{counts}</b></p>"
    if absent:
        html += "<p>" + tr("未提出: {numbers}", numbers=_as_ranges(absent)) + "</p>"
    if unsettled:
        advice = tr(
            "同じ番号の提出が複数あります（No. {numbers}）。どれを数えるか、下の表で選んでください。",
            numbers=_as_ranges(unsettled),
        )
        html += f'<p class="refusal">{advice}</p>'
    return html


def report(chosen: Sequence[str]) -> str:
    """Of what was marked last. `chosen` names the receipts that the teacher picked in conflicts."""
    assignment = _marking.assignment
    unmarked = [entry for entry in _marking.done if not entry.verdicts]
    if not _marking.done:
        return remark("note", tr("提出コード（ATTN で始まる文字列）が見つかりません。")).html
    if assignment is None:
        return _unusable(unmarked)
    students = students_of(assignment, _marking.done, chosen)
    handed_in = [student for student in students if student.receipts]
    title = escape(assignment.title)
    guess = tr("提出コードのいちばん多い宿題として採点しました。")
    csv = f"data:text/csv;base64,{b64encode(as_csv(assignment, students, unmarked)).decode()}"
    save = tr("CSV で保存（Excel 用）")
    return (
        f"<h2>{title}</h2>"
        + (f'<p class="small">{guess}</p>' if _marking.guessed else "")
        + _summary(students)
        + f'<p><a class="main" download="{title}.csv" href="{csv}">{save}</a></p>'
        + _unusable(unmarked)
        + _bars([student.counted for student in students if student.counted])
        + (_students(handed_in) if handed_in else "")
    )


def mark(pasted: str, link: str) -> dict[str, int]:
    """Begin to mark. With no link, take the commonest assignment."""
    global _marking
    found = found_in(pasted)
    try:
        assignment = Assignment.of(link) if link else commonest(found)
    except ValueError as error:
        raise ValueError(prose(tr("リンクを開けません。"), str(error))) from None
    if assignment and not assignment.is_marked_through(link):
        raise user_error(
            "成績用の宿題は、先生用の採点ページでだけ採点できます。そのリンクは、宿題を出したときの画面にあります。"
        )
    _marking = _Marking(assignment, guessed=not link, found=found)
    return go_on()


def go_on() -> dict[str, int]:
    done, found = _marking.done, _marking.found
    done += [marked(_marking.assignment, entry) for entry in found[len(done) :][:_AT_A_TIME]]
    return {"done": len(done), "total": len(found)}
