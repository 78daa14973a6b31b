"""8.3: watch gradient descent find W_Q and W_K."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ...book.scenes import book_scene
from ...draw.table import Cell
from ...files.link import Record
from ...formula import Array
from ...labkit.cards import Question, among, trend, whether
from ...labkit.loading import with_arguments
from ...labkit.matrix import pick_in, read_scene, write_scene
from ...labkit.parts.arrows import Arrows
from ...labkit.parts.controls import Choice, Control, Number, settings_codec
from ...labkit.parts.editor import Editor
from ...labkit.parts.learning import Learning
from ...labkit.parts.names import Names
from ...labkit.parts.quiz import Cards
from ...labkit.parts.sentence import Sentence
from ...labkit.parts.toolbar import Preset, Presets
from ...labkit.parts.uploads import Uploads
from ...labkit.spec import (
    Codec,
    LabSpec,
    SceneAccess,
    When,
)
from ...language import tr
from ...maths.scene import MAX_WIDTH, Scene
from .parts import Editing, Playback, Relearning
from .picture import training_sheet
from .run import (
    RATES,
    STEPS,
    STOPS,
    Run,
    change_scenes,
    restarted,
    scene_of,
    trained,
    with_scene,
)


def _codec(book: Run, controls: list[Control]) -> Codec[Run]:
    """While the matrices are being edited, the link is one to the 8.3 lab, on the same page."""

    def write(run: Run, whole: bool) -> Record:
        if run.editing and not whole:
            return write_scene(scene_of(run), whole)
        record = {
            **write_scene(run.example, whole),
            **settings_codec(run, controls).write(run, whole),
        }
        edits = [[write(source, whole), write_scene(scene, whole)] for source, scene in run.edits]
        return {**record, "edits": edits, "editing": run.editing} if whole else record

    def read(record: Record, language: str) -> Run:
        scene = partial(read_scene, book.example, language=language)
        run = settings_codec(Run(scene(record)), controls).read(record, language)
        edits = tuple(
            (read(source, language), scene(edited)) for source, edited in record.get("edits", ())
        )
        return replace(run, edits=edits, editing=record.get("editing") is True)

    return Codec(write, read, lambda run: "qkv" if run.editing else "")


def _default_pick(book: Scene, run: Run) -> Cell:
    if run.editing:
        return pick_in(Cell("Q", 2, 1), book, scene_of(run))
    return Cell("A", run.example.pronoun, run.target)


def _with_d_k(run: Run, d_k: Any) -> Run:
    return with_scene(run, replace(scene_of(run), d_k=d_k))


def _query(run: Run) -> Array:
    query: Array = scene_of(run).steps().Q[run.example.pronoun]
    return query


def _has_learned(run: Run) -> tuple[bool, bool]:
    """Whether the query, and whether the keys, have moved since step 0."""
    first = replace(run, step=0)
    keys, first_keys = (scene_of(each).steps().K for each in (run, first))
    return not np.allclose(_query(run), _query(first)), not np.allclose(keys, first_keys)


def training(**example: object) -> LabSpec[Run]:
    """Play or scrub through the steps. Takes the reader's own `tokens` and matrices."""
    scene = replace(book_scene(), scale=False)
    book, end = Run(scene), Run(scene, step=STEPS)
    cards = [
        Question(
            tr("「▶ 再生」で、「それ」が魚を見るように学習させます。変わるのは、どれでしょうか。"),
            among(
                {
                    tr("クエリだけ"): (True, False),
                    tr("キーだけ"): (False, True),
                    tr("両方"): (True, True),
                },
                _has_learned,
            ),
            tr("両方です。クエリが魚のキーにいちばん合うように、W_Q と W_K が少しずつ動きます。"),
            end,
            ring=["play"],
            view="picture",
        ),
        Question(
            tr("乱数のシードを 2 にして学習し直します。クエリは、同じ値になるでしょうか。"),
            whether(
                tr("ほぼ同じ値"),
                tr("別の値"),
                lambda run: np.allclose(_query(run), _query(end), atol=0.3),
            ),
            tr(
                "「それ」のクエリと魚のキーの内積がほかより大きければよく、そうなる行列は無数にあります。"
            ),
            replace(end, seed=2),
            start=end,
        ),
        Question(
            tr(
                "乱数のシードは 2 のまま、学習率を 100 にします。最後の損失は、どうなるでしょうか。"
            ),
            trend(lambda run: float(trained(run).loss[-1]), replace(end, seed=2)),
            tr(
                "1 歩が大きすぎて別の相手に重みが張り付くと、傾きが消えて戻れません。最初の乱数によっては、うまくいくこともあります。"
            ),
            replace(end, seed=2, rate=100),
            start=replace(end, seed=2),
        ),
    ]
    presets = [
        Preset(
            tr("最後まで学習する"),
            tr("重みが魚に集まりました。行列は、本の値とは別のものです。"),
            end,
        ),
        Preset(
            tr("猫を目標にする"),
            tr("同じ出発点でも、目標が違えば別の行列になります。"),
            replace(end, target=0),
        ),
        Preset(
            tr("自分自身を目標にする"),
            tr(
                "損失はほぼ 0 ですが、重みは集まりません。猫と魚を半々に混ぜても同じ値になるからです。"
            ),
            replace(end, target=2),
        ),
        Preset(
            tr("学習率を小さくする"),
            tr("同じ 300 ステップでは、まだ途中です。"),
            replace(end, rate=0.005),
        ),
    ]
    controls: list[Control] = [
        Number("step", tr("ステップ"), 0, STEPS, stops=STOPS),
        Choice("target", tr("目標"), lambda run: dict(enumerate(run.example.tokens))),
        Number("rate", tr("学習率"), 0.001, 100, 0.001, stops=RATES),
        Number("seed", tr("乱数のシード"), 0, 19),
    ]
    d_k = Number("d_k", "d_k", 1, MAX_WIDTH, get=lambda run: scene_of(run).d_k, put=_with_d_k)
    editor = Editor(list(scene.matrices), "W_Q")
    return LabSpec(
        book,
        training_sheet,
        default_pick=partial(_default_pick, scene),
        start=restarted(book, with_arguments(scene, example)),
        parts=[
            Editing(),
            When(lambda run: not run.editing, [Playback()]),
            Sentence(),
            Names(),
            Uploads(),
            When(lambda run: not run.editing, [*controls, Relearning()]),
            When(lambda run: run.editing, [d_k, editor, Arrows(), Learning()]),
            Presets(presets),
            Cards(cards),
        ],
        codec=_codec(book, controls),
        scene_access=SceneAccess(scene, get=scene_of, put=with_scene, change_all=change_scenes),
    )
