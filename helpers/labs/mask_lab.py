"""8.10: the causal mask."""

from dataclasses import replace
from functools import partial

from ..book.scenes import book_scene
from ..draw.attention_sheet import attention_sheet
from ..draw.table import Cell
from ..lab.matrix import matrix_lab
from ..lab.parts.quiz import Card, Cards, Goal, Question, weight
from ..lab.parts.toolbar import Preset, Presets
from ..lab.plan import Plan
from ..language import tr
from ..scene import Scene


def _cards(book: Scene) -> list[Card[Scene]]:
    return [
        Question(
            tr("X の魚の行を動かします。Z で変わらないのは、どの行でしょうか。"),
            tr("猫の行です。魚は猫にとって未来ですが、「それ」にとっては過去です。"),
            book.with_entry("X", 1, 3, 2),
            tab="X",
        ),
        Question(
            tr("「因果マスク」を外します。A で変わらないのは、どの行でしょうか。"),
            tr("「それ」の行です。最後のトークンなので、もともと何も隠されていません。"),
            replace(book, causal=False),
        ),
        Goal(
            tr("マスクを付けたまま W_Q だけを動かして、「魚 → 猫」を 0.9 より大きくしてください。"),
            tr("魚が見てよいのは、猫と自分だけです。W_Q の 4 行目は、魚のクエリにだけ入ります。"),
            tr("4 行 1 列を 3 にしました。魚のクエリが、猫のキー (2, 0) のほうへ伸びます。"),
            book.with_entry("W_Q", 3, 0, 3),
            only=["W_Q"],
            measure=weight(1, 0),
            above=0.9,
            tab="W_Q",
        ),
        Goal(
            tr(
                "W_Q、W_K、W_V のどれかを動かして、猫の出力 Z の第 1 成分を 3 より大きくしてください。"
            ),
            tr(
                "猫は自分しか見られないので、重みは何をしても 1 です。重みに関係しない行列はどれでしょうか。"
            ),
            tr(
                "W_V の 1 行 1 列を 3 にしました。先頭の出力は自分のバリューそのものなので、W_Q と W_K は効きません。"
            ),
            book.with_entry("W_V", 0, 0, 3),
            only=["W_Q", "W_K", "W_V"],
            measure=lambda scene: float(scene.steps().Z[0, 0]),
            above=3,
            tab="W_Q",
        ),
    ]


def mask(**example: object) -> Plan[Scene]:
    """Starts with the mask on. Takes the reader's own `tokens` and matrices."""
    book = replace(book_scene(), causal=True)
    later = book.with_entry("X", 2, 2, 3)
    presets = [
        Preset(
            tr("最後のトークンを変える"),
            tr("A と Z で ◤ が付くのは、「それ」の行だけです。"),
            later,
        ),
        Preset(
            tr("同じ変更で、マスクを外す"),
            tr("猫と魚が、未来の「それ」に大きく引っ張られます。"),
            replace(later, causal=False),
        ),
        Preset(
            tr("W_Q を 0 にする"),
            tr("見てよい相手だけで、重みを等分します。"),
            book.with_values(W_Q=0 * book["W_Q"]),
        ),
    ]
    return matrix_lab(
        book,
        partial(attention_sheet, geometry=False, beside="Z"),
        example=example,
        tab="X",
        pick=Cell("A", 1, 2),
        fields=["d_k", "causal"],
        parts=[Presets(presets), Cards(_cards(book))],
    )
