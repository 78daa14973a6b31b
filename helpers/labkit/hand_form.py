"""The form in which a learner works out attention by hand, a table at a time.

The 8.6 lab and the homework page both show it. Entries are what was typed, by names such as "Q:0:1".
"""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from html import escape

import numpy as np

from ..classroom.judging import SHAPES, SOURCES, Answers, Judged, judged
from ..classroom.problems import DOTS, SCORES
from ..files.typed import read_score
from ..formula import Array
from ..language import listed, prose, tr, user_error
from ..lesson.show import remark
from ..maths.rounding import fixed, trimmed
from ..maths.scene import MAX_VALUE, Scene
from .elements import button, flag

Entries = Mapping[str, str]
LONGEST_ENTRY = 12


def cells_of(name: str) -> list[str]:
    return [f"{name}:{i}:{j}" for i, j in np.ndindex(SHAPES[name])]


def _cell_label(cell: str) -> str:
    name, i, j = cell.split(":")
    return tr("Row {row}, column {column} of {key}", key=name, row=int(i) + 1, column=int(j) + 1)


def read_entries(entries: Entries) -> tuple[Answers, dict[str, str]]:
    """The numbers, and a message for each entry that cannot be read as one."""
    faults = {}

    def number(cell: str) -> float | None:
        if not (text := str(entries.get(cell, "")).strip()):
            return None
        try:
            value = read_score(re.sub("[,，、]", ".", text), _cell_label(cell))
            if MAX_VALUE < abs(value) < math.inf:
                raise user_error("{name}: that number is too large.", name=_cell_label(cell))
        except ValueError as error:
            faults[cell] = str(error)
            return None
        return round(value, 4)

    return {name: tuple(map(number, cells_of(name))) for name in SHAPES}, faults


def _short(values: Array) -> list[str]:
    return [trimmed(fixed(value, 3)) for value in values.ravel().tolist()]


def _table(
    title: str, cells: Sequence[str], rows: Sequence[str], columns: Sequence[str] = ()
) -> str:
    width = len(cells) // len(rows)
    tone = "" if title == "QKᵀ" else title.removeprefix("W_")[0].lower()
    lines = []
    if columns:
        lines.append(
            "<td></td>" + "".join(f'<th scope="col">{escape(label)}</th>' for label in columns)
        )
    for i, label in enumerate(rows):
        heading = f'<th scope="row">{escape(label)}</th>' if label else ""
        row = cells[i * width : (i + 1) * width]
        lines.append(heading + "".join(f"<td>{cell}</td>" for cell in row))
    body = "".join(f"<tr>{line}</tr>" for line in lines)
    return f'<table class="ac-matrix"><caption class="ac-{tone}">{title}</caption>{body}</table>'


def _named_table(name: str, scene: Scene, cells: Sequence[str]) -> str:
    title = "S + M" if name == "S" and scene.causal else name
    return _table(title, cells, scene.tokens, scene.tokens if SHAPES[name][1] == 3 else ())


def _sources(name: str, scene: Scene, entries: Entries) -> str:
    """What the table is made from. The student's own earlier tables stand as they were typed."""
    if name not in SOURCES:
        X, W = scene["X"], scene[f"W_{name}"]
        return _table("X", _short(X), scene.tokens) + _table(f"W_{name}", _short(W), [""] * len(W))
    tables = []
    for source in SOURCES[name]:
        typed = [escape(str(entries.get(cell) or "?")[:LONGEST_ENTRY]) for cell in cells_of(source)]
        tables.append(_named_table(source, scene, typed))
    return "".join(tables)


def _lookup_table(name: str) -> str:
    """The lines of the paper sheet's table that this step needs."""
    if name == "S":
        labels = ["QKᵀ", "÷√2"]
        cells = [*map(str, DOTS), *(fixed(value, 2) for value in SCORES["√2"][0])]
    else:
        labels = [label for divisor in SCORES for label in (f"÷{divisor}", "eˣ")]
        cells = [fixed(value, 2) for value in np.ravel(list(SCORES.values()))]
    table = _table(tr("Look-up table"), cells, labels)
    return f'<div class="ac-lookup">{table}</div>'


