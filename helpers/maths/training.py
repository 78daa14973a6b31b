"""Gradient descent on W_Q and W_K."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..language import tr
from .attention import Steps, forward
from .checks import Array, as_matrix, as_positive, as_switch, as_whole, require_size
from .gradients import gradients

RUNAWAY = 10_000  # no parameter of these small models has any business being larger
MOST_STEPS, MOST_D_K = 1_000_000, 100_000
ENOUGH = 0.95  # the weight at which `learn_to_look` stops


@dataclass(frozen=True, eq=False)
class History:
    """One entry for the start, and one after each step."""

    W_Q: Array
    W_K: Array
    loss: Array
    weight: Array  # of the last token on the target


def stop_if_diverged(rate: float, step: int, *parameters: Array) -> None:
    if not all(np.abs(values).max() <= RUNAWAY for values in parameters):
        raise ValueError(
            tr(
                "学習率 {rate:g} では、{step} ステップ目で発散しました。学習率を小さくしてください。",
                rate=rate,
                step=step,
            )
        )


def learn_to_point(
    X: ArrayLike,
    W_V: ArrayLike,
    target: int,
    *,
    rate: float = 0.5,
    seed: int = 0,
    steps: int = 300,
    d_k: int = 2,
    scale: bool = False,
    spread: float = 0.5,
) -> History:
    """Until the last token's output is the target's value.

    The loss is the squared error, and W_Q and W_K start as normal noise of this `spread`.
    """
    X, W_V, rate = as_matrix(X, "X"), as_matrix(W_V, "W_V"), as_positive(rate, tr("学習率"))
    require_size(W_V, "W_V", 0, X.shape[1], "X")
    target, scale = as_whole(target, "target", 0, len(X) - 1), as_switch(scale, "scale")
    rng = np.random.default_rng(as_whole(seed, "seed", 0))
    W_Q, W_K = rng.normal(
        0, as_positive(spread, "spread"), (2, X.shape[1], as_whole(d_k, "d_k", 1, MOST_D_K))
    )
    frames = []
    for step in range(as_whole(steps, "steps", 1, MOST_STEPS) + 1):
        stop_if_diverged(rate, step, W_Q, W_K)
        result = forward(X, W_Q, W_K, W_V, scale=scale)
        error = np.zeros_like(result.Z)
        error[-1] = result.Z[-1] - result.V[target]
        frames.append((W_Q, W_K, (error**2).sum(), result.A[-1, target]))
        slope = gradients(result, 2 * error)
        with np.errstate(over="ignore"):
            W_Q, W_K = W_Q - rate * slope.W_Q, W_K - rate * slope.W_K
    return History(*map(np.array, zip(*frames, strict=True)))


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
        now = path[-1]
        dS = now.A[row] - np.eye(len(source))[column]
        query, pull = now.Q[row], dS @ now.K
        if not (query.any() or pull.any()):  # a saddle, as when both W are 0: pick a way off it
            query, pull = np.ones_like(query), np.full_like(query, -1)
        dW = np.stack([np.outer(now.X[row], pull), np.outer(dS @ source, query)])
        W = np.stack([now.W_Q, now.W_K])
        step = dW / (abs(dW).max() or 1) * max(0.1, abs(W).max() / 30)
        loss = _surprise(now, row, column)
        for share in 0.5 ** np.arange(16):
            W_Q, W_K = (W - share * step).clip(-RUNAWAY, RUNAWAY)
            tried = forward(now.X, W_Q, W_K, now.W_V, **options)
            if _surprise(tried, row, column) < loss - 1e-5:
                path.append(tried)
                break
        else:
            break
    return path
