"""8.2: naive attention."""

import numpy as np

from ..book.scenes import book_scene
from ..draw.attention_sheet import followed
from ..draw.follow import follow_naively
from ..draw.sheet import Sheet, Step, View
from ..draw.stages import factor, input_tables, naive_tables, strongest
from ..draw.table import Cell
from ..labkit.cards import Card, Goal, Question, favourite, weight, whether
from ..labkit.matrix import matrix_lab
from ..labkit.parts.quiz import Cards
from ..labkit.parts.toolbar import Preset, Presets
from ..labkit.spec import LabSpec
from ..language import pgettext, tr
from ..maths.rounding import fixed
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
            tr("Set component 1 of “it” to 0. Will “it” give more weight to cat or to fish?"),
            whether(tr("cat"), tr("fish"), lambda scene: weight(2, 0)(scene) > to_fish(scene)),
            lambda scene: tr(
                "To fish, because “it” has lost what it shared with cat. But at {value}, fish does no better than “it” itself.",
                value=fixed(to_fish(scene), 3),
            ),
            apart,
        ),
        Question(
            tr("Set component 2 of fish to 3. Which word will “it” look at most?"),
            favourite(book, 2),
            lambda scene: tr(
                "Fish now gets {value}, but only because its vector is long. Nothing here works out what a pronoun refers to.",
                value=fixed(to_fish(scene), 3),
            ),
            longer,
        ),
        Question(
            tr("By moving X, can you make the scores “it → fish” and “fish → it” in S differ?"),
            whether(
                pgettext("it is possible", "Yes"),
                pgettext("it is possible", "No"),
                lambda scene: not np.allclose(scene.steps().S, scene.steps().S.T),
            ),
            tr(
                "A dot product is the same in either order, so S is always symmetric. The weights need not be, since each row is divided by its own total."
            ),
            longer,
            only=["X"],
            panel="S",
        ),
        Goal(
            tr("Get the weight “it → fish” above 0.8."),
            tr("The rival is “it” itself. Point fish the same way as “it”, and make fish longer."),
            tr("Component 2 of fish is now 3, and “it” is (0, 1.5, 0, 0)."),
            longer.with_entry("X", 2, 0, 0).with_entry("X", 2, 1, 1.5),
            only=["X"],
            measure=to_fish,
            above=0.8,
        ),
        Goal(
            tr("Get every weight, in every row, below 0.4."),
            tr("Close the gaps between the scores: make the vectors shorter, or more alike."),
            tr(
                "Every component has been multiplied by 0.3. The scores are close together, so the weights are nearly even."
            ),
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
            tr("Make “it” equal to fish"),
            tr("Even as a perfect copy, fish only ties with “it” itself."),
            book.with_values(X=X[[0, 1, 1]]),
        ),
        Preset(
            tr("Triple fish’s vector"),
            tr("A long vector draws weight even if it points only roughly the right way."),
            book.with_values(X=X * [[1], [3], [1]]),
        ),
        Preset(
            tr("Set “it” to 0"),
            tr("Equal scores give equal weights."),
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
