"""GPT-2's tokens: text is cut into words, and each word's bytes are merged into known pieces.

Plain Python, since the tokenizers library cannot be had in a browser. A test compares the two.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping

# The published vocabulary writes each byte as a character that can be seen.
_SEEN = [*range(33, 127), *range(161, 173), *range(174, 256)]
_BYTES = {256 + at: byte for at, byte in enumerate(it for it in range(256) if it not in _SEEN)}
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
        self._ids = {it.translate(_BYTES).encode("latin-1"): at for it, at in published.items()}
        self._pieces = {at: piece for piece, at in self._ids.items()}

    def _merged(self, word: bytes) -> Iterator[int]:
        """Neighbours join in the order that training found them, which is that of the ids."""
        parts = [word[at : at + 1] for at in range(len(word))]
        while joined := [
            (self._ids[a + b], at)
            for at, (a, b) in enumerate(zip(parts, parts[1:], strict=False))
            if a + b in self._ids
        ]:
            _, at = min(joined)
            parts[at : at + 2] = [parts[at] + parts[at + 1]]
        return (self._ids[it] for it in parts)

    def ids(self, text: str) -> tuple[int, ...]:
        words = (text[slice(*it.span())] for it in _WORD.finditer("".join(map(_kind, text))))
        return tuple(at for word in words for at in self._merged(word.encode()))

    def text(self, *tokens: int) -> str:
        r"""Bytes that make no whole character are written out, as in \xe7."""
        whole = b"".join(self._pieces[it] for it in tokens).decode(errors="backslashreplace")
        return whole.replace("\ufffd", r"\xef\xbf\xbd")
