"""A lab on paper: its picture, and all its questions with room to answer. See print.css.

It has the values that the lesson's text speaks of, however the lab has been moved since.
"""

from collections.abc import Iterable
from html import escape
from typing import Any

from ..draw.symbols import typeset
from ..labkit.parts.quiz import cards_of
from ..labkit.spec import Snapshot
from ..labkit.still import picture_image


def _question(ask: str, choices: Iterable[str]) -> str:
    boxes = "".join(f"<span>□ {escape(choice)}</span>" for choice in choices)
    return f"<li>{escape(ask)}<div>{boxes}</div></li>"


def handout(lab: Snapshot[Any]) -> str:
    cards = cards_of(lab.spec)
    asked = cards.on_paper() if cards and lab.baseline is lab.spec.at_book else ()
    questions = "".join(_question(ask, choices) for ask, choices in asked)
    return f"{picture_image(lab.with_view(stage=None).sheet)}<ol>{typeset(questions)}</ol>"
