"""The tour's plane: each word as an arrow, and one tip that the reader can drag."""

import math
from collections.abc import Sequence
from typing import Any

from ...draw.labels import GAPS, Label, labels
from ...draw.palette import word_colour
from ...draw.planes import Plane, Point, as_points, marker
from ...draw.svg import line, svg
from ...formula import Array
from ...labkit.parts.controls import Control, Number
from ...labkit.spec import Event, Slots, Snapshot
from ...language import pgettext, tr

_PLANE = Plane(-1.7, 2.3, 200)


def _arrow(vector: Point, colour: str) -> str:
    x, y = _PLANE.place(vector)
    angle = math.degrees(math.atan2(vector[1], vector[0]))
    transform = f"translate({x:.1f} {y:.1f})rotate({-angle:.0f})"
    head = f'<path d="M2 0l-12 -6v12z" transform="{transform}" class="ac-dot"/>'
    return f"<g {colour}>{line(*_PLANE.place((0, 0)), x, y, 'ac-arrow')}{head}</g>"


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
        colours.append('style="color:var(--ac-q)"')
    body = _PLANE.grid() + "".join(map(_arrow, vectors, colours))
    body += _handle(vectors[-1], names[-1], control)
    origin, tips = _PLANE.place((0, 0)), list(map(_PLANE.place, vectors))
    *others, dragged = (
        Label(tip, name, "", colour) for tip, name, colour in zip(tips, names, colours, strict=True)
    )
    dragged = dragged._replace(attributes=f'{dragged.attributes} data-grip="{control}"')
    body += labels([dragged, *others], _PLANE.size, [(origin, tip) for tip in tips], GAPS[:1])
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
