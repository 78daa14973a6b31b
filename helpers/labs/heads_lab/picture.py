"""Two heads in two colours over one sentence. Their outputs are joined, and then mixed."""

from collections.abc import Sequence

import numpy as np

from ...draw.pen import ROW, Pen, centres, describe_shares
from ...draw.table import Cell
from ...language import tr

_HEADS = (("A", "q"), ("A2", "k"))


def two_heads(pen: Pen, tokens: Sequence[str], row: int) -> None:
    places, rise = centres(len(tokens)), 3.2
    tones = ["soft" if pen.tables[key].off else tone for key, tone in _HEADS]
    above = rise + 0.9
    below = pen.words(tokens, above + ROW + 0.15, row, tones=["soft"] * len(tokens)) + 0.15
    for head, (key, _) in enumerate(_HEADS):
        name = tr("ヘッド {number}", number=head + 1)
        name = tr("{title}（オフ）", title=name) if pen.tables[key].off else name
        # The first head is drawn above the words, and the second below them.
        name_y, bar_y, arc_y = (
            (below + ROW + rise, below, below + ROW) if head else (0.6, above, above)
        )
        pen.text(0, name_y, name, tones[head], "start", bold=True)
        for j, x in enumerate(places):
            cell = Cell(key, row, j)
            pen.bar(cell, x, bar_y, min(92 / len(tokens), 24), tones[head], places=2)
            pen.arc(places[row], x, arc_y, -rise if head else rise, tones[head], cell)

    W_O, first = pen.tables["W_O"].values, pen.tables["Z"].values.shape[1]
    y = below + ROW + rise + 3.3
    wide = [min(17.0 * size, 98) for size in W_O.shape]
    starts = centres(W_O.shape[0], 50 - wide[0] / 2, 50 + wide[0] / 2)
    ends = centres(W_O.shape[1], 50 - wide[1] / 2, 50 + wide[1] / 2)
    pen.heading(y - 1.2, tr("2 つの結果をつなぐ"), "Concat")
    for head, own in enumerate((starts[:first], starts[first:])):
        pen.text(
            sum(own) / len(own), y - 0.65, tr("ヘッド {number} から", number=head + 1), tones[head]
        )
    pen.strip("Concat", row, 50, y, wide[0], [tones[i >= first] for i in range(len(W_O))])
    for (i, j), value in np.ndenumerate(W_O):
        look = f'stroke-opacity="0.6" stroke-dasharray="{"4 3" if value < 0 else "none"}"'
        thick = min(0.3 * abs(float(value)), 1)
        pen.flow((starts[i], y + ROW), (ends[j], y + ROW + 3.4), tones[i >= first], thick, look)
    y += ROW + 3.4
    pen.heading(y, tr("混ぜる"), "× W_O", "z")
    pen.strip("output", row, 50, y, wide[1], "z")
    pen.height = y + ROW + 0.2
    one, two = (describe_shares(tokens, pen.tables[key].values[row].tolist()) for key, _ in _HEADS)
    pen.alt = tr(
        "ヘッド 1 の取り分は {one}、ヘッド 2 は {two}。2 つの結果をつなぎ、W_O で混ぜる図。",
        one=one,
        two=two,
    )
