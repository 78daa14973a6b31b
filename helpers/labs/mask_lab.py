"""8.10: the causal mask."""

from dataclasses import replace
from functools import partial

from ..book.scenes import book_scene
from ..draw.attention_sheet import attention_sheet
from ..draw.table import Cell
from ..lab.matrix import MatrixModel
from ..lab.model import Preset


def mask(**example: object) -> MatrixModel:
    """Starts with the mask on. Takes the reader's own `tokens` and matrices."""
    book = replace(book_scene(), causal=True)
    later = book.with_entry("X", 2, 2, 3)
    presets = [
        Preset("最後のトークンを変える", "A と Z で ◤ が付くのは、「それ」の行だけです。", later),
        Preset(
            "同じ変更で、マスクを外す",
            "猫と魚が、未来の「それ」に大きく引っ張られます。",
            replace(later, causal=False),
        ),
        Preset(
            "W_Q を 0 にする",
            "見てよい相手だけで、重みを等分します。",
            book.with_values(W_Q=0 * book["W_Q"]),
        ),
    ]
    return MatrixModel(
        "mask",
        "因果マスク",
        book,
        partial(attention_sheet, geometry=False, beside="Z"),
        example=example,
        tab="X",
        pick=Cell("A", 1, 2),
        fields=["d_k", "causal"],
        presets=presets,
    )
