"""The notebooks' exercises. Each computes its own answer, with or without given slips."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..book.printed import given
from ..formula import Array
from . import slips
from .slips import MASKING, ROW_SOFTMAX, SCALING, SOFTMAX, Made


@dataclass(frozen=True)
class Exercise:
    """`solve` takes the slips to make and, in a coding exercise, the function's arguments.

    Only a coding exercise has `shapes`: a word for each argument, with a letter for each axis.
    """

    solve: Callable[..., ArrayLike]
    slips: Sequence[str]
    shapes: str = ""
    example: str = "0.5, 0.3, 0.2"  # shown in the web's answer box, as how to write one
    tolerance: float = 0.006  # admits the book's rounding on the way, and an answer to two decimals
    borrowable: Sequence[str] = ("softmax",)  # the functions of formula.py that an answer may use

    def cases(self) -> list[list[Array]]:
        """The arguments to try a function on. No size follows from another, so a mixed-up axis shows."""
        if not self.shapes:
            return [[]]
        rng = np.random.default_rng(8)
        sizes = [
            dict(zip("nmdkvc", row, strict=True))
            for row in ((3, 2, 4, 2, 2, 4), (4, 6, 5, 3, 2, 4), (7, 3, 9, 5, 3, 6))
        ]
        return [
            [rng.uniform(-1, 1.5, [size[axis] for axis in word]) for word in self.shapes.split()]
            for size in sizes
        ]


def _query(made: Made) -> ArrayLike:
    name = next((name for name in ("W_K", "W_V") if f"used_{name}" in made), "W_Q")
    return np.asarray([0.0, 1, 1, 0] @ given(name))


def _unscaled_scores(made: Made, X: Array, W_Q: Array, W_K: Array) -> Array:
    Q, K = (X, X) if "naive" in made else (X @ W_Q, X @ W_K)
    return slips.scores(made if "scaled" in made else {*made, "unscaled"}, Q, K)


def _output_shape(made: Made) -> tuple[int, ...]:
    X, W_Q, W_V = np.ones((10, 16)), np.zeros((16, 4)), np.zeros((16, 6))
    return slips.attended(made, X, X, W_Q, W_Q, W_V).shape


def _new_pronoun() -> Array:
    return np.vstack([given("X")[:2], [0, 0, 1, 1]])


def _pronoun_weights(made: Made) -> ArrayLike:
    X = _new_pronoun()
    Q, K = X @ given("W_Q"), X @ given("W_K")
    return np.asarray(slips.weights(made, slips.scores(made, Q, K, X.shape[1]))[2])


def _pronoun_output(made: Made) -> ArrayLike:
    X = _new_pronoun()
    return np.asarray(slips.attended(made, X, X, *map(given, ("W_Q", "W_K", "W_V")))[2])


def _one_output(made: Made, q: Array, K: Array, V: Array) -> Array:
    weights = slips.weights(made, slips.scores(made, q, K))
    return weights if "unmixed" in made else weights @ (K if "mixed_K" in made else V)


def _masked_head(made: Made, Q: Array, K: Array, V: Array) -> Array:
    A = slips.masked_weights(made, slips.scores(made, Q, K))
    return A if "unmixed" in made else A @ (K if "mixed_K" in made else V)


def _cross_shape(made: Made) -> tuple[int, int]:
    if "row_for_column" in made:
        return 7, 5
    return (5, 5) if "one_sentence" in made else (5, 7)


_PIPELINE = (*SCALING, "by_root_d_model", "transposed", *ROW_SOFTMAX, "by_column")
_MIXING = ("no_W_O", "W_O_rows", "reversed_heads")
EXERCISES = {
    "8.2-1": Exercise(lambda made: slips.weights(made, np.array([3.0, 1, 1])), ROW_SOFTMAX),
    "8.2-2": Exercise(slips.weights, SOFTMAX, "nn", borrowable=()),
    "8.3-1": Exercise(_query, ("used_W_K", "used_W_V"), example="0, 2"),
    "8.3-2": Exercise(
        _unscaled_scores, ("transposed", "naive", "scaled", "early_softmax"), "nd dk dk"
    ),
    "8.4-1": Exercise(
        lambda made: slips.weights(made, slips.scaled(made, np.array([8.0, 4, 4]), 16)),
        (*SCALING, *ROW_SOFTMAX),
    ),
    "8.4-2": Exercise(
        slips.scores, (*SCALING, "by_root_n", "transposed", "early_softmax"), "nk nk"
    ),
    "8.5-1": Exercise(_output_shape, ("mixed_X", "mixed_K", "unmixed"), example="3, 2"),
    "8.5-2": Exercise(
        lambda made, X, *W: slips.attended(made, X, X, *W),
        (
            *SCALING,
            "by_root_n",
            "by_root_d_model",
            "transposed",
            *SOFTMAX,
            "mixed_X",
            "mixed_K",
            "unmixed",
        ),
        "nd dk dk dv",
    ),
    "8.6-1": Exercise(_pronoun_weights, _PIPELINE),
    # The reader starts from three rounded weights of 8.6-1, so the tolerance is wider.
    "8.6-2": Exercise(
        _pronoun_output,
        (*_PIPELINE, "mixed_X", "mixed_K", "unmixed"),
        example="0.5, 1.5",
        tolerance=0.02,
    ),
    "8.6-3": Exercise(
        _one_output,
        (*SCALING, "by_root_n", *ROW_SOFTMAX, "mixed_K", "unmixed"),
        "k nk nv",
    ),
    "8.7-1": Exercise(
        lambda made: given("A_example")[(0, 2) if made else (1, 0)],
        ("row_for_column",),
        example="0.5",
    ),
    "8.7-2": Exercise(lambda made, A: A.sum(axis=1 if made else 0), ("row_for_column",), "nn"),
    "8.8-1": Exercise(_cross_shape, ("row_for_column", "one_sentence"), example="3, 2"),
    "8.8-2": Exercise(
        slips.attended,
        (
            "swapped",
            "one_sentence",
            *SCALING,
            "by_root_d_model",
            *ROW_SOFTMAX,
            "by_column",
            "mixed_X",
            "unmixed",
        ),
        "md nd dk dk dv",
    ),
    "8.9-1": Exercise(
        lambda made: slips.combined(made, np.array([1.0, 2]), np.array([3.0, 5]), given("W_O")),
        _MIXING,
        example="1, 0, 2, 3",
    ),
    "8.9-2": Exercise(slips.combined, _MIXING, "nv nv cc"),
    "8.10-1": Exercise(
        lambda made: slips.masked_weights(made, np.tile([1.0, 2, 3], (3, 1)))[1],
        (*MASKING, *ROW_SOFTMAX),
    ),
    "8.10-2": Exercise(slips.masked_weights, (*MASKING, *SOFTMAX), "nn"),
    "8.11-1": Exercise(
        _masked_head,
        (*SCALING, "by_root_n", "transposed", *MASKING, *SOFTMAX, "mixed_K", "unmixed"),
        "nk nk nv",
    ),
}
