"""The chapter's inputs: `book.TOKENS`, `book.SENTENCE`, `book.given(name)` and head 2."""

from . import words as _words
from .printed import given
from .scenes import second_head

TOKENS: tuple[str, ...]
SENTENCE: tuple[str, ...]
__all__ = ["SENTENCE", "TOKENS", "given", "second_head"]


def __getattr__(name: str) -> tuple[str, ...]:
    if name in ("TOKENS", "SENTENCE"):
        return _words.words(getattr(_words, name))
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
