"""Which columns are labels, row numbers or notes, and which are values."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from ..language import prose, tr
from .cells import Row, counts, is_number
from .signs import (
    AS_LABELS,
    CORNERS,
    ERROR,
    FAILED,
    INDEX_NAMES,
    MEANT_AS_VALUE,
    NOTE_NAMES,
    TOKEN_NAMES,
    alike,
    names_in,
    usual,
)


@dataclass(frozen=True)
class Columns:
    labels: int | None
    values: range
    others: set[int]  # the labels, row numbers and notes


def _labels_come_first(names: Sequence[str], body: Sequence[Row]) -> bool:
    if names and names[0] in CORNERS:
        return True
    present = [row for row in body if row.cells[0].strip()]
    words = [row for row in present if row.numbers[0] is None]
    failed = all(FAILED.fullmatch(row.cells[0].strip()) for row in words)
    if words == present and not all(re.fullmatch(ERROR, row.cells[0], re.I) for row in words):
        return True
    if not failed and 2 * len(words) > len(present):
        return True
    if failed and not (alike(names[1:]) and not alike(names)):
        return False
    # With `failed`, the doubt comes from a first column that is headed unlike the others.
    doubtful = body[0] if failed else words[0]
    cause = tr("「{cell:.20}」の列がラベルなのか値なのか、区別できません。", cell=doubtful.cells[0])
    raise doubtful.refusal(0, prose(cause, tr(AS_LABELS)))


def _is_text(cells: Sequence[str]) -> bool:
    """Whether these are words. Values that went wrong, such as 1/2 or nan, must be refused."""
    meant = any(is_number(cell) or MEANT_AS_VALUE.match(cell) for cell in cells)
    return not meant and not all(map(FAILED.fullmatch, cells))


def columns_of(heading: Row | None, body: Sequence[Row], labels: bool | None) -> Columns:
    names, cells = names_in(heading), defaultdict(list)
    for row in body:
        for at, cell in enumerate(row.cells):
            if cell.strip():
                cells[at].append(cell.strip())
    others = {at for at in cells if _is_text(cells[at])} if labels is not False else set()
    label = 0 if labels else None
    if labels is None:
        named = [
            at
            for at, name in enumerate(names)
            if (name in TOKEN_NAMES and not (at and all(map(is_number, cells[at]))))
            or (at == 0 and not name and at in others)
        ]
        notes = {
            at
            for at, name in enumerate(names)
            if name in NOTE_NAMES and not (cells[at] and all(map(is_number, cells[at])))
        }
        whole = [at for at in sorted(others - notes) if len(cells[at]) == len(body)]
        label = next(iter(named or whole), None)
        numbering = {
            at for at, name in enumerate(names) if name in INDEX_NAMES or (at, name) == (0, "")
        }
        if not names and label == 1 and counts(cells[0], 0, 1):
            numbering = {0}
        numbering = {at for at in numbering if all(map(str.isdigit, cells[at]))}
        if not named and not (label and 0 in numbering) and _labels_come_first(names, body):
            label = 0
        others = {at for at in others if any(map(str.isalpha, "".join(cells[at])))}
        others |= notes | (set() if label is None else numbering)
    others |= set() if label is None else {label}
    # A Markdown header has one cell above a whole vector, so it may be too narrow to go by.
    width = max(len(names), usual(row.filled for row in body))
    kept = [at for at in range(width) if at not in others] or [width]
    return Columns(label, range(kept[0], kept[-1] + 1), others)
