"""What GPT-2 was recorded to write with each kind of attention, one under another."""

import textwrap
from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from ..language import tr
from ..realmodel.gpt.edits import Written, shipped
from .pen import ROW, Pen
from .sheet import Sheet, Step
from .table import Cell, Formula, Table

Rows = Mapping[str, Written | None]  # by name. Those with no result yet are None, and come last.
_PITCH = 3.2  # em, from one row to the next


def _text(tokens: Sequence[str]) -> str:
    return "".join(tokens).replace("\n", "↵").strip() or "␣"


def _picture(prompt: str, rows: Rows, notes: Sequence[str], pen: Pen) -> None:
    y = 0.8
    for line in textwrap.wrap(f"{prompt} …", 45):
        pen.text(0, y, line, "", "start")
        y += 1.3
    pen.text(0, y + 0.4, pen.tables["chances"].title, "soft", "start")
    pen.text(40, y + 0.4, tr("What it wrote (recorded)"), "soft", "start")
    for index, (name, written) in enumerate(rows.items()):
        top, tone = y + 2.6 + _PITCH * index, "k" if index else "z"
        pen.heading(top, name, notes[index], tone)
        if written:
            pen.bar(Cell("chances", index, 0), 18, top, 36, tone)
            pen.text(40, top + ROW / 2, _text(written.tokens), "", "start", width=60)
        else:
            pen.box(0, top, 36, ROW, "", 0.05, 'rx="4"')
            pen.text(18, top + ROW / 2, "?", "soft")
        pen.height = top + ROW + 0.2
    texts = (f"{name}: {_text(written.tokens)}" for name, written in rows.items() if written)
    pen.alt = tr(", ").join(texts)


def writings_sheet(headline: str, prompt: str, rows: Rows, notes: Sequence[str]) -> Sheet:
    """Each row has a note beside its name. All but the first have the colour of a broken model."""
    texts = {name: _text(written.tokens) for name, written in rows.items() if written}
    heading = tr("Chance of “{word}”", word=_text(shipped("right", prompt).tokens[:1]))
    chances = Table(
        "chances",
        heading,
        np.array([[written.chance] for written in rows.values() if written]),
        rows=list(texts),
        columns=[heading],
        places=3,
        width=5,
        heat=True,
        explain=lambda i, _: Formula(
            note=tr(
                "Recorded from a run of the whole model, which goes on: “{text}”",
                text=[*texts.values()][i],
            )
        ),
    )
    picture = partial(_picture, prompt, rows, notes)
    return Sheet(headline, picture, [Step(chances)], main="chances", marks_changes=False)
