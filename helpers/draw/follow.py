"""The matrix labs' picture: one word, followed from its query to its new vector."""

from collections.abc import Sequence

from ..formula import softmax
from ..language import prose, tr
from ..maths.scene import Scene
from ..maths.steps import Steps
from .palette import word_colour
from .pen import ROW, Pen, centres, describe_shares, reach_of
from .table import Cell
from .text import clipped

PITCH = 3.25  # from one row to the next


def strip_width(count: int, size: int) -> float:
    """How wide a vector of `size` components is drawn, under each of `count` words."""
    return min(92 / count, 13.0 * size)


def query_row(pen: Pen, query: Cell, x: float, y: float, tone: str, count: int, seen: int) -> None:
    """The query, near x, with a line to each of the first `seen` words in the row below."""
    size = pen.tables[query.key].values.shape[1]
    wide = max(strip_width(count, size), min(7.0 * size, 40))
    x = min(max(x, wide / 2), 100 - wide / 2)
    with pen.shifted(x):
        pen.strip(query.key, query.row, 0, y, wide, tone)
    fan(pen, x, y, count, seen)


def fan(pen: Pen, x: float, y: float, count: int, seen: int) -> None:
    for j, end in enumerate(centres(count)):
        thick = 0.1 if j < seen else 0
        pen.flow((x, y + ROW), (end, y + PITCH), "q", thick, 'stroke-opacity="0.6"')


def cells_of_row(pen: Pen, key: str, row: int) -> list[Cell]:
    return [Cell(key, row, j) for j in range(pen.tables[key].values.shape[1])]


def scores_row(pen: Pen, cells: Sequence[Cell], y: float, symbol: str, places: int = 2) -> None:
    scores = [float(pen.tables[key].values[i, j]) for key, i, j in cells]
    reach = reach_of(max(*scores, -3 * min(scores)), 5)
    pen.heading(y, tr("どれだけ合うか"), symbol)
    for cell, x in zip(cells, centres(len(cells)), strict=True):
        pen.bar(cell, x, y, min(94 / len(cells), 30), "soft", reach, places=places)


def shares_row(
    pen: Pen, cells: Sequence[Cell], y: float, symbol: str, seen: int, places: int = 3
) -> None:
    """A bar for each weight. Those after the first `seen` are masked, and so are grey."""
    count = len(cells)
    pen.heading(y, tr("注目の取り分（重み）"), symbol)
    for j, x in enumerate(centres(count)):
        tone = word_colour(j) if j < seen else "soft"
        pen.bar(cells[j], x, y, min(94 / count, 30), tone, places=places)


def scores_and_shares(
    pen: Pen, key: str, row: int, y: float, symbols: tuple[str, str], seen: int
) -> float:
    scores_row(pen, cells_of_row(pen, key, row), y, symbols[0])
    shares_row(pen, cells_of_row(pen, "A", row), y + PITCH, symbols[1], seen)
    return y + PITCH + ROW


def _future(pen: Pen, steps: Steps, row: int, top: float, shares: float, bottom: float) -> None:
    """Greys out the masked words. A dashed frame on each bar is the share that it would have with no mask."""
    count = len(steps.A)
    edge, width = 100 * (row + 1) / count, min(94 / count, 30)
    pen.box(edge, top, 100 - edge, bottom - top, "soft", 0.16, 'rx="8" pointer-events="none"')
    notes = (tr("未来の分は残りへ"), tr("点線はマスクなし")) if edge < 100 else ("", "")
    pen.text(99.5, bottom + 0.8, notes[0], anchor="end", bold=True)
    pen.text(99.5, bottom + 0.8 + 1.25, notes[1], anchor="end")
    dashed = 'stroke="currentColor" stroke-dasharray="3 2" pointer-events="none"'
    for x, share in zip(centres(count), softmax(steps.S[row]).tolist(), strict=True):
        pen.box(x - width / 2, shares, width * share if edge < 100 else 0, ROW, "", 0, dashed)


