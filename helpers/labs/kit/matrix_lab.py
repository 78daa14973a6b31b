"""A lab whose state is a scene: adds the matrix editor, typing and dragging of arrows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import ipywidgets as widgets

from ...classroom.typed import read_number
from ...draw.planes import ARROWS_SIZE, Plane
from ...draw.sheet import EDITOR_SIZE, Sheet, View
from ...draw.table import Cell
from ...maths.scene import MAX_WIDTH, Scene
from .editor import Editor
from .knobs import Knob, Number, Switch
from .lab import Lab, Preset, parse_cell

_SWITCHES = {
    "scale": "√d_k で割る",
    "causal": "因果マスク",
    "head_1": "ヘッド 1",
    "head_2": "ヘッド 2",
}


def _knob(field: str) -> Knob:
    return Number(field, "d_k", 1, MAX_WIDTH) if field == "d_k" else Switch(field, _SWITCHES[field])


class MatrixLab(Lab[Scene]):
    """`example` holds the reader's own tokens and matrices, which replace those of `start`."""

    def __init__(
        self,
        name: str,
        start: Scene,
        draw: Callable[[Scene, View], Sheet],
        *,
        example: Mapping[str, object],
        tab: str,
        pick: tuple[str, int, int],
        fields: Sequence[str] = (),
        tabs: Sequence[str] = (),
        presets: Sequence[Preset[Scene]] = (),
        stages: Sequence[str] = (),
    ) -> None:
        if example:
            given = dict(example)
            tokens, query_tokens = given.pop("tokens", None), given.pop("query_tokens", None)
            start = start.with_example(given, tokens, query_tokens)
        self._tabs = widgets.ToggleButtons(options=tabs or list(start.matrices), value=tab)
        self._editor = Editor(self._slide)
        super().__init__(
            name,
            start,
            draw,
            view=View(pick=Cell(*pick), tab=tab),
            height=546,
            knobs=[_knob(field) for field in fields],
            presets=() if example else presets,
            stages=stages,
            origin="最初の値" if example or start.kind == "cross" else "本の値",
        )

    @property
    def scene(self) -> Scene:
        """The current tokens, matrices and switches: `lab.scene["W_Q"]`, `lab.scene.steps()`."""
        return self._state

    def _build(self) -> None:
        self._tabs.observe(lambda change: self._act(lambda: self._open(change.new)), "value")
        self._board.observe(lambda change: self._drag(change.new), "drag")
        self._controls.children = [self._tabs] * (len(self._tabs.options) > 1) + list(
            self._controls.children
        )
        self._stage.children = [self._editor.widget, self._board]

    def _open(self, tab: str, row: int = 0, column: int = 0) -> None:
        self._look(
            tab=tab, focus=tab, page=(row - row % EDITOR_SIZE, column - column % EDITOR_SIZE)
        )

    def _set(self, state: Scene, message: str = "") -> None:
        super()._set(state, message)
        if any(
            first >= size
            for first, size in zip(self._view.page, state[self._view.tab].shape, strict=True)
        ):
            self._look(page=(0, 0))

    def _change(self, field: str, value: Any) -> None:
        self._set(replace(self._state, **{field: value}))

    def _show_controls(self) -> None:
        super()._show_controls()
        tab = self._tabs.value = self._view.tab
        self._editor.show(tab, self._state[tab], self._view.page)

    def _slide(self, cell: Cell, value: float) -> None:
        self._act(lambda: self._set(self._state.with_entry(*cell, value)), cell)

    def _pick(self, cell: Cell) -> None:
        super()._pick(cell)
        if cell.key in self._tabs.options:
            self._open(*cell)

    def _receive(self, content: dict[str, Any]) -> None:
        if "text" in content:
            self._act(lambda: self._type(parse_cell(content["cell"]), content["text"]))
        elif "page" in content:
            self._act(lambda: self._open(self._view.tab, *map(int, content["page"].split(":"))))
        else:
            super()._receive(content)

    def _type(self, cell: Cell, text: str) -> None:
        self._look(refused=(cell, text))
        value = read_number(text, f"{cell.key} の {cell.row + 1} 行 {cell.column + 1} 列")
        self._set(self._state.with_entry(*cell, value))
        self._look(refused=None)

    def _drag(self, drag: dict[str, Any]) -> None:
        name, token = drag["tip"].split(":")
        low, high = map(float, drag["window"].split(":"))

        def move() -> None:
            tip = Plane(low, high, ARROWS_SIZE).vector(drag["x"], drag["y"])
            self._set(self._state.with_tip(name, int(token), tip))
            self._open(name)
            self._look(window=None if drag["done"] else (low, high))

        self._view = replace(self._view, window=None)  # also when the move is refused
        self._act(move, (drag["tip"], drag["started"]))
