"""The numbered axes of a chart in a lab's picture."""

from collections.abc import Mapping
from dataclasses import dataclass

from .pen import Pen, Point

_LEFT, _RIGHT = 11, 95  # the numbers stand outside these

Ticks = Mapping[float, str]  # from the lowest value to the highest, each with its label


def numbered(*values: float) -> Ticks:
    return {value: f"{value:zg}".replace("-", "−") for value in values}


@dataclass(frozen=True)
class Axes:
    """Each axis runs from its first tick to its last."""

    across: Ticks
    up: Ticks
    top: float
    height: float

    def place(self, x: float, y: float) -> Point:
        right = (x - min(self.across)) / (max(self.across) - min(self.across))
        down = (max(self.up) - y) / (max(self.up) - min(self.up))
        return _LEFT + (_RIGHT - _LEFT) * right, self.top + self.height * down

    def draw(self, pen: Pen, name: str) -> float:
        """`name` is that of the horizontal axis. Returns the y where it ends."""
        for value, label in self.up.items():
            _, y = self.place(0, value)
            pen.line([(_LEFT, y), (_RIGHT, y)], "soft", 0.05, 'stroke-opacity="0.4"')
            pen.text(_LEFT - 2, y, label, "soft", "end")
        bottom = self.top + self.height
        for value, label in self.across.items():
            x, _ = self.place(value, 0)
            pen.line([(x, bottom), (x, bottom + 0.3)], "soft", 0.07)
            pen.text(x, bottom + 1.1, label, "soft")
        pen.text((_LEFT + _RIGHT) / 2, bottom + 2.4, name, "soft")
        return bottom + 3.2
