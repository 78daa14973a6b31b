"""A lab: one immutable state, controls that replace it, and a board that shows it."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Generic, TypeVar

import ipywidgets as widgets

from ...draw.board import first_frame, live_html
from ...draw.sheet import Sheet, View
from ...draw.table import Cell
from .board import Board
from .exports import export_controls
from .knobs import Knob, Number, Player, bar, button

State = TypeVar("State", bound=Any)
_UNDO, _PICK = object(), object()


@dataclass(frozen=True)
class Preset(Generic[State]):
    name: str
    point: str  # what to notice
    state: State


@dataclass(frozen=True)
class Baseline(Generic[State]):
    """What the ◤ marks compare with. Without a sheet, nothing is marked."""

    name: str
    state: State
    sheet: Sheet | None


def parse_cell(text: str) -> Cell:
    key, row, column = text.split(":")
    return Cell(key, int(row), int(column))


class Lab(widgets.Box, Generic[State]):
    """`draw` is a pure function from a state (a frozen dataclass) and a view to a sheet."""

    def __init__(
        self,
        name: str,
        start: State,
        draw: Callable[[State, View], Sheet],
        *,
        view: View,
        height: int,
        knobs: Sequence[Knob] = (),
        presets: Sequence[Preset[State]] = (),
        stages: Sequence[str] = (),
        origin: str = "本の値",
        marks_changes: bool = True,
    ) -> None:
        super().__init__()
        self.add_class("attention-lab")
        self._name, self._draw = name, draw
        self._state, self._view, self._knobs, self._stages = start, view, list(knobs), stages
        self._sheet = draw(start, view)
        self._start = Baseline(origin, start, self._sheet if marks_changes else None)
        self._baseline = self._start
        self._history: deque[tuple[State, Baseline[State]]] = deque(maxlen=100)
        self._last_source: object = None
        self._lock = threading.RLock()  # JupyterLab 4.6 runs callbacks on another thread
        self._busy = False

        self._board = Board()
        self._board.on_msg(lambda _, content, buffers: self._receive(content, b"".join(buffers)))
        for knob in knobs:
            knob.report = partial(self._turn, knob)
        self._presets = presets
        self._menu = widgets.Dropdown(
            options=["プリセットを選ぶ", *(preset.name for preset in presets)],
            description="プリセット",
        ).add_class("ac-unlabelled")
        self._menu.observe(lambda change: self._act(lambda: self._use_preset(change.new)), "index")
        self._undo = button("元に戻す", self._step_back, "1 つ前の操作を取り消す（Ctrl+Z）")
        self._previous = button("◀ 前へ", lambda: self._act(lambda: self._reveal(-1)))
        self._next = button("", lambda: self._act(lambda: self._reveal(1)), "表を 1 段ずつ見せる")
        self._drawer = bar([]).add_class("ac-drawer")
        self._drawer.layout.display = "none"
        self._opener = widgets.ToggleButton(
            description="ファイル ▾", layout={"margin": "2px 2px 2px auto"}
        ).add_class("ac-opener")
        self._opener.observe(lambda change: self._open_drawer(change.new), "value")
        self._toolbar = bar(
            [self._menu] * bool(presets)
            + [
                button(f"{origin}に戻す", lambda: self._act(lambda: self._restart(start))),
                self._undo,
            ]
            + [self._previous, self._next] * bool(stages)
            + [self._opener, self._drawer]
        )
        self._controls = bar([knob.widget for knob in knobs])
        self._stage = widgets.Box([self._board], layout={"height": f"{height}px"}).add_class(
            "ac-stage"
        )
        self._build()
        self._act(lambda: None)
        self.children = [self._toolbar, self._controls, self._stage]

    def _build(self) -> None:
        """A subclass adds its own widgets here, before the first frame."""

    def _settle(self) -> None:
        """A subclass brings the view in line with the state here, after every action."""

    def _act(self, action: Callable[[], object], source: object = None) -> None:
        """Every event comes through here: run it, draw once, and show what goes wrong.

        Consecutive changes from one `source`, such as a drag, are undone together.
        """
        with self._lock:
            if self._busy:  # a control is only following the state
                return
            self._busy = True
            if source is not _PICK:  # clicking a refused box, or away from it, keeps the refusal
                self._look(message="", error=False, refused=None)
            state, view, baseline = self._state, self._view, self._baseline
            try:
                action()
                self._settle()
                self._sheet = self._draw(self._state, self._view)
            except Exception as error:  # in a callback, an exception would show nothing at all
                text = (
                    str(error)
                    if isinstance(error, ValueError)
                    else f"エラーが起きました（{error!r}）"
                )
                self._state, self._baseline = state, baseline
                self._view = replace(view, message=text, error=True, refused=self._view.refused)
            else:
                if source is not _UNDO and self._state != state:
                    if source is None or source != self._last_source:
                        self._history.append((state, baseline))
                    self._last_source = source
            try:
                self._board.markup = live_html(
                    self._sheet, self._view, self._baseline.sheet, self._status()
                )
                self._show_controls()
            finally:
                self._busy = False

    def _set(self, state: State, message: str = "") -> None:
        self._state = state
        self._look(message=message)

    def _restart(self, state: State, message: str = "") -> None:
        self._baseline = self._start
        self._set(state, message)

    def _look(self, **changes: Any) -> None:
        self._view = replace(self._view, **changes)

    def _status(self) -> str:
        if self._state == self._baseline.state:
            return f"（{self._baseline.name}のまま）"
        return f"（◤ は、{self._baseline.name}から変わったところ）" if self._baseline.sheet else ""

    def _show_controls(self) -> None:
        for knob in self._knobs:
            knob.show(self._state)
        chosen = self._menu.index
        if chosen and self._presets[chosen - 1].state != self._state:
            self._menu.index = 0
        self._undo.disabled = not self._history
        if self._stages:
            stage = self._view.stage
            self._previous.disabled = stage == 0
            self._next.description = (
                "1 段ずつ見る ▶" if stage is None else f"次は {self._stages[stage]} ▶"
            )

    def _turn(self, knob: Knob, value: Callable[[], object]) -> None:
        source = knob if isinstance(knob, Number | Player) else None
        self._act(lambda: self._change(knob.field, value()), source)

    def _change(self, field: str, value: object) -> None:
        self._state = replace(self._state, **{field: value})

    def _use_preset(self, index: int) -> None:
        if index:
            self._restart(self._presets[index - 1].state, self._presets[index - 1].point)

    def _step_back(self) -> None:
        def restore() -> None:
            self._state, self._baseline = self._history.pop()

        if self._history:
            self._last_source = None
            self._act(restore, _UNDO)

    def _reveal(self, step: int) -> None:
        count = len(self._stages)
        stage = ((count if self._view.stage is None else self._view.stage) + step) % (count + 1)
        self._look(stage=None if stage == count else stage)

    def _receive(self, content: dict[str, Any], attached: bytes) -> None:
        if "undo" in content:
            self._step_back()
        elif "pick" in content:
            self._act(lambda: self._pick(parse_cell(content["pick"])), _PICK)

    def _pick(self, cell: Cell) -> None:
        self._look(pick=cell, focus=cell.key)

    def _drawer_controls(self) -> list[widgets.DOMWidget]:
        return export_controls(
            lambda: self._draw(self._state, replace(self._view, stage=None)), self._offer
        )

    def _offer(self, name: str, content: Callable[[], bytes]) -> None:
        def download() -> None:
            self._board.download(name, content())
            self._look(message=f"{name} のダウンロードを始めました。")

        self._act(download)

    def _open_drawer(self, wanted: bool) -> None:
        if not self._drawer.children:
            self._drawer.children = self._drawer_controls()
        self._drawer.layout.display = None if wanted else "none"

    def __repr__(self) -> str:
        return f"ラボ「{self._name}」"

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        frame = first_frame(self._name, self._sheet)._repr_html_()
        return {**super()._repr_mimebundle_(**options), "text/html": frame}
