"""A lab's tables for documents and programs (LaTeX, numpy)."""

from collections.abc import Iterator, Sequence

from ..draw.table import Table
from ..draw.text import text_width

_TEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "\n": " "}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    | {"ᵀ": r"\textsuperscript{T}", "√": r"\ensuremath{\surd}"}
)


_LINE = 335  # points: a little less than the text of article, the narrowest of the usual classes


def _text(words: str) -> str:
    return rf"\text{{{words.translate(_TEX)}}}"


def _parts(widths: Sequence[float], room: float) -> list[slice]:
    """Runs of columns that each fit on a line."""
    starts, used = [0], 0.0
    for at, width in enumerate(widths):
        if used and used + width > room:
            starts, used = [*starts, at], 0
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
