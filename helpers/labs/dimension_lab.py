"""8.4: random queries and keys of up to 1024 dimensions, with and without √d_k."""

import math
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from ..draw.axes import Axes, numbered
from ..draw.pen import ROW, Pen
from ..draw.sheet import Sheet, Step, View
from ..draw.stages import weights_table
from ..draw.table import Cell, Formula, Table
from ..draw.trace import softmax_of, total
from ..formula import Array
from ..labkit.cards import Card, Question, among, whether
from ..labkit.parts.controls import Number
from ..labkit.parts.quiz import Cards
from ..labkit.parts.toolbar import Preset, Presets
from ..labkit.spec import LabSpec
from ..language import tr
from ..maths.rounding import fixed, trimmed
from ..maths.steps import Steps, forward

MOST = 1024  # dimensions
STOPS = sorted({*(2**power for power in range(11)), *(3 * 2**power for power in range(9))})
QUERIES, KEYS = 6, 5
MEASURED = 40  # so many queries and as many keys: the spread of 30 pairs is mostly luck
TERMS = 3  # of a dot product, that its formula writes out
_REACH = 100  # of the scores' axis: three standard deviations at the largest d_k


@dataclass(frozen=True)
class Sample:
    d_k: int = 64
    seed: int = 0


@lru_cache(maxsize=4)
def _vectors(seed: int) -> Array:
    """Drawn once at full length, so that raising d_k only adds components."""
    return np.random.default_rng(seed).standard_normal((2 * MEASURED, MOST))


def _spread(sample: Sample) -> float:
    Q, K = np.split(_vectors(sample.seed)[:, : sample.d_k], 2)
    return float((Q @ K.T).std())


def _weights(key: str, title: str, tab: str, steps: Steps, S: Table) -> Table:
    explain = softmax_of(S.key, steps.S)
    return weights_table(
        key, title, steps.A, rows=S.rows, columns=S.columns, tab=tab, explain=explain
    )


def _picture(pen: Pen, sample: Sample) -> None:
    """A line follows each score as d_k grows, and a dot marks where it is now."""
    Q, K = np.split(_vectors(sample.seed)[: QUERIES + KEYS], [QUERIES])
    sums = (Q[:, None] * K).cumsum(axis=-1).reshape(-1, MOST)  # [pair, d_k - 1]
    sizes = np.array([*STOPS, sample.d_k])
    plain = sums[:, sizes - 1].clip(-_REACH, _REACH)
    ticks = {float(power): str(2**power) for power in range(0, 11, 2)}
    axes = Axes(ticks, numbered(-_REACH, -_REACH / 2, 0, _REACH / 2, _REACH), top=2, height=13)
    pen.text(
        0,
        0.6,
        tr("Scores of {count} random query–key pairs", count=len(sums)),
        anchor="start",
        bold=True,
    )
    y = axes.draw(pen, tr("dimensions, d_k (numbers in a query)"))
    now = np.log2(sample.d_k)
    pen.line([axes.place(now, -_REACH), axes.place(now, _REACH)], "", 0.08)
    for scores, tone in ((plain, "k"), (sums[:, sizes - 1] / np.sqrt(sizes), "q")):
        for row in scores.tolist():
            *path, here = map(axes.place, np.log2(sizes).tolist(), row)
            pen.line(path, tone, 0.07, 'stroke-opacity="0.4"')
            pen.dot(here, tone, 0.45, "data-score=''")

    y += 0.4
    pen.text(43, y + 0.7, tr("Spread"), bold=True)
    pen.text(100, y + 0.7, tr("Winner’s share"), anchor="end", bold=True)
    for j, (name, tone) in enumerate(((tr("Not divided"), "k"), (tr("Divide by √d_k"), "q"))):
        top = y + 1.6 + 2.2 * j
        pen.dot((1.5, top + ROW / 2), tone, 0.7)
        pen.text(4, top + ROW / 2, name, tone, "start", bold=True)
        pen.number(Cell("spread", 0, j), (35, top, 16, ROW), places=1)
        pen.bar(Cell("top", 0, j), 78, top, 44, tone, places=2)
    pen.height = y + 5.8
    plain_spread, scaled_spread = (fixed(spread, 1) for spread in pen.tables["spread"].values[0])
    pen.alt = tr(
        "A graph of the scores against the number of dimensions. Their spread is now {plain}, or {scaled} after dividing.",
        plain=plain_spread,
        scaled=scaled_spread,
    )


def _scores(sample: Sample, key: str) -> Array:
    return _sheet(sample, View(Cell(key, 0, 0))).tables[key].values


def _comparison(key: str, title: str, note: str, values: list[float]) -> Table:
    """One figure without scaling, and the same with it."""
    return Table(
        key,
        title,
        np.array([values]),
        columns=[tr("Not divided"), tr("Divide by √d_k")],
        places=3,
        tab=title,
        explain=lambda i, j: Formula(note=note),
    )


