"""8.4: random queries and keys of up to 1024 dimensions, with and without √d_k."""

from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from ..draw.palette import word_colour
from ..draw.pen import ROW, Pen, centres
from ..draw.sheet import Sheet, Step, View
from ..draw.stages import weights_table
from ..draw.table import Cell, Formula, Table
from ..draw.text import fixed
from ..draw.trace import softmax_of, total
from ..formula import Array
from ..labkit.cards import Card, Question, among, whether
from ..labkit.parts.controls import Number
from ..labkit.parts.quiz import Cards
from ..labkit.parts.toolbar import Preset, Presets
from ..labkit.spec import LabSpec
from ..language import tr
from ..maths.steps import Steps, forward

MOST = 1024  # dimensions
QUERIES, KEYS = 6, 5
TERMS = 3  # of a dot product, that its formula writes out


@dataclass(frozen=True)
class Sample:
    d_k: int = 64
    seed: int = 0


@lru_cache(maxsize=4)
def _vectors(seed: int) -> Array:
    """Drawn once at full length, so that raising d_k only adds components."""
    return np.random.default_rng(seed).standard_normal((QUERIES + KEYS, MOST))


def _weights(key: str, title: str, tab: str, steps: Steps, S: Table) -> Table:
    explain = softmax_of(S.key, steps.S)
    return weights_table(
        key, title, steps.A, rows=S.rows, columns=S.columns, tab=tab, explain=explain
    )


def _picture(pen: Pen) -> None:
    """Both halves have the same fixed axis: three standard deviations at the largest d_k."""
    halves = (("S", "A", tr("割らない"), "k"), ("S_scaled", "A_scaled", tr("√d_k で割る"), "q"))
    for half, (scores, weights, title, tone) in enumerate(halves):
        y = 1.5 + 12 * half
        pen.heading(y, title, tr("点はスコア、色はキー"), tone)
        pen.text(86, y - 0.65, tr("ばらつき"), "soft", "end")
        pen.number(Cell("spread", 0, half), (86, y - 0.65 - ROW / 2, 14, ROW), places=1)
        pen.box(0, y + 0.3, 100, 3.5, "", 0.05, 'rx="6"')
        for (i, j), score in np.ndenumerate(pen.tables[scores].values):
            x = 50 + 49 * float(np.clip(score / (3 * MOST**0.5), -1, 1))
            pen.dot((x, y + 0.8 + 0.5 * i), word_colour(j), 0.55, 'stroke-opacity="0.85"')
        pen.heading(y + 5.3, tr("クエリごとの取り分"), "softmax")
        for i, (x, shares) in enumerate(
            zip(centres(QUERIES), pen.tables[weights].values, strict=True)
        ):
            tops = y + 5.3 + 4.8 * (shares.cumsum() - shares)
            for j, share in enumerate(shares.tolist()):
                # The edge keeps the shares apart when they are printed in black and white.
                edge = f'stroke="#666" data-bar="{weights}:{i}:{j}"'
                pen.box(x - 7, tops[j], 14, 4.8 * share, word_colour(j), 0.5, edge)
            most = int(shares.argmax())
            pen.number(
                Cell(weights, i, most), (x - 7, tops[most], 14, 4.8 * shares[most]), places=2
            )
    pen.height = 23.8
    plain, scaled = (fixed(spread, 1) for spread in pen.tables["spread"].values[0])
    pen.alt = tr(
        "スコアのばらつきは、割らないと {plain}、割ると {scaled} です。その下は、重みの帯です。",
        plain=plain,
        scaled=scaled,
    )


def _scores(sample: Sample, key: str) -> Array:
    return _sheet(sample, View(Cell(key, 0, 0))).tables[key].values


