"""8.5: an RNN and attention, stepped side by side."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..book.scenes import book_scene
from ..book.words import SENTENCE, words
from ..draw.palette import word_colour
from ..draw.pen import ROW, Pen, centres
from ..draw.sheet import Sheet, Step, View
from ..draw.stages import attention_tables, input_tables
from ..draw.table import Cell, Formula, Table
from ..draw.text import clipped
from ..labkit.cards import Card, Goal, Question, among, weight
from ..labkit.matrix import matrix_lab
from ..labkit.parts.quiz import Cards
from ..labkit.parts.toolbar import Preset, Presets, Stepper
from ..labkit.spec import LabSpec
from ..language import tr
from ..maths.rnn import MEMORY, rnn
from ..maths.scene import Scene

_LEFT, _RIGHT = 17, 96  # of the words' columns. The rounds' names stand to their left.


def _explain_state(i: int, j: int) -> Formula:
    if i == 0:
        return Formula(
            [["tanh(", Cell("V", i, j), ")"]], tr("tanh は、値を −1 と 1 の間に縮める関数です。")
        )
    return Formula(
        [["tanh(", Cell("V", i, j), " + ", MEMORY, "×", Cell("H", i - 1, j), ")"]],
        tr("1 つ上の行を使うので、それが出るまで計算できません。"),
    )


def _sentence(pen: Pen, y: float, tokens: Sequence[str]) -> float:
    """Many words take two rows by turns, so that each has twice the room. Returns where they end."""
    pitch = (_RIGHT - _LEFT) / len(tokens)
    rows = 1 if len(tokens) <= 5 else 2
    width = 0.92 * rows * pitch
    for i, x in enumerate(centres(len(tokens), _LEFT, _RIGHT)):
        top = y + 2 * (i % rows)
        pen.box(x - width / 2, top, width, 1.8, word_colour(i), 0.3, 'rx="6"')
        pen.text(x, top + 0.9, clipped(tokens[i], 4 * width))
    return y + 2 * rows - 0.2


def _chain(pen: Pen, y: float, places: list[float], width: float, rounds: int) -> float:
    """The RNN's results, each a round below the one that it waits for. Returns where they end."""
    pitch = max(1.2, min(2.6, 9 / len(places)))
    for i, x in enumerate(places):
        top, done = y + 0.8 + pitch * i, i < rounds
        look = "" if done else 'stroke-opacity="0.4" stroke-dasharray="4 4"'
        name = tr("{number} 回目", number=i + 1)
        pen.text(0, top + ROW / 2, name, "k" if done else "soft", "start", bold=done)
        pen.line([(x, y), (x, top)], word_colour(i), 0.25, look)
        if i:
            corner = (places[i - 1], top + ROW - 0.3)
            passed_on = [(corner[0], top - pitch + ROW), corner, (x - width / 2, corner[1])]
            pen.line(passed_on, "k", 0.2, look)
        pen.box(x - width / 2, top, width, ROW, "k", 0.06, 'rx="4"')
        pen.strip("H", i, x, top, width, "k")
    return y + 0.8 + pitch * (len(places) - 1) + ROW


def _fan(pen: Pen, y: float, places: list[float], width: float, rounds: int) -> float:
    """Attention's results, all in the first round. Returns where they end."""
    top = y + 3
    name = tr("{number} 回目", number=1)
    pen.text(0, top + ROW / 2, name, "z" if rounds else "soft", "start", bold=rounds > 0)
    for i, x in enumerate(places):
        for j, source in enumerate(places):
            thick = 0.04 + 0.7 * pen.value(Cell("A", i, j))
            pen.flow((source, y), (x, top), word_colour(j), thick, 'stroke-opacity="0.65"')
        pen.strip("Z", i, x, top, width, "z")
    return top + ROW


def _picture(pen: Pen, scene: Scene, rounds: int) -> None:
    """Each reads the same sentence. Words run across, and rounds run down."""
    count = len(scene.tokens)
    places, width = centres(count, _LEFT, _RIGHT), 0.86 * (_RIGHT - _LEFT) / count
    y = 0.0
    for title, tone, results in (
        (tr("RNN は、前の語の結果を待って 1 語ずつ"), "k", _chain),
        (tr("attention は、全部の語の結果を一度に"), "z", _fan),
    ):
        pen.text(0, y + 0.7, title, tone, "start", bold=True)
        y = _sentence(pen, y + 1.6, scene.tokens)
        y = results(pen, y, places, width, rounds) + 0.9
    pen.height = y - 0.6
    pen.alt = tr("RNN は語を 1 つずつ鎖のように読み、attention は全部の語を 1 回で混ぜる図。")


