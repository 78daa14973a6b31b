"""What the two labs of 8.11 share: a prompt, and what each kind of attention makes of it."""

import textwrap
from collections.abc import Callable, Mapping

import numpy as np

from ..language import tr
from ..realmodel.gpt.edits import Written, shipped
from .pen import Pen
from .sheet import Sheet, Step
from .table import Formula, Table

Rows = Mapping[str, Written | None]  # by name. Those with no result yet are None, and come last.


def visible(text: str) -> str:
    return text.replace("\n", "↵").strip() or "␣"


def text_of(written: Written) -> str:
    return visible("".join(written.tokens))


def favourite(prompt: str) -> str:
    """The word that the real model likes best."""
    return visible(shipped("right", prompt).tokens[0])


def draw_prompt(pen: Pen, prompt: str) -> float:
    """Returns the y where it ends."""
    lines = textwrap.wrap(f"{prompt} …", 45)
    for number, line in enumerate(lines):
        pen.text(0, 0.8 + 1.3 * number, line, "", "start")
    return 0.2 + 1.3 * len(lines)


def writings_sheet(headline: str, prompt: str, rows: Rows, draw: Callable[[Pen], None]) -> Sheet:
    texts = {name: text_of(written) for name, written in rows.items() if written}
    heading = tr("Chance of “{word}”", word=favourite(prompt))
    chances = Table(
        "chances",
        heading,
        np.array([[written.chance] for written in rows.values() if written]),
        rows=list(texts),
        columns=[heading],
        places=3,
        width=5,
        heat=True,
        explain=lambda i, _: Formula(note=tr("It goes on: “{text}”", text=[*texts.values()][i])),
    )

    def picture(pen: Pen) -> None:
        draw(pen)
        pen.alt = tr(", ").join(f"{name}: {text}" for name, text in texts.items())

    return Sheet(headline, picture, [Step(chances)], main="chances", marks_changes=False)
