"""Small SVG pictures for the board: the frame, token-to-token lines and a curve."""

from collections.abc import Sequence
from html import escape

import numpy as np

from ..language import tr
from ..maths.attention import Array
from .text import fixed, winners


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


def token_lines(A: Array, queries: Sequence[str], keys: Sequence[str], row: int) -> str:
    """Queries above, keys below, and lines as thick as the weights. One row stands out."""
    others = [i for i in range(len(queries)) if i != row] if len(queries) <= 4 else []
    lines = "".join(
        line(
            100 * (i + 0.5) / len(queries),
            0,
            100 * (j + 0.5) / len(keys),
            100,
            "ac-q" if i == row else "ac-soft",
            f'stroke-width="{0.7 * weight:.2f}em"',
        )
        for i in (*others, row)
        for j, weight in enumerate(A[i].tolist())
    )
    upright = " ac-upright" if max(len(queries), len(keys)) > 6 else ""
    above, below = (
        f'<div class="ac-names{upright}">{"".join(f"<span>{escape(name)}</span>" for name in names)}</div>'
        for names in (queries, keys)
    )
    looking = (
        tr("見る側（「{token}」の線だけ）", token=queries[row])
        if len(queries) > 4
        else tr("見る側")
    )
    seen = tr("見られる側")
    alt = tr(
        "重みを線の太さで表した図。{token}は{winners}をいちばん強く見ています。",
        token=queries[row],
        winners=winners(A[row], keys),
    )
    return (
        f'<div class="ac-links" role="img" aria-label="{escape(alt)}" style="--columns:{len(keys)}">'
        f'<div class="ac-note">{escape(looking)}</div>{above}'
        f'<svg viewBox="0 0 100 100" preserveAspectRatio="none">{lines}</svg>'
        f'{below}<div class="ac-note">{seen}</div></div>'
    )


def curve(title: str, values: Array, now: int) -> str:
    """Values by step, with a dot at step `now`. The early steps, where most happens, get room."""
    width, height = 260, 170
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
        + label(right, 14, tr("横軸はステップ（対数目盛り）"), "end", "ac-soft")
        + f'<polyline points="{points(np.column_stack([xs, ys]).tolist())}" class="ac-q ac-curve"/>'
        + f'<circle cx="{xs[now]:.1f}" cy="{ys[now]:.1f}" r="6" class="ac-k ac-dot"/>'
    )
    return svg(
        width,
        height,
        tr(
            "{title}のグラフ。ステップ {now} では {value}",
            title=title,
            now=now,
            value=fixed(values[now], 4),
        ),
        body,
    )
