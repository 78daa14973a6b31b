"""Moving the tip of a query or a key, by a drag or by the arrow keys."""

from typing import Any

from ...draw.planes import Plane, side
from ..plan import Event, Now, Part


class Arrows(Part):
    def react(self, now: Now[Any], event: Event) -> Now[Any]:
        match event:
            # The tip is at (x, y) in the picture, which showed `window` when the drag started.
            case {"type": "drag", "control": control, "x": x, "y": y, "window": window}:
                (name, token), (low, high) = control.split(":"), map(float, window.split(":"))
                tip = Plane(low, high, side(len(now.scene.tokens))).vector(x, y)
                now = now.holding(now.scene.with_tip(name, int(token), tip))
                return now.look(tab=name, window=None if event["done"] else (low, high))
            case {"type": "nudge", "control": control, "right": right, "up": up}:
                name, token = control.split(":")
                x, y = now.scene["X"][int(token)] @ now.scene[name]
                tip = x + right / 10, y + up / 10
                return now.holding(now.scene.with_tip(name, int(token), tip)).look(tab=name)
        return now
