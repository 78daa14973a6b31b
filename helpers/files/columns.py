"""Which columns are labels, row numbers or notes, and which are values.

A heading may choose between columns of words, or raise a question. It never removes a number.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from statistics import mode

from ..language import listed, tr, user_error
from .cells import Row, counts, is_number, is_value, is_word, stands_apart, whole_numbers
from .readings import Ambiguous

TOKEN_HEADING = re.compile("tokens?|words?|label|name|トークン|単?語|ラベル|名前", re.I)
_NOTE_HEADING = re.compile("notes?|memo|comment|メモ|備考", re.I)
_ID_HEADING = re.compile(r"(.*[ _.])?(id|idx|index)|#|unnamed: 0|.*番号", re.I)
_PLACE_HEADING = re.compile(r"no\.?|pos|position|位置", re.I)
_DIGIT = re.compile(r"[\d¼-¾⅐-⅞]")


@dataclass(frozen=True, eq=False)
class Column:
    at: int
    heading: str | None  # None if the table has no header
    cells: list[str]  # those that are not blank

    def is_headed(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.fullmatch(self.heading or ""))

    @property
    def is_index(self) -> bool:
        """pandas, R and spreadsheets leave the corner above the row names blank."""
        return self.at == 0 and self.heading == ""

    @property
    def could_be_labels(self) -> bool:
        if not any(map(is_word, self.cells)) and (self.at or all(map(is_value, self.cells))):
            return False
        mostly_text = 2 * sum(map(is_number, self.cells)) < len(self.cells)
        return mostly_text or self.is_headed(TOKEN_HEADING)

    @property
    def is_note(self) -> bool:
        worded = any(map(is_word, self.cells)) or self.is_headed(_NOTE_HEADING)
        blank = not self.cells and not self.heading
        return (worded or blank) and not any(map(_DIGIT.search, self.cells))


@dataclass(frozen=True)
class Layout:
    labels: int | None
    values: list[int]
    skipped: list[Column]


def _word_column(columns: Sequence[Column], height: int) -> Column | None:
    """The column headed `token` or the like, or else the first that has a word for every row."""
    found = [
        column
        for column in columns
        if column.could_be_labels
        and not column.is_headed(_NOTE_HEADING)
        and (column.at == 0 or len(column.cells) == height)
    ]
    named = [column for column in found if column.is_index or column.is_headed(TOKEN_HEADING)]
    return next(iter(named or found), None)


def _may_name_rows(column: Column, columns: Sequence[Column], *, titled: bool) -> bool:
    """Whether a column of whole numbers could be ids or row numbers rather than values."""
    if not (numbers := whole_numbers(column.cells)) or len(columns) < 2:
        return False
    if column.is_index or column.is_headed(_ID_HEADING):
        return True
    if column.is_headed(_PLACE_HEADING) and counts(column.cells):
        return True
    others = [cell for other in columns[:4] if other is not column for cell in other.cells]
    if column.at:
        return len(numbers) > 1 and min(numbers) >= 100 and stands_apart(column.cells, others)
    stems = {re.sub(r"[\d#\s]|^[a-zA-Z]$", "", other.heading or "") for other in columns}
    headed_apart = titled if column.heading is None else len(stems) > 1  # unlike x1, x2 or a, b
    is_one_series = len(stems) == 1 and any(stems)  # x1, x2 or V1, V2
    return column.is_headed(TOKEN_HEADING) or (
        len(numbers) > 1
        and not is_one_series
        and (stands_apart(column.cells, others) or (headed_apart and counts(column.cells)))
    )


def _first_is_labels(columns: Sequence[Column], body: Sequence[Row], *, titled: bool) -> bool:
    """In a table that has no column of words."""
    first = columns[0]
    odd = [row for row in body if row.cell(0) and not is_number(row.cell(0))]
    if first.is_index and (odd or all(map(str.isdecimal, first.cells))):
        return True
    if len(columns) < 2 or not (
        odd or first.is_index or _may_name_rows(first, columns, titled=titled)
    ):
        return False
    row = (odd or body)[0]
    question = tr("The column with “{cell:.20}” could be labels or values.", cell=row.cell(0))
    raise Ambiguous(
        row.refusal(0, question),
        {tr("Read as labels"): {"labels": True}, tr("Read as values"): {"labels": False}},
    )


def _row_numbers(columns: Sequence[Column], labels: Column, row: Row, *, titled: bool) -> list[int]:
    """The columns of numbers to leave out: those that count the rows in front of the labels."""
    numeric = [column for column in columns if column is not labels and not column.is_note]
    in_front = {column for column in numeric if column.at < labels.at < numeric[-1].at}
    numbering = {
        column
        for column in numeric[:-1]
        if counts(column.cells) and (column.is_index or (column in in_front and column.cells[1:]))
    }
    kept = [column for column in numeric if column not in numbering]
    doubtful = [
        column
        for column in kept
        if _may_name_rows(column, kept, titled=titled)
        or (column in in_front and whole_numbers(column.cells))
    ]
    ids = doubtful if len(doubtful) < len(kept) else doubtful[:1]
    left_out = [column.at for column in numbering]
    if not ids:
        return left_out
    question = tr(
        "The column with “{cell:.40}” could be ids or values.",
        cell=listed(column.heading or column.cells[0] for column in ids),
    )
    readings = {
        tr("Leave out as ids"): _skipping(left_out + [column.at for column in ids], row),
        tr("Read as values"): _skipping(left_out, row),
    }
    raise Ambiguous(row.refusal(ids[0].at, question), readings)


def _skipping(places: Sequence[int], row: Row) -> dict[str, list[int]]:
    return {"skip_columns": sorted(row.margin + at + 1 for at in places)}


def _require_no_prose(columns: Sequence[Column], left_out: list[int], body: Sequence[Row]) -> None:
    """Words with a digit among them, such as `take 2`, may hold a value. So they are no note."""
    for column in columns:
        if not column.is_note and column.cells and all(map(is_word, column.cells)):
            cell = next(filter(_DIGIT.search, column.cells))
            row = next(row for row in body if row.cell(column.at) == cell)
            question = tr("The column with “{cell:.20}” could be notes or values.", cell=cell)
            reading = {tr("Leave out as notes"): _skipping([*left_out, column.at], row)}
            raise Ambiguous(row.refusal(column.at, question), reading)


def layout_of(
    header: Row | None,
    body: Sequence[Row],
    labels: bool | None,
    skip_columns: Collection[int] | None,
    *,
    titled: bool,
) -> Layout:
    width = max(header.filled if header else 0, mode(row.filled for row in body))
    cells: list[list[str]] = [[] for _ in range(max(width, *(row.filled for row in body)))]
    for row in body:
        for at in filter(row.cell, range(row.filled)):
            cells[at].append(row.cell(at))
    every = [
        Column(at, header.cell(at) if header else None, found) for at, found in enumerate(cells)
    ]
    left_out = [number - body[0].margin - 1 for number in skip_columns or ()]
    if left_out and max(left_out) >= len(every):
        raise user_error("skip_columns names a column that the table does not have.")
    columns = [column for column in every if column.at not in left_out] or every
    label = columns[0] if labels else None
    if labels is None:
        label = _word_column(columns, len(body))
        if label and skip_columns is None:
            left_out = _row_numbers(columns, label, body[0], titled=titled)
        elif not label and _first_is_labels(columns, body, titled=titled):
            label = columns[0]
    numbered = set(left_out)
    rest = [column for column in columns if column is not label and column.at not in numbered]
    notes = {column.at for column in rest if column.is_note and labels is not False}
    span = [column.at for column in rest if column.at < width and column.at not in notes] or [width]
    _require_no_prose(rest, left_out, body)
    # A column of words between columns of values is no note, and will be refused.
    values = [column.at for column in rest if span[0] <= column.at <= span[-1]] or span
    skipped = [column for column in every if column.at in numbered or column.at in notes]
    return Layout(label.at if label else None, values, skipped)
