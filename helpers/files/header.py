"""Which rows of a grid are titles or a header, and which are its body."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ..language import N_, prose, tr
from .cells import Grid, Row, counts, is_number
from .signs import (
    AS_LABELS,
    CORNERS,
    ERROR,
    FAILED,
    TOKEN_NAMES,
    alike,
    names_in,
    usual,
)

_AS_HEADER = N_(
    "見出しなら、x1、x2 のような文字に書き換えます（read_matrix では header=True）。値なら、その上に文字の見出し行を足します（header=False）。"
)


def _is_words(row: Row) -> bool:
    """A title or a header. A row of #N/A, or one with other delimiters, is data that went wrong."""
    if row.reach or any(FAILED.fullmatch(cell.strip()) for cell in row.cells[1:]):
        return False
    parts = (re.split(r"[\s,，、;:=()（）\[\]［］「」]", cell) for cell in row.cells)
    counted = [
        sum(is_number(word) or bool(re.fullmatch(ERROR, word) and word[0] != "#") for word in cell)
        for cell in parts
    ]
    return max(counted) < 2 and (
        sum(counted) < 2 or alike(names_in(row)[1:]) or alike(names_in(row))
    )


def _is_heading(row: Row) -> bool:
    return alike(names_in(row)) or bool(TOKEN_NAMES & set(names_in(row)))


def _is_corner(name: str) -> bool:
    return name in CORNERS or "＼" in name


def _numbers_the_columns(row: Row) -> bool:
    return counts([cell for cell in row.cells if is_number(cell)], 0, 1)


def _with_corner(row: Row) -> Row:
    return replace(row, cells=["", *row.cells])


def _numbered_header(first: Row, body: Sequence[Row]) -> Row | None:
    """`first`, if it only numbers the columns, as spreadsheets and pandas do."""
    cells, width = names_in(first), body[0].filled
    if (_is_corner(cells[0]) or cells[-1] in TOKEN_NAMES) and _numbers_the_columns(first):
        return first
    leading = [row.cells[0] for row in body]
    indexed = not any(map(is_number, leading)) or (counts(leading, 0) and counts(cells, 0))
    if len(cells) == width - 1 and indexed and counts(cells, 0, 1):
        return _with_corner(first)
    named = int(first.numbers[0] is None)
    if len(cells) == width > 1 + named and counts(cells[named:], 0, named):
        values = [cell.strip() for row in body for cell in row.cells[named:width]]
        floats = all("." in cell for cell in values)
        if floats and not named and any(cell.endswith(".0") for cell in values):
            return first
        if (floats and cells[1:] != ["0", "1"]) or (width > 2 and not named):
            cause = tr("この行の数が列の番号なのか値なのか、区別できません。")
            raise first.refusal(0, prose(cause, tr(_AS_HEADER)))
    return None


def _over_row_names(above: Row, body: Sequence[Row], labels: bool | None) -> Row | None:
    """A row of words one cell short. R writes its header so, with nothing above the row names."""
    numbered = len(body) > 1 and counts([row.cells[0] for row in body], 0, 1)
    if above.quoted or (_is_heading(above) and all(row.cells[0].isdigit() for row in body)):
        return _with_corner(above)
    if numbered and labels is None and above.filled > 1 and not above.cells[0].startswith("#"):
        cause = tr("この列が行の番号なのか値なのか、区別できません。")
        raise body[0].refusal(0, prose(cause, tr(AS_LABELS)))
    return None


def _below_titles(grid: Grid, labels: bool | None) -> tuple[Row | None, list[Row]]:
    # pandas prints the name of an index on a line of its own.
    rows = [
        row
        for at, row in enumerate(grid.rows)
        if at != 1 or "\t".join(names_in(row)) not in TOKEN_NAMES
    ]
    numeric = [row for row in reversed(rows) if not _is_words(row)] or rows
    filled, width = usual(row.filled for row in numeric), usual(row.reach for row in numeric)
    start = 0
    for at, row in enumerate(rows):
        if _is_words(row):
            start = at + 1
        elif row.filled >= width or not any(
            _is_words(later) and later.filled == filled for later in rows[at : at + 5]
        ):
            break  # otherwise it is a title with a number in it, above a header
    if not (body := rows[start:]):
        raise rows[-1].refusal(min(1, rows[-1].filled - 1), tr("数の並んだ行が見つかりません。"))
    spaced = grid.delimiter == " "  # then a sentence may have as many words as the data by chance
    wide = [
        at
        for at, row in enumerate(rows[:start])
        if _is_words(row)
        and row.filled >= max(width, 2)
        and (not spaced or row.filled in (width, filled) or alike(names_in(row)))
    ]
    if wide:
        at = wide[-1] if spaced and not _is_heading(rows[wide[0]]) else wide[0]
        return rows[at], body if spaced and at == wide[-1] else rows[at + 1 :]
    last, first = rows[start - 1], body[0]
    labelled = first.numbers[0] is None and first.line == last.line + 1
    if start and labelled and len(last.cells) >= width > last.filled:  # a token with no values
        return None, rows[start - 1 :]
    if start and rows[start - 1].filled == width - 1:
        return _over_row_names(rows[start - 1], body, labels), body
    return None, body


def _header_and_body(
    grid: Grid, header: bool | None, labels: bool | None
) -> tuple[Row | None, list[Row]]:
    heading, body = _below_titles(grid, labels) if grid.header is None else (None, grid.rows)
    first, *rest = body
    if heading or not rest or (header is False and first.reach):
        return heading, body
    numbering = first.numbers[0] is not None and _numbers_the_columns(first)
    if (
        grid.header
        and not header
        and first.reach
        and not (numbering or _is_corner(names_in(first)[0]))
    ):
        raise first.refusal(
            0, prose(tr("この行が見出しなのか値なのか、区別できません。"), tr(_AS_HEADER))
        )
    if header or grid.header:
        return first, rest
    numbered = _numbered_header(first, rest) if grid.header is None else None
    return (numbered, rest) if numbered else (None, body)


def header_and_body(
    grid: Grid, header: bool | None, labels: bool | None
) -> tuple[Row | None, list[Row]]:
    """A printed DataFrame has nothing above its row numbers. Its token column shows the shift."""
    heading, body = _header_and_body(grid, header, labels)
    named = [at for at, name in enumerate(names_in(heading), 1) if name in TOKEN_NAMES]
    if heading and named and all(row.filled == heading.filled + 1 for row in body):
        numbered = all(row.cells[0].isdigit() for row in body)
        if numbered and any(row.numbers[named[0]] is None for row in body):
            return _with_corner(heading), body
    return heading, body
