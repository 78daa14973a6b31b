"""8.8: one sentence looking at another."""

from functools import partial

from ..book.scenes import book_scene
from ..draw.attention_sheet import attention_sheet
from ..draw.table import Cell
from ..lab.matrix import MatrixModel
from ..lab.model import Preset


def cross(**example: object) -> MatrixModel:
    """Y (with `query_tokens`) looks at X (with `tokens`). Takes the reader's own."""
    start = book_scene("cross")
    X, Y = start["X"], start["Y"]
    presets = [
        Preset(
            "Y を X と同じ文にする",
            "同じ文を渡すと、8.6 の self-attention と同じ表になります。",
            start.with_example({"Y": X}, None, start.tokens),
        ),
        Preset(
            "Y を 1 トークンにする",
            "A は 1 行になります。列の数は X のトークン数のままです。",
            start.with_example({"Y": Y[1:]}, None, start.query_tokens[1:]),
        ),
        Preset(
            "it の埋め込みだけを変える",
            "K と V、それに cat の行は変わりません。",
            start.with_entry("Y", 1, 2, 2),
        ),
    ]
    return MatrixModel(
        "cross",
        "cross-attention",
        start,
        partial(attention_sheet, geometry=False, beside="lines"),
        example=example,
        tab="Y",
        pick=Cell("A", 1, 1),
        fields=["d_k"],
        presets=presets,
    )
