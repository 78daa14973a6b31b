"""For a lab whose states take a while to compute, and may need a model first.

A state that is not known yet never shows. It waits here, while the one before stays on the board.
"""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from ...language import tr
from ...realmodel.gpt.packed import NO_MEMORY
from ..elements import button, progress
from ..spec import Event, Slots, Snapshot, Ticker

_SLICE = 0.1  # seconds of work in one tick; then the page's other labs get their turn
_WITHDRAWING = ("reset", "undo", "card", "tell", "link", "resume")


@dataclass(frozen=True)
class Waiting:
    state: Any = None
    steps: Iterator[float] | None = None  # None, for as long as the model is lacking
    done: float = 0
    download: Any = None


@dataclass(frozen=True)
class Computing(Ticker):
    supply: Any  # of the model: its size, whether it is here, and its download
    known: Callable[[Any], object]
    run: Callable[[Any], Iterator[float]]
    merge: Callable[[Any, Any], Any]  # the first state, as the second looks at it

    def _wanting(self, lab: Snapshot[Any], state: Any) -> Snapshot[Any]:
        steps = self.run(state) if state and self.supply.is_here() else None
        return lab.with_memory(Waiting(state, steps, 0, lab.view.memory(Waiting).download))

    def react(self, lab: Snapshot[Any], event: Event) -> Snapshot[Any]:
        waiting = lab.view.memory(Waiting)
        match event:
            case {"type": "download"} if not waiting.download:
                return lab.with_memory(replace(waiting, download=self.supply.download()))
            case {"type": "cancel"} if waiting.download:
                waiting.download.cancel()
                return lab.with_memory(replace(waiting, download=None))
            case {"type": "cancel"}:
                return lab.with_memory(Waiting())
        return lab

    def settle(self, lab: Snapshot[Any], before: Snapshot[Any], event: Event) -> Snapshot[Any]:
        if not self.known(lab.state):
            kept = lab.with_state(self.merge(before.state, lab.state)).with_view(message="")
            return self._wanting(kept, lab.state)
        other = self.merge(lab.state, before.state) != before.state
        return (
            self._wanting(lab, None)
            if other or event["type"] in _WITHDRAWING or event.get("control") == "preset"
            else lab
        )

    def pause(self, lab: Snapshot[Any]) -> int | None:
        waiting = lab.view.memory(Waiting)
        return 300 if waiting.download else 0 if waiting.steps else None

    def tick(self, lab: Snapshot[Any]) -> Snapshot[Any]:
        waiting, end = lab.view.memory(Waiting), time.monotonic() + _SLICE
        if download := waiting.download:
            if download.is_alive():
                return lab
            if download.failure:
                raise download.failure
            return self._wanting(self.stop(lab), waiting.state)
        try:
            for done in waiting.steps or ():
                if time.monotonic() > end:
                    return lab.with_memory(replace(waiting, done=done))
        except MemoryError:
            raise ValueError(tr(NO_MEMORY)) from None
        return lab.with_state(self.merge(waiting.state, lab.state)).with_memory(Waiting())

    def stop(self, lab: Snapshot[Any]) -> Snapshot[Any]:
        waiting = lab.view.memory(Waiting)
        return lab.with_memory(Waiting(waiting.state if waiting.download else None))

    def _asking(self, lab: Snapshot[Any]) -> tuple[str, str]:
        """What stands among the controls, and what is said with it."""
        waiting = lab.view.memory(Waiting)
        if download := waiting.download:
            bar = progress(tr("ダウンロード"), download.done)
            cancel = button("cancel", tr("やめる")) if lab.spec.web else ""
            return f"{bar}{download.done:.0%}{cancel}", tr(
                "ダウンロード中です。その間も、同梱の文は使えます。"
            )
        if waiting.steps:
            return progress(tr("計算"), waiting.done), tr("計算しています…")
        if not waiting.state:
            return "", ""
        if not (size := self.supply.megabytes):
            return "", tr(
                "この計算には、モデルが必要です。このサイトにはないので、Jupyter 版で試してください。"
            )
        label = (
            tr("保存してあるモデルを開く（{megabytes} MB、通信なし）", megabytes=size)
            if self.supply.is_kept
            else tr("モデルをダウンロード（{megabytes} MB）", megabytes=size)
        )
        said = tr("この計算には、モデルが必要です。図は、まだ変わっていません。")
        return button("download", label) + button("cancel", tr("やめる")), said

    def show(self, lab: Snapshot[Any]) -> Slots:
        controls, said = self._asking(lab)
        return {"pending": controls, "status": said}
