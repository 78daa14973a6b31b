"""A lab's tables for documents, programs and slides: as LaTeX, as numpy and as SVG."""

from collections.abc import Iterator, Sequence

from ..draw.palette import shade
from ..draw.pen import ROW, Pen
from ..draw.sheet import Sheet
from ..draw.table import Table
from ..draw.text import text_width

_TEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "\n": " "}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    | {"ᵀ": r"\textsuperscript{T}", "√": r"\ensuremath{\surd}"}
)


_EDGE = 'stroke="#bbb"'
_LINE = 335  # points: a little less than the text of article, the narrowest of the usual classes


def _text(words: str) -> str:
    return rf"\text{{{words.translate(_TEX)}}}"


def _parts(widths: Sequence[float], room: float) -> list[slice]:
    """Runs of columns that each fit on a line."""
    starts, used = [0], 0.0
    for column, width in enumerate(widths):
        if used and used + width > room:
            starts.append(column)
            used = 0
        used += width
    return list(map(slice, starts, [*starts[1:], len(widths)]))


def _arrays(table: Table) -> Iterator[str]:
    labels, headings = table.short_labels(160)
    columns = zip(headings, *table.texts, strict=True)
    widths = [max(text_width(cell, 10) for cell in column) + 10 for column in columns]
    for part in _parts(widths, _LINE - max(text_width(label, 10) for label in labels) - 10):
        rows = [" & ".join(["", *map(_text, headings[part])]) + r" \\ \hline"]
        for label, row in zip(labels, table.texts, strict=True):
            rows.append(
                " & ".join([_text(label), *row[part]]).replace("& −∞", r"& -\infty") + r" \\"
            )
        start = rf"\[ \begin{{array}}{{l|{'r' * len(headings[part])}}}"
        yield "\n".join([start, *rows, r"\end{array} \]"])


def as_latex(tables: Sequence[Table]) -> str:
    """Titled arrays with the digits on screen, a wide one in parts. Needs amsmath."""
    blocks = (
        "\n".join([rf"\noindent {table.title.translate(_TEX)}", *_arrays(table)])
        for table in tables
    )
    return "\n\n".join(blocks) + "\n"


def as_numpy(tables: Sequence[Table]) -> str:
    """Python source that defines each table under its key, at full precision."""
    blocks = ["import numpy as np"]
    for table in tables:
        rows = "".join(f"    {row!r},\n" for row in (table.values + 0.0).tolist()).replace(
            "inf", "np.inf"
        )
        labels = f" {list(table.rows)!r}" if table.rows else ""
        blocks.append(
            f"# {' '.join(table.title.split())}{labels}\n{table.key} = np.array([\n{rows}])"
        )
    return "\n\n".join(blocks) + "\n"


def _widths(table: Table) -> tuple[float, float, float]:
    """In em: of the row labels, of a cell, and of the whole table with its title."""
    labels, headings = table.short_labels(160)
    first = max(text_width(label, 1) for label in labels) + 0.5
    texts = [*headings, *(text for row in table.texts for text in row)]
    cell = max(3, *(text_width(text, 1) + 0.7 for text in texts))
    return first, cell, max(first + cell * len(headings), text_width(table.title, 1)) + 2


def _draw_table(pen: Pen, table: Table, left: float, top: float) -> None:
    across = 100 / pen.square  # the pen's units to an em
    labels, headings = table.short_labels(160)
    first, cell, _ = _widths(table)
    pen.text(across * left, top, table.title, anchor="start", bold=True)
    for i, label in enumerate(labels):
        pen.text(across * left, top + (i + 2) * ROW, label, anchor="start")
    for j, heading in enumerate(headings):
        x = left + first + (j + 0.5) * cell
        pen.text(across * x, top + ROW, heading)
        for i, texts in enumerate(table.texts):
            y = top + (i + 2) * ROW
            paper = shade(table.values[i, j]) if table.heat else "#fff"
            pen.box(across * (x - cell / 2), y - ROW / 2, across * cell, ROW, paper, 1, _EDGE)
            pen.text(across * x, y, texts[j])


def as_svg(sheet: Sheet) -> str:
    """The inputs on the first line, and then the results, four to a line."""
    inputs = [table for table in sheet.unlisted if table.explain is None]
    results = [sheet.results[first : first + 4] for first in range(0, len(sheet.results), 4)]
    lines = [inputs, *results] if inputs else results
    width = max(sum(_widths(table)[2] for table in line) for line in lines)
    pen = Pen(sheet.tables, to_file=True, square=max(width, text_width(sheet.headline, 1)))
    for line in lines:
        left = 0.0
        for table in line:
            _draw_table(pen, table, left, pen.height + 0.5)
            left += _widths(table)[2]
        pen.height += (max(len(table.values) for table in line) + 2.5) * ROW
    return pen.as_file(sheet.headline)
