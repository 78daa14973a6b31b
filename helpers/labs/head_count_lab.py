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
    """Every band is d_model wide. The heads take turns in two colours."""

    def figure(y: float, name: str, cell: Cell) -> None:
        pen.text(74, y, name, "soft", "end")
        pen.number(cell, (74, y - ROW / 2, 26, ROW))

    pen.heading(1.4, tr("1 つの文"), "X")
    pen.box(0, 1.4, 100, ROW, "soft", 0.25, 'rx="4"')
    pen.heading(6.2, tr("ヘッドごとに見る"), tr("n×n の重み"))
    pen.heading(13.8, tr("結果をつなぐ"), "Concat")
    drawn = min(h, 64)  # past that, each stripe stands for several
    for at, x in enumerate(centres(drawn)):
        tone, pitch = "qk"[at % 2], 100 / drawn
        side = min(0.8 * pitch, 14)
        pen.flow((50, 1.4 + ROW), (x, 6.2), tone, 0.08, 'stroke-opacity="0.5"')
        pen.box(x - side / 2, 6.2, side, 3, tone, 0.45)
        for line in range(1, n if drawn <= 16 and n <= 6 else 0):
            pen.box(x - side / 2, 6.2 + 3 * line / n, side, 0.08, tone, 1)
            pen.box(x - side / 2 + side * line / n, 6.2, 0.2, 3, tone, 1)
        pen.box(x - pitch / 2, 13.8, pitch, ROW, tone, 0.55, "data-head=''")
        for end in (20, 50, 80):
            pen.flow((x, 13.8 + ROW), (end, 19.4), tone, 0.06, 'stroke-opacity="0.35"')
    figure(10.2, tr("重みの個数（h×n×n）"), Cell("weights", 0, 0))
    figure(11.9, tr("1 ヘッドの次元 d_k"), Cell("sizes", 0, 3))
    pen.heading(19.4, tr("混ぜる"), "× W_O", "z")
    pen.box(0, 19.4, 100, ROW, "z", 0.4, 'rx="4"')
    figure(22.3, tr("パラメータ数（W の成分の合計）"), Cell("counts", 0, 3))
    pen.height = 23.4
    pen.alt = tr("X を {h} 個のヘッドが別々に読み、出力を連結してから W_O で混ぜる流れ図。", h=h)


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
    return Sheet(
        tr(
            "{h} 個のヘッドが {d_k} 次元ずつを受け持ち、パラメータは {total:,} 個です",
            h=h,
            d_k=d_k,
            total=total,
        ),
        lambda pen: _picture(pen, h, n),
        [Step(table, line=line) for line, table in enumerate(tables)],
        main="counts",
    )


def _cards() -> list[Card[Split]]:
    return [
        Question(
            tr("h を 8 から 16 にします。パラメータの合計は、どうなるでしょうか。"),
            trend(_count("counts", 3), Split()),
            tr("変わりません。ヘッドが 2 倍になる分、d_k が半分になるからです。"),
            Split(h=16),
        ),
        Question(
            tr("h を 64 にします。重みの個数は、どうなるでしょうか。"),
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
        Number("n", tr("トークン数 n"), 1, 64),
    ]
    return LabSpec(
        Split(),
        _sheet,
        default_pick=lambda _: Cell("sizes", 0, 3),
        parts=[*controls, Presets(presets), Cards(_cards())],
        from_book=True,
    )
