"""Names beside the points of a plane, each in the nearest free place.

The plane is cut into small squares. A point, a line or a name takes some of them, and a name goes
where it needs the fewest that are taken.
"""

import math
from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

from .svg import label, line
from .text import text_width

Point = tuple[float, float]
Squares = set[tuple[int, int]]  # each by its column and row

_SQUARE = 4  # its side, in the plane's units
_HIGH = 4  # the height of a name, in squares
_DIRECTIONS = ((1, 0), (0, -1), (-1, 0), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1))
_CROSSING = 4  # a leader through a name or a point is this much worse than a name on a line
GAPS = (4, 7, 11, 15)  # from a point to its name, in squares


class Label(NamedTuple):
    point: Point
    text: str
    style: str  # a CSS class
    attributes: str = ""


class _Box(NamedTuple):
    """The room for one line of text, measured in squares."""

    left: int
    top: int
    wide: int

    @property
    def squares(self) -> Squares:
        columns, rows = range(self.left, self.left + self.wide), range(self.top, self.top + _HIGH)
        return set(product(columns, rows))

    @property
    def middle(self) -> Point:
        return _SQUARE * (self.left + self.wide / 2), _SQUARE * (self.top + _HIGH / 2)

    def nearest_to(self, point: Point) -> Point:
        x = min(max(point[0], _SQUARE * self.left), _SQUARE * (self.left + self.wide))
        y = min(max(point[1], _SQUARE * self.top), _SQUARE * (self.top + _HIGH))
        return x, y


def _box_around(middle: Point, wide: int, size: int) -> _Box:
    """The box with this middle, pushed inside a plane of this size."""
    across = size // _SQUARE
    left = min(max(round(middle[0] / _SQUARE - wide / 2), 0), across - wide)
    top = min(max(round(middle[1] / _SQUARE - _HIGH / 2), 0), across - _HIGH)
    return _Box(left, top, wide)


def _squares_under(start: Point, end: Point, size: int) -> Squares:
    steps = int(min(math.dist(start, end), 2 * size) / _SQUARE) + 1
    (x, y), (dx, dy) = start, (end[0] - start[0], end[1] - start[1])
    return {
        (int((x + dx * step / steps) / _SQUARE), int((y + dy * step / steps) / _SQUARE))
        for step in range(steps)
    }


def _best_box(
    item: Label,
    items: Sequence[Label],
    taken: Squares,
    solid: Squares,
    size: int,
    gaps: Sequence[int],
) -> tuple[_Box, bool]:
    """The place for a name, and whether it is so plainly its point's that no line need lead to it."""
    (x, y), wide = item.point, int(text_width(item.text) / _SQUARE) + 1
    own = _box_around(item.point, _HIGH, size).squares
    tried = []
    for gap, (right, down) in product(gaps, _DIRECTIONS):
        middle = x + _SQUARE * right * (wide / 2 + gap), y + _SQUARE * down * (_HIGH / 2 + gap)
        box = _box_around(middle, wide, size)
        nearest = min(math.dist(box.middle, other.point) for other in items)
        is_nearer_another = nearest < math.dist(box.middle, item.point) - _SQUARE
        leader = _squares_under(item.point, box.nearest_to(item.point), size) - own
        faults = len(taken & box.squares) + is_nearer_another + _CROSSING * len(solid & leader)
        if not faults:
            return box, gap == gaps[0]
        tried.append((faults, gap, box.top, box))
    return min(tried)[-1], False


def labels(
    items: Sequence[Label],
    size: int,
    lines: Iterable[tuple[Point, Point]],
    gaps: Sequence[int] = GAPS,
) -> str:
    """The names keep off each other, the points and these `lines`, as far as there is room."""
    solid = _box_around((size, size), 22, size).squares  # the corner where the scale is written
    for item in items:
        solid |= _box_around(item.point, _HIGH, size).squares
    taken = set(solid)  # names keep off lines too, but their leaders may cross those
    for start, end in lines:
        taken |= _squares_under(start, end, size)
    body = ""
    for item in items:
        box, is_plain = _best_box(item, items, taken, solid, size, gaps)
        x, y = box.middle
        end = item.point if is_plain else box.nearest_to(item.point)
        solid |= box.squares
        taken |= box.squares | _squares_under(item.point, end, size)
        body += line(*item.point, *end, f"{item.style} ac-leader")
        body += label(x, y + 4.5, item.text, "middle", f"{item.style} ac-halo", item.attributes)
    return body
