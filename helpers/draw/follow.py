"""The matrix labs' picture: one word, followed from its query to its new vector."""

from collections.abc import Sequence

from ..book.words import TOKENS, TRANSLATION, words
from ..language import prose, tr
from ..maths.scene import Scene
from ..maths.steps import Steps
from .palette import word_colour
from .pen import ROW, Pen, centres, describe_shares, reach_of
from .table import Cell
from .text import clipped

# A picture is a stack of rows. x runs from 0 to 100 across it, and y runs down it in em.
PITCH = 3.4  # from the top of one row to the top of the next
_HEADING = 1.35  # the height that a heading takes, where it stands over its row
_FANNED = PITCH + 0.8  # from a query to the row that its lines go to
_LOW = 1.3  # the height of a row of W_Q
_MADE = 78  # the middle of the query, where the picture shows how it is made


def strip_width(count: int, size: int) -> float:
    """How wide a vector of `size` components is drawn, under each of `count` words."""
    return min(92 / count, 13.0 * size)


def _making_of_query(pen: Pen, row: int, y: float, axes: Sequence[str]) -> float:
    """Each component of the embedding, times its row of W_Q. Returns the y of the query."""
    for i in range(len(pen.tables["W_Q"].values)):
        top = y + (_LOW + 0.05) * i
        pen.shaded(Cell("X", row, i), 7, top, 13, word_colour(row), _LOW)
        pen.text(17, top + _LOW / 2, "×", "soft")
        pen.strip("W_Q", i, 36, top, 30, "q", _LOW)
    top = max(top + _LOW - ROW, y)
    pen.text(_MADE, top - 1.9, tr("multiply, add down") if top > y + 3 else "", "soft")
    pen.text(55, top + ROW / 2, "→", "soft")
    for x, axis in zip(centres(len(axes), _MADE - 17, _MADE + 17), axes, strict=True):
        pen.text(x, top - 0.7, axis, "q")
    return top


def _query_row(pen: Pen, row: int, x: float, y: float, seen: int) -> None:
    """The query, near x, with a line to each of the first `seen` words in the row below."""
    count, size = pen.tables["K"].values.shape
    wide = max(strip_width(count, size), min(7.0 * size, 40))
    x = min(max(x, wide / 2), 100 - wide / 2)
    with pen.shifted(x):
        pen.strip("Q", row, 0, y, wide, "q")
    # On a narrow screen, headings stand above their rows and the lines must stop short of them.
    # Both lengths are drawn, and board.css shows one. A file always has its headings above.
    drops = {"above": _FANNED - _HEADING}
    if not pen.to_file:
        drops["beside"] = _FANNED
    for j, end in enumerate(centres(count)):
        thickness = 0.1 if j < seen else 0
        for headings, drop in drops.items():
            look = f'stroke-opacity="0.6" data-headings="{headings}"'
            pen.flow((x, y + ROW), (end, y + drop), "q", thickness, look)


def _vectors_row(pen: Pen, key: str, y: float, seen: int, tone: str = "") -> None:
    """Each word's vector, in `tone` or else in the word's own colour. Masked words are grey."""
    count, size = pen.tables[key].values.shape
    for j, x in enumerate(centres(count)):
        colour = (tone or word_colour(j)) if j < seen else "soft"
        pen.strip(key, j, x, y, strip_width(count, size), colour)


def cells_of_row(pen: Pen, key: str, row: int) -> list[Cell]:
    return [Cell(key, row, j) for j in range(pen.tables[key].values.shape[1])]


def scores_row(pen: Pen, cells: Sequence[Cell], y: float, symbol: str, places: int = 2) -> None:
    """A bar for each score. A quarter of its axis lies below 0, so a negative one needs more reach."""
    scores = [float(pen.tables[key].values[i, j]) for key, i, j in cells]
    reach = reach_of(max(*scores, -3 * min(scores)), 5)
    pen.heading(y, tr("How well they match"), symbol)
    for cell, x in zip(cells, centres(len(cells)), strict=True):
        pen.bar(cell, x, y, min(94 / len(cells), 30), "soft", reach, places=places)


def shares_row(
    pen: Pen, cells: Sequence[Cell], y: float, symbol: str, seen: int, places: int = 3
) -> None:
    """A bar for each weight. Those after the first `seen` are masked, and so are grey."""
    count = len(cells)
    pen.heading(y, tr("Shares of attention"), symbol)
    for j, x in enumerate(centres(count)):
        tone = word_colour(j) if j < seen else "soft"
        pen.bar(cells[j], x, y, min(94 / count, 30), tone, places=places)


def scores_and_shares(
    pen: Pen, key: str, row: int, y: float, symbols: tuple[str, str], seen: int
) -> float:
    """Two rows: the scores of table `key`, and the weights. Returns the y where they end."""
    scores_row(pen, cells_of_row(pen, key, row), y, symbols[0])
    shares_row(pen, cells_of_row(pen, "A", row), y + PITCH, symbols[1], seen)
    return y + PITCH + ROW


