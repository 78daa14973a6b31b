"""The menu, presets, reset and undo, and the stepper."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic

from ...book.words import retold
from ...language import tr
from ..elements import button, flag, menu
from ..plan import Event, Now, Part, Slots, State
from .links import Linked, opened


class Menu(Part):
    def react(self, now: Now[Any], event: Event) -> Now[Any]:
        if event["type"] != "menu":
            return now
        return now.look(drawer="" if now.view.drawer in ("menu", "files") else "menu")

    def settle(self, now: Now[Any], before: Now[Any], event: Event) -> Now[Any]:
        """It closes on what it changed, and on a touch of anything else."""
        done = now.state != before.state or event["type"] in (
            "view",
            "pick",
            "word",
            "card",
            "stage",
        )
        return (
            now.look(drawer="")
            if done and now.view.drawer == "menu" and event["type"] != "tick"
            else now
        )


@dataclass(frozen=True)
class Preset(Generic[State]):
    name: str
    point: str  # what to notice; shown for as long as the lab is in this state
    state: State


@dataclass(frozen=True)
class Presets(Part):
    """They are written for the book's values, so a lab that starts from others has none."""

    presets: Sequence[Preset[Any]]

    def active(self, now: Now[Any]) -> Sequence[Part]:
        return [self] if now.plan.at_start is now.plan.at_book else []

    def react(self, now: Now[Any], event: Event) -> Now[Any]:
        match event:
            case {"type": "set", "control": "preset", "value": number} if int(number):
                return now.at(now.plan.at_book).having(self.presets[int(number) - 1].state)
        return now

    def show(self, now: Now[Any]) -> Slots:
        states = [it.state for it in self.presets] if now.baseline is now.plan.at_book else []
        number = states.index(now.state) + 1 if now.state in states else 0
        names = [tr("プリセット…"), *(retold(it.name, now.view.names) for it in self.presets)]
        return {
            now.tucked("preset", in_use=number > 0): menu(
                "preset", tr("プリセット"), names, number
            ),
            "status": retold(self.presets[number - 1].point, now.view.names) if number else "",
        }


def _way_back(now: Now[Any]) -> Any:
    """The state of the link that was opened, unless the lab is in it."""
    state = now.view.note(Linked).state
    return None if state == now.state else state


def _only_renamed(now: Now[Any]) -> bool:
    return bool(now.view.names) and now.state == now.plan.at_start.state and not _way_back(now)


class History(Part):
    """Reset leads to the values of the link that was opened, from those to the start, and from
    there to the book's words."""

    def react(self, now: Now[Any], event: Event) -> Now[Any]:
        if event["type"] != "reset":
            return now
        if _only_renamed(now):
            return now.look(names=())
        return opened(now, state) if (state := _way_back(now)) else now.at(now.plan.at_start)

    def show(self, now: Now[Any]) -> Slots:
        if _way_back(now):
            reset = tr("リンクの値に戻す")
        elif _only_renamed(now):
            reset = tr("本の語に戻す")
        elif now.plan.at_start.origin == "book":
            reset = tr("本の値に戻す")
        else:
            reset = tr("最初の値に戻す")
        status = ""
        if now.state == now.baseline.state:
            status = tr("（{name}のまま）", name=now.baseline.name)
        elif now.sheet.marks_changes:
            status = tr("（◤ は、{name}から変わったところ）", name=now.baseline.name)
        undo = button(
            "undo", tr("元に戻す"), "", f'title="Ctrl+Z" {flag("disabled", not now.past)}'
        )
        used = bool(now.past or now.view.names) or now.state != now.plan.at_start.state
        return {"history" if used else "menu": button("reset", reset) + undo, "state": status}


@dataclass(frozen=True)
class Stepper(Part):
    """Reveals so many stages. Revealing them all ends the stepping."""

    stages: Callable[[Any], Sequence[str]]  # their names, in this state
    first: int | None = None  # where it stands at the start
    tabs: Mapping[str, str] = field(default_factory=dict)  # the matrix that predicts a stage

    def react(self, now: Now[Any], event: Event) -> Now[Any]:
        match event:
            case {"type": "start" | "reset" | "card"}:
                return now.look(stage=self.first)
            case {"type": "stage", "value": value}:
                stage, names = max(int(value), 0), self.stages(now.state)
                now = now.look(stage=stage, panel="")
                if stage < len(names) and names[stage] in self.tabs:
                    return now.look(tab=self.tabs[names[stage]], page=(0, 0))
        return now

    def settle(self, now: Now[Any], before: Now[Any], event: Event) -> Now[Any]:
        return now.look(stage=None) if (now.view.stage or 0) >= len(self.stages(now.state)) else now

    def show(self, now: Now[Any]) -> Slots:
        stage, names = now.view.stage, self.stages(now.state)
        if stage is None:
            place = now.tucked(
                "stage", in_use=now.view.showing == "tables" or self.first is not None
            )
            return {place: button("stage", tr("1 段ずつ見る ▶"), 0)}
        return {
            "knobs": '<div class="ac-group">'
            + button("stage", tr("次は {stage} ▶", stage=names[stage]), stage + 1)
            + button("stage", tr("◀ 前へ"), stage - 1, flag("disabled", stage == 0))
            + button("stage", tr("すべて見る"), len(names))
            + "</div>"
        }
