"""8.10: the causal mask."""

from dataclasses import replace

import numpy as np

from ..book.scenes import book_scene
from ..draw.attention_sheet import attention_sheet, followed
from ..draw.sheet import Idle, Sheet, View
from ..draw.stages import most_seen
from ..draw.table import Cell
from ..draw.text import clipped
from ..draw.weights_grid import weights_grid
from ..labkit.cards import Card, Goal, Question, among, trend, weight
from ..labkit.matrix import matrix_lab
from ..labkit.parts.quiz import Cards
from ..labkit.parts.toolbar import Preset, Presets
from ..labkit.spec import LabSpec
from ..language import tr
from ..maths.rounding import fixed
from ..maths.scene import Scene


def _idle(scene: Scene) -> dict[str, Idle]:
    X = scene["X"]
    idle = {
        "W_V": Idle(
            range(X.shape[1]), tr("W_V does not change the weights. It changes Z, under “Tables”.")
        )
    }
    if scene.causal:
        only_first = (X[1:] == 0).all(axis=0).nonzero()[0].tolist()
        reason = tr(
            "The faded sliders affect only the first word, which can see nothing but itself."
        )
        idle["W_Q"] = Idle(only_first, reason)
    return idle


def _sheet(scene: Scene, view: View) -> Sheet:
    sheet, row = attention_sheet(scene, view, geometry=False), followed(scene, view)
    headline = sheet.headline
    if scene.causal and row < len(scene.tokens) - 1:
        word, later = (clipped(token, 110) for token in scene.tokens[row : row + 2])
        headline = tr(
            "“{word}” cannot see ahead to “{later}”, and looks at {seen}",
            word=word,
            later=later,
            seen=most_seen(sheet.tables["A"].values[row], scene, row),
        )
    return replace(
        sheet,
        headline=headline,
        picture=lambda pen: weights_grid(pen, row, causal=scene.causal),
        idle=_idle(scene),
    )


def _cards(book: Scene) -> list[Card[Scene]]:
    unmasked = replace(book, causal=False)
    return [
        Question(
            tr("Turn off “Causal mask”. What happens to the weight “fish → cat”?"),
            trend(weight(1, 0), book),
            tr(
                "It falls to {value}. Under the mask, the cat and the fish split the share of “it”, which lies in the future.",
                value=fixed(weight(1, 0)(unmasked), 3),
            ),
            unmasked,
            word=1,
        ),
        Question(
            tr("Move the fish’s row of X. Which word’s new vector in Z stays the same?"),
            among(
                {token: [row] for row, token in enumerate(book.tokens)},
                lambda scene: (
                    np.isclose(scene.steps().Z, book.steps().Z).all(axis=1).nonzero()[0].tolist()
                ),
            ),
            tr("Cat’s. Fish comes after cat, so cat cannot see it, but “it” can."),
            book.with_entry("X", 1, 3, 2),
            only=["X:1"],
            panel="Z",
        ),
        Goal(
            tr("Keeping the mask on and using only W_Q, get “fish → cat” above 0.9."),
            tr("Fish may look only at cat and at itself. Row 4 of W_Q goes only into its query."),
            tr("Row 4, column 1 is now 3. Fish’s query stretches towards cat’s key, (2, 0)."),
            book.with_entry("W_Q", 3, 0, 3),
            only=["W_Q"],
            measure=weight(1, 0),
            above=0.9,
            word=1,
        ),
        Goal(
            tr("Using W_Q, W_K or W_V, get component 1 of cat’s row of Z above 3."),
            tr(
                "Cat can see only itself, so its weight is always 1. Which matrix plays no part in the weights?"
            ),
            tr(
                "Row 1, column 1 of W_V is now 3. The first token’s output is just its own value, so W_Q and W_K have no effect."
            ),
            book.with_entry("W_V", 0, 0, 3),
            only=["W_Q", "W_K", "W_V"],
            measure=lambda scene: float(scene.steps().Z[0, 0]),
            above=3,
            panel="Z",
            word=0,
        ),
    ]


def mask(**example: object) -> LabSpec[Scene]:
    """Starts with the mask on. Takes the reader's own `tokens` and matrices."""
    book = replace(book_scene(), causal=True)
    later = book.with_entry("X", 2, 2, 3)
    presets = [
        Preset(
            tr("Change the last token"),
            tr("Only the row of “it” changes, since the earlier words cannot see it."),
            later,
        ),
        Preset(
            tr("The same, without the mask"),
            tr("Cat and fish are pulled strongly towards “it”, which is in their future."),
            replace(later, causal=False),
        ),
        Preset(
            tr("Set the queries to 0"),
            tr("Each token shares its weight equally among those that it may see."),
            book.with_values(W_Q=0 * book["W_Q"]),
        ),
    ]
    return matrix_lab(
        book,
        _sheet,
        example=example,
        tab="W_Q",
        pick=Cell("A", 1, 0),
        fields=["d_k", "causal"],
        parts=[Presets(presets), Cards(_cards(book))],
    )
