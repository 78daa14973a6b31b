"""Step by step: the learner fills in each table, for the lab's numbers or for a new problem's."""

import random
from dataclasses import dataclass, field, replace
from typing import Any

from ...classroom.by_hand import tables_of
from ...classroom.judging import SHAPES, SOURCES, judged
from ...classroom.problems import codes, problem
from ...files.link import BROKEN
from ...language import pgettext, tr, user_error
from ...maths.checked.inputs import as_whole
from ...maths.rounding import fixed, trimmed
from ...maths.scene import Scene
from ..elements import button
from ..hand_form import LONGEST_ENTRY, Entries, cells_of, read_entries, step_tabs, table_form
from ..spec import Baseline, Event, Part, Slots, Snapshot

_NAMES = list(SHAPES)
_CELLS = {cell for name in SHAPES for cell in cells_of(name)}
_PLACES = {"S": 2, "A": 3, "Z": 2}  # as the instructions ask. The other tables are not rounded.
_LARGEST_SCORE = 100
_MAIN = 'class="ac-main"'


@dataclass(frozen=True)
class Work:
    step: int | None = None  # the table on show, or None while the form is closed
    entries: Entries = field(default_factory=dict)
    checked: bool = False


def stored_work(record: Any) -> Work:
    """`record` may come from anyone."""
    work = Work(**record)
    as_whole(work.step or 0, "step", 0, len(_NAMES) - 1)
    if not isinstance(work.entries, dict) or not isinstance(work.step, int | None):
        raise user_error(BROKEN)
    return work


def _suits_the_form(scene: Scene) -> bool:
    steps = scene.steps()
    shapes_fit = steps.K.shape == SHAPES["K"] and steps.V.shape == SHAPES["V"]
    return shapes_fit and scene.scale and bool(abs(steps.scores).max() <= _LARGEST_SCORE)


def _solution(scene: Scene, name: str) -> dict[str, str]:
    values = tables_of(scene)[name][0].ravel().tolist()
    texts = (trimmed(fixed(value, _PLACES.get(name, 4))) for value in values)
    return dict(zip(cells_of(name), texts, strict=True))


def _at_step(work: Work, step: int, scene: Scene) -> Work:
    """Whatever was left blank in the tables that this one is made from is filled in."""
    entries = {cell: text for cell, text in work.entries.items() if text}
    for source in SOURCES.get(_NAMES[step], ()) if _suits_the_form(scene) else ():
        entries = _solution(scene, source) | entries
    return Work(step, entries)


def _about_numbers(lab: Snapshot[Scene]) -> str:
    """Someone who works from the book must not take moved numbers for the book's."""
    if lab.state == lab.baseline.state:
        return ""
    note = tr("You have moved the sliders, so these are your own numbers.")
    return f'<div class="ac-quiz ac-group">{note}{button("book", tr("Back to the book’s"))}</div>'


class ByHand(Part):
    def react(self, lab: Snapshot[Scene], event: Event) -> Snapshot[Scene]:
        work = lab.view.memory(Work)
        match event:
            case {"type": "stage", "value": step} if int(step) in range(len(_NAMES)):
                work = _at_step(work, int(step), lab.state)
            case {"type": "stage" | "view" | "card" | "link"}:
                work = replace(work, step=None)
            case {"type": "set", "control": cell, "value": text} if cell in _CELLS:
                work = Work(work.step, {**work.entries, cell: text[:LONGEST_ENTRY]})
            case {"type": "check"}:
                work = replace(work, checked=True)
            case {"type": "reveal"} if work.step is not None:
                work = Work(work.step, {**work.entries, **_solution(lab.state, _NAMES[work.step])})
            case {"type": "problem", "value": kind}:
                fresh = codes(random.randrange(10**9), masked=kind == "masked", balanced=True)
                lab = lab.reset_to(Baseline(lab.spec, "loaded", problem(next(fresh))))
                work = Work(0)
        return lab.with_memory(work)

    def settle(
        self, lab: Snapshot[Scene], before: Snapshot[Scene], event: Event
    ) -> Snapshot[Scene]:
        """Another example begins with empty tables."""
        is_another = lab.baseline is not before.baseline and event["type"] != "resume"
        if is_another or event["type"] in ("reset", "book"):
            return lab.with_memory(Work(None if lab.view.memory(Work).step is None else 0))
        return lab

    def show(self, lab: Snapshot[Scene]) -> Slots:
        work = lab.view.memory(Work)
        if work.step is None:
            return {"knobs": button("stage", tr("Step by step: work it out yourself ▶"), 0, _MAIN)}
        if _suits_the_form(lab.state):
            is_last = work.step == len(_NAMES) - 1
            buttons = (
                button("check", tr("Check"), "", _MAIN)
                + button("reveal", pgettext("the answer", "Show me"))
                + button("stage", tr("Finish") if is_last else tr("Next →"), work.step + 1)
            )
            form = table_form(
                _NAMES[work.step], lab.state, work.entries, buttons, checked=work.checked
            )
            verdicts = judged(lab.state, read_entries(work.entries)[0])
            right = [name for name in SHAPES if verdicts[name].outcome == "right"]
            form = _about_numbers(lab) + step_tabs(work.step, right, tr("✓ Correct.")) + form
        else:
            form = (
                "<p>"
                + tr(
                    "Step by step needs three words, two components in each key and value, the division by √d_k, and dot products within ±{most}. Reset the lab, or take a new problem.",
                    most=_LARGEST_SCORE,
                )
                + "</p>"
            )
        problems = button("problem", tr("New problem"), "plain")
        problems += button("problem", tr("New problem, with the mask of 8.10"), "masked")
        return {"form": f'<div class="ac-form">{form}<div class="ac-group">{problems}</div></div>'}
