"""A sentence as it is read, with each word as wide as its letters, and where one word looks."""

from collections.abc import Collection, Sequence
from html import escape
from itertools import accumulate

from .pen import Pen, needs
from .table import Cell
from .text import clipped, text_width

_LINE = 25  # em: what a phone's picture has room for
_GAP = 0.35  # em, between words
_CHIP, _PITCH = 2.1, 2.8  # em: the height of a word, and from one line to the next
_ARCS = 4  # em
_FRAME = 'rx="4" stroke="currentColor" stroke-width="2.5" pointer-events="none"'

Span = tuple[float, float]  # a left edge and a width


def letters_width(text: str) -> float:
    """In em. It is closer than `text_width`, which takes an i to be as wide as an o."""
    return text_width(text, 1) - sum(
        0.3 if c in "fijlrt.,'[]" else 0.04 * c.isascii() for c in text
    )


def side_by_side(widths: Sequence[float], left: float = 0, whole: float = 100) -> list[Span]:
    """Spans in the proportions of these widths, which fill `whole` from `left` on."""
    scaled = [whole * width / sum(widths) for width in widths]
    return list(zip(accumulate(scaled, initial=left), scaled, strict=False))


def _words(count: int, joined: Collection[int]) -> list[range]:
    starts = [index for index in range(count) if not index or index not in joined]
    return list(map(range, starts, [*starts[1:], count]))


def _lines(words: Sequence[range], widths: Sequence[float]) -> list[list[range]]:
    lines: list[list[range]] = [[]]
    used = 0.0
    for word in words:
        width = sum(widths[index] for index in word) + _GAP
        if lines[-1] and used + width > _LINE:
            lines.append([])
            used = 0
        lines[-1].append(word)
        used += width
    return lines


def _shortcut(index: int, name: str) -> str:
    """Makes a word a button, but only in a wide picture: on a phone, "a" is too small to hit."""
    return (
        f'class="{needs(34)}" style="display:var(--show)" data-action="word" data-value="{index}" '
        f'role="button" tabindex="0" aria-label="{escape(name)}"'
    )


def looking_sentence(
    pen: Pen,
    y: float,
    pieces: Sequence[str],
    weights: Sequence[Cell],
    looker: int,
    *,
    joined: Collection[int] = (),
    press: bool = False,
) -> float:
    """Shades each piece by the looker's weight on it, and returns the y where the sentence ends.

    Those in `joined` continue the word before them. A sentence that fits on one line has arcs too.
    With `press`, the lab must offer a menu of the pieces as well.
    """
    pieces = [clipped(piece, 130) for piece in pieces]
    widths = [max(letters_width(piece), 0.5) for piece in pieces]
    lines = _lines(_words(len(pieces), joined), widths)
    y += _ARCS if len(lines) == 1 else _PITCH - _CHIP
    places = []
    for line in lines:
        needed = [sum(widths[index] for index in word) + _GAP for word in line]
        spare = max(_LINE - sum(needed), 0) / len(line)
        padded = [width + min(spare, 1.5) for width in needed]
        whole = min(100 * sum(padded) / _LINE, 100)
        for word, (left, width) in zip(line, side_by_side(padded, 0, whole), strict=True):
            left, width = left + 0.25, width - 0.5
            spans = side_by_side([widths[index] for index in word], left, width)
            for index, (start, wide) in zip(word, spans, strict=True):
                places.append(start + wide / 2)
                shade = 0.05 + 0.45 * pen.value(weights[index]) ** 0.5  # so that 0.2 shows too
                pen.box(start, y, wide, _CHIP, "q", shade, 'rx="4"')
            text = "".join(pieces[index] for index in word)
            if press and not pen.to_file:
                pen.box(left, y, width, _CHIP, "", 0, _shortcut(word[0], text))
            if looker in word:
                pen.box(left, y, width, _CHIP, "q", 0, _FRAME)
            pen.text(left + width / 2, y + _CHIP / 2, text)
        if len(lines) == 1:
            for x, weight in zip(places, weights, strict=True):
                pen.arc(places[looker], x, y, _ARCS - 0.7, "q", weight)
        y += _PITCH
    return y - _PITCH + _CHIP + 0.5
