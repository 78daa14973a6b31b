"""Vectors in the plane: queries and keys as arrows, values and outputs as points."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from html import escape
from itertools import product

from ..maths.checks import Array
from .svg import label, line, points, svg
from .text import clipped, subscript, text_width

Point = tuple[float, float]
Box = tuple[float, float, float, float]

ARROWS_SIZE = 226
_DIRECTIONS = ((1, 0), (0, -1), (-1, 0), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1))


@dataclass(frozen=True)
class Plane:
    """A square of `size` pixels that shows from `low` to `high` on both axes."""

    low: float
    high: float
    size: int

    @classmethod
    def around(cls, vectors: Sequence[Point], low: float, high: float, size: int) -> "Plane":
        """Doubles the limits until everything fits, so that the scale seldom changes."""
        while min(map(min, vectors)) < low * 0.9:
            low *= 2
        while max(map(max, vectors)) > high * 0.95:
            high *= 2
        return cls(low, high, size)

    def pixel(self, vector: Point) -> Point:
        unit = self.size / (self.high - self.low)
        return (vector[0] - self.low) * unit, (self.high - vector[1]) * unit

    def vector(self, x: float, y: float) -> Point:
        """The point under the pointer, kept inside the square, to one decimal."""
        x, y = (min(max(at, 0), self.size) * (self.high - self.low) / self.size for at in (x, y))
        return round(self.low + x, 1), round(self.high - y, 1)

    @lru_cache(maxsize=16)  # noqa: B019  (planes are small values)
    def grid(self) -> str:
        step = 2 ** max(0, math.ceil(math.log2((self.high - self.low) / 8)))
        x0, y0 = self.pixel((0, 0))
        ticks = [
            n * step for n in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        ]
        lines = "".join(
            "M{0:.1f} 0V{2}M0 {1:.1f}H{2}".format(*self.pixel((t, t)), self.size) for t in ticks
        )
        return (
            f'<rect width="{self.size}" height="{self.size}" class="ac-grid"/>'
            f'<path d="{lines}" class="ac-grid"/>'
            f'<path d="M{x0:.1f} 0V{self.size}M0 {y0:.1f}H{self.size}" class="ac-axis"/>'
            + label(self.size - 3, self.size - 4, f"1 目盛り = {step:g}", "end", "ac-soft")
        )


def _flat(vectors: Array) -> list[Point]:
    return [(row[0], row[1] if len(row) > 1 else 0.0) for row in vectors.tolist()]


def _names(letter: str, tokens: Sequence[str]) -> list[str]:
    if len(tokens) > 4:
        return [letter + subscript(i) for i in range(len(tokens))]
    return [f"{letter} {clipped(token, 54)}" for token in tokens]


def _overlap(box: Box, others: Sequence[Box]) -> float:
    left, top, right, bottom = box
    area = 0.0
    for a, b, c, d in others:
        if a < right and left < c and b < bottom and top < d:
            area += (min(right, c) - max(left, a)) * (min(bottom, d) - max(top, b))
    return area


def _labels(items: Sequence[tuple[Point, str, str]], size: int) -> str:
    """Each label takes the nearest free place by its point, so coinciding points stay readable."""
    taken = [(x - 9, y - 9, x + 9, y + 9) for (x, y), _, _ in items]
    taken.append((size - 80, size - 16, size, size))  # the scale
    body = []
    for (x, y), text, style in items:
        half = text_width(text) / 2
        best: tuple[float, Box, int] | None = None
        for gap, (dx, dy) in product((12, 28, 44), _DIRECTIONS):
            cx = min(max(x + dx * (half + gap), half + 1), size - half - 1)
            cy = min(max(y + dy * (7 + gap), 9), size - 9)
            box = (cx - half, cy - 8, cx + half, cy + 8)
            cost = _overlap(box, taken)
            if best is None or cost < best[0]:
                best = (cost, box, gap)
            if cost == 0:
                break
        assert best is not None
        _, box, gap = best
        taken.append(box)
        ends = (x, y, min(max(x, box[0]), box[2]), min(max(y, box[1]), box[3]))
        x1, y1, x2, y2 = ends if gap > 12 else (0, 0, 0, 0)  # a leader, for a label set far off
        body.append(line(x1, y1, x2, y2, f"{style} ac-leader"))
        body.append(label(box[0] + half, box[3] - 3.5, text, style=f"{style} ac-halo"))
    return "".join(body)


def _mark(at: Point, style: str, half: float, *, square: bool, attributes: str = "") -> str:
    x, y = at
    if square:
        place = f'x="{x - half:.1f}" y="{y - half:.1f}" width="{2 * half}" height="{2 * half}"'
        return f'<rect {place} class="{style} ac-hollow" {attributes}/>'
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{half}" class="{style} ac-dot" {attributes}/>'


def _arrow(start: Point, tip: Point, style: str, gap: float) -> str:
    """The head stops `gap` short of the tip, where the handle is."""
    length = math.dist(start, tip) or 1
    ux, uy = (tip[0] - start[0]) / length, (tip[1] - start[1]) / length
    reach, back = max(length - gap, 0), min(9, max(length - gap, 0))
    x, y = start[0] + ux * reach, start[1] + uy * reach
    wings = [(x - back * (ux + side * uy), y - back * (uy - side * ux)) for side in (0.5, -0.5)]
    return (
        line(*start, x, y, f"{style} ac-arrow")
        + f'<polygon points="{points([(x, y), *wings])}" class="{style} ac-dot"/>'
    )


def _figure(picture: str, caption: str, style: str) -> str:
    return (
        f'<div class="ac-plane {style}">{picture}<div class="ac-note">{escape(caption)}</div></div>'
    )


def _seen(width: int) -> str:
    return "1 次元なので横軸だけです。" if width == 1 else f"{width} 成分のうち最初の 2 つです。"


def arrows(
    Q: Array,
    K: Array,
    tokens: Sequence[str],
    X: Array | None = None,
    window: tuple[float, float] | None = None,
) -> str:
    """Queries (solid, round tip) and keys (dashed, square tip). With X, tips can be dragged."""
    queries, keys = _flat(Q), _flat(K)
    plane = (
        Plane(*window, ARROWS_SIZE)
        if window
        else Plane.around(queries + keys, -1.5, 3, ARROWS_SIZE)
    )
    flat = Q.shape[1] == 2
    movable = [flat and X is not None and bool(X[i].any()) for i in range(len(tokens))]
    origin = plane.pixel((0, 0))
    shafts, tips, items = [], [], []
    for letter, matrix, vectors, half in (("k", "W_K", keys, 11), ("q", "W_Q", queries, 6)):
        for i, name in enumerate(_names(letter, tokens)):
            tip, style = plane.pixel(vectors[i]), f"ac-{letter}"
            handle = f'data-drag="{matrix}:{i}"' if movable[i] else ""
            shafts.append(_arrow(origin, tip, style, half))
            tips.append(_mark(tip, style, half, square=letter == "k", attributes=handle))
            items.append((tip, name, style))
    if not flat:
        caption = _seen(Q.shape[1]) + (
            "" if X is None else "ドラッグできるのは d_k = 2 のときです。"
        )
    elif X is None:
        caption = "● がクエリ、□ がキーです。"
    elif all(movable):
        caption = "● クエリと □ キーは、ドラッグできます。"
    else:
        caption = "埋め込みが 0 のトークンは、原点から動かせません。"
    body = plane.grid() + "".join(shafts + tips) + _labels(items[::-1], plane.size)
    alt = "クエリとキーを矢印で表した図。値は Q と K の表にあります。"
    picture = svg(plane.size, plane.size, alt, body, f'data-window="{plane.low}:{plane.high}"')
    return _figure(picture, caption, "ac-arrows")


def _hull(corners: Sequence[Point]) -> list[Point]:
    """The convex hull, by Andrew's monotone chain."""
    hull: list[Point] = []
    for ordered in (sorted(corners), sorted(corners, reverse=True)):
        chain: list[Point] = []
        for x, y in ordered:
            while len(chain) > 1:
                (ax, ay), (bx, by) = chain[-2:]
                if (bx - ax) * (y - ay) - (by - ay) * (x - ax) > 1e-6:
                    break
                chain.pop()
            chain.append((x, y))
        hull += chain[:-1]
    return hull


