"""Read a matrix as people save or paste it. What is ambiguous is refused, never guessed."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..maths.checks import Array
from .cells import Row, decoded, is_number, split, with_point
from .disk import read_small
from .typed import number_or_none

_CORNERS = {
    "",
    "token",
    "tokens",
    "word",
    "label",
    "name",
    "index",
    "id",
    "トークン",
    "単語",
    "語",
    "ラベル",
    "名前",
}
_FAILED = re.compile(
    r"#\S+[!?]|#N/A|#+|[+-]?(nan|inf|infinity|∞)|n/?a|<na>|null|none|-|[+-]?[\d.]+e\+?\d+", re.I
)
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,，]\d{3}")
_TOTALS = {"合計", "総計", "計", "total", "sum"}
_ADD_HEADER = "「トークン,x1,x2」のような文字の見出し行を付けるか、read_matrix に {}=True か False を渡してください。"


@dataclass(frozen=True, eq=False)
class LabelledMatrix:
    labels: list[str] | None
    values: Array


def _refusal(row: Row, column: int, cause: str) -> ValueError:
    return ValueError(f"{row.line} 行目 {row.margin + column + 1} 列目: {cause}")


def _filled(row: Row) -> int:
    """The row's width without its empty trailing cells."""
    return max(at for at, cell in enumerate(row.cells, 1) if cell.strip())


def _is_words(row: Row) -> bool:
    """A title or a header. A row of #N/A is data that went wrong, and is not skipped."""
    return not any(
        is_number(cell) or _FAILED.fullmatch(cell.strip()) for cell in row.cells[1:]
    ) and not is_number(row.cells[0])


def _counts_from(cells: Sequence[str], *starts: int) -> bool:
    numbers = [number_or_none(cell) if cell.strip().isdigit() else None for cell in cells]
    return any(numbers == list(range(start, start + len(cells))) for start in starts)


def _numbered_header(first: Row, body: Sequence[Row]) -> Row | None:
    """`first`, if it only numbers the columns, as spreadsheets and pandas do."""
    cells, width = first.cells[: _filled(first)], _filled(body[0])
    if cells[0].strip().lower() in _CORNERS and len(cells) > 1 and _counts_from(cells[1:], 0, 1):
        return first
    leading = [row.cells[0] for row in body]
    indexed = not any(map(is_number, leading)) or (
        _counts_from(leading, 0) and _counts_from(cells, 0)
    )
    if len(cells) == width - 1 and indexed and _counts_from(cells, 0, 1):
        return Row(first.line, ["", *cells])
    if len(cells) == width > 1 and _counts_from(cells, 0):
        values = [cell.strip() for row in body for cell in row.cells[:width]]
        floats = all("." in cell for cell in values)
        if floats and any(cell.endswith(".0") for cell in values):
            return first
        if floats or width > 2:
            raise _refusal(
                first,
                0,
                "0, 1, … が列の番号なのか値なのか、区別できません。" + _ADD_HEADER.format("header"),
            )
    return None


def _header_and_body(
    rows: list[Row], header: bool | None, spaced: bool
) -> tuple[Row | None, list[Row]]:
    numeric = [row for row in rows if not _is_words(row)] or rows
    width = Counter(map(_filled, reversed(numeric))).most_common(1)[0][0]
    start, heading = 0, None
    for at, row in enumerate(rows):
        if _is_words(row):
            start, heading = (
                at + 1,
                row if _filled(row) > 1 and _filled(row) >= width - 1 else heading,
            )
        elif _filled(row) >= width or not any(
            _is_words(later) and _filled(later) == width for later in rows[at : at + 5]
        ):
            break  # otherwise it is a title with a number in it, above a header
    body = rows[start:]
    if not body:
        raise _refusal(rows[-1], min(1, _filled(rows[-1]) - 1), "数の並んだ行が見つかりません。")
    if heading and (_filled(heading) == width or (_filled(heading) > width and not spaced)):
        return heading, body
    if (
        header is not False
        and len(body) > 1
        and (numbered := body[0] if header else _numbered_header(body[0], body[1:]))
    ):
        return numbered, body[1:]
    return None, body


