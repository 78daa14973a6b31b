"""The training lab's tables, and its picture: the pronoun's scores and shares over the loss."""

from dataclasses import replace

import numpy as np

from ...draw.attention_sheet import attention_sheet
from ...draw.follow import scores_and_shares
from ...draw.pen import Pen, centres
from ...draw.planes import arrows
from ...draw.sheet import Sheet, View
from ...draw.stages import attention_steps, attention_tables, input_tables
from ...draw.table import Formula, Table
from ...draw.text import clipped, fixed
from ...formula import Array
from ...language import tr
from ...maths.scene import Scene
from .run import Run, scene_of, trained


def _picture(pen: Pen, scene: Scene, target: int, losses: Array, current: int) -> None:
    count = len(scene.tokens)
    pen.text(centres(count)[target], 0.6, tr("▼ 目標"), bold=True)
    y = pen.words(scene.tokens, 1.3, scene.pronoun, press=False) + 1.5
    symbols = (tr("クエリとキーの内積"), "softmax")
    y = scores_and_shares(pen, "S", scene.pronoun, y, symbols, count) + 1.8

    bottom, most = y + 7.5, float(losses.max()) or 1.0
    # The early steps, where most happens, get room.
    xs = (2 + 94 * np.log1p(np.arange(len(losses))) / np.log(len(losses))).tolist()
    ys = (bottom - (bottom - y - 0.3) * losses / most).tolist()
    points = list(zip(xs, ys, strict=True))
    pen.heading(y, tr("目標とのずれ"), tr("損失"), "z")
    pen.line([(2, y), (2, bottom), (98, bottom)], "soft", 0.06)
    pen.line(points, "z", 0.12, 'stroke-opacity="0.35"')
    pen.line([points[min(step, current)] for step in range(len(points))], "z", 0.25)
    pen.dot(points[current], "z")
    for step in (0, 1, 10, 100, len(losses) - 1):
        pen.text(xs[step], bottom + 0.9, str(step), "soft")
    pen.text(98, y + 0.8, tr("横軸は学習のステップ（対数目盛り）"), "soft", "end")
    pen.height = bottom + 1.7
    pen.alt = tr(
        "スコアと重みの棒と、損失のグラフ。ステップ {now} の損失は {value} です。",
        now=current,
        value=fixed(losses[current], 4),
    )


def _window(reaches: Array, step: int) -> tuple[float, float]:
    """Holds the arrows of every step, so that the axes stay still, unless these would be specks."""
    reach = 1.2 * float(min(reaches.max(), 2.5 * reaches[step]))
    return (-reach, reach) if reach > 1e-9 else (-1, 1)


def training_sheet(run: Run, view: View) -> Sheet:
    if run.editing:
        return attention_sheet(scene_of(run), view, divides=False)
    history, reaches = trained(run)
    scene = scene_of(run)
    steps, window = scene.steps(), _window(reaches, run.step)
    tables = attention_tables(steps, scene, divides=False)

    def explained(table: Table) -> Table:
        learned = table.key in ("W_Q", "W_K")
        note = (
            tr("乱数から始めて、{step} ステップ学習した値です。", step=run.step)
            if learned
            else tr("この値は、学習では変えません。")
        )
        return replace(table, title=table.key, explain=lambda i, j: Formula(note=note))

    inputs = [explained(table) for table in input_tables(scene)]
    looker, target = (clipped(scene.tokens[token], 110) for token in (scene.pronoun, run.target))
    headline = tr(
        "{step} ステップ学習して、「{looker}」が「{target}」を見る重みは {value} です（損失 {loss}）",
        step=run.step,
        looker=looker,
        target=target,
        value=fixed(history.weight[run.step], 3),
        loss=fixed(history.loss[run.step], 4),
    )
    if history.loss[-1] > history.loss[0]:
        headline = tr("{headline}。学習率が大きすぎて、損失が下がりません。", headline=headline)
    return Sheet(
        headline,
        lambda pen: _picture(pen, scene, run.target, history.loss, run.step),
        attention_steps({table.key: table for table in inputs} | tables, scene),
        plane=lambda: arrows(steps.Q, steps.K, scene.tokens, scene.pronoun, window=window),
        marks_changes=False,
        unlisted=inputs,
    )
