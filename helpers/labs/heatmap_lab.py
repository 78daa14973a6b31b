"""8.7: the weights as a heat map and as lines."""

from dataclasses import replace

from ..book.scenes import book_scene
from ..draw.attention_sheet import picked_row
from ..draw.sheet import Sheet, View
from ..draw.stages import attention_tables, input_tables, strongest
from ..draw.svg import token_lines
from ..maths.scene import Scene
from .kit.lab import Preset
from .kit.matrix_lab import MatrixLab


def _sheet(scene: Scene, view: View) -> Sheet:
    steps, tokens = scene.steps(), scene.tokens
    tables = attention_tables(steps, scene)
    heat = replace(
        tables["A"], title="A（行が見る側、列が見られる側）", style="ac-large" * (len(tokens) <= 6)
    )
    row = picked_row(view, len(tokens))
    lines = token_lines(steps.A, tokens, tokens, row, (290, 165))
    scores = [tables[name] for name in ("QKᵀ", "S", "S+M") if name in tables]
    return Sheet(
        strongest(steps, scene, row),
        [[heat, lines], scores, [tables["Q"], tables["K"]]],
        "",
        input_tables(scene),
    )


def heatmap(**example: object) -> MatrixLab:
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
    return MatrixLab(
        "ヒートマップ",
        book,
        _sheet,
        example=example,
        tab="W_Q",
        tabs=["X", "W_Q", "W_K"],
        pick=("A", 2, 1),
        fields=["d_k"],
        presets=presets,
    )