def _instruction(name: str, scene: Scene) -> str:
    masking = tr("Then set the scores of future tokens to −∞ (the causal mask).")
    return {
        "QKᵀ": tr(
            "Find the dot product of each row of Q with each row of K. Rows are queries, and columns are keys."
        ),
        "S": prose(tr("Divide QKᵀ by √2 (to two decimals)."), masking if scene.causal else ""),
        "A": prose(
            tr(
                "Take exponentials, and divide by each row’s total to get the weights A (three decimals)."
            ),
            tr("The exponential of −∞ is 0.") if scene.causal else "",
        ),
        "Z": tr("Find the output Z = AV (to two decimals)."),
    }.get(name) or tr(
        "Find {name} = X W_{name}: the dot products of the rows of X with the columns of W_{name}.",
        name=name,
    )


def _verdict(name: str, verdicts: Mapping[str, Judged]) -> str:
    if verdicts[name].outcome == "right":
        return remark("good", tr("✓ Correct.")).html
    if verdicts[name].outcome == "unfinished":
        return remark("note", tr("Some cells are empty.")).html
    if verdicts[name].outcome == "wrong":
        return remark("bad", tr("✗ Not right yet."), verdicts[name].diagnosis).html
    earlier = listed(source for source in SOURCES[name] if verdicts[source].outcome != "right")
    feedback = tr(
        "△ The arithmetic here is correct, but it starts from a mistake in {names}.", names=earlier
    )
    return remark("note", feedback).html


def _feedback(name: str, scene: Scene, entries: Entries, *, judge: bool) -> tuple[str, list[str]]:
    """What to say of this table, and the cells to look at again."""
    answers, faults = read_entries(entries)
    if unreadable := [cell for cell in cells_of(name) if cell in faults]:
        return remark("note", faults[unreadable[0]]).html, unreadable
    if not judge:
        return "", []
    verdicts = judged(scene, answers)
    return _verdict(name, verdicts), [cells_of(name)[index] for index in verdicts[name].cells]


def _boxes(name: str, entries: Entries, wrong: Collection[str]) -> list[str]:
    return [
        f'<input type="text" data-control="{cell}" value="{escape(str(entries.get(cell, "")))}" '
        f'aria-label="{_cell_label(cell)}" inputmode="decimal" maxlength="{LONGEST_ENTRY}" '
        f'placeholder="?" autocomplete="off" {flag("invalid", cell in wrong)}>'
        for cell in cells_of(name)
    ]


def _keys(name: str, scene: Scene) -> str:
    """A phone's number pad has neither sign. hand_form.js types them."""
    label = tr("Change the sign")
    keys = f'<button data-key="±" aria-label="{label}">±</button>'
    if name == "S" and scene.causal:
        keys += '<button data-key="−∞">−∞</button>'
    return f'<div class="ac-keys">{keys}</div>'


def table_form(
    name: str, scene: Scene, entries: Entries, buttons: str, *, checked: bool, judge: bool = True
) -> str:
    """Once `checked`, it names any entry that is no number, and may `judge` the table."""
    feedback, wrong = _feedback(name, scene, entries, judge=judge) if checked else ("", [])
    lookup = _lookup_table(name) if name in ("S", "A") else ""
    boxes = _named_table(name, scene, _boxes(name, entries, wrong))
    return (
        f'<p>{_instruction(name, scene)}</p><div class="ac-work">'
        f'<div class="ac-matrices">{_sources(name, scene, entries)}</div>'
        f'<div class="ac-matrices">{boxes}{_keys(name, scene)}</div></div><div>{lookup}</div>'
        f'<output>{feedback}</output><div class="ac-next">{buttons}</div>'
    )


def step_tabs(step: int, marked: Collection[str], meaning: str, *more: str) -> str:
    """A `marked` table has a bar under its name, which has this `meaning`."""
    tabs = ""
    for index, name in enumerate([*SHAPES, *more]):
        mark = f'data-marked title="{meaning}"' if name in marked else ""
        tabs += button("stage", name, index, f"{flag('pressed', index == step)} {mark}")
    return f'<div class="ac-steps">{tabs}</div>'
