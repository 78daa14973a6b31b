"""Gradient descent on W_Q and W_K, until the last token's output is another token's value."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .attention import forward
from .checks import Array, as_matrix, as_positive, as_switch, as_whole, require_size
from .gradients import gradients

RUNAWAY = 10_000  # no parameter of these small models has any business being larger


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
            f"学習率 {rate:g} では、{step} ステップ目で発散しました。学習率を小さくしてください。"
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
    """Squared error, from normal random W_Q and W_K whose standard deviation is `spread`."""
    X, W_V, rate = as_matrix(X, "X"), as_matrix(W_V, "W_V"), as_positive(rate, "学習率")
    require_size(W_V, "W_V", 0, X.shape[1], "X の列の数に合わせて")
    target, scale = as_whole(target, "target", 0, len(X) - 1), as_switch(scale, "scale")
    rng = np.random.default_rng(as_whole(seed, "seed", 0))
    W_Q, W_K = rng.normal(
        0, as_positive(spread, "spread"), (2, X.shape[1], as_whole(d_k, "d_k", 1))
    )
    frames = []
    for step in range(as_whole(steps, "steps", 1) + 1):
        stop_if_diverged(rate, step, W_Q, W_K)
        result = forward(X, W_Q, W_K, W_V, scale=scale)
        error = np.zeros_like(result.Z)
        error[-1] = result.Z[-1] - result.V[target]
        frames.append((W_Q, W_K, (error**2).sum(), result.A[-1, target]))
        slope = gradients(result, 2 * error)
        with np.errstate(over="ignore"):
            W_Q, W_K = W_Q - rate * slope.W_Q, W_K - rate * slope.W_K
    return History(*map(np.array, zip(*frames, strict=True)))
