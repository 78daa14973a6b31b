"""Read a matrix as people save or paste it. What is ambiguous is refused, never guessed."""

import os
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..formula import Array
from ..language import tr, user_error
from ..maths.checked.inputs import as_list, as_switch, as_whole
from .cells import Row, is_number, number_in, with_point
from .columns import Layout, layout_of
from .disk import read_small
from .header import split_rows
from .notations import grid_of
from .readings import Ambiguous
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


def _value(row: Row, at: int, needed: int, *, decimal: bool) -> float:
    cell = row.cell(at)
    number = number_in(cell)
    if row.filled == 1 and at and not row.reach:
        cause = tr("This row has no values. If it is not part of the table, delete it.")
    elif at >= len(row.cells):
        cause = tr(
            "A value is missing. This row ends at column {count}, but must reach column {needed}.",
            count=len(row.cells),
            needed=needed,
        )
    elif not cell:
        cause = tr("A value is missing: the cell is empty.")
    elif number is None:
        cause = tr(
            "“{cell:.20}” is not a finite number. Put one number, such as 1.5, in each cell.",
            cell=cell,
        )
    elif not decimal and with_point(cell) != cell:
        cause = tr(
            "The comma in “{cell:.20}” could be a decimal point or a thousands separator. Write every number in the form 1.5.",
            cell=cell,
        )
    else:
        return number
    raise row.refusal(at, cause)


def _values(body: Sequence[Row], layout: Layout, delimiter: str) -> Array:
    cells = [row.cell(at) for row in body for at in layout.values if at < row.filled]
    decimal, needed = _commas_are_decimal(cells, delimiter), layout.values[-1] + 1
    others = {layout.labels, *(column.at for column in layout.skipped)}
    rows = []
    for row in body:
        rows.append([_value(row, at, needed, decimal=decimal) for at in layout.values])
        if any(row.cell(at) and at not in others for at in range(needed, row.filled)):
            cause = tr(
                "Too many values. This row ends at column {filled}, and the others at column {needed}.",
                filled=row.filled,
                needed=needed,
            )
            raise row.refusal(needed, cause)
        if layout.labels is not None and not any(row.cells[layout.labels : layout.labels + 1]):
            raise row.refusal(layout.labels, tr("The label is missing."))
    if len(layout.values) == 1 and ";" not in delimiter and all("," in cell for cell in cells):
        question = tr(
            "“{cell:.20}” could be one decimal or two numbers. For two numbers, give each its own cell.",
            cell=cells[0],
        )
        reading = {tr("Read as decimals"): {"decimal_comma": True}}
        raise Ambiguous(body[0].refusal(layout.values[0], question), reading)
    return np.array(rows)


def _require_whole_labels(names: Sequence[str], first: Row) -> None:
    """In `犬 1,0,2` the first value may have stuck to its label. In `room 1`, `room 2` it has not."""
    words = [re.sub("[:：=,]", " ", name).rsplit(None, 1) for name in names]
    stuck = all(len(parts) == 2 and is_number(parts[1]) for parts in words)
    if stuck and len({parts[0] for parts in words}) > 1:
        raise first.refusal(
            0,
            tr(
                "The number in “{label:.20}” could be part of the label or a value. If it is a value, put a separator before it; if not, add a header row.",
                label=names[0],
            ),
        )


def parse_matrix(
    content: bytes | str,
    *,
    labels: bool | None = None,
    header: bool | None = None,
    skip_columns: Collection[int] | None = None,
    decimal_comma: bool = False,
) -> LabelledMatrix:
    text = as_text(content)
    grid = grid_of(re.sub(r"(?<=\d)[,，](?=\d)", ".", text) if decimal_comma else text)
    if not (rows := [row for row in grid.rows if row.filled]):
        raise user_error("It is empty. Rows of numbers are needed.")
    if margin := min(next(filter(row.cell, range(row.filled))) for row in rows):
        rows = [replace(row, cells=row.cells[margin:], margin=margin) for row in rows]
    labels = grid.labels if labels is None else labels
    titles, heading, body = split_rows(replace(grid, rows=rows), header)
    above = [plain(" ".join(filter(None, row.cells)), row.line) for row in titles]
    above += [" ".join(filter(None, heading.cells))] if heading else []
    layout = layout_of(heading, body, labels, skip_columns, titled=bool(titles))
    values = _values(body, layout, grid.delimiter)
    beside = [
        tr("column {column} ({cell:.20}, …)", column=margin + column.at + 1, cell=column.cells[0])
        for column in layout.skipped
        if column.cells
    ]
    names = None if layout.labels is None else [row.cells[layout.labels] for row in body]
    if names and all(re.search(r"\S[:：]$", name) for name in names):
        names = [name[:-1] for name in names]
    is_set_apart = grid.delimiter in ("", "\t") and not re.search("[:：]", "".join(names or ()))
    if names and labels is None and not heading and not is_set_apart:
        _require_whole_labels(names, body[0])
    total = names and len(names) > 2 and names[-1].lower() in _TOTALS
    if total and np.allclose(values[:-1].sum(axis=0), values[-1]):
        raise body[-1].refusal(
            0, tr("This looks like a row of totals. It is not a token, so delete it.")
        )
    return LabelledMatrix(names, values, tuple(filter(None, [*grid.skipped, *above, *beside])))


def read_matrix(
    path: str | os.PathLike[str],
    *,
    labels: bool | None = None,
    header: bool | None = None,
    skip_columns: Collection[int] | None = None,
    decimal_comma: bool = False,
) -> LabelledMatrix:
    """A matrix from a text file, with its row labels if it has any. See docs/formats.md.

    `labels` and `header` settle whether a first column, or a first row, of numbers is data.
    `skip_columns` lists the columns to leave out, counted from 1. No other number is then left out.
    With `decimal_comma`, every comma between two digits is a decimal point.
    """
    content = read_small(path)
    labels = None if labels is None else as_switch(labels, "labels")
    header = None if header is None else as_switch(header, "header")
    decimal_comma = as_switch(decimal_comma, "decimal_comma")
    if skip_columns is not None:
        numbers = as_list(skip_columns, "skip_columns", "[1, 3]")
        skip_columns = [as_whole(number, "skip_columns", 1) for number in numbers]
    try:
        return parse_matrix(
            content,
            labels=labels,
            header=header,
            skip_columns=skip_columns,
            decimal_comma=decimal_comma,
        )
    except ValueError as error:
        raise ValueError(f"{os.fspath(path)}: {error}") from None
