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
from ..language import pgettext, tr
from ..maths.scene import Scene


def _sheet(scene: Scene, view: View) -> Sheet:
    sheet, row = attention_sheet(scene, view, geometry=False), followed(scene, view)
    steps = [step for step in sheet.steps if step.result.key not in ("V", "Z")]
    return replace(sheet, picture=lambda pen: weights_grid(pen, row), steps=steps, idle={})


def _cards(book: Scene) -> list[Card[Scene]]:
    return [
        Question(
            tr("Set row 4 of W_K to (3, 3). What happens to the fish column?"),
            among(
                {tr("All its cells grow"): 3, tr("Just one grows"): 1},
                lambda scene: (scene.steps().A[:, 1] > 0.9).sum(),
            ),
            tr(
                "Every word now looks at fish. A whole column can be near 1, but a whole row cannot, since it adds up to 1."
            ),
            book.with_entry("W_K", 3, 0, 3).with_entry("W_K", 3, 1, 3),
            view="picture",
        ),
        Question(
            tr(
                "Choose the preset that triples the queries. Will just one cell stand out in fish’s row?"
            ),
            whether(
                pgettext("it becomes so", "Yes"),
                pgettext("it becomes so", "No"),
                lambda scene: scene.steps().A[1].max() > 0.6,
            ),
            tr(
                "In fish’s row, cat and fish are tied, so they split the weight however much you scale it."
            ),
            book.with_values(W_Q=3 * book["W_Q"]),
            ring=["preset"],
            word=1,
        ),
        Goal(
            tr("Using only W_Q, break the tie and get “fish → fish” above 0.8."),
            tr("Row 4 of W_Q goes only into fish’s query. Fish’s key is (0, 2)."),
            tr("Row 4, column 2 is now 2. Fish’s query leans towards its own key."),
            book.with_entry("W_Q", 3, 1, 2),
            only=["W_Q"],
            measure=weight(1, 1),
            above=0.8,
            word=1,
        ),
        Goal(
            tr("Using only W_K, get every cell in the cat column above 0.8."),
            tr("Row 3 of W_K moves only cat’s key, and row 4 only fish’s."),
            tr("Row 3 is now (3, 3), and row 4, column 2 is −1. Cat’s key wins for every query."),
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
            tr("Sharpen (queries × 3)"),
            tr("Large weights get larger, and small ones smaller."),
            book.with_values(W_Q=3 * book["W_Q"]),
        ),
        Preset(
            tr("Flatten (queries × 0)"),
            tr("With equal scores, every cell has the same shade."),
            book.with_values(W_Q=0 * book["W_Q"]),
        ),
        Preset(
            tr("Reverse (queries × −1)"),
            tr("The largest weight in each row becomes the smallest."),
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
