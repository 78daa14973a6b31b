"""Which rows of a grid are titles or a header, and which are its body."""

import re
from collections.abc import Sequence
from dataclasses import replace
from statistics import mode

from ..language import tr
from .cells import Grid, Row, counts, is_number, is_value, is_word, stands_apart, whole_numbers
from .columns import TOKEN_HEADING
from .readings import Ambiguous


def _top(rows: Sequence[Row], *, spaced: bool) -> int:
    """Where the table starts: at the first row as wide as those that hold numbers."""
    if not (numeric := [row for row in reversed(rows) if any(map(is_value, row.cells))]):
        raise rows[-1].refusal(min(1, rows[-1].filled - 1), tr("No row of numbers was found."))
    filled, reach = mode(row.filled for row in numeric), mode(row.reach for row in numeric)

    def belongs(row: Row) -> bool:
        if " ".join(row.cells).startswith("# ") and is_number(numeric[0].cell(0)):
            return False  # a comment, as numpy writes it
        if row.reach or not any(map(is_word, row.cells)):
            return row.filled >= reach
        # Between spaces, a sentence falls into as many cells as it has words.
        return row.filled == filled if spaced else row.filled >= reach

    return next((at for at, row in enumerate(rows) if belongs(row)), 0)


def _is_data(title: Row, first: Row) -> bool:
    """Whether a short row above a table without a header is a row of it that went wrong."""
    words = re.split(r"[\s,，、;:=()（）\[\]［］「」]", " ".join(title.cells))
    padded = len(title.cells) >= first.filled > 1 and title.line + 1 == first.line
    lacks_values = padded and not is_number(first.cell(0))
    comment = words[0] == "#"
    return not comment and bool(title.reach or sum(map(is_value, words)) > 1 or lacks_values)


def _is_header(first: Row, rest: Sequence[Row], *, ruled: bool, is_top: bool) -> bool:
    """Judged by the cells that stand over numbers.

    `ruled` says that a line is drawn under them, and `is_top` that no row above looks like values.
    """
    columns = [at for at in range(first.filled) if any(is_number(row.cell(at)) for row in rest[:9])]
    worded = [at for at in columns if any(is_word(row.cell(at)) for row in rest[:9])]
    cornered = not first.cell(0) and all(row.cell(0) for row in rest)
    columns = [at for at in columns if at not in worded and (at or not cornered)] or columns
    names = [first.cell(at) for at in columns]
    others = [first.cell(at) for at in range(first.filled) if at not in columns]
    below = [row.cell(at) for row in rest for at in columns]
    named = any(map(is_word, names)) if names else not any(map(is_value, others))
    if not first.reach and (cornered or ruled or named):
        return True
    hinted = any(map(TOKEN_HEADING.fullmatch, others))
    apart = stands_apart(names, below)
    if cornered and (apart or counts(names) or named):
        return True  # as data, the row would have no label
    if ruled and (apart or (counts(names) and (hinted or not others))):
        return True
    odd = [at for at in columns if first.cell(at) and not is_number(first.cell(at))]
    if first.reach and not named:
        odd = []  # as in 1, 0, #DIV/0!, which is refused as a value
    # Nothing has proved it a header. It is data, unless one of these puts that in doubt.
    doubts = {
        "a line is drawn under it": ruled,
        "its numbers are unlike those below": apart,
        "it is 0, 1, as pandas heads two columns": names == ["0", "1"] and is_top,
        "it has a heading such as token": hinted,
        "it has a word over a column of numbers": bool(odd),
        "it has whole numbers after a blank corner": cornered and whole_numbers(names),
    }
    if not any(doubts.values()):
        return False
    at = next(iter(odd), 0)
    question = tr(
        "The row with “{cell:.20}” could be a header or values.",
        cell=first.cell(at) or first.cell(1),
    )
    raise Ambiguous(
        first.refusal(at, question),
        {tr("Read as a header"): {"header": True}, tr("Read as values"): {"header": False}},
    )


def _commented_header(title: Row, first: Row) -> Row | None:
    """numpy writes its header as a comment, such as `# x1,x2`."""
    names = [name for cell in title.cells if (name := cell.removeprefix("#").strip())]
    fits = title.cell(0).startswith("#") and len(names) == first.filled == first.reach
    return replace(title, cells=names) if fits and all(map(is_number, first.cells)) else None


def split_rows(grid: Grid, header: bool | None) -> tuple[list[Row], Row | None, list[Row]]:
    """The titles, the header and the body."""
    top = _top(grid.rows, spaced=grid.delimiter == " ") if grid.header is None else 0
    titles, (first, *rest) = grid.rows[:top], grid.rows[top:]
    if titles and first.reach and titles[-1].filled == first.filled - 1:
        above = titles[-1]  # R writes a header with no cell above the row names
        numbered = above.cell(0) == "[,1]" or (counts(above.cells) and is_word(first.cell(0)))
        if above.quoted or numbered:
            return titles[:-1], replace(above, cells=["", *above.cells]), [first, *rest]
    if header is None and titles and (comment := _commented_header(titles[-1], first)):
        return titles[:-1], comment, [first, *rest]
    start = next((at for at, title in enumerate(titles) if _is_data(title, first)), top)
    if header is None and rest and grid.header is not False and not (grid.marked and first.reach):
        header = _is_header(first, rest, ruled=bool(grid.header), is_top=start == top)
    data_above = any(sum(map(is_number, title.cells)) > 1 for title in titles)
    if rest and header and not data_above:
        return titles, first, rest
    return grid.rows[:start], None, grid.rows[start:]
