"""8.4: random queries and keys of up to 1024 dimensions, with and without √d_k."""

from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from ..draw.sheet import Sheet, View
from ..draw.stages import weights_table
from ..draw.table import Cell, Formula, Part, Table
from ..draw.text import fixed
from ..draw.trace import softmax_of, total
from ..lab.parts.controls import Number
from ..lab.parts.quiz import Card, Cards, Question
from ..lab.parts.toolbar import Preset, Presets
from ..lab.plan import Plan
from ..language import tr
from ..maths.attention import Array
from ..maths.steps import Steps, forward

MOST, QUERIES, KEYS, TERMS = 1024, 6, 5, 3


@dataclass(frozen=True)
class Draw:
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


def _sheet(draw: Draw, view: View) -> Sheet:
    d_k = draw.d_k
    Q, K = np.split(_vectors(draw.seed)[:, :d_k], [QUERIES])
    # Tokens are one-hot, so the rows of W_Q and W_K are the queries and keys themselves.
    plain, scaled = (
        forward(np.eye(QUERIES), Q, K, K[:, :1], scale=on, context=np.eye(KEYS))
        for on in (False, True)
    )
    rows, columns = (
        [tr("クエリ {number}", number=i + 1) for i in range(QUERIES)],
        [tr("キー {number}", number=j + 1) for j in range(KEYS)],
    )

    def dot(i: int, j: int) -> Formula:
        terms: list[list[Part]] = [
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
    headline = tr(
        "1 位の重みの平均: 割らないと {plain}、割ると {scaled}",
        plain=fixed(tops[0], 3),
        scaled=fixed(tops[1], 3),
    )
    return Sheet(
        headline, [[S, S_scaled], [A, A_scaled]], main=("A", "A_scaled"), marks_changes=False
    )


def _cards() -> list[Card[Draw]]:
    return [
        Question(
            tr("d_k を 1024 まで上げます。2 つの表の重みは、どうなるでしょうか。"),
            tr(
                "割らないほうは、ほとんどの行で 1 マスだけが濃くなります。割ったほうは、混ざったままです。"
            ),
            Draw(MOST),
        ),
        Question(
            tr("2 つの表がまったく同じになる d_k はあるでしょうか。"),
            tr("d_k = 1 です。√1 = 1 なので、割っても変わりません。"),
            Draw(1),
        ),
    ]


def dimension() -> Plan[Draw]:
    """A slider for d_k from 1 to 1024, and one for the random draw."""
    presets = [
        Preset("d_k = 1", tr("√1 = 1 なので、割っても割らなくても同じです。"), Draw(1)),
        Preset("d_k = 2", tr("低い次元では、割っても割らなくても大差ありません。"), Draw(2)),
        Preset("d_k = 512", tr("割らないとほぼ総取りで、割れば混ざったままです。"), Draw(512)),
    ]
    stops = sorted({*(2**power for power in range(11)), *(3 * 2**power for power in range(9))})
    controls = [Number("d_k", "d_k", 1, MOST, stops=stops), Number("seed", tr("乱数の種"), 0, 20)]
    return Plan(
        Draw(),
        _sheet,
        aim=lambda _: Cell("S", 0, 0),
        parts=[*controls, Presets(presets), Cards(_cards())],
        from_book=False,
    )