def _sheet(sample: Sample, view: View) -> Sheet:
    d_k = sample.d_k
    Q, K = np.split(_vectors(sample.seed)[:, :d_k], [QUERIES])
    # Tokens are one-hot, so the rows of W_Q and W_K are the queries and keys themselves.
    plain, scaled = (
        forward(np.eye(QUERIES), Q, K, K[:, :1], scale=on, context=np.eye(KEYS))
        for on in (False, True)
    )
    rows = [tr("クエリ {number}", number=i + 1) for i in range(QUERIES)]
    columns = [tr("キー {number}", number=j + 1) for j in range(KEYS)]

    def dot(i: int, j: int) -> Formula:
        terms: list[list[str | float]] = [
            [float(q), "×", float(k)] for q, k in zip(Q[i, :TERMS], K[j, :TERMS], strict=True)
        ]
        if d_k <= TERMS:
            return Formula([total(terms)], tr("成分は、平均 0・標準偏差 1 の乱数です。"))
        rest = float(Q[i, TERMS:] @ K[j, TERMS:])
        return Formula(
            [total([*terms, [rest]])],
            tr("最後の項は、残り {count} 個の積の合計です。", count=d_k - TERMS),
        )

    def divided(i: int, j: int) -> Formula:
        return Formula([[Cell("S", i, j), f" / √{d_k}"]], tr("内積を √d_k で割ります。"))

    scores = partial(Table, rows=rows, columns=columns)
    S = scores("S", tr("割らないスコア QKᵀ"), plain.S, tab="QKᵀ", symbol="(QKᵀ)", explain=dot)
    S_scaled = scores(
        "S_scaled",
        tr("√{d_k} で割ったスコア", d_k=d_k),
        scaled.S,
        tab="S",
        symbol="s",
        explain=divided,
    )
    A = _weights("A", tr("割らないときの重み"), tr("割らない重み"), plain, S)
    A_scaled = _weights("A_scaled", tr("割ったときの重み"), tr("割った重み"), scaled, S_scaled)
    tops = [steps.A.max(axis=1).mean() for steps in (plain, scaled)]
    note = Formula(note=tr("スコアの標準偏差です。"))
    spread = Table(
        "spread",
        tr("ばらつき"),
        np.array([[plain.S.std(), scaled.S.std()]]),
        columns=["QKᵀ", "S"],
        explain=lambda i, j: note,
    )
    headline = tr(
        "√d_k で割ると、1 位の取り分（平均）は {plain} から {scaled} になります",
        plain=fixed(tops[0], 3),
        scaled=fixed(tops[1], 3),
    )
    return Sheet(
        headline,
        _picture,
        [
            Step(S),
            Step(A, S, arrow="softmax"),
            Step(S_scaled, line=1),
            Step(A_scaled, S_scaled, arrow="softmax", line=1),
        ],
        marks_changes=False,
        unlisted=[spread],
    )


def _cards() -> list[Card[Sample]]:
    return [
        Question(
            tr("d_k を 1024 まで上げます。スコアが大きく散らばるのは、どちらでしょうか。"),
            among(
                {
                    tr("割らないほう"): (True, False),
                    tr("割るほう"): (False, True),
                    tr("両方"): (True, True),
                },
                lambda sample: tuple(
                    _scores(sample, key).std() > 2 * _scores(Sample(), key).std()
                    for key in ("S", "S_scaled")
                ),
            ),
            tr(
                "内積のばらつきは √d_k に比例するので、割らないと 1 位の総取りになります。割れば、ばらつきは 1 前後のままです。"
            ),
            Sample(MOST),
            view="picture",
        ),
        Question(
            tr("d_k を 1 にします。割るかどうかで、違いは出るでしょうか。"),
            whether(
                tr("出る"),
                tr("出ない"),
                lambda sample: not np.allclose(_scores(sample, "S"), _scores(sample, "S_scaled")),
            ),
            tr("√1 = 1 なので、割っても割らなくても同じです。"),
            Sample(1),
        ),
    ]


def dimension() -> LabSpec[Sample]:
    """A slider for d_k from 1 to 1024, and one for the random draw."""
    presets = [
        Preset("d_k = 1", tr("√1 = 1 なので、割っても割らなくても同じです。"), Sample(1)),
        Preset("d_k = 2", tr("低い次元では、割っても割らなくても大差ありません。"), Sample(2)),
        Preset("d_k = 512", tr("割らないとほぼ総取りで、割れば混ざったままです。"), Sample(512)),
    ]
    stops = sorted({*(2**power for power in range(11)), *(3 * 2**power for power in range(9))})
    controls = [Number("d_k", "d_k", 1, MOST, stops=stops), Number("seed", tr("乱数の種"), 0, 20)]
    return LabSpec(
        Sample(),
        _sheet,
        default_pick=lambda _: Cell("S", 0, 0),
        parts=[*controls, Presets(presets), Cards(_cards())],
    )
