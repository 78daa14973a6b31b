"""8.3: queries, keys and values, before the chapter brings in √d_k."""

from dataclasses import replace
from functools import partial

from ..book.scenes import book_scene
from ..draw.attention_sheet import attention_sheet
from ..draw.table import Cell
from ..draw.text import fixed
from ..labkit.cards import Card, Goal, Question, changes, favourite, weight, whether
from ..labkit.matrix import matrix_lab
from ..labkit.parts.quiz import Cards
from ..labkit.parts.toolbar import Preset, Presets
from ..labkit.spec import LabSpec
from ..language import tr
from ..maths.scene import Scene


def _cards(book: Scene) -> list[Card[Scene]]:
    onto_cat = book.with_tip("W_Q", 2, (2, 0))
    narrow = replace(book, d_k=1)
    to_cat = weight(2, 0)
    return [
        Question(
            tr(
                "オレンジの丸の中のクエリ ● を、猫のキー □ までドラッグします。「それ」はどの語を見るでしょうか。"
            ),
            favourite(book, 2),
            tr(
                "クエリと向きの合うキーが勝ちます。「それ」のキーも猫と同じ向きですが、長さが半分なので負けます。"
            ),
            onto_cat,
            only=["W_Q"],
            ring=["tip:W_Q:2"],
            view="picture",
        ),
        Question(
            tr("W_V のスライダーを、どれか動かします。注目の取り分は変わるでしょうか。"),
            changes(lambda scene: scene.steps().A, book),
            tr(
                "変わるのは、渡す中身と新しいベクトルだけです。誰を見るかは、バリューとは無関係に決まります。"
            ),
            book.with_entry("W_V", 0, 0, 2),
            only=["W_V"],
            view="picture",
        ),
        Question(
            tr("d_k を 1 にします。「それ」は、まだ魚を見つけられるでしょうか。"),
            whether(
                tr("見つける"),
                tr("見つけられない"),
                lambda scene: weight(2, 1)(scene) > to_cat(scene),
            ),
            tr(
                "見つけられません。「それ」のクエリは第 1 成分が 0 なので、スコアが全部 0 になり、重みは {value} ずつです。",
                value=fixed(to_cat(narrow), 3),
            ),
            narrow,
        ),
        Goal(
            tr("W_K だけを動かして、「それ → 猫」を 0.8 より大きくしてください。"),
            tr("「それ」のクエリは (0, 2) なので、効くのはキーの第 2 成分だけです。"),
            tr(
                "2 列目の 3 行目を 3 に、4 行目を −1 にしました。猫のキーは (2, 2) に、魚のキーは (0, 0) になります。"
            ),
            book.with_entry("W_K", 2, 1, 3).with_entry("W_K", 3, 1, -1),
            only=["W_K"],
            measure=to_cat,
            above=0.8,
        ),
        Goal(
            tr("W_V だけを動かして、「それ」の出力 Z の第 1 成分を 2 より大きくしてください。"),
            tr(
                "「それ」が受け取るのは、ほとんどが魚のバリューです。魚の埋め込みは、W_V の何行目を使うでしょうか。"
            ),
            tr("4 行 1 列を 3 にしました。重みは同じまま、魚が渡す中身が変わります。"),
            book.with_entry("W_V", 3, 0, 3),
            only=["W_V"],
            measure=lambda scene: float(scene.steps().Z[2, 0]),
            above=2,
        ),
    ]


def qkv(**example: object) -> LabSpec[Scene]:
    """Sliders for X, the three W and d_k. Takes the reader's own `tokens` and matrices."""
    book = replace(book_scene(), scale=False)
    presets = [
        Preset(
            tr("クエリをキーと同じにする"),
            tr("スコアが対称に戻り、「それ」は魚を選べなくなります。"),
            book.with_values(W_Q=book["W_K"]),
        ),
        Preset(
            tr("「それ」に猫を探させる"),
            tr("クエリを猫のキーに重ねました。埋め込みは変えていません。"),
            book.with_tip("W_Q", 2, (2, 0)),
        ),
        Preset(
            tr("バリューだけを変える"),
            tr("◤ が付くのは V と Z だけです。A は変わりません。"),
            book.with_entry("W_V", 0, 1, 1).with_entry("W_V", 2, 1, -1),
        ),
    ]
    return matrix_lab(
        book,
        partial(attention_sheet, divides=False),
        example=example,
        tab="W_Q",
        pick=Cell("Q", 2, 1),
        fields=["d_k"],
        parts=[Presets(presets), Cards(_cards(book))],
    )
