"""8.9: two heads, Concat and W_O."""

from dataclasses import replace

import numpy as np

from ..book.scenes import book_scene
from ..draw.attention_sheet import picked_row
from ..draw.sheet import Sheet, View
from ..draw.stages import attention_tables, input_tables, strongest
from ..draw.svg import token_lines
from ..draw.table import Cell, Formula, Table
from ..draw.trace import product
from ..maths.scene import Scene
from .kit.lab import Preset
from .kit.matrix_lab import MatrixLab


def _sheet(scene: Scene, view: View) -> Sheet:
    result, tokens = scene.multi_head(), scene.tokens
    heads = [
        {
            name: replace(table, title=f"ヘッド {number} の {name}")
            for name, table in attention_tables(steps, scene, key).items()
        }
        for number, (steps, key) in enumerate(zip(result.heads, ("", "2"), strict=True), 1)
    ]
    width = result.heads[0].Z.shape[1]

    def joined(i: int, j: int) -> Formula:
        number, source, on = (
            (1, Cell("Z", i, j), scene.head_1)
            if j < width
            else (2, Cell("Z2", i, j - width), scene.head_2)
        )
        if on:
            return Formula([[source]], f"ヘッド {number} の出力を、そのまま並べます。")
        return Formula([[source, "×0"]], f"ヘッド {number} はオフなので、0 にします。")

    concat = Table("Concat", "Concat", result.concat, tokens, places=3, symbol="c", explain=joined)
    mix = product("Concat", "W_O", result.concat.shape[1], "Concat の行と W_O の列の内積です。")
    output = Table(
        "output",
        "出力 = Concat W_O",
        result.output,
        tokens,
        places=3,
        symbol="o",
        explain=mix,
        style="ac-z",
    )
    second = view.focus.endswith("2")  # the early tables are those of the head last touched
    near, (one, two) = heads[second], heads
    rows = [
        [near["Q"], near["K"], near["V"], near["QKᵀ"]]
        if scene.d_k <= 2
        else [near["Q"], near["K"]],
        [near["S"], one["A"], two["A"]],
        [one["Z"], two["Z"], concat],
        [output] if scene.d_k <= 2 else [output, near["V"], near["QKᵀ"]],
    ]
    row = picked_row(view, len(tokens))
    lines = token_lines(result.heads[second].A, tokens, tokens, row)
    aside = f'<div class="ac-title">ヘッド {second + 1} の重み</div>{lines}'
    headline = " ／ ".join(
        f"ヘッド {at + 1}: {strongest(result.heads[at], scene, row) if on else 'オフ'}"
        for at, on in enumerate((scene.head_1, scene.head_2))
    )
    return Sheet(headline, rows, aside, [*input_tables(scene), *one.values(), *two.values()])


def heads(**example: object) -> MatrixLab:
    """Head 2's matrices are W_Q2, W_K2 and W_V2. Takes the reader's own `tokens` and matrices."""
    book = book_scene("heads")
    presets = [
        Preset(
            "W_O を単位行列にする",
            "混ぜないので、出力は Concat と同じになります。",
            book.with_values(W_O=np.eye(4)),
        ),
        Preset(
            "ヘッド 2 を止める",
            "出力には、ヘッド 1 の分だけが残ります。",
            replace(book, head_2=False),
        ),
        Preset(
            "2 つのヘッドを同じにする",
            "同じ表が 2 回並ぶだけで、新しい情報は増えません。",
            book.with_values(W_Q2=book["W_Q"], W_K2=book["W_K"], W_V2=book["W_V"]),
        ),
    ]
    return MatrixLab(
        "2 つのヘッド",
        book,
        _sheet,
        example=example,
        tab="W_O",
        pick=("output", 2, 0),
        fields=["head_1", "head_2"],
        presets=presets,
    )
