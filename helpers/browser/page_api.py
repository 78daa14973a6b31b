"""What a page can ask of the labs' Python.

static/worker.js calls `handle`, `keep` and `verdict`, and reaches any other function through `serve`.
"""

import json
from dataclasses import replace
from importlib import import_module
from typing import Any

from ..classroom.grading import grade
from ..draw.qr import qr_code
from ..files.typed import read_answers
from ..labkit.kept_state import kept
from ..labkit.model import Model
from ..labkit.parts.links import linked_state
from ..labkit.spec import Event
from ..labs.registry import spec_of
from ..language import tr
from ..lesson.show import remark

_models: dict[int, Model[Any]] = {}  # by their place on the page


def model_of(lab: str, start: str = "", site: str = "", view: str | None = None) -> Model[Any]:
    """`start` is the link of the values that the notebook's own lab opened on."""
    spec = spec_of(lab, view=view)
    state = linked_state(spec, start) if start else spec.start
    return Model(replace(spec, start=state, web=True, site=site))


def _answer(
    place: int, lab: str, start: str, site: str, event: Event, view: str | None = None
) -> dict[str, object]:
    if place not in _models:
        _models[place] = model_of(lab, start, site, view)
    model = _models[place]
    download = model.handle(event)
    error = model.snapshot.view.message if model.snapshot.view.error else ""
    return {"markup": model.markup, "download": download, "error": error}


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
