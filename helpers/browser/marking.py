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
_progress: Iterator[dict[str, object]] = iter(())


def _as_ranges(numbers: Sequence[int]) -> str:
    """1, 2, 3, 7 as 1–3, 7."""
    firsts = (number for number in numbers if number - 1 not in numbers)
    lasts = (number for number in numbers if number + 1 not in numbers)
    return listed(str(a) if a == b else f"{a}–{b}" for a, b in zip(firsts, lasts, strict=True))


def _unusable(rows: Sequence[Row]) -> str:
    items = "".join(
        f"<li><b>No. {row.found.number or '?'}</b> · {escape(row.remark)}</li>"
        for row in rows
        if row.note
    )
    heading = tr("確認が必要な提出コード")
    return f'<h3>{heading}</h3><ul class="unusable">{items}</ul>' if items else ""


def _bars(rows: Sequence[Row], handed_in: int) -> str:
    items = ""
    for (name, diagnosis), count in slips_of(rows)[:_BARS]:
        students = tr("{count} 人", count=count)
        items += f'<li style="--share:{count / handed_in:.0%}"><b>{students}</b>'
        items += f"<span><b>{name}</b> {diagnosis}</span></li>"
    heading = tr("多い間違い")
    return f'<h3>{heading}</h3><ol class="bars">{items}</ol>' if items else ""


def _students(rows: Sequence[Row]) -> str:
    def line(row: Row) -> str:
        signs = "".join(
            f'<td class="{verdict.outcome}">{SIGNS[verdict.outcome]}</td>'
            for verdict in row.verdicts.values()
        )
        name, diagnosis = row.first_mistake
        repeat = "" if row.counts else "<i>" + tr("重複") + "</i> "
        return f'<tr><th scope="row">{row.found.number}</th>{signs}<td>{repeat}<b>{name}</b> {diagnosis}</td></tr>'

    head = "".join(
        f'<th scope="col">{label}</th>' for label in ("No.", *SHAPES, tr("最初の間違い"))
    )
    key = tr(
        "○ 正解。× 間違い。△ 前の表の間違いによるもので、計算は合っています。間違いには数えません。"
    )
    body = "".join(line(row) for row in rows if row.verdicts)
    return (
        "<h3>" + tr("生徒ごとの結果") + f'</h3><p class="small">{key}</p>'
        f'<table class="students"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
    )


def _report(assignment: Assignment | None, rows: Sequence[Row], guessed: bool) -> str:
    if not rows:
        return remark("note", tr("提出コード（ATTN で始まる文字列）が見つかりません。")).html
    if assignment is None:
        return _unusable(rows)
    counted = [row for row in rows if row.counts]
    summary = tr(
        "{count} 人のうち、提出は {handed_in} 人、全問正解は {perfect} 人です。",
        count=assignment.count,
        handed_in=len(counted),
        perfect=sum(not row.mistakes for row in counted),
    )
    origin = prose(
        tr("種は {seed} です。", seed=assignment.seed),
        tr("提出コードのいちばん多い宿題として採点しました。") if guessed else "",
    )
    csv = f"data:text/csv;base64,{b64encode(as_csv(assignment, rows)).decode()}"
    title = escape(assignment.title)
    html = f'<h2>{title}</h2><p><b>{summary}</b> <span class="small">{origin}</span></p>'
    if absent := missing(assignment, rows):
        html += "<p>" + tr("未提出: {numbers}", numbers=_as_ranges(absent)) + "</p>"
    save = tr("CSV で保存（Excel 用）")
    html += f'<p><a class="main" download="{title}.csv" href="{csv}">{save}</a></p>'
    html += _unusable(rows) + _bars(rows, len(counted))
    return html + _students(rows) if counted else html


def _marking(pasted: str, link: str) -> Iterator[dict[str, object]]:
    """Yield the progress, and last the report. With no link, take the commonest assignment."""
    found = found_in(pasted)
    try:
        assignment = Assignment.of(link) if link else commonest(found)
    except ValueError as error:
        raise ValueError(prose(tr("リンクを開けません。"), str(error))) from None
    rows = []
    for row in marked(assignment, found):
        rows.append(row)
        if len(rows) % 5 == 0:
            yield {"done": len(rows), "total": len(found)}
    yield {"html": _report(assignment, rows, guessed=not link)}


def mark(pasted: str, link: str) -> dict[str, object]:
    global _progress
    _progress = _marking(pasted, link)
    return go_on()


def go_on() -> dict[str, object]:
    return next(_progress)
