"""Each result of the chapter, as formula.py gives it for the reader's own inputs."""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import ArrayLike

from ..formula import Array, causal_mask, divisor, join_heads, softmax
from ..maths.steps import Steps, forward, naive

Inputs = Mapping[str, Array]  # those that printed.toml lists for the result, and the row `it`


def _head(inputs: Inputs, number: str = "") -> Steps:
    """A result that does not depend on the values is given no W_V, and any will do."""
    W_Q, W_K = inputs[f"W_Q{number}"], inputs[f"W_K{number}"]
    return forward(inputs["X"], W_Q, W_K, inputs.get(f"W_V{number}", W_K))


def _mask(inputs: Inputs) -> Array:
    return causal_mask(len(inputs["X"]), len(inputs["X"]))


def _products(steps: Steps) -> Array:
    return np.hstack([steps.A * column for column in steps.V.T])


def _outputs(inputs: Inputs) -> list[Array]:
    return [_head(inputs).Z, _head(inputs, "2").Z]


EXPECTED: dict[str, Callable[[Inputs], ArrayLike]] = {
    "8.2 S": lambda given: naive(given["X"]).S,
    "8.2 exp": lambda given: np.exp([0, 1, 2]),
    "8.2 totals": lambda given: np.exp(naive(given["X"]).S).sum(axis=1),
    "8.2 A": lambda given: naive(given["X"]).A,
    "8.2 row sums": lambda given: np.ones(len(given["X"])),
    "8.2 Z": lambda given: naive(given["X"]).Z,
    "8.4 softmax(2,1,0)": lambda given: softmax(given["scores"]),
    "8.4 exp": lambda given: np.exp(10 * given["scores"]),
    "8.4 softmax(20,10,0)": lambda given: softmax(10 * given["scores"]),
    "8.4 rounded": lambda given: softmax(10 * given["scores"]),
    "8.4 √d_k": lambda given: np.sqrt(given["dims"]),
    "8.4 unscaled": lambda given: softmax(given["dots"]),
    "8.4 scaled": lambda given: given["dots"] / divisor(64),
    "8.6 Q": lambda given: given["X"] @ given["W_Q"],
    "8.6 K": lambda given: given["X"] @ given["W_K"],
    "8.6 V": lambda given: given["X"] @ given["W_V"],
    "8.6 QKᵀ": lambda given: _head(given).scores,
    "8.6 √d_k": lambda given: divisor(given["W_K"].shape[1]),
    "8.6 S": lambda given: _head(given).S,
    "8.6 exp": lambda given: np.exp(_head(given).S),
    "8.6 calculator": lambda given: np.exp(_head(given).S.round(2)),
    "8.6 totals": lambda given: np.exp(_head(given).S).sum(axis=1),
    "8.6 A": lambda given: _head(given).A,
    "8.6 row sums": lambda given: np.ones(len(given["X"])),
    "8.6 comparison": lambda given: [
        A[int(given["it"])] for A in (naive(given["X"]).A, _head(given).A)
    ],
    "8.6 products": lambda given: _products(_head(given)),
    "8.6 Z": lambda given: _head(given).Z,
    "8.7 A": lambda given: _head(given).A,
    "8.7 row sums": lambda given: given["A_example"].sum(axis=1),
    "8.9 d_k": lambda given: given["d_model"] // given["h"],
    "8.9 A2": lambda given: _head(given, "2").A,
    "8.9 head 2": lambda given: _head(given, "2").Z,
    "8.9 Concat": lambda given: np.hstack(_outputs(given)),
    "8.9 output": lambda given: join_heads(_outputs(given), given["W_O"])[1],
    "8.10 M": _mask,
    "8.10 S+M": lambda given: _head(given).S + _mask(given),
    "8.10 exp": lambda given: np.exp(_head(given).S + _mask(given)),
    "8.10 A": lambda given: softmax(_head(given).S + _mask(given)),
}


def overflows(inputs: Inputs) -> bool:
    """Whether a score is too far from 0 for np.exp, so that softmax by hand gives nan."""
    if "X" not in inputs:
        return bool(abs(10 * inputs.get("scores", np.zeros(1))).max() > 700)
    steps = _head(inputs) if {"W_Q", "W_K"} <= inputs.keys() else naive(inputs["X"])
    return bool(abs(steps.S).max() > 700)
