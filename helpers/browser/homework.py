"""homework.html: the teacher's link, and a student's sheet, a table at a time.

static/homework.js holds what was typed, by names such as "Q:0:1", and passes it to each call.
"""

import math
import re
from collections.abc import Mapping, Sequence
from html import escape

import numpy as np

from ..classroom.assignment import Assignment, Receipt
from ..classroom.judging import SHAPES, SOURCES, Answers, Judged, judged
from ..classroom.problems import DOTS, MOST_SHEETS
from ..draw.qr import if_local, qr_code
from ..draw.show import remark
from ..draw.text import fixed
from ..files.typed import read_number, read_score
from ..labkit.elements import button, flag
from ..labkit.parts.controls import Number
from ..language import listed, prose, tr
from ..maths.scene import MAX_VALUE, Scene

Entries = Mapping[str, str]
_NAMES = list(SHAPES)
_MAIN = 'class="main"'


def _whole(text: str, label: str, low: int, high: int) -> int:
    if not text.strip():
        raise ValueError(tr("{label}を入力してください。", label=label))
    return int(str(Number("", label, low, high).checked(None, read_number(text, label))))


def _to_copy(text: str, label: str) -> str:
    done = tr("コピーしました")
    return f'<textarea readonly rows="3" aria-label="{label}">{escape(text)}</textarea>' + button(
        "copy", tr("コピー"), "", f'{_MAIN} data-done="{done}"'
    )


def setting(site: str, title: str, count: str, seed: str, **switches: bool) -> str:
    """What the teacher hands out."""
    numbers = (
        _whole(count, tr("人数"), 1, MOST_SHEETS),
        _whole(seed, tr("乱数の種"), -(10**15), 10**15),
    )
    link = Assignment(title.strip(), *numbers, **switches).link
    url, alt = f"{site}homework.html#set={link}", tr("リンクの QR コード")
    copy = _to_copy(url, tr("リンク"))
    marking = f'<a href="marking.html#set={link}">' + tr("この宿題の採点ページ") + "</a>"
    return (
        "<h2>" + tr("生徒に配るリンク") + f"</h2>{copy}{if_local(url)}"
        f'<div class="qr" role="img" aria-label="{alt}">{qr_code(url)}</div>'
        "<p>"
        + tr(
            "このリンクは、控えておいてください。集めた提出コードは、{marking}に貼り付けます。",
            marking=marking,
        )
        + "</p>"
    )


def _cells(name: str) -> list[str]:
    return [f"{name}:{i}:{j}" for i, j in np.ndindex(SHAPES[name])]


def _place(cell: str) -> str:
    name, i, j = cell.split(":")
    return tr("{key} の {row} 行 {column} 列", key=name, row=int(i) + 1, column=int(j) + 1)


def _read(entries: Entries) -> tuple[Answers, dict[str, str]]:
    """The numbers, and what is wrong with each entry that is none."""
    faults = {}

    def number(cell: str) -> float | None:
        if not (text := str(entries.get(cell, "")).strip()):
            return None
        try:
            value = read_score(re.sub("[,，、]", ".", text), _place(cell))
            if MAX_VALUE < abs(value) < math.inf:
                raise ValueError(tr("{name}: 数が大きすぎます。", name=_place(cell)))
        except ValueError as error:
            faults[cell] = str(error)
            return None
        return round(value, 4)

    return {name: tuple(map(number, _cells(name))) for name in SHAPES}, faults


def _table(
    title: str, cells: Sequence[str], rows: Sequence[str], columns: Sequence[str] = ()
) -> str:
    width, tone = len(cells) // len(rows), title.removeprefix("W_")[0].lower()
    head = "".join(f'<th scope="col">{it}</th>' for it in columns)
    body = "".join(
        "<tr>" + (label and f'<th scope="row">{label}</th>')
        + "".join(f"<td>{it}</td>" for it in cells[i * width : (i + 1) * width]) + "</tr>"
        for i, label in enumerate(rows)
    )  # fmt: skip
    return (
        f'<table class="matrix"><caption class="ac-{"" if title == "QKᵀ" else tone}">{title}</caption>'
        f"{head and f'<tr><td></td>{head}</tr>'}{body}</table>"
    )


def _filled(name: str, scene: Scene, cells: Sequence[str]) -> str:
    title = "S + M" if name == "S" and scene.causal else name
    return _table(title, cells, scene.tokens, scene.tokens if SHAPES[name][1] == 3 else ())


def _sources(name: str, scene: Scene, entries: Entries) -> str:
    """What the table is made from. The student's own earlier tables stand as they were typed."""
    if name not in SOURCES:
        X, W = ([fixed(it, 0) for it in scene[key].ravel().tolist()] for key in ("X", f"W_{name}"))
        return _table("X", X, scene.tokens) + _table(f"W_{name}", W, [""] * 4)
    return "".join(
        _filled(it, scene, [escape(str(entries.get(at) or "?")[:12]) for at in _cells(it)])
        for it in SOURCES[name]
    )


def _lookup(name: str) -> str:
    """The two lines of the paper sheet's table that this step needs."""
    scores = DOTS / np.sqrt(2)
    labels, lines = (
        (("QKᵀ", "÷√2"), (DOTS, scores))
        if name == "S"
        else (("S", tr("指数")), (scores, np.exp(scores)))
    )
    cells = [fixed(it, 0 if line is DOTS else 2) for line in lines for it in line.tolist()]
    table = _table(tr("計算用の表"), cells, labels)
    return f'<div class="lookup">{table}</div>'


