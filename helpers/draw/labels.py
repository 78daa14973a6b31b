"""Names beside the points of a plane, each in the nearest free place."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from .svg import label, line
from .text import text_width

Point = tuple[float, float]

# The plane is cut into small squares. The squares that are taken are the bits of one integer, so
# testing a place for a name is a single `&`. That matters, since it is done on every slider move.
_DOT = 4  # the side of a square, in the plane's units
_HIGH = 4  # the height of a name, in squares
_DIRECTIONS = ((1, 0), (0, -1), (-1, 0), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1))
_GAPS = (4, 7, 11, 15)  # from a point to its name, in squares
_PLACES = list(product(_GAPS, _DIRECTIONS))


class Label(NamedTuple):
    point: Point
    text: str
    style: str  # a CSS class
    attributes: str = ""


@lru_cache(maxsize=256)
def _block(wide: int, across: int) -> int:
    return sum(((1 << wide) - 1) << (across * row) for row in range(_HIGH))


def _squares_under(start: Point, end: Point, across: int) -> int:
    """The squares that a line passes through."""
    steps = int(min(math.dist(start, end) / _DOT, 2 * across)) + 1
    bits = 0
    for step in range(steps):
        x, y = (int((a + (b - a) * step / steps) / _DOT) for a, b in zip(start, end, strict=True))
        if 0 <= x < across and 0 <= y < across:
            bits |= 1 << (across * y + x)
    return bits


def _is_misleading(middle: Point, own: Point, items: Sequence[Label]) -> bool:
    """Whether a name there would be nearer to another point than to its own."""
    return any(math.dist(middle, item.point) < math.dist(middle, own) - _DOT for item in items)


def labels(items: Sequence[Label], size: int, lines: Iterable[tuple[Point, Point]] = ()) -> str:
    """The names keep off each other, the points and these `lines`, as far as there is room."""
    across = size // _DOT

    def block(x: float, y: float, wide: int) -> tuple[int, int, int]:
        """The bits and the top left corner of a name that is centred on (x, y), or pushed inside."""
        left = min(max(round(x - wide / 2), 0), across - wide)
        top = min(max(round(y - _HIGH / 2), 0), across - _HIGH)
        return _block(wide, across) << (across * top + left), left, top

    taken = block(across, across, 22)[0]  # the corner where the scale is written
    for (x, y), *_ in items:
        taken |= block(x / _DOT, y / _DOT, _HIGH)[0]
    for ends in lines:
        taken |= _squares_under(*ends, across)
    body = []
    for (x, y), text, style, attributes in items:
        wide = int(text_width(text) / _DOT) + 1
        tried = []
        for gap, (dx, dy) in _PLACES:
            place = block(x / _DOT + dx * (wide / 2 + gap), y / _DOT + dy * (2 + gap), wide)
            bits, left, top = place
            middle = (_DOT * (left + wide / 2), _DOT * (top + _HIGH / 2))
            faults = (taken & bits).bit_count() + _is_misleading(middle, (x, y), items)
            tried.append((faults, gap, place))
            if tried[-1][0] == 0:
                break
        faults, gap, (bits, left, top) = min(tried)
        taken |= bits
        left, top, right, bottom = (_DOT * edge for edge in (left, top, left + wide, top + _HIGH))
        is_plain = gap == _GAPS[0] and not faults  # otherwise a line leads from the point to it
        end = (x, y) if is_plain else (min(max(x, left), right), min(max(y, top), bottom))
        body.append(line(x, y, *end, f"{style} ac-leader"))
        body.append(
            label((left + right) / 2, bottom - 3.5, text, "middle", f"{style} ac-halo", attributes)
        )
    return "".join(body)
