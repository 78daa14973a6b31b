"""GPT-2's tokens: text is cut into words, and each word's bytes are merged into known pieces.

Plain Python, since the tokenizers library cannot be had in a browser. A test compares the two.
"""

import codecs
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from heapq import heappop, heappush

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
        end_of = {start: start + 1 for start in range(len(word))}  # each piece, by where it starts
        start_of = {end: start for start, end in end_of.items()}
        pairs: list[tuple[int, int, int]] = []  # a heap of each joined piece's id, start and end

        def consider(start: int, end: int) -> None:
            if word[start:end] in self._ids:
                heappush(pairs, (self._ids[word[start:end]], start, end))

        for start in range(len(word) - 1):
            consider(start, start + 2)
        while pairs:
            _, start, end = heappop(pairs)
            if start not in end_of or end_of.get(end_of[start]) != end:
                continue  # one of the two has since joined its other neighbour
            del end_of[end_of[start]]
            end_of[start], start_of[end] = end, start
            if start > 0:
                consider(start_of[start], end)
            if end < len(word):
                consider(start, end_of[end])
        return (self._ids[word[start:end]] for start, end in end_of.items())

    def ids(self, text: str) -> tuple[int, ...]:
        kinds = "".join(map(_kind, text))
        words = (text[found.start() : found.end()] for found in _WORD.finditer(kinds))
        return tuple(token for word in words for token in self._merged(word.encode()))

    def pieces(self, tokens: Iterable[int]) -> list[str]:
        """The whole characters that each token completes. Bytes that make none are left out."""
        decoder = codecs.getincrementaldecoder("utf-8")("ignore")
        return [decoder.decode(self._pieces[token]) for token in tokens]

    def text(self, *tokens: int) -> str:
        r"""Bytes that make no whole character are written out, as in \xe7."""
        whole = b"".join(self._pieces[token] for token in tokens).decode(errors="backslashreplace")
        return whole.replace("\ufffd", r"\xef\xbf\xbd")
