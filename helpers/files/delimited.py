"""Tables whose cells have a tab, a semicolon, a comma or spaces between them."""

import re
from collections.abc import Iterator, Sequence
from itertools import compress, pairwise

from ..language import user_error
from .cells import VECTOR, Grid, Row, is_number, spread

_STARTS = r"[-+−－ー.．]?[.．]?\d"  # the start of a number
_GROUPED = re.compile(rf'(?<![^\s,;])"[^"]*+"|{VECTOR}')


def sample(text: str) -> list[str]:
    """The last lines that have a number, other than as in x1 or 3回. Any title is at the top."""
    number = re.compile(r"(?<![^\Wー])\d++(?![^\WeE])")
    return [line.strip() for line in text.split("\n") if number.search(line)][-50:]


def mostly(pattern: str, lines: Sequence[str]) -> bool:
    """Whether most of the lines match. The last line breaks a tie."""
    votes = [re.search(pattern, line) is not None for line in lines]
    return 2 * sum(votes) + any(votes[-1:]) > len(votes)


def _marks(text: str) -> str:
    """What stands between the cells. A token such as `,` is on too few lines to count."""
    lines = [_GROUPED.sub("0", line) for line in sample(text)]
    two_numbers = rf"(?:^|\s){_STARTS}[\d.,。．]*+(?<!,)[^\S\t]++{_STARTS}[^\s;]*+(?:\s|$)"
    if mostly("\t", lines) or not lines:
        return "\t"
    if mostly(two_numbers, lines) and not mostly(r"\d ?[;；]|,.*\d, ", lines):
        return " "
    for family in (";；", ",，、"):
        beside = [rf"\d\s*+{mark}|.{mark}\s*+{_STARTS}" for mark in family]
        ending = any(re.search(rf"\d[{family}]$", line) for line in lines)
        if mostly("|".join(beside), lines) or ending:
            used = (any(re.search(pattern, line) for line in lines) for pattern in beside)
            return "".join(compress(family, used))
    return " "


def _unquoted(quoted: str | None, bare: str) -> str:
    return bare.strip(" ") if quoted is None else quoted.replace('""', '"')


def _separated(text: str, marks: str) -> Iterator[Row]:
    """The csv module would let a token `"` swallow the lines down to the next `"`. Here a
    quoted cell may hold line ends or delimiters, but not both."""
    quoted = rf'"((?>(?:[^"\n]|"")*)|(?>(?:[^"{marks}]|"")*))" *+'
    pattern = re.compile(rf" *+(?:{quoted}|([^{marks}\n]*+))([{marks}\n])")
    line, found = 1, []
    for cell in pattern.finditer(f"{text}\n"):
        found.append(cell)
        if cell[3] == "\n":
            if any(cells := [_unquoted(match[1], match[2]) for match in found]):
                yield Row(line, spread(cells), quoted=all(match[1] is not None for match in found))
            line, found = line + sum(match[0].count("\n") for match in found), []


def _blank_under(line: str, other: str) -> bool:
    """Whether the lines stand in columns, and one has a gap where the other has a number."""
    spans, other_spans = (
        [word.span() for word in re.finditer(r"\S+", text) if is_number(word[0])]
        for text in (line, other)
    )
    aligned = any(
        {span[side] for span in spans} & {span[side] for span in other_spans} for side in (0, 1)
    )
    first, last = len(line) - len(line.lstrip()), len(line.rstrip())
    return aligned and any(
        first < a < last and line[a - 1 : b + 1].isspace() for a, b in other_spans
    )


def _spaced(text: str) -> Iterator[Row]:
    lines = text.split("\n")
    for at, (line, below) in enumerate(zip(lines, [*lines[1:], ""], strict=True), 1):
        if not line:
            continue
        for gapped, other, number in ((line, below, at), (below, line, at + 1)):
            if "   " in gapped and _blank_under(gapped, other):
                raise user_error("Line {line}: a column has a blank in it.", line=number)
        found = list(re.finditer(r'"((?>(?:[^"]|"")*))"(?!\S)|(\S+)', line))
        cells = [_unquoted(match[1], match[2]) for match in found]
        yield Row(at, cells, quoted=all(match[1] is not None for match in found))


def _printed_frame(text: str) -> Grid | None:
    """pandas and R print row names on the left with nothing above them, and align the rest right."""
    lines = [(at, line.rstrip()) for at, line in enumerate(text.split("\n"), 1) if line.strip()]
    if len(lines) < 2:
        return None
    header = lines[0][1]
    indent = len(header) - len(header.lstrip(" "))
    # The name of the index has a line of its own.
    name = [lines.pop(1)[1]] if len(lines) > 2 and len(lines[1][1]) < indent else []
    if any(len(line) != len(header) for _, line in lines) or lines[1][1].startswith(" " * indent):
        return None
    # The row names end at the first gap of two spaces, or else at the last gap before the header.
    blank = "".join(max(line[at] for _, line in lines) for at in range(indent))
    gap = blank.find("  ") if "  " in blank else max(blank.rfind(" "), 0)
    ends = [{word.end() for word in re.finditer(r"\S+", line)} for _, line in lines]
    cuts = list(pairwise([0, gap, *sorted(set.intersection(*ends))]))
    rows = [Row(at, [line[start:end].strip() for start, end in cuts]) for at, line in lines]
    crowded = any(re.search(r"\d +-?\d", cell) for row in rows[1:] for cell in row.cells[1:])
    named = all(row.cell(0) for row in rows[1:])
    return Grid(rows, " ", skipped=name) if named and not crowded else None


def delimited(text: str) -> Grid:
    marks = _marks(text)
    if marks == " ":
        return _printed_frame(text) or Grid(list(_spaced(text)), marks)
    return Grid(list(_separated(text, marks)), marks)
