"""For a lab whose states take a while to compute, and may need a model to be downloaded first.

A state that has not been computed is never drawn. It waits here, and the board keeps the last one.
"""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Protocol

from ...language import tr, user_error
from ...realmodel.gpt.packed import NO_MEMORY
from ..elements import button, progress
from ..spec import Event, Slots, Snapshot, Ticker

_SECONDS_PER_TICK = 0.1  # after this much work, the page's other labs get their turn
_CANCELLING = ("reset", "undo", "card", "tell", "link", "resume")  # events that end the wait


class SlowModel(Protocol):
    supply: Any  # where the model's files come from: see OnDisk in realmodel/download.py

    def request(self, state: Any) -> object:
        """The part of a state that has to be computed. The rest only says where to look."""

    def is_computed(self, state: Any) -> bool: ...

    def compute(self, state: Any) -> Iterator[float]:
        """Does the work in steps, and yields the share that is done."""

    def viewed_like(self, state: Any, other: Any) -> Any:
        """A computed state, with the settings that the reader chose in the other one."""


@dataclass(frozen=True)
class Waiting:
    state: Any = None
    steps: Iterator[float] | None = None  # None until the model is there
    done: float = 0
    download: Any = None
    saved: Any = None  # after a reload, the state that was on show while this one waited


@dataclass(frozen=True)
class Computing(Ticker):
    """List this first among a lab's parts, so that the others settle on a computed state."""

    model: SlowModel

    def _wait_for(self, lab: Snapshot[Any], state: Any) -> Snapshot[Any]:
        steps = self.model.compute(state) if self.model.supply.is_here() else None
        return lab.with_memory(replace(lab.view.memory(Waiting), state=state, steps=steps, done=0))

    def react(self, lab: Snapshot[Any], event: Event) -> Snapshot[Any]:
        waiting = lab.view.memory(Waiting)
        match event:
            case {"type": "download"} if not waiting.download:
                return lab.with_memory(replace(waiting, download=self.model.supply.download()))
            case {"type": "cancel" | "reset"} if waiting.download:
                waiting.download.cancel()
                return lab.with_memory(replace(waiting, download=None))
            case {"type": "cancel"}:
                return lab.with_memory(Waiting())
        return lab

    def settle(self, lab: Snapshot[Any], before: Snapshot[Any], event: Event) -> Snapshot[Any]:
        if not self.model.is_computed(lab.state):
            waiting = lab.view.memory(Waiting)
            saved = waiting.saved if event["type"] == "resume" else None
            earlier = saved if saved and self.model.is_computed(saved) else before.state
            on_show = lab.with_state(self.model.viewed_like(earlier, lab.state))
            on_show = on_show.with_memory(replace(waiting, saved=saved))
            return self._wait_for(on_show.with_view(message=""), lab.state)
        moved_on = self.model.request(lab.state) != self.model.request(before.state)
        if moved_on or event["type"] in _CANCELLING or event.get("control") == "preset":
            return lab.with_memory(Waiting(download=lab.view.memory(Waiting).download))
        return lab

    def pause(self, lab: Snapshot[Any]) -> int | None:
        waiting = lab.view.memory(Waiting)
        if waiting.download:
            return 300
        return 0 if waiting.steps else None

    def tick(self, lab: Snapshot[Any]) -> Snapshot[Any]:
        waiting = lab.view.memory(Waiting)
        if waiting.download:
            return self._check_download(lab, waiting)
        deadline = time.monotonic() + _SECONDS_PER_TICK
        try:
            for done in waiting.steps or ():
                if time.monotonic() > deadline:
                    return lab.with_memory(replace(waiting, done=done))
        except MemoryError:
            raise user_error(NO_MEMORY) from None
        return self.stop(lab).with_state(self.model.viewed_like(waiting.state, lab.state))

    def _check_download(self, lab: Snapshot[Any], waiting: Waiting) -> Snapshot[Any]:
        if waiting.download.is_alive():
            return lab
        if waiting.download.failure:
            raise waiting.download.failure
        lab = self.stop(lab)
        return self._wait_for(lab, waiting.state) if waiting.state else lab

    def stop(self, lab: Snapshot[Any]) -> Snapshot[Any]:
        """After a download the state goes on waiting, so that a failed one can be tried again."""
        waiting = lab.view.memory(Waiting)
        return lab.with_memory(Waiting(waiting.state if waiting.download else None))

    def close(self, lab: Snapshot[Any]) -> None:
        if download := lab.view.memory(Waiting).download:
            download.cancel()

    def show(self, lab: Snapshot[Any]) -> Slots:
        waiting = lab.view.memory(Waiting)
        if waiting.download:
            done = waiting.download.done
            cancel = button("cancel", tr("Cancel"))
            return {
                "pending": progress(tr("Download"), done) + f"{done:.0%}{cancel}",
                "status": tr("Downloading. The built-in sentences work meanwhile."),
            }
        if waiting.steps:
            return {"pending": progress(tr("Computing"), waiting.done), "status": tr("Computing…")}
        return self._offer_download(waiting) if waiting.state else {}

    def _offer_download(self, waiting: Waiting) -> Slots:
        megabytes = self.model.supply.megabytes
        if not megabytes:
            lacking = tr("That needs the model, which is not on this site. Try it in Jupyter.")
            return {"status": lacking}
        label = tr("Download the model ({megabytes} MB)", megabytes=megabytes)
        if self.model.supply.is_kept:
            label = tr("Open the saved model ({megabytes} MB, no download)", megabytes=megabytes)
        status = tr("That needs the model. The picture has not changed yet.")
        if waiting.saved:
            status = tr("Your values from last time are waiting for the model.")
        return {
            "pending": button("download", label) + button("cancel", tr("Cancel")),
            "status": status,
        }
