"""A real model's head as arcs and a heat map, with an overview of all 144 heads."""

from dataclasses import dataclass, replace

import numpy as np

from ...draw.arcs import arcs_and_grid
from ...draw.sheet import Sheet, Step
from ...draw.table import FAINT, Cell, Formula, Piece, Table
from ...draw.text import clipped, fixed
from ...draw.trace import END_EXP, EXP, softmax_of
from ...language import N_, listed, tr
from ...realmodel.result import HEADS, LAYERS, RealAttention

MOST_SHOWN = 16


@dataclass(frozen=True)
class Selection:
    """Which head of which sentence, and which pair of tokens."""

    text: str
    layer: int
    head: int
    token: int = -1  # the one that looks; -1 until the model has read the sentence
    target: int = -1  # the one that is looked at
    # The pair that decides which tokens of a long sentence are shown. Pressing a number leaves it
    # alone, so that the table stays still under the finger.
    anchor: tuple[int, int] = (-1, -1)


def shown_tokens(real: RealAttention, selection: Selection) -> list[int]:
    """All of a short sentence. Of a long one, the chosen pair and the row's heaviest keys."""
    priority = real.A[selection.layer, selection.head, selection.anchor[0]].copy()
    priority[[*selection.anchor, selection.token, selection.target]] = 2
    return sorted(np.argsort(-priority, kind="stable")[:MOST_SHOWN].tolist())


def shown_keys(real: RealAttention, selection: Selection) -> list[list[int]]:
    """The key of each cell. If any are left out, each row ends with its heaviest of those."""
    kept = shown_tokens(real, selection)
    if len(kept) == len(real.tokens):
        return [kept] * len(kept)
    rest = real.A[selection.layer, selection.head, kept].copy()
    rest[:, kept] = -1
    return [[*kept, heaviest] for heaviest in rest.argmax(axis=1).tolist()]


def real_sheet(real: RealAttention, selection: Selection) -> Sheet:
    kept, keys = shown_tokens(real, selection), shown_keys(real, selection)
    names = [("…" if i and i - 1 not in kept else "") + real.tokens[i] for i in kept]
    row, column = kept.index(selection.token), kept.index(selection.target)
    A = np.take_along_axis(real.A[selection.layer, selection.head, kept], np.array(keys), axis=1)
    S = real.S[selection.layer, selection.head, kept].astype(float)
    abridged = len(kept) < len(real.tokens)
    columns = [*names, tr("省略分")] if abridged else names

    def explain(i: int, j: int) -> Formula:
        if not abridged:  # the scores are float16, too coarse to show their exponentials' values
            formula = softmax_of("S", S)(i, j)
            return replace(formula, sides=formula.sides[:1])
        top = float(S[i].max())
        power: list[Piece] = [EXP, Cell("S", i, keys[i][j]), " - ", top, END_EXP]
        note = tr("スコアから行の最大値を引いて指数をとり、その行の合計で割ります。")
        return Formula([[*power, " / ", float(np.exp(S[i] - top).sum())]], note)

    def overview(i: int, j: int) -> Formula:
        return explain(row, column) if (i, j) == (selection.layer, selection.head) else Formula()

    left_out = tr(
        "{count} 個のうち {shown} 個だけ表示しています。「省略分」は、省いた列でいちばん大きい重みです。",
        count=len(real.tokens),
        shown=len(kept),
    )
    heat = Table(
        "A",
        tr(
            "層 {layer}・ヘッド {head} の重み（· は {faint} 未満）",
            layer=selection.layer,
            head=selection.head,
            faint=FAINT,
        ),
        A,
        rows=names,
        columns=columns,
        heat=True,
        tab=tr("重み"),
        explain=explain,
        caption=left_out if abridged else "",
        size="dense",
        upright=True,
        called="{row} → {column}",
        current=(row, column),
    )
    scores = Table(
        "S",
        tr("スコア"),
        S,
        rows=names,
        columns=real.tokens,
        explain=lambda i, j: Formula(note=tr("モデルの q・k を √64 で割ったスコアです。")),
    )
    looker, target = (clipped(real.tokens[i], 110) for i in (selection.token, selection.target))
    pair = f"{looker} → {target}"
    links = real.A[:, :, selection.token, selection.target]
    best = (divmod(int(index), HEADS) for index in np.argsort(-links.ravel(), kind="stable")[:3])
    ranking = listed(
        tr(
            "層 {layer}・ヘッド {head}（{value}）",
            layer=layer,
            head=head,
            value=fixed(links[layer, head], 2),
        )
        for layer, head in best
    )
    heads = Table(
        "heads",
        tr("全ヘッドの「{pair}」（列がヘッド）", pair=pair),
        links,
        rows=[tr("層 {layer}", layer=layer) for layer in range(LAYERS)],
        columns=[str(head) for head in range(HEADS)],
        heat=True,
        tab=tr("全ヘッド"),
        explain=overview,
        caption=tr("強い順に {ranking}", ranking=ranking),
        size="dense",
        called=N_("{row}・ヘッド {column}"),
        current=(selection.layer, selection.head),
    )
    tones = ["q" if j == column else "soft" for j in range(len(columns))]
    headline = tr(
        "層 {layer}・ヘッド {head} では、「{word}」が「{other}」を見る重みは {value} です",
        layer=selection.layer,
        head=selection.head,
        word=looker,
        other=target,
        value=fixed(A[row, column], 2),
    )
    return Sheet(
        headline,
        lambda pen: arcs_and_grid(pen, row, tones),
        [Step(heat), Step(heads)],
        marks_changes=False,
        unlisted=[scores],
    )
