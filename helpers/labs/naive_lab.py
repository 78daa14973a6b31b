"""8.2: naive attention."""

from ..book.scenes import book_scene
from ..draw.attention_sheet import averages, lines, picked_row, room_for
from ..draw.sheet import Sheet, View
from ..draw.stages import input_tables, naive_tables, strongest
from ..draw.table import Cell
from ..lab.matrix import MatrixModel
from ..lab.model import Preset
from ..maths.scene import Scene


def _sheet(scene: Scene, view: View) -> Sheet:
    steps = scene.steps()
    tables = naive_tables(steps, scene)
    row = picked_row(scene, view, tables)
    return Sheet(
        strongest(steps, scene, row),
        [tables, [lines(steps, scene, row), averages(steps, scene, "x")]],
        beside="S",
        room=room_for(scene),
        unlisted=input_tables(scene),
    )


def naive(**example: object) -> MatrixModel:
    """Sliders for X. Takes the reader's own `tokens` and `X`."""
    book = book_scene("naive")
    X = book["X"]
    presets = [
        Preset(
            "「それ」を魚と同じにする",
            "そっくりにしても、魚への重みは自分への重みと並ぶだけです。",
            book.with_values(X=X[[0, 1, 1]]),
        ),
        Preset(
            "魚のベクトルを 3 倍にする",
            "長いベクトルは、向きが少し合うだけで重みを集めます。",
            book.with_values(X=X * [[1], [3], [1]]),
        ),
        Preset(
            "「それ」を 0 にする",
            "スコアが横並びだと、重みは均等になります。",
            book.with_values(X=X * [[1], [1], [0]]),
        ),
    ]
    return MatrixModel(
        "naive",
        "素朴な attention",
        book,
        _sheet,
        example=example,
        tab="X",
        pick=Cell("S", 2, 1),
        presets=presets,
    )
