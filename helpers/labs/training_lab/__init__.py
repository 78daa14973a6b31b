"""8.3: watch gradient descent find W_Q and W_K."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any

import numpy as np

from ...book.scenes import book_scene
from ...draw.attention_sheet import attention_sheet
from ...draw.planes import arrows
from ...draw.sheet import Sheet, View
from ...draw.stages import attention_steps, attention_tables, input_tables
from ...draw.table import Cell, Formula, Table
from ...draw.text import clipped, fixed
from ...files.link import Record
from ...formula import Array
from ...labkit.cards import Question, trend, whether
from ...labkit.elements import button
from ...labkit.loading import with_arguments
from ...labkit.matrix import aim_at, read_scene, write_scene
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
    Baseline,
    Codec,
    Event,
    LabSpec,
    Part,
    SceneAccess,
    Slots,
    Snapshot,
    Ticker,
    When,
)
from ...language import prose, tr
from ...maths.checked.training import History, learn_to_point
from ...maths.scene import MAX_WIDTH, Rows, Scene
from .picture import learning

STEPS = 300
STOPS = [*range(16), 20, 25, 30, 40, 50, 70, 100, 150, 200, STEPS]  # most happens early
RATES = [0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100]


@dataclass(frozen=True)
class Run:
    example: Scene  # its W_Q and W_K give only their width
    target: int = 1
    rate: float = 0.5
    seed: int = 0
    step: int = 0
    # What the reader has made of the learned matrices, for each run and step that was opened.
    edits: tuple[tuple["Run", Scene], ...] = ()
    editing: bool = False

    @property
    def bare(self) -> "Run":
        return replace(self, edits=(), editing=False)


@lru_cache(maxsize=8)
def _learned(
    X: Rows, W_V: Rows, d_k: int, row: int, target: int, rate: float, seed: int
) -> tuple[History, Array]:
    """With how far the arrows reach at each step. Attention is blind to order, so `row` goes last."""
    order = [*range(row), *range(row + 1, len(X)), row]
    rows = np.array(X)[order]
    history = learn_to_point(
        rows, W_V, order.index(target), rate=rate, seed=seed, steps=STEPS, d_k=d_k
    )
    return history, abs(rows @ np.concatenate([history.W_Q, history.W_K], axis=2)).max(axis=(1, 2))


def _trained(run: Run) -> tuple[History, Array]:
    scene = run.example
    X, W_V = scene.matrices["X"], scene.matrices["W_V"]
    return _learned(X, W_V, scene.d_k, scene.pronoun, run.target, run.rate, run.seed)


def _on(run: Run, scene: Scene) -> Run:
    """From step 0 of another example. Among other words, it aims at the one before the pronoun.
    Large values may need a smaller rate."""
    target = (scene.pronoun - 1) % len(scene.tokens)
    same = scene.tokens == run.example.tokens
    run = replace(run, example=scene, target=run.target if same else target, step=0)
    for rate in (run.rate, *(it for it in (0.5, 0.1, 0.02, 0.005) if it < run.rate)):
        with suppress(ValueError):
            _trained(replace(run, rate=rate))
            return replace(run, rate=rate)
    return replace(run, rate=0.001)


def _scene(run: Run) -> Scene:
    """The one on show."""
    for source, scene in run.edits if run.editing else ():
        if source == run.bare:
            return scene
    history, _ = _trained(run)
    return run.example.with_values(W_Q=history.W_Q[run.step], W_K=history.W_K[run.step])


def _unedited(run: Run) -> Run:
    return replace(run, edits=tuple(edit for edit in run.edits if edit[0] != run.bare))


def _holding(run: Run, scene: Scene) -> Run:
    if not run.editing:
        return _on(run, scene)
    return replace(run, edits=(*_unedited(run).edits, (run.bare, scene)))


def _labelled(run: Run, change: Callable[[Scene], Scene]) -> Run:
    edits = tuple((_labelled(source, change), change(scene)) for source, scene in run.edits)
    return replace(run, example=change(run.example), edits=edits)


def _window(reaches: Array, step: int) -> tuple[float, float]:
    """Holds the arrows of every step, so that the axes stay still, unless these would be specks."""
    reach = 1.2 * float(min(reaches.max(), 2.5 * reaches[step]))
    return (-reach, reach) if reach > 1e-9 else (-1, 1)


def _sheet(run: Run, view: View) -> Sheet:
    if run.editing:
        return attention_sheet(_scene(run), view, divides=False)
    (history, reaches), scene = _trained(run), _scene(run)
    steps, window = scene.steps(), _window(reaches, run.step)
    tables = attention_tables(steps, scene, divides=False)

    def explained(table: Table) -> Table:
        learned = table.key in ("W_Q", "W_K")
        note = (
            tr("乱数から始めて、{step} ステップ学習した値です。", step=run.step)
            if learned
            else tr("この値は、学習では変えません。")
        )
        return replace(table, title=table.key, explain=lambda i, j: Formula(note=note))

    inputs = [explained(table) for table in input_tables(scene)]
    looker, target = (clipped(scene.tokens[at], 110) for at in (scene.pronoun, run.target))
    headline = tr(
        "{step} ステップ学習して、「{looker}」が「{target}」を見る重みは {value} です（損失 {loss}）",
        step=run.step,
        looker=looker,
        target=target,
        value=fixed(history.weight[run.step], 3),
        loss=fixed(history.loss[run.step], 4),
    )
    if history.loss[-1] > history.loss[0]:
        headline = tr("{headline}。学習率が大きすぎて、損失が下がりません。", headline=headline)
    return Sheet(
        headline,
        lambda pen: learning(pen, scene, run.target, history.loss, run.step),
        attention_steps({table.key: table for table in inputs} | tables, scene),
        plane=lambda: arrows(steps.Q, steps.K, scene.tokens, scene.pronoun, window=window),
        marks_changes=False,
        unlisted=inputs,
    )


@dataclass(frozen=True)
class _Playing:
    on: bool = False


class _Playback(Ticker):
    def react(self, lab: Snapshot[Run], event: Event) -> Snapshot[Run]:
        match event:
            case {"type": "play"} if not lab.view.memory(_Playing).on:
                return lab.with_state(replace(lab.state, step=lab.state.step % STEPS)).with_memory(
                    _Playing(True)
                )
            case {"type": "play" | "reset" | "undo" | "edit" | "card" | "tell" | "link"} | {
                "control": "step" | "preset"
            }:
                return self.stop(lab)
        return lab

    def pause(self, lab: Snapshot[Run]) -> int | None:
        return 450 if lab.view.memory(_Playing).on else None

    def tick(self, lab: Snapshot[Run]) -> Snapshot[Run]:
        step = next(stop for stop in STOPS if stop > lab.state.step)
        return lab.with_state(replace(lab.state, step=step)).with_memory(_Playing(step < STEPS))

    def stop(self, lab: Snapshot[Run]) -> Snapshot[Run]:
        return lab.with_memory(_Playing())

    def show(self, lab: Snapshot[Run]) -> Slots:
        label = tr("■ 停止") if lab.view.memory(_Playing).on else tr("▶ 再生")
        return {"knobs": button("play", label)}


class _Relearning(Part):
    """Says what a new example has done to the run."""

    def settle(self, lab: Snapshot[Run], before: Snapshot[Run], event: Event) -> Snapshot[Run]:
        message = lab.view.message
        if (
            event["type"] not in ("type", "file", "paste")
            or lab.state.example is before.state.example
        ):
            return lab
        if event["value"] == "scene" or event.get("control") == "code":
            message = prose(message, tr("W_Q と W_K は、乱数から学習し直します。"))
        if lab.state.rate != before.state.rate:
            lowered = tr("発散しないように、学習率を {rate:g} に下げました。", rate=lab.state.rate)
            message = prose(message, lowered)
        return lab.with_view(message=message)


class _Editing(Part):
    """Turns to the sliders and tables of the 8.3 lab, with the matrices learned so far, and back."""

    def react(self, lab: Snapshot[Run], event: Event) -> Snapshot[Run]:
        if event["type"] != "edit":
            return lab
        run = replace(lab.state, editing=event["value"] == "on")
        if run.editing and run == _unedited(run):
            lab = lab.with_view(
                message=tr("{step} ステップ学習した W_Q と W_K です。", step=run.step)
            )
        return lab.with_state(run)

    def settle(self, lab: Snapshot[Run], before: Snapshot[Run], event: Event) -> Snapshot[Run]:
        run = lab.state
        if run.editing != before.state.editing or event["type"] == "start":
            lab = lab.with_view(tab="W_Q" if run.editing else "X", page=(0, 0), panel="")
        if run.editing == lab.baseline.state.editing:
            return lab
        if run.editing:
            return replace(lab, baseline=Baseline(lab.spec, "opened", _unedited(run)))
        return lab.reset_to(lab.spec.at_start).with_example(run, "opened")

    def show(self, lab: Snapshot[Run]) -> Slots:
        if lab.state.editing:
            return {"knobs": button("edit", tr("◀ 学習に戻る"), "off")}
        return {"menu": button("edit", tr("ふつうのラボで開く"), "on")}


def _codec(book: Run, controls: list[Control]) -> Codec[Run]:
    """While the matrices are being edited, the link is one to the 8.3 lab, on the same page."""

    def write(run: Run, whole: bool) -> Record:
        if run.editing and not whole:
            return write_scene(_scene(run), whole)
        record = {
            **write_scene(run.example, whole),
            **settings_codec(run, controls).write(run, whole),
        }
        edits = [[write(source, whole), write_scene(scene, whole)] for source, scene in run.edits]
        return {**record, "edits": edits, "editing": run.editing} if whole else record

    def read(record: Record, language: str) -> Run:
        scene = partial(read_scene, book.example, language=language)
        run = settings_codec(Run(scene(record)), controls).read(record, language)
        edits = tuple((read(it, language), scene(own)) for it, own in record.get("edits", ()))
        return replace(run, edits=edits, editing=record.get("editing") is True)

    return Codec(write, read, lambda run: "qkv" if run.editing else "")


def _aim(book: Scene, run: Run) -> Cell:
    if run.editing:
        return aim_at(Cell("Q", 2, 1), book, _scene(run))
    return Cell("A", run.example.pronoun, run.target)


def _with_d_k(run: Run, d_k: Any) -> Run:
    return _holding(run, replace(_scene(run), d_k=d_k))


def _query(run: Run) -> Array:
    query: Array = _scene(run).steps().Q[run.example.pronoun]
    return query


def _cosine(a: Array, b: Array) -> float:
    return float(a @ b / np.linalg.norm(a) / np.linalg.norm(b))


def training(**example: object) -> LabSpec[Run]:
    """Play or scrub through the steps. Takes the reader's own `tokens` and matrices."""
    scene = replace(book_scene(), scale=False)
    book, end = Run(scene), Run(scene, step=STEPS)
    cards = [
        Question(
            tr("「▶ 再生」で最後まで学習します。「それ」のクエリは、どちらを向くでしょうか。"),
            whether(
                tr("魚のキーの向き"),
                tr("その反対"),
                lambda run: _cosine(_query(run), _scene(run).steps().K[1]) > 0,
            ),
            tr(
                "クエリと魚のキーの内積が大きいほど損失が下がるので、2 本の向きがそろっていきます。"
            ),
            end,
            ring=["play"],
            view="picture",
        ),
        Question(
            tr("乱数の種を 2 にして学習し直します。クエリは、同じ向きになるでしょうか。"),
            whether(
                tr("同じ向き"), tr("別の向き"), lambda run: _cosine(_query(run), _query(end)) > 0.9
            ),
            tr(
                "「それ」のクエリと魚のキーの内積がほかより大きければよく、そうなる行列は無数にあります。"
            ),
            replace(end, seed=2),
            start=end,
        ),
        Question(
            tr("種は 2 のまま、学習率を 100 にします。最後の損失は、どうなるでしょうか。"),
            trend(lambda run: float(_trained(run)[0].loss[-1]), replace(end, seed=2)),
            tr(
                "1 歩が大きすぎて別の相手に重みが張り付くと、傾きが消えて戻れません。種によっては、うまくいくこともあります。"
            ),
            replace(end, seed=2, rate=100),
            start=replace(end, seed=2),
        ),
    ]
    presets = [
        Preset(
            tr("最後まで学習する"),
            tr("クエリが魚のキーのほうを向きました。本の値とは別の答えです。"),
            end,
        ),
        Preset(
            tr("猫を目標にする"),
            tr("同じ出発点でも、目標が違えば別の行列になります。"),
            replace(end, target=0),
        ),
        Preset(
            tr("自分自身を目標にする"),
            tr("損失は 0 ですが、重みは集まりません。猫と魚を半々に混ぜても同じ値になるからです。"),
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
        Number("seed", tr("乱数の種"), 0, 19),
    ]
    d_k = Number("d_k", "d_k", 1, MAX_WIDTH, get=lambda run: _scene(run).d_k, put=_with_d_k)
    editor = Editor(list(scene.matrices), "W_Q")
    return LabSpec(
        book,
        _sheet,
        aim=partial(_aim, scene),
        start=_on(book, with_arguments(scene, example)),
        parts=[
            _Editing(),
            When(lambda run: not run.editing, [_Playback()]),
            Sentence(),
            Names(),
            Uploads(),
            When(lambda run: not run.editing, [*controls, _Relearning()]),
            When(lambda run: run.editing, [d_k, editor, Arrows(), Learning()]),
            Presets(presets),
            Cards(cards),
        ],
        from_book=False,
        codec=_codec(book, controls),
        scene_access=SceneAccess(scene, get=_scene, put=_holding, label=_labelled),
    )
