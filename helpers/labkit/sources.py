"""Reads a script or a style sheet for anywidget, by its path from this folder."""

import re
from pathlib import Path

from ..draw.palette import css_variables


def source(name: str, included: set[str] | None = None) -> str:
    """anywidget sends a single module, so an imported file takes the place of its first import."""
    included = included or set()
    if name in included:
        return ""
    included.add(name)
    text = (Path(__file__).parent / name).read_text(encoding="utf-8")
    return re.sub(r'(?m)^import .* from "(.+)";$', lambda found: source(found[1], included), text)


def board_css() -> str:
    return css_variables() + "".join(map(source, ("board.css", "hand_form.css", "following.css")))
