"""The sheet that most labs share: one word followed, every table of one attention, and its geometry."""

from collections.abc import Sequence
from functools import partial

from ..language import tr
from ..maths.scene import Scene
from .follow import follow
from .planes import arrows, average
from .sheet import Idle, Sheet, View
from .stages import attention_steps, attention_tables, input_tables, strongest
from .text import clipped


def followed(scene: Scene, view: View) -> int:
    return view.word if 0 <= view.word < len(scene.queries) else scene.pronoun


def idle_for_query(scene: Scene, row: int) -> Idle:
    """The rows of W_Q that this word multiplies by 0."""
    embedding = scene["Y" if scene.query_tokens else "X"][row]
    reason = tr(
        "The faded sliders do nothing for “{word}”, which multiplies them by 0.",
        word=clipped(scene.queries[row], 80),
    )
    return Idle((embedding == 0).nonzero()[0].tolist(), reason)


def attention_sheet(
    scene: Scene,
    view: View,
    *,
    geometry: bool = True,
    divides: bool = True,
    axes: Sequence[str] | None = None,
) -> Sheet:
    """With `geometry`, a plane shows what the open matrix moves: the arrows, or the values.

    `axes` is as in `follow`.
    """
    steps = scene.steps()
    row = followed(scene, view)
    inputs = input_tables(scene)
    tables = attention_tables(steps, scene, divides=divides)
    plane = partial(arrows, steps.Q, steps.K, scene.tokens, row, steps.X, view.window, axes or ())
    if view.tab == "W_V":
        plane = partial(average, steps.V, steps.Z[[row]], scene.tokens, [scene.queries[row]])
    return Sheet(
        strongest(steps, scene, row),
        lambda pen: follow(pen, scene, steps, row, axes),
        attention_steps({table.key: table for table in inputs} | tables, scene),
        plane=plane if geometry else None,
        idle={"W_Q": idle_for_query(scene, row)},
        unlisted=inputs,
    )
