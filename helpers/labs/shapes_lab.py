"""8.5: the shape of every matrix, as blocks drawn to scale."""

from dataclasses import dataclass

import numpy as np

from ..draw.palette import word_colour
from ..draw.pen import Pen, Point
from ..draw.sheet import Sheet, Step, View
from ..draw.stages import STAGES
from ..draw.table import Cell, Formula, Table
from ..formula import Array
from ..labkit.cards import Card, Question, changes
from ..labkit.parts.controls import Number
from ..labkit.parts.quiz import Cards
from ..labkit.parts.toolbar import Preset, Presets, Stepper
from ..labkit.spec import LabSpec
from ..language import N_, tr
from ..maths.checked.inputs import as_whole
from ..maths.steps import forward

SIZES = ("n", "d_model", "d_k", "d_v")
# Which sizes each matrix takes its rows and columns from.
_ORIGINS = {"X": (0, 1), "W_Q": (1, 2), "W_K": (1, 2), "W_V": (1, 3)}
_ORIGINS |= dict(zip(STAGES, [(0, 2), (0, 2), (0, 3), (0, 0), (0, 0), (0, 0), (0, 3)], strict=True))


@dataclass(frozen=True)
class Sizes:
    n: int = 3
    d_model: int = 4
    d_k: int = 2
    d_v: int = 2


def _shapes(
    key: str, title: str, tab: str, shapes: dict[str, tuple[int, ...]], shown: int | None = None
) -> Table:
    names = list(shapes)

    def explain(i: int, j: int) -> Formula:
        if j == 2:
            return Formula([[Cell(key, i, 0), "×", Cell(key, i, 1)]], tr("Rows × columns."))
        size = _ORIGINS[names[i]][j]
        return Formula([[Cell("sizes", 0, size)]], tr("It is set by {size}.", size=SIZES[size]))

    values = np.array([[rows, columns, rows * columns] for rows, columns in shapes.values()], float)
    return Table(
        key,
        title,
        values,
        rows=names,
        columns=[tr("Rows"), tr("Cols"), tr("Count")],
        places=0,
        width=7,
        tab=tab,
        explain=explain,
        shown=shown,
    )


_PRODUCTS = (("X", "W_Q", "Q"), ("Q", "Kᵀ", "QKᵀ"), ("A", "V", "Z"))
# Translators: a short word for what each of X, W_Q, Q, Kᵀ, QKᵀ, A, V and Z holds.
_MEANINGS = N_("words|learned|queries|keys, turned|scores|after softmax|values|output")
_TONES = {
    "X": "soft",
    "W_Q": "q",
    "Q": "q",
    "Kᵀ": "k",
    "QKᵀ": word_colour(2),
    "A": word_colour(2),
    "V": "v",
    "Z": "z",
}
_WIDE, _SLOT = 24, 4.8  # em: the picture, and the most that one block may take of it


def _block(pen: Pen, name: str, corner: Point, unit: float) -> float:
    """One cell of it is `unit` em. Its two sizes stand by its edges. Returns its height."""
    matrix, axes = ("K", (1, 0)) if name == "Kᵀ" else (name, (0, 1))
    key = "inputs" if name in ("X", "W_Q") else "results"
    x, y = corner
    tone, meaning = _TONES[name], tr(_MEANINGS).split("|")[list(_TONES).index(name)]
    row = list(pen.tables[key].rows or ()).index(matrix)
    down, across = (Cell(key, row, axis) for axis in axes)
    rows, columns = pen.value(down), pen.value(across)
    width, height = unit * columns * 100 / _WIDE, unit * rows
    pen.text(x - 7, y - 2.1, f"{name}: {meaning}", anchor="start", bold=True)
    pen.number(across, (x + width / 2 - 4.5, y - 1.4, 9, 1.4))
    pen.number(down, (x - 8.5, y + max(height - 1.4, 0) / 2, 9, 1.4))
    origins = [SIZES[_ORIGINS[matrix][axis]] for axis in axes]
    pen.text(x + max(width, 8) / 2, y + max(height, 1.2) + 0.7, " × ".join(origins), "soft")
    pen.box(x, y, width, height, tone, 0.35, f'data-block="{name}" stroke="currentColor"')
    for line in range(1, int(rows) if unit > 0.3 else 0):
        pen.line([(x, y + line * unit), (x + width, y + line * unit)], tone, 0.05)
    for line in range(1, int(columns) if unit > 0.3 else 0):
        left = x + width * line / columns
        pen.line([(left, y), (left, y + height)], tone, 0.05)
    return height


