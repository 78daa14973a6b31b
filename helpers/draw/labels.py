"""Names beside the points of a plane, each in the nearest free place."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from .svg import label, line
from .text import text_width

# The plane is cut into small squares. The squares that are taken are the bits of one integer, so
# testing a place for a name is a single `&`. That matters, since it is done on every slider move.
_DOT = 4  # the side of a square, in the plane's units
_HIGH = 4  # the height of a name, in squares
_DIRECTIONS = ((1, 0), (0, -1), (-1, 0), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1))
_PLACES = list(product((3, 7, 11, 15), _DIRECTIONS))  # the gap in squares, and which way


class Label(NamedTuple):
    point: tuple[float, float]
    text: str
    style: str  # a CSS class
    attributes: str = ""


@lru_cache(maxsize=256)
def _block(wide: int, across: int) -> int:
    return sum(((1 << wide) - 1) << (across * row) for row in range(_HIGH))


def labels(items: Sequence[Label], size: int) -> str:
    across = size // _DOT

    def block(x: float, y: float, wide: int) -> tuple[int, int, int]:
        """The bits and the top left corner of a name that is centred on (x, y), or pushed inside."""
        left = min(max(round(x - wide / 2), 0), across - wide)
        top = min(max(round(y - _HIGH / 2), 0), across - _HIGH)
        return _block(wide, across) << (across * top + left), left, top

    taken = block(across, across, 22)[0]  # the corner where the scale is written
    for (x, y), *_ in items:
        taken |= block(x / _DOT, y / _DOT, _HIGH)[0]
    body = []
    for (x, y), text, style, attributes in items:
        wide = int(text_width(text) / _DOT) + 1
        tried = []
        for gap, (dx, dy) in _PLACES:
            place = block(x / _DOT + dx * (wide / 2 + gap), y / _DOT + dy * (2 + gap), wide)
            tried.append(((taken & place[0]).bit_count(), gap, place))
            if tried[-1][0] == 0:
                break
        _, gap, (bits, left, top) = min(tried)
        taken |= bits
        left, top, right, bottom = (_DOT * edge for edge in (left, top, left + wide, top + _HIGH))
        end = (min(max(x, left), right), min(max(y, top), bottom)) if gap > 3 else (x, y)
        body.append(line(x, y, *end, f"{style} ac-leader"))  # visible if the name is far away
        body.append(
            label((left + right) / 2, bottom - 3.5, text, "middle", f"{style} ac-halo", attributes)
        )
    return "".join(body)