def _task(name: str, scene: Scene) -> str:
    masking = tr("割ったあと、未来のトークンのスコアは −∞ にします（因果マスク）。")
    return {
        "QKᵀ": tr("Q の行と K の行の内積を求めます。行がクエリ、列がキーです。"),
        "S": prose(
            tr("QKᵀ を √2 で割ります（小数第 2 位まで）。"), masking if scene.causal else ""
        ),
        "A": tr("指数をとり、行の合計で割って、重み A を求めます（小数第 3 位まで）。"),
        "Z": tr("出力 Z = AV を求めます（小数第 2 位まで）。"),
    }.get(name) or tr(
        "{name} = X W_{name} を求めます。X の行と、W_{name} の列の内積です。", name=name
    )


def _verdict(name: str, verdicts: Mapping[str, Judged]) -> str:
    if verdicts[name].outcome == "right":
        return remark("good", tr("✓ 正解です。")).html
    if verdicts[name].outcome == "wrong":
        return remark("bad", tr("✗ まだ正解ではありません。"), verdicts[name].diagnosis).html
    earlier = listed(it for it in SOURCES[name] if verdicts[it].outcome != "right")
    said = tr("△ この表の計算は合っていますが、もとにした {names} が違います。", names=earlier)
    return remark("note", said).html


def _step(task: Assignment, scene: Scene, entries: Entries, at: int, checked: bool) -> str:
    name, (answers, faults) = _NAMES[at], _read(entries)
    said, wrong = "", [cell for cell in _cells(name) if cell in faults]
    if wrong:
        said = remark("note", faults[wrong[0]]).html
    elif checked and not task.graded:
        verdicts = judged(scene, answers)
        said, wrong = _verdict(name, verdicts), [_cells(name)[it] for it in verdicts[name].cells]
    boxes = [
        f'<input name="{cell}" value="{escape(str(entries.get(cell, "")))}" aria-label="{_place(cell)}" '
        f'inputmode="decimal" maxlength="12" autocomplete="off" {flag("invalid", cell in wrong)}>'
        for cell in _cells(name)
    ]
    keys = button("sign", "±", "", 'aria-label="' + tr("符号を変える") + '"')
    keys += button("put", "−∞", "−∞") if name == "S" and scene.causal else ""
    return (
        f'<p>{_task(name, scene)}</p><div class="matrices">{_sources(name, scene, entries)}</div>'
        f"{_lookup(name) if name in ('S', 'A') else ''}"
        f'<div class="matrices">{_filled(name, scene, boxes)}<div class="keys">{keys}</div></div>'
        f'<output>{said}</output><div class="onward">'
        + ("" if task.graded else button("check", tr("答え合わせ"), "", "" if checked else _MAIN))
        + button("step", tr("次へ →"), at + 1, _MAIN if checked or task.graded else "")
        + "</div>"
    )


def _receipt(task: Assignment, number: int, entries: Entries) -> str:
    answers, faults = _read(entries)
    if faults:
        return remark("note", *faults.values()).html
    blanks = listed(name for name, cells in answers.items() if None in cells)
    warning = tr("{names} に、空いているマスがあります。このままでも提出できます。", names=blanks)
    lead = tr("この提出コードをコピーして、先生に指定された場所に貼り付けてください。")
    again = tr("このページからは、何も送られません。答えを直したら、コピーし直してください。")
    typed = f"<code>{task.code(number)}</code>"
    code = tr(
        "問題コード {code}　8.6 のラボの「ファイル」に入力すると、途中の値を確かめられます。",
        code=typed,
    )
    return (
        (remark("note", warning).html if blanks else "")
        + f"<p>{lead}</p>"
        + _to_copy(str(Receipt(task, number, answers)), tr("提出コード"))
        + f'<p class="small">{again}</p>'
        + ("" if task.graded else f'<p class="small">{code}</p>')
    )


def _asking(task: Assignment, number: str, fault: str) -> str:
    label = tr("あなたの番号（1 から {count}）", count=task.count)
    lead = tr(
        "番号ごとに、違う問題が出ます。表を 7 つ埋めると、提出コードができます。入力は、この端末に残ります。"
    )
    return (
        f'<p>{lead}</p><label>{label} <input name="number" value="{escape(number)}" inputmode="numeric" maxlength="8" autocomplete="off"></label>'
        + button("begin", tr("始める"), "", _MAIN)
        + f"<output>{fault and remark('note', fault).html}</output>"
    )


def entering(link: str, number: str | None) -> dict[str, object]:
    """The question for the student's number, or that number once it is one."""
    try:
        task = Assignment.of(link)
    except ValueError as error:
        raise ValueError(prose(tr("リンクを開けません。"), str(error))) from None
    known: dict[str, object] = {"link": task.link, "title": task.title}
    try:
        if number is not None:
            return known | {"number": _whole(number, tr("番号"), 1, task.count)}
    except ValueError as error:
        return known | {"html": _asking(task, number or "", str(error))}
    return known | {"html": _asking(task, "", "")}


def working(link: str, number: int, entries: Entries, step: int, checked: bool) -> str:
    task = Assignment.of(link)
    at = step if step in range(len(_NAMES) + 1) else 0
    tabs = "".join(
        button("step", name, it, flag("pressed", it == at))
        for it, name in enumerate([*_NAMES, tr("提出コード")])
    )
    body = (
        _step(task, task.problem(number), entries, at, checked)
        if at < len(_NAMES)
        else _receipt(task, number, entries)
    )
    mode = tr("成績用（途中の答え合わせなし）") if task.graded else tr("練習")
    other = button("leave", tr("番号を変える"))
    return (
        f'<p class="small">No. {number} · {mode} {other}</p><div class="steps">{tabs}</div>{body}'
    )
