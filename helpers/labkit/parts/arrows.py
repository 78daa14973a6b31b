"""Moving the tip of an arrow, by a drag or by the arrow keys."""

from typing import Any

from ...draw.planes import SIDE, Plane
from ..spec import Event, Part, Snapshot


class Arrows(Part):
    def react(self, lab: Snapshot[Any], event: Event) -> Snapshot[Any]:
        match event:
            # The tip is at (x, y) in the picture, which showed `window` when the drag started.
            case {"type": "drag", "control": control, "x": x, "y": y, "window": window}:
                name, token = control.split(":")
                low, high = map(float, window.split(":"))
                tip = Plane(low, high, SIDE).vector(x, y)
                lab = lab.with_scene(lab.scene.with_tip(name, int(token), tip))
                return lab.with_view(tab=name, window=None if event["done"] else (low, high))
            case {"type": "nudge", "control": control, "right": right, "up": up}:
                name, token = control.split(":")
                x, y = lab.scene["X"][int(token)] @ lab.scene[name]
                tip = x + right / 10, y + up / 10
                return lab.with_scene(lab.scene.with_tip(name, int(token), tip)).with_view(tab=name)
        return lab
