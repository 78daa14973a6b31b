"""8.4: how large scores sharpen softmax."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..book.printed import given
from ..draw.axes import Axes, numbered
from ..draw.follow import scores_and_shares
from ..draw.palette import word_colour
from ..draw.pen import ROW, Pen, reach_of
from ..draw.sheet import Sheet, Step, View
from ..draw.table import Cell, Formula, Table
from ..draw.text import percent
from ..draw.trace import softmax_of
from ..files.link import Record
from ..formula import Array, softmax
from ..labkit.cards import Card, Goal, Question, trend, whether
from ..labkit.parts.controls import Number, with_settings
from ..labkit.parts.quiz import Cards
from ..labkit.parts.toolbar import Preset, Presets
from ..labkit.spec import Codec, Event, LabSpec, Part, Snapshot
from ..language import pgettext, tr, user_error
from ..maths.checked.inputs import as_array, shape_of
from ..maths.rounding import fixed
from ..maths.scene import MAX_VALUE

MOST = 6


@dataclass(frozen=True)
class Scores:
    scores: tuple[float, ...]
    factor: float = 1


def _multiplied(i: int, j: int) -> Formula:
    return Formula(
        [[Cell("scores", 0, j), "×", Cell("factor", 0, 0)]], tr("The score times the multiplier.")
    )


def _slope(i: int, j: int) -> Formula:
    weight = Cell("A", 0, j)
    return Formula(
        [[weight, "×(1 - ", weight, ")"]],
        tr("How much the weight changes when its multiplied score changes a little."),
    )


def _picture(pen: Pen, chosen: int) -> None:
    """The curve is one candidate's weight, as its score moves and the others stay."""
    (S,) = pen.tables["S"].values
    names = pen.tables["S"].headings
    y = pen.words(names, 0.2, chosen) + 1.7
    headings = (tr("Score × multiplier"), tr("softmax: eˣ ÷ total"))
    y = scores_and_shares(pen, "S", 0, y, headings, len(S)) + 1.3
    pen.text(0, y, tr("Share of {name}", name=names[chosen]), anchor="start", bold=True)
    pen.text(78, y, tr("slope of the red line"), "minus", "end")
    pen.number(Cell("slope", 0, chosen), (79, y - ROW / 2, 21, ROW))

    # The weight is 1 / (1 + e^(even - score)), so it is a half where the score is `even`.
    score = float(S[chosen])
    even = float(np.logaddexp.reduce(np.delete(S, chosen))) if len(S) > 1 else score - 12
    reach = reach_of(float(abs(S).max()), 10)
    ticks = numbered(-reach, -reach / 2, 0, reach / 2, reach)
    axes = Axes(ticks, numbered(0, 0.5, 1), top=y + 1.6, height=7)
    pen.height = axes.draw(pen, tr("score of {name} × multiplier", name=names[chosen]))
    # The points lie closest where the curve bends.
    scores = (even + (reach + abs(even)) * np.linspace(-1, 1, 81) ** 3).clip(-reach, reach)
    curve = [axes.place(x, 0.5 + math.tanh((x - even) / 2) / 2) for x in scores.tolist()]
    pen.line(curve, word_colour(chosen), 0.22)
    share, slope = pen.value(Cell("A", 0, chosen)), pen.value(Cell("slope", 0, chosen))
    half = min(reach / 4, 0.2 / max(slope, 1e-9))
    ends = (max(score - half, -reach), min(score + half, 1.1 * reach))
    tangent = [axes.place(end, share + slope * (end - score)) for end in ends]
    pen.line(tangent, "minus", 0.2, "data-tangent=''")
    pen.dot(axes.place(score, share), "")
    pen.alt = tr(
        "Bars of the scores and weights. {name} has a weight of {share}, where its curve has a slope of {slope}.",
        name=names[chosen],
        share=fixed(share, 3),
        slope=fixed(slope, 5),
    )


def _sheet(state: Scores, view: View) -> Sheet:
    scores = np.array([state.scores], float)
    S = scores * state.factor
    A = softmax(S)
    table = partial(
        Table,
        columns=[
            pgettext("candidate", "Key {number}", number=index + 1) for index in range(S.size)
        ],
    )
    fine = partial(table, places=5, width=8)
    inputs = table("scores", tr("Score"), scores, tab=tr("Score"))
    factor = table(
        "factor", tr("Multiplier"), np.array([[state.factor]], float), columns=[tr("Multiplier")]
    )
    scaled = table("S", tr("Score × multiplier"), S, symbol="s", explain=_multiplied)
    weights = fine(
        "A", tr("Weight (softmax)"), A, heat=True, symbol="a", explain=softmax_of("S", S)
    )
    slope = fine("slope", tr("Slope a(1 − a)"), A * (1 - A), explain=_slope, tab=tr("slope"))
    return Sheet(
        tr(
            "The wider the gaps between scores, the more the top one takes (now {share})",
            share=percent(A.max()),
        ),
        lambda pen: _picture(pen, max(0, min(view.word, S.size - 1))),
        [
            Step(inputs),
            Step(scaled, inputs, arrow=f"× {state.factor:g}"),
            Step(weights, line=1),
            Step(slope, weights, arrow="a(1 − a)", line=1),
        ],
        unlisted=[factor],
    )


