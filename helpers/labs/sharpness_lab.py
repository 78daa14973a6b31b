"""8.4: how large scores sharpen softmax."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..book.printed import given
from ..draw.sheet import Sheet, View
from ..draw.table import Cell, Formula, Table
from ..draw.trace import softmax_of
from ..lab.controls import Number
from ..lab.model import Model, Preset
from ..maths.attention import softmax


@dataclass(frozen=True)
class Scores:
    s1: float
    s2: float
    s3: float
    factor: float = 1


def _multiplied(i: int, j: int) -> Formula:
    return Formula([[Cell("scores", 0, j), "×", Cell("factor", 0, 0)]], "スコアに倍率を掛けます。")


def _slope(i: int, j: int) -> Formula:
    weight = Cell("A", 0, j)
    return Formula(
        [[weight, "×(1 - ", weight, ")"]],
        "倍率を掛けたあとのスコアを少し動かしたときの、重みの動きやすさです。",
    )


def _sheet(state: Scores, view: View) -> Sheet:
    scores = np.array([[state.s1, state.s2, state.s3]], float)
    S = scores * state.factor
    A = softmax(S)
    table = partial(Table, columns=["候補 1", "候補 2", "候補 3"], size="large")
    fine = partial(table, places=5, width=8)
    first = [
        table("scores", "スコア", scores),
        table("factor", "倍率", np.array([[state.factor]], float), columns=["倍率"]),
        table("S", "スコア × 倍率", S, symbol="s", explain=_multiplied),
    ]
    second = [
        fine("A", "重み（softmax）", A, heat=True, symbol="a", explain=softmax_of("S", S)),
        fine("slope", "傾き a(1 − a)", A * (1 - A), explain=_slope),
    ]
    return Sheet(f"1 位の重み {A.max():.5f}", [first, second], room="small")


def sharpness() -> Model[Scores]:
    """Sliders for three scores and their multiplier."""
    scores = given("scores")
    book = Scores(*scores)
    presets = [
        Preset(
            "10 倍にする",
            "1 位が重みを独り占めし、傾きはほぼ 0 になります。",
            replace(book, factor=10),
        ),
        Preset("0 倍にする", "差がなくなると、重みは均等です。", replace(book, factor=0)),
        Preset(
            "全部に 3 を足す",
            "重みは変わりません。softmax が見るのはスコアの差だけです。",
            Scores(*(scores + 3)),
        ),
    ]
    controls = [Number(f"s{at}", f"候補 {at}", -5, 5, 0.1) for at in (1, 2, 3)]
    controls.append(Number("factor", "倍率", 0, 20, 0.1))
    return Model(
        "sharpness",
        "softmax の尖り方",
        book,
        _sheet,
        aim=lambda _: Cell("A", 0, 0),
        controls=controls,
        presets=presets,
    )
