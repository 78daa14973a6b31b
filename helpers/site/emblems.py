"""The drawing on each section's card: the one idea of its lab, from that lab's own numbers."""

from collections.abc import Callable, Iterator, Mapping
from html import escape

import numpy as np

from ..draw.palette import COLOURS, word_colour
from ..draw.table import Table
from ..draw.text import percent
from ..formula import Array, softmax
from ..language import tr
from ..maths.rounding import fixed
from ..realmodel.gpt.edits import PROMPTS, shipped

Tables = Mapping[str, Table]
Shapes = Iterator[str]
_WIDTH, _HEIGHT = 280, 140
_THREE_ACROSS = (60, 140, 220)
_INK, _GREY = "var(--ink)", "#8a919c"
_Q, _K, _Z = "var(--q)", "var(--k)", "var(--z)"
_ARROWS = (_Q, _K, _GREY)  # each needs its own head, since Safari has no context-stroke


def _cells(values: Array) -> Iterator[tuple[int, int, float]]:
    return ((i, j, float(value)) for (i, j), value in np.ndenumerate(values))


def _text(x: float, y: float, text: str, colour: str = _INK) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" fill="{colour}">{escape(text)}</text>'


def _box(x: float, y: float, width: float, height: float, colour: str, opacity: float = 1) -> str:
    return (
        f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.0f}" height="{height:.0f}" rx="4" '
        f'fill="{colour}" opacity="{opacity:.2f}"/>'
    )


def _stroke(path: str, colour: str, width: float, *, arrow: bool = False) -> str:
    head = f' marker-end="url(#head-{_ARROWS.index(colour)})"' if arrow else ""
    return f'<path d="{path}" stroke="{colour}" stroke-width="{width:.1f}"{head}/>'


def _word(x: float, y: float, word: str, colour: str) -> str:
    return _box(x - 32, y - 13, 64, 26, colour, 0.4) + _text(x, y, word)


def _sentence(A: Table, y: float) -> Shapes:
    for index, (x, word) in enumerate(zip(_THREE_ACROSS, A.headings, strict=True)):
        yield _word(x, y, word, word_colour(index))


def _mixing(tables: Tables) -> Shapes:
    """Three words pour into one bar, each as wide as its weight."""
    weights = tables["A"].values[-1]
    yield from _sentence(tables["A"], 22)
    left = 40.0
    for index, (x, weight) in enumerate(zip(_THREE_ACROSS, weights, strict=True)):
        colour, right = word_colour(index), left + 200 * weight
        yield (
            f'<path d="M{x - 20} 37C{x - 20} 70 {left:.0f} 70 {left:.0f} 104H{right:.0f}'
            f'C{right:.0f} 70 {x + 20} 70 {x + 20} 37Z" fill="{colour}" opacity="0.8"/>'
        )
        yield _text((left + right) / 2, 120, percent(weight))
        left = right


def _arrows(tables: Tables) -> Shapes:
    """The last word's query, among the keys."""
    yield _stroke("M40 116H240M100 136V8", _GREY, 1)
    for (x, y), word in zip(45 * tables["K"].values[:2], tables["A"].headings, strict=False):
        yield _stroke(f"M100 116l{x:.0f} {-y:.0f}", _K, 4, arrow=True)
        yield _text(136 + x, 104 - y, word, _K)
    x, y = 45 * tables["Q"].values[-1]
    yield _stroke(f"M91 116l{x:.0f} {-y:.0f}", _Q, 4, arrow=True)  # beside a key that it equals
    yield _text(58 + x, 104 - y, tables["A"].headings[-1], _Q)


def _sharpening(tables: Tables) -> Shapes:
    """The same scores through softmax, as they are and multiplied."""
    for left, factor in ((24, 1), (168, 5)):
        for index, weight in enumerate(softmax(factor * tables["scores"].values)[0]):
            height = max(2, 100 * weight)
            yield _box(left + 30 * index, 110 - height, 27, height, word_colour(index))
        yield _text(left + 44, 126, f"× {factor}")
    yield _stroke("M122 70h28", _GREY, 3, arrow=True)


def _at_once(tables: Tables) -> Shapes:
    """A chain, over a net in which every word reaches every other."""
    places = (130, 190, 250)
    yield _text(50, 24, "RNN", _K) + _text(50, 94, "attention", _Q)
    for i, j, weight in _cells(tables["A"].values):
        yield _stroke(f"M{places[j]} 68L{places[i]} 120", _Q, 1 + 6 * weight)
    for index, x in enumerate(places):
        yield from (_box(x - 11, y, 22, 22, word_colour(index)) for y in (13, 57, 109))
    yield from (_stroke(f"M{x + 15} 24h22", _K, 3, arrow=True) for x in places[:-1])