def _weights(state: Scores) -> Array:
    return softmax(np.multiply(state.scores, state.factor))


def _first_slope(state: Scores) -> float:
    weight = float(_weights(state)[0])
    return weight * (1 - weight)


def _cards(book: Scores) -> list[Card[Scores]]:
    sliders = [f"s{index + 1}" for index in range(len(book.scores))]
    return [
        Question(
            tr(
                "Training nudges a score and sees how far its share moves: that is the red line’s slope. Raise the multiplier to 10. What does the slope do?"
            ),
            trend(_first_slope, book),
            tr(
                "Out here the curve is flat. A nudge no longer moves the share, so training has nothing to go by. That is why large scores are divided first.",
            ),
            replace(book, factor=10),
            view="picture",
        ),
        Question(
            tr("Choose the preset that adds 3 to every score. Do the weights get sharper?"),
            whether(
                tr("Sharper"),
                tr("Stays the same"),
                lambda state: not np.allclose(_weights(state), _weights(book)),
            ),
            tr(
                "They do not change at all. The top and bottom of the fraction both gain a factor e³, which cancels. Only the gaps between scores matter."
            ),
            Scores(tuple(score + 3 for score in book.scores)),
            ring=["preset"],
        ),
        Goal(
            tr(
                "Leaving the multiplier at 1 and moving only the scores, get the slope of key 1 below 0.01."
            ),
            tr("The slope vanishes when a weight is stuck near 1 or 0."),
            tr(
                "The scores are now (5, −1, −1). A wide gap wipes out the slope that training needs, even with no multiplier."
            ),
            Scores((5, -1, -1)),
            only=["scores"],
            measure=_first_slope,
            below=0.01,
            ring=sliders,
        ),
        Goal(
            tr("Moving only the multiplier, get the slope of key 1 above 0.248."),
            tr("Which a makes a(1 − a) largest?"),
            tr("The multiplier is now 0.5. A weight near 0.5 responds most to its score."),
            replace(book, factor=0.5),
            only=["factor"],
            measure=_first_slope,
            above=0.248,
        ),
    ]


def _checked(scores: object) -> tuple[float, ...]:
    own = as_array(scores, "scores")
    if own.ndim != 1 or len(own) > MOST or abs(own).max() > MAX_VALUE:
        raise user_error(
            "scores ({shape}) does not fit in the lab. Give a list of up to {most} numbers within ±{max_value}.",
            shape=shape_of(own),
            max_value=MAX_VALUE,
            most=MOST,
        )
    return tuple(own.tolist())


@dataclass(frozen=True)
class _Reach:
    most: int = 5


def _slider(index: int, reach: int) -> Number:
    def put(state: Scores, score: float) -> Scores:
        return replace(state, scores=(*state.scores[:index], score, *state.scores[index + 1 :]))

    label = pgettext("candidate", "Key {number}", number=index + 1)
    return Number(
        f"s{index + 1}", label, -reach, reach, 0.1, get=lambda state: state.scores[index], put=put
    )


class _Sliders(Part):
    """One for each score. They widen to hold the scores, and never narrow."""

    def active(self, lab: Snapshot[Scores]) -> list[Part]:
        reach = lab.view.memory(_Reach).most
        return [self, *(_slider(index, reach) for index in range(len(lab.state.scores)))]

    def settle(
        self, lab: Snapshot[Scores], before: Snapshot[Scores], event: Event
    ) -> Snapshot[Scores]:
        needed = math.ceil(max(map(abs, lab.state.scores)))
        return lab.with_memory(_Reach(needed)) if needed > lab.view.memory(_Reach).most else lab


def sharpness(*, scores: ArrayLike | None = None) -> LabSpec[Scores]:
    """Sliders for the scores and their multiplier."""
    book = Scores(_checked(given("scores")))
    presets = [
        Preset(
            tr("Multiply by 10"),
            tr("The winner takes all the weight, and the slopes are nearly 0."),
            replace(book, factor=10),
        ),
        Preset(
            tr("Multiply by 0"),
            tr("With no gaps between scores, the weights are equal."),
            replace(book, factor=0),
        ),
        Preset(
            tr("Add 3 to each"),
            tr("The weights stay the same. Softmax sees only the gaps between scores."),
            Scores(tuple(score + 3 for score in book.scores)),
        ),
    ]
    factor = Number("factor", tr("Multiplier"), 0, 20, 0.1)

    def read(record: Record, language: str) -> Any:
        return with_settings(
            Scores(_checked(record["scores"])), [factor], {"factor": record["factor"]}
        )

    return LabSpec(
        book,
        _sheet,
        default_pick=lambda _: Cell("A", 0, 0),
        start=book if scores is None else Scores(_checked(scores)),
        parts=[factor, _Sliders(), Presets(presets), Cards(_cards(book))],
        from_book=True,
        codec=Codec(lambda state, whole: vars(state), read),
    )
