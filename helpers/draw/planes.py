"""Vectors in the plane: queries and keys as arrows, values and outputs as points."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from html import escape

from ..formula import Array
from ..language import prose, tr
from .labels import labels
from .palette import word_colour
from .svg import label, line, points, svg
from .text import clipped

Point = tuple[float, float]


def side(count: int) -> int:
    """Of the square for this many tokens. More of them need more room for their names."""
    return 170 if count <= 4 else 260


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
        x, y = (min(max(at, 0), self.size) * (self.high - self.low) / self.size for at in (x, y))
        return round(self.low + x, 1), round(self.high - y, 1)

    def grid(self) -> str:
        step = 2 ** max(0, math.ceil(math.log2((self.high - self.low) / 8)))
        scale = tr("1 目盛り = {step:g}", step=step)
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


def _flat(vectors: Array) -> list[Point]:
    return [(row[0], row[1] if len(row) > 1 else 0.0) for row in vectors.tolist()]


def _names(letter: str, tokens: Sequence[str]) -> list[str]:
    return [f"{letter} {clipped(token, 66)}" for token in tokens]


def _mark(at: Point, style: str, half: float, *, square: bool, attributes: str = "") -> str:
    """With `attributes` it is a handle, with a ring, and room round it for a finger."""
    shape = (
        f'<rect x="{-half}" y="{-half}" width="{2 * half}" height="{2 * half}" class="ac-hollow"/>'
        if square
        else f'<circle r="{half}" class="ac-dot"/>'
    )
    ring = (
        '<circle r="24" fill="transparent"/><circle r="17" class="ac-ring"/>' if attributes else ""
    )
    return f'<g transform="translate({at[0]:.1f} {at[1]:.1f})" class="{style}" {attributes}>{ring}{shape}</g>'


def _arrow(start: Point, tip: Point, style: str, gap: float) -> str:
    """The head stops `gap` short of the tip, where the handle is."""
    share = max(1 - gap / (math.dist(start, tip) or 1), 0)
    x, y = (a + (b - a) * share for a, b in zip(start, tip, strict=True))
    return line(*start, x, y, f"{style} ac-arrow" if share else style)


def _figure(picture: str, caption: str) -> str:
    return f'<div class="ac-plane">{picture}<div class="ac-caption ac-note">{escape(caption)}</div></div>'


def _seen(width: int) -> str:
    return (
        tr("1 次元なので横軸だけです。")
        if width == 1
        else tr("{width} 成分のうち最初の 2 つです。", width=width)
    )


def arrows(
    Q: Array,
    K: Array,
    tokens: Sequence[str],
    row: int,
    X: Array | None = None,
    window: tuple[float, float] | None = None,
) -> str:
    """One word's query (solid, round tip) and the keys (dashed, square tip). With X, tips can be dragged."""
    queries, keys = _flat(Q), _flat(K)
    size = side(len(tokens))
    plane = Plane(*window, size) if window else Plane.around([queries[row], *keys], -1.5, 3, size)
    flat = Q.shape[1] == 2
    movable = [flat and X is not None and bool(X[i].any()) for i in range(len(tokens))]
    origin = plane.place((0, 0))
    shafts, tips, items = [], [], []
    for letter, matrix, vectors, half in (("k", "W_K", keys, 9), ("q", "W_Q", queries, 6)):
        for i, name in enumerate(_names(letter, tokens)):
            if letter == "q" and i != row:
                continue
            tip, style = plane.place(vectors[i]), f"ac-{letter}"
            handle = grip = ""
            if movable[i]:
                x, y = vectors[i]
                grip = f'data-grip="{matrix}:{i}"'
                said = tr(
                    "{name} の先端 ({x:z.1f}, {y:z.1f})。矢印キーで動かせます。",
                    name=name,
                    x=x,
                    y=y,
                )
                handle = f'data-drag="{matrix}:{i}" tabindex="0" role="button" aria-label="{escape(said)}"'
            shafts.append(_arrow(origin, tip, style, half))
            tips.append(_mark(tip, style, half, square=letter == "k", attributes=handle))
            items.append((tip, name, style, grip))
    if not flat:
        caption = prose(
            _seen(Q.shape[1]), "" if X is None else tr("ドラッグできるのは d_k = 2 のときです。")
        )
    elif X is None:
        caption = tr("● がクエリ、□ がキーです。")
    elif all(movable):
        caption = tr("クエリ ● とキー □ は、ドラッグできます。")
    else:
        caption = tr("埋め込みが 0 のトークンは、原点から動かせません。")
    body = plane.grid() + "".join(shafts + tips) + labels(items[::-1], plane.size)
    alt = tr("クエリとキーを矢印で表した図。値は Q と K の表にあります。")
    picture = svg(plane.size, plane.size, alt, body, f'data-window="{plane.low}:{plane.high}"')
    return _figure(picture, caption)


