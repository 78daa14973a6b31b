"""The menu, presets, reset and undo, and the stepper."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic

from ...language import pgettext, tr
from ..elements import button, flag, menu
from ..spec import Event, Part, Slots, Snapshot, State
from .links import Linked, open_state


class Menu(Part):
    def react(self, lab: Snapshot[Any], event: Event) -> Snapshot[Any]:
        if event["type"] != "menu":
            return lab
        return lab.with_view(drawer="" if lab.view.drawer in ("menu", "files") else "menu")

    def settle(self, lab: Snapshot[Any], before: Snapshot[Any], event: Event) -> Snapshot[Any]:
        """The menu closes once it has changed a value, or when the reader touches something else."""
        if lab.view.drawer != "menu" or event["type"] == "tick":
            return lab
        elsewhere = event["type"] in ("view", "pick", "word", "card", "stage")
        return lab.with_view(drawer="") if elsewhere or lab.state != before.state else lab


@dataclass(frozen=True)
class Preset(Generic[State]):
    name: str
    point: str  # what to notice; shown for as long as the lab is in this state
    state: State


@dataclass(frozen=True)
class Presets(Part):
    """They are written for the book's values, so a lab that starts from others has none."""

    presets: Sequence[Preset[Any]]

    def active(self, lab: Snapshot[Any]) -> Sequence[Part]:
        return [self] if lab.spec.at_start is lab.spec.at_book else []

    def react(self, lab: Snapshot[Any], event: Event) -> Snapshot[Any]:
        match event:
            case {"type": "set", "control": "preset", "value": number} if int(number):
                return lab.reset_to(lab.spec.at_book).with_state(
                    self.presets[int(number) - 1].state
                )
        return lab

    def show(self, lab: Snapshot[Any]) -> Slots:
        states = [preset.state for preset in self.presets]
        matches = lab.baseline is lab.spec.at_book and lab.state in states
        number = states.index(lab.state) + 1 if matches else 0  # option 0 is the menu's title
        names = [preset.name for preset in self.presets]
        choice = menu("preset", tr("Presets"), [tr("Presets…"), *names], number)
        return {
            lab.slot_for("preset", in_use=matches): choice,
            "status": self.presets[number - 1].point if matches else "",
        }


def _linked_state(lab: Snapshot[Any]) -> Any:
    """The state of the link that was opened, unless the lab is in it."""
    state = lab.view.memory(Linked).state
    return None if state == lab.state else state


class History(Part):
    """Undo and Reset. Reset goes back to the link that was opened, and then to the starting values."""

    def react(self, lab: Snapshot[Any], event: Event) -> Snapshot[Any]:
        if event["type"] != "reset":
            return lab
        if state := _linked_state(lab):
            return open_state(lab, state)
        return lab.reset_to(lab.spec.at_start)

    def show(self, lab: Snapshot[Any]) -> Slots:
        if _linked_state(lab):
            reset = tr("Reset to link")
        elif lab.spec.at_start.origin == "book":
            reset = pgettext("to the book's values", "Reset")
        else:
            reset = pgettext("to the starting values", "Reset")
        status = ""
        if lab.state == lab.baseline.state:
            status = tr("(Showing {name})", name=lab.baseline.name)
        elif lab.sheet.marks_changes and lab.view.showing == "tables":  # a picture has no ◤
            status = tr("(◤ marks what differs from {name})", name=lab.baseline.name)
        undo = button("undo", tr("Undo"), "", f'title="Ctrl+Z" {flag("disabled", not lab.past)}')
        used = bool(lab.past) or lab.state != lab.spec.at_start.state
        return {"history" if used else "menu": button("reset", reset) + undo, "state": status}


@dataclass(frozen=True)
class Stepper(Part):
    """Reveals so many stages. Revealing them all ends the stepping."""

    stages: Callable[[Any], Sequence[str]]  # their names, in this state
    first: int | None = None  # where it stands at the start

    def react(self, lab: Snapshot[Any], event: Event) -> Snapshot[Any]:
        match event:
            case {"type": "start" | "reset" | "card"}:
                return lab.with_view(stage=self.first)
            case {"type": "stage", "value": value}:
                return lab.with_view(stage=max(int(value), 0), panel="")
        return lab

    def settle(self, lab: Snapshot[Any], before: Snapshot[Any], event: Event) -> Snapshot[Any]:
        finished = (lab.view.stage or 0) >= len(self.stages(lab.state))
        return lab.with_view(stage=None) if finished else lab

    def show(self, lab: Snapshot[Any]) -> Slots:
        stage, names = lab.view.stage, self.stages(lab.state)
        if stage is None:
            place = lab.slot_for(
                "stage", in_use=lab.view.showing == "tables" or self.first is not None
            )
            return {place: button("stage", tr("Step by step ▶"), 0)}
        return {
            "knobs": '<div class="ac-group">'
            + button("stage", tr("Next: {stage} ▶", stage=names[stage]), stage + 1)
            + button("stage", tr("◀ Back"), stage - 1, flag("disabled", stage == 0))
            + button("stage", tr("Show all"), len(names))
            + "</div>"
        }
