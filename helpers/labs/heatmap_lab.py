"""8.7: the weights as a heat map and as lines."""

from dataclasses import replace

from ..book.scenes import book_scene
from ..draw.attention_sheet import lines, picked_row, room_for
from ..draw.sheet import Sheet, View
from ..draw.stages import attention_tables, input_tables, strongest
from ..draw.table import Cell
from ..lab.matrix import matrix_lab
from ..lab.parts.quiz import Card, Cards, Goal, Question, weight
from ..lab.parts.toolbar import Preset, Presets
from ..lab.plan import Plan
from ..language import tr
from ..scene import Scene


def _sheet(scene: Scene, view: View) -> Sheet:
    steps = scene.steps()
    tables = attention_tables(steps, scene)
    heat = replace(
        tables["A"],
        title=tr("A（行が見る側、列が見られる側）"),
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


def _cards(book: Scene) -> list[Card[Scene]]:
    return [
        Question(
            tr("プリセットで、W_Q を 3 倍にします。魚の行は、1 マスだけが濃くなるでしょうか。"),
            tr("なりません。魚の行は猫と魚のスコアが同点なので、何倍しても 2 マスで分け合います。"),
            book.with_values(W_Q=3 * book["W_Q"]),
            tab="W_Q",
        ),
        Question(
            tr("1 つの行を、全部濃くできるでしょうか。1 つの列ならどうでしょうか。"),
            tr(
                "行は、合計が 1 なので無理です。列ならできます。たとえば W_K の 4 行目を (3, 3) にすると、全員が魚を見ます。"
            ),
            book.with_entry("W_K", 3, 0, 3).with_entry("W_K", 3, 1, 3),
            tab="W_K",
        ),
        Goal(
            tr("W_Q だけを動かして同点をくずし、「魚 → 魚」を 0.8 より大きくしてください。"),
            tr("W_Q の 4 行目は、魚のクエリにだけ入ります。魚のキーは (0, 2) です。"),
            tr("4 行 2 列を 2 にしました。魚のクエリが、魚のキーのほうへ傾きます。"),
            book.with_entry("W_Q", 3, 1, 2),
            only=["W_Q"],
            measure=weight(1, 1),
            above=0.8,
            tab="W_Q",
        ),
        Goal(
            tr("W_K だけを動かして、猫の列のいちばん薄いマスを 0.8 より濃くしてください。"),
            tr("W_K の 3 行目は猫のキーだけを、4 行目は魚のキーだけを動かします。"),
            tr(
                "3 行目を (3, 3) に、4 行 2 列を −1 にしました。どのクエリから見ても、猫のキーが 1 位です。"
            ),
            book.with_entry("W_K", 2, 0, 3).with_entry("W_K", 2, 1, 3).with_entry("W_K", 3, 1, -1),
            only=["W_K"],
            measure=lambda scene: float(scene.steps().A[:, 0].min()),
            above=0.8,
            tab="W_K",
        ),
    ]


def heatmap(**example: object) -> Plan[Scene]:
    """Sliders for X, W_Q, W_K and d_k. Takes the reader's own `tokens` and matrices."""
    book = book_scene()
    presets = [
        Preset(
            tr("くっきりさせる（W_Q を 3 倍）"),
            tr("濃いマスはより濃く、薄いマスはより薄くなります。"),
            book.with_values(W_Q=3 * book["W_Q"]),
        ),
        Preset(
            tr("のっぺりさせる（W_Q を 0 に）"),
            tr("スコアに差がないと、どのマスも同じ濃さです。"),
            book.with_values(W_Q=0 * book["W_Q"]),
        ),
        Preset(
            tr("順位を逆にする（W_Q を −1 倍）"),
            tr("いちばん濃かったマスが、いちばん薄くなります。"),
            book.with_values(W_Q=-book["W_Q"]),
        ),
    ]
    return matrix_lab(
        book,
        _sheet,
        example=example,
        tab="W_Q",
        tabs=["X", "W_Q", "W_K"],
        pick=Cell("A", 2, 1),
        fields=["d_k"],
        parts=[Presets(presets), Cards(_cards(book))],
    )
