"""8.5: an RNN and attention, stepped side by side."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..book.scenes import book_scene
from ..book.words import SENTENCE, words
from ..draw.palette import word_colour
from ..draw.pen import ROW, Pen, Point, centres
from ..draw.running_text import side_by_side
from ..draw.sheet import Sheet, Step, View
from ..draw.stages import attention_tables, input_tables
from ..draw.table import Cell, Formula, Table
from ..draw.text import letters_width
from ..labkit.cards import Card, Goal, Question, among, weight
from ..labkit.matrix import matrix_lab
from ..labkit.parts.quiz import Cards
from ..labkit.parts.toolbar import Preset, Presets, Stepper
from ..labkit.spec import LabSpec
from ..language import pgettext, tr
from ..maths.rnn import MEMORY, rnn
from ..maths.scene import Scene

_LEFT, _RIGHT = 17, 96  # of the words' columns. The rounds' names stand to their left.


def _explain_state(i: int, j: int) -> Formula:
    if i == 0:
        return Formula(
            [["tanh(", Cell("V", i, j), ")"]],
            tr("tanh is a function that squeezes any number into the range −1 to 1."),
        )
    return Formula(
        [["tanh(", Cell("V", i, j), " + ", MEMORY, "×", Cell("H", i - 1, j), ")"]],
        tr("It uses the row above, so it must wait for that row."),
    )


def _sentence(pen: Pen, y: float, tokens: Sequence[str]) -> list[Point]:
    """Many words take the whole width, each by its length. Returns where each one's lines begin."""
    spans = side_by_side([1] * len(tokens), _LEFT, _RIGHT - _LEFT)
    if len(tokens) > 4:
        spans = side_by_side([min(letters_width(token), 6) + 0.5 for token in tokens])
    for i, (left, width) in enumerate(spans):
        pen.box(left + 0.3, y, width - 0.6, 1.8, word_colour(i), 0.3, 'rx="6"')
        pen.text(left + width / 2, y + 0.9, tokens[i], width=width - 0.6)
    return [(left + width / 2, y + 1.8) for left, width in spans]


def _chain(pen: Pen, sources: list[Point], places: list[float], width: float, rounds: int) -> float:
    """The RNN's results, each a round below the one that it waits for. Returns where they end."""
    y, pitch = sources[0][1] + 0.3, max(1.3, min(2.6, 9 / len(places)))
    for i, x in enumerate(places):
        top, done = y + 0.8 + pitch * i, i < rounds
        look = "" if done else 'stroke-opacity="0.4" stroke-dasharray="4 4"'
        name = tr("round {number}", number=i + 1)
        pen.text(0, top + ROW / 2, name, "k" if done else "soft", "start", bold=done)
        pen.flow(sources[i], (x, y + 0.8), word_colour(i), 0.25, look)
        pen.line([(x, y + 0.8), (x, top)], word_colour(i), 0.25, look)
        if i:
            corner = (places[i - 1], top + ROW - 0.3)
            passed_on = [(corner[0], top - pitch + ROW), corner, (x - width / 2, corner[1])]
            pen.line(passed_on, "k", 0.2, look)
        pen.box(x - width / 2, top, width, ROW, "k", 0.06, 'rx="4"')
        pen.strip("H", i, x, top, width, "k")
    return y + 0.8 + pitch * (len(places) - 1) + ROW


def _fan(pen: Pen, sources: list[Point], places: list[float], width: float, rounds: int) -> float:
    """Attention's results, all in the first round. Returns where they end."""
    top = sources[0][1] + 3
    name = tr("round {number}", number=1)
    pen.text(0, top + ROW / 2, name, "z" if rounds else "soft", "start", bold=rounds > 0)
    for i, x in enumerate(places):
        for j, source in enumerate(sources):
            thick = 0.04 + 0.7 * pen.value(Cell("A", i, j))
            pen.flow(source, (x, top), word_colour(j), thick, 'stroke-opacity="0.65"')
        pen.strip("Z", i, x, top, width, "z")
    return top + ROW


def _picture(pen: Pen, scene: Scene, rounds: int) -> None:
    """Each reads the same sentence. Words run across, and rounds run down."""
    count = len(scene.tokens)
    places, width = centres(count, _LEFT, _RIGHT), 0.86 * (_RIGHT - _LEFT) / count
    y = 0.0
    for title, tone, results in (
        (tr("RNN, the older way: one word at a time"), "k", _chain),
        (tr("Attention: all the words at once"), "z", _fan),
    ):
        pen.text(0, y + 0.7, title, tone, "start", bold=True)
        y = results(pen, _sentence(pen, y + 1.6, scene.tokens), places, width, rounds) + 0.9
    pen.height = y - 0.6
    pen.alt = tr(
        "An RNN reads the words one by one, in a chain. Attention mixes them all in one round."
    )


