"""8.1: the tour. Seven screens lead from what attention is for to its formula.

The first shows the trained next-word model. The others build the matrix labs' picture, a row at a
time. They use the first two components of the chapter's embeddings, which give the pronoun the
same scores as all four do.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

import numpy as np

from ...book.corpus import corpus
from ...book.printed import given
from ...book.scenes import book_scene
from ...book.words import TOKENS, words
from ...draw.attention_sheet import attention_sheet
from ...draw.sheet import Sheet, Step, View
from ...draw.table import Cell, Table
from ...draw.text import fixed, percent, trimmed, winners
from ...files.shipped import section_of
from ...formula import Array, attend, softmax
from ...labkit.elements import menu
from ...labkit.parts.controls import Choice, Control, Number, Switch, settings_codec
from ...labkit.spec import LabSpec, Part, Slots, Snapshot
from ...language import spoken, tr
from ...maths.checked.training import trained_on
from ...maths.next_word import NextWordModel, Sentence
from ..registry import LABS
from . import pictures
from .arrows import Tip, word_arrows
from .screens import Screen, Screens, page_link

NOUN = 2  # its place in a sentence of the corpus
FISH, IT = 1, 2
Vector = tuple[float, float]


@dataclass(frozen=True)
class Tour:
    """Each screen has values of its own, which stay while the reader is on another."""

    embedding: Vector  # the pronoun's, on screen 2
    arrow: Vector  # the same, on screen 3
    query: Vector  # on screen 6
    score: float  # that of the fish, on screen 4
    pull: float = 4  # the same, on screen 5
    noun: int = 0
    attention: bool = True
    screen: int = 0


@cache
def _model(attends: bool, language: str) -> NextWordModel:
    """The one without attention is trained without it, so that the comparison is fair."""
    return trained_on(corpus(language), causal=True, attends=attends)


def _sentences() -> list[Sentence]:
    """For each noun, the first sentence of the corpus that has it."""
    by_noun = {sentence[NOUN]: sentence for sentence in reversed(corpus(spoken()))}
    return list(reversed(by_noun.values()))


def _purpose(tour: Tour) -> Sheet:
    nouns = [sentence[NOUN] for sentence in _sentences()]
    verbs = [sentence[-1] for sentence in _sentences()]
    prompt = _sentences()[tour.noun][:-1]
    result = _model(tour.attention, spoken()).predict(prompt)
    chances = result.chances[list(map(result.words.index, verbs))]
    looks = result.steps.A[-1:] * tour.attention
    headline = tr(
        "「{noun}」に注目して、「{verb}」と予測",
        noun=prompt[looks.argmax()],
        verb=verbs[chances.argmax()],
    )
    return Sheet(
        headline if tour.attention else tr("前の語が見えないので、決められません"),
        lambda pen: pictures.prediction(pen, NOUN, menu("noun", tr("名詞"), nouns, tour.noun)),
        [
            Step(Table("A", tr("重み"), looks, columns=prompt, places=3)),
            Step(Table("chances", tr("確率"), chances[None], columns=verbs, places=3)),
        ],
    )


def _embeddings(pronoun: Vector | None = None) -> Array:
    X = given("X")[:, :2]
    return np.vstack([X[:IT], X[IT] if pronoun is None else pronoun])


def _short(value: float) -> str:
    return trimmed(fixed(value, 2)).replace("-", "−")


def _rows(
    headline: str, plane: Callable[[], str] | None = None, *, supposed: bool = False, **rows: Array
) -> Sheet:
    """The picture has a row for each of these tables. Scores that are `supposed` are not X's."""
    names = words(TOKENS)
    tables = [
        Table(key, key, np.atleast_2d(values), rows=names if values.ndim == 2 else names[IT:])
        for key, values in rows.items()
    ]
    picture = partial(pictures.rows, scores=tr("仮のスコア") if supposed else tr("内積のスコア"))
    return Sheet(headline, picture, list(map(Step, tables)), main="X", plane=plane)