def _product(tables: Tables) -> Shapes:
    """A row of Q and a column of Kᵀ meet in their cell."""
    row, column = 2, 1
    parts = (("Q", 40, 60, _Q), ("K", 132, 4, _K), ("QK", 132, 60, _Z))
    for key, left, top, colour in parts:
        values = tables[key].values.T if key == "K" else tables[key].values
        for i, j, value in _cells(values):
            is_met = (key == "K" or i == row) and (key == "Q" or j == column)
            x, y = left + 38 * j, top + 25 * i
            yield _box(x, y, 36, 23, colour, 0.55 if is_met else 0.14)
            yield _text(x + 18, y + 12, fixed(value, 0))


def _grid(A: Table, colour: str) -> Shapes:
    """Each weight as a shade. One that the mask has made 0 is left to the caller."""
    for index, word in enumerate(A.headings):
        yield _text(106 + 54 * index, 14, word) + _text(50, 45 + 36 * index, word)
    for i, j, weight in _cells(A.values):
        if weight:
            yield _box(80 + 54 * j, 28 + 36 * i, 52, 34, colour, 0.1 + 0.9 * weight)


def _heat(tables: Tables) -> Shapes:
    yield from _grid(tables["A"], _Q)


def _staircase(tables: Tables) -> Shapes:
    yield from _grid(tables["A"], _Z)
    yield f'<path d="M134 28H240V98H188V62H134Z" fill="{_GREY}" opacity="0.25"/>'
    yield _stroke("M133 28V63H187V99H240", _INK, 3) + _text(200, 46, tr("future"))


def _two_sentences(tables: Tables) -> Shapes:
    A, places = tables["A"], (100, 180)
    for i, j, weight in _cells(A.values):
        start, end = places[i], _THREE_ACROSS[j]
        yield _stroke(f"M{start} 35C{start} 70 {end} 70 {end} 105", word_colour(j), 1 + 20 * weight)
    yield from (_word(x, 22, word, _GREY) for x, word in zip(places, A.rows or (), strict=True))
    yield from _sentence(A, 118)


def _two_heads(tables: Tables) -> Shapes:
    """The middle word's arcs: one head above, and the other below."""
    yield from _sentence(tables["A"], 70)
    for key, colour, y, rise in (("A", _Q, 56, -52), ("A2", _K, 84, 52)):
        for j, start in ((0, 126), (2, 154)):
            end = _THREE_ACROSS[j]
            arc = f"M{start} {y}C{start} {y + rise} {end} {y + rise} {end} {y}"
            yield _stroke(arc, colour, 1 + 20 * tables[key].values[1, j])


def _writing(tables: Tables) -> Shapes:
    """The formula in GPT-2's stack of layers, and the word that comes out."""
    word = shipped("right", PROMPTS[0]).tokens[0]
    yield from (_box(20, 14 + 30 * layer, 130, 24, _Q, 0.2) for layer in range(4))
    yield _box(20, 74, 130, 24, _K, 0.45) + _text(85, 86, "attention") + _text(85, 26, "GPT-2")
    yield _stroke("M158 70h24", _GREY, 3, arrow=True) + _word(230, 70, word.strip(), _Z)
    yield _text(230, 100, percent(tables["chances"].values[0, 0]))


EMBLEMS: dict[str, Callable[[Tables], Shapes]] = {
    "naive": _mixing,
    "qkv": _arrows,
    "sharpness": _sharpening,
    "parallel": _at_once,
    "worked": _product,
    "heatmap": _heat,
    "cross": _two_sentences,
    "heads": _two_heads,
    "mask": _staircase,
    "writer": _writing,
}


def emblem(lab: str, tables: Tables) -> bytes:
    """As an SVG file, on no background, for either theme."""
    colours = COLOURS | {"ink": ("#16191d", "#eceff3")}
    light, dark = (
        "".join(f"--{name}:{shades[theme]};" for name, shades in colours.items())
        for theme in (0, 1)
    )
    heads = "".join(
        f'<marker id="head-{index}" orient="auto" overflow="visible">'
        f'<path d="M-1-1.8L2 0L-1 1.8Z" fill="{colour}"/></marker>'
        for index, colour in enumerate(_ARROWS)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" fill="none">'
        f"<style>svg{{{light}}}@media(prefers-color-scheme:dark){{svg{{{dark}}}}}"
        "text{font:bold 17px sans-serif;text-anchor:middle;dominant-baseline:central}</style>"
        f"{heads}{''.join(EMBLEMS[lab](tables))}</svg>"
    ).encode()