def _sheet(scene: Scene, view: View) -> Sheet:
    steps, n = scene.steps(), len(scene.tokens)
    rounds = n if view.stage is None else view.stage
    done = n if rounds else 0  # rows of attention
    Q, K, V, QK, S, A, Z = attention_tables(steps, scene).values()
    H = Table(
        "H",
        tr("RNN state H"),
        rnn(steps.V),
        rows=scene.tokens,
        places=3,
        width=5,
        tab="RNN",
        symbol="h",
        explain=_explain_state,
        shown=rounds,
    )
    Z = replace(Z, title=tr("Attention’s Z"), tab="attention", width=5, shown=done)
    A = replace(A, shown=done)
    headline = tr(
        "After round {rounds}, the RNN is at word {rounds} of {count}. Attention has finished",
        rounds=rounds,
        count=n,
    )
    return Sheet(
        headline if rounds else tr("How far will each one get in a single round?"),
        lambda pen: _picture(pen, scene, rounds),
        [Step(V), Step(H, V, arrow="RNN"), Step(Z, H), Step(A)],
        main="Z",
        unlisted=[*input_tables(scene), Q, K, QK, S],
    )


def _cards(book: Scene) -> list[Card[Scene]]:
    nine = book.with_tokens("X", words(SENTENCE))
    return [
        Question(
            tr(
                "Move the sliders for “it”, the last word. In which model does the result for “cat” change?"
            ),
            among(
                {"RNN": (True, False), "attention": (False, True), tr("Both"): (True, True)},
                lambda scene: (
                    not np.allclose(rnn(scene.steps().V)[0], rnn(book.steps().V)[0]),
                    not np.allclose(scene.steps().Z[0], book.steps().Z[0]),
                ),
            ),
            tr(
                "Only in attention, which compares every pair of words directly. When the RNN is at “cat”, it has not yet read the later words."
            ),
            book.with_entry("X", 2, 2, 2),
            only=["X:2"],
        ),
        Question(
            tr("Choose the preset with 9 tokens. How many rounds will the RNN need?"),
            among(
                {pgettext("times", "{count}", count=count): count for count in (1, 3, 9)},
                lambda scene: len(_rounds(scene)),
            ),
            tr(
                "An RNN waits for the word before, so it needs one round per word. In attention no word waits, so one round is still enough."
            ),
            nine,
            ring=["preset"],
        ),
        Goal(
            tr("Moving only W_Q, get component 1 of Z for the last token, “it”, above 1.8."),
            tr(
                "The value of cat has a large first component. The query of “it” is row 1 plus row 2 of W_Q."
            ),
            tr(
                "Rows 1 and 2 are now (1.5, 0). The value of cat arrives in round 1, without passing through fish."
            ),
            book.with_tip("W_Q", 2, (3, 0)),
            only=["W_Q"],
            measure=lambda scene: float(scene.steps().Z[2, 0]),
            above=1.8,
        ),
        Goal(
            tr("Moving only W_K, get “cat → it”, from the first token to the last, above 0.8."),
            tr(
                "The query of cat is (2, 1). Lengthen the key of “it” with row 2 of W_K, and cancel the effect on fish with row 4."
            ),
            tr(
                "In column 1, row 2 is now 3 and row 4 is −3. Weight can go to any token, earlier or later, near or far."
            ),
            book.with_entry("W_K", 1, 0, 3).with_entry("W_K", 3, 0, -3),
            only=["W_K"],
            measure=weight(0, 2),
            above=0.8,
        ),
    ]


def _rounds(scene: Scene) -> list[str]:
    """The RNN needs one for each token."""
    return [tr("round {number}", number=i + 1) for i in range(len(scene.tokens))]


def parallel(**example: object) -> LabSpec[Scene]:
    """Opens after the first round. Takes the reader's own `tokens` and matrices."""
    book = book_scene()
    presets = [
        Preset(
            tr("Use nine tokens"),
            tr("Only the RNN needs more rounds."),
            book.with_tokens("X", words(SENTENCE)),
        ),
        Preset(
            tr("Set the queries to 0"),
            tr("Attention becomes a plain average. The RNN does not use W_Q."),
            book.with_values(W_Q=0 * book["W_Q"]),
        ),
    ]
    return matrix_lab(
        book,
        _sheet,
        example=example,
        tab="X",
        pick=Cell("Z", 2, 1),
        fields=["d_k"],
        parts=[Presets(presets), Cards(_cards(book)), Stepper(_rounds, first=1)],
    )
