"""The tour's plane: each word as an arrow, and one tip that the reader can drag."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...draw.palette import word_colour
from ...draw.planes import Plane, Point, as_points, marker
from ...draw.svg import label, line, svg
from ...draw.text import text_width
from ...formula import Array
from ...labkit.parts.controls import Control, Number
from ...labkit.spec import Event, Slots, Snapshot
from ...language import pgettext, tr

_PLANE = Plane(-1.7, 2.3, 200)
_RING, _HALF_HIGH = 17, 7  # in the plane's units: the handle's radius, and half a name's height
_LOWEST = 178  # for a name, since the grid's scale is written under this


def _arrow(vector: Point, colour: str) -> str:
    x, y = _PLANE.place(vector)
    angle = math.degrees(math.atan2(vector[1], vector[0]))
    transform = f"translate({x:.1f} {y:.1f})rotate({-angle:.0f})"
    head = f'<path d="M2 0l-12 -6v12z" transform="{transform}" class="ac-dot"/>'
    return f"<g {colour}>{line(*_PLANE.place((0, 0)), x, y, 'ac-arrow')}{head}</g>"


def _between(start: Point, end: Point) -> list[Point]:
    """Points along a line, so close together that no name fits between two."""
    return as_points(np.linspace(start, end, 20))


def _place_name(name: str, vector: Point, gap: float, taken: list[Point]) -> Point:
    """Straight beyond the tip, or else as little round from there as is clear of what is `taken`."""
    (x, y), half = _PLANE.place(vector), text_width(name) / 2
    ahead = math.atan2(vector[1], vector[0])

    def middle(turn: float) -> Point:
        right, up = math.cos(ahead + turn), math.sin(ahead + turn)
        return x + right * (gap + half), y - up * (gap + _HALF_HIGH)

    def clashes(place: Point) -> int:
        inside = half <= place[0] <= _PLANE.size - half and _HALF_HIGH <= place[1] <= _LOWEST
        hits = (abs(u - place[0]) < half + 2 and abs(v - place[1]) < 10 for u, v in taken)
        return sum(hits) + (0 if inside else len(taken))

    turns = (math.pi / 6 * step for step in sorted(range(-5, 7), key=abs))
    left, top = place = min(map(middle, turns), key=clashes)
    for edge in (top - _HALF_HIGH, top + _HALF_HIGH):
        taken += _between((left - half, edge), (left + half, edge))
    return place


def _handle(vector: Point, name: str, control: str) -> str:
    x, y = vector
    alt = tr(
        "The tip of {name}, at ({x:z.1f}, {y:z.1f}). The arrow keys move it.", name=name, x=x, y=y
    )
    attributes = f'data-drag="{control}" data-ring tabindex="0" role="button" aria-label="{alt}"'
    return marker(_PLANE.place(vector), "", 0, square=False, attributes=attributes)


def word_arrows(X: Array, tokens: Sequence[str], control: str, query: Array | None = None) -> str:
    """The last word's tip is the `control`. With a `query`, its tip is, and the words are keys."""
    vectors, names = as_points(X), list(tokens)
    colours = [f'color="{word_colour(i)}"' for i in range(len(X))]
    if query is not None:
        vectors += as_points(query[None])
        names.append(pgettext("arrow", "query"))
        colours.append('class="ac-q"')
    body = _PLANE.grid() + "".join(map(_arrow, vectors, colours))
    body += _handle(vectors[-1], names[-1], control)
    origin, (x, y) = _PLANE.place((0, 0)), _PLANE.place(vectors[-1])
    taken = [point for vector in vectors for point in _between(origin, _PLANE.place(vector))]
    taken += [
        (x + _RING * math.cos(turn / 3), y + _RING * math.sin(turn / 3)) for turn in range(19)
    ]
    for vector, name, colour in zip(vectors, names, colours, strict=True):
        moves = name == names[-1]
        x, y = _place_name(name, vector, _RING + 5 if moves else 6, taken)
        grip = f'data-grip="{control}"' if moves else ""
        body += f"<g {colour}>{label(x, y + 4.5, name, 'middle', 'ac-halo', grip)}</g>"
    picture = svg(_PLANE.size, _PLANE.size, tr("The words drawn as arrows"), body)
    return f'<div class="ac-plane">{picture}</div>'


class Tip(Control):
    """The pair of numbers at the tip that `word_arrows` drew for this field."""

    def react(self, lab: Snapshot[Any], event: Event) -> Snapshot[Any]:
        match event:
            case {"type": "drag", "control": self.field, "x": x, "y": y}:
                place = x, y
            case {"type": "nudge", "control": self.field, "right": right, "up": up}:
                x, y = self.value(lab.state)
                place = _PLANE.place((x + right / 10, y + up / 10))
            case _:
                return lab
        return lab.with_state(self.changed(lab.state, _PLANE.vector(*place)))

    def show(self, lab: Snapshot[Any]) -> Slots:
        return {}

    def checked(self, state: Any, value: Any) -> object:
        axis = Number(self.field, self.label, _PLANE.low, _PLANE.high, 0.1)
        return axis.checked(state, value[0]), axis.checked(state, value[1])
