"""8.3: queries, keys and values, before the chapter brings in √d_k."""

from dataclasses import replace
from functools import partial

import numpy as np

from ..book.scenes import book_scene
from ..draw.attention_sheet import attention_sheet
from ..draw.sheet import Sheet, View
from ..draw.table import Cell
from ..labkit.cards import Card, Goal, Question, changes, favourite, weight, whether
from ..labkit.matrix import matrix_lab
from ..labkit.parts.quiz import Cards
from ..labkit.parts.toolbar import Preset, Presets
from ..labkit.spec import LabSpec
from ..language import pgettext, tr
from ..maths.rounding import fixed
from ..maths.scene import Scene


def _sheet(book: Scene, scene: Scene, view: View) -> Sheet:
    """The axes take their meaning from the keys, so they keep their names while those are the book's."""
    kept = {"X": book["X"], "W_K": book["W_K"][:, : scene.d_k]}
    has_book_keys = all(np.array_equal(scene[name], values) for name, values in kept.items())
    names = [tr("eater"), tr("food")][: scene.d_k]
    axes = names if has_book_keys and scene.tokens == book.tokens else []
    return attention_sheet(scene, view, divides=False, axes=axes if scene.d_k <= 4 else None)


def _cards(book: Scene) -> list[Card[Scene]]:
    onto_cat = book.with_tip("W_Q", 2, (2, 0))
    narrow = replace(book, d_k=1)
    to_cat = weight(2, 0)
    return [
        Question(
            tr(
                "Drag the query, the ● in the orange ring, onto cat’s key □. Which word will “it” look at?"
            ),
            favourite(book, 2),
            tr(
                "The key that points the same way as the query wins. The key of “it” points that way too, but is only half as long."
            ),
            onto_cat,
            only=["W_Q"],
            ring=["tip:W_Q:2"],
            view="picture",
        ),
        Question(
            tr(
                "Move any slider of W_V, the matrix that makes the values. Do the shares of attention change?"
            ),
            changes(lambda scene: scene.steps().A, book),
            tr(
                "Only the values change, and with them the new vector. They play no part in where a word looks."
            ),
            book.with_entry("W_V", 0, 0, 2),
            only=["W_V"],
            view="picture",
        ),
        Question(
            tr(
                "Each query and key has d_k numbers. Set d_k to 1, which leaves only “eater”. Can “it” still find fish?"
            ),
            whether(
                pgettext("it finds it", "Yes"),
                pgettext("it finds it", "No"),
                lambda scene: weight(2, 1)(scene) > to_cat(scene),
            ),
            tr(
                "Only the query’s first component is left, and that is 0. So every score is 0, and every weight is {value}.",
                value=fixed(to_cat(narrow), 3),
            ),
            narrow,
        ),
        Goal(
            tr("Using only W_K, get “it → cat” above 0.8."),
            tr("The query of “it” is (0, 2), so only the second component of a key counts."),
            tr(
                "In column 2, row 3 is now 3 and row 4 is −1. Cat’s key becomes (2, 2), and fish’s (0, 0)."
            ),
            book.with_entry("W_K", 2, 1, 3).with_entry("W_K", 3, 1, -1),
            only=["W_K"],
            measure=to_cat,
            above=0.8,
        ),
        Goal(
            tr("Using only W_V, get component 1 of the new “it” above 2."),
            tr(
                "Most of what “it” receives is fish’s value. Which rows of W_V does fish’s embedding use?"
            ),
            tr(
                "Row 4, column 1 is now 3. The weights are the same, but fish hands over something else."
            ),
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
            tr("Make the queries equal the keys"),
            tr("The scores are symmetric again, and “it” can no longer pick fish."),
            book.with_values(W_Q=book["W_K"]),
        ),
        Preset(
            tr("Point “it” at cat"),
            tr("The query now lies on cat’s key. The embeddings have not changed."),
            book.with_tip("W_Q", 2, (2, 0)),
        ),
        Preset(
            tr("Change only the values"),
            tr("The values and the new vector change, but the shares do not."),
            book.with_entry("W_V", 0, 1, 1).with_entry("W_V", 2, 1, -1),
        ),
    ]
    return matrix_lab(
        book,
        partial(_sheet, book),
        example=example,
        tab="W_Q",
        pick=Cell("Q", 2, 1),
        fields=["d_k"],
        parts=[Presets(presets), Cards(_cards(book))],
    )
