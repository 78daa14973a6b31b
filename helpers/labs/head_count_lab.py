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
    pen.text(50, 0.8, tr("ヘッドごとに、どの語を見るかの表が 1 枚"), bold=True)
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
    pen.text(50, 10.4, tr("つないだ幅は、いつも {d_model} 次元", d_model=D_MODEL), bold=True)

    figures = (
        (tr("1 ヘッドの次元 d_k"), Cell("sizes", 0, 3)),
        (tr("表のマスの合計"), Cell("weights", 0, 0)),
        (tr("学習するパラメータ"), Cell("counts", 0, 3)),
    )
    for index, (name, cell) in enumerate(figures):
        y = 12 + 2.2 * index
        pen.text(58, y + ROW / 2, name, anchor="end")
        pen.box(61, y, 26, ROW, "soft", 0.1, 'rx="4"')
        pen.number(cell, (61, y, 26, ROW))
    pen.height = 18.5
    pen.alt = tr(
        "{d_model} 次元の帯を、{h} 個のヘッドで等分した図。ヘッドごとに重みの表があります。",
        d_model=D_MODEL,
        h=h,
    )


def _count(key: str, column: int) -> Callable[[Split], float]:
    return lambda split: _sheet(split, View(Cell(key, 0, 0))).tables[key].values[0, column]


def _sheet(split: Split, view: View) -> Sheet:
    h, n = split.h, split.n
    if D_MODEL % h:
        raise user_error(
            "h: {h} では d_model = {d_model} を等分できません。1, 2, 4, 8 のような約数が必要です。",
            h=h,
            d_model=D_MODEL,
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
    headline = (
        tr(
            "{h} 個のヘッドが {d_model} 次元を {d_k} 次元ずつ分担し、文を {h} 通りに見ます",
            h=h,
            d_model=D_MODEL,
            d_k=d_k,
        )
        if h > 1
        else tr("1 個のヘッドが、{d_model} 次元をすべて使います", d_model=D_MODEL)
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
            tr("ヘッド数を 8 から 16 にします。パラメータ（W の成分）の数は、どうなるでしょうか。"),
            trend(_count("counts", 3), Split()),
            tr("変わりません。ヘッドが 2 倍になる分、d_k が半分になるからです。"),
            Split(h=16),
        ),
        Question(
            tr("ヘッド数を 64 にします。重みの表のマスの合計は、どうなるでしょうか。"),
            trend(_count("weights", 0), Split()),
            tr("n×n の表が h 枚でき、それだけ多くの見方を持てます。"),
            Split(h=64),
        ),
    ]


def head_count() -> LabSpec[Split]:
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
        Number("n", tr("語数 n"), 1, 64),
    ]
    return LabSpec(
        Split(),
        _sheet,
        default_pick=lambda _: Cell("sizes", 0, 3),
        parts=[*controls, Presets(presets), Cards(_cards())],
        from_book=True,
    )