def _numbers(tour: Tour) -> Sheet:
    X = _embeddings(tour.embedding)
    x, y = map(_short, tour.embedding)
    return _rows(
        tr("「それ」は、右へ {x}、上へ {y} の矢印", x=x, y=y),
        lambda: word_arrows(X, words(TOKENS), "embedding"),
        X=X,
    )


def _dot_product(tour: Tour) -> Sheet:
    X = _embeddings(tour.arrow)
    scores, *_ = attend(X[IT:], X, X, scale=False)
    terms = (
        "×".join(f"({_short(value)})" if value < 0 else _short(value) for value in pair)
        for pair in zip(X[IT], X[FISH], strict=True)
    )
    working = f"{' + '.join(terms)} = {_short(scores[0, FISH])}"
    return _rows(
        tr("「それ」と「魚」: {sum}", sum=working),
        lambda: word_arrows(X, words(TOKENS), "arrow"),
        X=X,
        S=scores[0],
    )


def _with_score(score: float) -> tuple[Array, Array, Array]:
    """The embeddings, and the pronoun's scores and shares if fish had this score."""
    X = _embeddings()
    S = X @ X[IT]
    S[FISH] = score
    return X, S, softmax(S)


def _shares(tour: Tour) -> Sheet:
    X, S, A = _with_score(tour.score)
    headline = tr("「魚」の取り分は {share}", share=percent(A[FISH]))
    return _rows(headline, supposed=tour.score != X[IT] @ X[FISH], X=X, S=S, A=A)


def _mix(tour: Tour) -> Sheet:
    X, S, A = _with_score(tour.pull)
    headline = tr("新しい「それ」の {share} は「魚」", share=percent(A[FISH]))
    return _rows(headline, supposed=True, X=X, S=S, A=A, Z=A @ X)


def _favourite(shares: Array) -> str:
    top, share = winners(shares, words(TOKENS)), percent(shares.max())
    if top == words(TOKENS)[IT]:
        return tr("「それ」は自分をいちばん見ます（{share}）", share=share)
    return tr("「それ」は「{word}」をいちばん見ます（{share}）", word=top, share=share)


def _query_and_key(tour: Tour) -> Sheet:
    X, names = _embeddings(), words(TOKENS)
    q = np.array([tour.query])
    _, S, A, Z = attend(q, X, X, scale=False)
    return _rows(
        _favourite(A[0]),
        lambda: word_arrows(X, names, "query", q[0]),
        Q=q[0],
        X=X,
        S=S[0],
        A=A[0],
        Z=Z[0],
    )


def _whole(tour: Tour) -> Sheet:
    sheet = attention_sheet(book_scene(), View(Cell("A", IT, FISH)), geometry=False)
    return replace(sheet, headline=_favourite(sheet.tables["A"].values[IT]))


class _Formula(Part):
    """Each part leads to the section of the lab that is about it."""

    def show(self, lab: Snapshot[Tour]) -> Slots:
        def part(symbol: str, name: str, lab_name: str, tone: str) -> str:
            page = LABS[lab_name].page
            label = f'<b class="ac-{tone}">{symbol}</b><small>{name}<br>{section_of(Path(page))}</small>'
            return page_link(lab, page, label)

        Z, shares, Q, K, scale, V = map(
            part,
            ("Z", "softmax", "Q", "Kᵀ", "√d<sub>k</sub>", "V"),
            tr("出力 取り分 クエリ キー 縮める バリュー").split(),
            ("worked", "naive", "qkv", "qkv", "sharpness", "qkv"),
            ("z", "ink", "q", "k", "ink", "v"),
        )
        return {"knobs": f'<div class="ac-equation">{Z}={shares}({Q}{K}/{scale}){V}</div>'}


class _InPicture(Choice):
    """A menu that the picture draws in its own place."""

    def show(self, lab: Snapshot[Tour]) -> Slots:
        return {}


