"""Every result that careful work by hand can reach, since each step may round a little.

Each function returns a stack of tables, one for each way of working, and takes a table or a stack.
"""

import numpy as np

from ..formula import Array
from ..maths.rounding import HALF_UP
from ..maths.scene import Scene

# What stands in for ÷ √2. The book gives 1.414, and the sheet's table has 1.41 and 0.71.
_FACTORS = np.array([1 / np.sqrt(2), 1 / 1.414, 1 / 1.41, 1.414 / 2, 1.41 / 2, 0.71])


def _rounded_or_not(values: Array, *places: int) -> Array:
    return np.stack([values, *((values * HALF_UP).round(place) for place in places)])


def _flattened(tables: Array) -> Array:
    return tables.reshape(-1, *tables.shape[-2:])


def scores(dots: Array) -> Array:
    return _flattened(_rounded_or_not(_FACTORS[:, None, None] * dots, 2, 3))


def weights(S: Array) -> Array:
    exps = _rounded_or_not(np.exp(S), 2, 3)
    return _flattened(_rounded_or_not(exps / exps.sum(axis=-1, keepdims=True), 3))


def outputs(A: Array, V: Array) -> Array:
    products = _rounded_or_not(A[..., None] * V, 2, 3)
    return _flattened(products.sum(axis=-2))


def tables_of(scene: Scene) -> dict[str, Array]:
    """A worksheet's seven tables. The first of each stack is not rounded at all."""
    steps = scene.steps()
    whole = {"Q": steps.Q, "K": steps.K, "V": steps.V, "QKᵀ": steps.scores}
    S = scores(steps.scores + steps.M)
    # Each cell of a row may be worked in its own way. The extremes are high in some and low in the rest.
    mixed = [np.where(high, S.max(axis=0), S.min(axis=0)) for high in np.ndindex(2, 2, 2)]
    A = weights(np.concatenate([S, mixed]))
    return {name: table[None] for name, table in whole.items()} | {
        "S": S,
        "A": A,
        "Z": outputs(A, steps.V),
    }


def drift(tables: Array, places: int) -> float:
    """How far a result, written to this many decimals, can be from that of the first table."""
    visible = np.nan_to_num(tables, neginf=0) * HALF_UP
    return float(abs(visible.round(places) - visible[0].round(places)).max())
