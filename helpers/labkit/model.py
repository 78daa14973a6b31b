"""A lab without a screen: events go in and markup comes out. It is not a widget."""

from contextlib import suppress
from dataclasses import replace
from typing import Generic

from ..draw.sheet import View
from ..language import spoken, tr
from . import board
from .parts.exports import Exports
from .parts.links import Links
from .parts.picking import Picking
from .parts.sharing import Sharing
from .parts.toolbar import History, Menu
from .spec import Download, Event, LabSpec, Snapshot, State

MOST_UNDONE = 100
_LINKING = (Sharing(), Links())
_EXPLORING = (Picking(), History(), Exports(), Menu())
_GLANCES = (
    "hello",
    "names",
    "view",
    "word",
    "pick",
    "unfold",
    "untrace",
    "panel",
    "tick",
)  # these leave a message where it is
_DRAGS = ("move", "drag", "nudge")  # the picture follows these at once
_SLIDES = (*_DRAGS, "tick")  # a run of one of these is undone in one step


class Model(Generic[State]):
    """Each event is one transaction, from the parts' answers to the finished markup."""

    snapshot: Snapshot[State]
    frame: board.Frame
    markup: str

    def __init__(self, spec: LabSpec[State]) -> None:
        parts = (*spec.parts, *(() if spec.guided else _EXPLORING), *_LINKING)
        self.spec = spec = replace(spec, parts=parts)
        self.language, start = spoken(), spec.at_start
        lab = Snapshot(spec, start.state, start, View(spec.aim(start.state), spec.view))
        self._commit(_after(lab, {"type": "start"}))

    def handle(self, event: Event) -> Download | None:
        """If anything raises, the old state stays and the board says what went wrong."""
        before = self.snapshot
        try:
            self._commit(_remembering(_after(before, event), before, event))
        except Exception as error:  # in a widget's callback, it would show nothing at all
            if event["type"] == "tick" and before.ticker:
                before = before.ticker.stop(before)
            typed = (event["control"], event["value"]) if event["type"] == "type" else None
            self.snapshot = before.with_view(refused=typed, window=None)
            self.complain(error)
            return None
        return self.snapshot.download

    def complain(self, error: Exception) -> None:
        text = (
            str(error)
            if isinstance(error, ValueError)
            else tr("エラーが起きました（{error!r}）", error=error)
        )
        self.snapshot = self.snapshot.with_view(message=text, error=True)
        with suppress(Exception):  # then the message goes under the last frame that could be drawn
            self.frame = board.frame(self.snapshot)
        # It may quote half a character, which could not be sent.
        self.markup = board.markup(self.frame, self.snapshot).encode(errors="replace").decode()

    def _commit(self, lab: Snapshot[State]) -> None:
        frame = board.frame(lab)
        self.snapshot, self.frame, self.markup = lab, frame, board.markup(frame, lab)


def _after(before: Snapshot[State], event: Event) -> Snapshot[State]:
    kind, aim = event["type"], before.spec.aim
    lab = replace(before, download=None)
    if kind not in _GLANCES:
        lab = lab.with_view(message="", error=False, refused=None, window=None)
    if kind == "undo" and lab.past:
        state, baseline = lab.past[-1]
        lab = replace(lab, state=state, baseline=baseline, past=lab.past[:-1])
    # Two windows both send each tick; the second is dropped.
    if kind == "tick" and before.ticker and int(event["value"]) == lab.view.ticks:
        lab = before.ticker.tick(lab.with_view(ticks=lab.view.ticks + 1))
    for part in before.parts:
        lab = part.react(lab, event)
    if lab.state != before.state:
        if kind in _GLANCES and lab.view.message == before.view.message:
            lab = lab.with_view(message="", error=False, refused=None)
        if aim(lab.state) != aim(before.state) and kind not in ("link", "resume"):
            lab = lab.with_view(pick=aim(lab.state), word=lab.view.word if kind == "card" else -1)
    for part in lab.parts:
        lab = part.settle(lab, before, event)
    followed = (lab.view.word, lab.view.pick) != (before.view.word, before.view.pick)
    moved = followed or lab.state != before.state
    return lab.with_view(gliding=moved and kind not in (*_DRAGS, "start", "turn"))


def _remembering(lab: Snapshot[State], before: Snapshot[State], event: Event) -> Snapshot[State]:
    """With a step to undo, unless this event only continues the last."""
    kind = event["type"]
    slide = (kind, event.get("control"), event.get("started")) if kind in _SLIDES else None
    if lab.state == before.state or kind == "undo":
        return lab if slide or kind in _GLANCES else lab.with_view(slide=None)
    if slide and slide == lab.view.slide:
        return lab
    past = (*lab.past, (before.state, before.baseline))[-MOST_UNDONE:]
    return replace(lab, past=past).with_view(slide=slide)
