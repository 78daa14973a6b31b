"""The sheet that most labs share: every table of one attention, with its geometry."""

from collections.abc import Iterable
from dataclasses import replace

from ..language import tr
from ..maths.steps import Steps
from ..scene import Scene
from .flow import STAGES
from .planes import arrows, average
from .sheet import Drawing, Panel, Room, Sheet, View
from .stages import attention_tables, input_tables, strongest
from .svg import token_lines
from .table import Table


def picked_row(scene: Scene, view: View, tables: Iterable[Table]) -> int:
    """The token that looks in the picked cell. If there is none, それ or the last."""
    if any(table.by_query and table.key == view.pick.key for table in tables):
        return min(view.pick.row, len(scene.queries) - 1)
    return scene.pronoun


def room_for(scene: Scene) -> Room:
    count = max(len(scene.tokens), len(scene.queries))
    return "medium" if count <= 4 else "large" if count <= 8 else "huge"


def lines(steps: Steps, scene: Scene, row: int) -> Drawing:
    return Drawing(
        "lines", tr("線"), lambda: token_lines(steps.A, scene.queries, scene.tokens, row)
    )


def averages(steps: Steps, scene: Scene, letter: str = "v") -> Drawing:
    return Drawing(
        "average",
        tr("平均"),
        lambda: average(steps.V, steps.Z, scene.tokens, scene.queries, letter),
    )


def attention_sheet(
    scene: Scene, view: View, *, geometry: bool = True, divides: bool = True, beside: str = "arrows"
) -> Sheet:
    """Without `geometry`, token-to-token lines take the place of the arrows."""
    steps, inputs = scene.steps(), input_tables(scene)
    tables = attention_tables(steps, scene, divides=divides)
    row = picked_row(scene, view, tables.values())
    plane = Drawing(
        "arrows", tr("矢印"), lambda: arrows(steps.Q, steps.K, scene.tokens, steps.X, view.window)
    )
    pictures: list[Panel] = [plane if geometry else lines(steps, scene, row)]
    headline, main = strongest(steps, scene, row), ["A"]
    if view.stage is None:
        pictures.append(averages(steps, scene))
    else:
        asked = STAGES[view.stage]
        order = list(tables)
        for name in order[order.index(asked) :]:
            tables[name] = replace(tables[name], shown=0)
        headline, main = tr("{asked} はどうなるでしょうか。", asked=asked), [tables[asked].key]
        if view.stage:  # the answer to the last question
            main.insert(0, tables[order[order.index(asked) - 1]].key)
        if asked in ("Q", "K", "V"):  # to predict these, the class needs X beside the W
            pictures = [table for table in inputs if table.key == "X"]
        beside = {"QKᵀ": "Q", "Z": "V"}.get(asked, pictures[0].key)
    stages, split = list(tables.values()), max(3, len(tables) - 4)
    return Sheet(
        headline,
        [stages[:split], stages[split:], pictures],
        main=main,
        beside=beside,
        room=room_for(scene),
        unlisted=inputs,
    )
