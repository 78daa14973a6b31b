"""A lab whose state is a scene: adds the matrix editor, typing and dragging of arrows."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from ...classroom.problems import problem
from ...draw.planes import ARROWS_SIZE, Plane
from ...draw.sheet import EDITOR_SIZE, Sheet, View
from ...draw.table import Cell
from ...draw.trace import trace
from ...files.disk import read_small, write_whole
from ...files.scene_file import dump_scene, parse_scene
from ...files.typed import read_number
from ...maths.scene import MAX_WIDTH, Scene
from .editor import Editor
from .exports import heading
from .knobs import Knob, Number, Switch, button, entry
from .lab import Baseline, Lab, Preset, parse_cell
from .scene_files import resizing, same_kind, saved_scene, with_matrix

_SWITCHES = {
    "scale": "√d_k で割る",
    "causal": "因果マスク",
    "head_1": "ヘッド 1",
    "head_2": "ヘッド 2",
}


def _knob(field: str) -> Knob:
    return Number(field, "d_k", 1, MAX_WIDTH) if field == "d_k" else Switch(field, _SWITCHES[field])


class MatrixLab(Lab[Scene]):
    """`example` holds the reader's own tokens and matrices, which replace those of `start`.

    With those, or with a `start` that is the reader's `own`, the book's presets do not apply.
    """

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
        own: bool = False,
    ) -> None:
        own = own or bool(example)
        if example:
            given = dict(example)
            tokens, query_tokens = given.pop("tokens", None), given.pop("query_tokens", None)
            start = start.with_example(given, tokens, query_tokens)
            pick = (pick[0], len(start.query_tokens or start.tokens) - 1, 0)
        self._tabs = widgets.ToggleButtons(options=tabs or list(start.matrices), value=tab)
        self._editor = Editor(self._slide)
        super().__init__(
            name,
            start,
            draw,
            view=View(pick=Cell(*pick), tab=tab),
            height=546,
            knobs=[_knob(field) for field in fields],
            presets=() if own else presets,
            stages=stages,
            origin="最初の値" if own or start.kind == "cross" else "本の値",
        )

    @property
    def scene(self) -> Scene:
        """The current tokens, matrices and switches: `lab.scene["W_Q"]`, `lab.scene.steps()`."""
        return self._state

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write the scene as JSON. An existing file is replaced only with `overwrite`."""
        try:
            write_whole(Path(path).expanduser(), dump_scene(self._state), overwrite=overwrite)
        except FileExistsError:
            raise ValueError(
                f"{path} はすでにあります。別の名前にするか、overwrite=True を付けてください。"
            ) from None
        except OSError as error:
            raise ValueError(f"{path} に保存できません（{error.strerror}）。") from None

    def load(self, path: str | os.PathLike[str]) -> None:
        """Show a saved scene. A bad file raises ValueError, and the lab stays as it is."""
        scene = same_kind(parse_scene(read_small(path)), self._state)
        self._bring(f"「{Path(path).name}」", lambda: scene)

    def _bring(
        self, name: str, read: Callable[[], Scene], matrix: str = "", *, new: bool = False
    ) -> bool:
        """A `new` problem, or one with other tokens, is marked against itself from here on."""

        def bring() -> None:
            try:
                scene = same_kind(read(), self._state)
            except ValueError as error:
                raise ValueError(f"{name}: {error}") from None
            if new or scene.tokens != self._state.tokens:
                self._baseline = Baseline("読み込んだ値", scene, self._draw(scene, View()))
            self._set(
                scene,
                f"{name}を読み込みました。"
                + (resizing(scene, self._state, matrix) if matrix else ""),
            )

        self._act(bring)
        if not self._view.error:
            self._opener.value = False
        return not self._view.error

    def _drawer_controls(self) -> list[widgets.DOMWidget]:
        hint = "プリントのコードを入力して Enter"
        code = entry(
            "問題コード",
            hint,
            lambda text: self._bring("プリント", partial(problem, text), new=True),
        )
        save = partial(self._offer, "attention_scene.json", lambda: dump_scene(self._state))
        return [
            *super()._drawer_controls(),
            heading("ラボの状態（.json）"),
            button("保存", save),
            widgets.Button(description="開く").add_class("ac-choose-scene"),  # board.js acts on it
            heading("自分の行列（CSV など）を、いま選んでいるタブに入れる"),
            widgets.Button(description="行列を読み込む").add_class("ac-choose-matrix"),
            *[code] * (self._state.kind == "self"),
        ]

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

    def _settle(self) -> None:
        (row, column), (height, width) = self._view.page, self._state[self._view.tab].shape
        if row >= height or column >= width:
            self._look(page=(0, 0))

    def _show_controls(self) -> None:
        super()._show_controls()
        tab = self._tabs.value = self._view.tab
        self._editor.show(self._state[tab], self._view)

    def _slide(self, cell: Cell, value: float) -> None:
        self._act(lambda: self._set(self._state.with_entry(*cell, value)), cell)

    def _pick(self, cell: Cell) -> None:
        """Brings the cell's slider into view or, if none is in view yet, one that it came from."""
        super()._pick(cell)
        if cell.key in self._tabs.options:
            self._open(*cell)
        elif self._sheet.holds(cell):
            sliders = {at for at in trace(self._sheet, cell)[1] if at.key in self._tabs.options}
            if sliders and sliders.isdisjoint(self._editor.cells):
                self._open(*min(sliders))

    def _reveal(self, step: int) -> None:
        super()._reveal(step)
        stage = self._view.stage
        if stage is not None and (name := f"W_{self._stages[stage]}") in self._tabs.options:
            self._open(name)

    def _receive(self, content: dict[str, Any], attached: bytes) -> None:
        if "file" in content:
            name, tab = f"「{content['file']}」", self._view.tab
            if content["scene"]:
                self._bring(name, partial(saved_scene, attached))
            else:
                self._bring(name, partial(with_matrix, self._state, tab, attached), tab)
        elif "text" in content:
            self._act(lambda: self._type(parse_cell(content["cell"]), content["text"]))
        elif "page" in content:
            self._act(lambda: self._open(self._view.tab, *map(int, content["page"].split(":"))))
        else:
            super()._receive(content, attached)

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

        self._look(window=None)  # also when the move is refused
        self._act(move, (drag["tip"], drag["started"]))
