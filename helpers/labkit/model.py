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
from .plan import Download, Event, Now, Plan, State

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

    now: Now[State]
    frame: board.Frame
    markup: str

    def __init__(self, plan: Plan[State]) -> None:
        parts = (*plan.parts, *(() if plan.guided else _EXPLORING), *_LINKING)
        self.plan = plan = replace(plan, parts=parts)
        self.language, start = spoken(), plan.at_start
        now = Now(plan, start.state, start, View(plan.aim(start.state), plan.view))
        self._commit(_after(now, {"type": "start"}))

    def handle(self, event: Event) -> Download | None:
        """If anything raises, the old state stays and the board says what went wrong."""
        before = self.now
        try:
            self._commit(_remembering(_after(before, event), before, event))
        except Exception as error:  # in a widget's callback, it would show nothing at all
            if event["type"] == "tick" and before.ticker:
                before = before.ticker.stop(before)
            typed = (event["control"], event["value"]) if event["type"] == "type" else None
            self.now = before.look(refused=typed, window=None)
            self.complain(error)
            return None
        return self.now.download

    def complain(self, error: Exception) -> None:
        text = (
            str(error)
            if isinstance(error, ValueError)
            else tr("エラーが起きました（{error!r}）", error=error)
        )
        self.now = self.now.look(message=text, error=True)
        with suppress(Exception):  # then the message goes under the last frame that could be drawn
            self.frame = board.frame(self.now)
        # It may quote half a character, which could not be sent.
        self.markup = board.markup(self.frame, self.now).encode(errors="replace").decode()

    def _commit(self, now: Now[State]) -> None:
        frame = board.frame(now)
        self.now, self.frame, self.markup = now, frame, board.markup(frame, now)


def _after(before: Now[State], event: Event) -> Now[State]:
    kind, aim = event["type"], before.plan.aim
    now = replace(before, download=None)
    if kind not in _GLANCES:
        now = now.look(message="", error=False, refused=None, window=None)
    if kind == "undo" and now.past:
        state, baseline = now.past[-1]
        now = replace(now, state=state, baseline=baseline, past=now.past[:-1])
    # Two windows both send each tick; the second is dropped.
    if kind == "tick" and before.ticker and int(event["value"]) == now.view.ticks:
        now = before.ticker.tick(now.look(ticks=now.view.ticks + 1))
    for part in before.parts:
        now = part.react(now, event)
    if now.state != before.state:
        if kind in _GLANCES and now.view.message == before.view.message:
            now = now.look(message="", error=False, refused=None)
        if aim(now.state) != aim(before.state) and kind not in ("link", "resume"):
            now = now.look(pick=aim(now.state), word=now.view.word if kind == "card" else -1)
    for part in now.parts:
        now = part.settle(now, before, event)
    followed = (now.view.word, now.view.pick) != (before.view.word, before.view.pick)
    moved = followed or now.state != before.state
    return now.look(gliding=moved and kind not in (*_DRAGS, "start", "turn"))


def _remembering(now: Now[State], before: Now[State], event: Event) -> Now[State]:
    """With a step to undo, unless this event only continues the last."""
    kind = event["type"]
    slide = (kind, event.get("control"), event.get("started")) if kind in _SLIDES else None
    if now.state == before.state or kind == "undo":
        return now if slide or kind in _GLANCES else now.look(slide=None)
    if slide and slide == now.view.slide:
        return now
    past = (*now.past, (before.state, before.baseline))[-MOST_UNDONE:]
    return replace(now, past=past).look(slide=slide)
