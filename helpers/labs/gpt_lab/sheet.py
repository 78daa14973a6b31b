"""GPT-2's next word, each head's push towards it, and where one head looks."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ...draw.follow import PITCH, fan, ribbons, scores_row, shares_row
from ...draw.pen import ROW, Pen, centres
from ...draw.sheet import Sheet, Step
from ...draw.table import Cell, Formula, Part, Table
from ...draw.text import clipped, fixed
from ...draw.trace import END_EXP, EXP, softmax_down, total
from ...formula import Array, softmax
from ...language import N_, tr
from ...realmodel.gpt.forecast import BARS, Forecast
from ...realmodel.gpt.model import HEADS, LAYERS, Head
from ..next_word_lab.sheet import last_word, next_words, said

MOST_SHOWN = 14  # tokens
_TALLER = 3.4  # em that following a head takes. Left free, so that the map stays under the finger.


@dataclass(frozen=True)
class Focus:
    """A forecast, and what the reader is looking at in it."""

    now: Forecast
    intact: Forecast | None  # the same prompt with no head off, if any is off and that is known
    off: Collection[Head]
    temperature: float
    word: int
    head: Head
    following: bool

    @property
    def words(self) -> list[int]:
        """Those that get a bar. The chosen one is always among them."""
        top = self.now.ranked[:BARS]
        return top if self.word in top else [*top[:-1], self.word]


def label(token: str) -> str:
    """Without the space that begins a word. A piece that goes on from the last one has a dot."""
    text = token.replace("\n", "↵")
    return text.strip() or "␣" if text[0] == " " or not text[0].isalpha() else f"·{text}"


def named(head: Head) -> str:
    return "{}.{}".format(*head)


def _attended(focus: Focus) -> tuple[list[str], Array]:
    """The tokens and their scores. Of a long prompt, the weakest are lumped together in front."""
    S, names = focus.now.S[focus.head], list(map(label, focus.now.tokens))
    names[0] = names[0].removeprefix("·")
    if len(S) <= MOST_SHOWN:
        return names, S
    order = np.argsort(-S[:-1], kind="stable")
    kept = [*sorted(order[: MOST_SHOWN - 2]), len(S) - 1]
    rest = np.logaddexp.reduce(S[order[MOST_SHOWN - 2 :]])
    return [
        tr("その他"),
        *(("…" if at and at - 1 not in kept else "") + names[at] for at in kept),
    ], np.array([rest, *S[kept]])


def _letters(pen: Pen, y: float, letter: str, places: Sequence[float], width: float) -> None:
    """Vectors of 64 numbers, which are too long to show."""
    for x in places:
        pen.box(x - width / 2, y, width, ROW, letter, 0.25, 'rx="4"')
        pen.text(x, y + ROW / 2, letter, letter)


def _followed(pen: Pen, focus: Focus) -> float:
    """The matrix labs' picture, for the last word in one head."""
    names = pen.tables["A"].rows or ()
    count, word = len(names), clipped(names[-1].removeprefix("…"), 60)
    places, width = centres(count), min(92 / count, 26)
    y = pen.words(names, 0.2, count - 1, press=False) + 1.45
    pen.heading(
        y,
        tr("「{word}」が探すもの", word=word),
        tr("ヘッド {head} のクエリ", head=named(focus.head)),
        "q",
    )
    _letters(pen, y, "q", places[-1:], width)
    fan(pen, places[-1], y, count, count)
    pen.heading(y := y + PITCH, tr("各語の見出し"), tr("キー"), "k")
    _letters(pen, y, "k", places, width)
    scores_row(pen, [Cell("S", j, 0) for j in range(count)], y := y + PITCH, tr("内積 ÷ √64"), 1)
    shares = [Cell("A", j, 0) for j in range(count)]
    shares_row(pen, shares, y := y + PITCH, "softmax", count, 2)
    y = ribbons(pen, shares, y + ROW + 0.05, 30)
    off = focus.head in focus.off
    pen.text(
        67,
        y - 0.5,
        tr("停止中: 0") if off else tr("出力 z"),
        "z",
        "start",
        bold=True,
    )
    pen.box(35, y - 0.9, 30, 0.9, "soft", 1 if off else 0)
    pen.margin = False  # so many words need the whole width
    return y + 1


def _picture(pen: Pen, focus: Focus) -> None:
    words, chosen = focus.words, focus.words.index(focus.word)
    title = tr("ヘッド {head} で、最後の語が見るところ", head=named(focus.head))
    y = _followed(pen, focus) if focus.following else last_word(pen, title)
    rows = [0, max(chosen, 1)] if focus.following else list(range(len(words)))
    before = [
        intact.chance(words[at], focus.temperature)
        if (intact := focus.intact) and words[at] in intact.words
        else 0
        for at in rows
    ]
    pen.text(100, y, tr("点線は、止める前") if any(before) else "", "soft", "end")
    next_words(pen, y, rows, chosen, before)
    if not focus.following:
        pen.height += _TALLER
    pen.alt = said(pen)


