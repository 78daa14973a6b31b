"""The tour's pictures: a sentence and its next word, and the rows from three words to their mix."""

from collections.abc import Sequence

from ...book.corpus import corpus, noun_place
from ...draw.follow import cells_of_row, ribbons, strip_width
from ...draw.palette import blend, word_colour
from ...draw.pen import ROW, Pen, centres, describe_shares
from ...draw.running_text import side_by_side
from ...draw.table import Cell
from ...draw.text import letters_width
from ...language import pgettext, spoken, tr
from ...maths.rounding import fixed

_PITCH = 3.5  # em, from one row to the next
_MOST_SCORE = 4  # the end of the scores' axis, unless one is beyond it


def prediction(pen: Pen, menu: str) -> None:
    """`menu` stands in the place of the noun. The last word of the sentence looks back."""
    A, chances = pen.tables["A"], pen.tables["chances"]
    names, noun, base = [*A.headings, "?"], noun_place(), 4.8
    widths = [letters_width(name) + 0.4 for name in names]
    widths[noun], widths[-1] = 4.4, 1.8
    spans = side_by_side(widths)
    places = [left + width / 2 for left, width in spans]
    for j, x in enumerate(places[:-1]):
        pen.arc((places[-2], base), (x, base), base - 0.4, "q", Cell("A", 0, j))
        pen.text(x, base + 1.4, "" if j == noun else names[j])
    middle = (places[noun] + places[-2]) / 2
    pen.text(middle, base - 1.1, "attention" if A.values[0, noun] > 0.5 else "", "q", bold=True)
    pen.control((spans[noun][0], base, spans[noun][1], 2.8), menu)
    pen.box(spans[-1][0], base + 0.3, spans[-1][1], 2.2, "z", 0.2, 'rx="8"')
    pen.text(places[-1], base + 1.4, "?", "z", bold=True)
    y = base + 4.2
    pen.text(0, y, tr("What comes next"), "z", "start", bold=True)
    for j, name in enumerate(chances.headings):
        top = y + 0.9 + 2.1 * j
        pen.text(19, top + ROW / 2, name, anchor="end")
        pen.bar(Cell("chances", 0, j), 60.5, top, 79, "z", as_percent=True)
    pen.height = y + 0.9 + 2.1 * len(chances.headings)
    pen.alt = tr(
        "The last word looks at {shares}. Next comes {chances}.",
        shares=describe_shares(A.headings, A.values[0].tolist()),
        chances=describe_shares(chances.headings, chances.values[0].tolist()),
    )


def three_words(pen: Pen) -> None:
    """The first screen's sentence, with a line from each of three words to its numbers."""
    sentence, names = corpus(spoken())[0], pen.tables["X"].rows or ()
    spans = side_by_side([letters_width(word) + 0.6 for word in sentence])
    for word, (left, width) in zip(sentence, spans, strict=True):
        if word in names:
            j = names.index(word)
            pen.box(left, 0.2, width, 2.2, word_colour(j), 0.3, 'rx="6"')
            pen.flow((left + width / 2, 2.4), (centres(3)[j], 4.8), word_colour(j), 0.2)
        pen.text(left + width / 2, 1.3, word, "" if word in names else "soft")
    rows(pen, ["X"], 4.8)


def rows(pen: Pen, keys: Sequence[str], y: float = 0.2) -> None:
    """The three words, and under them a row for each of these tables. The last word is followed."""
    names = pen.tables["X"].rows or ()
    y = pen.words(names, y, len(names) - 1) + _PITCH - ROW
    headings = {
        "X": (tr("Each word’s numbers"), tr("embedding"), ""),
        "Q": (tr("What “{word}” looks for", word=names[-1]), tr("query"), "q"),
        "K": (tr("What each one offers"), tr("key"), "k"),
        "S": (tr("How well they match"), tr("dot products"), ""),
        "V": (tr("What each one gives"), tr("value"), "v"),
        "A": (pgettext("tour", "Shares of attention"), "softmax", ""),
    }
    for key in keys:
        if key == "Z":
            y = _mix(pen, y - _PITCH + ROW + 0.05)
        else:
            pen.heading(y, *headings[key])
            _row(pen, key, y)
        y += _PITCH
    pen.height = y - _PITCH + ROW + 0.3
    pen.alt = _description(pen, keys)


def _row(pen: Pen, key: str, y: float) -> None:
    places, width = centres(3), strip_width(3, 2)
    if key == "Q":
        pen.strip("Q", 0, places[-1], y, width, "q")
        return
    reach = max(_MOST_SCORE, pen.tables["S"].values.max(), -3 * pen.tables["S"].values.min())
    for j, x in enumerate(places):
        if key == "S":
            pen.bar(Cell("S", 0, j), x, y, 30, word_colour(j), reach)
        elif key == "A":
            pen.bar(Cell("A", 0, j), x, y, 30, word_colour(j), as_percent=True)
        else:
            pen.strip("X", j, x, y, width, word_colour(j))


def _mix(pen: Pen, y: float) -> float:
    """The shares flow into the new word, which takes their colour. Returns the y of its row."""
    word = (pen.tables["X"].rows or ())[-1]
    y = ribbons(pen, cells_of_row(pen, "A", 0), y, 60)
    z = ", ".join(fixed(value, 2) for value in pen.tables["Z"].values[0].tolist())
    pen.box(20, y + 0.1, 60, 2.4, blend(pen.tables["A"].values[0].tolist()), 0.5, 'rx="10"')
    pen.text(50, y + 1.3, tr("The new “{word}” ({z})", word=word, z=z), bold=True)
    return y + 0.7


def _description(pen: Pen, keys: Sequence[str]) -> str:
    def described(key: str) -> str:
        return describe_shares(pen.tables["X"].rows or (), pen.tables[key].values[0].tolist())

    if "A" in keys:
        return tr("The shares are {shares}.", shares=described("A"))
    if "S" in keys:
        return tr("The scores are {scores}.", scores=described("S"))
    return tr("Three words, and the two numbers that stand for each.")
