"""The SVG elements of a plane."""

from collections.abc import Sequence
from html import escape


def svg(width: float, height: float, alt: str, body: str, attributes: str = "") -> str:
    """Text is 13 units high. board.css scales the picture with the board's own text."""
    return (
        f'<svg role="group" aria-label="{escape(alt)}" viewBox="0 0 {width} {height}" '
        f'style="--units:{width}" {attributes}>{body}</svg>'
    )


def label(
    x: float, y: float, text: str, anchor: str = "middle", style: str = "", attributes: str = ""
) -> str:
    """Placed by a group's transform, which moves it without laying the text out again."""
    return (
        f'<g transform="translate({x:.0f} {y:.0f})">'
        f'<text text-anchor="{anchor}" class="{style}" {attributes}>{escape(text)}</text></g>'
    )


def line(x1: float, y1: float, x2: float, y2: float, style: str, attributes: str = "") -> str:
    return f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" class="{style}" {attributes}/>'


def points(coordinates: Sequence[Sequence[float]]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in coordinates)
