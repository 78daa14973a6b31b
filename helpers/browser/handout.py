"""A lab on paper: its picture, and all its questions with room to answer. See static/print.css."""

from base64 import b64encode
from html import escape
from typing import Any

from ..draw.pen import Pen
from ..labkit.parts.quiz import cards_of
from ..labkit.spec import Snapshot


def handout(lab: Snapshot[Any]) -> str:
    """The picture is an image, so that its style sheet stays its own."""
    sheet, cards = lab.with_view(stage=None).sheet, cards_of(lab.spec)
    sheet.picture(pen := Pen(sheet.tables, to_file=True))
    svg = b64encode(pen.as_file(sheet.headline).encode()).decode()
    questions = "".join(
        f"<li>{escape(ask)}<div>{''.join(f'<span>□ {escape(it)}</span>' for it in choices)}</div></li>"
        for ask, choices in (cards.on_paper(lab) if cards else ())
    )
    return (
        f'<img alt="{escape(pen.alt)}" src="data:image/svg+xml;base64,{svg}"><ol>{questions}</ol>'
    )
