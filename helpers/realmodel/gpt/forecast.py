"""What a lab keeps of one run: the likeliest next words, and what the last token's heads did."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from ...formula import Array
from . import model
from .bpe import Vocabulary

BARS, TOP = 5, 10  # how many words a lab shows, and how many are kept
TEMPERATURES = np.arange(1, 41) / 10


@dataclass(frozen=True, eq=False)
class Forecast:
    tokens: Sequence[str]
    S: Array  # the last token's scores: [layer, head, key]
    words: Sequence[int]  # those that were asked for, and then the likeliest
    texts: Sequence[str]
    logits: Array  # of these words, counted from the mean of all words
    totals: Array  # at each of TEMPERATURES, the logarithm of softmax's denominator
    pushes: Array  # [word, layer, head], for as many of the words as can get a bar

    def total(self, temperature: float) -> float:
        return float(self.totals[round(10 * temperature) - 1])

    def chances(self, temperature: float = 1) -> Array:
        chances: Array = np.exp(self.logits / temperature - self.total(temperature))
        return chances

    def chance(self, word: int, temperature: float = 1) -> float:
        return float(self.chances(temperature)[self.words.index(word)])

    @property
    def ranked(self) -> list[int]:
        return [self.words[place] for place in np.argsort(-self.logits, kind="stable")]

    def text(self, word: int) -> str:
        return self.texts[self.words.index(word)]

    def pushing(self, word: int) -> Array:
        heads: Array = self.pushes[self.words.index(word)]
        return heads

    def explains(self, word: int | None) -> bool:
        return word in self.words[: len(self.pushes)]


def _pushes(weights: model.Weights, done: Sequence[model.Layer], words: Sequence[int]) -> Array:
    """What each head adds directly to these words' logits: [word, layer, head].

    The last token's row is a sum, with a term z W_O for each head. A logit is that row's dot product
    with one direction, so it is a sum too. The direction is the word's embedding, taken back
    through the last layer norm.
    """
    direction = model.embeddings(weights, words) - weights["wte.mean"]  # logits count from the mean
    direction *= weights["ln_f.weight"] / model.spread(done[-1].X[-1])
    direction -= direction.mean(axis=1, keepdims=True)
    parts = []
    for number, layer in enumerate(done):
        for_z = model.by_head(direction @ weights[f"h.{number}.attn.c_proj.weight"].T)
        parts.append((for_z * layer.Z[:, -1:]).sum(axis=-1).T)  # [word, head]
    return np.stack(parts, axis=1)


def forecast(
    weights: model.Weights,
    vocabulary: Vocabulary,
    ids: Sequence[int],
    done: Sequence[model.Layer],
    asked: Collection[int] = (),
) -> Forecast:
    logits = model.logits(weights, done[-1]).astype(float)
    logits -= logits.mean()
    top = np.argsort(-logits, kind="stable")[:TOP].tolist()
    words = list(dict.fromkeys([*asked, *top]))
    shifted = logits - logits.max()  # so that no exponential overflows
    totals = [np.log(np.exp(shifted / T).sum()) + logits.max() / T for T in TEMPERATURES]
    scores = [model.attention(layer.Q[:, -1:], layer.K, layer.V)[0][:, 0] for layer in done]
    return Forecast(
        tokens=[vocabulary.text(token) for token in ids],
        S=np.array(scores, float),
        words=words,
        texts=[vocabulary.text(word) for word in words],
        logits=logits[words],
        totals=np.array(totals),
        pushes=_pushes(weights, done, words[: len({*asked, *top[:BARS]})]).astype(float),
    )
