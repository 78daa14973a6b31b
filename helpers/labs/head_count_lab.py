"""8.9: how the number of heads divides d_model."""

from dataclasses import dataclass

import numpy as np

from ..draw.flow import flow_svg, heads_flow
from ..draw.sheet import Sheet, View
from ..draw.table import Cell, Formula, Table
from .kit.knobs import Number
from .kit.lab import Lab, Preset

D_MODEL = 512


@dataclass(frozen=True)
class Split:
    h: int = 8
    n: int = 3


def _sheet(split: Split, view: View) -> Sheet:
    h, n = split.h, split.n
    if D_MODEL % h:
        raise ValueError(
            f"h: {h} では d_model = {D_MODEL} を等分できません。1, 2, 4, 8 のような約数が必要です。"
        )
    d_k = D_MODEL // h
    per_head, mixing = 3 * D_MODEL * d_k, h * d_k * D_MODEL
    size_n, size_model, size_h, size_k = (Cell("sizes", 0, j) for j in range(4))
    sizes = [
        Formula(note="トークン数です。スライダーで決めます。"),
        Formula(note="原論文の値です。"),
        Formula(note="ヘッド数です。スライダーで決めます。"),
        Formula([[size_model, " / ", size_h]], "d_model をヘッド数で等分します。"),
    ]
    counts = [
        Formula([["3×", size_model, "×", size_k]], "W_Q、W_K、W_V の 3 枚です。"),
        Formula([[size_h, "×", Cell("counts", 0, 0)]], "ヘッドの数だけあります。"),
        Formula([[size_h, "×", size_k, "×", size_model]], "Concat の幅 × d_model です。"),
        Formula([[Cell("counts", 0, 1), " + ", Cell("counts", 0, 2)]], "h を変えても同じです。"),
    ]
    weights = Formula([[size_h, "×", size_n, "×", size_n]], "n×n の表が、ヘッドの数だけできます。")
    total = h * per_head + mixing
    tables = [
        Table(
            "sizes",
            "大きさ",
            np.array([[n, D_MODEL, h, d_k]], float),
            None,
            ["n", "d_model", "h", "d_k"],
            0,
            explain=lambda i, j: sizes[j],
        ),
        Table(
            "counts",
            "パラメータ数",
            np.array([[per_head, h * per_head, mixing, total]], float),
            None,
            ["1 ヘッド", "全ヘッド", "W_O", "合計"],
            0,
            9,
            explain=lambda i, j: counts[j],
        ),
        Table(
            "weights",
            "重みの個数",
            np.array([[h * n * n]], float),
            None,
            ["全ヘッド"],
            0,
            9,
            explain=lambda i, j: weights,
        ),
    ]
    return Sheet(
        f"d_k = {d_k}、パラメータは {total:,} 個", [[flow_svg(heads_flow(n, D_MODEL, h))], tables]
    )


def head_count() -> Lab[Split]:
    """Sliders for the number of heads and of tokens, at d_model 512."""
    presets = [
        Preset("ヘッド 1 個", "パラメータ数は同じですが、重みの表は 1 枚だけです。", Split(h=1)),
        Preset(
            "ヘッド 64 個",
            "表は 64 枚に増え、そのぶん 1 ヘッドの次元は小さくなります。",
            Split(h=64),
        ),
    ]
    knobs = [
        Number("h", "ヘッド数 h", 1, 512, stops=[2**power for power in range(10)]),
        Number("n", "トークン数 n", 1, 64),
    ]
    return Lab(
        "ヘッドの数",
        Split(),
        _sheet,
        view=View(pick=Cell("sizes", 0, 3)),
        height=385,
        knobs=knobs,
        presets=presets,
    )
