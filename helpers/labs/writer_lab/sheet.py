"""The text so far, where one of its words looks, and the words that may come next."""

from html import escape

import numpy as np

from ...draw.next_words import PITCH, column_table, draw_chances
from ...draw.pen import Pen
from ...draw.running_text import label, looking_sentence
from ...draw.sheet import Sheet, Step, View
from ...draw.table import Cell, Formula, Table
from ...language import tr
from ...realmodel.gpt.forecast import BARS
from .reading import OwnGpt, Page


def _column(key: str, names: list[str], values: object) -> Table:
    return column_table(key, key, np.array(values), names, key, lambda i, j: Formula(), shares=True)


def _unread(page: Page) -> Sheet:
    def picture(pen: Pen) -> None:
        pen.text(50, 4, tr("Your text will grow here."), "soft")
        pen.height, pen.alt = 8, page.prompt

    headline = tr("Let GPT-2 write with your function")
    return Sheet(headline, picture, [Step(_column("A", ["?"], [0]))], marks_changes=False)


def writer_sheet(model: OwnGpt, page: Page, view: View) -> Sheet:
    if page.added is None:
        return _unread(page)
    pieces, mine, real = model.pieces(page), model.mine, model.real
    shown = [piece.replace("\n", "↵").strip() for piece in pieces]
    joined = [place for place, piece in enumerate(pieces) if not piece[:1].isspace()]
    looker, words = max(len(pieces) - 1 - page.word, 0), mine.ranked[:BARS]
    title = tr("Where “{word}” looks, by your function", word=shown[looker])
    try:
        weights = model.weights(page)[looker]
    except ValueError:
        weights, title = np.zeros(len(pieces)), tr("Your function has no weights to show")
    names = [label(mine.text(word)) for word in words]
    chances = [mine.chance(word, page.temperature) for word in words]
    is_right = model.agrees and not view.error
    dashed = [real.chance(word, page.temperature) if word in real.words else 0 for word in words]

    def picture(pen: Pen) -> None:
        pen.text(0, 0.6, title, "q", "start", bold=True)
        cells = [Cell("A", place, 0) for place in range(len(shown))]
        y = looking_sentence(pen, 1.3, shown, cells, looker, joined=joined)
        tone, legend = "z" if is_right else "k", tr("dashed: the real model")
        draw_chances(pen, y, -1, () if model.agrees else dashed, legend, tone)
        for place, (word, name) in enumerate(zip(words, names, strict=True)):
            spoken = escape(tr("Add “{word}”", word=name))
            choice = (
                f'<button data-action="append" data-value="{word}" aria-label="{spoken}"></button>'
            )
            pen.control((0, y + 1.4 + PITCH * place, 100, PITCH), choice)

    if is_right:
        headline = tr("✓ Your function is running GPT-2: the probabilities are the real model’s")
    elif model.has_failed or view.error:
        headline = tr("GPT-2 could not go on")
    else:
        headline = tr("✗ With your function, the probabilities are not the real model’s")
    steps = [Step(_column("A", shown, weights)), Step(_column("chances", names, chances))]
    return Sheet(headline, picture, steps, marks_changes=False)
