"""The sheet that most labs share: every table of one attention, with its geometry."""

from dataclasses import replace

from ..maths.scene import Scene
from .flow import STAGES
from .planes import arrows, average
from .sheet import Sheet, View
from .stages import attention_tables, input_tables, strongest
from .svg import token_lines
from .table import Table


def picked_row(view: View, count: int) -> int:
    """The query that the reader has picked; otherwise the last."""
    if (
        view.pick
        and view.pick.key.rstrip("2") in ("Q", "QK", "S", "SM", "A", "Z")
        and view.pick.row < count
    ):
        return view.pick.row
    return count - 1


def attention_sheet(scene: Scene, view: View, *, geometry: bool = True) -> Sheet:
    """Without `geometry`, token-to-token lines take the place of the arrows."""
    steps = scene.steps()
    tables = attention_tables(steps, scene)
    hidden = () if view.stage is None else STAGES[view.stage :]
    for name, table in tables.items():
        if name.removesuffix("+M") in hidden:
            tables[name] = replace(table, shown=0)
    queries, inputs = scene.query_tokens or scene.tokens, input_tables(scene)
    row, crowded = picked_row(view, len(queries)), len(scene.tokens) > 4
    aside: Table | str
    if not geometry:
        aside = token_lines(steps.A, queries, scene.tokens, row)
    elif "V" in hidden:  # to predict Q, K or V, the class needs X beside the W
        aside = replace(next(table for table in inputs if table.key == "X"), style="")
    else:
        aside = arrows(steps.Q, steps.K, scene.tokens, steps.X, view.window)
    size = 220 if scene.d_k <= 3 and len(queries) <= 3 else 160
    plane = "" if hidden else average(steps.V, steps.Z, scene.tokens, queries, size)
    names = (("Q", "K", "V"), ("QKᵀ", "S", "S+M"))
    rows = [[tables[name] for name in line if name in tables] for line in names]
    headline = f"{hidden[0]} はどうなるでしょうか。" if hidden else strongest(steps, scene, row)
    return Sheet(headline, [*rows, [tables["A"], tables["Z"], plane]], aside, inputs, crowded)
