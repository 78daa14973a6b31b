"""The tour's pictures: a sentence and its next word, and the first rows of `follow`."""

from itertools import accumulate

from ...draw.follow import (
    PITCH,
    cells_of_row,
    query_row,
    ribbons,
    scores_row,
    shares_row,
    strip_width,
)
from ...draw.palette import blend, word_colour
from ...draw.pen import ROW, Pen, centres, describe_shares
from ...draw.table import Cell
from ...draw.text import fixed, text_width
from ...language import tr


def prediction(pen: Pen, noun: int, menu: str) -> None:
    """`menu` stands in the place of the noun. The last word of the sentence looks back."""
    A, chances = pen.tables["A"], pen.tables["chances"]
    names, base = [*A.headings, "?"], 4.8
    widths = [text_width(name, 1) + 0.25 for name in names]
    widths[noun], widths[-1] = 4.8, 2.6
    widths = [100 * width / sum(widths) for width in widths]
    places = [end - width / 2 for end, width in zip(accumulate(widths), widths, strict=True)]
    for j, x in enumerate(places[:-1]):
        pen.arc(places[-2], x, base, base - 0.4, "q", Cell("A", 0, j))
        pen.text(x, base + 1.3, "" if j == noun else names[j], bold=True)
    middle = (places[noun] + places[-2]) / 2
    pen.text(middle, base - 1.3, "attention" if A.values.any() else "", "q", bold=True)
    pen.control((places[noun] - widths[noun] / 2, base, widths[noun], 2.6), menu)
    pen.box(100 - widths[-1], base + 0.2, widths[-1], 2.2, "z", 0.2, 'rx="8"')
    pen.text(places[-1], base + 1.3, "?", "z", bold=True)
    y = base + 4.2
    pen.text(0, y, tr("次に来る語"), "z", "start", bold=True)
    for j, name in enumerate(chances.headings):
        top = y + 0.9 + 2.2 * j
        pen.text(19, top + ROW / 2, name, anchor="end")
        pen.bar(Cell("chances", 0, j), 60.5, top, 79, "z", as_percent=True)
    pen.height = y + 0.9 + 2.2 * len(chances.headings)
    pen.alt = tr(
        "最後の語が見るところは {shares}。次に来る語は {chances}。",
        shares=describe_shares(A.headings, A.values[0].tolist()),
        chances=describe_shares(chances.headings, chances.values[0].tolist()),
    )


def rows(pen: Pen, scores: str) -> None:
    """The last word is followed, for as many of Q, X, S, A and Z as there are tables."""
    names, tables = pen.tables["X"].rows or (), pen.tables
    word, count = names[-1], len(names)
    y = pen.words(names, 0.2, count - 1) + 1.45
    if "Q" in tables:
        pen.heading(y, tr("「{word}」が探すもの", word=word), tr("クエリ"), "q")
        query_row(pen, Cell("Q", 0, 0), centres(count)[-1], y, "q", count, count)
        y += PITCH
        pen.heading(y, tr("各語の見出し"), tr("キー"), "k")
    else:
        pen.heading(y, tr("語を表す数"), tr("埋め込み"))
    for j, x in enumerate(centres(count)):
        pen.strip("X", j, x, y, strip_width(count, 2), "k" if "Q" in tables else word_colour(j))
    pen.alt = tr("3 つの語と、それぞれを表す 2 つの数。")
    if "S" in tables:
        y += PITCH
        scores_row(pen, cells_of_row(pen, "S", 0), y, scores)
        pen.alt = tr("スコアは {scores} です。", scores=_describe_row(pen, "S"))
    if "A" in tables:
        y += PITCH
        shares_row(pen, cells_of_row(pen, "A", 0), y, "softmax", count)
        pen.alt = tr("取り分は {shares} です。", shares=_describe_row(pen, "A"))
    if "Z" in tables:
        y = ribbons(pen, cells_of_row(pen, "A", 0), y + ROW + 0.05, 40)
        z = ", ".join(fixed(value, 2) for value in tables["Z"].values[0].tolist())
        pen.heading(y + 0.6, tr("新しい「{word}」", word=word), "", "z")
        pen.box(30, y + 0.1, 40, 2.4, blend(tables["A"].values[0].tolist()), 0.6, 'rx="10"')
        pen.text(50, y + 1.3, f"{word} ({z})", bold=True)
        y += 0.7
    pen.height = y + ROW + 0.3


def _describe_row(pen: Pen, key: str) -> str:
    return describe_shares(pen.tables["X"].rows or (), pen.tables[key].values[0].tolist())
