"""Attention in 40-digit arithmetic, by loops, sharing nothing with helpers."""

import mpmath
import numpy as np
from hypothesis import strategies as st

mpmath.mp.dps = 40


def _matrix(values):
    return mpmath.matrix(np.asarray(values, float).tolist())


def attention(X, W_Q, W_K, W_V, scale=True, causal=False, context=None):
    source = _matrix(X if context is None else context)
    Q, K, V = _matrix(X) * _matrix(W_Q), source * _matrix(W_K), source * _matrix(W_V)
    scores = Q * K.T
    S = scores / (mpmath.sqrt(K.cols) if scale else 1)
    A = mpmath.zeros(S.rows, S.cols)
    for i in range(S.rows):
        visible = [j for j in range(S.cols) if j <= i or not causal]
        for j in visible:
            A[i, j] = mpmath.exp(S[i, j]) / mpmath.fsum(mpmath.exp(S[i, m]) for m in visible)
    results = {"Q": Q, "K": K, "V": V, "scores": scores, "S": S, "A": A, "Z": A * V}
    return {name: np.array(value.tolist(), float) for name, value in results.items()}


@st.composite
def random_inputs(draw):
    """X, W_Q, W_K and W_V of any small sizes that fit together."""
    n, d_model, d_k, d_v = (draw(st.integers(1, 5)) for _ in range(4))
    rng = np.random.default_rng(draw(st.integers(0, 10_000)))
    shapes = ((n, d_model), (d_model, d_k), (d_model, d_k), (d_model, d_v))
    return [rng.uniform(-3, 3, shape) for shape in shapes]
