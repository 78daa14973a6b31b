"""GPT-2's tokens: text is cut into words, and each word's bytes are merged into known pieces.

Plain Python, since the tokenizers library cannot be had in a browser. A test compares the two.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from itertools import pairwise

# The published vocabulary writes each unprintable byte as a character from 256 upwards.
_PRINTABLE = [*range(33, 127), *range(161, 173), *range(174, 256)]
_BYTES = dict(enumerate((byte for byte in range(256) if byte not in _PRINTABLE), 256))
_WORD = re.compile(r"'(?:[stmd]|re|ve|ll)| ?[a-z]+| ?0+| ?[^\sa-z0]+|\s+(?!\S)|\s+")


def _kind(c: str) -> str:
    """A character's stand-in for _WORD, since `re` knows no Unicode categories."""
    if c in "abcdefghijklmnopqrstuvwxyz' ":
        return c
    if c.isspace() and c not in "\x1c\x1d\x1e\x1f":
        return "\n"
    return {"L": "x", "N": "0"}.get(unicodedata.category(c)[0], ".")


class Vocabulary:
    def __init__(self, published: Mapping[str, int]) -> None:
        self._pieces = {
            token: text.translate(_BYTES).encode("latin-1") for text, token in published.items()
        }
        self._ids = {piece: token for token, piece in self._pieces.items()}

    def _merged(self, word: bytes) -> Iterator[int]:
        """Neighbours join in the order that training found them, which is that of the ids."""
        parts = [bytes([byte]) for byte in word]
        while known_pairs := [
            (self._ids[left + right], place)
            for place, (left, right) in enumerate(pairwise(parts))
            if left + right in self._ids
        ]:
            _, place = min(known_pairs)
            parts[place : place + 2] = [parts[place] + parts[place + 1]]
        return (self._ids[part] for part in parts)

    def ids(self, text: str) -> tuple[int, ...]:
        kinds = "".join(map(_kind, text))
        words = (text[found.start() : found.end()] for found in _WORD.finditer(kinds))
        return tuple(token for word in words for token in self._merged(word.encode()))

    def text(self, *tokens: int) -> str:
        r"""Bytes that make no whole character are written out, as in \xe7."""
        whole = b"".join(self._pieces[token] for token in tokens).decode(errors="backslashreplace")
        return whole.replace("\ufffd", r"\xef\xbf\xbd")
