"""8.3: queries, keys and values, before the chapter brings in √d_k."""

from dataclasses import replace
from functools import partial

from ..book.scenes import book_scene
from ..draw.attention_sheet import attention_sheet
from ..draw.table import Cell
from ..lab.matrix import MatrixModel
from ..lab.model import Preset


def qkv(**example: object) -> MatrixModel:
    """Sliders for X, the three W and d_k. Takes the reader's own `tokens` and matrices."""
    book = replace(book_scene(), scale=False)
    presets = [
        Preset(
            "W_Q を W_K と同じにする",
            "スコアが対称に戻り、「それ」は魚を選べなくなります。",
            book.with_values(W_Q=book["W_K"]),
        ),
        Preset(
            "「それ」に猫を探させる",
            "クエリを猫のキーに重ねました。埋め込みは変えていません。",
            book.with_tip("W_Q", 2, (2, 0)),
        ),
        Preset(
            "W_V だけを変える",
            "◤ が付くのは V と Z だけです。A は変わりません。",
            book.with_entry("W_V", 0, 1, 1).with_entry("W_V", 2, 1, -1),
        ),
    ]
    return MatrixModel(
        "qkv",
        "Q・K・V",
        book,
        partial(attention_sheet, divides=False),
        example=example,
        tab="W_Q",
        pick=Cell("Q", 2, 1),
        fields=["d_k"],
        presets=presets,
    )
