"""BERT's encoder in numpy. Its attention is the one that the notebooks teach."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from ..formula import Array
from ..maths.steps import Steps, forward
from .result import HEADS, LAYERS
from .source import BERT

Tensors = dict[str, Array]
_WORDS = "bert.embeddings.word_embeddings.weight"


def _group(path: Path, prefix: str) -> Tensors:
    tensors = {
        name.replace("gamma", "weight").replace("beta", "bias"): tensor
        for name, tensor in BERT.tensors(path, prefix, but=_WORDS).items()
    }
    for role in ("query", "key", "value") if "layer" in prefix else ():
        # x W + b is (x, 1) times W with b as one more row; its columns split into the heads.
        W, b = (tensors.pop(f"attention.self.{role}.{part}") for part in ("weight", "bias"))
        tensors[role] = np.column_stack([W, b]).reshape(HEADS, len(b) // HEADS, -1).mT
    return tensors


@lru_cache(maxsize=1)
def _load(path: Path) -> tuple[Tensors, list[Tensors]]:
    embeddings = _group(path, "bert.embeddings.")
    return embeddings, [_group(path, f"bert.encoder.layer.{layer}.") for layer in range(LAYERS)]


def _dense(X: Array, tensors: Tensors, name: str) -> Array:
    return (tensors[f"{name}.weight"] @ X.T).T + tensors[f"{name}.bias"]


def _normalised(X: Array, tensors: Tensors, name: str) -> Array:
    centred = X - X.mean(axis=1, keepdims=True)
    unit: Array = centred / np.sqrt((centred**2).mean(axis=1, keepdims=True) + 1e-12)
    return unit * tensors[f"{name}.weight"] + tensors[f"{name}.bias"]


def gelu(x: Array) -> Array:
    """x Φ(x). numpy has no erf; Abramowitz and Stegun's formula 7.1.26 is within 1.5e-7."""
    t = 1 / (1 + 0.3275911 * 0.5**0.5 * np.abs(x))
    series = t * (
        0.254829592 + t * (-0.284496736 + t * (1.421413741 + t * (-1.453152027 + t * 1.061405429)))
    )
    result: Array = np.maximum(x, 0) - np.abs(x) * series * np.exp(-x * x / 2) / 2
    return result


def layers(path: Path, ids: Sequence[int]) -> Iterator[Steps]:
    """Each layer's attention, with the twelve heads on the leading axis."""
    embeddings, encoder = _load(path)
    with BERT.opened(path) as file:  # the word table is half of the model; read only these rows
        words = file.get_slice(_WORDS)
        X = np.vstack([words[word : word + 1] for word in ids])
    X += (
        embeddings["position_embeddings.weight"][: len(ids)]
        + embeddings["token_type_embeddings.weight"][0]
    )
    X = _normalised(X, embeddings, "LayerNorm")
    for layer in encoder:
        with_ones = np.hstack([X, np.ones_like(X[:, :1])])  # the ones meet each W's row of biases
        steps = forward(with_ones, layer["query"], layer["key"], layer["value"])
        yield steps
        concat = steps.Z.swapaxes(0, 1).reshape(X.shape).astype(np.float32)
        gathered = _dense(concat, layer, "attention.output.dense")
        X = _normalised(X + gathered, layer, "attention.output.LayerNorm")
        wide = gelu(_dense(X, layer, "intermediate.dense"))
        X = _normalised(X + _dense(wide, layer, "output.dense"), layer, "output.LayerNorm")
