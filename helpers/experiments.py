"""The training experiments of the notebooks' advanced parts."""

from .language import spoken
from .maths.next_word import Sentence, corpus, corpus_entropy, train_next_word
from .maths.training import learn_to_point

CORPUS: tuple[Sentence, ...]
__all__ = ["CORPUS", "corpus_entropy", "learn_to_point", "train_next_word"]


def __getattr__(name: str) -> tuple[Sentence, ...]:
    if name == "CORPUS":
        return corpus(spoken())
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
