"""The short key: one line for each student, as a page and as a CSV."""

import csv
import io
from collections.abc import Iterable, Sequence

from ..language import tr
from ..maths.rounding import fixed
from ..maths.scene import Scene
from .by_hand import drift, tables_of
from .paper import document, page
from .problems import problem

_LINES = 45  # to a page
_WIDTHS = {"A": 3, "Z": 2}
_ENTRIES = [(name, i, j) for name, width in _WIDTHS.items() for i in range(3) for j in range(width)]
_STYLE = """
p { font-size: 8pt }
table { width: 100%; font-size: 8pt; white-space: nowrap }
td, th { padding: 0 2px !important } thead th { font-size: 8pt }
tbody td { height: 5mm; border: 0; border-bottom: 1px solid #bbb; text-align: right }
td:nth-child(2) { font: 7pt monospace } td:is(:nth-child(2), :nth-child(3)) { text-align: center }
td:nth-child(4), td:nth-child(13) { border-left: 2px solid }
td:is(:nth-child(7), :nth-child(10), :nth-child(15), :nth-child(17)) { border-left: 1px solid #555 }
"""


def about_rounding(scenes: Iterable[Scene]) -> str:
    """How far from the key a careful student can be, on any of these sheets."""
    worked = [tables_of(scene) for scene in scenes]

    def limit(name: str, places: int) -> str:
        return fixed(max(drift(tables[name], places) for tables in worked), places)

    return tr(
        "Answers that round along the way, such as taking 1.41 for √2, are right too. They can be off by up to {S} in S, {A} in A and {Z} in Z.",
        S=limit("S", 2),
        A=limit("A", 3),
        Z=limit("Z", 2),
    )


def _first_headings() -> list[str]:
    return ["No.", tr("Worksheet code"), tr("it →")]


def _line(number: int, code: str) -> list[str]:
    scene = problem(code)
    steps = scene.steps()
    values = [fixed(getattr(steps, name)[i, j], 3) for name, i, j in _ENTRIES]
    return [str(number), code, scene.tokens[steps.A[2].argmax()], *values]


def _as_html(lines: Sequence[list[str]], rounding: str) -> bytes:
    head = "".join(f"<th>{name}</th>" for name in _first_headings()) + "".join(
        f'<th colspan="{width}">' + tr("{name}, row {row}", name=name, row=row) + "</th>"
        for name, width in _WIDTHS.items()
        for row in (1, 2, 3)
    )
    rows = [f"<tr><td>{'</td><td>'.join(line)}</td></tr>" for line in lines]
    tables = (
        f"<table><thead><tr>{head}</tr></thead><tbody>{''.join(rows[start : start + _LINES])}</tbody></table>"
        for start in range(0, len(rows), _LINES)
    )
    pages = (page(tr("Marking sheet"), "", f"<p>{rounding}</p>{table}") for table in tables)
    return document(tr("Marking sheet"), pages, _STYLE)


def _as_csv(lines: Sequence[list[str]]) -> bytes:
    header = [
        *_first_headings(),
        *(
            tr("{name} row {row} col {column}", name=name, row=i + 1, column=j + 1)
            for name, i, j in _ENTRIES
        ),
    ]
    text = io.StringIO()
    csv.writer(text).writerows([header, *lines])
    return text.getvalue().encode("utf-8-sig")  # Excel reads UTF-8 only after a byte order mark


def marking_files(codes: Sequence[str]) -> dict[str, bytes]:
    lines = [_line(number, code) for number, code in enumerate(codes, 1)]
    rounding = about_rounding(map(problem, codes))
    return {"marking.html": _as_html(lines, rounding), "marking.csv": _as_csv(lines)}
