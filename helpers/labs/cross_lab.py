"""8.8: one sentence looking at another."""

from dataclasses import replace

from ..book.scenes import book_scene
from ..draw.attention_sheet import attention_sheet
from ..draw.sheet import Sheet, View
from ..draw.table import Cell
from ..draw.text import fixed
from ..labkit.cards import Card, Goal, Question, changes, favourite, weight
from ..labkit.matrix import matrix_lab
from ..labkit.parts.quiz import Cards
from ..labkit.parts.toolbar import Preset, Presets
from ..labkit.spec import LabSpec
from ..language import tr
from ..maths.scene import Scene


def _sheet(scene: Scene, view: View) -> Sheet:
    sheet = attention_sheet(scene, view, geometry=False)
    return replace(
        sheet, headline=tr("{finding}。訳文の語が、原文を見ています", finding=sheet.headline)
    )


def _cards(book: Scene) -> list[Card[Scene]]:
    longer, to_fish = book.with_entry("X", 1, 3, 3), weight(1, 1)
    return [
        Question(
            tr("訳文の it の第 3 成分を 2 にします。it はどの語をいちばん見るでしょうか。"),
            favourite(book, 1),
            tr(
                "it のクエリだけが変わり、相手が魚から猫に移ります。キーとバリューは原文から作るので、そのままです。"
            ),
            book.with_entry("Y", 1, 2, 2),
        ),
        Question(
            tr("X の魚の第 4 成分を 3 にします。Q は変わるでしょうか。"),
            changes(lambda scene: scene.steps().Q, book),
            tr(
                "変わりません。X から作るのは K と V だけです。魚のキーが長くなるので、「it → 魚」は {value} に上がります。",
                value=fixed(to_fish(longer), 3),
            ),
            longer,
        ),
        Goal(
            tr("訳文 Y だけを動かして、「cat → 魚」を 0.8 より大きくしてください。"),
            tr("魚を見ている it の埋め込みをまねて、もっと長くします。"),
            tr(
                "cat を (0, 3, 0, 0) にしました。クエリが (0, 3) になり、魚のキーと向きがそろいます。"
            ),
            book.with_entry("Y", 0, 1, 3).with_entry("Y", 0, 2, 0),
            only=["Y"],
            measure=weight(0, 1),
            above=0.8,
            word=0,
        ),
        Goal(
            tr("原文 X だけを動かして、「it → それ」を 0.6 より大きくしてください。"),
            tr("it のクエリは上向きです。「それ」のキーの第 2 成分を、魚より大きくします。"),
            tr("「それ」の第 4 成分を 3 にしました。キーが (1, 3) になります。"),
            book.with_entry("X", 2, 3, 3),
            only=["X"],
            measure=weight(1, 2),
            above=0.6,
        ),
    ]


def cross(**example: object) -> LabSpec[Scene]:
    """Y (with `query_tokens`) looks at X (with `tokens`). Takes the reader's own."""
    book = book_scene("cross")
    X, Y = book["X"], book["Y"]
    presets = [
        Preset(
            tr("Y を X と同じ文にする"),
            tr("同じ文を渡すと、8.6 の self-attention と同じ表になります。"),
            book.with_example({"Y": X}, None, book.tokens),
        ),
        Preset(
            tr("Y を 1 トークンにする"),
            tr("A は 1 行になります。列の数は X のトークン数のままです。"),
            book.with_example({"Y": Y[1:]}, None, book.query_tokens[1:]),
        ),
        Preset(
            tr("it の埋め込みだけを変える"),
            tr("K と V、それに cat の行は変わりません。"),
            book.with_entry("Y", 1, 2, 2),
        ),
    ]
    return matrix_lab(
        book,
        _sheet,
        example=example,
        tab="Y",
        pick=Cell("A", 1, 1),
        fields=["d_k"],
        parts=[Presets(presets), Cards(_cards(book))],
    )
