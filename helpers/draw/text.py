"""Numbers and labels as text."""

import math
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from ..formula import Array
from ..language import tr

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
# Python rounds 0.125 to 0.12, but a reader to 0.13. This factor tips such a tie upwards, and is too
# small to change any of the first ten digits.
HALF_UP = 1 + 1e-12


def fixed(value: float, places: int, width: int | None = None) -> str:
    """`places` decimals and never -0.000. To stay within `width` characters, it drops digits."""
    if math.isinf(value):
        return "−∞" if value < 0 else "∞"
    if abs(value) < 10.0 ** (10 - places):
        value *= HALF_UP
    text = f"{value:z.{max(places, 0)}f}"
    while width and len(text) > width and places > 0:
        places -= 1
        text = f"{value:z.{places}f}"
    if places < 0 or len(text) > (width or 16):
        tipped = value * HALF_UP if abs(value) < 1e308 else value
        return f"{tipped:.{1 if width else 2}e}".replace("e+0", "e").replace("e+", "e")
    return text


def trimmed(text: str) -> str:
    """2.50 as 2.5, and 2.00 as 2."""
    return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text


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
