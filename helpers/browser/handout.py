"""A lab on paper: its picture, and all its questions with room to answer. See static/print.css."""

from base64 import b64encode
from collections.abc import Iterable
from html import escape
from typing import Any

from ..draw.pen import Pen
from ..labkit.parts.quiz import cards_of
from ..labkit.spec import Snapshot


def _question(ask: str, choices: Iterable[str]) -> str:
    boxes = "".join(f"<span>□ {escape(choice)}</span>" for choice in choices)
    return f"<li>{escape(ask)}<div>{boxes}</div></li>"


def handout(lab: Snapshot[Any]) -> str:
    """The picture goes in as an image, so that its style sheet does not affect the page."""
    sheet = lab.with_view(stage=None).sheet
    pen = Pen(sheet.tables, to_file=True)
    sheet.picture(pen)
    svg = b64encode(pen.as_file(sheet.headline).encode()).decode()
    cards = cards_of(lab.spec)
    asked = cards.on_paper(lab) if cards else ()
    questions = "".join(_question(ask, choices) for ask, choices in asked)
    return (
        f'<img alt="{escape(pen.alt)}" src="data:image/svg+xml;base64,{svg}"><ol>{questions}</ol>'
    )
