"""How the benchmarks report a series of times."""

import numpy as np
from numpy.typing import ArrayLike


def spread(times: ArrayLike) -> str:
    """The median, and the quartiles on either side."""
    low, median, high = np.percentile(np.asarray(times, float), [25, 50, 75])
    return f"{median:.3g} ({low:.3g} to {high:.3g})"
