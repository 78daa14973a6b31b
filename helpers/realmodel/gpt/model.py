"""GPT-2, whole, in numpy. Its attention is the one that the notebooks teach.

Each token is a row of 768 numbers. Twelve layers each add two things to that row: what attention
gathers from the earlier tokens, and what a small network makes of the row alone. The last token's
row is then compared with every word that GPT-2 knows, and softmax turns those scores into chances.

`weights` holds what training found, under the names of the published file.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...maths.attention import Array, attend, causal_mask, join_heads

LAYERS = HEADS = 12
WORDS = 50257
WORDS_AT_ONCE = 4096  # so that a browser need not unpack them all together
Weights = Mapping[str, Any]
Head = tuple[int, int]  # a layer, and a place in it


class Layer(NamedTuple):
    """What one layer made. Each part has a row for each token."""

    Q: Array  # [12, n, 64]: one table for each head
    K: Array
    V: Array
    Z: Array  # zeros, for a head that is off
    X: Array  # [n, 768]: what the next layer gets

    def first(self, n: int) -> "Layer":
        return Layer(*(part[..., :n, :] for part in self))

    def then(self, later: "Layer") -> "Layer":
        return Layer(*(np.concatenate(pair, axis=-2) for pair in zip(self, later, strict=True)))


NOTHING = Layer(*(np.zeros(it, np.float32) for it in [(HEADS, 0, 64)] * 4 + [(0, 768)]))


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


def attention(Q: Array, K: Array, V: Array) -> tuple[Array, Array, Array]:
    """S, A and Z. Q may hold only the newest tokens, while K and V hold them all."""
    n, new = K.shape[-2], Q.shape[-2]
    _, S, A, Z = attend(Q, K, V, causal_mask(n, n)[n - new :].astype(np.float32))
    return S, A, Z


def layer(X: Array, weights: Weights, at: int, off: Collection[Head], kept: Layer) -> Layer:
    """X has the new tokens. Of the earlier ones only the keys and values are needed: the KV cache."""
    name = f"h.{at}"
    QKV = linear(layer_norm(X, weights, f"{name}.ln_1"), weights, f"{name}.attn.c_attn")
    Q, K, V = QKV.reshape(len(X), 3, HEADS, 64).transpose(1, 2, 0, 3)  # [n, 2304] -> 3 [12, n, 64]
    _, _, Z = attention(Q, np.concatenate([kept.K, K], axis=1), np.concatenate([kept.V, V], axis=1))
    Z[[head for head in range(HEADS) if (at, head) in off]] = 0
    _, gathered = join_heads(list(Z), weights[f"{name}.attn.c_proj.weight"])  # that is W_O
    X = X + gathered + weights[f"{name}.attn.c_proj.bias"]

    wide = linear(layer_norm(X, weights, f"{name}.ln_2"), weights, f"{name}.mlp.c_fc")  # [n, 3072]
    X = X + linear(gelu(wide), weights, f"{name}.mlp.c_proj")
    return kept.then(Layer(Q, K, V, Z, X))


def embeddings(weights: Weights, ids: Sequence[int]) -> Array:
    return np.vstack([weights["wte.weight"][at : at + 1] for at in ids])


def layers(
    weights: Weights,
    ids: Sequence[int],
    off: Collection[Head] = (),
    known: Sequence[Layer] = (NOTHING,) * LAYERS,
) -> Iterator[Layer]:
    """One after another. The rows that are `known` from an earlier run are not computed again."""
    X = embeddings(weights, ids) + weights["wpe.weight"][: len(ids)]  # the word, and its place
    for at, kept in enumerate(known):
        new = X[len(kept.X) :]
        done = layer(new, weights, at, off, kept) if len(new) else kept
        yield done
        X = done.X


def below(done: Sequence[Layer], switched: Collection[Head]) -> list[Layer]:
    """What is still known after these heads are switched on or off: the layers under the lowest."""
    lowest, _ = min(switched, default=(LAYERS, 0))
    return [it if at < lowest else NOTHING for at, it in enumerate(done)]


def logits(weights: Weights, last: Layer) -> Array:
    """Each word's score as the next one: the last token's row · that word's embedding."""
    h, table = layer_norm(last.X[-1], weights, "ln_f"), weights["wte.weight"]
    parts = (table[at : at + WORDS_AT_ONCE] for at in range(0, WORDS, WORDS_AT_ONCE))
    return np.concatenate([part @ h for part in parts])


def pushes(weights: Weights, done: Sequence[Layer], words: Sequence[int]) -> Array:
    """What each head adds directly to these words' logits: [word, layer, head].

    The last row is a sum, and each head's z W_O is one of its terms. With the row's spread held
    fixed, the way from there to a logit is linear, so the logit is a sum too. It is counted from
    the mean of all words, since what raises every logit alike changes no chance.
    """
    U = embeddings(weights, words) - weights["wte.mean"]
    U *= weights["ln_f.weight"] / spread(done[-1].X[-1])
    U -= U.mean(axis=1, keepdims=True)  # the same as centring each term
    parts = []
    for at, it in enumerate(done):
        worth = U @ weights[f"h.{at}.attn.c_proj.weight"].T  # of each component of each head's z
        parts.append((worth.reshape(-1, HEADS, 64) * it.Z[:, -1]).sum(axis=-1))
    return np.stack(parts, axis=1)
