"""The training experiments of the notebooks' advanced parts."""

from .book.corpus import corpus
from .language import spoken
from .maths.checked.training import RATE, STEPS, TrainedModel, learn_to_point, trained_on
from .maths.next_word import Sentence, entropy

CORPUS: tuple[Sentence, ...]
__all__ = ["CORPUS", "corpus_entropy", "learn_to_point", "train_next_word"]


def corpus_entropy() -> float:
    """The least mean loss of any model that sees only the words so far, in nats a word."""
    return entropy(corpus(spoken()))


def train_next_word(
    *, causal: bool, seed: int = 0, rate: float = RATE, steps: int = STEPS
) -> TrainedModel:
    """Full-batch gradient descent with momentum on the cross-entropy of the corpus."""
    return trained_on(corpus(spoken()), causal=causal, seed=seed, rate=rate, steps=steps)


def __getattr__(name: str) -> tuple[Sentence, ...]:
    if name == "CORPUS":
        return corpus(spoken())
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
