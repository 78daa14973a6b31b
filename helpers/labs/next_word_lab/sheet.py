"""The next-word model's tables, from a prompt's embeddings to the chance of each word."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ...draw.pen import ROW, Pen, centres, shares_said
from ...draw.sheet import Sheet, Step
from ...draw.table import Cell, Formula, Table
from ...draw.text import clipped, fixed, winners
from ...draw.trace import product, softmax_down, total
from ...formula import Array
from ...language import N_, tr
from ...maths.next_word import D_MODEL, Prediction

TOP = 6  # words that get a bar
_DASHED = 'stroke="currentColor" stroke-dasharray="4 3" pointer-events="none"'


def _parts() -> list[str]:
    return [tr("成分 {number}", number=m + 1) for m in range(D_MODEL)]


def _learned(key: str, title: str, values: Array, rows: Sequence[str]) -> Table:
    note = Formula(note=tr("{title} の値です。次の語を当てる学習で決まりました。", title=title))
    return Table(
        key, title, values, rows=rows, places=3, symbol=f"({key})", explain=lambda i, j: note
    )


def _behind(result: Prediction, words: Sequence[str]) -> list[Table]:
    """The tables that only a trace passes through."""
    p, steps, places = result.parameters, result.steps, [str(i + 1) for i in range(len(words))]

    def summed(i: int, j: int) -> Formula:
        word = Cell("E", result.words.index(words[i]), j)
        return Formula(
            [[word, " + ", Cell("P", i, j)]], tr("語の埋め込みに、位置ベクトルを足します。")
        )

    by_token = partial(Table, rows=words, places=3)
    tables = [
        _learned("E", tr("語の埋め込み"), p["E"], result.words),
        _learned("P", tr("位置ベクトル"), p["P"][: len(words)], places),
        _learned("U", tr("語の点数を作る行列 U"), p["U"], _parts()),
        by_token("X", "X", steps.X, symbol="x", explain=summed),
    ]
    for name, values in (("Q", steps.Q), ("K", steps.K), ("V", steps.V)):
        W = f"W_{name}"
        explain = product("X", W, D_MODEL, tr("X の行と {W} の列の内積です。", W=W))
        tables.append(_learned(W, W, getattr(steps, W), _parts()))
        tables.append(by_token(name, name, values, symbol=name.lower(), explain=explain))
    return tables


def last_word(pen: Pen, title: str, chosen: int | None = None) -> float:
    """The prompt, with arcs from its last word. If a word is `chosen`, another can be. Returns where it ends."""
    words = pen.tables["A"].rows or ()
    places, base = centres(len(words)), 5.4
    pen.text(0, 0.6, title, "q", "start", bold=True)
    for i, x in enumerate(places):
        pen.arc(places[-1], x, base, base - 1.8, "q", Cell("A", i, 0))
    tones = ["soft"] * (len(words) - 1) + ["q"]
    y, width = (
        pen.words(words, base, tones=tones, press=chosen is not None),
        min(94 / len(words), 24),
    )
    if chosen is not None:
        pen.box(
            places[chosen] - width / 2,
            base,
            width,
            y - base,
            "k",
            0,
            f'rx="10" stroke-width="2" {_DASHED}',
        )
    for i, x in enumerate(places):
        pen.bar(Cell("A", i, 0), x, y + 0.3, width, "q", places=2)
    return y + ROW + 1.6


def next_words(
    pen: Pen, y: float, rows: Sequence[int], bold: int = 0, before: Sequence[float] = ()
) -> None:
    """Those rows of the table of chances, with a dashed frame for what each was `before`."""
    names = pen.tables["chances"].rows or ()
    pen.text(0, y, tr("次に来る語"), "z", "start", bold=True)
    for at, i in enumerate(rows):
        top = y + 0.8 + 1.95 * at
        pen.text(26, top + ROW / 2, clipped(names[i], 84), anchor="end", bold=i == bold)
        pen.bar(Cell("chances", i, 0), 64, top, 72, "z")
        if before:
            pen.box(28, top, 72 * before[at], ROW, "", 0, _DASHED)
    pen.height = y + 0.8 + 1.95 * len(rows)


def said(pen: Pen) -> str:
    shares, chances = (
        shares_said(it.rows or (), it.values[:, 0].tolist())
        for it in (pen.tables["A"], pen.tables["chances"])
    )
    return tr(
        "最後の語が見るところは {shares}。次に来る語は {chances}。", shares=shares, chances=chances
    )


def _picture(pen: Pen, chosen: int) -> None:
    next_words(pen, last_word(pen, tr("最後の語が見るところ"), chosen), range(TOP))
    pen.alt = said(pen)


def next_word_sheet(result: Prediction, words: Sequence[str], even: bool, chosen: int) -> Sheet:
    """The last token's row of S and of A stand on end, so that a bar can go beside each word."""
    steps, last = result.steps, len(words) - 1
    ranked = np.argsort(-result.chances, kind="stable").tolist()
    names = [result.words[at] for at in ranked]
    scores = np.column_stack([result.scores, result.scores / result.temperature])[ranked]

    def score(i: int, j: int) -> Formula:
        if even:
            return Formula(note=tr("attention を平均に置き換えているので、スコアはどれも 0 です。"))
        terms = total([Cell("Q", last, m), "×", Cell("K", i, m)] for m in range(D_MODEL))
        return Formula(
            [["(", *terms, f") / √{D_MODEL}"]], tr("最後の語のクエリと、キーの内積です。")
        )

    def vector(m: int, j: int) -> Formula:
        if j == 1:
            return Formula(
                [[Cell("X", last, m), " + ", Cell("h", m, 0)]],
                tr("最後の語のベクトルに、文脈から集めた z を足します。"),
            )
        terms = total([Cell("A", i, 0), "×", Cell("V", i, m)] for i in range(len(words)))
        return Formula([terms], tr("バリューの重み付き平均です。"))

    def points(i: int, j: int) -> Formula:
        if j == 1:
            return Formula(
                [[Cell("points", i, 0), " / ", Cell("T", 0, 0)]], tr("点数を温度で割ります。")
            )
        terms = total([Cell("h", m, 1), "×", Cell("U", m, ranked[i])] for m in range(D_MODEL))
        return Formula([terms], tr("h と、U のこの語の列の内積です。"))

    bars = partial(Table, places=3, width=5, heat=True, called=N_("{row}の{column}"))
    plain = partial(Table, called=N_("{row}の{column}"))
    A = bars(
        "A",
        tr("「{word}」が見る語", word=words[-1]),
        steps.A[-1:].T,
        rows=words,
        columns=[tr("重み")],
        tab=tr("重み"),
        explain=softmax_down("S", steps.S[-1], 0),
    )
    chances = bars(
        "chances",
        tr("次の語（上位 {top} 語）", top=TOP),
        result.chances[ranked[:TOP], None],
        rows=names[:TOP],
        columns=[tr("確率")],
        tab=tr("確率"),
        explain=softmax_down("points", scores[:, 1], 1),
    )
    vectors = np.column_stack([steps.Z[-1], result.hidden])
    S, h, logits = [
        plain(
            "S",
            tr("S の最後の行"),
            steps.S[-1:].T,
            rows=words,
            columns=[tr("スコア")],
            tab=tr("スコア"),
            explain=score,
        ),
        plain(
            "h",
            tr("最後の語のベクトル"),
            vectors,
            rows=_parts(),
            columns=["z", "h"],
            tab=tr("z と h"),
            explain=vector,
        ),
        plain(
            "points",
            tr("語の点数"),
            scores,
            rows=names,
            columns=[tr("点数"), tr("点数 ÷ 温度")],
            tab=tr("点数"),
            explain=points,
        ),
    ]
    temperature = Table("T", tr("温度"), np.array([[result.temperature]]), columns=[tr("温度")])
    return Sheet(
        tr(
            "次に来るのは「{winners}」でしょう（{value}）",
            winners=winners(result.chances, result.words),
            value=fixed(result.chances.max(), 3),
        ),
        lambda pen: _picture(pen, chosen),
        [
            Step(S),
            Step(A, S, arrow="softmax"),
            Step(h, line=None),
            Step(logits, line=None),
            Step(chances),
        ],
        main="chances",
        marks_changes=False,
        unlisted=[temperature, *_behind(result, words)],
    )
