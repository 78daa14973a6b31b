"""8.9: how the number of heads divides d_model."""

from dataclasses import dataclass

import numpy as np

from ..draw.flow import flow_svg, heads_flow
from ..draw.sheet import Drawing, Sheet, View
from ..draw.table import Cell, Formula, Table
from ..lab.parts.controls import Number
from ..lab.parts.quiz import Card, Cards, Question
from ..lab.parts.toolbar import Preset, Presets
from ..lab.plan import Plan
from ..language import tr

D_MODEL = 512


@dataclass(frozen=True)
class Split:
    h: int = 8
    n: int = 3


def _sheet(split: Split, view: View) -> Sheet:
    h, n = split.h, split.n
    if D_MODEL % h:
        raise ValueError(
            tr(
                "h: {h} では d_model = {d_model} を等分できません。1, 2, 4, 8 のような約数が必要です。",
                h=h,
                d_model=D_MODEL,
            )
        )
    d_k = D_MODEL // h
    per_head, mixing = 3 * D_MODEL * d_k, h * d_k * D_MODEL
    size_n, size_model, size_h, size_k = (Cell("sizes", 0, j) for j in range(4))
    sizes = [
        Formula(note=tr("トークン数です。スライダーで決めます。")),
        Formula(note=tr("原論文の値です。")),
        Formula(note=tr("ヘッド数です。スライダーで決めます。")),
        Formula([[size_model, " / ", size_h]], tr("d_model をヘッド数で等分します。")),
    ]
    counts = [
        Formula([["3×", size_model, "×", size_k]], tr("W_Q、W_K、W_V の 3 枚です。")),
        Formula([[size_h, "×", Cell("counts", 0, 0)]], tr("ヘッドの数だけあります。")),
        Formula([[size_h, "×", size_k, "×", size_model]], tr("Concat の幅 × d_model です。")),
        Formula(
            [[Cell("counts", 0, 1), " + ", Cell("counts", 0, 2)]], tr("h を変えても同じです。")
        ),
    ]
    weights = Formula(
        [[size_h, "×", size_n, "×", size_n]], tr("n×n の表が、ヘッドの数だけできます。")
    )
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
        tr("1 ヘッド"): per_head,
        tr("全ヘッド"): h * per_head,
        "W_O": mixing,
        tr("合計"): total,
    }
    tables = [
        table("sizes", tr("大きさ"), {"n": n, "d_model": D_MODEL, "h": h, "d_k": d_k}, sizes, 6),
        table("counts", tr("パラメータ数"), parameters, counts, 9),
        table("weights", tr("重みの個数"), {tr("全ヘッド"): h * n * n}, [weights], 9),
    ]
    return Sheet(
        tr("d_k = {d_k}、パラメータは {total:,} 個", d_k=d_k, total=total),
        [[Drawing("flow", tr("流れ図"), lambda: flow_svg(heads_flow(n, D_MODEL, h)))], tables],
        main=("sizes", "counts", "weights"),
        beside="flow",
    )


def _cards() -> list[Card[Split]]:
    return [
        Question(
            tr("h を 8 から 16 にします。パラメータの合計は、どうなるでしょうか。"),
            tr("変わりません。ヘッドが 2 倍になる分、d_k が半分になるからです。"),
            Split(h=16),
        ),
        Question(
            tr("h とともに増えるものは何でしょうか。"),
            tr("重みの個数です。n×n の表が h 枚でき、それだけ多くの見方を持てます。"),
            Split(h=64),
        ),
    ]


def head_count() -> Plan[Split]:
    """Sliders for the number of heads and of tokens, at d_model 512."""
    presets = [
        Preset(
            tr("ヘッド 1 個"), tr("パラメータ数は同じですが、重みの表は 1 枚だけです。"), Split(h=1)
        ),
        Preset(
            tr("ヘッド 64 個"),
            tr("表は 64 枚に増え、そのぶん 1 ヘッドの次元は小さくなります。"),
            Split(h=64),
        ),
    ]
    controls = [
        Number("h", tr("ヘッド数 h"), 1, 512, stops=[2**power for power in range(10)]),
        Number("n", tr("トークン数 n"), 1, 64),
    ]
    return Plan(
        Split(),
        _sheet,
        aim=lambda _: Cell("sizes", 0, 3),
        parts=[*controls, Presets(presets), Cards(_cards())],
    )
