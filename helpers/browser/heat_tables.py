"""Stands in for `helpers.figures` in the labs' Python, which has no matplotlib."""

from collections.abc import Mapping, Sequence
from functools import reduce
from operator import add

from numpy.typing import ArrayLike

from ..lesson.show import Shown, show


def heatmaps(
    weights: Mapping[str, ArrayLike], rows: Sequence[str], columns: Sequence[str] | None = None
) -> Shown:
    return reduce(
        add, (show(name, A, rows, columns or rows, heat=True) for name, A in weights.items())
    )
