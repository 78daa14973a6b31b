"""8.3: watch gradient descent find W_Q and W_K."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from ..book.scenes import book_scene
from ..checked.training import History, learn_to_point
from ..draw.attention_sheet import room_for
from ..draw.planes import arrows
from ..draw.sheet import Drawing, Panel, Sheet, View
from ..draw.stages import attention_tables, input_tables
from ..draw.svg import curve
from ..draw.table import Cell, Formula, Table
from ..draw.text import fixed
from ..files.link import Record, recorded_scene, scene_record
from ..lab.controls import Choice, Control, Number, button
from ..lab.example import ExampleModel
from ..lab.loading import carried_scene, with_arguments
from ..lab.matrix import MatrixModel
from ..lab.model import Download, Event, Preset
from ..lab.quiz import Question
from ..language import prose, tr
from ..maths.attention import Array
from ..scene import Rows, Scene
from .qkv_lab import qkv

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


def _first_run(scene: Scene) -> Run:
    """Aims at the token before the pronoun. Large values need a smaller rate."""
    run = Run(scene, target=(scene.pronoun - 1) % len(scene.tokens))
    for rate in (0.5, 0.1, 0.02, 0.005):
        with suppress(ValueError):
            _trained(replace(run, rate=rate))
            return replace(run, rate=rate)
    return replace(run, rate=0.001)


def _scene(run: Run) -> Scene:
    history, _ = _trained(run)
    return run.example.with_values(W_Q=history.W_Q[run.step], W_K=history.W_K[run.step])


def _window(reaches: Array, step: int) -> tuple[float, float]:
    """Holds the arrows of every step, so that the axes stay still, unless these would be specks."""
    reach = 1.2 * float(min(reaches.max(), 2.5 * reaches[step]))
    return (-reach, reach) if reach > 1e-9 else (-1, 1)


def _sheet(run: Run, view: View) -> Sheet:
    (history, reaches), scene = _trained(run), _scene(run)
    steps, window = scene.steps(), _window(reaches, run.step)
    Q, K, V, S, A, Z = attention_tables(steps, scene, divides=False).values()

    def explained(table: Table) -> Table:
        learned = table.key in ("W_Q", "W_K")
        note = (
            tr("乱数から始めて、{step} ステップ学習した値です。", step=run.step)
            if learned
            else tr("この値は、学習では変えません。")
        )
        return replace(table, title=table.key, explain=lambda i, j: Formula(note=note))

    X, W_Q, W_K, W_V = map(explained, input_tables(scene))
    top: list[Panel] = [
        Drawing("loss", tr("損失"), lambda: curve(tr("損失"), history.loss, run.step)),
        Drawing(
            "arrows", tr("矢印"), lambda: arrows(steps.Q, steps.K, scene.tokens, window=window)
        ),
        A,
        Z,
    ]
    headline = tr(
        "{looker} → {target} {value}、損失 {loss}",
        looker=scene.tokens[scene.pronoun],
        target=scene.tokens[run.target],
        value=fixed(history.weight[run.step], 3),
        loss=fixed(history.loss[run.step], 4),
    )
    if history.loss[-1] > history.loss[0]:
        headline = tr("{headline}。学習率が大きすぎて、損失が下がりません。", headline=headline)
    rows: list[list[Panel]] = [top, [W_Q, W_K, Q, K, S]]
    return Sheet(
        headline,
        rows,
        main=("loss", "A"),
        beside="arrows",
        room=room_for(scene),
        unlisted=[X, W_V, V],
    )


class TrainingModel(ExampleModel[Run]):
    """Adds playback, and the 8.3 lab in this one's place, with the matrices learned so far."""

    _playing = False
    _ordinary: MatrixModel | None = None

    def _scene_of(self, state: Run) -> Scene:
        return _scene(state)

    def _holding(self, scene: Scene) -> Run:
        return _first_run(scene)

    def _record(self) -> Record:
        run = self.state
        return {
            **scene_record(run.example),
            **{name: getattr(run, name) for name in self._controls},
        }

    def _recorded(self, record: Record) -> Run:
        return self._with_controls(Run(recorded_scene(record, self.state.example)), record)

    def _carried(self, state: Run, source: str) -> Run:
        return replace(state, example=carried_scene(state.example, source))

    def _adopted(self, file: Scene) -> tuple[Scene, str]:
        scene, remark = super()._adopted(file)
        return scene, prose(remark, tr("W_Q と W_K は、乱数から学習し直します。"))

    @property
    def scene(self) -> Scene:
        return self._ordinary.scene if self._ordinary else super().scene

    def handle(self, event: Event) -> Download | None:
        kind = event.get("type")
        if kind == "link":
            self._ordinary, self._playing = None, False
        if self._ordinary and kind != "back":
            return self._ordinary.handle(event)
        if kind in ("reset", "undo", "ordinary", "card", "tell") or event.get("control") in (
            "step",
            "preset",
        ):
            self._playing = False
        return super().handle(event)

    def markup(self) -> str:
        return self._ordinary.markup() if self._ordinary else super().markup()

    def on_ordinary(self, value: str = "") -> None:
        self._ordinary = qkv()
        self._ordinary.web, self._ordinary.site = self.web, self.site
        self._ordinary.buttons = button("back", tr("◀ 学習に戻る"))
        self._ordinary.show(
            _scene(self.state),
            tr("{step} ステップ学習した W_Q と W_K です。", step=self.state.step),
        )

    def on_back(self, value: str = "") -> None:
        self._ordinary = None

    def on_play(self, value: str = "") -> None:
        self._playing = not self._playing
        if self._playing and self.state.step == STEPS:
            self._change("step", 0)

    def _pause(self) -> int | None:
        return 450 if self._playing else None

    def _tick(self) -> None:
        self._change("step", next(stop for stop in STOPS if stop > self.state.step))
        self._playing = self.state.step < STEPS

    def _knobs(self) -> str:
        return button("play", tr("■ 停止") if self._playing else tr("▶ 再生")) + super()._knobs()


def training(**example: object) -> TrainingModel:
    """Play or scrub through the steps. Takes the reader's own `tokens` and matrices."""
    scene = replace(book_scene(), scale=False)
    book, end = Run(scene), Run(scene, step=STEPS)
    cards = [
        Question(
            tr("乱数の種を変えて学習します。学習後の矢印は、同じ向きになるでしょうか。"),
            tr(
                "種 0 と種 1 は似ていますが、種 2 は別の向きです。「それ」のクエリと魚のキーの内積がほかより大きければよく、そうなる行列は無数にあります。"
            ),
            replace(end, seed=2),
        ),
        Question(
            tr("学習率を 100 にすると、もっと速く学習できるでしょうか。"),
            tr(
                "種によります。1 歩が大きすぎて別の相手に重みが張り付くと、傾きが消えて戻れません。種をいくつか試してください。"
            ),
            replace(end, rate=100),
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
    model = TrainingModel(
        "training",
        tr("学習"),
        book,
        _sheet,
        aim=lambda run: Cell("A", run.example.pronoun, run.target),
        start=_first_run(with_arguments(scene, example)),
        cards=cards,
        tab="X",
        controls=controls,
        presets=presets,
        from_book=False,
        marks_changes=False,
    )
    model.buttons = button("ordinary", tr("ふつうのラボで開く"))
    return model
