"""A class's results. A receipt holds only answers, so each one is marked here."""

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
    counts: bool = False  # whether it is among the class's results

    @property
    def mistakes(self) -> dict[str, Judged]:
        return {
            name: verdict for name, verdict in self.verdicts.items() if verdict.outcome == "wrong"
        }

    @property
    def first_mistake(self) -> tuple[str, str]:
        """The first table that went wrong, and why."""
        for name, verdict in self.mistakes.items():
            return name, verdict.diagnosis
        return "", ""

    @property
    def remark(self) -> str:
        place = tr("{line} 行目「{excerpt}…」:", line=self.found.line, excerpt=self.found.excerpt)
        return f"{place} {self.note}" if self.note else ""


def commonest(found: Sequence[Found]) -> Assignment | None:
    counts = Counter(entry.receipt.assignment for entry in found if entry.receipt)
    return max(counts, key=counts.__getitem__, default=None)


def _about_other_assignment(other: Assignment, ours: Assignment | None) -> str:
    if ours and (other.title, other.seed) == (ours.title, ours.seed):
        return tr(
            "題と種は同じですが、人数か設定の違うリンクから作られています。採点していません。"
        )
    return tr(
        "別の宿題「{title}」（種 {seed}）の提出コードです。採点していません。",
        title=other.title,
        seed=other.seed,
    )


def _about_repeat(earlier: Found, last: Found) -> str:
    if earlier.receipt == last.receipt:
        kind = tr("同じ内容の重複です。")
    else:
        kind = tr("同じ番号で、答えの違う重複です。")
    return prose(kind, tr("集計には、{line} 行目のものを使いました。", line=last.line))


def marked(assignment: Assignment | None, found: Sequence[Found]) -> Iterator[Row]:
    """The rows in order of number. Of one student's receipts, the last in the text counts."""
    ours = (entry for entry in found if entry.receipt and entry.receipt.assignment == assignment)
    last = {entry.number: entry for entry in ours}
    for entry in sorted(found, key=lambda entry: (entry.number is None, entry.number)):
        receipt = entry.receipt
        if not receipt:
            yield Row(entry, note=entry.fault)
        elif receipt.assignment != assignment:
            yield Row(entry, note=_about_other_assignment(receipt.assignment, assignment))
        else:
            verdicts = judged(receipt.assignment.problem(receipt.number), receipt.answers)
            if entry is last[entry.number]:
                yield Row(entry, verdicts, counts=True)
            else:
                yield Row(entry, verdicts, note=_about_repeat(entry, last[entry.number]))


def missing(assignment: Assignment, rows: Sequence[Row]) -> list[int]:
    handed_in = {row.found.number for row in rows if row.counts}
    return [number for number in range(1, assignment.count + 1) if number not in handed_in]


def slips_of(rows: Sequence[Row]) -> list[tuple[tuple[str, str], int]]:
    """Each table and diagnosis, with how many students it was given to. The commonest is first."""
    made = (pair for row in rows if row.counts for pair in row.mistakes.items())
    return Counter(
        (name, verdict.diagnosis) for name, verdict in made if verdict.slip != "blank"
    ).most_common()


def as_csv(assignment: Assignment, rows: Sequence[Row]) -> bytes:
    """One line for each number, to stand beside a class list, and then the receipts that do not count.

    Excel would run a title such as =1+1, so it gets an apostrophe. No other cell begins with
    typed text.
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
        signs = (SIGNS[verdict.outcome] for verdict in row.verdicts.values())
        result = [len(row.mistakes), *row.first_mistake, *signs] if row.verdicts else blank
        state = tr("提出") if row.counts else tr("重複")
        if not row.verdicts:
            state = tr("採点できず")
        line = [row.found.number or "", state, *result, row.remark, title]
        if row.found.number and row.counts:
            lines[row.found.number] = line
        else:
            others.append(line)
    return for_excel([[*header, tr("備考"), tr("題")], *lines.values(), *others])