def _has_labels(heading: Row | None, body: Sequence[Row]) -> bool:
    if heading and heading.cells[0].strip().lower() in _CORNERS:
        return True
    words = [row for row in body if row.cells[0].strip() and not is_number(row.cells[0])]
    if all(_FAILED.fullmatch(row.cells[0].strip()) for row in words):
        stems = (
            [re.sub(r"[\d#\s]", "", cell) for cell in heading.cells[: _filled(heading)]]
            if heading
            else []
        )
        if not (len(stems) > 2 and len(set(stems[1:])) == 1 and stems[0] != stems[1]):
            return False
        words = list(body[:1])  # a column headed unlike the others, yet full of numbers
    elif 2 * len(words) > sum(bool(row.cells[0].strip()) for row in body):
        return True
    cause = f"「{words[0].cells[0]:.20}」の列がラベルなのか値なのか、区別できません。"
    raise _refusal(words[0], 0, cause + _ADD_HEADER.format("labels"))


def _values(body: Sequence[Row], columns: range, delimiter: str) -> Array:
    cells = [cell.strip() for row in body for cell in row.cells[columns.start : columns.stop]]
    commas = [cell for cell in cells if with_point(cell) != cell and is_number(cell)]
    doubtful = any(map(_THOUSANDS.fullmatch, cells))  # 1,234 or 1.234
    settled = delimiter[0] == ";" or not all(map(_THOUSANDS.fullmatch, commas))
    decimal = not doubtful or (settled and not any("." in cell for cell in cells))
    values = []
    for row in body:
        for column in columns:
            cell = row.cells[column].strip() if column < len(row.cells) else None
            if not cell:
                count = (
                    f"この行は {len(row.cells)} 列で、{columns.stop} 列必要です。"
                    if cell is None
                    else "空欄です。"
                )
                raise _refusal(row, column, f"値がありません。{count}")
            if not is_number(cell):
                raise _refusal(row, column, f"「{cell:.20}」は、有限の数として読めません。")
            if with_point(cell) != cell and not decimal:
                raise _refusal(
                    row,
                    column,
                    f"「{cell}」のカンマが小数点なのか桁区切りなのか、区別できません。1.5 の形にそろえてください。",
                )
            values.append(number_or_none(with_point(cell)))
        if _filled(row) > columns.stop:
            raise _refusal(
                row,
                columns.stop,
                f"値が多すぎます。この行は {_filled(row)} 列で、ほかの行は {columns.stop} 列です。",
            )
    return np.array(values, float).reshape(len(body), -1)


def parse_matrix(
    content: bytes, *, labels: bool | None = None, header: bool | None = None
) -> LabelledMatrix:
    rows, delimiter = split(decoded(content))
    if not rows:
        raise ValueError("ファイルが空です。数の並んだ行が必要です。")
    margin = min(next(at for at, cell in enumerate(row.cells) if cell.strip()) for row in rows)
    heading, body = _header_and_body(
        [Row(row.line, row.cells[margin:], margin) for row in rows], header, delimiter == " "
    )
    if labels is None:
        labels = _has_labels(heading, body)
    width = _filled(heading) if heading else Counter(map(_filled, body)).most_common(1)[0][0]
    if labels and (blank := [row for row in body if not row.cells[0]]):
        raise _refusal(blank[0], 0, "ラベルがありません。")
    values = _values(body, range(int(labels), max(width, labels + 1)), delimiter)
    if (
        len(body) > 2
        and body[-1].cells[0].lower() in _TOTALS
        and np.allclose(values[:-1].sum(axis=0), values[-1])
    ):
        raise _refusal(
            body[-1], 0, "合計の行のようです。トークンではないので、この行を消してください。"
        )
    return LabelledMatrix([row.cells[0] for row in body] if labels else None, values)


def read_matrix(
    path: str | os.PathLike[str], *, labels: bool | None = None, header: bool | None = None
) -> LabelledMatrix:
    """A matrix from a text file, with its row labels if it has any. See docs/files.md.

    `labels` and `header` settle whether a first column, or a first row, of numbers is data.
    """
    content = read_small(path)
    try:
        return parse_matrix(content, labels=labels, header=header)
    except ValueError as error:
        raise ValueError(f"{os.fspath(path)}: {error}") from None
