"""A real model's head as a sentence and a heat map, with an overview of all 144 heads."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...draw.pen import ROW, Pen, describe_shares
from ...draw.running_text import looking_sentence
from ...draw.sheet import Sheet, Step
from ...draw.table import FAINT, Cell, Formula, Piece, Table
from ...draw.text import clipped
from ...draw.trace import END_EXP, EXP, softmax_of
from ...language import N_, listed, prose, tr
from ...maths.rounding import fixed
from ...realmodel.result import HEADS, LAYERS, RealAttention

MOST_SHOWN = 16
_BARS = 5
_MARKS = {"[CLS]": "[", "[SEP]": "]"}  # their names would crowd the sentence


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


def token_names(tokens: Sequence[str]) -> list[str]:
    """A token that is a piece of a word is named with the rest of it: at(e) and (at)e."""
    words: list[list[str]] = []
    for token in tokens:
        if token.startswith("##") and words:
            words[-1].append(token.removeprefix("##"))
        else:
            words.append([token])
    return [
        f"({''.join(word[:i])}){piece}({''.join(word[i + 1 :])})".removeprefix("()").removesuffix(
            "()"
        )
        for word in words
        for i, piece in enumerate(word)
    ]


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


def _picture(pen: Pen, tokens: Sequence[str], kept: Sequence[int], row: int) -> None:
    """The sentence as the chosen token sees it, and a bar for each token that it looks at most."""
    every_name = token_names(tokens)
    names = [every_name[index] for index in kept]
    word, weights = names[row], pen.tables["A"].values[row, : len(kept)]
    pieces, joined = [], []
    for place, index in enumerate(kept):
        token, after_gap = tokens[index], index > 0 and index - 1 not in kept
        pieces.append(("…" if after_gap else "") + _MARKS.get(token, token.removeprefix("##")))
        if not after_gap and (token.startswith("##") or token in tuple(".,!?")):
            joined.append(place)
    cells = [Cell("A", row, j) for j in range(len(kept))]
    pen.text(
        0,
        0.6,
        tr("Where “{word}” looks in BERT, a real model", word=clipped(word, 90)),
        "q",
        "start",
        bold=True,
    )
    y = looking_sentence(pen, 1.3, pieces, cells, row, joined=joined, press=True)
    pen.text(0, y + 0.6, tr("Largest weights"), "q", "start", bold=True)
    y += 1.4
    for j in np.argsort(-weights, kind="stable")[:_BARS].tolist():
        name = {"[CLS]": tr("start mark ["), "[SEP]": tr("end mark ]")}.get(names[j], names[j])
        if every_name.count(name) > 1:
            number = every_name[: kept[j] + 1].count(name)
            name = tr("“{word}” no. {number}", word=name, number=number)
        pen.text(26, y + ROW / 2, name, anchor="end", width=26)
        pen.bar(cells[j], 64, y, 72, "q", places=2)
        y += 2
    pen.height = y
    pen.alt = tr(
        "The weights from “{word}” to each word are {shares}.",
        word=word,
        shares=describe_shares(names, weights.tolist()),
    )


def real_sheet(real: RealAttention, selection: Selection) -> Sheet:
    kept, keys = shown_tokens(real, selection), shown_keys(real, selection)
    every_name = token_names(real.tokens)
    numbers = [str(i + 1) for i in kept]  # they head the columns, which are too narrow for words
    row, column = kept.index(selection.token), kept.index(selection.target)
    A = np.take_along_axis(real.A[selection.layer, selection.head, kept], np.array(keys), axis=1)
    S = real.S[selection.layer, selection.head, kept].astype(float)
    abridged = len(kept) < len(real.tokens)
    columns = [*numbers, "…"] if abridged else numbers
    names = [f"{i + 1} {real.tokens[i].replace('##', '-')}" for i in kept]

    def explain(i: int, j: int) -> Formula:
        if not abridged:  # the scores are float16, too coarse to show their exponentials' values
            formula = softmax_of("S", S)(i, j)
            return replace(formula, sides=formula.sides[:1])
        top = float(S[i].max())
        power: list[Piece] = [EXP, Cell("S", i, keys[i][j]), " - ", top, END_EXP]
        note = tr(
            "Subtract the row’s largest score, take the exponential, and divide by the row’s total."
        )
        return Formula([[*power, " / ", float(np.exp(S[i] - top).sum())]], note)

    def overview(i: int, j: int) -> Formula:
        return explain(row, column) if (i, j) == (selection.layer, selection.head) else Formula()

    left_out = tr(
        "Showing {shown} of {count} tokens. The column “…” holds the largest weight among the rest.",
        count=len(real.tokens),
        shown=len(kept),
    )
    heat = Table(
        "A",
        tr(
            "Layer {layer}, head {head} (· is under {faint})",
            layer=selection.layer,
            head=selection.head,
            faint=FAINT,
        ),
        A,
        rows=names,
        columns=columns,
        heat=True,
        tab=tr("Weight"),
        explain=explain,
        caption=prose(
            tr(
                "Each row shows where that token looks. The columns are the same tokens, by number."
            ),
            left_out if abridged else "",
        ),
        size="dense",
        called="{row} → {column}",
        current=(row, column),
    )
    scores = Table(
        "S",
        tr("Score"),
        S,
        rows=names,
        columns=every_name,
        explain=lambda i, j: Formula(note=tr("The model’s q·k, divided by √64.")),
    )
    looker, target = (clipped(every_name[i], 110) for i in (selection.token, selection.target))
    pair = f"{looker} → {target}"
    links = real.A[:, :, selection.token, selection.target]
    best = (divmod(int(index), HEADS) for index in np.argsort(-links.ravel(), kind="stable")[:3])
    ranking = listed(
        tr(
            "layer {layer} head {head} ({value})",
            layer=layer,
            head=head,
            value=fixed(links[layer, head], 2),
        )
        for layer, head in best
    )
    heads = Table(
        "heads",
        tr("“{pair}” by layer and head", pair=pair),
        links,
        rows=[tr("L{layer}", layer=layer) for layer in range(LAYERS)],
        columns=[str(head) for head in range(HEADS)],
        heat=True,
        tab=tr("All heads"),
        explain=overview,
        caption=tr("Strongest: {ranking}", ranking=ranking),
        size="dense",
        called=N_("{row}, head {column}"),
        current=(selection.layer, selection.head),
    )
    headline = tr(
        "In layer {layer}, head {head}, “{word}” gives “{other}” a weight of {value}",
        layer=selection.layer,
        head=selection.head,
        word=looker,
        other=target,
        value=fixed(A[row, column], 2),
    )
    return Sheet(
        headline,
        lambda pen: _picture(pen, real.tokens, kept, row),
        [Step(heat), Step(heads)],
        marks_changes=False,
        unlisted=[scores],
    )
