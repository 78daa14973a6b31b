"""Vectors in the plane: queries and keys as arrows, values and outputs as points."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from html import escape
from itertools import pairwise

from ..formula import Array
from ..language import N_, prose, tr
from .labels import Label, labels
from .svg import label, line, points, svg
from .text import clipped

Point = tuple[float, float]
SIDE = 230  # in the plane's units, where text is 13 high
_FEW = 4  # with more words than this, names are short


@dataclass(frozen=True)
class Plane:
    """A square of `size` units that shows from `low` to `high` on both axes."""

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

    def place(self, vector: Point) -> Point:
        unit = self.size / (self.high - self.low)
        return (vector[0] - self.low) * unit, (self.high - vector[1]) * unit

    def vector(self, x: float, y: float) -> Point:
        """The point under the pointer, kept inside the square, to one decimal."""
        x, y = (
            min(max(unit, 0), self.size) * (self.high - self.low) / self.size for unit in (x, y)
        )
        return round(self.low + x, 1), round(self.high - y, 1)

    @property
    def axes(self) -> list[tuple[Point, Point]]:
        x, y = self.place((0, 0))
        return [((x, 0), (x, self.size)), ((0, y), (self.size, y))]

    def grid(self) -> str:
        step = 2 ** max(0, math.ceil(math.log2((self.high - self.low) / 8)))
        scale = tr("Grid step: {step:g}", step=step)
        return self._lines(step) + label(self.size - 3, self.size - 4, scale, "end", "ac-soft")

    @lru_cache(maxsize=16)  # noqa: B019  (planes are small values)
    def _lines(self, step: int) -> str:
        x0, y0 = self.place((0, 0))
        ticks = [
            n * step for n in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        ]
        lines = "".join(
            "M{0:.1f} 0V{2}M0 {1:.1f}H{2}".format(*self.place((t, t)), self.size) for t in ticks
        )
        return (
            f'<rect width="{self.size}" height="{self.size}" class="ac-grid"/>'
            f'<path d="{lines}" class="ac-grid"/>'
            f'<path d="M{x0:.1f} 0V{self.size}M0 {y0:.1f}H{self.size}" class="ac-axis"/>'
        )


def as_points(vectors: Array) -> list[Point]:
    """The first two components of each vector."""
    return [(row[0], row[1] if len(row) > 1 else 0.0) for row in vectors.tolist()]


def _names(phrase: str, tokens: Sequence[str]) -> list[str]:
    """`phrase` is a message with a blank for the word. Many words leave no room for it."""
    short = [clipped(token, 66) for token in tokens]
    return [tr(phrase, word=word) for word in short] if len(tokens) <= _FEW else short


def marker(place: Point, style: str, half: float, *, square: bool, attributes: str = "") -> str:
    """A dot or a square. With `attributes` it is a handle, with a ring and room for a finger."""
    shape = (
        f'<rect x="{-half}" y="{-half}" width="{2 * half}" height="{2 * half}" class="ac-hollow"/>'
        if square
        else f'<circle r="{half}" class="ac-dot"/>'
    )
    ring = (
        '<circle r="24" fill="transparent"/><circle r="17" class="ac-ring"/>' if attributes else ""
    )
    return f'<g transform="translate({place[0]:.1f} {place[1]:.1f})" class="{style}" {attributes}>{ring}{shape}</g>'


def _arrow(start: Point, tip: Point, style: str, gap: float) -> str:
    """The head stops `gap` short of the tip, where the handle is."""
    share = max(1 - gap / (math.dist(start, tip) or 1), 0)
    x, y = (a + (b - a) * share for a, b in zip(start, tip, strict=True))
    return line(*start, x, y, f"{style} ac-arrow" if share else style)


def _figure(picture: str, caption: str) -> str:
    return f'<div class="ac-plane">{picture}<div class="ac-caption ac-note">{escape(caption)}</div></div>'


def _note_on_width(width: int) -> str:
    return (
        tr("With one dimension, there is only one axis.")
        if width == 1
        else tr("Showing the first 2 of {width} components.", width=width)
    )


def arrows(
    Q: Array,
    K: Array,
    tokens: Sequence[str],
    row: int,
    X: Array,
    window: tuple[float, float] | None,
    axes: Sequence[str],
    suffix: str = "",  # of the matrices' names: "2" for the second head
) -> str:
    """One word's query (a round tip) and the keys (square tips), which can be dragged."""
    queries, keys = as_points(Q), as_points(K)
    plane = Plane(*window, SIDE) if window else Plane.around([queries[row], *keys], -1.5, 3, SIDE)
    flat = Q.shape[1] == 2
    movable = [flat and bool(X[i].any()) for i in range(len(tokens))]
    origin = plane.place((0, 0))
    shafts, tips, items = [], [], []
    for letter, matrix, vectors, half, phrase in (
        ("k", f"W_K{suffix}", keys, 9, N_("key of “{word}”")),
        ("q", f"W_Q{suffix}", queries, 6, N_("query of “{word}”")),
    ):
        for i, name in enumerate(_names(phrase, tokens)):
            if letter == "q" and i != row:
                continue
            tip, style = plane.place(vectors[i]), f"ac-{letter}"
            handle = grip = ""
            if movable[i]:
                x, y = vectors[i]
                grip = f'data-grip="{matrix}:{i}"'
                alt = tr(
                    "The tip of {name}, at ({x:z.1f}, {y:z.1f}). The arrow keys move it.",
                    name=name,
                    x=x,
                    y=y,
                )
                handle = f'data-drag="{matrix}:{i}" tabindex="0" role="button" aria-label="{escape(alt)}"'
            shafts.append(_arrow(origin, tip, style, half))
            tips.append(marker(tip, style, half, square=letter == "k", attributes=handle))
            items.append(Label(tip, name, style, grip))
    if not flat:
        caption = prose(
            _note_on_width(Q.shape[1]),
            tr("You can drag them when d_k = 2."),
        )
    elif axes:
        caption = tr("Across: {across}. Up: {up}.", across=axes[0], up=axes[1])
    elif all(movable):
        caption = tr("Drag the ● or a □.")
    else:
        caption = tr("A token whose embedding is 0 stays at the origin.")
    lines = [*plane.axes, *((origin, item.point) for item in items)]
    body = plane.grid() + "".join(shafts + tips) + labels(items[::-1], plane.size, lines)
    alt = tr("Queries and keys drawn as arrows. The numbers are in tables Q and K.")
    picture = svg(plane.size, plane.size, alt, body, f'data-window="{plane.low}:{plane.high}"')
    return _figure(picture, caption)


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