def _picture(pen: Pen, sizes: list[int]) -> None:
    """Three products, to one scale, which holds still up to a size of 8."""
    unit, pitch = _SLOT / max(8, *sizes), _SLOT + 4.1
    for line, names in enumerate(_PRODUCTS):
        top = 2.9 + pitch * line
        places = zip(names, (7.5, 43, 78.5), strict=True)
        heights = [_block(pen, name, (x, top), unit) for name, x in places]
        for x, sign in ((31.5, "×"), (67, "=")):
            pen.text(x, top + max(heights[0], 1.4) / 2, sign, bold=True)
    pen.square, pen.height = _WIDE, pitch * len(_PRODUCTS)
    pen.alt = tr(
        "The matrices as blocks, drawn to scale. Two can be multiplied if the left one is as wide as the right one is tall."
    )


def _sheet(sizes: Sizes, view: View) -> Sheet:
    n, d_model, d_k, d_v = values = [getattr(sizes, name) for name in SIZES]
    inputs = [
        np.zeros(shape) for shape in ((n, d_model), (d_model, d_k), (d_model, d_k), (d_model, d_v))
    ]
    steps = forward(inputs[0], inputs[1], inputs[2], inputs[3])
    arrays = [*inputs, steps.Q, steps.K, steps.V, steps.scores, steps.S, steps.A, steps.Z]
    shapes = [(name, array.shape) for name, array in zip(_ORIGINS, arrays, strict=True)]
    tables = [
        Table(
            "sizes",
            tr("Chosen sizes"),
            np.array([values], float),
            columns=SIZES,
            places=0,
            tab=tr("Sizes"),
        ),
        _shapes("inputs", tr("Input and learned matrices"), tr("Inputs"), dict(shapes[:4])),
        _shapes("results", tr("Computed matrices"), tr("Results"), dict(shapes[4:]), view.stage),
    ]
    headline = tr(
        "The words make {n} × {n} = {size:,} scores. The learned W_Q, W_K and W_V hold {parameters:,} numbers",
        n=n,
        size=steps.S.size,
        parameters=sum(W.size for W in inputs[1:]),
    )
    if view.stage is not None:
        headline = tr("How many rows and columns will {stage} have?", stage=STAGES[view.stage])
    return Sheet(
        headline, lambda pen: _picture(pen, values), list(map(Step, tables)), main="results"
    )


def _table(sizes: Sizes, key: str) -> Array:
    return _sheet(sizes, View(Cell(key, 0, 0))).tables[key].values


def _cards() -> list[Card[Sizes]]:
    return [
        Question(
            tr("Go from 3 words to 6. Does the learned matrix W_Q change shape?"),
            changes(lambda sizes: _table(sizes, "inputs")[1], Sizes()),
            tr(
                "The learned matrices do not depend on n, so one model can read sentences of any length. The table of scores grows to n × n, though."
            ),
            Sizes(n=6),
        ),
        Question(
            tr("Set d_k to 8. Do A and Z change shape?"),
            changes(lambda sizes: _table(sizes, "results")[-2:], Sizes()),
            tr(
                "A and Z keep their shapes: d_k drops out when the dot products are taken. It is d_v that sets the columns of Z."
            ),
            Sizes(d_k=8),
        ),
    ]


def shapes(*, n: int = 3, d_model: int = 4, d_k: int = 2, d_v: int = 2) -> LabSpec[Sizes]:
    """Sliders for these four, and a stepper."""
    given = zip(SIZES, (n, d_model, d_k, d_v), strict=True)
    presets = [
        Preset(
            tr("Double the sentence"),
            tr("There are four times as many scores, but no more parameters."),
            Sizes(n=6),
        ),
        Preset(
            tr("Raise only d_k"),
            tr("Q and K get more columns, but A and Z keep their shapes."),
            Sizes(d_k=8),
        ),
        Preset(
            tr("The original paper’s sizes"),
            tr("d_model = 512 and d_k = d_v = 64, reading nine tokens."),
            Sizes(9, 512, 64, 64),
        ),
    ]
    stops = [*range(1, 11), 12, 16, 24, 32, 48, 64, 128, 256, 512]
    labels = (
        tr("Words, n"),
        tr("Width of X, d_model"),
        tr("Width of Q, d_k"),
        tr("Width of V, d_v"),
    )
    controls = [Number(*pair, 1, 512, stops=stops) for pair in zip(SIZES, labels, strict=True)]
    return LabSpec(
        Sizes(),
        _sheet,
        default_pick=lambda _: Cell("results", 4, 2),
        start=Sizes(*(as_whole(size, name, 1, 512) for name, size in given)),
        parts=[*controls, Presets(presets), Cards(_cards()), Stepper(lambda _: STAGES)],
        from_book=True,
    )
