"""Learning: the pronoun's scores and shares, over the curve of the loss."""

import numpy as np

from ...draw.follow import scores_and_shares
from ...draw.pen import Pen, centres
from ...draw.text import fixed
from ...formula import Array
from ...language import tr
from ...maths.scene import Scene


def learning(pen: Pen, scene: Scene, target: int, losses: Array, now: int) -> None:
    count = len(scene.tokens)
    pen.text(centres(count)[target], 0.6, tr("▼ 目標"), bold=True)
    y = pen.words(scene.tokens, 1.3, scene.pronoun, press=False) + 1.5
    y = (
        scores_and_shares(pen, "S", scene.pronoun, y, (tr("クエリとキーの内積"), "softmax"), count)
        + 1.8
    )

    bottom, most = y + 7.5, float(losses.max()) or 1.0
    # The early steps, where most happens, get room.
    xs = (2 + 94 * np.log1p(np.arange(len(losses))) / np.log(len(losses))).tolist()
    ys = (bottom - (bottom - y - 0.3) * losses / most).tolist()
    points = list(zip(xs, ys, strict=True))
    pen.heading(y, tr("目標とのずれ"), tr("損失"), "z")
    pen.line([(2, y), (2, bottom), (98, bottom)], "soft", 0.06)
    pen.line(points, "z", 0.12, 'stroke-opacity="0.35"')
    pen.line([points[min(at, now)] for at in range(len(points))], "z", 0.25)
    pen.dot(points[now], "z")
    for step in (0, 1, 10, 100, len(losses) - 1):
        pen.text(xs[step], bottom + 0.9, str(step), "soft")
    pen.text(98, y + 0.8, tr("横軸は学習のステップ（対数目盛り）"), "soft", "end")
    pen.height = bottom + 1.7
    pen.alt = tr(
        "スコアと重みの棒と、損失のグラフ。ステップ {now} の損失は {value} です。",
        now=now,
        value=fixed(losses[now], 4),
    )