def _pushes(focus: Focus) -> Table:
    word = label(focus.now.text(focus.word))
    note = tr(
        "このヘッドの出力 z に W_O を掛け、「{word}」の向きに測った値です。あとの層を通る影響は、含みません。",
        word=word,
    )
    return Table(
        "push",
        tr("各ヘッドが「{word}」を押す強さ", word=clipped(word, 84)),
        focus.now.pushing(focus.word),
        rows=[str(it) for it in range(LAYERS)],
        columns=[str(it) for it in range(HEADS)],
        tab=tr("ヘッド"),
        explain=lambda i, j: Formula(note=note),
        caption=tr("行が層、列がヘッド。赤は、逆向きに押します。"),
        called=N_("ヘッド {row}.{column}"),
        colour="q",
        size="dense",
        current=focus.head,
        struck=focus.off,
    )


def _headline(focus: Focus, A: Table) -> str:
    top, word = focus.now.ranked[0], focus.word
    value = fixed(focus.now.chance(top, focus.temperature), 3)
    if focus.intact and word in focus.intact.words:
        return tr(
            "ヘッドを {count} 個止めると、「{word}」は {before} → {after}",
            count=len(focus.off),
            word=label(focus.now.text(word)),
            before=fixed(focus.intact.chance(word, focus.temperature), 3),
            after=fixed(focus.now.chance(word, focus.temperature), 3),
        )
    if focus.following and not focus.off:
        return tr(
            "ヘッド {head} は「{word}」をいちばん見ます（{value}）",
            head=named(focus.head),
            word=(A.rows or ())[int(A.values.argmax())],
            value=fixed(A.values.max(), 2),
        )
    return tr(
        "次に来るのは「{winners}」でしょう（{value}）",
        winners=label(focus.now.text(top)),
        value=value,
    )


def gpt_sheet(focus: Focus) -> Sheet:
    now, T, (tokens, scores), push = focus.now, focus.temperature, _attended(focus), _pushes(focus)
    places = [now.words.index(it) for it in focus.words]
    names, logits = [label(now.texts[at]) for at in places], now.logits[places]

    def points(i: int, j: int) -> Formula:
        if j == 1:
            return Formula(
                [[Cell("points", i, 0), " / ", Cell("T", 0, 0)]], tr("点数を温度で割ります。")
            )
        if focus.words[i] != focus.word:
            return Formula()
        heads = total([Cell("push", *at)] for at in np.ndindex(LAYERS, HEADS))
        note = tr(
            "144 個のヘッドの分と、残り（埋め込み、FFN、バイアス）の和です。点数は、全部の語の平均を 0 としています。"
        )
        rest = float(logits[i] - push.values.sum())
        return Formula([[*heads, " + ", rest], [float(push.values.sum()), " + ", rest]], note)

    def chance(i: int, j: int) -> Formula:
        quotient: list[Part] = [
            EXP,
            Cell("points", i, 1),
            END_EXP,
            " / ",
            EXP,
            now.total(T),
            END_EXP,
        ]
        return Formula(
            [quotient],
            tr(
                "この語の指数を、全部の語の指数の合計で割ります。合計は、e の何乗かに直して書いています。"
            ),
        )

    def column(
        key: str, title: str, values: Array, rows: Sequence[str], name: str, **more: Any
    ) -> Table:
        return Table(
            key,
            title,
            values[:, None],
            rows=rows,
            columns=[name],
            tab=name,
            called=N_("{row}の{column}"),
            **more,
        )

    bars, head = partial(column, places=3, width=5, heat=True), named(focus.head)
    dot = Formula(note=tr("モデルの q・k を √64 で割ったスコアです。"))
    S = column("S", tr("S の最後の行"), scores, tokens, tr("スコア"), explain=lambda i, j: dot)
    A = bars(
        "A",
        tr("ヘッド {head}", head=head),
        softmax(scores),
        tokens,
        tr("重み"),
        explain=softmax_down("S", scores, 0),
    )
    chances = bars(
        "chances", tr("次に来る語"), now.chances(T)[places], names, tr("確率"), explain=chance
    )
    summed = Table(
        "points",
        tr("語の点数"),
        np.column_stack([logits, logits / T]),
        rows=names,
        columns=[tr("点数"), tr("点数 ÷ 温度")],
        tab=tr("点数"),
        called=N_("{row}の{column}"),
        explain=points,
    )
    return Sheet(
        _headline(focus, A),
        lambda pen: _picture(pen, focus),
        [
            Step(S, line=None),
            Step(A, S, arrow="softmax", line=None),
            Step(push, line=None),
            Step(summed),
            Step(chances, summed, arrow="softmax"),
        ],
        main="chances",
        marks_changes=False,
        unlisted=[Table("T", tr("温度"), np.array([[T]]), columns=[tr("温度")])],
    )
