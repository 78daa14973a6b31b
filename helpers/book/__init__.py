"""The chapter's inputs: `book.TOKENS`, `book.SENTENCE` and `book.given(name)`."""

from .printed import SENTENCE, TOKENS, given

__all__ = ["SENTENCE", "TOKENS", "given"]
