"""The next-word model's tables, from a prompt's embeddings to the chance of each word."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ..maths.checks import Array
from ..maths.next_word import D_MODEL, WORDS, Prediction
from .sheet import Sheet
from .table import Cell, Formula, Table
from .text import fixed, winners
from .trace import product, softmax_down, total

TOP = 6  # words that get a bar
_PARTS = [f"成分 {m + 1}" for m in range(D_MODEL)]


def _learned(key: str, title: str, values: Array, rows: Sequence[str]) -> Table:
    note = Formula(note=f"{title}の値です。次の語を当てる学習で決まりました。")
    return Table(
        key, title, values, rows=rows, places=3, symbol=f"({key})", explain=lambda i, j: note
    )


def _behind(result: Prediction, words: Sequence[str]) -> list[Table]:
    """The tables that only a trace passes through."""
    p, steps, places = result.parameters, result.steps, [str(i + 1) for i in range(len(words))]

    def summed(i: int, j: int) -> Formula:
        word = Cell("E", WORDS.index(words[i]), j)
        return Formula([[word, " + ", Cell("P", i, j)]], "語の埋め込みに、位置ベクトルを足します。")

    by_token = partial(Table, rows=words, places=3)
    tables = [
        _learned("E", "語の埋め込み", p["E"], WORDS),
        _learned("P", "位置ベクトル", p["P"][: len(words)], places),
        _learned("U", "語の点数を作る行列 U ", p["U"], _PARTS),
        by_token("X", "X", steps.X, symbol="x", explain=summed),
    ]
    for name, values in (("Q", steps.Q), ("K", steps.K), ("V", steps.V)):
        W = f"W_{name}"
        explain = product("X", W, D_MODEL, f"X の行と {W} の列の内積です。")
        tables.append(_learned(W, f"{W} ", getattr(steps, W), _PARTS))
        tables.append(by_token(name, name, values, symbol=name.lower(), explain=explain))
    return tables


def next_word_sheet(result: Prediction, words: Sequence[str], even: bool) -> Sheet:
    """The last token's row of S and of A stand on end, so that a bar can go beside each word."""
    steps, last = result.steps, len(words) - 1
    ranked = np.argsort(-result.chances, kind="stable").tolist()
    names = [WORDS[at] for at in ranked]
    scores = np.column_stack([result.scores, result.scores / result.temperature])[ranked]

    def score(i: int, j: int) -> Formula:
        if even:
            return Formula(note="attention を平均に置き換えているので、スコアはどれも 0 です。")
        terms = total([Cell("Q", last, m), "×", Cell("K", i, m)] for m in range(D_MODEL))
        return Formula([["(", *terms, f") / √{D_MODEL}"]], "最後の語のクエリと、キーの内積です。")

    def vector(m: int, j: int) -> Formula:
        if j == 1:
            return Formula(
                [[Cell("X", last, m), " + ", Cell("h", m, 0)]],
                "最後の語のベクトルに、文脈から集めた z を足します。",
            )
        terms = total([Cell("A", i, 0), "×", Cell("V", i, m)] for i in range(len(words)))
        return Formula([terms], "バリューの重み付き平均です。")

    def points(i: int, j: int) -> Formula:
        if j == 1:
            return Formula(
                [[Cell("points", i, 0), " / ", Cell("T", 0, 0)]], "点数を温度で割ります。"
            )
        terms = total([Cell("h", m, 1), "×", Cell("U", m, ranked[i])] for m in range(D_MODEL))
        return Formula([terms], "h と、U のこの語の列の内積です。")

    bars = partial(Table, places=3, width=5, heat=True, bars=True, called="{row}の{column}")
    plain = partial(Table, called="{row}の{column}")
    A = bars(
        "A",
        f"「{words[-1]}」が見る語",
        steps.A[-1:].T,
        rows=words,
        columns=["重み"],
        tab="重み",
        explain=softmax_down("S", steps.S[-1], 0),
    )
    chances = bars(
        "chances",
        f"次の語（上位 {TOP} 語）",
        result.chances[ranked[:TOP], None],
        rows=names[:TOP],
        columns=["確率"],
        tab="確率",
        explain=softmax_down("points", scores[:, 1], 1),
    )
    vectors = np.column_stack([steps.Z[-1], result.hidden])
    tables = [
        A,
        chances,
        plain(
            "S",
            "S の最後の行",
            steps.S[-1:].T,
            rows=words,
            columns=["スコア"],
            tab="スコア",
            explain=score,
        ),
        plain(
            "h",
            "最後の語のベクトル",
            vectors,
            rows=_PARTS,
            columns=["z", "h"],
            tab="z と h",
            explain=vector,
        ),
        plain(
            "points",
            "語の点数",
            scores,
            rows=names,
            columns=["点数", "点数 ÷ 温度"],
            tab="点数",
            explain=points,
        ),
    ]
    temperature = Table("T", "温度", np.array([[result.temperature]]), columns=["温度"])
    return Sheet(
        f"「{words[-1]}」の次は {winners(result.chances, WORDS)} {fixed(result.chances.max(), 3)}",
        [tables],
        main=("A", "chances"),
        beside="S",
        room="large",
        unlisted=[temperature, *_behind(result, words)],
    )
