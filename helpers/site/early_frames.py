"""The frames that are made ahead, so that the front page answers at once."""

from copy import copy
from typing import Any

from ..labkit.model import Model


def early_frames(model: Model[Any]) -> dict[str, object]:
    """Precompute every state that the spec's `precomputed_events` events reach, so that the lab can answer
    before Python has been downloaded.

    Each state has its markup, and the state that each event leads to. The markups share most of
    their pieces, so those are listed once. host.js reads this, and names events in the same way.
    """
    models = {model.snapshot.state: model}
    states: list[object] = []
    pieces: dict[str, int] = {}
    while len(states) < len(models):
        current = list(models.values())[len(states)]
        leads = {}
        for event in model.spec.precomputed_events:
            after = copy(current)
            after.handle(event)
            models.setdefault(after.snapshot.state, after)
            name = ":".join(str(event.get(key, "")).lower() for key in ("type", "control", "value"))
            leads[name] = list(models).index(after.snapshot.state)
        markup = [pieces.setdefault(piece, len(pieces)) for piece in current.markup.split("><")]
        states.append({"markup": markup, "leads": leads})
    return {"pieces": list(pieces), "states": states}
