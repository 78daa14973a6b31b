"""A one-layer next-word model: embeddings plus positions, attention, a residual, a read-out."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from ..formula import Array, softmax
from .gradients import backward, summed_outer
from .steps import Steps, forward

Sentence = tuple[str, ...]
Corpus = tuple[Sentence, ...]  # of LENGTH words each

LENGTH = 9
D_MODEL = 16
MOMENTUM = 0.9


def vocabulary(corpus: Corpus) -> Sentence:
    return tuple(dict.fromkeys(word for sentence in corpus for word in sentence))


def _one_hot(sentences: Sequence[Sequence[str]], known: Sentence) -> Array:
    return np.eye(len(known))[[[known.index(word) for word in words] for words in sentences]]


def entropy(corpus: Corpus) -> float:
    """The least mean loss of any model that sees only the words so far, in nats a word."""
    seen = Counter(words[:end] for words in corpus for end in range(1, LENGTH + 1))
    chances = [
        seen[words[: end + 1]] / seen[words[:end]] for words in corpus for end in range(1, LENGTH)
    ]
    return float(-np.log(chances).mean())


@dataclass(frozen=True, eq=False)
class Prediction:
    """Each stage from a prompt to the word after it."""

    parameters: dict[str, Array]
    steps: Steps
    hidden: Array  # the last token's x + z
    words: Sentence  # the model's vocabulary
    scores: Array  # one for each word of the vocabulary
    temperature: float
    chances: Array


@dataclass(frozen=True, eq=False, repr=False)
class NextWordModel:
    causal: bool
    corpus: Corpus
    words: Sentence  # the vocabulary
    parameters: dict[str, Array]
    loss: list[float] = field(default_factory=list)  # before each step
    attends: bool = True  # if not, each word has only itself to go on

    def _run(self, words: Array, *, even: bool = False) -> tuple[Steps, Array, Array]:
        p = self.parameters
        W_Q = 0 * p["W_Q"] if even else p["W_Q"]  # equal scores give an even average
        X = words @ p["E"] + p["P"][: words.shape[-2]]
        steps = forward(X, W_Q, p["W_K"], p["W_V"], causal=self.causal)
        hidden = X + self.attends * steps.Z
        return steps, hidden, softmax(hidden @ p["U"])

    def _loss_and_slopes(self, words: Array, following: Array) -> tuple[float, dict[str, Array]]:
        steps, hidden, chances = self._run(words)
        right = (chances * following).sum(axis=-1)
        d_logits = (chances - following) / right.size
        d_hidden = d_logits @ self.parameters["U"].T
        back = backward(steps, self.attends * d_hidden)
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

    def sample(self, rng: np.random.Generator, start: Sentence = ()) -> list[Sentence]:
        """As many sentences as the corpus has, drawn word by word from `start` or its first words."""
        sentences = [list(start or sentence[:1]) for sentence in self.corpus]
        for _ in range(LENGTH - len(sentences[0])):
            chances = self._run(_one_hot(sentences, self.words))[2][:, -1]
            for words, row in zip(sentences, chances, strict=True):
                words.append(self.words[rng.choice(len(self.words), p=row)])
        return list(map(tuple, sentences))

    def descend(self, rate: float) -> Iterator[float]:
        """Full-batch gradient descent with momentum, in place. Gives the loss before each step."""
        words = _one_hot(self.corpus, self.words)
        velocity = {name: np.zeros_like(values) for name, values in self.parameters.items()}
        while True:
            loss, slopes = self._loss_and_slopes(words[:, :-1], words[:, 1:])
            for name, slope in slopes.items():
                velocity[name] = MOMENTUM * velocity[name] + slope
                self.parameters[name] -= rate * velocity[name]
            yield loss


def random_parameters(rng: np.random.Generator, count: int) -> dict[str, Array]:
    """For a vocabulary of `count` words."""
    d = D_MODEL
    return {
        "E": rng.normal(0, 0.5, (count, d)),
        "P": rng.normal(0, 0.5, (LENGTH - 1, d)),
        **{name: rng.normal(0, d**-0.5, (d, d)) for name in ("W_Q", "W_K", "W_V")},
        "U": rng.normal(0, d**-0.5, (d, count)),
    }
