"""What a lab is made of, and one moment of it. All of these are values: nothing here changes."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import Any, Generic, Literal, TypeVar

from ..book.words import renamed
from ..draw.grid import Marks
from ..draw.sheet import Sheet, Showing, View
from ..draw.table import Cell
from ..draw.trace import trace
from ..files.link import Record
from ..language import N_, tr
from ..maths.scene import Scene, abridged

State = TypeVar("State", bound=Any)
Event = Mapping[str, Any]
Download = dict[str, str]  # a file's name, and its content in base64

# The places of board.py. The last three take plain text. The first status wins, and hides the state.
Slot = Literal[
    "toolbar", "menu", "drawer", "files", "quiz", "tabs", "editor", "knobs",
    "title", "story", "turning", "offers", "history", "pending", "status", "state", "remark",
]  # fmt: skip
Slots = dict[Slot, str]

ORIGINS = {
    "book": N_("本の値"),
    "start": N_("最初の値"),
    "link": N_("リンクの値"),
    "typed": N_("入力した文の値"),
    "loaded": N_("読み込んだ値"),
    "opened": N_("開いたときの値"),
}


class Part:
    """A piece of a lab. Every part sees every event, and leaves alone those that are not its own."""

    def active(self, lab: "Snapshot[Any]") -> Sequence["Part"]:
        """The parts that stand in this one's place at the moment."""
        return [self]

    def react(self, lab: "Snapshot[Any]", event: Event) -> "Snapshot[Any]":
        return lab

    def settle(
        self, lab: "Snapshot[Any]", before: "Snapshot[Any]", event: Event
    ) -> "Snapshot[Any]":
        """Once all have reacted: follow what the others did. A lab begins with a "start" event."""
        return lab

    def show(self, lab: "Snapshot[Any]") -> Slots:
        return {}


class Ticker(Part):
    """A part that goes on by itself: playback, learning, a download."""

    def pause(self, lab: "Snapshot[Any]") -> int | None:
        """After how many milliseconds a tick is due, if one is."""
        raise NotImplementedError

    def tick(self, lab: "Snapshot[Any]") -> "Snapshot[Any]":
        raise NotImplementedError

    def stop(self, lab: "Snapshot[Any]") -> "Snapshot[Any]":
        """After a tick that raised, which would otherwise come again."""
        raise NotImplementedError


@dataclass(frozen=True)
class When(Part):
    """Parts that are there in some states only."""

    test: Callable[[Any], bool]
    parts: Sequence[Part]

    def active(self, lab: "Snapshot[Any]") -> Sequence[Part]:
        return self.parts if self.test(lab.state) else []


@dataclass(frozen=True)
class Codec(Generic[State]):
    """A state as JSON: short for a link, or whole for a reload."""

    write: Callable[[State, bool], Record]  # the state, and whether whole
    read: Callable[[Record, str], State]  # anybody's text, and the language to translate it from
    opens_in: Callable[[State], str] = lambda state: ""  # another lab, whose link this is


@dataclass(frozen=True)
class SceneAccess(Generic[State]):
    """How a state holds a scene, in a lab that takes the reader's own example."""

    book: Scene  # supplies what a file lacks
    switches: Collection[str] = ()  # those of a scene's that the lab shows
    get: Callable[[State], Scene] = lambda state: state
    put: Callable[[State, Scene], Any] = lambda state, scene: scene
    # The state with each of its scenes given other words
    label: Callable[[State, Callable[[Scene], Scene]], Any] = lambda state, change: change(state)


