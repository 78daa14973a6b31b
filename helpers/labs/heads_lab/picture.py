"""Two heads in two colours over one sentence. Their outputs are joined, and then mixed."""

from collections.abc import Sequence

import numpy as np

from ...draw.pen import ROW, Pen, centres, shares_said
from ...draw.table import Cell
from ...language import tr

_HEADS = (("A", "q"), ("A2", "k"))


def two_heads(pen: Pen, tokens: Sequence[str], row: int) -> None:
    places, rise = centres(len(tokens)), 3.2
    tones = ["soft" if pen.tables[key].off else tone for key, tone in _HEADS]
    above = rise + 0.9
    below = pen.words(tokens, above + ROW + 0.15, row, tones=["soft"] * len(tokens)) + 0.15
    for at, (key, _) in enumerate(_HEADS):
        name = tr("ヘッド {number}", number=at + 1)
        name = tr("{title}（オフ）", title=name) if pen.tables[key].off else name
        pen.text(0, below + ROW + rise if at else 0.6, name, tones[at], "start", bold=True)
        for j, x in enumerate(places):
            cell = Cell(key, row, j)
            pen.bar(cell, x, below if at else above, min(92 / len(tokens), 24), tones[at], places=2)
            pen.arc(
                places[row], x, below + ROW if at else above, -rise if at else rise, tones[at], cell
            )

    W_O, first = pen.tables["W_O"].values, pen.tables["Z"].values.shape[1]
    y = below + ROW + rise + 3.3
    wide = [min(17.0 * size, 98) for size in W_O.shape]
    starts, ends = (
        centres(n, 50 - it / 2, 50 + it / 2) for n, it in zip(W_O.shape, wide, strict=True)
    )
    pen.heading(y - 1.2, tr("2 つの結果をつなぐ"), "Concat")
    for at, own in enumerate((starts[:first], starts[first:])):
        pen.text(
            sum(own) / len(own), y - 0.65, tr("ヘッド {number} から", number=at + 1), tones[at]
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
    one, two = (shares_said(tokens, pen.tables[key].values[row].tolist()) for key, _ in _HEADS)
    pen.alt = tr(
        "ヘッド 1 の取り分は {one}、ヘッド 2 は {two}。2 つの結果をつなぎ、W_O で混ぜる図。",
        one=one,
        two=two,
    )
