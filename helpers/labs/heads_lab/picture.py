"""Two heads side by side under one sentence. Their results are joined, and then mixed."""

from collections.abc import Sequence

import numpy as np

from ...draw.pen import ROW, Pen, centres, describe_shares
from ...draw.table import Cell
from ...language import tr

_HEADS = (("A", "q"), ("A2", "k"))
_PANEL = 49  # the width of a head's panel
_LEFT, _RIGHT = 18, 82  # the ends of the vectors below


def _panel(pen: Pen, head: int, tone: str, row: int, top: float) -> float:
    """One head's share of each word, and that word's value. Returns the y where it ends."""
    key, left = _HEADS[head][0], head * (100 - _PANEL)
    table = pen.tables[key]
    name = tr("Head {number}", number=head + 1)
    bottom = top + 3.4 + (ROW + 0.15) * len(table.headings)
    pen.box(left, top, _PANEL, bottom - top, tone, 0.08, 'rx="8"')
    title = tr("{title} (off)", title=name) if table.off else name
    pen.text(left + _PANEL / 2, top + 1, title, tone, bold=True)
    for j, word in enumerate(table.headings):
        y = top + 1.9 + (ROW + 0.15) * j
        pen.text(left + 14, y + ROW / 2, word, anchor="end", width=13.5)
        pen.bar(Cell(key, row, j), left + 21.5, y, 13, tone, places=2)
        pen.text(left + 30, y + ROW / 2, "×", "soft")
        pen.strip(key.replace("A", "V"), j, left + 40, y, 16.5, "soft" if table.off else "v")
    pen.text(left + _PANEL / 2, bottom - 0.8, tr("share × value, summed"), "soft")
    return bottom


def two_heads(pen: Pen, tokens: Sequence[str], row: int) -> None:
    tones = ["soft" if pen.tables[key].off else tone for key, tone in _HEADS]
    W_O, first = pen.tables["W_O"].values, pen.tables["Z"].values.shape[1]
    starts, ends = (centres(size, _LEFT, _RIGHT) for size in W_O.shape)

    y = pen.words(tokens, 0.2, row, tones=["soft"] * len(tokens))
    for head, (middle, own) in enumerate(((25, starts[:first]), (75, starts[first:]))):
        pen.flow((centres(len(tokens))[row], y), (middle, y + 1.5), tones[head])
        bottom = _panel(pen, head, tones[head], row, y + 1.5)
        for x in own:
            pen.flow((middle, bottom), (x, bottom + 1.8), tones[head], 0.2)

    y = bottom + 1.8
    pen.text(0, y + ROW / 2, tr("Join"), anchor="start", bold=True)
    pen.strip("Concat", row, 50, y, _RIGHT - _LEFT, [tones[i >= first] for i in range(len(W_O))])
    y += ROW
    pen.text(0, y + 1.1, tr("Mix"), anchor="start", bold=True)
    pen.text(0, y + 2.3, "× W_O", "soft", "start")
    for (i, j), value in np.ndenumerate(W_O):
        look = f'stroke-opacity="0.6" stroke-dasharray="{"4 3" if value < 0 else "none"}"'
        thick = min(0.3 * abs(float(value)), 1)
        pen.flow((starts[i], y), (ends[j], y + 3.2), tones[i >= first], thick, look)
    y += 3.2
    pen.text(0, y + ROW / 2, tr("Output"), "z", "start", bold=True)
    pen.strip("output", row, 50, y, _RIGHT - _LEFT, "z")
    pen.text(50, y + ROW + 0.9, tr("Multiply by W_O along each line, then add"), "soft")
    pen.height = y + ROW + 1.6
    one, two = (describe_shares(tokens, pen.tables[key].values[row].tolist()) for key, _ in _HEADS)
    pen.alt = tr(
        "Head 1’s shares are {one}, and head 2’s are {two}. Their results are joined, and mixed by W_O.",
        one=one,
        two=two,
    )
