"""The three things that a lab's author meets.

A `LabSpec` declares a lab. A `Snapshot` is that lab at one moment. A `Part` is a group of controls:
it shows a snapshot as markup, and answers an event with a new snapshot. None of them ever changes,
so an event that fails leaves the lab as it was.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from ..draw.grid import Marks
from ..draw.sheet import Sheet, Showing, View
from ..draw.table import Cell
from ..draw.trace import trace
from ..files.link import Record
from ..language import N_, tr
from ..maths.scene import Scene

State = TypeVar("State", bound=Any)  # a lab's values, as a frozen dataclass
Event = Mapping[str, Any]  # what the reader did: {"type": "move", "control": "d_k", "value": "3"}
Download = dict[str, str]  # a file's name, and its content in base64

# The places on a board that parts can fill. board.py puts them together.
Slot = Literal[
    "toolbar",  # buttons beside Full screen
    "menu",  # controls under the ⋯ button
    "drawer",  # the open sharing panel, or the exports
    "files",  # the rest of the File panel, above the exports
    "quiz",  # the card
    "form",  # takes the place of the results, the card and the sliders
    "tabs",  # buttons over the matrix editor
    "editor",  # the open matrix's sliders
    "knobs",  # all other controls
    "offers",  # buttons after the formula of the picked number
    "history",  # Reset and Undo
    "pending",  # a progress bar or a download button, after the message
    "status",  # plain text: news. If several parts have some, the first is shown.
    "state",  # plain text, shown when there is no news
    "remark",  # plain text, shown after either
    "headline",  # plain text, after the sheet's headline
    "dock",  # in a lab that leads a lesson: whose numbers these are
    "d_k",  # its slider, for the dock
    "title",  # in a guided lab: the screen's name
    "story",  # in a guided lab: its few sentences
    "navigation",  # in a guided lab: Back and Next
]
Slots = dict[Slot, str]

# Where a baseline's values came from, and what the reader is told to call them.
ORIGINS = {
    "book": N_("the example’s values"),
    "start": N_("the starting values"),
    "link": N_("the link’s values"),
    "typed": N_("your sentence’s starting values"),
    "loaded": N_("the loaded values"),
    "opened": N_("the values it opened with"),
}


class Part:
    """A group of controls, which it makes with the functions of elements.py.

    Every part sees every event, and ignores those that are not its own. So give a new button an
    action that nothing else uses: search this package for the name first.
    """

    def active(self, lab: "Snapshot[Any]") -> Sequence["Part"]:
        """The parts that take this one's place at the moment: none, itself, or several."""
        return [self]

    def react(self, lab: "Snapshot[Any]", event: Event) -> "Snapshot[Any]":
        """Answer an event of this part's own controls. A lab's first event is "start"."""
        return lab

    def settle(
        self, lab: "Snapshot[Any]", before: "Snapshot[Any]", event: Event
    ) -> "Snapshot[Any]":
        """Adjust to what the other parts did. This is called once all of them have reacted."""
        return lab

    def show(self, lab: "Snapshot[Any]") -> Slots:
        return {}

    def close(self, lab: "Snapshot[Any]") -> None:
        """End whatever this part has running in the background."""


class Ticker(Part):
    """A part that goes on by itself, such as playback. The page sends it "tick" events."""

    def pause(self, lab: "Snapshot[Any]") -> int | None:
        """The milliseconds until the next tick, or None while there is nothing to do."""
        raise NotImplementedError

    def tick(self, lab: "Snapshot[Any]") -> "Snapshot[Any]":
        raise NotImplementedError

    def stop(self, lab: "Snapshot[Any]") -> "Snapshot[Any]":
        """Ask for no more ticks. This is also called when a tick has raised an error."""
        raise NotImplementedError


@dataclass(frozen=True)
class When(Part):
    """Parts that are there only while `test` is true of the state."""

    test: Callable[[Any], bool]
    parts: Sequence[Part]

    def active(self, lab: "Snapshot[Any]") -> Sequence[Part]:
        return self.parts if self.test(lab.state) else []


@dataclass(frozen=True)
class Codec(Generic[State]):
    """Turns a state into JSON values and back, for a link or for a page that is reloaded."""

    # The second argument is False for a link, which must stay short, and True for a reload.
    write: Callable[[State, bool], Record]
    # The record may come from anyone, so this checks it. The second argument is its language.
    read: Callable[[Record, str], State]
    # The name of another lab, if a link to this state should open that one.
    opens_in: Callable[[State], str] = lambda state: ""


@dataclass(frozen=True)
class SceneAccess(Generic[State]):
    """How the shared parts reach the scene in a lab's state. By default the state is the scene."""

    book: Scene  # supplies the matrices that a loaded file lacks
    switches: Collection[str] = ()  # the scene's switches that this lab has a control for
    get: Callable[[State], Scene] = lambda state: state
    put: Callable[[State, Scene], Any] = lambda state, scene: scene
    # Applies a change to every scene in the state. Changing the words needs this.
    change_all: Callable[[State, Callable[[Scene], Scene]], Any] = lambda state, change: change(
        state
    )


