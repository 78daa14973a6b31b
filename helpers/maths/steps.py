"""One attention with every stage kept, for the tables, the drawings and the gradients."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..formula import Array, attend, causal_mask, divisor, project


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


def forward(
    X: Array,
    W_Q: Array,
    W_K: Array,
    W_V: Array,
    *,
    scale: bool = True,
    causal: bool = False,
    context: Array | None = None,
) -> Steps:
    Q, K, V = project(X, X if context is None else context, W_Q, W_K, W_V)
    n, (m, d_k) = Q.shape[-2], K.shape[-2:]
    M = causal_mask(n, m) if causal else np.zeros((n, m))
    scores, S, A, Z = attend(Q, K, V, M, scale)
    return Steps(X, context, W_Q, W_K, W_V, Q, K, V, scores, divisor(d_k, scale), S, M, A, Z)


def naive(X: Array) -> Steps:
    """Each W is the identity, which need not be multiplied."""
    n, d = X.shape
    # Each row is a window on one line of numbers, so a wide X costs no d × d array.
    W = sliding_window_view(np.eye(1, 2 * d - 1, d - 1)[0], d)[::-1]
    Q, K, V = np.stack([X, X, X])
    scores, S, A, Z = attend(Q, K, V, scale=False)
    return Steps(X, None, W, W, W, Q, K, V, scores, 1.0, S, np.zeros((n, n)), A, Z)
