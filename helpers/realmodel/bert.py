"""BERT's encoder in numpy. Its attention is the one that the notebooks teach."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from ..formula import Array
from ..maths.steps import Steps, forward
from .result import HEADS, LAYERS, MOST_TOKENS
from .tensors import Tensors

Weights = dict[str, Array]
_AFTER_ATTENTION = (
    "attention.output.dense",
    "attention.output.LayerNorm",
    "intermediate.dense",
    "output.dense",
    "output.LayerNorm",
)


def _layer(file: Tensors, prefix: str) -> Weights:
    weights = file.read_parts(prefix, _AFTER_ATTENTION)
    for role in ("query", "key", "value"):
        # x W + b is (x, 1) times W with b as one more row; its columns split into the heads.
        W, b = file.read_parts(f"{prefix}attention.self.", (role,)).values()
        weights[role] = np.column_stack([W, b]).reshape(HEADS, len(b) // HEADS, -1).mT
    return weights


@lru_cache(maxsize=1)
def _encoder(file: Tensors) -> list[Weights]:
    return [_layer(file, f"encoder.layer.{layer}.") for layer in range(LAYERS)]


def _embedded(file: Tensors, ids: Sequence[int]) -> Array:
    """The word table is half of the model, so only these rows of it are read."""
    file.require_shape("embeddings.position_embeddings.weight", (MOST_TOKENS, 768))
    words = file.read("embeddings.word_embeddings.weight", list(ids))
    places = file.read("embeddings.position_embeddings.weight", slice(len(ids)))
    first_sentence = file.read("embeddings.token_type_embeddings.weight", [0])
    X = words + (places + first_sentence)
    return _normalised(X, file.read_parts("embeddings.", ("LayerNorm",)), "LayerNorm")


def _dense(X: Array, weights: Weights, name: str) -> Array:
    return (weights[f"{name}.weight"] @ X.T).T + weights[f"{name}.bias"]


def _normalised(X: Array, weights: Weights, name: str) -> Array:
    centred = X - X.mean(axis=1, keepdims=True)
    unit: Array = centred / np.sqrt((centred**2).mean(axis=1, keepdims=True) + 1e-12)
    return unit * weights[f"{name}.weight"] + weights[f"{name}.bias"]


def gelu(x: Array) -> Array:
    """x Φ(x). numpy has no erf; Abramowitz and Stegun's formula 7.1.26 is within 1.5e-7."""
    t = 1 / (1 + 0.3275911 * 0.5**0.5 * np.abs(x))
    series = t * (
        0.254829592 + t * (-0.284496736 + t * (1.421413741 + t * (-1.453152027 + t * 1.061405429)))
    )
    result: Array = np.maximum(x, 0) - np.abs(x) * series * np.exp(-x * x / 2) / 2
    return result


def layers(file: Tensors, ids: Sequence[int]) -> Iterator[Steps]:
    """Each layer's attention, with the twelve heads on the leading axis."""
    X = _embedded(file, ids)
    for layer in _encoder(file):
        with_ones = np.hstack([X, np.ones_like(X[:, :1])])  # the ones meet each W's row of biases
        steps = forward(with_ones, layer["query"], layer["key"], layer["value"])
        yield steps
        concat = steps.Z.swapaxes(0, 1).reshape(X.shape).astype(np.float32)
        gathered = _dense(concat, layer, "attention.output.dense")
        X = _normalised(X + gathered, layer, "attention.output.LayerNorm")
        wide = gelu(_dense(X, layer, "intermediate.dense"))
        X = _normalised(X + _dense(wide, layer, "output.dense"), layer, "output.LayerNorm")
