"""marking.html: pasted receipts as a report. static/marking.js asks for a few rows at a time."""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from html import escape

from ..classroom.assignment import Assignment, found_in
from ..classroom.class_results import SIGNS, Row, as_csv, commonest, marked, missing, slips_of
from ..classroom.judging import SHAPES
from ..draw.show import remark
from ..language import listed, prose, tr

_BARS = 5
_running: Iterator[dict[str, object]] = iter(())


def _runs(numbers: Sequence[int]) -> str:
    """1, 2, 3, 7 as 1–3, 7."""
    firsts = (it for it in numbers if it - 1 not in numbers)
    lasts = (it for it in numbers if it + 1 not in numbers)
    return listed(str(a) if a == b else f"{a}–{b}" for a, b in zip(firsts, lasts, strict=True))


def _unusable(rows: Sequence[Row]) -> str:
    items = "".join(
        f"<li><b>No. {it.found.number or '?'}</b> · {escape(it.remark)}</li>"
        for it in rows
        if it.note
    )
    return (
        items and "<h3>" + tr("確認が必要な提出コード") + f'</h3><ul class="unusable">{items}</ul>'
    )


def _bars(rows: Sequence[Row], handed_in: int) -> str:
    items = "".join(
        f'<li style="--share:{count / handed_in:.0%}"><b>' + tr("{count} 人", count=count)
        + f"</b><span><b>{name}</b> {diagnosis}</span></li>"
        for (name, diagnosis), count in slips_of(rows)[:_BARS]
    )  # fmt: skip
    return items and "<h3>" + tr("多い間違い") + f'</h3><ol class="bars">{items}</ol>'


def _students(rows: Sequence[Row]) -> str:
    def line(row: Row) -> str:
        signs = "".join(
            f'<td class="{it.outcome}">{SIGNS[it.outcome]}</td>' for it in row.verdicts.values()
        )
        name, diagnosis = row.first
        repeat = "" if row.counts else "<i>" + tr("重複") + "</i> "
        return f'<tr><th scope="row">{row.found.number}</th>{signs}<td>{repeat}<b>{name}</b> {diagnosis}</td></tr>'

    head = "".join(f'<th scope="col">{it}</th>' for it in ("No.", *SHAPES, tr("最初の間違い")))
    key = tr(
        "○ 正解。× 間違い。△ 前の表の間違いによるもので、計算は合っています。間違いには数えません。"
    )
    body = "".join(line(it) for it in rows if it.verdicts)
    return (
        "<h3>" + tr("生徒ごとの結果") + f'</h3><p class="small">{key}</p>'
        f'<table class="students"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
    )


def _report(task: Assignment | None, rows: Sequence[Row], guessed: bool) -> str:
    if not rows:
        return remark("note", tr("提出コード（ATTN で始まる文字列）が見つかりません。")).html
    if task is None:
        return _unusable(rows)
    counted, absent = [it for it in rows if it.counts], missing(task, rows)
    summary = tr(
        "{count} 人のうち、提出は {handed_in} 人、全問正解は {perfect} 人です。",
        count=task.count,
        handed_in=len(counted),
        perfect=sum(not it.mistakes for it in counted),
    )
    origin = prose(
        tr("種は {seed} です。", seed=task.seed),
        tr("提出コードのいちばん多い宿題として採点しました。") if guessed else "",
    )
    csv = f"data:text/csv;base64,{b64encode(as_csv(task, rows)).decode()}"
    return (
        f'<h2>{escape(task.title)}</h2><p><b>{summary}</b> <span class="small">{origin}</span></p>'
        + ("<p>" + tr("未提出: {numbers}", numbers=_runs(absent)) + "</p>" if absent else "")
        + f'<p><a class="main" download="{escape(task.title)}.csv" href="{csv}">' + tr("CSV で保存（Excel 用）") + "</a></p>"
        + _unusable(rows) + _bars(rows, len(counted)) + (_students(rows) if counted else "")
    )  # fmt: skip


def _marking(pasted: str, link: str) -> Iterator[dict[str, object]]:
    """Without the assignment's link, it is the one that most receipts answer."""
    found = found_in(pasted)
    try:
        task = Assignment.of(link) if link else commonest(found)
    except ValueError as error:
        raise ValueError(prose(tr("リンクを開けません。"), str(error))) from None
    rows = []
    for row in marked(task, found):
        rows.append(row)
        if len(rows) % 5 == 0:
            yield {"done": len(rows), "total": len(found)}
    yield {"html": _report(task, rows, not link)}


def mark(pasted: str, link: str) -> dict[str, object]:
    global _running
    _running = _marking(pasted, link)
    return go_on()


def go_on() -> dict[str, object]:
    return next(_running)
