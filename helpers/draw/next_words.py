"""What the two labs that predict a word share: where the last word looks, and the words' chances."""

from collections.abc import Callable, Collection, Sequence

import numpy as np

from ..formula import Array
from ..language import N_, tr
from .pen import ROW, Pen, describe_shares
from .running_text import looking_sentence
from .table import Cell, Formula, Table

CELL_NAME = N_("{column} of “{row}”")
PITCH = 1.9  # em, from one bar to the next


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
    return Table("T", tr("Temperature"), np.array([[temperature]]), columns=[tr("Temperature")])


def logits_table(
    words: Sequence[str], logits: Array, temperature: float, explain_logit: Callable[[int], Formula]
) -> Table:
    """Each word's logit, and that divided by the temperature."""

    def explain(i: int, j: int) -> Formula:
        if j == 0:
            return explain_logit(i)
        return Formula(
            [[Cell("points", i, 0), " / ", Cell("T", 0, 0)]],
            tr("The logit divided by the temperature."),
        )

    return Table(
        "points",
        tr("Logit of each word"),
        np.column_stack([logits, logits / temperature]),
        rows=words,
        columns=[tr("Logit"), tr("Logit ÷ temp.")],
        tab=tr("Logit"),
        called=CELL_NAME,
        explain=explain,
    )


def draw_prompt(
    pen: Pen,
    y: float,
    title: str,
    pieces: Sequence[str],
    *,
    joined: Collection[int] = (),
    tone: str = "q",
) -> float:
    """The prompt, where its last word looks, and any piece written after it. Returns the y of the end."""
    pen.text(0, y + 0.6, title, tone, "start", bold=True)
    weights = [Cell("A", i, 0) for i in range(len(pen.tables["A"].values))]
    return looking_sentence(
        pen, y + 1.3, pieces, weights, len(weights) - 1, joined=joined, tone=tone
    )


def draw_chances(
    pen: Pen,
    y: float,
    bold: int = 0,
    before: Sequence[float] = (),
    legend: str = "",
    tone: str = "z",
) -> None:
    """A bar for each of the chances, and a dashed line under it for what it was `before`."""
    weights, chances = pen.tables["A"], pen.tables["chances"]
    names = chances.rows or ()
    pen.text(0, y + 0.6, tr("What comes next"), tone, "start", bold=True)
    pen.text(100, y + 0.6, legend if any(before) else "", "soft", "end")
    for i, name in enumerate(names):
        top = y + 1.4 + PITCH * i
        pen.text(26, top + ROW / 2, name, anchor="end", bold=i == bold, width=26)
        pen.bar(Cell("chances", i, 0), 64, top, 72, tone)
        if before:
            under = [(28 + 72 * end, top + ROW) for end in (0, before[i])]
            pen.line(under, "", 0.18, 'stroke-dasharray="4 3"')
    pen.height = y + 1.4 + PITCH * len(names)
    pen.alt = tr(
        "The last word looks at {shares}. Next comes {chances}.",
        shares=describe_shares(weights.rows or (), weights.values[:, 0].tolist()),
        chances=describe_shares(names, chances.values[:, 0].tolist()),
    )
