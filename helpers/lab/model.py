"""A lab without a screen: events go in and markup comes out. It is not a widget."""

from base64 import b64encode
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from html import escape
from typing import Any, Generic, cast

from ..draw.grid import Marks
from ..draw.palette import css_variables
from ..draw.sheet import Sheet, View
from ..draw.table import Cell
from ..files.link import BROKEN, Record, packed, unpacked
from ..language import LANGUAGES, N_, prose, spoken, tr
from . import board, sharing
from .controls import Control, Number, button, flag, menu, with_settings
from .exports import TEXTS, export_controls, exported
from .quiz import Card, Goal, State, card_markup, elsewhere

Event = Mapping[str, Any]
Download = dict[str, str]  # a file's name, and its content in base64

_GLANCES = ("hello", "pick", "panel", "tick")  # these leave a message where it is
_SLIDES = ("move", "drag", "nudge", "tick")  # a run of one of these is undone in one step
_OPENED = {"link": N_("リンクの値を開きました。"), "reload": N_("前に動かした値の続きです。")}


@dataclass(frozen=True)
class Preset(Generic[State]):
    name: str
    point: str  # what to notice; shown for as long as the lab is in this state
    state: State


@dataclass(frozen=True)
class Baseline(Generic[State]):
    """What the ◤ marks compare with. Without a sheet, nothing is marked."""

    name: str
    state: State
    sheet: Sheet | None


