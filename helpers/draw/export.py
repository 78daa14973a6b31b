"""A lab's tables for documents and programs (LaTeX, numpy)."""

from collections.abc import Sequence

from .table import Table

_TEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "\n": " "}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    | {"ᵀ": r"\textsuperscript{T}", "√": r"\ensuremath{\surd}"}
)


def as_latex(tables: Sequence[Table]) -> str:
    """One labelled array each, with the digits on screen. Needs amsmath and a Japanese class."""

    def text(words: str) -> str:
        return rf"\text{{{words.translate(_TEX)}}}"

    blocks = []
    for table in tables:
        labels = table.rows or [""] * len(table.values)
        rows = [" & ".join(["", *map(text, table.headings)]) + r" \\ \hline"]
        for name, row in zip(labels, table.texts, strict=True):
            rows.append(" & ".join([text(name), *row]).replace("& −∞", r"& -\infty") + r" \\")
        start = rf"\[ {text(table.title)}\quad \begin{{array}}{{l|{'r' * len(table.headings)}}}"
        blocks.append("\n".join([start, *rows, r"\end{array} \]"]))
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
