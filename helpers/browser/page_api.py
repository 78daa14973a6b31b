"""What a page can ask of the labs' Python.

static/worker.js calls `handle`, `keep` and `verdict`, and reaches any other function through `serve`.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib import import_module
from typing import Any

from ..classroom.grading import grade
from ..draw.qr import qr_code
from ..files.typed import read_answers
from ..labkit.kept_state import kept
from ..labkit.model import Model
from ..labkit.parts.leading import hand_of
from ..labkit.parts.links import linked_state
from ..labkit.spec import Event
from ..labs.registry import spec_of
from ..language import tr
from ..lesson.replay import Cell, Replay
from ..lesson.show import remark

_models: dict[int, Model[Any]] = {}  # by their place on the page
_replays: dict[int, Replay] = {}  # of the lesson, by the place of the lab that leads it


def model_of(lab: str, start: str = "", site: str = "", view: str | None = None) -> Model[Any]:
    """`start` is the link of the values that the notebook's own lab opened on."""
    spec = spec_of(lab, view=view)
    state = linked_state(spec, start) if start else spec.start
    return Model(replace(spec, start=state, web=True, site=site))


def _replay_of(led: Sequence[Any], start: Mapping[str, Any]) -> Replay:
    """The page's own outputs were saved from a run with the lab's starting values."""
    replay = Replay([Cell(*cell) for cell in led], start, {})
    for cell in replay.cells:
        replay.note_run(cell, start)
    return replay


def _answer(
    place: int,
    lab: str,
    start: str,
    site: str,
    event: Event,
    view: str | None = None,
    led: Sequence[Any] = (),
) -> dict[str, object]:
    """`led` comes with a leading lab's first event, and has the lesson's cells."""
    if place not in _models:
        _models[place] = model_of(lab, start, site, view)
    model = _models[place]
    if led:
        model.handle({"type": "lead", "value": True})
        _replays[place] = _replay_of(led, hand_of(model.snapshot).values)
    download = model.handle(event)
    error = model.snapshot.view.message if model.snapshot.view.error else ""
    answer = {"markup": model.markup, "download": download, "error": error}
    if place not in _replays:
        return dict(answer)
    hand = hand_of(model.snapshot)
    page = _replays[place].page(hand, event)
    return {**answer, "dock": model.dock, "page": page, "hand": hand}


def verdict(exercise: str, text: str) -> str:
    """For the numbers that were typed in an exercise's box."""
    try:
        numbers = read_answers(text, tr("Answer"))
    except ValueError as error:
        return remark("note", str(error)).html
    if not numbers:
        return remark("note", tr("Type your answer first.")).html
    return grade(exercise, numbers).html


def handle(request: str) -> str:
    return json.dumps(_answer(**json.loads(request)))


def keep(place: int) -> str:
    return kept(_models[place].snapshot)


def qr_code_of(address: str) -> str:
    return qr_code(address)


def serve(module: str, name: str, request: str) -> str:
    """Call a function of a module in this folder. Only the pages that need a module load it."""
    try:
        result = getattr(import_module(f".{module}", __package__), name)(**json.loads(request))
    except ValueError as error:
        return json.dumps({"refusal": str(error)})
    return json.dumps({"result": result})
