"""8.1: the tour. Seven screens lead from what attention is for to its formula.

The first shows the trained next-word model. The others follow three words of its sentence, a step
at a time, with one set of numbers: the first two components of the chapter's embeddings, which
serve as keys and values too, and one query.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

import numpy as np

from ...book.corpus import corpus, noun_place, verbs
from ...book.printed import given
from ...book.words import TOKENS, words
from ...draw.sheet import Sheet, Step
from ...draw.table import Cell, Table
from ...draw.text import percent, winners
from ...files.link import Record
from ...files.shipped import section_of
from ...formula import Array, attend
from ...labkit.elements import menu
from ...labkit.parts.controls import Choice, Control, Number, Switch, settings_codec
from ...labkit.parts.links import page_link
from ...labkit.spec import LabSpec, Part, Slots, Snapshot
from ...language import pgettext, spoken, tr
from ...maths.checked.training import trained_on
from ...maths.next_word import NextWordModel
from ...maths.rounding import fixed, trimmed
from ..registry import LABS
from . import pictures
from .arrows import Tip, word_arrows
from .screens import Screen, Screens

FISH, IT = 1, 2
Vector = tuple[float, float]


@dataclass(frozen=True)
class Tour:
    """Dragging the pronoun changes only that screen, so the story holds on the next."""

    embedding: Vector  # the pronoun's, on screen 2
    arrow: Vector  # the same, on screen 3
    query: Vector = (-1, 1.5)  # from screen 4 on
    noun: int = 0
    attention: bool = True
    screen: int = 0


@cache
def _model(attends: bool, language: str) -> NextWordModel:
    """The one without attention is trained without it, so that the comparison is fair."""
    return trained_on(corpus(language), causal=True, attends=attends)


def _purpose(tour: Tour) -> Sheet:
    nouns, endings = list(verbs()), list(verbs().values())
    noun = nouns[tour.noun]
    prompt = next(sentence for sentence in corpus(spoken()) if noun in sentence)[:-1]
    result = _model(tour.attention, spoken()).predict(prompt)
    chances = result.chances[list(map(result.words.index, endings))]
    looks = result.steps.A[-1:] * tour.attention
    verb = endings[chances.argmax()]
    if not tour.attention:
        headline = tr("With no way to look back, the AI can only guess")
    elif looks.argmax() == noun_place():
        headline = tr("The AI looks back at “{noun}” and predicts “{verb}”", noun=noun, verb=verb)
    else:  # A model can tell one of the four nouns by the absence of the others.
        headline = tr("The AI finds none of the other nouns, so it predicts “{verb}”", verb=verb)
    return Sheet(
        headline,
        lambda pen: pictures.prediction(pen, menu("noun", tr("Noun"), nouns, tour.noun)),
        [
            Step(Table("A", tr("Weight"), looks, columns=prompt, places=3)),
            Step(Table("chances", tr("Probability"), chances[None], columns=endings, places=3)),
        ],
    )


def _embeddings(pronoun: Vector | None = None) -> Array:
    X = given("X")[:, :2]
    return np.vstack([X[:IT], X[IT] if pronoun is None else pronoun])


def _short(value: float) -> str:
    return trimmed(fixed(value, 2)).replace("-", "−")


def _steps(X: Array, query: Vector) -> list[Step]:
    """The pronoun's attention, with X as the keys and the values."""
    names, Q = words(TOKENS), np.array([query], float)
    _, S, A, Z = attend(Q, X, X, scale=False)
    own = {"Q": Q, "S": S, "A": A, "Z": Z}
    tables = [Table(key, key, values, rows=names[IT:]) for key, values in own.items()]
    return list(map(Step, [Table("X", "X", X, rows=names), *tables]))


def _numbers(tour: Tour) -> Sheet:
    X = _embeddings(tour.embedding)
    x, y = map(_short, tour.embedding)
    return Sheet(
        tr("“it” is an arrow: {x} across and {y} up", x=x, y=y),
        pictures.three_words,
        _steps(X, tour.embedding),
        plane=lambda: word_arrows(X, words(TOKENS), "embedding"),
    )


def _dot_product(tour: Tour) -> Sheet:
    X = _embeddings(tour.arrow)
    terms = (
        "×".join(f"({_short(value)})" if value < 0 else _short(value) for value in pair)
        for pair in zip(X[IT], X[FISH], strict=True)
    )
    working = f"{' + '.join(terms)} = {_short(X[IT] @ X[FISH])}"
    return Sheet(
        tr("“it” with “fish”: {sum}", sum=working),
        partial(pictures.rows, keys=["X", "S"]),
        _steps(X, tour.arrow),
        plane=lambda: word_arrows(X, words(TOKENS), "arrow"),
    )


def _with_query(tour: Tour, headline: str, keys: Sequence[str]) -> Sheet:
    X = _embeddings()
    return Sheet(
        headline,
        partial(pictures.rows, keys=keys),
        _steps(X, tour.query),
        plane=lambda: word_arrows(X, words(TOKENS), "query", np.array(tour.query)),
    )


def _favourite(tour: Tour) -> tuple[str, str]:
    """The word that the query matches best, and its share."""
    X = _embeddings()
    _, _, A, _ = attend(np.array([tour.query], float), X, X, scale=False)
    return winners(A[0], words(TOKENS)), percent(A.max())


def _query(tour: Tour) -> Sheet:
    word, _ = _favourite(tour)
    score = _short((_embeddings() @ tour.query).max())
    headline = tr("The best match is “{word}” ({score})", word=word, score=score)
    return _with_query(tour, headline, ["Q", "K", "S"])


