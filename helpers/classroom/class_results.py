"""A class's receipts, marked afresh."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from ..language import prose, tr
from .assignment import Assignment, Found
from .judging import SHAPES, Judged, judged
from .short_key import for_excel

SIGNS = {"right": "○", "carried": "△", "wrong": "×"}


@dataclass(frozen=True)
class Row:
    """One for each receipt that was found. One that cannot be marked has no verdicts."""

    found: Found
    verdicts: Mapping[str, Judged] = field(default_factory=dict)
    note: str = ""
    counts: bool = False  # among the class's results

    @property
    def mistakes(self) -> dict[str, Judged]:
        return {name: it for name, it in self.verdicts.items() if it.outcome == "wrong"}

    @property
    def first(self) -> tuple[str, str]:
        """The first table that went wrong, and why."""
        return next(((name, it.diagnosis) for name, it in self.mistakes.items()), ("", ""))

    @property
    def remark(self) -> str:
        place = tr("{line} 行目「{excerpt}…」:", line=self.found.line, excerpt=self.found.excerpt)
        return self.note and f"{place} {self.note}"


def commonest(found: Sequence[Found]) -> Assignment | None:
    counts = Counter(it.receipt.assignment for it in found if it.receipt)
    return max(counts, key=counts.__getitem__, default=None)


def _foreign(other: Assignment, ours: Assignment | None) -> str:
    if ours and (other.title, other.seed) == (ours.title, ours.seed):
        return tr(
            "題と種は同じですが、人数か設定の違うリンクから作られています。採点していません。"
        )
    return tr(
        "別の宿題「{title}」（種 {seed}）の提出コードです。採点していません。",
        title=other.title,
        seed=other.seed,
    )


def marked(assignment: Assignment | None, found: Sequence[Found]) -> Iterator[Row]:
    """In order of number. Of one student's receipts, the last in the text counts."""
    last = {it.number: it for it in found if it.receipt and it.receipt.assignment == assignment}
    for it in sorted(found, key=lambda it: (it.number is None, it.number)):
        if not (receipt := it.receipt):
            yield Row(it, note=it.fault)
        elif receipt.assignment != assignment:
            yield Row(it, note=_foreign(receipt.assignment, assignment))
        else:
            verdicts = judged(receipt.assignment.problem(receipt.number), receipt.answers)
            later = last[it.number]
            repeat = prose(
                tr("同じ内容の重複です。")
                if later.receipt == receipt
                else tr("同じ番号で、答えの違う重複です。"),
                tr("集計には、{line} 行目のものを使いました。", line=later.line),
            )
            yield Row(it, verdicts, "" if it is later else repeat, it is later)


def missing(assignment: Assignment, rows: Sequence[Row]) -> list[int]:
    return sorted({*range(1, assignment.count + 1)} - {it.found.number for it in rows if it.counts})


def slips_of(rows: Sequence[Row]) -> list[tuple[tuple[str, str], int]]:
    """Each table and diagnosis, with how many students it was given to. The commonest is first."""
    made = (pair for row in rows if row.counts for pair in row.mistakes.items())
    return Counter((name, it.diagnosis) for name, it in made if it.slip != "blank").most_common()


def as_csv(assignment: Assignment, rows: Sequence[Row]) -> bytes:
    """One line for each number, to stand beside a class list, and then the receipts that do not count.

    No cell but the title begins with anybody's text, and Excel would run one such as =1+1.
    """
    title = re.sub(r"^(?=\s*[-=+@－＝＋＠])", "'", assignment.title)
    header = ["No.", tr("状態"), tr("間違いの数"), tr("最初に間違えた表"), tr("間違い"), *SHAPES]
    blank = [""] * (len(header) - 2)
    lines = {
        number: [number, tr("未提出"), *blank, "", title]
        for number in range(1, assignment.count + 1)
    }
    others = []
    for row in rows:
        signs = (SIGNS[it.outcome] for it in row.verdicts.values())
        result = [len(row.mistakes), *row.first, *signs] if row.verdicts else blank
        state = tr("提出") if row.counts else tr("重複") if row.verdicts else tr("採点できず")
        line = [row.found.number or "", state, *result, row.remark, title]
        if row.found.number and row.counts:
            lines[row.found.number] = line
        else:
            others.append(line)
    return for_excel([[*header, tr("備考"), tr("題")], *lines.values(), *others])
