"""Opens the links of the release of 2026-12-29, whose tour had a slider for the score of fish."""

import numpy as np

from ...files.link import Record
from ...formula import Array, softmax
from ...labkit.parts.controls import Number

_SCREENS = {3: 4, 4: 5, 5: 3}  # where the screens on shares, mixing and the query are now
_SLIDERS = {3: "score", 4: "pull"}
_QUERIES = (np.linspace(-0.75, 1, 36)[:, None] * [-1.7, 2.2]).round(1)  # from far off fish to on it


def migrated(record: Record, X: Array) -> Record:
    """The same topic, with the query that comes nearest to giving fish the share that it had."""
    if "score" not in record:
        return record
    screen = Number("screen", "screen", 0, 6).checked(None, record["screen"])
    assert isinstance(screen, int)
    changes: dict[str, object] = {"screen": _SCREENS.get(screen, screen)}
    if slider := _SLIDERS.get(screen):
        scores = X @ X[-1]
        scores[1] = Number(slider, slider, -1.5, 5, 0.1).checked(None, record[slider])
        gaps = abs(softmax(_QUERIES @ X.T)[:, 1] - softmax(scores)[1])
        changes["query"] = _QUERIES[gaps.argmin()].tolist()
    return {**record, **changes}
