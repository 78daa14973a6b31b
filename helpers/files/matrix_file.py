"""Read a matrix as people save or paste it. What is ambiguous is refused, never guessed."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..formula import Array
from ..language import tr, user_error
from ..maths.checked.inputs import as_switch
from .cells import Row, is_number, with_point
from .columns import Columns, columns_of
from .disk import read_small
from .header import header_and_body
from .notations import grid_of
from .skipping import plain
from .text import as_text

_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,，]\d{3}")
_TOTALS = {"合計", "総計", "計", "total", "sum"}


@dataclass(frozen=True, eq=False)
class LabelledMatrix:
    labels: list[str] | None
    values: Array
    skipped: tuple[str, ...] = ()  # titles, a header, a constructor, and columns of notes


def _commas_are_decimal(cells: Sequence[str], delimiter: str) -> bool:
    commas = [cell for cell in cells if with_point(cell) != cell]
    if not commas or not any(map(_THOUSANDS.fullmatch, cells)):  # 1,234 or 1.234
        return True
    settled = ";" in delimiter or not all(map(_THOUSANDS.fullmatch, commas))
    return settled and not any("." in cell for cell in cells)


def _check(row: Row, columns: Columns, *, decimal: bool) -> None:
    needed = columns.values.stop
    if not row.reach and row.filled == 1 and columns.values.start:
        raise row.refusal(
            1, tr("この行には値がありません。表の一部でなければ、この行を消してください。")
        )
    for at in columns.values:
        if at >= len(row.cells):
            raise row.refusal(
                at,
                tr(
                    "値がありません。この行は {count} 列で、{needed} 列必要です。",
                    count=len(row.cells),
                    needed=needed,
                ),
            )
        if not (cell := row.cells[at].strip()):
            raise row.refusal(at, tr("値がありません。空欄です。"))
        if row.numbers[at] is None:
            raise row.refusal(
                at,
                tr(
                    "「{cell:.20}」は、有限の数として読めません。1 つのマスに、1.5 のような数を 1 つ書いてください。",
                    cell=cell,
                ),
            )
        if not decimal and with_point(cell) != cell:
            raise row.refusal(
                at,
                tr(
                    "「{cell:.20}」のカンマが小数点なのか桁区切りなのか、区別できません。1.5 の形にそろえてください。",
                    cell=cell,
                ),
            )
    if any(row.cells[at].strip() and at not in columns.others for at in range(needed, row.filled)):
        raise row.refusal(
            needed,
            tr(
                "値が多すぎます。この行は {filled} 列で、ほかの行は {needed} 列です。",
                filled=row.filled,
                needed=needed,
            ),
        )
    if columns.labels is not None and not any(row.cells[columns.labels : columns.labels + 1]):
        raise row.refusal(columns.labels, tr("ラベルがありません。"))


def _require_whole_labels(names: Sequence[str], first: Row) -> None:
    """In `犬 1,0,2` the first value may have stuck to its label. In `room 1`, `room 2` it has not."""
    words = [re.sub("[:：=]", " ", name).rsplit(None, 1) for name in names]
    stuck = all(len(parts) == 2 and is_number(parts[1]) for parts in words)
    if stuck and len({parts[0] for parts in words}) > 1:
        raise first.refusal(
            0,
            tr(
                "「{label:.20}」の数がラベルの一部なのか値なのか、区別できません。値なら前に区切りを入れ、ラベルなら見出し行を付けてください。",
                label=names[0],
            ),
        )


def _skipped(rows: Sequence[Row], body: Sequence[Row], columns: Columns) -> Iterator[str]:
    for row in rows[: len(rows) - len(body)]:
        yield plain(" ".join(filter(None, row.cells)), row.line)
    for at in sorted(columns.others - {columns.labels}):
        if cells := [cell for row in body for cell in row.cells[at : at + 1] if cell.strip()]:
            yield tr(
                "{column} 列目（{cell:.20} など）", column=body[0].margin + at + 1, cell=cells[0]
            )


def parse_matrix(
    content: bytes | str,
    *,
    labels: bool | None = None,
    header: bool | None = None,
    decimal_comma: bool = False,
) -> LabelledMatrix:
    text = as_text(content)
    grid = grid_of(re.sub(r"(?<=\d)[,，](?=\d)", ".", text) if decimal_comma else text)
    if not (rows := [row for row in grid.rows if row.filled]):
        raise user_error("中身が空です。数の並んだ行が必要です。")
    if margin := min(next(at for at, cell in enumerate(row.cells) if cell.strip()) for row in rows):
        rows = [replace(row, cells=row.cells[margin:], margin=margin) for row in rows]
    labels = grid.labels if labels is None else labels
    heading, body = header_and_body(replace(grid, rows=rows), header, labels)
    columns = columns_of(heading, body, labels)
    skipped = tuple(filter(None, [*grid.skipped, *_skipped(rows, body, columns)]))
    span = slice(columns.values.start, columns.values.stop)
    cells = [cell.strip() for row in body for cell in row.cells[span]]
    decimal = _commas_are_decimal(cells, grid.delimiter)
    for row in body:
        _check(row, columns, decimal=decimal)
    if (
        len(columns.values) == 1
        and ";" not in grid.delimiter
        and all("," in cell for cell in cells)
    ):
        raise body[0].refusal(
            span.start,
            tr(
                "「{cell:.20}」が小数なのか 2 つの数なのか、区別できません。小数なら 1.5 の形にします（read_matrix では decimal_comma=True）。2 つの数なら、1 マスに 1 つずつ書きます。",
                cell=cells[0],
            ),
        )
    values = np.array([row.numbers[span] for row in body], float)
    names = None if columns.labels is None else [row.cells[columns.labels] for row in body]
    if names and labels is None and not heading and grid.delimiter not in ("", "\t"):
        _require_whole_labels(names, body[0])
    total = names and len(names) > 2 and names[-1].lower() in _TOTALS
    if total and np.allclose(values[:-1].sum(axis=0), values[-1]):
        raise body[-1].refusal(
            0, tr("合計の行のようです。トークンではないので、この行を消してください。")
        )
    return LabelledMatrix(names, values, skipped)


def read_matrix(
    path: str | os.PathLike[str],
    *,
    labels: bool | None = None,
    header: bool | None = None,
    decimal_comma: bool = False,
) -> LabelledMatrix:
    """A matrix from a text file, with its row labels if it has any. See docs/formats.md.

    `labels` and `header` settle whether a first column, or a first row, of numbers is data.
    With `decimal_comma`, every comma between two digits is a decimal point.
    """
    content = read_small(path)
    labels = None if labels is None else as_switch(labels, "labels")
    header = None if header is None else as_switch(header, "header")
    decimal_comma = as_switch(decimal_comma, "decimal_comma")
    try:
        return parse_matrix(content, labels=labels, header=header, decimal_comma=decimal_comma)
    except ValueError as error:
        raise ValueError(f"{os.fspath(path)}: {error}") from None
