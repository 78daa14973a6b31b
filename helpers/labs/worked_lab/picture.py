"""The flow from X to Z, with every word's numbers in it."""

from ...draw.pen import Pen, centres
from ...draw.table import Cell
from ...language import tr
from ...maths.scene import Scene

_ROW, _LINE = 1.45, 1.5  # the height of a row of a table, and from one to the next
_TITLE = 2.4  # its name, and then its formula
_GAP = 1.3  # the height of the curves from one table to the next
_LABELS = 13  # the width of the words' column
_THIRDS = centres(3, _LABELS, 100)  # the middles of Q, K and V
_SCORES, _WEIGHTS, _OUTPUT = 32, 76, 62  # and those of S, A and Z


def _table(pen: Pen, key: str, title: str, middle: float, top: float, width: float) -> None:
    table = pen.tables[key]
    pen.text(middle, top + 0.65, title, table.colour, bold=True)
    pen.text(middle, top + 1.8, table.title if table.explain else key, "soft")
    height, count = table.values.shape
    for i in range(height):
        y = top + _TITLE + _LINE * i
        if not table.heat:
            pen.strip(key, i, middle, y, width, table.colour or "soft", _ROW)
            continue
        for j, x in enumerate(centres(count, middle - width / 2, middle + width / 2)):
            box = (x - 0.48 * width / count, y, 0.96 * width / count, _ROW)
            pen.heat(Cell(key, i, j), box)


def _words(pen: Pen, scene: Scene, right: float, top: float, followed: int) -> None:
    for i, word in enumerate(scene.tokens):
        y = top + _TITLE + _LINE * i + _ROW / 2
        pen.text(right - 1, y, word, anchor="end", bold=i == followed, width=_LABELS)


def whole_flow(pen: Pen, scene: Scene, followed: int) -> None:
    """Four levels: X; then Q, K and V; then the scores and the weights; and Z."""
    tall = _TITLE + _LINE * len(scene.tokens)
    first, second, third, fourth = (level * (tall + _GAP) for level in range(4))

    _words(pen, scene, _THIRDS[1] - 25, first, followed)
    _table(pen, "X", tr("① Embeddings"), _THIRDS[1], first, 50)

    _words(pen, scene, _LABELS + 1, second, followed)
    titles = {"Q": tr("② Queries"), "K": tr("Keys"), "V": tr("Values")}
    for x, (key, title) in zip(_THIRDS, titles.items(), strict=True):
        pen.flow((_THIRDS[1], first + tall), (x, second), key.lower(), 0.2)
        _table(pen, key, title, x, second, 26)

    for x, tone in zip(_THIRDS, "qk", strict=False):
        pen.flow((x, second + tall), (_SCORES, third), tone, 0.2)
    _words(pen, scene, _LABELS, third, followed)
    _table(pen, "SM" if scene.causal else "S", tr("③ Scaled scores"), _SCORES, third, 38)
    pen.text((_SCORES + _WEIGHTS) / 2, third + (tall + _TITLE) / 2, "→", bold=True)
    _table(pen, "A", tr("④ Weights"), _WEIGHTS, third, 38)

    # The values go round the weights, and the two meet in the output.
    pen.flow((_THIRDS[2], second + tall), (99, third + _TITLE), "v", 0.2)
    pen.line([(99, third + _TITLE), (99, third + tall)], "v", 0.2)
    pen.flow((99, third + tall), (_OUTPUT + 6, fourth), "v", 0.2)
    pen.flow((_WEIGHTS - 10, third + tall), (_OUTPUT - 4, fourth), "soft", 0.2)
    _words(pen, scene, _OUTPUT - 16, fourth, followed)
    _table(pen, "Z", tr("⑤ Outputs"), _OUTPUT, fourth, 32)

    pen.height = fourth + tall
    pen.alt = tr(
        "A flow diagram. X gives Q, K and V. Q and K give the scores and the weights A. A mixes V into Z."
    )
