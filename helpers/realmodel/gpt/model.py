"""GPT-2, whole, in numpy. Its attention is the one that the notebooks teach.

Each token is a row of 768 numbers. Twelve layers each add two things to that row: what attention
gathers from the earlier tokens, and what a small network (the FFN) makes of the row alone. The last
token's row then gives every word that GPT-2 knows a score, its logit:

    done = list(layers(weights, ids))
    chances = softmax(logits(weights, done[-1]))

`weights` holds what training found, under the names of the published file:

    wte, wpe               the embedding of each word, and of each place in the text
    h.9.attn.c_attn        layer 9's W_Q, W_K and W_V, for all its heads, side by side
    h.9.attn.c_proj        its W_O
    h.9.mlp.c_fc, c_proj   its FFN's two matrices
    ln_1, ln_2, ln_f       the scale and shift of each layer norm
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...formula import Array, attend, causal_mask, join_heads

LAYERS = HEADS = 12
WORDS = 50257
WORDS_AT_ONCE = 4096  # so that a browser need not unpack them all together
Weights = Mapping[str, Any]
Head = tuple[int, int]  # a layer, and a place in it


class Layer(NamedTuple):
    """What one layer made. Each part has a row for each of the n tokens."""

    Q: Array  # [12, n, 64]: one table for each head
    K: Array
    V: Array
    Z: Array  # zeros, for a head that is off
    X: Array  # [n, 768]: what the next layer gets


# From a layer's number, its Q, K and V, and what is kept of the earlier tokens, to its Z
Attention = Callable[[int, Array, Array, Array, Layer], Array]
NOTHING = Layer(*(np.zeros(shape, np.float32) for shape in [(HEADS, 0, 64)] * 4 + [(0, 768)]))


def spread(X: Array) -> Array:
    deviation: Array = np.sqrt(X.var(axis=-1, keepdims=True) + 1e-5)
    return deviation


def layer_norm(X: Array, weights: Weights, name: str) -> Array:
    """Give each row mean 0 and spread 1, and then a learned scale and shift."""
    unit = (X - X.mean(axis=-1, keepdims=True)) / spread(X)
    result: Array = unit * weights[f"{name}.weight"] + weights[f"{name}.bias"]
    return result


def linear(X: Array, weights: Weights, name: str) -> Array:
    result: Array = X @ weights[f"{name}.weight"] + weights[f"{name}.bias"]
    return result


def gelu(x: Array) -> Array:
    """About x where x is large, and about 0 where it is negative."""
    result: Array = x / 2 * (1 + np.tanh((2 / np.pi) ** 0.5 * (x + 0.044715 * x * x * x)))
    return result


def by_head(X: Array) -> Array:
    """Deal the columns out to the heads, 64 to each: [n, 768] -> [12, n, 64]."""
    return np.stack(np.hsplit(X, HEADS))


def attention(Q: Array, K: Array, V: Array) -> tuple[Array, Array, Array]:
    """The scores S, the weights A and the outputs Z. Q may hold only the newest tokens."""
    n, new = K.shape[1], Q.shape[1]
    mask = causal_mask(n, n)[-new:].astype(np.float32)  # the rows of those tokens
    _, S, A, Z = attend(Q, K, V, mask)
    return S, A, Z


def layer(
    X: Array,
    weights: Weights,
    number: int,
    off: Collection[Head],
    kept: Layer,
    own: Attention | None,
) -> Layer:
    """X has the new tokens. Of the earlier ones, the `kept` keys and values are enough: the KV cache."""
    name = f"h.{number}"

    # Attention
    QKV = linear(layer_norm(X, weights, f"{name}.ln_1"), weights, f"{name}.attn.c_attn")
    Q, K, V = map(by_head, np.hsplit(QKV, 3))
    keys, values = np.concatenate([kept.K, K], axis=1), np.concatenate([kept.V, V], axis=1)
    Z = own(number, Q, keys, values, kept) if own else attention(Q, keys, values)[2]
    Z[[head for head in range(HEADS) if (number, head) in off]] = 0
    _, gathered = join_heads(list(Z), weights[f"{name}.attn.c_proj.weight"])
    X = X + gathered + weights[f"{name}.attn.c_proj.bias"]

    # The FFN
    wide = linear(layer_norm(X, weights, f"{name}.ln_2"), weights, f"{name}.mlp.c_fc")  # [n, 3072]
    X = X + linear(gelu(wide), weights, f"{name}.mlp.c_proj")

    old_and_new = zip(kept, (Q, K, V, Z, X), strict=True)
    return Layer(*(np.concatenate(rows, axis=-2) for rows in old_and_new))


def embeddings(weights: Weights, ids: Sequence[int]) -> Array:
    return np.vstack([weights["wte.weight"][word : word + 1] for word in ids])


def layers(
    weights: Weights,
    ids: Sequence[int],
    off: Collection[Head] = (),
    known: Sequence[Layer] = (NOTHING,) * LAYERS,
    own: Attention | None = None,
) -> Iterator[Layer]:
    """One after another. The rows that are `known` from an earlier run are not computed again.

    `own` takes the place of the built-in attention.
    """
    X = embeddings(weights, ids) + weights["wpe.weight"][: len(ids)]  # the word, and its place
    for number, kept in enumerate(known):
        new = X[len(kept.X) :]
        done = layer(new, weights, number, off, kept, own) if len(new) else kept
        yield done
        X = done.X


def logits(weights: Weights, last: Layer) -> Array:
    """Each word's score as the next one: the last token's row · that word's embedding."""
    h, table = layer_norm(last.X[-1], weights, "ln_f"), weights["wte.weight"]
    parts = (table[start : start + WORDS_AT_ONCE] for start in range(0, WORDS, WORDS_AT_ONCE))
    return np.concatenate([part @ h for part in parts])
