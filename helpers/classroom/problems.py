"""Worksheet problems, and the codes that stand for them.

A code spells out the whole problem (docs/formats.md), so a printed sheet keeps opening the same
problem even if the way of choosing problems changes.
"""

import hashlib
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, permutations

import numpy as np

from ..book.words import WORKSHEETS, words
from ..language import user_error
from ..maths.scene import HEAD, Scene

MOST_SHEETS = 500
DOTS = np.arange(-2, 7)  # the values that a problem's QKᵀ may have
# The look-up table. By what they are divided by: the scores of those values, and their exponentials.
_DIVIDED = {"√2": DOTS / np.sqrt(2), "1.41": (DOTS / 1.41).round(2)}
SCORES = {divisor: (scores, np.exp(scores)) for divisor, scores in _DIVIDED.items()}
_DIGITS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's base 32
_LOOKALIKES = str.maketrans("OIL", "011", "-ー−‐ ")
_VERSION = "A"
_LENGTH = 16
_CHECK = 1021  # a prime, so that the remainder catches any one mistyped character
_MASKED = 1 << 63
# Every X with three different rows of two ones each
_ROWS = [row for row in range(16) if row.bit_count() == 2]
_EMBEDDINGS = {a | b << 4 | c << 8 for a, b, c in permutations(_ROWS, 3)}


def _matrices(bits: int) -> list[np.ndarray]:
    X = np.array([bits >> shift & 1 for shift in range(12)]).reshape(3, 4)
    return [X, *np.array([(bits >> shift & 3) - 1 for shift in range(12, 60, 2)]).reshape(3, 4, 2)]


def _code(bits: int) -> str:
    number = bits << 10 | bits % _CHECK
    text = _VERSION + "".join(_DIGITS[number >> shift & 31] for shift in range(70, -1, -5))
    return "-".join(text[start : start + 4] for start in range(0, _LENGTH, 4))


def problem(code: str) -> Scene:
    """The problem on the sheet with this code."""
    text = unicodedata.normalize("NFKC", str(code)).upper().strip().translate(_LOOKALIKES)
    if len(text) != _LENGTH or not set(text) <= set(_DIGITS):
        raise user_error(
            "“{code!s:.30}” is not a worksheet code. A code has {length} letters and digits, not counting hyphens.",
            code=code,
            length=_LENGTH,
        )
    number = 0
    for digit in text[1:]:
        number = 32 * number + _DIGITS.index(digit)
    bits, check = divmod(number, 1024)
    if text[0] != _VERSION or bits % _CHECK != check or bits >> 64:
        raise user_error(
            "The worksheet code “{code}” has a typing mistake. Compare it with the worksheet.",
            code=code,
        )
    scene = Scene.of(
        words(WORKSHEETS[bits >> 60 & 7]), dict(zip(("X", *HEAD), _matrices(bits), strict=True))
    )
    return replace(scene, causal=bool(bits & _MASKED))


def _rows_differ(matrix: np.ndarray) -> bool:
    return len(np.unique(matrix, axis=0)) == len(matrix)


def _is_balanced(scores: np.ndarray, V: np.ndarray, *, masked: bool) -> bool:
    """Whether no row of A repeats or is uniform, and no column of Z is constant."""
    gaps = scores - scores[:, :1]  # softmax sees only these
    uneven = gaps.any(axis=1).all() and (not masked or gaps[1, 1])
    return bool(_rows_differ(gaps) and uneven and np.ptp(V, axis=0).all())


def codes(seed: int, *, masked: bool = False, balanced: bool = False) -> Iterator[str]:
    """An endless series of different problems.

    It uses only hashes and whole numbers, so that a seed gives the same problems on every machine.
    Teachers print keys later from their seed, so the choice must never change.
    """
    seen = set()
    for attempt in count():
        bits = int.from_bytes(hashlib.sha256(f"{seed}:{attempt}".encode()).digest()[:8]) % _MASKED
        if bits & 0xFFF not in _EMBEDDINGS:
            continue
        X, *W = _matrices(bits)
        Q, K, V = (X @ matrix for matrix in W)
        scores = Q @ K.T
        _, second, first = sorted(scores[2])
        clear_winner = first - second >= 3 and scores[2].argmax() < 2
        if (
            clear_winner
            and DOTS[0] <= scores.min() <= scores.max() <= DOTS[-1]
            and Q.any(axis=1).all()
            and _rows_differ(K)
            and _rows_differ(V)
            and (not balanced or _is_balanced(scores, V, masked=masked))
            and scores.tobytes() not in seen
        ):
            seen.add(scores.tobytes())
            yield _code(bits | _MASKED if masked else bits)
