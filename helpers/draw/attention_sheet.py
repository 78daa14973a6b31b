"""The sheet that most labs share: one word followed, every table of one attention, and its geometry."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ..figures.flow import STAGES
from ..language import tr
from ..maths.scene import Scene
from ..maths.steps import Steps
from .follow import follow
from .planes import arrows, average
from .sheet import Sheet, View
from .stages import attention_steps, attention_tables, input_tables, strongest


def followed(scene: Scene, view: View) -> int:
    return view.word if 0 <= view.word < len(scene.queries) else scene.pronoun


def averages(steps: Steps, scene: Scene, row: int, letter: str = "v") -> Callable[[], str]:
    return lambda: average(steps.V, steps.Z[[row]], scene.tokens, [scene.queries[row]], letter)


def attention_sheet(
    scene: Scene, view: View, *, geometry: bool = True, divides: bool = True
) -> Sheet:
    """With `geometry`, a plane shows what the open matrix moves: the arrows, or the values."""
    steps, inputs, row = scene.steps(), input_tables(scene), followed(scene, view)
    tables = attention_tables(steps, scene, divides=divides)
    headline, main = strongest(steps, scene, row), "A"
    plane = (
        averages(steps, scene, row)
        if view.tab == "W_V"
        else partial(arrows, steps.Q, steps.K, scene.tokens, row, steps.X, view.window)
    )
    if view.stage is not None:
        asked, order = STAGES[view.stage], list(tables)
        for name in order[order.index(asked) :]:
            tables[name] = replace(tables[name], shown=0)
        headline, main = tr("{asked} はどうなるでしょうか。", asked=asked), tables[asked].key
    return Sheet(
        headline,
        lambda pen: follow(pen, scene, steps, row),
        attention_steps({it.key: it for it in inputs} | tables, scene),
        main=main,
        plane=plane if geometry and view.stage is None else None,
        unlisted=inputs,
    )