WORD_PLANE = Plane(-1.7, 2.3, 200)


def _word_arrow(vector: Point, colour: str) -> str:
    x, y = tip = WORD_PLANE.place(vector)
    turn = f"translate({x:.1f} {y:.1f})rotate({-math.degrees(math.atan2(*vector[::-1])):.0f})"
    head = f'<path d="M2 0l-12 -6v12z" transform="{turn}" class="ac-dot"/>'
    return f"<g {colour}>{line(*WORD_PLANE.place((0, 0)), *tip, 'ac-arrow')}{head}</g>"


def word_arrows(X: Array, tokens: Sequence[str], control: str, query: Array | None = None) -> str:
    """Each word as an arrow in its colour, and the last one's tip as the `control`.

    With a `query`, its tip is the control, and the words' arrows are their keys.
    """
    plane, vectors, names = WORD_PLANE, _flat(X), list(tokens)
    colours, styles = [f'color="{word_colour(at)}"' for at in range(len(X))], ["", ""]
    if query is not None:
        keys = (tr("{word}のキー", word=name) for name in names)
        vectors, names = [*vectors, *_flat(query[None])], [*keys, tr("クエリ q")]
        colours, styles = [*['class="ac-k"'] * len(X), 'class="ac-q"'], ["ac-k", "ac-q"]
    body = plane.grid() + "".join(map(_word_arrow, vectors, colours))
    for vector, name in zip(vectors[:-1], names, strict=False):
        (x, y), right = plane.place(vector), vector[0] > 0
        place = (x - 8, y + 28) if right else (x - 6, y - 8)
        body += label(*place, name, "start" if right else "middle", f"{styles[0]} ac-halo")
    (x, y), tip = vectors[-1], plane.place(vectors[-1])
    said = tr(
        "{name} の先端 ({x:z.1f}, {y:z.1f})。矢印キーで動かせます。", name=names[-1], x=x, y=y
    )
    handle = f'data-drag="{control}" data-ring tabindex="0" role="button" aria-label="{said}"'
    body += _mark(tip, "", 0, square=False, attributes=handle)
    above = min(max(tip[0], 28), plane.size - 28), tip[1] - 23 if tip[1] > 36 else tip[1] + 32
    body += label(*above, names[-1], "middle", f"{styles[1]} ac-halo", f'data-grip="{control}"')
    picture = svg(plane.size, plane.size, tr("語を矢印で表した図"), body)
    return f'<div class="ac-plane">{picture}</div>'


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


def average(V: Array, Z: Array, tokens: Sequence[str], queries: Sequence[str], letter: str) -> str:
    """The values, the shape that they span, and each output inside it."""
    values, size = _flat(V), side(len(tokens))
    reach = 1.4 if letter == "x" else 2.5
    plane = Plane.around(values, -reach / 5, reach, size)
    corners, outputs = ([plane.place(v) for v in vectors] for vectors in (values, _flat(Z)))
    hull = _hull(corners)
    items = [
        (at, name, style, "")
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
        + labels(items, size)
    )
    caption = tr("● z は、□ {letter} が囲む図形の中にあります。", letter=letter)
    if V.shape[1] != 2:
        caption = prose(caption, _seen(V.shape[1]))
    elif len(hull) < 3 <= len(values):
        caption = prose(
            caption, tr("いまは {letter} が一直線に並び、図形がつぶれています。", letter=letter)
        )
    return _figure(svg(size, size, prose(tr("重み付き平均の図。"), caption), body), caption)
