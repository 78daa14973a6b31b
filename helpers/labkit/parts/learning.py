"""Learning W_Q and W_K inside a matrix lab, so that one token looks at another."""

from dataclasses import dataclass, replace
from typing import Any

from ...draw.table import Cell
from ...draw.text import clipped
from ...language import prose, tr, user_error
from ...maths.rounding import fixed
from ...maths.scene import Scene
from ...maths.training import ENOUGH, learn_to_look
from ..elements import button
from ..spec import Event, Slots, Snapshot, Ticker

# For each table of weights, the two matrices that decide it.
_LEARNED = {"A": ("W_Q", "W_K"), "A2": ("W_Q2", "W_K2")}


@dataclass(frozen=True)
class _Training:
    scenes: tuple[Scene, ...] = ()  # the one on show, and those to come
    tab: str = ""
    outcome: str = ""


def _pair(scene: Scene, cell: Cell) -> tuple[str, str]:
    return clipped(scene.queries[cell.row], 80), clipped(scene.tokens[cell.column], 80)


def _offer(scene: Scene, pick: Cell, playing: bool) -> str:
    if playing:
        return button("learn", tr("■ Stop training"), pick)
    if pick.key not in _LEARNED or scene.kind == "naive":
        return ""
    if scene.causal and pick.column > pick.row:
        return ""
    looker, target = _pair(scene, pick)
    return button(
        "learn",
        tr("▶ Train “{looker}” to look at “{target}”", looker=looker, target=target),
        pick,
    )


def _train(scene: Scene, shown: Scene, cell: Cell) -> _Training:
    """All the steps are computed at once. The ticks then show them one by one."""
    Q, K = _LEARNED[cell.key]
    looker, target = _pair(shown, cell)
    if scene.causal and cell.column > cell.row:
        raise user_error(
            "“{target}” comes after “{looker}”. While the mask is on, no training can raise its weight above 0.",
            target=target,
            looker=looker,
        )
    steps = scene.multi_head().heads[cell.key == "A2"] if scene.kind == "heads" else scene.steps()
    path = learn_to_look(steps, cell.row, cell.column)
    before, after = steps.A[cell[1:]], path[-1].A[cell[1:]]
    if before >= ENOUGH:
        raise user_error(
            "The weight is already {before}. Choose another cell of A.", before=fixed(before, 3)
        )
    stuck = tr(
        "A word with an embedding of 0 cannot look for anything. Nor can a word be singled out if its embedding matches another’s, or lies between others."
    )
    if len(path) == 1:
        raise ValueError(
            prose(
                tr("Training cannot raise this weight above {before}.", before=fixed(before, 3)),
                stuck,
            )
        )
    outcome = tr(
        "By step {steps}, training {Q} and {K} had taken {looker} → {target} from {before} to {after}. Press Undo to go back.",
        Q=Q,
        K=K,
        steps=len(path) - 1,
        looker=looker,
        target=target,
        before=fixed(before, 3),
        after=fixed(after, 3),
    )
    if after < ENOUGH:
        outcome = prose(outcome, tr("Press again to go on."), stuck)
    # With all their digits, the values would make a QR code too fine to scan.
    scenes = [
        scene.with_values(**{Q: step.W_Q.round(6), K: step.W_K.round(6)}) for step in path[1:]
    ]
    return _Training((scene, *scenes), Q, outcome)


class Learning(Ticker):
    def react(self, lab: Snapshot[Any], event: Event) -> Snapshot[Any]:
        if event["type"] != "learn":
            return lab
        if lab.view.memory(_Training).scenes:
            return self.stop(lab)
        training = _train(lab.scene, lab.shown_scene, Cell.parse(event["value"]))
        return lab.with_memory(training).with_view(tab=training.tab, page=(0, 0))

    def settle(self, lab: Snapshot[Any], before: Snapshot[Any], event: Event) -> Snapshot[Any]:
        scenes = lab.view.memory(_Training).scenes
        return self.stop(lab) if scenes and scenes[0] != lab.scene else lab  # the reader stepped in

    def pause(self, lab: Snapshot[Any]) -> int | None:
        return 120 if lab.view.memory(_Training).scenes else None

    def tick(self, lab: Snapshot[Any]) -> Snapshot[Any]:
        training = lab.view.memory(_Training)
        lab = lab.with_scene(training.scenes[1]).with_memory(
            replace(training, scenes=training.scenes[1:])
        )
        return (
            self.stop(lab).with_view(message=training.outcome) if len(training.scenes) == 2 else lab
        )

    def stop(self, lab: Snapshot[Any]) -> Snapshot[Any]:
        return lab.with_memory(_Training())

    def show(self, lab: Snapshot[Any]) -> Slots:
        pick, playing = lab.view.pick, bool(lab.view.memory(_Training).scenes)
        can_rise = lab.sheet.holds(pick) and lab.sheet.tables[pick.key].values[pick[1:]] < ENOUGH
        return {"offers": _offer(lab.shown_scene, pick, playing) if can_rise or playing else ""}
