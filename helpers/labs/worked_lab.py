"""8.6: the whole hand calculation."""

from dataclasses import replace
from functools import partial

from ..book.scenes import book_scene
from ..classroom.problems import problem
from ..draw.attention_sheet import attention_sheet
from ..draw.flow import STAGES
from ..draw.table import Cell
from ..lab.matrix import MatrixModel
from ..lab.model import Preset


def worked(code: str | None = None, **example: object) -> MatrixModel:
    """Every control, and a stepper. Takes the reader's own `tokens` and matrices, or the
    `code` of a worksheet."""
    book = book_scene()
    presets = [
        Preset(
            "「それ」に猫を探させる",
            "クエリを猫のキーに重ねると、出力も猫のバリューに寄ります。",
            book.with_tip("W_Q", 2, (2, 0)),
        ),
        Preset(
            "W_Q を 0 にする",
            "何も探さないと重みは均等になり、どの出力も同じ点になります。",
            book.with_values(W_Q=0 * book["W_Q"]),
        ),
        Preset(
            "バリューを三角形に広げる",
            "A は変わらず、出力 z は三角形の中に収まります。",
            book.with_entry("W_V", 0, 1, 1).with_entry("W_V", 2, 1, -1),
        ),
        Preset(
            "√d_k で割らない", "スコアの差が広がり、重みが尖ります。", replace(book, scale=False)
        ),
    ]
    return MatrixModel(
        "worked",
        "完全な手計算",
        book,
        partial(attention_sheet, beside="Z"),
        example=example,
        start=None if code is None else problem(code),
        tab="W_Q",
        pick=Cell("A", 2, 1),
        fields=["d_k", "scale", "causal"],
        presets=presets,
        stages=STAGES,
    )
