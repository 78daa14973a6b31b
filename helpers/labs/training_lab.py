"""8.3: watch gradient descent find W_Q and W_K."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache

from ..book.printed import TOKENS
from ..book.scenes import book_scene
from ..draw.planes import ARROWS_SIZE, Plane, arrows
from ..draw.sheet import Sheet, View
from ..draw.stages import attention_tables, input_tables
from ..draw.svg import curve
from ..draw.table import Cell, Formula, Table
from ..draw.text import fixed
from ..maths.scene import Scene
from ..maths.training import History, learn_to_point
from .kit.knobs import Choice, Number, Player, button
from .kit.lab import Lab, Preset
from .kit.matrix_lab import MatrixLab
from .qkv_lab import qkv

STEPS = 300


@dataclass(frozen=True)
class Run:
    target: int = 1
    rate: float = 0.5
    seed: int = 0
    step: int = 0


@cache
def _book() -> Scene:
    return replace(book_scene(), scale=False)


@lru_cache(maxsize=8)
def _trained(target: int, rate: float, seed: int) -> tuple[History, Plane]:
    """With a plane that holds the arrows of every step, so that the axes stay still."""
    X = _book()["X"]
    history = learn_to_point(X, _book()["W_V"], target, rate=rate, seed=seed, steps=STEPS)
    reach = float(max(abs(X @ history.W_Q).max(), abs(X @ history.W_K).max()))
    return history, Plane(-1.2 * reach, 1.2 * reach, ARROWS_SIZE)


def _scene(run: Run) -> Scene:
    history, _ = _trained(run.target, run.rate, run.seed)
    return _book().with_values(W_Q=history.W_Q[run.step], W_K=history.W_K[run.step])


def _sheet(run: Run, view: View) -> Sheet:
    (history, plane), scene = _trained(run.target, run.rate, run.seed), _scene(run)
    steps = scene.steps()
    tables = attention_tables(steps, scene)

    def explained(table: Table) -> Table:
        learned = table.key in ("W_Q", "W_K")
        note = (
            f"乱数から始めて、{run.step} ステップ学習した値です。"
            if learned
            else "本の値です。学習では変えません。"
        )
        return replace(table, title=table.key, explain=lambda i, j: Formula(note=note))

    X, W_Q, W_K, W_V = map(explained, input_tables(scene))
    top: list[Table | str] = [
        curve("損失", history.loss, run.step, (310, 250)),
        arrows(steps.Q, steps.K, TOKENS, window=(plane.low, plane.high)),
        replace(tables["A"], style="ac-large"),
    ]
    bottom = [W_Q, W_K, *(tables[name] for name in ("Q", "K", "QKᵀ", "Z"))]
    headline = f"それ → {TOKENS[run.target]} {steps.A[-1, run.target]:.3f}、損失 {fixed(history.loss[run.step], 4)}"
    if history.loss[-1] > history.loss[0]:
        headline += "。学習率が大きすぎて、損失が下がりません。"
    return Sheet(headline, [top, bottom], unlisted=[X, W_V, tables["V"], tables["S"]])


class TrainingLab(Lab[Run]):
    _ordinary: MatrixLab | None = None

    def _build(self) -> None:
        *first, opener, drawer = self._toolbar.children
        self._toolbar.children = [
            *first,
            button("ふつうのラボで開く", self._open_ordinary),
            opener,
            drawer,
        ]

    def _open_ordinary(self) -> None:
        """In this lab's place, so that it is on screen."""
        own = self.children
        if self._ordinary is None:
            self._ordinary = qkv()
            back = button("◀ 学習に戻る", lambda: setattr(self, "children", own))
            self._ordinary._toolbar.children = [back, *self._ordinary._toolbar.children]
        lab, run = self._ordinary, self._state
        lab._act(
            lambda: lab._restart(_scene(run), f"{run.step} ステップ学習した W_Q と W_K です。")
        )
        self.children = lab.children


def training() -> Lab[Run]:
    """Play or scrub through the steps; choose the target, the learning rate and the seed."""
    presets = [
        Preset(
            "最後まで学習する",
            "クエリが魚のキーのほうを向きました。本の値とは別の答えです。",
            Run(step=STEPS),
        ),
        Preset(
            "猫を目標にする",
            "同じ出発点でも、目標が違えば別の行列になります。",
            Run(target=0, step=STEPS),
        ),
        Preset(
            "自分自身を目標にする",
            "損失は 0 ですが、重みは集まりません。猫と魚を半々に混ぜても同じ値になるからです。",
            Run(target=2, step=STEPS),
        ),
        Preset(
            "学習率を小さくする",
            "同じ 300 ステップでは、まだ途中です。",
            Run(rate=0.005, step=STEPS),
        ),
    ]
    rates = [0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100]
    stops = [*range(16), 20, 25, 30, 40, 50, 70, 100, 150, 200, STEPS]  # most happens early
    knobs = [
        Player("step", stops),
        Number("step", "ステップ", 0, STEPS, stops=stops),
        Choice("target", "目標", lambda _: [(token, at) for at, token in enumerate(TOKENS)]),
        Number("rate", "学習率", 0.001, 100, 0.001, stops=rates),
        Number("seed", "乱数の種", 0, 19),
    ]
    view = View(pick=Cell("A", 2, 1))
    return TrainingLab(
        "学習",
        Run(),
        _sheet,
        view=view,
        height=465,
        knobs=knobs,
        presets=presets,
        origin="最初の値",
        marks_changes=False,
    )
