"""The training experiments of the notebooks' advanced parts."""

from .maths.next_word import CORPUS, corpus_entropy, train_next_word
from .maths.training import learn_to_point

__all__ = ["CORPUS", "corpus_entropy", "learn_to_point", "train_next_word"]
