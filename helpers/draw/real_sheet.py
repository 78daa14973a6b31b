"""A real model's head as a heat map and lines, beside an overview of all 144 heads."""

from dataclasses import dataclass, replace

import numpy as np

from ..realmodel.result import HEADS, LAYERS, RealAttention
from .sheet import Sheet
from .svg import token_lines
from .table import FAINT, Cell, Formula, Part, Table
from .text import clipped
from .trace import END_EXP, EXP, softmax_of

MOST_SHOWN = 16


@dataclass(frozen=True)
class Look:
    """Which head of which sentence, and which pair of tokens."""

    text: str
    layer: int
    head: int
    token: int
    target: int
    anchor: tuple[int, int]  # the pair that decides what a long sentence shows; a click leaves it


def shown_tokens(real: RealAttention, look: Look) -> list[int]:
    """All of a short sentence. Of a long one, the chosen pair and the row's heaviest keys."""
    priority = real.A[look.layer, look.head, look.anchor[0]].copy()
    priority[[*look.anchor, look.token, look.target]] = 2
    return sorted(np.argsort(-priority, kind="stable")[:MOST_SHOWN].tolist())


def real_sheet(real: RealAttention, look: Look) -> Sheet:
    kept = shown_tokens(real, look)
    names = ["…" * (at > 0 and at - 1 not in kept) + real.tokens[at] for at in kept]
    row, column = kept.index(look.token), kept.index(look.target)
    A = real.A[look.layer, look.head][np.ix_(kept, kept)]
    S = real.S[look.layer, look.head, kept].astype(float)
    abridged = len(kept) < len(real.tokens)

    def explain(i: int, j: int) -> Formula:
        if not abridged:  # without the exponentials' values: float16 scores would overstate them
            formula = softmax_of("S", S)(i, j)
            return replace(formula, sides=formula.sides[:1])
        top = float(S[i].max())
        power: list[Part] = [EXP, Cell("S", i, kept[j]), " - ", top, END_EXP]
        note = "スコアから行の最大値を引いて指数をとり、その行の合計で割ります。"
        return Formula([[*power, " / ", float(np.exp(S[i] - top).sum())]], note)

    def overview(i: int, j: int) -> Formula:
        return explain(row, column) if (i, j) == (look.layer, look.head) else Formula()

    title = f"層 {look.layer}・ヘッド {look.head} の重み"
    title += f"（· は {FAINT} 未満"
    title += f"。{len(real.tokens)} 個のうち {len(kept)} 個だけ表示）" if abridged else "）"
    heat = Table(
        "A",
        title,
        A,
        names,
        names,
        heat=True,
        explain=explain,
        style="ac-dense ac-upright",
        called="{row} → {column}",
        current=(row, column),
    )
    scores = Table(
        "S",
        "スコア",
        S,
        names,
        real.tokens,
        explain=lambda i, j: Formula(note="モデルの q・k を √64 で割ったスコアです。"),
    )
    pair = f"{clipped(real.tokens[look.token], 70)} → {clipped(real.tokens[look.target], 70)}"
    links = real.A[:, :, look.token, look.target]
    best = (divmod(int(at), HEADS) for at in np.argsort(-links.ravel(), kind="stable")[:3])
    ranking = "、".join(
        f"層 {layer}・ヘッド {head}（{links[layer, head]:.2f}）" for layer, head in best
    )
    heads = Table(
        "heads",
        f"全ヘッドの「{pair}」（列がヘッド）",
        links,
        [f"層 {layer}" for layer in range(LAYERS)],
        [str(head) for head in range(HEADS)],
        heat=True,
        explain=overview,
        caption=f"強い順に {ranking}",
        style="ac-dense",
        called="{row}・ヘッド {column}",
        current=(look.layer, look.head),
    )
    headline = f"層 {look.layer}・ヘッド {look.head}: {pair} {A[row, column]:.2f}"
    return Sheet(
        headline,
        [[heat, heads], [token_lines(A, names, names, row, (890, min(150, 358 - 18 * len(kept))))]],
        unlisted=[scores],
    )