@dataclass(frozen=True, eq=False)
class LabSpec(Generic[State]):
    """A lab, declared. The state is a frozen dataclass, and `draw` and `aim` are pure functions."""

    book: State  # what the presets and cards are written for
    draw: Callable[[State, View], Sheet]
    _: KW_ONLY
    aim: Callable[[State], Cell]  # the cell to pick at the start, and whenever this answer changes
    parts: Sequence[Part]
    start: State | None = None  # where the lab opens, if not on `book`
    view: Showing = "picture"  # the one that it opens on
    from_book: bool = True  # whether the values of `book` are the chapter's
    codec: Codec[State] | None = None  # without one, a link holds the values of the controls
    scene_access: SceneAccess[State] | None = None
    guided: bool = False  # one picture and its story: no tables, traces, menu or undo
    at_once: Sequence[Event] = ()  # those that the web edition answers before Python has arrived
    # From the registry
    name: str = ""
    title: str = ""
    page: str = ""
    turned: bool = False  # whether the caller chose `view`
    # From the host
    web: bool = False  # in a browser, which has neither matplotlib nor the real model
    site: str = ""  # the web edition's address

    @cached_property
    def at_book(self) -> "Baseline[State]":
        state = self.start if self.start is not None and self.start == self.book else self.book
        return Baseline(self, "book" if self.from_book else "start", state)

    @cached_property
    def at_start(self) -> "Baseline[State]":
        if self.start is None or self.start == self.book:
            return self.at_book
        return Baseline(self, "start", self.start)

    def shown(self, state: State, names: Sequence[str]) -> State:
        """For the screen: under the reader's names, and with long words cut short."""

        def labels(tokens: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(map(abridged, renamed(tokens, names)))

        if self.scene_access:
            state = self.scene_access.label(state, lambda scene: scene.labelled(labels))
        return state

    def drawn(self, state: State, view: View) -> Sheet:
        return self.draw(self.shown(state, view.names), view)

    def outline(self, state: State) -> object:
        """What no slider changes. Only states with the same outline can be compared."""
        return self.scene_access and self.scene_access.get(state).outline


@dataclass(frozen=True, eq=False)
class Baseline(Generic[State]):
    """What the ◤ marks compare with."""

    spec: LabSpec[State]
    origin: str  # a key of ORIGINS
    state: State
    _sheets: dict[tuple[str, ...], Sheet] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return tr(ORIGINS[self.origin])

    def sheet(self, names: tuple[str, ...]) -> Sheet:
        if names not in self._sheets:
            view = View(self.spec.aim(self.state), names=names)
            self._sheets[names] = self.spec.drawn(self.state, view)
        return self._sheets[names]


@dataclass(frozen=True, eq=False)
class Snapshot(Generic[State]):
    """All that an event can change. A part answers an event with a new one."""

    spec: LabSpec[State]
    state: State
    baseline: Baseline[State]
    view: View
    past: tuple[tuple[State, Baseline[State]], ...] = ()  # for undo
    download: Download | None = None  # what this event hands to the browser

    def with_view(self, **changes: Any) -> "Snapshot[State]":
        return replace(self, view=replace(self.view, **changes))

    def with_memory(self, note: object) -> "Snapshot[State]":
        """A part's own frozen dataclass, which `view.note` gives back."""
        return self.with_view(memories={**self.view.memories, type(note): note})

    def slot_for(self, control: str, *, in_use: bool) -> Slot:
        """The place of a control that waits in the menu until it is used, or a card asks for it."""
        wanted = in_use or control in self.view.ringed
        return "knobs" if wanted and self.view.drawer != "menu" else "menu"

    def with_state(self, state: State) -> "Snapshot[State]":
        return replace(self, state=state)

    def reset_to(self, baseline: Baseline[State]) -> "Snapshot[State]":
        return replace(self, state=baseline.state, baseline=baseline)

    def with_example(self, state: State, origin: str) -> "Snapshot[State]":
        """Another example. It is marked against one with its outline, or else against itself."""
        spec = self.spec
        known = (
            [spec.at_book] if state == spec.book else [self.baseline, spec.at_start, spec.at_book]
        )
        alike = (it for it in known if spec.outline(it.state) == spec.outline(state))
        return replace(self, state=state, baseline=next(alike, Baseline(spec, origin, state)))

    @property
    def scene_access(self) -> SceneAccess[State]:
        assert self.spec.scene_access
        return self.spec.scene_access

    @cached_property
    def scene(self) -> Scene:
        return self.scene_access.get(self.state)

    @property
    def renamed_scene(self) -> Scene:
        """The scene under the reader's names."""
        return self.scene.labelled(lambda tokens: renamed(tokens, self.view.names))

    @cached_property
    def shown(self) -> State:
        return self.spec.shown(self.state, self.view.names)

    @property
    def shown_scene(self) -> Scene:
        return self.scene_access.get(self.shown)

    def with_scene(self, scene: Scene) -> "Snapshot[State]":
        return self.with_state(self.scene_access.put(self.state, scene))

    @cached_property
    def parts(self) -> list[Part]:
        return [part for each in self.spec.parts for part in each.active(self)]

    @cached_property
    def ticker(self) -> Ticker | None:
        """The part whose tick is due. None is while a link is on show: that is of one moment."""
        due = (it for it in self.parts if isinstance(it, Ticker) and it.pause(self) is not None)
        return None if self.view.drawer == "share" else next(due, None)

    @cached_property
    def sheet(self) -> Sheet:
        return self.spec.draw(self.shown, self.view)

    @cached_property
    def trace(self) -> tuple[str, Marks]:
        """The picked number's arithmetic, if it is on show, and the marks that go with it."""
        start = self.baseline.sheet(self.view.names) if self.sheet.marks_changes else None
        view = self.view
        if not (self.sheet.holds(view.pick) and (view.traced or view.showing == "tables")):
            return "", Marks(None, (), start)
        formula, sources = trace(self.sheet, view.pick, unfolded=view.unfolded)
        return formula, Marks(view.pick, sources, start)