def _sheet(sample: Sample, view: View) -> Sheet:
    d_k = sample.d_k
    Q, K = np.split(_vectors(sample.seed)[: QUERIES + KEYS, :d_k], [QUERIES])
    # Tokens are one-hot, so the rows of W_Q and W_K are the queries and keys themselves.
    plain, scaled = (
        forward(np.eye(QUERIES), Q, K, K[:, :1], scale=on, context=np.eye(KEYS))
        for on in (False, True)
    )
    rows = [tr("Query {number}", number=i + 1) for i in range(QUERIES)]
    columns = [tr("Key {number}", number=j + 1) for j in range(KEYS)]

    def dot(i: int, j: int) -> Formula:
        terms: list[list[str | float]] = [
            [float(q), "×", float(k)] for q, k in zip(Q[i, :TERMS], K[j, :TERMS], strict=True)
        ]
        if d_k <= TERMS:
            return Formula(
                [total(terms)],
                tr("The components are random, with mean 0 and standard deviation 1."),
            )
        rest = float(Q[i, TERMS:] @ K[j, TERMS:])
        return Formula(
            [total([*terms, [rest]])],
            tr(
                "The last term is the sum of the remaining products ({count} in all).",
                count=d_k - TERMS,
            ),
        )

    def divided(i: int, j: int) -> Formula:
        return Formula([[Cell("S", i, j), f" / √{d_k}"]], tr("The dot product, divided by √d_k."))

    scores = partial(Table, rows=rows, columns=columns)
    S = scores("S", tr("Unscaled scores QKᵀ"), plain.S, tab="QKᵀ", symbol="(QKᵀ)", explain=dot)
    S_scaled = scores(
        "S_scaled",
        tr("Scores divided by √{d_k}", d_k=d_k),
        scaled.S,
        tab="S",
        symbol="s",
        explain=divided,
    )
    A = _weights("A", tr("Weights without scaling"), tr("Unscaled A"), plain, S)
    A_scaled = _weights("A_scaled", tr("Weights with scaling"), tr("Scaled A"), scaled, S_scaled)
    spreads = [_spread(sample) / divisor for divisor in (1, math.sqrt(d_k))]
    tops = [float(steps.A.max(axis=1).mean()) for steps in (plain, scaled)]
    note = tr("The standard deviation of the scores of {count:,} random pairs.", count=MEASURED**2)
    spread = _comparison("spread", tr("Spread"), note, spreads)
    note = tr("Each query’s largest weight, averaged over the queries.")
    top = _comparison("top", tr("Winner’s share"), note, tops)
    headline = tr(
        "The scores’ spread is {plain}, close to √d_k = {root}. Dividing by that brings it to {scaled}",
        plain=fixed(spreads[0], 1),
        root=trimmed(fixed(math.sqrt(d_k), 1)),
        scaled=fixed(spreads[1], 1),
    )
    return Sheet(
        headline,
        lambda pen: _picture(pen, sample),
        [
            Step(S),
            Step(A, S, arrow="softmax"),
            Step(S_scaled, line=1),
            Step(A_scaled, S_scaled, arrow="softmax", line=1),
            Step(top, line=None),
        ],
        marks_changes=False,
        unlisted=[spread],
    )


def _cards() -> list[Card[Sample]]:
    return [
        Question(
            tr(
                "Make d_k 16 times larger, from 64 to 1024. How much does the spread grow if we do not divide?"
            ),
            among(
                {tr("Stays the same"): 0, tr("About 4 times"): 1, tr("About 16 times"): 2},
                lambda sample: round(math.log(_spread(sample) / _spread(Sample()), 4)),
            ),
            tr(
                "About four times, since the spread grows like √d_k. Left alone, the top score takes everything. Dividing by √d_k brings the spread back to about 1."
            ),
            Sample(MOST),
            view="picture",
        ),
        Question(
            tr("Set d_k to 1. Does dividing make a difference?"),
            whether(
                tr("It does"),
                tr("It does not"),
                lambda sample: not np.allclose(_scores(sample, "S"), _scores(sample, "S_scaled")),
            ),
            tr("√1 = 1, so scaling makes no difference."),
            Sample(1),
        ),
    ]


def dimension() -> LabSpec[Sample]:
    """A slider for d_k from 1 to 1024, and one for the random draw."""
    presets = [
        Preset("d_k = 1", tr("√1 = 1, so scaling makes no difference."), Sample(1)),
        Preset("d_k = 2", tr("With so few dimensions, scaling hardly matters."), Sample(2)),
        Preset(
            "d_k = 512",
            tr(
                "Without scaling, the top score takes nearly everything. With it, the weight is still shared."
            ),
            Sample(512),
        ),
    ]
    controls = [
        Number("d_k", "d_k", 1, MOST, stops=STOPS),
        Number("seed", tr("Random seed"), 0, 20),
    ]
    return LabSpec(
        Sample(),
        _sheet,
        default_pick=lambda _: Cell("S", 0, 0),
        parts=[*controls, Presets(presets), Cards(_cards())],
    )