def _screens() -> list[Screen[Tour]]:
    return [
        Screen(
            tr("何のため？"),
            tr(
                "{count} 文で学習した小さな AI です。最後の語が前の語を見て（青い弧）、続きを当てます。*名詞を替えて*から、attention を切ってみてください。",
                count=len(corpus(spoken())),
            ),
            _purpose,
            [
                _InPicture(
                    "noun", tr("名詞"), lambda _: dict.fromkeys(range(len(_sentences())), "")
                ),
                Switch("attention", tr("attention を使う")),
            ],
        ),
        Screen(
            tr("語を数にする"),
            tr(
                "ここからは、人が選んだ簡単な数と 3 つの語で、同じ仕組みを見ます。語は数の並び（埋め込み）で表し、数が 2 つなら矢印に描けます。*「それ」の先端をドラッグ*してください。"
            ),
            _numbers,
            [Tip("embedding", tr("埋め込み"))],
        ),
        Screen(
            tr("相性を測る"),
            tr(
                "2 本の矢印の横どうし、縦どうしを掛けて足すと、相性のスコア（内積）が出ます。同じ向きで長いほど大きく、逆向きならマイナスです。*「それ」を上や下へドラッグ*して、「魚」のスコアを見てください。"
            ),
            _dot_product,
            [Tip("arrow", tr("埋め込み"))],
        ),
        Screen(
            tr("取り分にする"),
            tr(
                "softmax という計算で、スコアを合計 1 の取り分に直します。スコアがほかの語より 1 高いごとに、取り分はその語の約 {e} 倍になります。*「魚」のスコアを仮に変えて*みてください。",
                e=fixed(np.e, 1),
            ),
            _shares,
            [Number("score", tr("魚のスコア"), -1.5, 5, 0.1)],
        ),
        Screen(
            tr("混ぜる"),
            tr(
                "取り分のとおりに 3 本の矢印を混ぜて、[z:新しい「それ」]を作ると、高得点の「魚」の色に染まります。最初の AI では、最後の「を」がこうして名詞を取り込み、動詞を当てていました。*スコアを下げて*、比べてください。"
            ),
            _mix,
            [Number("pull", tr("魚のスコア"), -1.5, 5, 0.1)],
        ),
        Screen(
            tr("クエリとキー"),
            tr(
                "でも実際の内積では、「それ」自身が最高点でした。そこで各語に、探す矢印（[q:クエリ]）と、見つけてもらう矢印（[k:キー]）を別々に持たせます。真上では「それ」と同点なので、「魚」だけが勝つ*左上へ、クエリをドラッグ*してください。"
            ),
            _query_and_key,
            [Tip("query", tr("クエリ"))],
        ),
        Screen(
            tr("式にまとめる"),
            tr(
                "渡す中身（[v:バリュー]）も別に持たせ、スコアを程よく縮めて、どの語でも同じ計算をすれば完成です。図の数は人が選び直したものですが、本物の AI は、埋め込みも[q:クエリ]・[k:キー]・[v:バリュー]の作り方も学習します。*式の部品を押す*と、その節へ進みます。"
            ),
            _whole,
            [_Formula()],
        ),
    ]


def tour() -> LabSpec[Tour]:
    """One picture, one thing to touch and a few sentences to each screen."""
    X, screens = _embeddings(), _screens()
    pronoun = (float(X[IT, 0]), float(X[IT, 1]))
    start = Tour(embedding=pronoun, arrow=pronoun, query=pronoun, score=float(X[IT] @ X[FISH]))
    controls = [part for screen in screens for part in screen.parts if isinstance(part, Control)]
    return LabSpec(
        start,
        lambda state, view: screens[state.screen].draw(state),
        default_pick=lambda _: Cell("A", 0, 0),
        parts=[Screens(screens, LABS["naive"].page, tr("8.2 へ進む →"))],
        codec=settings_codec(start, [Number("screen", "screen", 0, len(screens) - 1), *controls]),
        from_book=True,
        guided=True,
        precomputed_events=[
            *(
                {"type": "set", "control": "noun", "value": str(noun)}
                for noun in range(len(_sentences()))
            ),
            *({"type": "set", "control": "attention", "value": on} for on in (False, True)),
            *({"type": "turn", "value": to} for to in "01"),
        ],
    )
