"""The two training runs, which stop with a message if they diverge."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from ...formula import Array
from ...language import tr, user_error
from .. import training
from ..next_word import LENGTH, Corpus, NextWordModel, Sentence, random_parameters, vocabulary
from ..training import RUNAWAY
from .attention import unless_overflowed
from .inputs import as_matrix, as_positive, as_switch, as_whole, as_words, require_size

RATE, STEPS = 0.2, 200  # of the next-word model
MOST_STEPS, MOST_D_K = 1_000_000, 100_000


@dataclass(frozen=True, eq=False)
class History:
    """One entry for the start, and one after each step."""

    W_Q: Array
    W_K: Array
    loss: Array
    weight: Array  # of the last token on the target


def _stop_if_diverged(rate: float, step: int, *parameters: Array) -> None:
    if not all(np.abs(values).max() <= RUNAWAY for values in parameters):
        raise user_error(
            "With a learning rate of {rate:g}, training blew up at step {step}. Use a smaller rate.",
            rate=rate,
            step=step,
        )


def learn_to_point(
    X: ArrayLike,
    W_V: ArrayLike,
    target: int,
    *,
    rate: float = 0.5,
    seed: int = 0,
    steps: int = 300,
    d_k: int = 2,
    scale: bool = False,
    spread: float = 0.5,
) -> History:
    """Train W_Q and W_K, so that the last token's output becomes the target's value.

    The loss is the squared error, and W_Q and W_K start as normal noise of this `spread`.
    """
    X, W_V = as_matrix(X, "X"), as_matrix(W_V, "W_V")
    rate = as_positive(rate, tr("Learning rate"))
    require_size(W_V, "W_V", 0, X.shape[1], "X")
    target = as_whole(target, "target", 0, len(X) - 1)
    scale = as_switch(scale, "scale")
    rng = np.random.default_rng(as_whole(seed, "seed", 0))
    spread = as_positive(spread, "spread")
    W_Q, W_K = rng.normal(0, spread, (2, X.shape[1], as_whole(d_k, "d_k", 1, MOST_D_K)))
    count = as_whole(steps, "steps", 1, MOST_STEPS) + 1
    frames = []
    path = training.learn_to_point(X, W_Q, W_K, W_V, target=target, rate=rate, scale=scale)
    with np.errstate(all="ignore"):
        for step, (result, loss) in enumerate(islice(path, count)):
            _stop_if_diverged(rate, step, result.W_Q, result.W_K)
            frames.append((result.W_Q, result.W_K, loss, unless_overflowed(result).A[-1, target]))
    return History(*map(np.array, zip(*frames, strict=True)))


def _as_prompt(prompt: object, known: Sentence) -> Sentence:
    words = as_words(prompt, "prompt")
    if not 1 <= len(words) <= LENGTH:
        raise user_error(
            "prompt must have from 1 to {length} words, not {count}.",
            count=len(words),
            length=LENGTH,
        )
    if unknown := [word for word in words if word not in known]:
        raise user_error(
            "The model does not know the word “{name:.40}”. Use these, with spaces between them: {names}",
            name=unknown[0],
            names=" ".join(known),
        )
    return words


@dataclass(frozen=True, eq=False, repr=False)
class TrainedModel(NextWordModel):
    first_embeddings: dict[str, Array] = field(default_factory=dict)  # random, before any training

    @property
    def embeddings(self) -> dict[str, Array]:
        return dict(zip(self.words, self.parameters["E"].copy(), strict=True))

    def generate(self, seed: int = 0, prompt: Iterable[str] | None = None) -> list[Sentence]:
        """24 sentences, drawn word by word: from the prompt, or else from the corpus's first words."""
        rng = np.random.default_rng(as_whole(seed, "seed", 0))
        return self.sample(rng, () if prompt is None else _as_prompt(prompt, self.words))


def trained_on(
    corpus: Corpus,
    *,
    causal: bool,
    seed: int = 0,
    rate: float = RATE,
    steps: int = STEPS,
    attends: bool = True,
) -> TrainedModel:
    rng = np.random.default_rng(as_whole(seed, "seed", 0))
    rate = as_positive(rate, tr("Learning rate"))
    known = vocabulary(corpus)
    parameters = random_parameters(rng, len(known))
    model = TrainedModel(as_switch(causal, "causal"), corpus, known, parameters, attends=attends)
    model.first_embeddings.update(zip(known, parameters["E"].copy(), strict=True))
    losses = islice(model.descend(rate), as_whole(steps, "steps", 1, MOST_STEPS))
    with np.errstate(all="ignore"):
        for step, loss in enumerate(losses, 1):
            model.loss.append(loss)
            _stop_if_diverged(rate, step, *parameters.values())
    return model
