"""What runs in the browser's Python. static/worker.js calls `handle`, `own_link` and `verdict`."""

import json
import math
import re
from typing import Any

from .. import labs
from ..classroom.grading import grade
from ..draw.show import remark
from ..files.typed import read_number
from ..lab.model import Event, Model
from ..language import tr

_MASKED = re.compile("[-−－ー](∞|inf)")
_models: dict[int, Model[Any]] = {}  # by their place on the page


def model_of(lab: str) -> Model[Any]:
    model: Model[Any] = getattr(labs, lab).__wrapped__()
    model.web = True
    return model


def _answer(place: int, lab: str, site: str, event: Event) -> dict[str, object]:
    if place not in _models:
        _models[place] = model_of(lab)
    model = _models[place]
    model.site = site
    download = model.handle(event)
    if event["type"] == "link" and model.view.error:  # the reader's values are one undo away
        model.handle({"type": "reset"})
        model.handle(event)
    error = model.view.message if model.view.error else ""
    return {"markup": model.markup(), "download": download, "error": error}


def verdict(exercise: str, text: str) -> str:
    """For numbers typed in a box, with or without the brackets and commas of a list."""
    words = re.findall(r"[^\s,，、×xX()\[\]（）「」［］]+", text)
    try:
        numbers = [
            -math.inf if _MASKED.fullmatch(word) else read_number(word, tr("答え"))
            for word in words
        ]
    except ValueError as error:
        return remark("note", str(error)).html
    return (
        grade(exercise, numbers) if numbers else remark("note", tr("答えを入力してください。"))
    ).html


def handle(request: str) -> str:
    return json.dumps(_answer(**json.loads(request)))


def own_link(place: int) -> str:
    return _models[place].own_link()