@dataclass(frozen=True, eq=False)
class LabSpec(Generic[State]):
    """A lab, declared. `draw` and `default_pick` must be pure functions."""

    book: State  # the lab's usual values, which its presets and cards are written for
    draw: Callable[[State, View], Sheet]
    _: KW_ONLY
    # The number that is picked at the start, and again whenever this gives a different one.
    default_pick: Callable[[State], Cell]
    parts: Sequence[Part]
    start: State | None = None  # the values that the lab opens on, if not `book`
    view: Showing = "picture"  # the view that it opens on
    from_book: bool = False  # whether the chapter prints the values of `book`, as the lab then says
    codec: Codec[State] | None = None  # without one, a link holds the values of the controls
    scene_access: SceneAccess[State] | None = None  # for a lab that takes the reader's matrices
    guided: bool = False  # one picture and its story: no tables, traces, menu or undo
    shareable: bool = True  # not if it runs the reader's own code, which no link can hold
    precomputed_events: Sequence[Event] = ()  # the web edition answers these before Python loads
    # labs/registry.py fills in these five.
    name: str = ""
    title: str = ""
    page: str = ""
    neighbours: tuple[str, str] = ("", "")  # where the web edition's Previous and Next lead
    view_was_given: bool = False
    # The web edition fills in these two.
    web: bool = False
    site: str = ""  # its address

    @cached_property
    def at_book(self) -> "Baseline[State]":
        # A start that equals the book may still differ in fields that are not compared.
        state = self.start if self.start is not None and self.start == self.book else self.book
        return Baseline(self, "book" if self.from_book else "start", state)

    @cached_property
    def at_start(self) -> "Baseline[State]":
        if self.start is None or self.start == self.book:
            return self.at_book
        return Baseline(self, "start", self.start)

    def for_display(self, state: State) -> State:
        """The state with long words cut short."""
        if self.scene_access:
            state = self.scene_access.change_all(state, Scene.shortened)
        return state

    def outline(self, state: State) -> object:
        """The tokens and shapes. Two states can be compared cell by cell if these are equal."""
        return self.scene_access.get(state).outline if self.scene_access else None


@dataclass(frozen=True, eq=False)
class Baseline(Generic[State]):
    """The values that the ◤ marks compare with."""

    spec: LabSpec[State]
    origin: str  # a key of ORIGINS
    state: State

    @property
    def name(self) -> str:
        return tr(ORIGINS[self.origin])

    @cached_property
    def sheet(self) -> Sheet:
        """Every frame compares with this sheet, so it is drawn once."""
        view = View(self.spec.default_pick(self.state))
        return self.spec.draw(self.spec.for_display(self.state), view)


class Trace(NamedTuple):
    formula: str  # as markup
    marks: Marks


@dataclass(frozen=True, eq=False)
class Snapshot(Generic[State]):
    """A lab at one moment: all that an event can change. The `with_` methods return a new one."""

    spec: LabSpec[State]
    state: State
    baseline: Baseline[State]
    view: View
    past: tuple[tuple[State, Baseline[State]], ...] = ()  # the steps that can be undone
    download: Download | None = None  # a file that this event hands to the browser

    def with_state(self, state: State) -> "Snapshot[State]":
        return replace(self, state=state)

    def with_scene(self, scene: Scene) -> "Snapshot[State]":
        return self.with_state(self.scene_access.put(self.state, scene))

    def with_view(self, **changes: Any) -> "Snapshot[State]":
        return replace(self, view=replace(self.view, **changes))

    def without_message(self) -> "Snapshot[State]":
        return self.with_view(message="", error=False, refused=None)

    def with_memory(self, memory: object) -> "Snapshot[State]":
        """Keep a part's own frozen dataclass. `view.memory(ItsClass)` gives it back."""
        return self.with_view(memories={**self.view.memories, type(memory): memory})

    def reset_to(self, baseline: Baseline[State]) -> "Snapshot[State]":
        return replace(self, state=baseline.state, baseline=baseline)

    def with_example(self, state: State, origin: str) -> "Snapshot[State]":
        """A state that may have other tokens or shapes, with a baseline that it can be compared to."""
        spec = self.spec
        baselines = [self.baseline, spec.at_start, spec.at_book]
        for baseline in [spec.at_book] if state == spec.book else baselines:
            if spec.outline(baseline.state) == spec.outline(state):
                return replace(self, state=state, baseline=baseline)
        return self.reset_to(Baseline(spec, origin, state))

    def slot_for(self, control: str, *, in_use: bool) -> Slot:
        """Where a rarely used control goes: in the menu, until it is in use or a card asks for it."""
        wanted = in_use or control in self.view.ringed
        return "knobs" if wanted and self.view.drawer != "menu" else "menu"

    @property
    def scene_access(self) -> SceneAccess[State]:
        assert self.spec.scene_access
        return self.spec.scene_access

    @cached_property
    def scene(self) -> Scene:
        return self.scene_access.get(self.state)

    @cached_property
    def shown_state(self) -> State:
        return self.spec.for_display(self.state)

    @property
    def shown_scene(self) -> Scene:
        return self.scene_access.get(self.shown_state)

    @cached_property
    def parts(self) -> list[Part]:
        return [part for declared in self.spec.parts for part in declared.active(self)]

    @cached_property
    def ticker(self) -> Ticker | None:
        """The part that wants a tick. All wait while a link is on show, which a tick would outdate."""
        if self.view.drawer != "share":
            for part in self.parts:
                if isinstance(part, Ticker) and part.pause(self) is not None:
                    return part
        return None

    @cached_property
    def sheet(self) -> Sheet:
        return self.spec.draw(self.shown_state, self.view)

    @cached_property
    def trace(self) -> Trace:
        """The picked number's formula, if that is on show, and the marks for the cells."""
        view = self.view
        baseline = self.baseline.sheet if self.sheet.marks_changes else None
        if not (self.sheet.holds(view.pick) and (view.traced or view.showing == "tables")):
            return Trace("", Marks(None, (), baseline))
        formula, sources = trace(self.sheet, view.pick, unfolded=view.unfolded)
        return Trace(formula, Marks(view.pick, sources, baseline))
