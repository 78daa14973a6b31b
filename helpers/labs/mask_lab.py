"""8.10: the causal mask."""

from dataclasses import replace

import numpy as np

from ..book.scenes import book_scene
from ..draw.attention_sheet import attention_sheet, followed
from ..draw.sheet import Idle, Sheet, View
from ..draw.stages import most_seen
from ..draw.table import Cell
from ..draw.text import clipped, fixed
from ..draw.weights_grid import weights_grid
from ..labkit.cards import Card, Goal, Question, among, trend, weight
from ..labkit.matrix import matrix_lab
from ..labkit.parts.quiz import Cards
from ..labkit.parts.toolbar import Preset, Presets
from ..labkit.spec import LabSpec
from ..language import tr
from ..maths.scene import Scene


def _idle(scene: Scene) -> dict[str, Idle]:
    X = scene["X"]
    idle = {"W_V": Idle(range(X.shape[1]), tr("W_V は重みを変えません。「表」の Z が変わります。"))}
    if scene.causal:
        only_first = (X[1:] == 0).all(axis=0).nonzero()[0].tolist()
        reason = tr(
            "薄いスライダーは、先頭の語にだけ関わります。先頭は自分しか見ないので、結果は同じです。"
        )
        idle["W_Q"] = Idle(only_first, reason)
    return idle


def _sheet(scene: Scene, view: View) -> Sheet:
    sheet, row = attention_sheet(scene, view, geometry=False), followed(scene, view)
    headline = sheet.headline
    if scene.causal and row < len(scene.tokens) - 1:
        word, later = (clipped(token, 110) for token in scene.tokens[row : row + 2])
        headline = tr(
            "「{word}」は未来の「{later}」が見えず、{seen}を見ます",
            word=word,
            later=later,
            seen=most_seen(sheet.tables["A"].values[row], scene, row),
        )
    return replace(
        sheet,
        headline=headline,
        picture=lambda pen: weights_grid(pen, row, causal=scene.causal),
        idle=_idle(scene),
    )


def _cards(book: Scene) -> list[Card[Scene]]:
    unmasked = replace(book, causal=False)
    return [
        Question(
            tr("「因果マスク」を外します。「魚 → 猫」の重みは、どうなるでしょうか。"),
            trend(weight(1, 0), book),
            tr(
                "{value} に減ります。マスクがある間は、未来の「それ」の取り分を、猫と魚で分けていました。",
                value=fixed(weight(1, 0)(unmasked), 3),
            ),
            unmasked,
            word=1,
        ),
        Question(
            tr("X の魚の行を動かします。新しいベクトル Z が変わらないのは、どの語でしょうか。"),
            among(
                {token: [row] for row, token in enumerate(book.tokens)},
                lambda scene: (
                    np.isclose(scene.steps().Z, book.steps().Z).all(axis=1).nonzero()[0].tolist()
                ),
            ),
            tr("猫の行です。魚は猫にとって未来ですが、「それ」にとっては過去です。"),
            book.with_entry("X", 1, 3, 2),
            only=["X:1"],
            panel="Z",
        ),
        Goal(
            tr("マスクを付けたまま W_Q だけを動かして、「魚 → 猫」を 0.9 より大きくしてください。"),
            tr("魚が見てよいのは、猫と自分だけです。W_Q の 4 行目は、魚のクエリにだけ入ります。"),
            tr("4 行 1 列を 3 にしました。魚のクエリが、猫のキー (2, 0) のほうへ伸びます。"),
            book.with_entry("W_Q", 3, 0, 3),
            only=["W_Q"],
            measure=weight(1, 0),
            above=0.9,
            word=1,
        ),
        Goal(
            tr(
                "W_Q、W_K、W_V のどれかを動かして、猫の出力 Z の第 1 成分を 3 より大きくしてください。"
            ),
            tr(
                "猫は自分しか見られないので、重みは何をしても 1 です。重みに関係しない行列はどれでしょうか。"
            ),
            tr(
                "W_V の 1 行 1 列を 3 にしました。先頭の出力は自分のバリューそのものなので、W_Q と W_K は効きません。"
            ),
            book.with_entry("W_V", 0, 0, 3),
            only=["W_Q", "W_K", "W_V"],
            measure=lambda scene: float(scene.steps().Z[0, 0]),
            above=3,
            panel="Z",
            word=0,
        ),
    ]


def mask(**example: object) -> LabSpec[Scene]:
    """Starts with the mask on. Takes the reader's own `tokens` and matrices."""
    book = replace(book_scene(), causal=True)
    later = book.with_entry("X", 2, 2, 3)
    presets = [
        Preset(
            tr("最後のトークンを変える"),
            tr("A と Z で ◤ が付くのは、「それ」の行だけです。"),
            later,
        ),
        Preset(
            tr("同じ変更で、マスクを外す"),
            tr("猫と魚が、未来の「それ」に大きく引っ張られます。"),
            replace(later, causal=False),
        ),
        Preset(
            tr("クエリを 0 にする"),
            tr("見てよい相手だけで、重みを等分します。"),
            book.with_values(W_Q=0 * book["W_Q"]),
        ),
    ]
    return matrix_lab(
        book,
        _sheet,
        example=example,
        tab="W_Q",
        pick=Cell("A", 1, 0),
        fields=["d_k", "causal"],
        parts=[Presets(presets), Cards(_cards(book))],
    )
