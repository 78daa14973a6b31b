"""8.7: the weights as a heat map and as lines."""

from dataclasses import replace

from ..book.scenes import book_scene
from ..draw.attention_sheet import lines, picked_row, room_for
from ..draw.sheet import Sheet, View
from ..draw.stages import attention_tables, input_tables, strongest
from ..draw.table import Cell
from ..lab.matrix import MatrixModel
from ..lab.model import Preset
from ..maths.scene import Scene


def _sheet(scene: Scene, view: View) -> Sheet:
    steps = scene.steps()
    tables = attention_tables(steps, scene)
    heat = replace(
        tables["A"],
        title="A（行が見る側、列が見られる側）",
        size="large" if len(scene.tokens) <= 6 else "normal",
    )
    row = picked_row(scene, view, tables.values())
    return Sheet(
        strongest(steps, scene, row),
        [
            [heat, lines(steps, scene, row)],
            [tables["QKᵀ"], tables["S"]],
            [tables["Q"], tables["K"]],
        ],
        beside="lines",
        room=room_for(scene),
        unlisted=input_tables(scene),
    )


def heatmap(**example: object) -> MatrixModel:
    """Sliders for X, W_Q, W_K and d_k. Takes the reader's own `tokens` and matrices."""
    book = book_scene()
    presets = [
        Preset(
            "くっきりさせる（W_Q を 3 倍）",
            "濃いマスはより濃く、薄いマスはより薄くなります。",
            book.with_values(W_Q=3 * book["W_Q"]),
        ),
        Preset(
            "のっぺりさせる（W_Q を 0 に）",
            "スコアに差がないと、どのマスも同じ濃さです。",
            book.with_values(W_Q=0 * book["W_Q"]),
        ),
        Preset(
            "順位を逆にする（W_Q を −1 倍）",
            "いちばん濃かったマスが、いちばん薄くなります。",
            book.with_values(W_Q=-book["W_Q"]),
        ),
    ]
    return MatrixModel(
        "heatmap",
        "ヒートマップ",
        book,
        _sheet,
        example=example,
        tab="W_Q",
        tabs=["X", "W_Q", "W_K"],
        pick=Cell("A", 2, 1),
        fields=["d_k"],
        presets=presets,
    )
