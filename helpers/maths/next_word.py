"""A one-layer next-word model: embeddings plus positions, attention, a residual, a read-out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from .attention import Steps, forward, softmax
from .checks import Array, as_positive, as_switch, as_whole
from .gradients import gradients, summed_outer
from .training import stop_if_diverged

Sentence = tuple[str, ...]

_VERBS = {"魚": "食べた", "水": "飲んだ", "本": "読んだ", "歌": "歌った"}
CORPUS: tuple[Sentence, ...] = tuple(
    (who, "は", thing, "を", found, "。", "それ", "を", _VERBS[thing])
    for who, thing, found in product(("猫", "犬", "鳥"), _VERBS, ("見つけた", "もらった"))
)
_WORDS = list(dict.fromkeys(word for sentence in CORPUS for word in sentence))
_LENGTH = len(CORPUS[0])
D_MODEL, MOMENTUM = 16, 0.9


def _one_hot(sentences: Sequence[Sequence[str]]) -> Array:
    return np.eye(len(_WORDS))[[[_WORDS.index(word) for word in words] for words in sentences]]


def corpus_entropy() -> float:
    """The least mean loss of any model that sees only the words so far, in nats a word."""
    seen = Counter(sentence[:end] for sentence in CORPUS for end in range(1, _LENGTH + 1))
    chances = [
        seen[words[: end + 1]] / seen[words[:end]] for words in CORPUS for end in range(1, _LENGTH)
    ]
    return float(-np.log(chances).mean())


@dataclass(frozen=True, eq=False, repr=False)
class NextWordModel:
    causal: bool
    _parameters: dict[str, Array]
    loss: list[float] = field(default_factory=list)  # before each step

    def _run(self, words: Array) -> tuple[Steps, Array, Array]:
        p = self._parameters
        X = words @ p["E"] + p["P"][: words.shape[1]]
        steps = forward(X, p["W_Q"], p["W_K"], p["W_V"], causal=self.causal)
        hidden = X + steps.Z
        return steps, hidden, softmax(hidden @ p["U"])

    def _loss_and_slopes(self, words: Array, following: Array) -> tuple[float, dict[str, Array]]:
        steps, hidden, chances = self._run(words)
        right = (chances * following).sum(axis=-1)
        d_logits = (chances - following) / right.size
        d_hidden = d_logits @ self._parameters["U"].T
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
        return self._run(_one_hot(CORPUS)[:, :-1])[0].A

    def generate(self, seed: int = 0) -> list[Sentence]:
        """From the first word of each corpus sentence, draw the others one at a time."""
        rng = np.random.default_rng(as_whole(seed, "seed", 0))
        sentences = [[sentence[0]] for sentence in CORPUS]
        for _ in range(_LENGTH - 1):
            chances = self._run(_one_hot(sentences))[2][:, -1]
            for words, row in zip(sentences, chances, strict=True):
                words.append(_WORDS[rng.choice(len(_WORDS), p=row)])
        return list(map(tuple, sentences))


def train_next_word(
    *, causal: bool, seed: int = 0, rate: float = 0.2, steps: int = 200
) -> NextWordModel:
    """Full-batch gradient descent with momentum on the cross-entropy of CORPUS."""
    rng, rate, d = (
        np.random.default_rng(as_whole(seed, "seed", 0)),
        as_positive(rate, "学習率"),
        D_MODEL,
    )
    parameters: dict[str, Array] = {
        "E": rng.normal(0, 0.5, (len(_WORDS), d)),
        "P": rng.normal(0, 0.5, (_LENGTH - 1, d)),
        **{name: rng.normal(0, d**-0.5, (d, d)) for name in ("W_Q", "W_K", "W_V")},
        "U": rng.normal(0, d**-0.5, (d, len(_WORDS))),
    }
    model, words = NextWordModel(as_switch(causal, "causal"), parameters), _one_hot(CORPUS)
    velocity = {name: np.zeros_like(values) for name, values in parameters.items()}
    for step in range(1, as_whole(steps, "steps", 1) + 1):
        loss, slopes = model._loss_and_slopes(words[:, :-1], words[:, 1:])
        model.loss.append(loss)
        for name, slope in slopes.items():
            velocity[name] = MOMENTUM * velocity[name] + slope
            parameters[name] -= rate * velocity[name]
        stop_if_diverged(rate, step, *parameters.values())
    return model
