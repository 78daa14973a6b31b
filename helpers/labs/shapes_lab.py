"""8.5: the shape of every matrix, as blocks drawn to scale."""

from dataclasses import dataclass

import numpy as np

from ..checked.inputs import as_whole
from ..draw.flow import STAGES
from ..draw.palette import word_colour
from ..draw.pen import Pen
from ..draw.sheet import Sheet, Step, View
from ..draw.table import Cell, Formula, Table
from ..lab.cards import Card, Question, changes
from ..lab.parts.controls import Number
from ..lab.parts.quiz import Cards
from ..lab.parts.toolbar import Preset, Presets, Stepper
from ..lab.plan import Plan
from ..language import tr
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
            return Formula([[Cell(key, i, 0), "×", Cell(key, i, 1)]], tr("行の数 × 列の数です。"))
        size = _ORIGINS[names[i]][j]
        return Formula([[Cell("sizes", 0, size)]], tr("{size} で決まります。", size=SIZES[size]))

    values = np.array([[rows, columns, rows * columns] for rows, columns in shapes.values()], float)
    return Table(
        key,
        title,
        values,
        rows=names,
        columns=[tr("行"), tr("列"), tr("個数")],
        places=0,
        width=7,
        tab=tab,
        explain=explain,
        shown=shown,
    )


# Each block's matrix, its row and column on the page, and whether it is transposed.
_BLOCKS = (
    ("W_Q", 0, 1, False), ("K", 0, 2, True), ("V", 0, 3, False),
    ("X", 1, 0, False), ("Q", 1, 1, False), ("A", 1, 2, False), ("Z", 1, 3, False),
)  # fmt: skip


def _picture(pen: Pen, sizes: list[int]) -> None:
    """As they are multiplied. Each size has a colour, so edges that must be equal look alike."""
    n, d_model, d_k, d_v = sizes
    wide, slot, gap = 26.0, 3.9, 0.9  # em
    across, down = (d_model, d_k, n, d_v), (max(d_model, d_k, n), n)
    unit = min(1.6, 13 / sum(down))
    while sum(max(unit * it, slot) + gap for it in across) > wide:
        unit *= 0.95
    slots = [max(unit * it, slot) + gap for it in across]
    lefts = np.cumsum([(wide - sum(slots) + gap) / 2, *slots]) * 100 / wide
    floors = (2.9 + unit * down[0], 6.2 + unit * sum(down))
    pen.square, pen.height = wide, floors[1] + 2.4
    for name, row, column, turned in _BLOCKS:
        key = "inputs" if name in ("X", "W_Q") else "results"
        at, axes = list(pen.tables[key].rows or ()).index(name), (1, 0) if turned else (0, 1)
        tall, broad = (_ORIGINS[name][axis] for axis in axes)
        known = pen.tables[key].reveals(at)
        height, width = (max(unit * sizes[it], 0.1) * known for it in (tall, broad))
        x, y, width = lefts[column], floors[row] - height, width * 100 / wide
        pen.box(x, y, width, height, "soft", 0.16, f'data-block="{name}"')
        pen.line([(x, y), (x, y + height)], word_colour(tall), 0.3)
        pen.line([(x, y), (x + width, y)], word_colour(broad), 0.3)
        title = {"K": "Kᵀ", "Q": "= Q", "A": "→ A", "Z": "= Z"}.get(name, name)
        pen.text(x, y - 2.2, title, anchor="start", bold=True)
        pen.text(x + 7.3, y - 0.95, "×", "soft")
        for place, axis in enumerate(axes):
            pen.number(Cell(key, at, axis), (x - 1 + 9.3 * place, y - 1.7, 7.3, 1.5))
    for at, (name, x) in enumerate(zip(SIZES, (8, 26, 58, 80), strict=True)):
        pen.line([(x, pen.height - 0.8), (x + 5, pen.height - 0.8)], word_colour(at), 0.3)
        pen.text(x + 6.5, pen.height - 0.8, name, anchor="start")
    pen.alt = tr(
        "行列を縮尺どおりの箱で並べた図。左の箱の幅と上の箱の高さが同じとき、2 つを掛けられます。"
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
            tr("決めた大きさ"),
            np.array([values], float),
            columns=SIZES,
            places=0,
            tab=tr("大きさ"),
        ),
        _shapes("inputs", tr("入力と、学習する行列"), tr("入力"), dict(shapes[:4])),
        _shapes("results", tr("計算される行列"), tr("計算結果"), dict(shapes[4:]), view.stage),
    ]
    headline = tr(
        "スコアは {size:,} 個、パラメータは {parameters:,} 個あります",
        size=steps.S.size,
        parameters=sum(W.size for W in inputs[1:]),
    )
    if view.stage is not None:
        headline = tr("{stage} は何行何列になるでしょうか。", stage=STAGES[view.stage])
    return Sheet(
        headline, lambda pen: _picture(pen, values), list(map(Step, tables)), main="results"
    )


def _cards() -> list[Card[Sizes]]:
    return [
        Question(
            tr("n を 3 から 6 にします。学習する行列 W_Q の形は変わるでしょうか。"),
            changes(
                lambda it: _sheet(it, View(Cell("inputs", 0, 0))).tables["inputs"].values[1],
                Sizes(),
            ),
            tr(
                "変わりません。形に n が入っていないので、同じモデルで長さの違う文を読めます。スコアの個数は 4 倍になります。"
            ),
            Sizes(n=6),
        ),
        Question(
            tr("d_k を 8 にします。A と Z の形は変わるでしょうか。"),
            changes(
                lambda it: _sheet(it, View(Cell("results", 0, 0))).tables["results"].values[-2:],
                Sizes(),
            ),
            tr(
                "どちらも変わりません。d_k は、内積をとった時点で形から消えます。Z の列の数を決めるのは d_v です。"
            ),
            Sizes(d_k=8),
        ),
    ]


def shapes(*, n: int = 3, d_model: int = 4, d_k: int = 2, d_v: int = 2) -> Plan[Sizes]:
    """Sliders for these four, and a stepper."""
    given = zip(SIZES, (n, d_model, d_k, d_v), strict=True)
    presets = [
        Preset(
            tr("文を 2 倍の長さにする"),
            tr("スコアは 4 倍に増えますが、パラメータは増えません。"),
            Sizes(n=6),
        ),
        Preset(
            tr("d_k だけ大きくする"),
            tr("Q と K の列は増えますが、A と Z の形は同じです。"),
            Sizes(d_k=8),
        ),
        Preset(
            tr("原論文の大きさにする"),
            tr("d_model = 512、d_k = d_v = 64 で、9 トークンの文を読みます。"),
            Sizes(9, 512, 64, 64),
        ),
    ]
    stops = [*range(1, 11), 12, 16, 24, 32, 48, 64, 128, 256, 512]
    controls = [Number(name, name, 1, 512, stops=stops) for name in SIZES]
    return Plan(
        Sizes(),
        _sheet,
        aim=lambda _: Cell("results", 4, 2),
        start=Sizes(*(as_whole(size, name, 1, 512) for name, size in given)),
        parts=[*controls, Presets(presets), Cards(_cards()), Stepper(lambda _: STAGES)],
    )
