"""All the weights as a picture: a row for each word that looks, a column for each word that it sees."""

from ..language import tr
from .pen import Pen, centres, describe_shares
from .table import Cell

_LEFT = 24  # the rows' names stand to the left of this
_TALL = 16  # em: the most that the rows take together, unless they are very many


def weights_grid(pen: Pen, row: int, *, causal: bool = False) -> None:
    """Draws the table A, with the followed word's row in a frame."""
    table = pen.tables["A"]
    names = table.headings
    places, pitch = centres(len(names), _LEFT), (100 - _LEFT) / len(names)
    pen.text((_LEFT + 100) / 2, 0.7, tr("Who is looked at"), "k", bold=True)
    y = pen.words(names, 1.6, left=_LEFT, press=False, tones=["soft"] * len(names)) + 0.4
    pen.text(_LEFT / 2 - 1, y - 0.9, tr("Who looks"), "q", bold=True)
    high = max(1.3, min(4.2, _TALL / len(names)))
    for i, name in enumerate(names):
        top = y + i * high
        with pen.word_button(i, name, chosen=i == row):
            pen.box(0, top + 0.1, _LEFT - 2, high - 0.2, "q", 0.3 if i == row else 0.1, 'rx="10"')
            pen.text(_LEFT / 2 - 1, top + high / 2, name, bold=True, width=_LEFT - 3)
        for j, x in enumerate(places):
            box = (x - 0.48 * pitch, top + 0.1, 0.96 * pitch, high - 0.2)
            if causal and j > i:
                pen.box(*box, "soft", 0, 'stroke="currentColor" stroke-dasharray="3 4"')
                pen.text(x, top + high / 2, tr("✕ future") if len(names) <= 4 else "✕", "soft")
            else:
                pen.heat(Cell("A", i, j), box)
    frame = 'rx="6" stroke="currentColor" stroke-width="2.5" pointer-events="none"'
    pen.box(_LEFT - 0.3, y + row * high, 100.3 - _LEFT, high, "", 0, frame)
    y += len(names) * high
    pen.text(100, y + 1, tr("Each row adds up to 1, before rounding"), "soft", "end")
    pen.height = y + 1.8
    pen.alt = tr(
        "A grid of all the weights. The row for “{word}” reads {shares}.",
        word=names[row],
        shares=describe_shares(names, table.values[row].tolist()),
    )