def ribbons(pen: Pen, cells: Sequence[Cell], y: float, wide: float) -> float:
    """A ribbon from each word down to one band, which they share. Returns the y where it ends."""
    narrow = min(92 / len(cells), 26)
    x, end = 50 - wide / 2, y + 2.7
    for j, middle in enumerate(centres(len(cells))):
        weight = cells[j]
        share = pen.value(weight)
        pen.ribbon(
            (middle - narrow * share / 2, y), (x, end), (narrow, wide), word_colour(j), weight
        )
        pen.box(x, end, wide * share, 0.9, word_colour(j), 0.95)
        x += wide * share
    return end + 0.9


def follow(pen: Pen, scene: Scene, steps: Steps, row: int) -> None:
    naive, count = scene.kind == "naive", len(scene.tokens)
    word, places = clipped(scene.queries[row], 60), centres(count)
    Q, K, V = ("X", "X", "X") if naive else ("Q", "K", "V")
    seen = row + 1 if scene.causal else count  # how many words it may look at
    query_x = centres(len(scene.queries))[row]
    size = steps.Q.shape[1]

    if scene.query_tokens:
        pen.heading(1.4, tr("見る側の文"), "Y")
        y = pen.words(scene.queries, 1.4, row, tones=["soft"] * len(scene.queries))
    else:
        y = pen.words(scene.queries, 0.2, row, faint=seen)
    y += 1.45
    same = tr("同じ x")
    pen.heading(
        y, tr("「{word}」が探すもの", word=word), tr("埋め込み x") if naive else tr("クエリ"), "q"
    )
    query_row(pen, Cell(Q, row, 0), query_x, y, word_colour(row) if naive else "q", count, seen)
    y += PITCH
    if scene.query_tokens:
        pen.heading(y, tr("見られる側の文"), "X")
        y = pen.words(scene.tokens, y, press=False) + 1.45
    top = y
    pen.heading(y, tr("各語の見出し"), same if naive else tr("キー"), "k")
    for j, x in enumerate(places):
        pen.strip(K, j, x, y, strip_width(count, size), word_colour(j) if naive else "k")

    divided = tr("√{d_k} で割って softmax", d_k=size) if steps.divisor != 1 else "softmax"
    symbols = (tr("x どうしの内積") if naive else tr("クエリとキーの内積"), divided)
    shares = y + 2 * PITCH
    y = scores_and_shares(pen, "QK" if "QK" in pen.tables else "S", row, y + PITCH, symbols, seen)
    y += PITCH - ROW

    pen.heading(y, tr("各語が渡す中身"), same if naive else tr("バリュー"), "v")
    for j, x in enumerate(places):
        width = strip_width(count, steps.V.shape[1])
        if naive:  # its numbers are already on show
            pen.box(x - width / 2, y, width, ROW, word_colour(j), 0.25, 'rx="4"')
            pen.text(x, y + ROW / 2, "x")
        else:
            pen.strip(V, j, x, y, width, word_colour(j))
    if scene.causal:
        _future(pen, steps, row, top - 0.15, shares, y + ROW + 0.15)
    wide = min(max(30, 11.0 * steps.V.shape[1]), 64)
    y = ribbons(pen, cells_of_row(pen, "A", row), y + ROW + 0.05, wide) - 0.6
    pen.strip("Z", row, 50, y + 0.7, wide, "z")
    pen.heading(y, tr("新しい「{word}」", word=word), "z", "z")
    pen.height = y + ROW + 0.9
    shown = [pen.value(Cell("A", row, j)) for j in range(count)]
    pen.alt = prose(
        tr("「{word}」のクエリを各語のキーと比べ、その取り分でバリューを混ぜる図。", word=word),
        tr("取り分は {shares} です。", shares=describe_shares(scene.tokens, shown))
        if any(shown)
        else "",
    )