def average(
    V: Array, Z: Array, tokens: Sequence[str], queries: Sequence[str], size: int, letter: str = "v"
) -> str:
    """The values, the shape that they span, and each output inside it."""
    values = _flat(V)
    reach = 1.4 if letter == "x" else 2.5
    plane = Plane.around(values, -reach / 5, reach, size)
    corners, outputs = ([plane.pixel(v) for v in vectors] for vectors in (values, _flat(Z)))
    hull = _hull(corners)
    items = [
        (at, name, style)
        for places, names, style in (
            (corners, _names(letter, tokens), "ac-v"),
            (outputs, _names("z", queries), "ac-z"),
        )
        for at, name in zip(places, names, strict=True)
    ]
    body = (
        plane.grid()
        + f'<polygon points="{points(hull)}" class="ac-v ac-hull"/>'
        + "".join(_mark(at, "ac-v", 6, square=True) for at in corners)
        + "".join(_mark(at, "ac-z", 4, square=False) for at in outputs)
        + _labels(items, size)
    )
    caption = f"● z は、□ {letter} が囲む図形の中にあります。"
    if V.shape[1] != 2:
        caption += _seen(V.shape[1])
    elif len(hull) < 3 <= len(values):
        caption += f"いまは {letter} が一直線に並び、図形がつぶれています。"
    return _figure(
        svg(size, size, "重み付き平均の図。" + caption, body),
        caption,
        "ac-average" + " ac-compact" * (size < 200),
    )
