"""Numbers and labels as text."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from ..formula import Array
from ..language import tr
from ..maths.rounding import fixed, trimmed

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@lru_cache(maxsize=2048)
def brief(text: str, value: float) -> str:
    """2 for exactly 2, but 2.00 for what only rounds to that."""
    return trimmed(text) if text[-1] == "0" and abs(float(text) - value) < 1e-12 else text


def percent(share: float) -> str:
    """A whole percentage, but with a decimal if it would otherwise round up to 100%."""
    return f"{fixed(100 * share, 1 if share >= 0.995 else 0)}%"


def subscript(*indices: int) -> str:
    """Indices from 0 as the chapter's subscripts from 1: (2, 1) gives ₃₂."""
    separator = "," if max(indices) >= 9 else ""
    return separator.join(str(index + 1) for index in indices).translate(_SUBSCRIPTS)


def _character_width(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF":
        return 1
    if character in "MWmw":
        return 0.9
    return 0.75 if character.isupper() else 0.6


@lru_cache(maxsize=1024)
def text_width(text: str, size: int = 13) -> float:
    """Roughly how many pixels a label takes. With a size of 1, that is its width in em."""
    return size * sum(map(_character_width, text))


def letters_width(text: str) -> float:
    """In em. It is closer than `text_width`, which takes an i to be as wide as an o."""
    return text_width(text, 1) - sum(
        0.3 if c in "fijlrt.,'[]" else 0.04 * c.isascii() for c in text
    )


def digits_width(number: str) -> float:
    """In em. A point and a minus sign are narrower than a digit."""
    return 0.556 * len(number) - 0.25 * (number.count(".") + number.count("-"))


def clipped(text: str, pixels: float) -> str:
    """A label shortened with … to fit, and with a space for what no font can draw."""
    if not text.isprintable():
        text = "".join(c if c.isprintable() or c in "\n\u200d" else " " for c in text)
    if text_width(text) <= pixels:
        return text
    text = text[: int(pixels // 7)]
    while len(text) > 1 and text_width(text) > pixels - 10:
        text = text[:-1]
    return text + "…"


def winners(weights: Array, tokens: Sequence[str], between: str = "") -> str:
    """The token with the largest weight, or all that tie for it."""
    tied = [tokens[j] for j in (weights > weights.max() - 1e-9).nonzero()[0]]
    return (
        (between or tr("/")).join(tied)
        if len(tied) <= 3
        else tr("a {count}-way tie", count=len(tied))
    )
