"""Numbers rounded as a reader would round them, as text."""

import math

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
