"""8.8: one sentence looking at another."""

from ..book.scenes import book_scene
from ..draw.attention_sheet import attention_sheet
from ..draw.sheet import Sheet, View
from ..draw.table import Cell
from ..labkit.cards import Card, Goal, Question, changes, favourite, weight
from ..labkit.matrix import matrix_lab
from ..labkit.parts.quiz import Cards
from ..labkit.parts.toolbar import Preset, Presets
from ..labkit.spec import LabSpec
from ..language import tr
from ..maths.rounding import fixed
from ..maths.scene import Scene


def _sheet(scene: Scene, view: View) -> Sheet:
    return attention_sheet(scene, view, geometry=False)


def _cards(book: Scene) -> list[Card[Scene]]:
    longer, to_fish = book.with_entry("X", 1, 3, 3), weight(1, 1)
    return [
        Question(
            tr("Set component 3 of “lo” to 2. Which word will “lo” look at most?"),
            favourite(book, 1),
            tr(
                "Only the query of “lo” changes, and it turns from the fish to the cat. The keys and values come from the source sentence, so they stay."
            ),
            book.with_entry("Y", 1, 2, 2),
        ),
        Question(
            tr("In X, set component 4 of fish to 3. Will Q change?"),
            changes(lambda scene: scene.steps().Q, book),
            lambda scene: tr(
                "Q stays, since X makes only K and V. Fish’s key grows, so “lo → fish” rises to {value}.",
                value=fixed(to_fish(scene), 3),
            ),
            longer,
        ),
        Goal(
            tr("Using only Y, get “gato → fish” above 0.8."),
            tr("“lo” already looks at fish. Copy its embedding, and make it longer."),
            tr("“gato” is now (0, 3, 0, 0). Its query, (0, 3), points the same way as fish’s key."),
            book.with_entry("Y", 0, 1, 3).with_entry("Y", 0, 2, 0),
            only=["Y"],
            measure=weight(0, 1),
            above=0.8,
            word=0,
        ),
        Goal(
            tr("Using only X, get “lo → it” above 0.6."),
            tr(
                "The query of “lo” points up. Give the key of “it” a larger second component than fish’s."
            ),
            tr("Component 4 of “it” is now 3, which makes its key (1, 3)."),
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
            tr("Make Y the same as X"),
            tr("With one sentence in both roles, this is the self-attention of 8.6."),
            book.with_example({"Y": X}, None, book.tokens),
        ),
        Preset(
            tr("Give Y one token"),
            tr("One word looks, and it still has a share for each word of the original."),
            book.with_example({"Y": Y[1:]}, None, book.query_tokens[1:]),
        ),
        Preset(
            tr("Change only “lo”"),
            tr("The keys, the values and the shares of “gato” stay the same."),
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
