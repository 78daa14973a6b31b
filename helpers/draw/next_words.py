"""What the two labs that predict a word share: where the last word looks, and the words' chances."""

from collections.abc import Callable, Sequence

import numpy as np

from ..formula import Array
from ..language import N_, tr
from .pen import ROW, Pen, centres, describe_shares
from .table import Cell, Formula, Table
from .text import clipped

CELL_NAME = N_("{row}の{column}")
_DASHED = 'stroke="currentColor" stroke-dasharray="4 3" pointer-events="none"'


def column_table(
    key: str,
    title: str,
    values: Array,
    rows: Sequence[str],
    heading: str,
    explain: Callable[[int, int], Formula],
    *,
    shares: bool = False,
) -> Table:
    """A row of numbers stood on end, so that a bar can go beside each word."""
    return Table(
        key,
        title,
        values[:, None],
        rows=rows,
        columns=[heading],
        tab=heading,
        called=CELL_NAME,
        explain=explain,
        places=3 if shares else 2,
        width=5 if shares else 6,
        heat=shares,
    )


def temperature_table(temperature: float) -> Table:
    return Table("T", tr("温度"), np.array([[temperature]]), columns=[tr("温度")])


def logits_table(
    words: Sequence[str], logits: Array, temperature: float, explain_logit: Callable[[int], Formula]
) -> Table:
    """Each word's logit, and that divided by the temperature."""

    def explain(i: int, j: int) -> Formula:
        if j == 0:
            return explain_logit(i)
        return Formula(
            [[Cell("points", i, 0), " / ", Cell("T", 0, 0)]], tr("点数を温度で割ります。")
        )

    return Table(
        "points",
        tr("語の点数"),
        np.column_stack([logits, logits / temperature]),
        rows=words,
        columns=[tr("点数"), tr("点数 ÷ 温度")],
        tab=tr("点数"),
        called=CELL_NAME,
        explain=explain,
    )


def draw_prompt(pen: Pen, title: str, chosen: int | None = None) -> float:
    """The prompt with arcs from its last word. Returns the y where it ends.

    With `chosen`, that word is framed, and the reader can press another.
    """
    words = pen.tables["A"].rows or ()
    places = centres(len(words))
    top, width = 5.4, min(94 / len(words), 24)
    pen.text(0, 0.6, title, "q", "start", bold=True)
    for i, x in enumerate(places):
        pen.arc(places[-1], x, top, top - 1.8, "q", Cell("A", i, 0))
    tones = ["soft"] * (len(words) - 1) + ["q"]
    y = pen.words(words, top, tones=tones, press=chosen is not None)
    if chosen is not None:
        frame = f'rx="10" stroke-width="2" {_DASHED}'
        pen.box(places[chosen] - width / 2, top, width, y - top, "k", 0, frame)
    for i, x in enumerate(places):
        pen.bar(Cell("A", i, 0), x, y + 0.3, width, "q", places=2)
    return y + ROW + 1.6


def draw_chances(
    pen: Pen, y: float, rows: Sequence[int], bold: int = 0, before: Sequence[float] = ()
) -> None:
    """A bar for each of these rows of the chances, and a dashed frame for what it was `before`."""
    weights, chances = pen.tables["A"], pen.tables["chances"]
    names = chances.rows or ()
    pen.text(0, y, tr("次に来る語"), "z", "start", bold=True)
    for line, i in enumerate(rows):
        top = y + 0.8 + 1.95 * line
        pen.text(26, top + ROW / 2, clipped(names[i], 84), anchor="end", bold=i == bold)
        pen.bar(Cell("chances", i, 0), 64, top, 72, "z")
        if before:
            pen.box(28, top, 72 * before[line], ROW, "", 0, _DASHED)
    pen.height = y + 0.8 + 1.95 * len(rows)
    pen.alt = tr(
        "最後の語が見るところは {shares}。次に来る語は {chances}。",
        shares=describe_shares(weights.rows or (), weights.values[:, 0].tolist()),
        chances=describe_shares(names, chances.values[:, 0].tolist()),
    )
