"""A class's results. A receipt holds only answers, so each one is marked here."""

import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ..language import tr
from .assignment import Assignment
from .judging import Judged, judged
from .pasted import Found

SIGNS = {"right": "○", "carried": "△", "wrong": "×", "unfinished": "–"}


@dataclass(frozen=True)
class Marked:
    """What was found, with its verdicts. If it could not be marked, `found.fault` says why."""

    found: Found
    verdicts: Mapping[str, Judged] = field(default_factory=dict)

    @property
    def score(self) -> int:
        return sum(verdict.outcome in ("right", "carried") for verdict in self.verdicts.values())

    @property
    def mistakes(self) -> list[tuple[str, str]]:
        """Each table that went wrong, and why."""
        wrong = (pair for pair in self.verdicts.items() if pair[1].outcome == "wrong")
        return [(name, verdict.diagnosis) for name, verdict in wrong]

    @property
    def name(self) -> str:
        """For a teacher's choice to refer to. It stays the same when more rows are pasted."""
        found = self.found
        source = found.row if any(found.row) else found.line
        return f"{zlib.crc32(ascii((str(found.receipt), source)).encode()):x}"

    @property
    def place(self) -> str:
        return tr("Line {line}", line=self.found.line)


@dataclass(frozen=True)
class Student:
    number: int
    receipts: Sequence[Marked]  # more than one is a conflict, for the teacher to settle
    counted: Marked | None


def commonest(found: Sequence[Found]) -> Assignment | None:
    counts = Counter(entry.receipt.assignment for entry in found if entry.receipt)
    return max(counts, key=counts.__getitem__, default=None)


def marked(assignment: Assignment | None, found: Found) -> Marked:
    receipt = found.receipt
    if not receipt:
        return Marked(found)
    if receipt.assignment == assignment:
        return Marked(found, judged(receipt.assignment.problem(receipt.number), receipt.answers))
    title = receipt.assignment.title
    if assignment and title == assignment.title:
        fault = tr("It has the same title, but comes from a different link.")
    else:
        fault = tr("It belongs to other homework, “{title}”.", title=title)
    return Marked(replace(found, fault=fault))


def _rivals(receipts: Sequence[Marked]) -> list[Marked]:
    """Quoted text gives way to unquoted, and a row that was pasted twice is one row."""
    unquoted = [receipt for receipt in receipts if not receipt.found.quoted]
    return list({receipt.name: receipt for receipt in unquoted or receipts}.values())


def students_of(
    assignment: Assignment, everything: Iterable[Marked], chosen: Collection[str]
) -> list[Student]:
    """One for each number. `chosen` has the names of the receipts that the teacher picked."""
    by_number: dict[int, list[Marked]] = {number: [] for number in range(1, assignment.count + 1)}
    for entry in everything:
        if entry.verdicts and entry.found.number:
            by_number[entry.found.number].append(entry)
    students = []
    for number, receipts in by_number.items():
        rivals = _rivals(receipts)
        picked = (rival for rival in rivals if len(rivals) == 1 or rival.name in chosen)
        students.append(Student(number, rivals, next(picked, None)))
    return students


def slips_of(counted: Iterable[Marked]) -> list[tuple[tuple[str, str], int]]:
    """Each table and diagnosis, with how many students it was given to. The commonest is first."""
    return Counter(mistake for receipt in counted for mistake in receipt.mistakes).most_common()
