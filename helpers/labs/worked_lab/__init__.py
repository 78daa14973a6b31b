"""8.6: the whole hand calculation."""

from dataclasses import replace

from ...book.scenes import book_scene
from ...classroom.problems import problem
from ...draw.attention_sheet import attention_sheet, followed
from ...draw.sheet import Sheet, View
from ...draw.table import Cell
from ...labkit.cards import Card, Goal, Question, changes, trend, weight
from ...labkit.matrix import matrix_lab
from ...labkit.parts.by_hand import ByHand
from ...labkit.parts.quiz import Cards
from ...labkit.parts.toolbar import Preset, Presets
from ...labkit.spec import LabSpec
from ...language import tr
from ...maths.rounding import fixed
from ...maths.scene import Scene
from .picture import whole_flow

_MOST = 4  # words, or components of a key: with more, four whole tables would not fit on a screen


def _sheet(scene: Scene, view: View) -> Sheet:
    sheet = attention_sheet(scene, view, geometry=False)
    if max(len(scene.tokens), scene.d_k) > _MOST:
        return sheet
    return replace(sheet, picture=lambda pen: whole_flow(pen, scene, followed(scene, view)))


def _cards(book: Scene) -> list[Card[Scene]]:
    shorter = book.with_entry("W_Q", 0, 1, 0)
    plain = replace(book, scale=False)
    to_fish = weight(2, 1)
    return [
        Question(
            tr(
                "In row 1, column 2 of W_Q, turn the 1 into a 0. What happens to the weight “it → fish”?"
            ),
            trend(to_fish, book),
            lambda scene: tr(
                "It falls to {value}. The query of “it” gets shorter, which narrows the gaps between its scores.",
                value=fixed(to_fish(scene), 3),
            ),
            shorter,
        ),
        Question(
            tr("Move row 3 of W_Q. Does the row of “it” in A change?"),
            changes(lambda scene: scene.steps().A[2], book),
            tr("Component 3 of the embedding of “it” is 0, so row 3 of W_Q is multiplied by 0."),
            book.with_entry("W_Q", 2, 1, 3),
            only=["W_Q:2"],
            panel="A",
        ),
        Question(
            tr("Turn off “Divide by √d_k”. What happens to the weight “it → fish”?"),
            trend(to_fish, book),
            tr(
                "Up, to {value}. The gaps between the scores widen, so softmax is sharper.",
                value=fixed(to_fish(plain), 3),
            ),
            plain,
        ),
        Goal(
            tr("Using only W_Q, get “it → cat” above 0.8."),
            tr("The query of “it” is row 1 plus row 2 of W_Q. Stretch it along cat’s key, (2, 0)."),
            tr("Rows 1 and 2 are now (1.5, 0), which makes the query (3, 0)."),
            book.with_tip("W_Q", 2, (3, 0)),
            only=["W_Q"],
            measure=weight(2, 0),
            above=0.8,
        ),
        Goal(
            tr("Using only W_K, get “it → it” above 0.8."),
            tr(
                "Row 2 of W_K goes into the keys of both fish and “it”. Row 4 can cancel it for fish."
            ),
            tr("In column 2, row 2 is now 3 and row 4 is −3. Only the key of “it” points up."),
            book.with_entry("W_K", 1, 1, 3).with_entry("W_K", 3, 1, -3),
            only=["W_K"],
            measure=weight(2, 2),
            above=0.8,
        ),
    ]


def worked(code: str | None = None, **example: object) -> LabSpec[Scene]:
    """The flow from X to Z, and a form to work it out in.

    Takes the reader's own `tokens` and matrices, or the `code` of a worksheet.
    """
    book = book_scene()
    presets = [
        Preset(
            tr("Point “it” at cat"),
            tr("With the query on cat’s key, the output moves towards cat’s value."),
            book.with_tip("W_Q", 2, (2, 0)),
        ),
        Preset(
            tr("Set the queries to 0"),
            tr(
                "With nothing to search for, the weights are equal, and so every word gets the same output."
            ),
            book.with_values(W_Q=0 * book["W_Q"]),
        ),
        Preset(
            tr("Do not divide by √d_k"),
            tr("The gaps between the scores widen, and the weights sharpen."),
            replace(book, scale=False),
        ),
    ]
    return matrix_lab(
        book,
        _sheet,
        example=example,
        start=None if code is None else problem(code),
        tab="W_Q",
        pick=Cell("A", 2, 1),
        fields=["d_k", "scale", "causal"],
        parts=[Presets(presets), Cards(_cards(book)), ByHand()],
    )
