"""The controls in a matrix lab's drawer that bring something in."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets


def uploader(
    label: str, accept: str, receive: Callable[[str, bytes], object]
) -> widgets.FileUpload:
    widget = widgets.FileUpload(description=label, accept=accept)

    def uploaded(change: Any) -> None:
        for file in change.new:
            widget.value = ()  # lets go of the bytes, and lets the same file be chosen again
            receive(file["name"], bytes(file["content"]))

    widget.observe(uploaded, "value")
    return widget


def entry(label: str, hint: str, receive: Callable[[str], bool]) -> widgets.Text:
    """A box that empties when `receive` accepts its text, and keeps refused text to be mended."""
    widget = widgets.Text(description=label, placeholder=hint, continuous_update=False)

    def entered(change: Any) -> None:
        if change.new and receive(change.new):
            widget.value = ""

    widget.observe(entered, "value")
    return widget.add_class("ac-wide")
