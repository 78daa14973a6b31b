"""8.9: how the number of heads divides d_model."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..draw.pen import ROW, Pen, centres
from ..draw.sheet import Sheet, Step, View
from ..draw.table import Cell, Formula, Table
from ..labkit.cards import Card, Question, trend
from ..labkit.parts.controls import Number
from ..labkit.parts.quiz import Cards
from ..labkit.parts.toolbar import Preset, Presets
from ..labkit.spec import LabSpec
from ..language import tr, user_error

D_MODEL = 512


@dataclass(frozen=True)
class Split:
    h: int = 8
    n: int = 3


def _picture(pen: Pen, h: int, n: int) -> None:
    """The band is d_model wide, however many heads share it. They take turns in two colours."""
    drawn = min(h, 64)  # past that, each stripe stands for several
    pitch = 100 / drawn
    side = min(0.8 * pitch, 12)
    pen.text(50, 0.8, tr("Each head has its own attention table"), bold=True)
    for at, x in enumerate(centres(drawn)):
        tone = "qk"[at % 2]
        pen.box(x - side / 2, 1.8, side, 3, tone, 0.3)
        for line in range(1, n if drawn <= 16 and n <= 6 else 0):
            pen.box(x - side / 2, 1.8 + 3 * line / n, side, 0.08, tone, 1)
            pen.box(x - side / 2 + side * line / n, 1.8, 0.2, 3, tone, 1)
        pen.line([(x, 4.8), (x, 6)], tone)
        pen.box(x - pitch / 2, 6, pitch, 2.6, tone, 0.3, "data-head=''")
        pen.text(x, 7.3, str(D_MODEL // h) if h <= 16 else "")
    pen.line([(0, 8.9), (0, 9.4), (100, 9.4), (100, 8.9)], "soft")
    pen.text(50, 10.4, tr("Joined, they are always {d_model} wide", d_model=D_MODEL), bold=True)

    figures = (
        (tr("Width of one head, d_k"), Cell("sizes", 0, 3)),
        (tr("Cells in all the tables"), Cell("weights", 0, 0)),
        (tr("Parameters to learn"), Cell("counts", 0, 3)),
    )
    for index, (name, cell) in enumerate(figures):
        y = 12 + 2.2 * index
        pen.text(58, y + ROW / 2, name, anchor="end")
        pen.box(61, y, 26, ROW, "soft", 0.1, 'rx="4"')
        pen.number(cell, (61, y, 26, ROW))
    pen.height = 18.5
    pen.alt = tr(
        "A band of {d_model} dimensions, split equally by the number of heads, {h}. Each head has a table of weights.",
        d_model=D_MODEL,
        h=h,
    )


def _count(key: str, column: int) -> Callable[[Split], float]:
    return lambda split: _sheet(split, View(Cell(key, 0, 0))).tables[key].values[0, column]


def _sheet(split: Split, view: View) -> Sheet:
    h, n = split.h, split.n
    if D_MODEL % h:
        raise user_error(
            "h: {h} does not divide d_model = {d_model}. Choose a divisor, such as 1, 2, 4 or 8.",
            h=h,
            d_model=D_MODEL,
        )
    d_k = D_MODEL // h
    per_head, mixing = 3 * D_MODEL * d_k, h * d_k * D_MODEL
    size_n, size_model, size_h, size_k = (Cell("sizes", 0, j) for j in range(4))
    sizes = [
        Formula(note=tr("The number of tokens, set with a slider.")),
        Formula(note=tr("The size used in the original Transformer paper.")),
        Formula(note=tr("The number of heads, set with a slider.")),
        Formula([[size_model, " / ", size_h]], tr("d_model, shared equally among the heads.")),
    ]
    counts = [
        Formula([["3×", size_model, "×", size_k]], tr("Three matrices: W_Q, W_K and W_V.")),
        Formula([[size_h, "×", Cell("counts", 0, 0)]], tr("The same for every head.")),
        Formula([[size_h, "×", size_k, "×", size_model]], tr("The width of Concat × d_model.")),
        Formula(
            [[Cell("counts", 0, 1), " + ", Cell("counts", 0, 2)]], tr("It is the same for any h.")
        ),
    ]
    weights = Formula([[size_h, "×", size_n, "×", size_n]], tr("Each head has an n×n table."))
    total = h * per_head + mixing

    def table(
        key: str, title: str, numbers: dict[str, int], formulas: list[Formula], width: int
    ) -> Table:
        values = np.array([list(numbers.values())], float)
        return Table(
            key,
            title,
            values,
            columns=list(numbers),
            places=0,
            width=width,
            tab=title,
            explain=lambda i, j: formulas[j],
        )

    parameters = {
        tr("One head"): per_head,
        tr("All heads"): h * per_head,
        "W_O": mixing,
        tr("Total"): total,
    }
    tables = [
        table("sizes", tr("Sizes"), {"n": n, "d_model": D_MODEL, "h": h, "d_k": d_k}, sizes, 6),
        table("counts", tr("Parameters"), parameters, counts, 9),
        table("weights", tr("Weights"), {tr("All heads"): h * n * n}, [weights], 9),
    ]
    headline = (
        tr(
            "{h} heads split {d_model} dimensions, {d_k} each, to read the sentence in {h} ways",
            h=h,
            d_model=D_MODEL,
            d_k=d_k,
        )
        if h > 1
        else tr("One head has all {d_model} dimensions to itself", d_model=D_MODEL)
    )
    return Sheet(
        headline,
        lambda pen: _picture(pen, h, n),
        [Step(table, line=line) for line, table in enumerate(tables)],
        main="counts",
    )


def _cards() -> list[Card[Split]]:
    return [
        Question(
            tr(
                "Go from 8 heads to 16. What happens to the number of parameters (the entries of the W’s)?"
            ),
            trend(_count("counts", 3), Split()),
            tr("There are twice as many heads, but d_k is halved."),
            Split(h=16),
        ),
        Question(
            tr("Go up to 64 heads. What happens to the total of cells in the tables?"),
            trend(_count("weights", 0), Split()),
            tr("There are h tables of n×n, and so that many ways to look at the sentence."),
            Split(h=64),
        ),
    ]


def head_count() -> LabSpec[Split]:
    """Sliders for the number of heads and of tokens, at d_model 512."""
    presets = [
        Preset(
            tr("1 head"),
            tr("The parameter count is the same, but there is only one table of weights."),
            Split(h=1),
        ),
        Preset(
            tr("64 heads"),
            tr("There are 64 tables, and each head has fewer dimensions."),
            Split(h=64),
        ),
    ]
    controls = [
        Number("h", tr("Heads h"), 1, 512, stops=[2**power for power in range(10)]),
        Number("n", tr("Words, n"), 1, 64),
    ]
    return LabSpec(
        Split(),
        _sheet,
        default_pick=lambda _: Cell("sizes", 0, 3),
        parts=[*controls, Presets(presets), Cards(_cards())],
        from_book=True,
    )
