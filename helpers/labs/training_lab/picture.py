"""The training lab's tables, and its picture: the query, keys and shares over the loss."""

from dataclasses import replace

from ...draw.attention_sheet import attention_sheet
from ...draw.axes import Axes, numbered
from ...draw.follow import cells_of_row, shares_row, strip_width
from ...draw.pen import ROW, Pen, centres, reach_of
from ...draw.sheet import Sheet, View
from ...draw.stages import attention_steps, attention_tables, input_tables
from ...draw.table import Formula, Table
from ...draw.text import clipped
from ...formula import Array
from ...language import tr
from ...maths.rounding import fixed
from ...maths.scene import Scene
from .run import STEPS, Run, scene_of, trained

_PITCH = 3.6  # em, from one row to the next


def _loss_chart(pen: Pen, y: float, losses: Array, current: int) -> None:
    """The line is drawn as far as the training has come."""
    most = reach_of(float(losses.max()), 2)
    axes = Axes(numbered(*range(0, STEPS + 1, 50)), numbered(0, most / 2, most), y + 1.3, 6)
    pen.text(0, y, tr("Distance from the target (loss)"), "z", "start", bold=True)
    pen.height = axes.draw(pen, tr("training steps"))
    points = list(map(axes.place, range(len(losses)), losses.tolist()))
    pen.line(points, "z", 0.1, 'stroke-opacity="0.35" stroke-dasharray="3 3"')
    pen.line([points[min(step, current)] for step in range(len(points))], "z", 0.25)
    pen.dot(points[current], "z")


def _picture(pen: Pen, scene: Scene, target: int, losses: Array, current: int) -> None:
    count, row = len(scene.tokens), scene.pronoun
    places, width = centres(count), strip_width(count, scene.d_k)
    pen.text(min(max(places[target], 9), 91), 0.6, tr("▼ target"), bold=True)
    y = pen.words(scene.tokens, 1.3, row, press=False) + 1.6
    pen.heading(y, tr("The learned query"), "Q", "q")
    pen.strip("Q", row, places[row], y, width, "q")
    y += _PITCH
    pen.heading(y, tr("The learned keys"), "K", "k")
    for j, x in enumerate(places):
        pen.strip("K", j, x, y, width, "k")
    y += _PITCH
    shares_row(pen, cells_of_row(pen, "A", row), y, "softmax", count)
    _loss_chart(pen, y + ROW + 1.3, losses, current)
    pen.alt = tr(
        "The query, the keys, the shares and a graph of the loss. At step {now} the loss is {value}.",
        now=current,
        value=fixed(losses[current], 4),
    )


def training_sheet(run: Run, view: View) -> Sheet:
    if run.editing:
        return attention_sheet(scene_of(run), view, divides=False)
    history = trained(run)
    scene = scene_of(run)
    tables = attention_tables(scene.steps(), scene, divides=False)

    def explained(table: Table) -> Table:
        learned = table.key in ("W_Q", "W_K")
        note = (
            tr(
                "This began as a random number, and has been trained up to step {step}.",
                step=run.step,
            )
            if learned
            else tr("Training does not change this value.")
        )
        return replace(table, title=table.key, explain=lambda i, j: Formula(note=note))

    inputs = [explained(table) for table in input_tables(scene)]
    looker, target = (clipped(scene.tokens[token], 110) for token in (scene.pronoun, run.target))
    headline = tr(
        "Training step {step}: “{looker}” gives “{target}” a weight of {value} (loss {loss})",
        step=run.step,
        looker=looker,
        target=target,
        value=fixed(history.weight[run.step], 3),
        loss=fixed(history.loss[run.step], 4),
    )
    if history.loss[-1] > history.loss[0]:
        headline = tr(
            "{headline}. The learning rate is too large for the loss to fall.", headline=headline
        )
    return Sheet(
        headline,
        lambda pen: _picture(pen, scene, run.target, history.loss, run.step),
        attention_steps({table.key: table for table in inputs} | tables, scene),
        marks_changes=False,
        unlisted=inputs,
    )
