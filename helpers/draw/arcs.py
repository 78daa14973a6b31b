"""A sentence with arcs from one word, over the grid that says the same."""

from collections.abc import Sequence

from ..language import tr
from .palette import word_colour
from .pen import Pen, centres, describe_shares
from .table import Cell
from .text import clipped


def arcs_and_grid(pen: Pen, row: int, tones: Sequence[str] = ()) -> None:
    """Draws the table A. Each word heads its column, and the followed word's row is framed."""
    table = pen.tables["A"]
    names, queries = table.headings, table.rows or ()
    left = 24  # the rows' names stand to the left of this
    places, pitch = centres(len(names), left), (100 - left) / len(names)
    base = 5.2 if len(names) <= 6 else 4.4
    for j, x in enumerate(places):
        tone = tones[j] if tones else word_colour(j)
        pen.arc(places[row], x, base, base, tone, Cell("A", row, j))
    y = pen.words(names, base, row, left=left, tones=tones) + 0.4
    high = max(1.15, min(3.4, 15 / len(queries)))
    for i, name in enumerate(queries):
        top = y + i * high
        tone = "" if i == row else "soft"
        pen.text(left - 1.5, top + high / 2, clipped(name, 78), tone, "end", bold=i == row)
        for j, x in enumerate(places):
            cell = Cell("A", i, j)
            digits = len(names) <= 8 or pen.value(cell) >= 0.1
            pen.heat(cell, (x - 0.48 * pitch, top + 0.04, 0.96 * pitch, high - 0.08), digits=digits)
    frame = 'rx="4" stroke="currentColor" stroke-width="3" pointer-events="none"'
    pen.box(left, y + row * high, 100 - left, high, "", 0, frame)
    y += len(queries) * high
    pen.text(100, y + 0.9, tr("行が見る側。枠の行の重みが、弧の太さです"), "soft", "end")
    pen.height = y + 1.6
    pen.alt = tr(
        "「{word}」から各語への弧と、全部の重みの格子。取り分は {shares} です。",
        word=queries[row],
        shares=describe_shares(names, table.values[row].tolist()),
    )
