"""Softmax and attention. Every table, lab, training run and the real model end up here."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from ..language import tr
from .checks import Array, as_array, as_matrix, as_switch, require_finite, require_size


@dataclass(frozen=True, eq=False)
class Steps:
    """Each stage of one attention, with the inputs that it came from. Vectors are rows."""

    X: Array
    context: Array | None
    W_Q: Array
    W_K: Array
    W_V: Array
    Q: Array
    K: Array
    V: Array
    scores: Array  # Q Kᵀ
    divisor: float  # √d_k, or 1 without scaling
    S: Array  # scores / divisor, before the mask
    M: Array  # 0 where a token may look, -inf where it may not
    A: Array  # softmax(S + M)
    Z: Array


def require_steps(steps: object) -> None:
    if not isinstance(steps, Steps):
        raise ValueError(
            tr(
                "steps が {kind} です。helpers.attention の結果が必要です。",
                kind=type(steps).__name__,
            )
        )


class AllMaskedError(ValueError):
    """A row of scores has nothing left to look at."""


def softmax(scores: ArrayLike) -> Array:
    """Softmax along the last axis. A score of -inf gets a weight of exactly 0."""
    scores = as_array(scores, tr("スコア"), also=[-np.inf])
    if scores.ndim == 0:
        raise ValueError(tr("スコアが 1 個の数です。[2, 1, 0] のようなベクトルか行列が必要です。"))
    top = scores.max(axis=-1, keepdims=True)
    if top.min() == -np.inf:
        raise AllMaskedError(
            tr(
                "スコアの {row} 行目が、すべてマスク（−∞）されています。どの行にも、見てよい相手が 1 つ以上必要です。",
                row=int(top.argmin()) + 1,
            )
        )
    with np.errstate(over="ignore", under="ignore"):
        exps = np.exp(scores - top)  # the shift cancels in the quotient and prevents overflow
        weights: Array = exps / exps.sum(axis=-1, keepdims=True)
    return weights


def forward(
    X: Array,
    W_Q: Array,
    W_K: Array,
    W_V: Array,
    *,
    scale: bool = True,
    causal: bool = False,
    context: Array | None = None,
    naive: bool = False,  # each W is the identity, which need not be multiplied
) -> Steps:
    """The body of `attention`, for checked arrays. Leading axes (sentences, heads) broadcast."""
    source = X if context is None else context
    with np.errstate(over="ignore", invalid="ignore"):
        Q, K, V = np.stack([X, X, X]) if naive else (X @ W_Q, source @ W_K, source @ W_V)
        scores = Q @ K.mT
    require_finite(scores, tr("スコア QKᵀ"))
    require_finite(V, "V")
    divisor = math.sqrt(K.shape[-1]) if scale else 1.0
    S = scores / divisor
    size = S.shape[-2:]
    M = np.triu(np.full(size, -np.inf), k=1) if causal else np.zeros(size)
    A = softmax(S + M)
    Z = A @ V
    return Steps(X, context, W_Q, W_K, W_V, Q, K, V, scores, divisor, S, M, A, Z)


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
    return forward(X, W_Q, W_K, W_V, scale=scale, causal=causal, context=context)


def naive_attention(X: ArrayLike) -> Steps:
    """The attention of 8.2: the embeddings are their own queries, keys and values."""
    X = as_matrix(X, "X")
    d = X.shape[1]
    # Each row is a window on one line of numbers, so a wide X costs no d × d array.
    identity = sliding_window_view(np.eye(1, 2 * d - 1, d - 1)[0], d)[::-1]
    return forward(X, identity, identity, identity, scale=False, naive=True)
