"""8.7: the weights as a heat map."""

from dataclasses import replace

from ..book.scenes import book_scene
from ..draw.attention_sheet import attention_sheet, followed
from ..draw.sheet import Sheet, View
from ..draw.table import Cell
from ..draw.weights_grid import weights_grid
from ..labkit.cards import Card, Goal, Question, among, weight, whether
from ..labkit.matrix import matrix_lab
from ..labkit.parts.quiz import Cards
from ..labkit.parts.toolbar import Preset, Presets
from ..labkit.spec import LabSpec
from ..language import tr
from ..maths.scene import Scene


def _sheet(scene: Scene, view: View) -> Sheet:
    sheet, row = attention_sheet(scene, view, geometry=False), followed(scene, view)
    steps = [step for step in sheet.steps if step.result.key not in ("V", "Z")]
    return replace(sheet, picture=lambda pen: weights_grid(pen, row), steps=steps, idle={})


def _cards(book: Scene) -> list[Card[Scene]]:
    return [
        Question(
            tr("W_K の 4 行目を (3, 3) にします。魚の列は、どうなるでしょうか。"),
            among(
                {tr("全部濃くなる"): 3, tr("1 マスだけ濃い"): 1},
                lambda scene: (scene.steps().A[:, 1] > 0.9).sum(),
            ),
            tr("全員が魚を見ます。列は全部濃くなれますが、行は合計が 1 なので、そうはなりません。"),
            book.with_entry("W_K", 3, 0, 3).with_entry("W_K", 3, 1, 3),
            view="picture",
        ),
        Question(
            tr("プリセットで、クエリを 3 倍にします。魚の行は、1 マスだけが濃くなるでしょうか。"),
            whether(tr("なる"), tr("ならない"), lambda scene: scene.steps().A[1].max() > 0.6),
            tr("なりません。魚の行は猫と魚のスコアが同点なので、何倍しても 2 マスで分け合います。"),
            book.with_values(W_Q=3 * book["W_Q"]),
            ring=["preset"],
            word=1,
        ),
        Goal(
            tr("W_Q だけを動かして同点をくずし、「魚 → 魚」を 0.8 より大きくしてください。"),
            tr("W_Q の 4 行目は、魚のクエリにだけ入ります。魚のキーは (0, 2) です。"),
            tr("4 行 2 列を 2 にしました。魚のクエリが、魚のキーのほうへ傾きます。"),
            book.with_entry("W_Q", 3, 1, 2),
            only=["W_Q"],
            measure=weight(1, 1),
            above=0.8,
            word=1,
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
        ),
    ]


def heatmap(**example: object) -> LabSpec[Scene]:
    """Sliders for X, W_Q, W_K and d_k. Takes the reader's own `tokens` and matrices."""
    book = book_scene()
    presets = [
        Preset(
            tr("くっきりさせる（クエリを 3 倍）"),
            tr("濃いマスはより濃く、薄いマスはより薄くなります。"),
            book.with_values(W_Q=3 * book["W_Q"]),
        ),
        Preset(
            tr("のっぺりさせる（クエリを 0 に）"),
            tr("スコアに差がないと、どのマスも同じ濃さです。"),
            book.with_values(W_Q=0 * book["W_Q"]),
        ),
        Preset(
            tr("順位を逆にする（クエリを −1 倍）"),
            tr("いちばん濃かったマスが、いちばん薄くなります。"),
            book.with_values(W_Q=-book["W_Q"]),
        ),
    ]
    return matrix_lab(
        book,
        _sheet,
        example=example,
        tab="W_K",
        tabs=["X", "W_Q", "W_K"],
        pick=Cell("A", 2, 1),
        fields=["d_k"],
        parts=[Presets(presets), Cards(_cards(book))],
    )
