"""The export buttons of a lab's drawer."""

from collections.abc import Callable
from functools import partial

import ipywidgets as widgets

from ...draw.export import as_latex, as_numpy
from ...draw.sheet import Sheet
from ...draw.table import Table
from ...plots.tables import as_image
from .knobs import button

Offer = Callable[[str, Callable[[], bytes]], None]


def heading(text: str) -> widgets.Label:
    return widgets.Label(text).add_class("ac-wide")


def export_controls(sheet: Callable[[], Sheet], offer: Offer) -> list[widgets.DOMWidget]:
    """Each button downloads a file. LaTeX and numpy also appear in a box, to copy."""
    box = widgets.Textarea(description="書き出した内容", rows=6, layout={"display": "none"})
    box.add_class("ac-wide").add_class("ac-unlabelled")

    def content(kind: str) -> bytes:
        now = sheet()
        if kind in ("png", "svg"):
            rows = [[panel for panel in row if isinstance(panel, Table)] for row in now.rows]
            rows.insert(0, [table for table in now.unlisted if table.explain is None])  # the inputs
            return as_image([row for row in rows if row], kind)
        text = (as_latex if kind == "tex" else as_numpy)(list(now.tables.values()))
        box.value, box.layout.display = text, None
        return text.encode()

    kinds = {"PNG": "png", "SVG": "svg", "LaTeX": "tex", "numpy": "py"}
    buttons = [
        button(name, partial(offer, f"attention_tables.{kind}", partial(content, kind)))
        for name, kind in kinds.items()
    ]
    return [heading("いまの表を書き出す"), *buttons, box]