def ribbons(pen: Pen, cells: Sequence[Cell], y: float, wide: float) -> float:
    """A ribbon from each word down to one band, which they share. Returns the y where it ends."""
    narrow = min(92 / len(cells), 26)
    x, end = 50 - wide / 2, y + 2
    for j, middle in enumerate(centres(len(cells))):
        weight = cells[j]
        share = pen.value(weight)
        pen.ribbon(
            (middle - narrow * share / 2, y), (x, end), (narrow, wide), word_colour(j), weight
        )
        pen.box(x, end, wide * share, 0.5, word_colour(j), 0.95)
        x += wide * share
    return end + 0.5


def _new_vector(pen: Pen, scene: Scene, row: int, y: float) -> None:
    """The end of the picture: ribbons from the row that ends at `y`, and the vector that they mix."""
    word, shares = clipped(scene.queries[row], 60), cells_of_row(pen, "A", row)
    wide = min(max(30, 13.0 * pen.tables["Z"].values.shape[1]), 92)
    y = ribbons(pen, shares, y + 0.05, wide) + 0.1
    pen.strip("Z", row, 50, y, wide, "z")
    pen.text(50, y + ROW + 0.8, tr("The blend is the new “{word}”", word=word), "z", bold=True)
    pen.height = y + ROW + 1.5
    shown = list(map(pen.value, shares))
    pen.alt = prose(
        tr(
            "“{word}” is compared with each word, and their vectors are blended by the resulting shares.",
            word=word,
        ),
        tr("The shares are {shares}.", shares=describe_shares(scene.tokens, shown))
        if any(shown)
        else "",
    )


def follow_naively(pen: Pen, scene: Scene, row: int) -> None:
    """The embeddings are compared and mixed as they are."""
    count, word = len(scene.tokens), clipped(scene.tokens[row], 60)
    y = pen.words(scene.tokens, 0.2, row) + PITCH - ROW
    pen.heading(y, tr("Each word’s numbers"), tr("embedding"))
    _vectors_row(pen, "X", y, count)
    symbols = (tr("dot product with “{word}”", word=word), "softmax")
    _new_vector(pen, scene, row, scores_and_shares(pen, "S", row, y + PITCH, symbols, count))


def _glossed(scene: Scene) -> Sequence[str]:
    """The ready-made translation is in a foreign language, so each word comes with its meaning."""
    if (scene.query_tokens, scene.tokens) != (words(TRANSLATION), words(TOKENS)):
        return scene.queries
    meanings = (scene.tokens[0], scene.tokens[2])
    return [
        tr("{title} ({details})", title=word, details=meaning)
        for word, meaning in zip(scene.queries, meanings, strict=True)
    ]


def _words_and_query(
    pen: Pen, scene: Scene, row: int, seen: int, axes: Sequence[str] | None
) -> float:
    """The words that look, and the query of one of them. Returns the y of the next row."""
    if scene.query_tokens:
        pen.heading(_HEADING, tr("The translation"), tr("sentence Y"))
        y = pen.words(_glossed(scene), _HEADING, row, tones=["soft"] * len(scene.queries))
    else:
        y = pen.words(scene.queries, 0.2, row, faint=seen)
    x, y = centres(len(scene.queries))[row], y + _HEADING + 0.2
    title = tr("What “{word}” looks for", word=clipped(scene.queries[row], 60))
    made = tr("its {count} numbers × W_Q", count=len(scene["W_Q"]))
    pen.heading(y, title, tr("query") if axes is None else made, "q")
    if axes is not None:
        x, y = _MADE, _making_of_query(pen, row, y, axes)
    _query_row(pen, row, x, y, seen)
    if seen < len(scene.tokens):
        pen.text(100, y + ROW / 2, tr("✕ future"), "soft", "end")
    return y + _FANNED


def _keys(pen: Pen, scene: Scene, y: float, seen: int) -> float:
    """The keys, under their words if those are another sentence. Returns the y of the next row."""
    if scene.query_tokens:
        pen.heading(y, tr("The original"), tr("sentence X"))
        y = pen.words(scene.tokens, y, press=False) + _HEADING + 0.2
    pen.heading(y, tr("What each one offers"), tr("key"), "k")
    _vectors_row(pen, "K", y, seen, "k")
    return y + PITCH


def follow(
    pen: Pen, scene: Scene, steps: Steps, row: int, axes: Sequence[str] | None = None
) -> None:
    """From the top: the query, the keys, the scores, the weights, the values, and their mix.

    Given `axes`, the names of the query's components if they have any, it also shows how the query is made.
    """
    seen = row + 1 if scene.causal else len(scene.tokens)  # how many words it may look at
    y = _words_and_query(pen, scene, row, seen, axes)
    y = _keys(pen, scene, y, seen)
    divided = tr("÷ √{d_k}, then softmax", d_k=scene.d_k) if steps.divisor != 1 else "softmax"
    scores = "QK" if "QK" in pen.tables else "S"
    y = scores_and_shares(pen, scores, row, y, (tr("query · key"), divided), seen)
    y += PITCH - ROW
    pen.heading(y, tr("What each one gives"), tr("value"), "v")
    _vectors_row(pen, "V", y, seen)
    _new_vector(pen, scene, row, y + ROW)
