"""The training lab's own controls: playback, and editing what was learned."""

from dataclasses import dataclass, replace

from ...labkit.elements import button
from ...labkit.spec import (
    Baseline,
    Event,
    Part,
    Slots,
    Snapshot,
    Ticker,
)
from ...language import pgettext, prose, tr
from .run import STEPS, STOPS, Run, unedited


@dataclass(frozen=True)
class _Playing:
    on: bool = False


class Playback(Ticker):
    def react(self, lab: Snapshot[Run], event: Event) -> Snapshot[Run]:
        match event:
            case {"type": "play"} if not lab.view.memory(_Playing).on:
                step = lab.state.step % STEPS  # from the end, it starts again
                return lab.with_state(replace(lab.state, step=step)).with_memory(_Playing(True))
            case {"type": "play" | "reset" | "undo" | "edit" | "card" | "tell" | "link"}:
                return self.stop(lab)
            case {"control": "step" | "preset"}:
                return self.stop(lab)
        return lab

    def pause(self, lab: Snapshot[Run]) -> int | None:
        return 350 if lab.view.memory(_Playing).on else None

    def tick(self, lab: Snapshot[Run]) -> Snapshot[Run]:
        step = next(stop for stop in STOPS if stop > lab.state.step)
        return lab.with_state(replace(lab.state, step=step)).with_memory(_Playing(step < STEPS))

    def stop(self, lab: Snapshot[Run]) -> Snapshot[Run]:
        return lab.with_memory(_Playing())

    def show(self, lab: Snapshot[Run]) -> Slots:
        label = pgettext("training", "■ Stop") if lab.view.memory(_Playing).on else tr("▶ Play")
        return {"knobs": button("play", label)}


class Relearning(Part):
    """Says what a new example has done to the run."""

    def settle(self, lab: Snapshot[Run], before: Snapshot[Run], event: Event) -> Snapshot[Run]:
        message = lab.view.message
        if (
            event["type"] not in ("type", "file", "paste")
            or lab.state.example is before.state.example
        ):
            return lab
        if event["value"] == "scene" or event.get("control") == "code":
            message = prose(message, tr("W_Q and W_K are learned again from a random start."))
        if lab.state.rate != before.state.rate:
            lowered = tr(
                "The learning rate was lowered to {rate:g}, so that training does not diverge.",
                rate=lab.state.rate,
            )
            message = prose(message, lowered)
        return lab.with_view(message=message)


class Editing(Part):
    """Turns to the sliders and tables of the 8.3 lab, with the matrices learned so far, and back."""

    def react(self, lab: Snapshot[Run], event: Event) -> Snapshot[Run]:
        if event["type"] != "edit":
            return lab
        run = replace(lab.state, editing=event["value"] == "on")
        if run.editing and run == unedited(run):
            lab = lab.with_view(
                message=tr("These are W_Q and W_K at training step {step}.", step=run.step)
            )
        return lab.with_state(run)

    def settle(self, lab: Snapshot[Run], before: Snapshot[Run], event: Event) -> Snapshot[Run]:
        run = lab.state
        if run.editing != before.state.editing or event["type"] == "start":
            lab = lab.with_view(tab="W_Q" if run.editing else "X", page=(0, 0), panel="")
        if run.editing == lab.baseline.state.editing:
            return lab
        if run.editing:
            return replace(lab, baseline=Baseline(lab.spec, "opened", unedited(run)))
        return lab.reset_to(lab.spec.at_start).with_example(run, "opened")

    def show(self, lab: Snapshot[Run]) -> Slots:
        if lab.state.editing:
            return {"knobs": button("edit", tr("◀ Back to training"), "off")}
        return {"menu": button("edit", tr("Edit these matrices"), "on")}
