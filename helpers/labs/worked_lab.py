"""8.6: the whole hand calculation."""

from dataclasses import replace

from ..book.scenes import book_scene
from ..classroom.problems import problem
from ..draw.attention_sheet import attention_sheet
from ..draw.sheet import Sheet, View
from ..draw.stages import STAGES
from ..draw.table import Cell, Table
from ..draw.text import fixed
from ..labkit.cards import Card, Goal, Question, changes, trend, weight
from ..labkit.matrix import matrix_lab
from ..labkit.parts.quiz import Cards
from ..labkit.parts.toolbar import Preset, Presets, Stepper
from ..labkit.spec import LabSpec
from ..language import N_, tr
from ..maths.scene import Scene

_MEANINGS = {  # by the table's key, in the order of reading
    "X": N_("① 出発点は、語の埋め込み"),
    "Q": N_("② クエリ"),
    "QK": N_("③ キーとの内積"),
    "S": N_("④ スコア"),
    "A": N_("⑤ 行の語が列の語を見る重み"),
    "Z": N_("⑥ 出力"),
}


def _numbered(table: Table) -> Table:
    return replace(table, meaning=tr(_MEANINGS[table.key])) if table.key in _MEANINGS else table


def _sheet(scene: Scene, view: View) -> Sheet:
    sheet = attention_sheet(scene, view)
    steps = [
        replace(step, result=_numbered(step.result), left=step.left and _numbered(step.left))
        for step in sheet.steps
    ]
    return replace(sheet, steps=steps)


def _cards(book: Scene) -> list[Card[Scene]]:
    shorter = book.with_entry("W_Q", 0, 1, 0)
    plain = replace(book, scale=False)
    to_fish = weight(2, 1)
    return [
        Question(
            tr(
                "W_Q の 1 行 2 列を、1 から 0 に下げます。「それ → 魚」の重みは、どうなるでしょうか。"
            ),
            trend(to_fish, book),
            tr(
                "{value} に下がります。クエリが (0, 2) から (0, 1) に縮み、スコアの差が半分になるからです。",
                value=fixed(to_fish(shorter), 3),
            ),
            shorter,
        ),
        Question(
            tr("W_Q の 3 行目を動かします。A の「それ」の行は変わるでしょうか。"),
            changes(lambda scene: scene.steps().A[2], book),
            tr(
                "変わりません。「それ」の埋め込みは第 3 成分が 0 なので、3 行目には 0 が掛かります。"
            ),
            book.with_entry("W_Q", 2, 1, 3),
            only=["W_Q:2"],
            panel="A",
        ),
        Question(
            tr("「√d_k で割る」を外します。「それ → 魚」の重みは、どうなるでしょうか。"),
            trend(to_fish, book),
            tr(
                "{value} に上がります。スコアの差が広がり、softmax が尖るからです。",
                value=fixed(to_fish(plain), 3),
            ),
            plain,
        ),
        Goal(
            tr("W_Q だけを動かして、「それ → 猫」を 0.8 より大きくしてください。"),
            tr(
                "「それ」のクエリは、W_Q の 1 行目と 2 行目の和です。猫のキー (2, 0) の向きに伸ばします。"
            ),
            tr("1 行目と 2 行目を (1.5, 0) にしました。クエリは (3, 0) になります。"),
            book.with_tip("W_Q", 2, (3, 0)),
            only=["W_Q"],
            measure=weight(2, 0),
            above=0.8,
        ),
        Goal(
            tr("W_K だけを動かして、「それ → それ」を 0.8 より大きくしてください。"),
            tr(
                "W_K の 2 行目は、魚と「それ」の両方のキーに入ります。魚の分は、4 行目で打ち消せます。"
            ),
            tr(
                "2 列目の 2 行目を 3 に、4 行目を −3 にしました。「それ」のキーだけが上を向きます。"
            ),
            book.with_entry("W_K", 1, 1, 3).with_entry("W_K", 3, 1, -3),
            only=["W_K"],
            measure=weight(2, 2),
            above=0.8,
        ),
    ]


def worked(code: str | None = None, **example: object) -> LabSpec[Scene]:
    """Every control, and a stepper. Takes the reader's own `tokens` and matrices, or the
    `code` of a worksheet."""
    book = book_scene()
    presets = [
        Preset(
            tr("「それ」に猫を探させる"),
            tr("クエリを猫のキーに重ねると、出力も猫のバリューに寄ります。"),
            book.with_tip("W_Q", 2, (2, 0)),
        ),
        Preset(
            tr("クエリを 0 にする"),
            tr("何も探さないと重みは均等になり、どの出力も同じ点になります。"),
            book.with_values(W_Q=0 * book["W_Q"]),
        ),
        Preset(
            tr("バリューを三角形に広げる"),
            tr("A は変わらず、出力 z は三角形の中に収まります。"),
            book.with_entry("W_V", 0, 1, 1).with_entry("W_V", 2, 1, -1),
        ),
        Preset(
            tr("√d_k で割らない"),
            tr("スコアの差が広がり、重みが尖ります。"),
            replace(book, scale=False),
        ),
    ]
    stepper = Stepper(lambda _: STAGES, tabs={"Q": "W_Q", "K": "W_K", "V": "W_V"})
    return matrix_lab(
        book,
        _sheet,
        example=example,
        start=None if code is None else problem(code),
        tab="W_Q",
        pick=Cell("A", 2, 1),
        view="tables",
        fields=["d_k", "scale", "causal"],
        parts=[Presets(presets), Cards(_cards(book)), stepper],
    )
