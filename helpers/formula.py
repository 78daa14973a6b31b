"""Attention, in plain numpy:

    Z = softmax(Q Kᵀ / √d_k + M) V

Every lab, every training run and the real model compute it here.

Vectors are rows. A comment such as [n, d_k] gives a shape: n tokens look at m tokens, which in
self-attention are the same ones. Any axes in front of those, for sentences or heads, broadcast.
"""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating]


def softmax(scores: Array) -> Array:
    """Turn each row of scores into shares that add up to 1."""
    top = scores.max(axis=-1, keepdims=True)
    exps = np.exp(scores - top)  # the shift cancels in the quotient, and prevents overflow
    shares: Array = exps / exps.sum(axis=-1, keepdims=True)
    return shares


def causal_mask(n: int, m: int) -> Array:
    """0 where a token may look, and -inf at the tokens after it, whose shares then become 0."""
    return np.triu(np.full((n, m), -np.inf), k=1)  # [n, m]


def project(
    X: Array, context: Array, W_Q: Array, W_K: Array, W_V: Array
) -> tuple[Array, Array, Array]:
    """The tokens of X look at those of `context`. In self-attention, that is X again."""
    Q = X @ W_Q  # what each is looking for: [n, d_model] -> [n, d_k]
    K = context @ W_K  # what each is found by: [m, d_model] -> [m, d_k]
    V = context @ W_V  # what each hands over: [m, d_model] -> [m, d_v]
    return Q, K, V


def divisor(d_k: int, scale: bool = True) -> float:
    """A dot product of d_k random terms spreads like √d_k. Dividing by that holds it still."""
    return float(np.sqrt(d_k)) if scale else 1.0


def attend(
    Q: Array, K: Array, V: Array, mask: Array | float = 0, scale: bool = True
) -> tuple[Array, Array, Array, Array]:
    """Each query takes an average of the values, weighted by how well it matches their keys."""
    scores = Q @ K.mT  # every query against every key: [n, d_k] @ [d_k, m] -> [n, m]
    S = scores / divisor(K.shape[-1], scale)
    A = softmax(S + mask)  # the weights: each row adds up to 1
    Z = A @ V  # [n, m] @ [m, d_v] -> [n, d_v]
    return scores, S, A, Z


def join_heads(Zs: list[Array], W_O: Array) -> tuple[Array, Array]:
    """Each head has attended with a W_Q, W_K and W_V of its own. Line up their outputs, and mix."""
    concat = np.concatenate(Zs, axis=-1)  # h of [n, d_v] -> [n, h × d_v]
    output = concat @ W_O  # [n, h × d_v] -> [n, d_model]
    return concat, output
