"""A lab without a screen: events go in and markup comes out. Jupyter and the web both run this."""

from contextlib import suppress
from dataclasses import replace
from typing import Generic

from ..draw.sheet import View
from ..language import spoken, tr
from . import board
from .kept_state import Resuming
from .parts.exports import Exports
from .parts.leading import Leading
from .parts.links import Links
from .parts.picking import Picking
from .parts.sharing import Sharing
from .parts.toolbar import History, Menu
from .spec import Download, Event, LabSpec, Snapshot, State

MOST_UNDONE = 100
# Events that only look around. They leave the last message on the board.
_LOOKING = (
    "hello",
    "names",
    "answered",
    "view",
    "word",
    "pick",
    "unfold",
    "untrace",
    "panel",
    "tick",
    "rest",
    "order",
    "ran",
    "inputs",
)
# Events of a hand on a slider or an arrow.
_DRAGGING = ("move", "drag", "nudge")


class Model(Generic[State]):
    snapshot: Snapshot[State]
    frame: board.Frame
    markup: str

    def __init__(self, spec: LabSpec[State]) -> None:
        exploring = [] if spec.guided else [Picking(), History(), Exports(), Menu()]
        sharing = [Sharing(), Links()] if spec.shareable else []
        leading = [Leading()] if spec.scene_access else []
        self.spec = replace(spec, parts=[*spec.parts, *leading, Resuming(), *exploring, *sharing])
        self.language = spoken()
        start = self.spec.at_start
        view = View(spec.default_pick(start.state), spec.view)
        self._commit(apply_event(Snapshot(self.spec, start.state, start, view), {"type": "start"}))

    def handle(self, event: Event) -> Download | None:
        """If anything raises, the old state stays and the board says what went wrong."""
        before = self.snapshot
        try:
            self._commit(
                _add_undo_step(apply_event(before, event), before, event),
                event.get("docked", False),
            )
        except (Exception, KeyboardInterrupt) as error:  # Jupyter shows none from a callback
            if event["type"] == "tick" and before.ticker:
                before = before.ticker.stop(before)
            typed = (event["control"], event["value"]) if event["type"] == "type" else None
            self.snapshot = before.with_view(refused=typed, window=None)
            self.complain(error)
            return None
        return self.snapshot.download

    @property
    def dock(self) -> str:
        return board.dock(self.frame, self.snapshot.view).encode(errors="replace").decode()

    def close(self) -> None:
        for part in self.snapshot.parts:
            part.close(self.snapshot)

    def complain(self, error: BaseException) -> None:
        message = str(error)
        if isinstance(error, KeyboardInterrupt):
            message = tr("Interrupted.")
        elif not isinstance(error, ValueError):
            message = tr("Something went wrong ({error!r})", error=error)
        self.snapshot = self.snapshot.with_view(message=message, error=True)
        with suppress(Exception):  # if drawing fails too, the message goes under the last frame
            self.frame = board.frame(self.snapshot)
        # The message may quote a broken character from the reader's text, which cannot be sent.
        self.markup = board.markup(self.frame, self.snapshot).encode(errors="replace").decode()

    def _commit(self, lab: Snapshot[State], is_docked: bool = False) -> None:
        """While a slider of the dock moves, the board is out of sight, and waits for the next event."""
        frame = replace(self.frame, slots=board.slots_of(lab)) if is_docked else board.frame(lab)
        markup = self.markup if is_docked else board.markup(frame, lab)
        self.snapshot, self.frame, self.markup = lab, frame, markup


def apply_event(before: Snapshot[State], event: Event) -> Snapshot[State]:
    lab = replace(before, download=None)
    if event["type"] not in _LOOKING:
        lab = lab.without_message().with_view(window=None)
    if event["type"] == "undo":
        lab = _undo(lab)
    if event["type"] == "tick":
        lab = _tick(lab, int(event["value"]))
    for part in before.parts:
        lab = part.react(lab, event)
    if lab.state != before.state:
        lab = _drop_outdated_message(lab, before, event)
        lab = _follow_default_pick(lab, before, event)
    for part in lab.parts:
        lab = part.settle(lab, before, event)
    return lab.with_view(gliding=_should_glide(lab, before, event))


def _undo(lab: Snapshot[State]) -> Snapshot[State]:
    if not lab.past:
        return lab
    state, baseline = lab.past[-1]
    return replace(lab, state=state, baseline=baseline, past=lab.past[:-1])


def _tick(lab: Snapshot[State], number: int) -> Snapshot[State]:
    """Two windows on one lab both send each tick, so ticks are numbered and a repeat is ignored."""
    if not lab.ticker or number != lab.view.ticks:
        return lab
    return lab.ticker.tick(lab.with_view(ticks=number + 1))


def _drop_outdated_message(
    lab: Snapshot[State], before: Snapshot[State], event: Event
) -> Snapshot[State]:
    """Looking around can change the values too, as when a press chooses another head."""
    outdated = event["type"] in _LOOKING and lab.view.message == before.view.message
    return lab.without_message() if outdated else lab


def _follow_default_pick(
    lab: Snapshot[State], before: Snapshot[State], event: Event
) -> Snapshot[State]:
    """A new sentence has its own number to pick, and word to follow, unless the event names them."""
    pick = lab.spec.default_pick(lab.state)
    if pick == lab.spec.default_pick(before.state) or event["type"] in ("link", "resume"):
        return lab
    return lab.with_view(pick=pick, word=lab.view.word if event["type"] == "card" else -1)


def _should_glide(lab: Snapshot[State], before: Snapshot[State], event: Event) -> bool:
    """The picture glides to a new state, but keeps up with a hand and starts a new screen at once."""
    if event["type"] in (*_DRAGGING, "start", "turn"):
        return False
    looks_elsewhere = (lab.view.word, lab.view.pick) != (before.view.word, before.view.pick)
    return looks_elsewhere or lab.state != before.state


def _add_undo_step(lab: Snapshot[State], before: Snapshot[State], event: Event) -> Snapshot[State]:
    """All the moves of one slider, or all the ticks of one playback, are undone together."""
    kind = event["type"]
    gesture = None
    if kind in (*_DRAGGING, "tick"):
        gesture = (kind, event.get("control"), event.get("started"))
    if lab.state == before.state or kind == "undo":
        return lab if gesture or kind in _LOOKING else lab.with_view(gesture=None)
    if gesture and gesture == lab.view.gesture:
        return lab
    past = (*lab.past, (before.state, before.baseline))[-MOST_UNDONE:]
    return replace(lab, past=past).with_view(gesture=gesture)
