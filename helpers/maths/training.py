"""Gradient descent on W_Q and W_K."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..formula import Array
from .gradients import backward
from .steps import Steps, forward

RUNAWAY = 10_000  # a parameter beyond this means that the training has diverged
ENOUGH = 0.95  # the weight at which `learn_to_look` stops


def learn_to_point(
    X: Array, W_Q: Array, W_K: Array, W_V: Array, *, target: int, rate: float, scale: bool
) -> Iterator[tuple[Steps, float]]:
    """Each step and its loss: the squared error between the last output and the target's value."""
    while True:
        steps = forward(X, W_Q, W_K, W_V, scale=scale)
        error = np.zeros_like(steps.Z)
        error[-1] = steps.Z[-1] - steps.V[target]
        yield steps, (error**2).sum()
        slope = backward(steps, 2 * error)
        W_Q, W_K = W_Q - rate * slope.W_Q, W_K - rate * slope.W_K


def _surprise(steps: Steps, row: int, column: int) -> float:
    """-log of a weight, taken from the scores: the weight itself may have underflowed to 0."""
    scores = (steps.S + steps.M)[row]
    return float(np.logaddexp.reduce(scores) - scores[column])


def learn_to_look(start: Steps, row: int, column: int) -> list[Steps]:
    """From `start`, up to 80 steps that raise one weight, each about the size of a slider's step."""
    source = start.X if start.context is None else start.context
    options: dict[str, Any] = {
        "scale": start.divisor != 1,
        "causal": bool(start.M.any()),
        "context": start.context,
    }
    path = [start]
    while path[-1].A[row, column] < ENOUGH and len(path) <= 80:
        current = path[-1]
        dS = current.A[row] - np.eye(len(source))[column]
        query, pull = current.Q[row], dS @ current.K
        if not (query.any() or pull.any()):  # no slope, as when both W are 0: pick a direction
            query, pull = np.ones_like(query), np.full_like(query, -1)
        dW = np.stack([np.outer(current.X[row], pull), np.outer(dS @ source, query)])
        W = np.stack([current.W_Q, current.W_K])
        step = dW / (abs(dW).max() or 1) * max(0.1, abs(W).max() / 30)
        loss = _surprise(current, row, column)
        # Halve the step until it lowers the loss. If none does, the training is over.
        for share in 0.5 ** np.arange(16):
            W_Q, W_K = (W - share * step).clip(-RUNAWAY, RUNAWAY)
            tried = forward(current.X, W_Q, W_K, current.W_V, **options)
            if _surprise(tried, row, column) < loss - 1e-5:
                path.append(tried)
                break
        else:
            break
    return path
