"""The nine cells where the book differs from exact arithmetic, redone the way the book rounds."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ..formula import Array
from ..language import N_
from ..maths.checked.attention import attention, naive_attention
from .printed import given

_EXPS = N_("The published answer rounds the exponentials before adding them.")


@dataclass(frozen=True)
class Rounding:
    """`exact` is what the notebook should get; `working` gives `by_hand`, the book's value."""

    exact: float
    working: str
    by_hand: float
    reason: str


def _sum(terms: Array, places: int, reason: str) -> Rounding:
    rounded = terms.round(places)
    working = " + ".join(f"{term:g}" for term in rounded)
    return Rounding(terms.sum(), working, rounded.sum(), reason)


def _products(weights: Array, values: Array) -> Rounding:
    rounded = weights.round(3)
    working = " + ".join(f"{a:g}×{v:g}" for a, v in zip(rounded, values, strict=True))
    reason = N_("The published answer rounds the weights to three decimals before multiplying.")
    return Rounding(float(weights @ values), working, float(rounded @ values), reason)


def _exponential(score: float) -> Rounding:
    reason = N_(
        "The published answer shows rounded scores, but takes the exponentials of the unrounded ones."
    )
    return Rounding(np.exp(round(score, 2)), f"e^{score:.5f}", np.exp(score), reason)


@cache
def roundings() -> dict[tuple[str, int, int], Rounding]:
    """By result, row and column."""
    naive = naive_attention(given("X"))
    steps = attention(given("X"), given("W_Q"), given("W_K"), given("W_V"))
    S, A, V = steps.S, steps.A, steps.V
    return {
        ("8.2 totals", 0, 2): _sum(np.exp(naive.S[2]), 3, _EXPS),
        ("8.6 calculator", 0, 0): _exponential(S[0, 0]),
        ("8.6 calculator", 0, 1): _exponential(S[0, 1]),
        ("8.6 totals", 0, 0): _sum(np.exp(S[0]), 2, _EXPS),
        ("8.6 row sums", 0, 0): _sum(
            A[0], 3, N_("The published answer rounds the weights before adding them.")
        ),
        ("8.6 products", 0, 4): _products(A[0, 1:2], V[1:2, 1]),
        ("8.6 products", 2, 4): _products(A[2, 1:2], V[1:2, 1]),
        ("8.6 Z", 0, 0): _products(A[0], V[:, 0]),
        ("8.6 Z", 0, 1): _products(A[0], V[:, 1]),
    }
