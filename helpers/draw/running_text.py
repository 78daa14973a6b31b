"""A sentence as it is read, with each word as wide as its letters, and where one word looks."""

from collections.abc import Collection, Sequence
from html import escape
from itertools import accumulate

from .pen import Pen, needs
from .table import Cell
from .text import clipped, letters_width

_LINE = 25  # em: what a phone's picture has room for
_GAP = 0.35  # em, between words
_CHIP, _PITCH = 2.1, 3.4  # em: the height of a word, and from one line to the next
_ARCS, _LOW_ARCS = 4, 2  # em: the room over a single line, and over the first of several
_LONGEST = 10  # em: a longer run of pieces is broken, so that it can wrap
_FRAME = 'rx="4" stroke="currentColor" stroke-width="2.5" pointer-events="none"'

Span = tuple[float, float]  # a left edge and a width


def label(token: str) -> str:
    """A GPT-2 token as shown: without its leading space, or with a dot if it continues the last word."""
    text = token.replace("\n", "↵")
    return f"·{text}" if text[0].isalpha() else text.strip() or "␣"


def side_by_side(widths: Sequence[float], left: float = 0, whole: float = 100) -> list[Span]:
    """Spans in the proportions of these widths, which fill `whole` from `left` on."""
    scaled = [whole * width / sum(widths) for width in widths]
    return list(zip(accumulate(scaled, initial=left), scaled, strict=False))


def _words(widths: Sequence[float], joined: Collection[int]) -> list[range]:
    starts = [0]
    for index in range(1, len(widths)):
        if index not in joined or sum(widths[starts[-1] : index + 1]) > _LONGEST:
            starts.append(index)
    return list(map(range, starts, [*starts[1:], len(widths)]))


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
    tone: str = "q",
) -> float:
    """Shows the looker's weight on each piece as a shade and an arc. Returns the y where the sentence ends.

    Those in `joined` continue the word before them. One that has no weight has just been written.
    With `press`, the lab must offer a menu of the pieces as well.
    """
    pieces = [clipped(piece, 130) for piece in pieces]
    widths = [max(letters_width(piece), 0.5) for piece in pieces]
    lines = _lines(_words(widths, joined), widths)
    rise = _ARCS if len(lines) == 1 else _LOW_ARCS
    y += rise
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
                if index >= len(weights):
                    pen.box(start, y, wide, _CHIP, "z", 0.45, 'rx="4"')
                    continue
                places.append((start + wide / 2, y))
                share = min(abs(pen.value(weights[index])), 1)
                shade = 0.05 + 0.45 * share**0.5  # so that 0.2 shows too
                pen.box(start, y, wide, _CHIP, tone, shade, 'rx="4"')
            text = "".join(pieces[index] for index in word)
            if press and not pen.to_file:
                pen.box(left, y, width, _CHIP, "", 0, _shortcut(word[0], text))
            if looker in word:
                pen.box(left, y, width, _CHIP, tone, 0, _FRAME)
            pen.text(left + width / 2, y + _CHIP / 2, text)
        y += _PITCH
    left, top = places[looker]
    for (x, line_top), weight in zip(places, weights, strict=True):
        begin = (left, top + _CHIP if line_top > top else top)  # between lines, from edge to edge
        end = (x, line_top + _CHIP if line_top < top else line_top)
        pen.arc(begin, end, rise - 0.7, tone, weight)
    return y - _PITCH + _CHIP + 0.5
