"""8.5: an RNN and attention, stepped side by side."""

from dataclasses import replace

from ..book.scenes import book_scene
from ..book.words import SENTENCE, words
from ..draw.attention_sheet import room_for
from ..draw.sheet import Sheet, View
from ..draw.stages import attention_tables, input_tables
from ..draw.table import Cell, Formula, Table
from ..lab.matrix import matrix_lab
from ..lab.parts.quiz import Card, Cards, Goal, Question, weight
from ..lab.parts.toolbar import Preset, Presets, Stepper
from ..lab.plan import Plan
from ..language import tr
from ..maths.rnn import MEMORY, rnn
from ..scene import Scene


def _state(i: int, j: int) -> Formula:
    if i == 0:
        return Formula(
            [["tanh(", Cell("V", i, j), ")"]], tr("tanh は、値を −1 と 1 の間に縮める関数です。")
        )
    return Formula(
        [["tanh(", Cell("V", i, j), " + ", MEMORY, "×", Cell("H", i - 1, j), ")"]],
        tr("1 つ上の行を使うので、それが出るまで計算できません。"),
    )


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
        explain=_state,
        shown=rounds,
    )
    Z = replace(Z, title=tr("attention の Z"), tab="attention", width=5, shown=done)
    headline = tr(
        "{rounds} 回目: RNN は {rounds} 行、attention は {done} 行（全 {n} 行）",
        rounds=rounds,
        done=done,
        n=n,
    )
    return Sheet(
        headline if rounds else tr("1 回の計算で、それぞれ何行が埋まるでしょうか。"),
        [[H, Z], [V, replace(A, shown=done)]],
        main=("H", "Z"),
        beside="A",
        room="medium" if room_for(scene) == "medium" else "large",
        layout="paired",
        unlisted=[*input_tables(scene), Q, K, QK, S],
    )


def _cards(book: Scene) -> list[Card[Scene]]:
    return [
        Question(
            tr(
                "「次は 2 回目」を押して進めます。文を 9 トークンにすると、それぞれ何回で終わるでしょうか。"
            ),
            tr(
                "RNN は 9 回です。1 つ上の行を待つからです。attention はどの行もほかの行の結果を待たないので、1 回のままです。"
            ),
            book.with_tokens("X", words(SENTENCE)),
            tab="X",
        ),
        Question(
            tr("X の「それ」の行を動かします。文頭の猫の行が変わるのは、どちらの表でしょうか。"),
            tr(
                "attention だけです。全ペアを直接比べるので、うしろの語も 1 回で届きます。RNN の猫は、うしろの語をまだ読んでいません。"
            ),
            book.with_entry("X", 2, 2, 2),
            tab="X",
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
            tab="W_Q",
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
            tab="W_K",
        ),
    ]


def _rounds(scene: Scene) -> list[str]:
    """The RNN needs one for each token."""
    return [tr("{number} 回目", number=at + 1) for at in range(len(scene.tokens))]


def parallel(**example: object) -> Plan[Scene]:
    """Opens after the first round. Takes the reader's own `tokens` and matrices."""
    book = book_scene()
    presets = [
        Preset(
            tr("9 トークンの文にする"),
            tr("RNN の回数だけが増えます。"),
            book.with_tokens("X", words(SENTENCE)),
        ),
        Preset(
            tr("W_Q を 0 にする"),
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