def _sheet(scene: Scene, view: View) -> Sheet:
    steps, n = scene.steps(), len(scene.tokens)
    rounds = n if view.stage is None else view.stage
    done = n if rounds else 0  # rows of attention
    Q, K, V, QK, S, A, Z = attention_tables(steps, scene).values()
    H = Table(
        "H",
        tr("RNN の状態 H"),
        rnn(steps.V),
        rows=scene.tokens,
        places=3,
        width=5,
        tab="RNN",
        symbol="h",
        explain=_explain_state,
        shown=rounds,
    )
    Z = replace(Z, title=tr("attention の Z"), tab="attention", width=5, shown=done)
    A = replace(A, shown=done)
    headline = tr(
        "{rounds} 回の計算で、RNN は {count} 語のうち {rounds} 語、attention は全部の語を処理します",
        rounds=rounds,
        count=n,
    )
    return Sheet(
        headline if rounds else tr("1 回の計算で、それぞれ何語を終えるでしょうか。"),
        lambda pen: _picture(pen, scene, rounds),
        [Step(V), Step(H, V, arrow="RNN"), Step(Z, H), Step(A)],
        main="Z",
        unlisted=[*input_tables(scene), Q, K, QK, S],
    )


def _cards(book: Scene) -> list[Card[Scene]]:
    nine = book.with_tokens("X", words(SENTENCE))
    return [
        Question(
            tr("X の「それ」の行を動かします。文頭の猫の結果が変わるのは、どちらでしょうか。"),
            among(
                {"RNN": (True, False), "attention": (False, True), tr("両方"): (True, True)},
                lambda scene: (
                    not np.allclose(rnn(scene.steps().V)[0], rnn(book.steps().V)[0]),
                    not np.allclose(scene.steps().Z[0], book.steps().Z[0]),
                ),
            ),
            tr(
                "attention だけです。全ペアを直接比べるので、うしろの語も 1 回で届きます。RNN の猫は、うしろの語をまだ読んでいません。"
            ),
            book.with_entry("X", 2, 2, 2),
            only=["X:2"],
        ),
        Question(
            tr("プリセットで、文を 9 トークンにします。RNN は何回の計算で終わるでしょうか。"),
            among(
                {tr("{count} 回", count=count): count for count in (1, 3, 9)},
                lambda scene: len(_rounds(scene)),
            ),
            tr(
                "RNN は前の語を待つので、語の数だけかかります。attention はどの語もほかの結果を待たないので、1 回のままです。"
            ),
            nine,
            ring=["preset"],
        ),
        Goal(
            tr("W_Q だけを動かして、文末の「それ」の Z の第 1 成分を 1.8 より大きくしてください。"),
            tr(
                "第 1 成分が大きいのは、文頭の猫のバリューです。「それ」のクエリは、W_Q の 1 行目と 2 行目の和です。"
            ),
            tr(
                "1 行目と 2 行目を (1.5, 0) にしました。猫の値が、間の魚を通らずに、1 回目で届きます。"
            ),
            book.with_tip("W_Q", 2, (3, 0)),
            only=["W_Q"],
            measure=lambda scene: float(scene.steps().Z[2, 0]),
            above=1.8,
        ),
        Goal(
            tr(
                "W_K だけを動かして、文頭から文末への重み「猫 → それ」を 0.8 より大きくしてください。"
            ),
            tr(
                "猫のクエリは (2, 1) です。W_K の 2 行目で「それ」のキーを伸ばし、魚の分は 4 行目で打ち消します。"
            ),
            tr(
                "1 列目の 2 行目を 3 に、4 行目を −3 にしました。相手が前でもうしろでも、どれだけ離れていても、重みを集められます。"
            ),
            book.with_entry("W_K", 1, 0, 3).with_entry("W_K", 3, 0, -3),
            only=["W_K"],
            measure=weight(0, 2),
            above=0.8,
        ),
    ]


def _rounds(scene: Scene) -> list[str]:
    """The RNN needs one for each token."""
    return [tr("{number} 回目", number=i + 1) for i in range(len(scene.tokens))]


def parallel(**example: object) -> LabSpec[Scene]:
    """Opens after the first round. Takes the reader's own `tokens` and matrices."""
    book = book_scene()
    presets = [
        Preset(
            tr("9 トークンの文にする"),
            tr("RNN の回数だけが増えます。"),
            book.with_tokens("X", words(SENTENCE)),
        ),
        Preset(
            tr("クエリを 0 にする"),
            tr("attention は全員の平均になります。RNN は W_Q を使いません。"),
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
