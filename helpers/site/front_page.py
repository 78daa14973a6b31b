"""What the front page needs made ahead: the frames that answer at once, and the sections' drawings."""

from copy import copy
from itertools import accumulate
from typing import Any

from ..draw.palette import strength
from ..draw.pen import Pen
from ..draw.sheet import Sheet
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


def _draw_tables(pen: Pen, sheet: Sheet) -> None:
    """Draw each table as a shaded grid, on two lines."""
    tables = sheet.results
    for line, row in enumerate((tables[:3], tables[3:])):
        lefts = accumulate((table.values.shape[1] + 1 for table in row), initial=0)
        for left, table in zip(lefts, row, strict=False):
            for i, values in enumerate(table.values.tolist()):
                for j, value in enumerate(values):
                    x, y = 7 * (left + j), 3 * (i + line * (len(table.values) + 1))
                    pen.box(x, y, 6.5, 2.8, table.colour, 1.5 * strength(value), 'rx="6"')
                    pen.height = y + 3


def drawing(model: Model[Any]) -> bytes:
    """A thumbnail of the lab's first view, as SVG."""
    sheet = model.snapshot.sheet
    pen = Pen(sheet.tables, to_file=True)
    if model.spec.view == "tables":
        _draw_tables(pen, sheet)
    else:
        sheet.picture(pen)
    return pen.as_thumbnail().encode()
