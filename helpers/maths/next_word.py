"""A one-layer next-word model: embeddings plus positions, attention, a residual, a read-out."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import product

import numpy as np

from ..language import N_, speaking, spoken, tr
from .attention import Steps, forward, softmax
from .checks import Array, as_positive, as_switch, as_whole, as_words
from .gradients import gradients, summed_outer
from .training import MOST_STEPS, stop_if_diverged

Sentence = tuple[str, ...]

LENGTH, D_MODEL, MOMENTUM = 9, 16, 0.9


@cache
def corpus(language: str) -> tuple[Sentence, ...]:
    """The two languages match word for word, so the same model learns either."""
    with speaking(language):
        # Translators: the next-word corpus. Keep the places, and repeat a word where the Japanese does.
        pattern = N_("{who} は {thing} を {found} 。 それ を {verb}")
        owners, events = tr("猫 犬 鳥").split(), tr("見つけた もらった").split()
        verbs = dict(
            zip(tr("魚 水 本 歌").split(), tr("食べた 飲んだ 読んだ 歌った").split(), strict=True)
        )
        return tuple(
            tuple(tr(pattern, who=who, thing=thing, found=found, verb=verbs[thing]).split())
            for who, thing, found in product(owners, verbs, events)
        )


@cache
def vocabulary(language: str) -> Sentence:
    return tuple(dict.fromkeys(word for sentence in corpus(language) for word in sentence))


def _one_hot(sentences: Sequence[Sequence[str]], known: Sentence) -> Array:
    return np.eye(len(known))[[[known.index(word) for word in words] for words in sentences]]


def _checked(prompt: object, known: Sentence) -> Sentence:
    words = as_words(prompt, "prompt")
    if not 1 <= len(words) <= LENGTH:
        raise ValueError(
            tr(
                "prompt が {count} 語です。1 語から {length} 語までが必要です。",
                count=len(words),
                length=LENGTH,
            )
        )
    if unknown := [word for word in words if word not in known]:
        raise ValueError(
            tr(
                "「{name:.40}」は、このモデルの知らない語です。次の語を、空白で区切って並べてください: {names}",
                name=unknown[0],
                names=" ".join(known),
            )
        )
    return words


def corpus_entropy() -> float:
    """The least mean loss of any model that sees only the words so far, in nats a word."""
    sentences = corpus(spoken())
    seen = Counter(words[:end] for words in sentences for end in range(1, LENGTH + 1))
    chances = [
        seen[words[: end + 1]] / seen[words[:end]]
        for words in sentences
        for end in range(1, LENGTH)
    ]
    return float(-np.log(chances).mean())


@dataclass(frozen=True, eq=False)
class Prediction:
    """Each stage from a prompt to the word after it."""

    parameters: dict[str, Array]
    steps: Steps
    hidden: Array  # the last token's x + z
    words: Sentence  # all that the model knows
    scores: Array  # of each of those
    temperature: float
    chances: Array


@dataclass(frozen=True, eq=False, repr=False)
class NextWordModel:
    causal: bool
    corpus: tuple[Sentence, ...]
    words: Sentence  # the vocabulary
    parameters: dict[str, Array]
    loss: list[float] = field(default_factory=list)  # before each step

    def _run(self, words: Array, *, even: bool = False) -> tuple[Steps, Array, Array]:
        p = self.parameters
        W_Q = 0 * p["W_Q"] if even else p["W_Q"]  # equal scores give an even average
        X = words @ p["E"] + p["P"][: words.shape[-2]]
        steps = forward(X, W_Q, p["W_K"], p["W_V"], causal=self.causal)
        hidden = X + steps.Z
        return steps, hidden, softmax(hidden @ p["U"])

    def _loss_and_slopes(self, words: Array, following: Array) -> tuple[float, dict[str, Array]]:
        steps, hidden, chances = self._run(words)
        right = (chances * following).sum(axis=-1)
        d_logits = (chances - following) / right.size
        d_hidden = d_logits @ self.parameters["U"].T
        back = gradients(steps, d_hidden)
        dX = d_hidden + back.X
        return float(-np.log(np.maximum(right, 1e-300)).mean()), {
            "E": summed_outer(words, dX),
            "P": dX.sum(axis=0),
            "W_Q": back.W_Q,
            "W_K": back.W_K,
            "W_V": back.W_V,
            "U": summed_outer(hidden, d_logits),
        }

    @property
    def A(self) -> Array:
        """Weights by sentence, query and key, over all but each sentence's last word."""
        return self._run(_one_hot(self.corpus, self.words)[:, :-1])[0].A

    def predict(self, words: Sentence, *, temperature: float = 1, even: bool = False) -> Prediction:
        """With `even`, an even average stands in for attention."""
        steps, hidden, _ = self._run(_one_hot([words], self.words)[0], even=even)
        scores = hidden[-1] @ self.parameters["U"]
        chances = softmax(scores / temperature)
        return Prediction(
            self.parameters, steps, hidden[-1], self.words, scores, temperature, chances
        )

    def generate(self, seed: int = 0, prompt: Iterable[str] | None = None) -> list[Sentence]:
        """24 sentences, drawn word by word: from the prompt, or else from the corpus's first words."""
        rng = np.random.default_rng(as_whole(seed, "seed", 0))
        start = () if prompt is None else _checked(prompt, self.words)
        sentences = [list(start or sentence[:1]) for sentence in self.corpus]
        for _ in range(LENGTH - len(sentences[0])):
            chances = self._run(_one_hot(sentences, self.words))[2][:, -1]
            for words, row in zip(sentences, chances, strict=True):
                words.append(self.words[rng.choice(len(self.words), p=row)])
        return list(map(tuple, sentences))


def train_next_word(
    *, causal: bool, seed: int = 0, rate: float = 0.2, steps: int = 200
) -> NextWordModel:
    """Full-batch gradient descent with momentum on the cross-entropy of the corpus."""
    rng, rate, d = (
        np.random.default_rng(as_whole(seed, "seed", 0)),
        as_positive(rate, tr("学習率")),
        D_MODEL,
    )
    sentences, known = corpus(spoken()), vocabulary(spoken())
    parameters: dict[str, Array] = {
        "E": rng.normal(0, 0.5, (len(known), d)),
        "P": rng.normal(0, 0.5, (LENGTH - 1, d)),
        **{name: rng.normal(0, d**-0.5, (d, d)) for name in ("W_Q", "W_K", "W_V")},
        "U": rng.normal(0, d**-0.5, (d, len(known))),
    }
    model, words = (
        NextWordModel(as_switch(causal, "causal"), sentences, known, parameters),
        _one_hot(sentences, known),
    )
    velocity = {name: np.zeros_like(values) for name, values in parameters.items()}
    for step in range(1, as_whole(steps, "steps", 1, MOST_STEPS) + 1):
        loss, slopes = model._loss_and_slopes(words[:, :-1], words[:, 1:])
        model.loss.append(loss)
        for name, slope in slopes.items():
            velocity[name] = MOMENTUM * velocity[name] + slope
            parameters[name] -= rate * velocity[name]
        stop_if_diverged(rate, step, *parameters.values())
    return model
