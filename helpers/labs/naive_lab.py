"""8.2: naive attention."""

import numpy as np

from ..book.scenes import book_scene
from ..draw.attention_sheet import followed
from ..draw.follow import follow_naively
from ..draw.sheet import Sheet, Step, View
from ..draw.stages import factor, input_tables, naive_tables, strongest
from ..draw.table import Cell
from ..draw.text import fixed
from ..labkit.cards import Card, Goal, Question, favourite, weight, whether
from ..labkit.matrix import matrix_lab
from ..labkit.parts.quiz import Cards
from ..labkit.parts.toolbar import Preset, Presets
from ..labkit.spec import LabSpec
from ..language import tr
from ..maths.scene import Scene


def _sheet(scene: Scene, view: View) -> Sheet:
    steps, row = scene.steps(), followed(scene, view)
    (X,) = input_tables(scene)
    S, A, Z = naive_tables(steps, scene)
    return Sheet(
        strongest(steps, scene, row),
        lambda pen: follow_naively(pen, scene, row),
        [
            Step(S, factor(X), factor(X), turned=True),
            Step(A, S, arrow="softmax"),
            Step(Z, A, factor(X)),
        ],
        unlisted=[X],
    )


def _cards(book: Scene) -> list[Card[Scene]]:
    apart = book.with_entry("X", 2, 0, 0)
    longer = book.with_entry("X", 1, 1, 3)
    to_fish = weight(2, 1)
    return [
        Question(
            tr(
                "「それ」の第 1 成分を 0 にします。猫への重みと魚への重みは、どちらが大きくなるでしょうか。"
            ),
            whether(tr("猫"), tr("魚"), lambda scene: weight(2, 0)(scene) > to_fish(scene)),
            tr(
                "魚です。猫との内積が 0 になるからです。ただし魚への重みは {value} で、自分への重みと並ぶだけです。",
                value=fixed(to_fish(apart), 3),
            ),
            apart,
        ),
        Question(
            tr("魚の第 2 成分を 3 にします。「それ」はどの語をいちばん見るでしょうか。"),
            favourite(book, 2),
            tr(
                "魚（{value}）に変わります。長いベクトルが得をしただけで、照応を見つける仕組みができたわけではありません。",
                value=fixed(to_fish(longer), 3),
            ),
            longer,
        ),
        Question(
            tr("X を動かして、スコア S の「それ → 魚」と「魚 → それ」を違う値にできるでしょうか。"),
            whether(
                tr("できる"),
                tr("できない"),
                lambda scene: not np.allclose(scene.steps().S, scene.steps().S.T),
            ),
            tr(
                "内積は順番によらないので、S はいつも対称です。重みは行ごとに割るので、対称とは限りません。"
            ),
            longer,
            only=["X"],
            panel="S",
        ),
        Goal(
            tr("「それ → 魚」の重みを、0.8 より大きくしてください。"),
            tr("ライバルは「それ」自身です。魚を「それ」と同じ向きにして、もっと長くします。"),
            tr("魚の第 2 成分を 3 に、「それ」を (0, 1.5, 0, 0) にしました。"),
            longer.with_entry("X", 2, 0, 0).with_entry("X", 2, 1, 1.5),
            only=["X"],
            measure=to_fish,
            above=0.8,
        ),
        Goal(
            tr("どの語から見ても、重みがすべて 0.4 より小さくなるようにしてください。"),
            tr("スコアの差をなくします。ベクトルを短くするか、そろえてみましょう。"),
            tr("どの成分も 0.3 倍にしました。スコアが横並びに近づき、重みは均等に近づきます。"),
            book.with_values(X=0.3 * book["X"]),
            only=["X"],
            measure=lambda scene: float(scene.steps().A.max()),
            below=0.4,
            panel="A",
        ),
    ]


def naive(**example: object) -> LabSpec[Scene]:
    """Sliders for X. Takes the reader's own `tokens` and `X`."""
    book = book_scene("naive")
    X = book["X"]
    presets = [
        Preset(
            tr("「それ」を魚と同じにする"),
            tr("そっくりにしても、魚への重みは自分への重みと並ぶだけです。"),
            book.with_values(X=X[[0, 1, 1]]),
        ),
        Preset(
            tr("魚のベクトルを 3 倍にする"),
            tr("長いベクトルは、向きが少し合うだけで重みを集めます。"),
            book.with_values(X=X * [[1], [3], [1]]),
        ),
        Preset(
            tr("「それ」を 0 にする"),
            tr("スコアが横並びだと、重みは均等になります。"),
            book.with_values(X=X * [[1], [1], [0]]),
        ),
    ]
    return matrix_lab(
        book,
        _sheet,
        example=example,
        tab="X",
        pick=Cell("S", 2, 1),
        parts=[Presets(presets), Cards(_cards(book))],
    )
