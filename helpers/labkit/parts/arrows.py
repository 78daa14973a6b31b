"""Moving the tip of an arrow, by a drag or by the arrow keys."""

from typing import Any

from ...draw.planes import WORD_PLANE, Plane, side
from ..spec import Event, Part, Slots, Snapshot
from .controls import Control, Number


class Arrows(Part):
    def react(self, lab: Snapshot[Any], event: Event) -> Snapshot[Any]:
        match event:
            # The tip is at (x, y) in the picture, which showed `window` when the drag started.
            case {"type": "drag", "control": control, "x": x, "y": y, "window": window}:
                (name, token), (low, high) = control.split(":"), map(float, window.split(":"))
                tip = Plane(low, high, side(len(lab.scene.tokens))).vector(x, y)
                lab = lab.with_scene(lab.scene.with_tip(name, int(token), tip))
                return lab.with_view(tab=name, window=None if event["done"] else (low, high))
            case {"type": "nudge", "control": control, "right": right, "up": up}:
                name, token = control.split(":")
                x, y = lab.scene["X"][int(token)] @ lab.scene[name]
                tip = x + right / 10, y + up / 10
                return lab.with_scene(lab.scene.with_tip(name, int(token), tip)).with_view(tab=name)
        return lab


class Tip(Control):
    """A pair of numbers, at the tip that `word_arrows` drew for this field."""

    def react(self, lab: Snapshot[Any], event: Event) -> Snapshot[Any]:
        match event:
            case {"type": "drag", "control": self.field, "x": x, "y": y}:
                at = x, y
            case {"type": "nudge", "control": self.field, "right": right, "up": up}:
                x, y = self.value(lab.state)
                at = WORD_PLANE.place((x + right / 10, y + up / 10))
            case _:
                return lab
        return lab.with_state(self.changed(lab.state, WORD_PLANE.vector(*at)))

    def show(self, lab: Snapshot[Any]) -> Slots:
        return {}

    def checked(self, state: Any, value: Any) -> object:
        axis = Number(self.field, self.label, WORD_PLANE.low, WORD_PLANE.high, 0.1)
        return axis.checked(state, value[0]), axis.checked(state, value[1])
