"""Learning W_Q and W_K inside a matrix lab, so that one token looks at another."""

from dataclasses import dataclass, replace
from typing import Any

from ...draw.table import Cell
from ...draw.text import clipped, fixed
from ...language import prose, tr, user_error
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
        return button("learn", tr("■ 学習を止める"), pick)
    if pick.key not in _LEARNED or scene.kind == "naive":
        return ""
    if scene.causal and pick.column > pick.row:
        return ""
    looker, target = _pair(scene, pick)
    return button(
        "learn",
        tr("▶「{looker}」が「{target}」を見るように学習", looker=looker, target=target),
        pick,
    )


def _train(scene: Scene, shown: Scene, cell: Cell) -> _Training:
    """All the steps are computed at once. The ticks then show them one by one."""
    Q, K = _LEARNED[cell.key]
    looker, target = _pair(shown, cell)
    if scene.causal and cell.column > cell.row:
        raise user_error(
            "「{target}」は「{looker}」より未来にあります。マスクがある限り、学習しても重みは 0 です。",
            target=target,
            looker=looker,
        )
    steps = scene.multi_head().heads[cell.key == "A2"] if scene.kind == "heads" else scene.steps()
    path = learn_to_look(steps, cell.row, cell.column)
    before, after = steps.A[cell[1:]], path[-1].A[cell[1:]]
    if before >= ENOUGH:
        raise user_error(
            "重みはもう {before} です。A のほかのマスを選んでください。", before=fixed(before, 3)
        )
    stuck = tr(
        "埋め込みが 0 の語は探せず、ほかの語と同じ埋め込みや、その間にある埋め込みは選び出せません。"
    )
    if len(path) == 1:
        raise ValueError(
            prose(
                tr("この重みは、学習しても {before} より上がりません。", before=fixed(before, 3)),
                stuck,
            )
        )
    outcome = tr(
        "{Q} と {K} を {steps} ステップ学習して、{looker} → {target} は {before} から {after} になりました。「1 つ取り消す」で戻せます。",
        Q=Q,
        K=K,
        steps=len(path) - 1,
        looker=looker,
        target=target,
        before=fixed(before, 3),
        after=fixed(after, 3),
    )
    if after < ENOUGH:
        outcome = prose(outcome, tr("もう一度押すと続けます。"), stuck)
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
