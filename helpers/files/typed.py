"""Read a number as people type it, also through a Japanese IME."""

import math
import re

from ..language import user_error

# Not NFKC, which would read 1² as 12 and ① as 1.
_PLAIN = str.maketrans("０１２３４５６７８９．。｡＋ｅＥE−－ーｰ‐‑–", "0123456789...+eee-------")
_NUMBER = re.compile(r"[+-]?([0-9]++\.?[0-9]*+|\.[0-9]+)(e[+-]?[0-9]+)?")
_MASKED = re.compile("[-−－ー](∞|inf)")


def number_or_none(text: str) -> float | None:
    """The finite number that the text spells, if it spells one."""
    plain = text.strip().translate(_PLAIN)
    if _NUMBER.fullmatch(plain) and math.isfinite(value := float(plain)):
        return value
    return None


def read_number(text: str, name: str) -> float:
    value = number_or_none(text)
    if value is None:
        raise user_error(
            "{name}: “{text:.20}” is not a number. Type something like 1.5 or -2.",
            name=name,
            text=text,
        )
    return value


def read_score(text: str, name: str) -> float:
    """A number, a percentage, or the −∞ of a mask."""
    if text.endswith(("%", "％")) and (percent := number_or_none(text[:-1])) is not None:
        return percent / 100
    return -math.inf if _MASKED.fullmatch(text) else read_number(text, name)


def read_answers(text: str, name: str) -> list[float]:
    """Several such numbers, with or without the brackets and commas of a list."""
    text = re.sub(r"(?<=\d)\s+(?=[%％])", "", text)
    # A comma is a decimal point if spaces or semicolons separate the numbers, or as in 0,787.
    if re.search(r"[\d∞f%％]\s+[-−－ー]?\d|[;；]|(?<![\d.])0[,，]\d{3}", text):
        text = re.sub(r"(?<![\d.,，])(\d+)[,，](\d+)(?![\d.]|[,，]\d)", r"\1.\2", text)
    words = re.findall(r"[^\s,，、;；×xX()\[\]（）「」［］]+", text)
    return [read_score(word, name) for word in words]
