"""What the two labs of 8.11 share: for each kind of attention, a chance and the text that it writes."""

from collections.abc import Mapping

import numpy as np

from ..language import tr
from ..realmodel.gpt.edits import Written, shipped
from .pen import ROW, Pen
from .sheet import Sheet, Step
from .table import Cell, Formula, Table
from .text import clipped

_PITCH = 3.2  # em, from one row to the next
_PER_LINE = 7  # words of the prompt


def text_of(written: Written) -> str:
    return "".join(written.tokens).replace("\n", "↵").strip()


def favourite(prompt: str) -> str:
    """The word that the real model likes best."""
    return shipped("right", prompt).tokens[0].strip()


def writings_sheet(
    headline: str, prompt: str, rows: Mapping[str, Written | None], marked: int | None = None
) -> Sheet:
    """A row that is None has no result yet. Such rows come last."""
    known = {name: written for name, written in rows.items() if written}
    heading = tr("「{word}」の確率", word=favourite(prompt))
    chances = Table(
        "chances",
        heading,
        np.array([written.chance for written in known.values()]).reshape(-1, 1),
        rows=list(known),
        columns=[heading],
        places=3,
        width=5,
        heat=True,
        explain=lambda i, _: Formula(
            note=tr("続きは「{text}」です。", text=text_of(list(known.values())[i]))
        ),
    )

    def picture(pen: Pen) -> None:
        words, y = [*prompt.split(), "…"], 0.0
        for start in range(0, len(words), _PER_LINE):
            pen.text(0, y + 0.7, " ".join(words[start : start + _PER_LINE]), "", "start", bold=True)
            y += 1.3
        pen.text(0, y + 1, heading, "soft", "start")
        pen.text(40, y + 1, tr("書いた続き"), "soft", "start")
        for index, (name, written) in enumerate(rows.items()):
            top, tone = y + _PITCH * (index + 1), "k" if index == marked else "z"
            pen.heading(top, name, "", tone if written or index == marked else "soft")
            if written:
                pen.bar(Cell("chances", index, 0), 18, top, 36, tone)
                pen.text(40, top + ROW / 2, clipped(text_of(written), 260), "", "start")
            else:
                pen.box(0, top, 36, ROW, "", 0.05, 'rx="4"')
                pen.text(18, top + ROW / 2, "?", "soft")
        pen.height = y + _PITCH * len(rows) + ROW
        pen.alt = tr("、").join(f"{name}: {text_of(written)}" for name, written in known.items())

    return Sheet(headline, picture, [Step(chances)], main="chances", marks_changes=False)
