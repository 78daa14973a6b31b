"""Learning W_Q and W_K inside a matrix lab, so that one token looks at another."""

from dataclasses import dataclass, replace
from typing import Any

from ...draw.table import Cell
from ...draw.text import clipped, fixed
from ...language import prose, tr
from ...maths.scene import Scene
from ...maths.training import ENOUGH, learn_to_look
from ..elements import button
from ..spec import Event, Slots, Snapshot, Ticker

_LEARNED = {"A": ("W_Q", "W_K"), "A2": ("W_Q2", "W_K2")}


@dataclass(frozen=True)
class Lesson:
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


def _lesson(scene: Scene, shown: Scene, cell: Cell) -> Lesson:
    (Q, K), (looker, target) = _LEARNED[cell.key], _pair(shown, cell)
    if scene.causal and cell.column > cell.row:
        raise ValueError(
            tr(
                "「{target}」は「{looker}」より未来にあります。マスクがある限り、学習しても重みは 0 です。",
                target=target,
                looker=looker,
            )
        )
    steps = scene.multi_head().heads[cell.key == "A2"] if scene.kind == "heads" else scene.steps()
    path = learn_to_look(steps, cell.row, cell.column)
    before, after = steps.A[cell[1:]], path[-1].A[cell[1:]]
    if before >= ENOUGH:
        raise ValueError(
            tr(
                "重みはもう {before} です。A のほかのマスを選んでください。",
                before=fixed(before, 3),
            )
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
        "{Q} と {K} を {steps} ステップ学習して、{looker} → {target} は {before} から {after} になりました。「元に戻す」で取り消せます。",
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
    scenes = [scene.with_values(**{Q: s.W_Q.round(6), K: s.W_K.round(6)}) for s in path[1:]]
    return Lesson((scene, *scenes), Q, outcome)


class Learning(Ticker):
    def react(self, lab: Snapshot[Any], event: Event) -> Snapshot[Any]:
        if event["type"] != "learn":
            return lab
        if lab.view.memory(Lesson).scenes:
            return self.stop(lab)
        lesson = _lesson(lab.scene, lab.shown_scene, Cell.parse(event["value"]))
        return lab.with_memory(lesson).with_view(tab=lesson.tab, page=(0, 0))

    def settle(self, lab: Snapshot[Any], before: Snapshot[Any], event: Event) -> Snapshot[Any]:
        scenes = lab.view.memory(Lesson).scenes
        return self.stop(lab) if scenes and scenes[0] != lab.scene else lab  # the reader stepped in

    def pause(self, lab: Snapshot[Any]) -> int | None:
        return 120 if lab.view.memory(Lesson).scenes else None

    def tick(self, lab: Snapshot[Any]) -> Snapshot[Any]:
        lesson = lab.view.memory(Lesson)
        lab = lab.with_scene(lesson.scenes[1]).with_memory(
            replace(lesson, scenes=lesson.scenes[1:])
        )
        return self.stop(lab).with_view(message=lesson.outcome) if len(lesson.scenes) == 2 else lab

    def stop(self, lab: Snapshot[Any]) -> Snapshot[Any]:
        return lab.with_memory(Lesson())

    def show(self, lab: Snapshot[Any]) -> Slots:
        pick, playing = lab.view.pick, bool(lab.view.memory(Lesson).scenes)
        short = lab.sheet.holds(pick) and lab.sheet.tables[pick.key].values[pick[1:]] < ENOUGH
        return {"offers": _offer(lab.shown_scene, pick, playing) if short or playing else ""}
