"""The one persistent widget that shows a lab's markup and reports what the reader does to it."""

from importlib.resources import files

import anywidget
import traitlets

from ...draw.palette import css_variables
from ...files.disk import MOST_BYTES


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


class Board(anywidget.AnyWidget):
    """Picks, typing, files and undo arrive as messages. A drag arrives as a trait, because the front
    end sends only a trait's latest value while the kernel is busy: a drag builds no backlog."""

    _esm = _asset("board.js")
    _css = css_variables() + _asset("board.css")

    markup = traitlets.Unicode().tag(sync=True)
    most_bytes = traitlets.Int(MOST_BYTES + 1).tag(sync=True)
    drag = traitlets.Dict().tag(sync=True, echo_update=False)

    def download(self, name: str, content: bytes) -> None:
        """Hand a file to the browser, which writes it whole and never over another."""
        self.send({"download": name}, [content])
