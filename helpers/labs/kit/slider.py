"""A real ipywidgets slider that follows the lab's state and reports only the reader's moves."""

from collections import deque
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
import traitlets

_DRIFT = 1e-9


# ipywidgets repeats each move back to the browser, for the sake of a second window on the same
# kernel. That message would queue ahead of the board's, and costs as much as drawing the board.
class QuietFloatSlider(widgets.FloatSlider):
    value = traitlets.CFloat(0.0).tag(sync=True, echo_update=False)

    def get_state(self, *args: Any, **options: Any) -> dict[str, Any]:
        """max and min before value, or the browser clamps the new value to the old range."""
        return dict(sorted(super().get_state(*args, **options).items()))


class QuietIntSlider(widgets.IntSlider):
    value = traitlets.CInt(0).tag(sync=True, echo_update=False)


class Slider:
    """The browser snaps a value that it is sent to a step, with drift, and sends that back as if
    the reader had moved it. So only values on a step are sent, and their echoes are dropped.
    The state keeps the exact value, such as a typed 0.25."""

    def __init__(self, on_move: Callable[[float], None], step: float = 0.1, **options: Any) -> None:
        self.widget = QuietFloatSlider(step=step, readout=False, **options)
        self._on_move = on_move
        self._sent: deque[float] = deque([self.widget.value], maxlen=64)
        self._wanted = self.widget.value
        self._showing = False
        self.widget.observe(self._moved, "value")

    def show(self, value: float, limit: float | None = None) -> None:
        """Move to `value`. A `limit` sets the range to ±limit at the same time."""
        widget = self.widget
        self._wanted = round(round(value / widget.step) * widget.step, 9)
        if abs(widget.value - self._wanted) < _DRIFT and limit in (None, widget.max):
            return
        self._showing = True
        try:
            with widget.hold_sync():
                if limit is not None:
                    widget.max, widget.min = limit, -limit
                widget.value = self._wanted
        finally:
            self._showing = False
        self._sent.append(self._wanted)

    def _moved(self, change: Any) -> None:
        if self._showing:
            return
        echoed = [at for at, sent in enumerate(self._sent) if 0 < abs(change.new - sent) < _DRIFT]
        if echoed:
            for _ in range(echoed[0] + 1):
                self._sent.popleft()
            self.show(self._wanted)  # the echo may be of an older value
        elif abs(change.new - self._wanted) > _DRIFT:
            self._sent.clear()
            self._wanted = round(change.new, 9)
            self._on_move(self._wanted)
