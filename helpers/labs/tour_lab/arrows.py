"""The tour's plane: each word as an arrow, and one tip that the reader can drag."""

import math
from collections.abc import Sequence
from typing import Any

from ...draw.palette import word_colour
from ...draw.planes import Plane, Point, as_points, marker
from ...draw.svg import label, line, svg
from ...formula import Array
from ...labkit.parts.controls import Control, Number
from ...labkit.spec import Event, Slots, Snapshot
from ...language import tr

_PLANE = Plane(-1.7, 2.3, 200)


def _arrow(vector: Point, colour: str) -> str:
    x, y = _PLANE.place(vector)
    angle = math.degrees(math.atan2(vector[1], vector[0]))
    transform = f"translate({x:.1f} {y:.1f})rotate({-angle:.0f})"
    head = f'<path d="M2 0l-12 -6v12z" transform="{transform}" class="ac-dot"/>'
    return f"<g {colour}>{line(*_PLANE.place((0, 0)), x, y, 'ac-arrow')}{head}</g>"


def _name(vector: Point, name: str, style: str) -> str:
    x, y = _PLANE.place(vector)
    if vector[0] > 0:
        return label(x - 8, y + 28, name, "start", f"{style} ac-halo")
    return label(x - 6, y - 8, name, "middle", f"{style} ac-halo")


def _handle(vector: Point, name: str, style: str, control: str) -> str:
    x, y = vector
    alt = tr("{name} の先端 ({x:z.1f}, {y:z.1f})。矢印キーで動かせます。", name=name, x=x, y=y)
    attributes = f'data-drag="{control}" data-ring tabindex="0" role="button" aria-label="{alt}"'
    x, y = _PLANE.place(vector)
    ring = marker((x, y), "", 0, square=False, attributes=attributes)
    x, y = min(max(x, 28), _PLANE.size - 28), y - 23 if y > 36 else y + 32  # inside the plane
    return ring + label(x, y, name, "middle", f"{style} ac-halo", f'data-grip="{control}"')


def word_arrows(X: Array, tokens: Sequence[str], control: str, query: Array | None = None) -> str:
    """The last word's tip is the `control`. With a `query`, its tip is, and the words are keys."""
    vectors, names = as_points(X), list(tokens)
    colours = [f'color="{word_colour(i)}"' for i in range(len(X))]
    fixed_style = moving_style = ""
    if query is not None:
        vectors += as_points(query[None])
        names = [*(tr("{word}のキー", word=name) for name in names), tr("クエリ q")]
        colours = [*['class="ac-k"'] * len(X), 'class="ac-q"']
        fixed_style, moving_style = "ac-k", "ac-q"
    body = _PLANE.grid() + "".join(map(_arrow, vectors, colours))
    for vector, name in zip(vectors[:-1], names, strict=False):
        body += _name(vector, name, fixed_style)
    body += _handle(vectors[-1], names[-1], moving_style, control)
    picture = svg(_PLANE.size, _PLANE.size, tr("語を矢印で表した図"), body)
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
