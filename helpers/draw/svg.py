"""Small SVG pictures for the board: the frame, token-to-token lines and a curve."""

from collections.abc import Sequence
from html import escape

import numpy as np

from ..maths.checks import Array
from .text import clipped, fixed, winners


def svg(width: float, height: float, alt: str, body: str, attributes: str = "") -> str:
    """Drawn at its natural size, so that 13 px text is 13 px on screen."""
    return (
        f'<svg role="img" aria-label="{escape(alt)}" width="{width:.0f}" height="{height:.0f}" '
        f"{attributes}>{body}</svg>"
    )


def label(x: float, y: float, text: str, anchor: str = "middle", style: str = "") -> str:
    """Placed by a transform, which moves it without laying the text out again."""
    return f'<text transform="translate({x:.0f} {y:.0f})" text-anchor="{anchor}" class="{style}">{escape(text)}</text>'


def line(x1: float, y1: float, x2: float, y2: float, style: str, attributes: str = "") -> str:
    return f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" class="{style}" {attributes}/>'


def points(coordinates: Sequence[Sequence[float]]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in coordinates)


def token_lines(
    A: Array,
    queries: Sequence[str],
    keys: Sequence[str],
    row: int,
    size: tuple[int, int] = (290, 170),
) -> str:
    """Queries above, keys below, and lines as thick as the weights. One row stands out; of a
    long sentence, only that row is drawn."""
    width, height = size
    left = 72
    steps = [(width - left) / len(names) for names in (queries, keys)]
    body = [
        label(0, 14, "見る側", "start", "ac-soft"),
        label(0, height - 3, "見られる側", "start", "ac-soft"),
    ]
    others = [i for i in range(len(queries)) if i != row and len(queries) <= 4]
    for i in (*others, row):
        style = "ac-link" if i == row else "ac-link ac-faint"
        for j, weight in enumerate(A[i].tolist()):
            ends = (left + (i + 0.5) * steps[0], 22, left + (j + 0.5) * steps[1], height - 20)
            body.append(line(*ends, style, f'stroke-width="{10 * weight:.1f}"'))
    for names, step, y in zip((queries, keys), steps, (14, height - 3), strict=True):
        body += [
            label(left + (i + 0.5) * step, y, clipped(name, step)) for i, name in enumerate(names)
        ]
    alt = f"重みを線の太さで表した図。{queries[row]}は{winners(A[row], keys)}をいちばん強く見ています。"
    return svg(width, height, alt, "".join(body))


def curve(title: str, values: Array, now: int, size: tuple[int, int]) -> str:
    """Values by step, with a dot at step `now`. The early steps, where most happens, get room."""
    width, height = size
    left, top, right, bottom = 48, 28, width - 16, height - 24
    most = float(values.max()) or 1.0
    xs = left + (right - left) * np.log1p(np.arange(len(values))) / np.log(len(values))
    ys = bottom - (bottom - top) * values / most
    body = (
        label(0, 14, title, "start", "ac-bold")
        + f'<path d="M{left} {top}V{bottom}H{right}" class="ac-axis"/>'
        + label(left - 9, top + 5, fixed(most, 2, 5), "end")
        + label(left - 9, bottom + 4, "0", "end")
        + "".join(
            label(xs[step], height - 6, str(step))
            for step in (0, 1, 3, 10, 30, 100, 300)
            if step < len(values)
        )
        + label(right, 14, "横軸はステップ（対数目盛り）", "end", "ac-soft")
        + f'<polyline points="{points(np.column_stack([xs, ys]).tolist())}" class="ac-q ac-arrow"/>'
        + f'<circle cx="{xs[now]:.1f}" cy="{ys[now]:.1f}" r="6" class="ac-k ac-dot"/>'
    )
    return svg(width, height, f"{title}のグラフ。ステップ {now} では {fixed(values[now], 4)}", body)
