"""One colour per quantity, and the shades of a weight. The hues suit colour-blind readers."""

import math
from collections.abc import Sequence
from operator import mul

# On a light and on a dark background. Each has a contrast of at least 4.5:1 there.
COLOURS = {
    "q": ("#0063a3", "#6cc0f5"),
    "k": ("#b34700", "#f5a95c"),
    "v": ("#00704f", "#4fd6a8"),
    "z": ("#8e3a80", "#eba8da"),
    "minus": ("#c21f2f", "#ff8f99"),
}
SERIES = (*(COLOURS[name][0] for name in "qkvz"), "#555555")
_WORDS = ("#8f66e0", "#00a08f", "#d9a000", "#e0609a", "#4f8fe0", "#7fa030")  # for either theme

HEAT = "#0078ff"  # a weight's colour. It is translucent, so more is bluer in either theme.


def depth(weight: float) -> float:
    """How opaque a weight's colour is. At the most, the page's own ink can still be read on it."""
    return 0.03 + 0.72 * int(min(1, max(0, weight)) * 100 + 0.499) / 100  # 0.125 is kept off a tie


def shade(weight: float) -> str:
    """A weight's colour on white paper."""
    mixed = (round(255 + (paint - 255) * depth(weight)) for paint in bytes.fromhex(HEAT[1:]))
    return f"#{bytes(mixed).hex()}"


def heat_style(weight: float) -> str:
    return "background-color:rgba({},{},{},{:.2f})".format(*bytes.fromhex(HEAT[1:]), depth(weight))


def word_colour(index: int) -> str:
    return _WORDS[index % len(_WORDS)]


def blend(shares: Sequence[float]) -> str:
    """The words' colours, mixed in these shares."""
    paints = [bytes.fromhex(word_colour(index)[1:]) for index in range(len(shares))]
    mixed = (sum(map(mul, shares, channel)) for channel in zip(*paints, strict=True))
    return f"#{bytes(map(round, mixed)).hex()}"


def strength(value: float) -> float:
    """How strongly a number's cell is tinted. It depends on no other number, so it holds still."""
    return 0.06 + 0.5 * min(abs(value), 1e6) / (min(abs(value), 1e6) + 2.5)


def tint_style(value: float, tone: str) -> str:
    """A number's cell in a lesson. The colour is translucent, so that it suits either theme."""
    if not math.isfinite(value):
        return ""
    colours = COLOURS.get("minus" if value < 0 else tone, ("#808080", "#808080"))
    red, green, blue = (
        (a + b) // 2 for a, b in zip(*(bytes.fromhex(c[1:]) for c in colours), strict=True)
    )
    return f"background-color:rgba({red},{green},{blue},{strength(round(value, 3)):.2f})"


def css_variables() -> str:
    """Rules that give each colour its light or its dark shade, following the page's theme."""
    both = "".join(f"--{name}-light:{a};--{name}-dark:{b};" for name, (a, b) in COLOURS.items())
    light, dark = (
        "".join(f"--ac-{name}:var(--{name}-{theme});" for name in COLOURS)
        for theme in ("light", "dark")
    )
    return f':root,:host{{{both}{light}}}\n[data-jp-theme-light="false"],.theme-dark{{{dark}}}\n'
