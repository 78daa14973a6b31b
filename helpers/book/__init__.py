"""The chapter's inputs: `book.TOKENS`, `book.SENTENCE`, `book.given(name)` and head 2."""

from .printed import SENTENCE, TOKENS, given
from .scenes import second_head

__all__ = ["SENTENCE", "TOKENS", "given", "second_head"]
