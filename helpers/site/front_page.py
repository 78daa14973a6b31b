"""What the front page needs made ahead: the frames that answer at once, and the sections' drawings."""

from copy import copy
from itertools import accumulate
from typing import Any

from ..draw.palette import strength
from ..draw.pen import Pen
from ..draw.sheet import Sheet
from ..labkit.model import Model


def early_frames(model: Model[Any]) -> dict[str, object]:
    """Every state that the spec's `at_once` events reach, from the model's own: its markup, and
    where each event leads. The markups share most of their pieces, so those are listed once.

    host.js follows them, and names an event as is done here.
    """
    models = {model.snapshot.state: model}
    states: list[object] = []
    pieces: dict[str, int] = {}
    while len(states) < len(models):
        here, leads = list(models.values())[len(states)], {}
        for event in model.spec.at_once:
            (there := copy(here)).handle(event)
            models.setdefault(there.snapshot.state, there)
            name = ":".join(str(event.get(it, "")).lower() for it in ("type", "control", "value"))
            leads[name] = list(models).index(there.snapshot.state)
        markup = [pieces.setdefault(it, len(pieces)) for it in here.markup.split("><")]
        states.append({"markup": markup, "leads": leads})
    return {"pieces": list(pieces), "states": states}


def _tables(pen: Pen, sheet: Sheet) -> None:
    """Each as a shaded grid, in two lines."""
    tables = sheet.results
    for line, row in enumerate((tables[:3], tables[3:])):
        lefts = accumulate((it.values.shape[1] + 1 for it in row), initial=0)
        for left, table in zip(lefts, row, strict=False):
            for i, values in enumerate(table.values.tolist()):
                for j, value in enumerate(values):
                    x, y = 7 * (left + j), 3 * (i + line * (len(table.values) + 1))
                    pen.box(x, y, 6.5, 2.8, table.colour, 1.5 * strength(value), 'rx="6"')
                    pen.height = y + 3


def drawing(model: Model[Any]) -> bytes:
    """The shapes of what the lab opens on."""
    sheet = model.snapshot.sheet
    pen = Pen(sheet.tables, to_file=True)
    _tables(pen, sheet) if model.spec.view == "tables" else sheet.picture(pen)
    return pen.as_thumbnail().encode()
