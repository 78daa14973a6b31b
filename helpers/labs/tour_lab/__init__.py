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
from ...draw.text import fixed, percent, trimmed, winners
from ...files.shipped import section_of
from ...formula import Array, attend
from ...labkit.elements import menu
from ...labkit.parts.controls import Choice, Control, Number, Switch, settings_codec
from ...labkit.parts.links import page_link
from ...labkit.spec import LabSpec, Part, Slots, Snapshot
from ...language import spoken, tr
from ...maths.checked.training import trained_on
from ...maths.next_word import NextWordModel
from ..registry import LABS
from . import pictures
from .arrows import Tip, word_arrows
from .earlier_links import migrated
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
        headline = tr("前の語が見えないと、AI は当てられません")
    elif looks.argmax() == noun_place():
        headline = tr("AI は「{noun}」に注目して、「{verb}」と予測", noun=noun, verb=verb)
    else:  # A model can tell one of the four nouns by the absence of the others.
        headline = tr("ほかの名詞がないので、AI は「{verb}」と予測", verb=verb)
    return Sheet(
        headline,
        lambda pen: pictures.prediction(pen, menu("noun", tr("名詞"), nouns, tour.noun)),
        [
            Step(Table("A", tr("重み"), looks, columns=prompt, places=3)),
            Step(Table("chances", tr("確率"), chances[None], columns=endings, places=3)),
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
        tr("「それ」は、右へ {x}、上へ {y} の矢印", x=x, y=y),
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
        tr("「それ」と「魚」: {sum}", sum=working),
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
    headline = tr("いちばん合うのは「{word}」（{score}）", word=word, score=score)
    return _with_query(tour, headline, ["Q", "K", "S"])


def _shares(tour: Tour) -> Sheet:
    word, share = _favourite(tour)
    return _with_query(
        tour, tr("注目の {share} が「{word}」へ", word=word, share=share), ["S", "A"]
    )


def _mix(tour: Tour) -> Sheet:
    word, share = _favourite(tour)
    headline = tr("新しい「それ」の {share} は「{word}」", word=word, share=share)
    return _with_query(tour, headline, ["V", "A", "Z"])


def _whole(tour: Tour) -> Sheet:
    sheet = _with_query(
        tour, tr("比べて、分けて、混ぜる。これが attention"), ["Q", "K", "S", "A", "Z"]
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
            tr("出力 取り分 クエリ キー バリュー").split(),
            ("worked", "naive", "qkv", "qkv", "qkv"),
            ("z", "ink", "q", "k", "v"),
        )
        return {"knobs": f'<div class="ac-equation">{Z}={shares}({Q}{K}){V}</div>'}


class _InPicture(Choice):
    """A menu that the picture draws in its own place."""

    def show(self, lab: Snapshot[Tour]) -> Slots:
        return {}


def _screens() -> list[Screen[Tour]]:
    query = Tip("query", tr("クエリ"))
    return [
        Screen(
            tr("何のため？"),
            tr(
                "{count} 個の例文で学習した小さな AI が、文の続きを当てます。前の語を振り返る仕組みが attention（青い弧）です。*名詞を替えて*から、attention を切ってみてください。",
                count=len(corpus(spoken())),
            ),
            _purpose,
            [
                _InPicture("noun", tr("名詞"), lambda _: dict(enumerate(verbs()))),
                Switch("attention", tr("attention を使う")),
            ],
        ),
        Screen(
            tr("語を数にする"),
            tr(
                "「それ」が「魚」を指すと分かるまでを、この文の 3 語と、説明用の簡単な数で追います。AI にとって語は数の並びで、数が 2 つなら矢印に描けます。*「それ」の先端をドラッグ*してください。"
            ),
            _numbers,
            [Tip("embedding", tr("埋め込み"))],
        ),
        Screen(
            tr("相性を測る"),
            tr(
                "2 つの語の数を、同じ位置どうし掛けて足すと、相性のスコア（内積）になります。矢印の向きがそろうほど、スコアは高くなります。*「それ」をドラッグ*して、確かめてください。"
            ),
            _dot_product,
            [Tip("arrow", tr("埋め込み"))],
        ),
        Screen(
            tr("クエリで探す"),
            tr(
                "そのままでは、「それ」といちばん合うのは自分自身です。そこで、探すための矢印（[q:クエリ]）を別に持たせ、各語の矢印（[k:キー]）と比べます。*クエリをドラッグ*すると、見つかる語が変わります。"
            ),
            _query,
            [query],
        ),
        Screen(
            tr("取り分にする"),
            tr(
                "softmax という計算で、スコアを合計 100% の取り分に直します。スコアの高い語ほど、たくさん取ります。*クエリを短く*すると、取り分は均等に近づきます。"
            ),
            _shares,
            [query],
        ),
        Screen(
            tr("混ぜる"),
            tr(
                "各語の数（[v:バリュー]）を取り分のとおりに混ぜると、[z:新しい「それ」]ができます。1 枚目の AI も、こうして名詞を取り込み、動詞を当てていました。*クエリを回す*と、混ざる色が変わります。"
            ),
            _mix,
            [query],
        ),
        Screen(
            tr("式にまとめる"),
            tr(
                "本物の AI は、[q:クエリ]・[k:キー]・[v:バリュー]を大量の文から学び、すべての語でこの式を計算します。*式の部品を押す*と、その節へ進みます。最後の節では、自分で式を書いて、本物の AI（GPT-2）を動かします。"
            ),
            _whole,
            [_Formula()],
        ),
    ]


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
        parts=[Screens(screens, LABS["naive"].page, tr("8.2 へ進む →"))],
        codec=replace(codec, read=lambda record, source: codec.read(migrated(record, X), source)),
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