class Model(Generic[State]):
    """The state is a frozen dataclass. `draw` and `aim` are pure functions of it.

    The presets and cards are written for `book`, where the lab opens unless it has a `start`.
    `aim` gives the cell to pick at the start, and again whenever its answer changes.
    The event {"type": "x", …} calls `on_x(…)`.
    """

    buttons = ""  # more for the toolbar
    web = False  # in a browser, which has neither matplotlib nor the real model
    site = ""  # the web edition's address, once it is known
    first_stage: int | None = None  # where the stepper stands at the start

    def __init__(
        self,
        name: str,
        title: str,
        book: State,
        draw: Callable[[State, View], Sheet],
        *,
        aim: Callable[[State], Cell],
        start: State | None = None,
        controls: Sequence[Control] = (),
        cards: Sequence[Card[State]] = (),
        presets: Sequence[Preset[State]] = (),
        stages: Sequence[str] = (),
        from_book: bool = True,  # whether the values of `book` are the chapter's
        marks_changes: bool = True,
        tab: str = "",
    ) -> None:
        self.name, self.title, self._draw, self._aim = name, title, draw, aim
        self._controls = {control.field: control for control in controls}
        self.language, start = spoken(), start or book
        origin = tr("本の値") if from_book else tr("最初の値")
        self._reset = tr("本の値に戻す") if from_book and start == book else tr("最初の値に戻す")
        self._presets, self._cards, self._stages = presets if start == book else (), cards, stages

        def baseline(name: str, state: State) -> Baseline[State]:
            return Baseline(name, state, draw(state, View(aim(state))) if marks_changes else None)

        self._start = self._baseline = baseline(origin if start == book else tr("最初の値"), start)
        self._book = self._start if start == book else baseline(origin, book)
        self.state, self.view = start, View(aim(start), tab=tab, stage=self.first_stage)
        self._settle({})
        self.sheet = draw(start, self.view)
        self._history: deque[tuple[State, Baseline[State]]] = deque(maxlen=100)
        self._last_slide: object = None
        self._ticks = 0

    def handle(self, event: Event) -> Download | None:
        """If anything raises, the old state stays and the board says what went wrong."""
        kind, details = event.get("type"), {k: v for k, v in event.items() if k != "type"}
        state, view, baseline = self.state, self.view, self._baseline
        if kind not in _GLANCES:
            self._look(message="", error=False, refused=None, window=None)
        try:
            download: Download | None = getattr(self, f"on_{kind}")(**details)
            if self.state != state and kind in _GLANCES and self.view.message == view.message:
                self._look(message="", error=False, refused=None)
            if self.state != state and self.view.drawer == "share":  # its link is out of date
                self._look(drawer="")
            if self._aim(self.state) != self._aim(state):
                self._look(pick=self._aim(self.state))
            self._settle(event)
            self.sheet = self._draw(self.state, self.view)
        except Exception as error:  # in a widget's callback, it would show nothing at all
            self.state, self._baseline = state, baseline
            typed = (event["control"], event["value"]) if kind == "type" else None
            self.view = replace(view, refused=typed, window=None)
            self.complain(error)
            return None
        if self.state != state and kind != "undo":
            slide = (kind, event.get("control"), event.get("started")) if kind in _SLIDES else None
            if slide is None or slide != self._last_slide:
                self._history.append((state, baseline))
            self._last_slide = slide
        return download

    def complain(self, error: Exception) -> None:
        text = (
            str(error)
            if isinstance(error, ValueError)
            else tr("エラーが起きました（{error!r}）", error=error)
        )
        self._look(message=text, error=True)

    def _look(self, **changes: Any) -> None:
        self.view = replace(self.view, **changes)

    def _change(self, field: str, value: object) -> None:
        self.state = replace(self.state, **{field: value})

    def _settle(self, event: Event) -> None:
        """A subclass brings the view in line with the state here, after every event."""

    def _offer(self, name: str, content: bytes) -> Download:
        self._look(message=tr("{name} のダウンロードを始めました。", name=name))
        return {"name": name, "content": b64encode(content).decode()}

    # Links

    def link(self) -> str:
        """The state, for `on_link`."""
        return packed(self.name, self._record())

    def own_link(self) -> str:
        """The same, or nothing if the lab would open like this anyway, or no link can hold it."""
        with suppress(ValueError):
            if self.state != self._book.state:
                return self.link()
        return ""

    def _record(self) -> Record:
        return {field: getattr(self.state, field) for field in self._controls}

    def _recorded(self, record: Record) -> State:
        """A link is anybody's text, so each value passes its control's check."""
        return self._with_controls(self._book.state, record)

    def _with_controls(self, state: State, record: Record) -> State:
        settings = {field: record[field] for field in self._controls}
        return cast(State, with_settings(state, self._controls.values(), settings))

    def _carried(self, state: State, source: str) -> State:
        """A state from the edition in the language `source`, in this edition's words."""
        return state

    def _restore(self, state: State) -> None:
        self.state = state

    # Events

    def on_hello(self) -> None:
        """A page asks whether anyone is there."""

    def on_move(self, control: str, value: object) -> None:
        self._change(control, self._controls[control].read(self.state, value))

    def on_set(self, control: str, value: Any) -> None:
        if control != "preset":
            self.on_move(control, value)
        elif int(value):
            self.state, self._baseline = self._presets[int(value) - 1].state, self._start

    def on_type(self, control: str, value: str) -> None:
        if control == "site":
            self.site = sharing.site_address(value)
            return self._share()
        number = self._controls[control]
        assert isinstance(number, Number)
        self._change(control, number.typed(value))

    def on_pick(self, value: str) -> None:
        self._look(pick=Cell.parse(value))
        if self.view.pick.key in self._draw(self.state, self.view).panels:
            self.on_panel(self.view.pick.key)

    def on_panel(self, value: str) -> None:
        self._look(panel=value, beside=self.view.beside if value in self.sheet.main else value)

    def on_reset(self, value: str = "") -> None:
        self.state, self._baseline = self._start.state, self._start
        self._look(stage=self.first_stage)

    def on_card(self, value: str) -> None:
        """Each card begins afresh."""
        card = self._cards[int(value)]
        if self.state != self._book.state:
            self._look(message=tr("値を、問題の出発点に戻しました。「元に戻す」で取り消せます。"))
        self.state, self._baseline = self._book.state, self._book
        self._look(card=int(value), told="", stage=self.first_stage)
        self._look(panel=card.panel, beside=card.panel)
        self._look(tab=card.tab or self.view.tab, page=(0, 0))

    def on_tell(self, value: str) -> None:
        """A solution is put on the board. So is an answer, if the reader has not tried yet."""
        card = self._cards[self.view.card]
        self._look(told="" if self.view.told == value else value)
        if self.view.told == "answer" and (
            isinstance(card, Goal) or self.state == self._book.state
        ):
            self.state = card.shown

    def on_undo(self, value: str = "") -> None:
        if self._history:
            (self.state, self._baseline), self._last_slide = self._history.pop(), None

    def on_stage(self, value: str) -> None:
        """Reveal this many stages. Revealing them all ends the stepping."""
        stage = max(int(value), 0)
        self._look(stage=stage if stage < len(self._stages) else None, panel="", beside="")

    def on_drawer(self, value: str = "") -> None:
        self._look(drawer="" if self.view.drawer == "files" else "files", copied="")

    def on_share(self, value: str = "") -> None:
        self._look(drawer="" if self.view.drawer == "share" else "share")
        if self.view.drawer:
            self._share()

    def _share(self) -> None:
        try:
            site = self.site or sharing.usual_site()
        except ValueError as error:  # the panel stays open, to take another address
            return self.complain(error)
        self._look(shared=site and f"{sharing.page_of(self.name, site)}#lab={self.link()}")

    def on_copied(self) -> None:
        self._look(message=tr("リンクをコピーしました。"))

    def on_link(self, value: str, source: str = "link") -> None:
        """`source` is "link", "reload", "notebook", or the language that the reader switched from."""
        try:
            state = self._recorded(unpacked(self.name, value))
            self._restore(self._carried(state, source) if source in LANGUAGES else state)
        except (ValueError, LookupError, TypeError) as error:
            cause = str(error) if isinstance(error, ValueError) else tr(BROKEN)
            raise ValueError(
                prose(
                    tr("リンクを開けません。"),
                    cause,
                    tr("{name}を表示しています。", name=self._baseline.name),
                )
            ) from None
        self._look(message=tr(_OPENED[source]) if source in _OPENED else "")

    def on_export(self, value: str) -> Download:
        self._look(copied=value if value in TEXTS else "")
        return self._offer(f"attention_tables.{value}", exported(self._whole(), value))

    def on_tick(self, value: str) -> None:
        """Two windows both send each tick; the second is dropped."""
        if int(value) == self._ticks and self._pause() is not None:
            self._ticks += 1
            self._tick()

    def _pause(self) -> int | None:
        """For a lab that goes on by itself: after how many milliseconds `_tick` is due."""
        return None

    def _tick(self) -> None:
        raise NotImplementedError

    # Markup

    def markup(self) -> str:
        sheet, view = self.sheet, self.view
        pause = None if view.drawer == "share" else self._pause()  # the link is of this moment
        formula, marks = board.traced(sheet, view, self._baseline.sheet)
        tick = "" if pause is None else f'data-tick="{self._ticks}" data-pause="{pause}"'
        editor = self._editor(marks)
        return (
            f'<div class="ac-board{" ac-matrix" if editor else ""}" lang="{spoken()}" data-room="{sheet.room}" {tick} style="{css_variables()}">'
            f'{board.notices()}<div class="ac-toolbar">{self._toolbar()}</div>'
            f'<div class="ac-controls"><div class="ac-knobs">{self._knobs()}</div>{editor}'
            f'<div class="ac-quiz">{self._quiz()}</div></div>'
            f"{board.results(sheet, view, marks)}"
            f'<div role="status"><b class="ac-headline">{escape(sheet.headline)}</b> {board.note(prose(self._status(), self.remark()), view)}</div>'
            f'<div class="ac-trace">{formula}{self._offers()}</div></div>'
        )

    def remark(self) -> str:
        """What the reader should know about the values on show."""
        return ""

    def _quiz(self) -> str:
        if not self._cards:
            return ""
        if self._baseline is not self._book:
            return elsewhere()
        return card_markup(self._cards, self.state, self._book.state, self.view)

    def _offers(self) -> str:
        """Buttons that act on the picked number."""
        return ""

    def _whole(self) -> Sheet:
        """The sheet with nothing hidden by the stepper."""
        hides = self.view.stage is not None
        return self._draw(self.state, replace(self.view, stage=None)) if hides else self.sheet

    def _preset(self) -> int:
        """The number, from 1, of the preset that the lab is in."""
        states = [preset.state for preset in self._presets] if self._baseline is self._start else []
        return states.index(self.state) + 1 if self.state in states else 0

    def _status(self) -> str:
        if preset := self._preset():
            return self._presets[preset - 1].point
        if self.state == self._baseline.state:
            return tr("（{name}のまま）", name=self._baseline.name)
        return (
            tr("（◤ は、{name}から変わったところ）", name=self._baseline.name)
            if self._baseline.sheet
            else ""
        )

    def _toolbar(self) -> str:
        view, names = self.view, [tr("プリセット…"), *(preset.name for preset in self._presets)]
        stepper = button("stage", tr("1 段ずつ見る ▶"), 0) if self._stages else ""
        if view.stage is not None:
            stepper = (
                button(
                    "stage", tr("次は {stage} ▶", stage=self._stages[view.stage]), view.stage + 1
                )
                + button("stage", tr("◀ 前へ"), view.stage - 1, flag("disabled", view.stage == 0))
                + button("stage", tr("すべて見る"), len(self._stages))
            )
        drawer = ""
        if view.drawer:
            content = (
                sharing.panel(view, web=self.web) if view.drawer == "share" else self._drawer()
            )
            drawer = content + board.note("", view)
        fill, leave = tr("全画面"), tr("全画面をやめる")
        share = button("share", tr("共有"), "", flag("expanded", view.drawer == "share"))
        return (
            (menu("preset", tr("プリセット"), names, self._preset()) if self._presets else "")
            + button("reset", self._reset)
            + button(
                "undo", tr("元に戻す"), "", f'title="Ctrl+Z" {flag("disabled", not self._history)}'
            )
            + f'<span class="ac-group">{stepper}{self.buttons}</span>'
            + button("drawer", tr("ファイル ▾"), "", flag("expanded", view.drawer == "files"))
            + (share if self.name in sharing.PAGES else "")
            + f'<div class="ac-drawer">{drawer}</div>'
            + f'<button data-action="fullscreen"><span>{fill}</span><span>{leave}</span></button>'
        )

    def _knobs(self) -> str:
        return "".join(control.html(self.state, self.view) for control in self._controls.values())

    def _editor(self, marks: Marks) -> str:
        return ""

    def _drawer(self) -> str:
        return export_controls(self._whole(), self.view.copied, web=self.web)