def _shares(tour: Tour) -> Sheet:
    word, share = _favourite(tour)
    return _with_query(
        tour, tr("“{word}” gets {share} of the attention", word=word, share=share), ["S", "A"]
    )


def _mix(tour: Tour) -> Sheet:
    word, share = _favourite(tour)
    headline = tr("The new “it” is {share} “{word}”", word=word, share=share)
    return _with_query(tour, headline, ["V", "A", "Z"])


def _whole(tour: Tour) -> Sheet:
    sheet = _with_query(
        tour, tr("Compare, share out, mix: that is attention"), ["Q", "K", "S", "A", "Z"]
    )
    return replace(sheet, plane=None)


class _Formula(Part):
    """Each part leads to the section of the lab that is about it."""

    def show(self, lab: Snapshot[Tour]) -> Slots:
        def part(symbol: str, name: str, lab_name: str, tone: str) -> str:
            page = LABS[lab_name].page
            label = f'<b class="ac-{tone}">{symbol}</b><small>{name}<br>§{section_of(Path(page))}</small>'
            return page_link(lab, page, label)

        Z, shares, Q, K, V = map(
            part,
            ("Z", "softmax", "Q", "Kᵀ", "V"),
            tr("output shares queries keys values").split(),
            ("worked", "naive", "qkv", "qkv", "qkv"),
            ("z", "ink", "q", "k", "v"),
        )
        return {"knobs": f'<div class="ac-equation">{Z}={shares}({Q}{K}){V}</div>'}


class _InPicture(Choice):
    """A menu that the picture draws in its own place."""

    def show(self, lab: Snapshot[Tour]) -> Slots:
        return {}


def _screens() -> list[Screen[Tour]]:
    query = Tip("query", tr("query"))
    return [
        Screen(
            tr("What it is for"),
            tr(
                "This tiny AI has learned from {count} sentences to guess the next word. Attention (the blue arc) is how it looks back. *Change the noun*, then try switching attention off.",
                count=len(corpus(spoken())),
            ),
            _purpose,
            [
                _InPicture("noun", tr("Noun"), lambda _: dict(enumerate(verbs()))),
                Switch("attention", tr("Use attention")),
            ],
        ),
        Screen(
            tr("Words as numbers"),
            tr(
                "Let’s see how “it” finds “fish”, with three of the words and some easy, made-up numbers. To an AI, a word is a list of numbers, and two numbers make an arrow. *Drag the tip of “it”.*"
            ),
            _numbers,
            [Tip("embedding", tr("embedding"))],
        ),
        Screen(
            pgettext("screen title", "How well they match"),
            tr(
                "To score two words, multiply their numbers in pairs and add. The more their arrows line up, the higher this dot product is. *Drag “it”* and watch the scores."
            ),
            _dot_product,
            [Tip("arrow", tr("embedding"))],
        ),
        Screen(
            tr("Asking with a query"),
            tr(
                "On the last screen, “it” matched itself best. So we give it a second arrow to search with, its [q:query], and compare that with each word’s arrow, or [k:key]. *Drag the query* to find another word."
            ),
            _query,
            [query],
        ),
        Screen(
            tr("Scores into shares"),
            tr(
                "A step called softmax turns the scores into shares that add up to 100%. The higher the score, the bigger the share. *Shorten the query*, and the shares even out."
            ),
            _shares,
            [query],
        ),
        Screen(
            tr("Mix"),
            tr(
                "Mix the words’ numbers, or [v:values], in those shares, and you get [z:a new “it”]. This is how the tiny AI took in the noun and chose its verb. *Swing the query around* to change the mix."
            ),
            _mix,
            [query],
        ),
        Screen(
            tr("One formula"),
            tr(
                "A real AI learns its [q:queries], [k:keys] and [v:values] from a great deal of text, and QKᵀ compares every query with every key. *Press any part of the formula* to open that section. In the last one, your own version runs the real GPT-2."
            ),
            _whole,
            [_Formula()],
        ),
    ]


def _migrated(record: Record) -> Record:
    """A link with a `score` is from the release of 2026-12-29, which had three screens elsewhere."""
    if "score" not in record:
        return record
    return {**record, "screen": {3: 4, 4: 5, 5: 3}.get(record["screen"], record["screen"])}


def tour() -> LabSpec[Tour]:
    """One picture, one thing to touch and a few sentences to each screen."""
    X, screens = _embeddings(), _screens()
    pronoun = (float(X[IT, 0]), float(X[IT, 1]))
    start = Tour(embedding=pronoun, arrow=pronoun)
    controls = [part for screen in screens for part in screen.parts if isinstance(part, Control)]
    codec = settings_codec(start, [Number("screen", "screen", 0, len(screens) - 1), *controls])
    return LabSpec(
        start,
        lambda state, view: screens[state.screen].draw(state),
        default_pick=lambda _: Cell("A", 0, 0),
        parts=[Screens(screens, LABS["naive"].page, tr("On to 8.2 →"))],
        codec=replace(codec, read=lambda record, source: codec.read(_migrated(record), source)),
        from_book=True,
        guided=True,
        precomputed_events=[
            *(
                {"type": "set", "control": "noun", "value": str(noun)}
                for noun in range(len(verbs()))
            ),
            *({"type": "set", "control": "attention", "value": on} for on in (False, True)),
            *({"type": "turn", "value": to} for to in "01"),
        ],
    )
