"""Softmax, attention and its gradients."""

import numpy as np
from numpy.typing import ArrayLike

from ... import formula as core
from ...formula import Array
from ...language import tr, user_error
from ..gradients import Gradients, backward
from ..steps import Steps, forward, naive
from .inputs import as_array, as_matrix, as_switch, require_finite, require_size, shape_of


def require_steps(steps: object) -> None:
    if not isinstance(steps, Steps):
        raise user_error(
            "steps has type {kind}, but must be a result of helpers.attention.",
            kind=type(steps).__name__,
        )


class AllMaskedError(ValueError):
    """A row of scores has nothing left to look at."""


def softmax(scores: ArrayLike) -> Array:
    """Softmax along the last axis. A score of -inf gets a weight of exactly 0."""
    scores = as_array(scores, tr("Score"), also=[-np.inf])
    if scores.ndim == 0:
        raise user_error(
            "The scores are a single number, but must be a matrix, or a vector such as [2, 1, 0]."
        )
    top = scores.max(axis=-1, keepdims=True)
    if top.min() == -np.inf:
        raise AllMaskedError(
            tr(
                "Every score in row {row} is masked (−∞). Each row needs at least one token to look at.",
                row=int(top.argmin()) + 1,
            )
        )
    with np.errstate(over="ignore", under="ignore"):
        return core.softmax(scores)


def unless_overflowed(steps: Steps) -> Steps:
    require_finite(steps.scores, tr("Scores QKᵀ"))
    require_finite(steps.V, "V")
    return steps


def attention(
    X: ArrayLike,
    W_Q: ArrayLike,
    W_K: ArrayLike,
    W_V: ArrayLike,
    *,
    scale: bool = True,
    causal: bool = False,
    context: ArrayLike | None = None,
) -> Steps:
    """softmax(QKᵀ/√d_k + M) V. With `context`, keys and values come from it instead of X."""
    X = as_matrix(X, "X")
    W_Q, W_K, W_V = as_matrix(W_Q, "W_Q"), as_matrix(W_K, "W_K"), as_matrix(W_V, "W_V")
    context = None if context is None else as_matrix(context, "context")
    source, name = (X, "X") if context is None else (context, "context")
    require_size(W_Q, "W_Q", 0, X.shape[1], "X")
    require_size(W_K, "W_K", 0, source.shape[1], name)
    require_size(W_V, "W_V", 0, source.shape[1], name)
    require_size(W_K, "W_K", 1, W_Q.shape[1], "W_Q")
    scale, causal = as_switch(scale, "scale"), as_switch(causal, "causal")
    with np.errstate(all="ignore"):
        steps = forward(X, W_Q, W_K, W_V, scale=scale, causal=causal, context=context)
    return unless_overflowed(steps)


def naive_attention(X: ArrayLike) -> Steps:
    """The attention of 8.2: the embeddings are their own queries, keys and values."""
    X = as_matrix(X, "X")
    with np.errstate(all="ignore"):
        return unless_overflowed(naive(X))


def gradients(steps: Steps, dZ: ArrayLike) -> Gradients:
    """From dZ, the loss's gradient at `steps.Z`, back to the inputs of that attention."""
    require_steps(steps)
    dZ = as_array(dZ, "dZ")
    if dZ.shape != steps.Z.shape:
        raise user_error(
            "dZ is {shape}, but must be {needed}, like Z.",
            shape=shape_of(dZ),
            needed=shape_of(steps.Z),
        )
    return backward(steps, dZ)