def average(V: Array, Z: Array, tokens: Sequence[str], queries: Sequence[str]) -> str:
    """The values, the shape that they span, and each output inside it."""
    values = as_points(V)
    plane = Plane.around(values, -1, 3, SIDE)
    corners = [plane.place(value) for value in values]
    outputs = [plane.place(output) for output in as_points(Z)]
    hull = _hull(corners)
    items = [
        *(
            Label(place, name, "ac-v")
            for place, name in zip(corners, _names(N_("value of “{word}”"), tokens), strict=True)
        ),
        *(
            Label(place, name, "ac-z")
            for place, name in zip(outputs, _names(N_("The new “{word}”"), queries), strict=True)
        ),
    ]
    body = (
        plane.grid()
        + f'<polygon points="{points(hull)}" class="ac-v ac-hull"/>'
        + "".join(marker(place, "ac-v", 6, square=True) for place in corners)
        + "".join(marker(place, "ac-z", 4, square=False) for place in outputs)
        + labels(items, SIDE, [*plane.axes, *pairwise([*hull, *hull[:1]])])
    )
    caption = tr("The new vector ● is a blend of the values □, so it always lies between them.")
    if V.shape[1] != 2:
        caption = prose(caption, _note_on_width(V.shape[1]))
    return _figure(
        svg(SIDE, SIDE, prose(tr("A picture of the weighted averages."), caption), body), caption
    )
