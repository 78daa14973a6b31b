"""A lab whose state is a scene: adds the matrix editor, dragged arrows and files."""

import math
from base64 import b64decode
from collections.abc import Callable, Mapping, Sequence

from ..classroom.problems import problem
from ..draw.grid import Marks
from ..draw.planes import Plane, side
from ..draw.sheet import Sheet, View
from ..draw.table import Cell
from ..draw.trace import trace
from ..files.disk import MOST_BYTES
from ..files.scene_file import dump_scene
from ..files.typed import read_number
from ..maths.scene import MAX_WIDTH, Scene
from .controls import Number, Switch, box, button
from .editor import PAGE, editor, in_view
from .loading import SWITCHES, adopted, saved_scene, with_matrix
from .model import Baseline, Download, Event, Model, Preset


class MatrixModel(Model[Scene]):
    """`example` holds the reader's own tokens and matrices, which replace those of `book`.

    With those, or with a `start` of the reader's, the book's presets do not apply.
    """

    def __init__(
        self,
        name: str,
        title: str,
        book: Scene,
        draw: Callable[[Scene, View], Sheet],
        *,
        example: Mapping[str, object],
        tab: str,
        pick: Cell,
        fields: Sequence[str] = (),
        tabs: Sequence[str] = (),
        presets: Sequence[Preset[Scene]] = (),
        stages: Sequence[str] = (),
        start: Scene | None = None,
    ) -> None:
        if example:
            given = dict(example)
            tokens, query_tokens = given.pop("tokens", None), given.pop("query_tokens", None)
            start = (start or book).with_example(given, tokens, query_tokens)

        def aim(scene: Scene) -> Cell:
            same = (scene.tokens, scene.queries) == (book.tokens, book.queries)
            return pick if same else Cell(pick.key, scene.pronoun, 0)

        self._tabs = tabs or list(book.matrices)
        super().__init__(
            name,
            title,
            start or book,
            draw,
            aim=aim,
            controls=[
                Switch(field, SWITCHES[field])
                if field in SWITCHES
                else Number(field, field, 1, MAX_WIDTH)
                for field in fields
            ],
            presets=() if start else presets,
            stages=stages,
            origin="最初の値" if start or book.kind == "cross" else "本の値",
            tab=tab,
        )

    def _settle(self, event: Event) -> None:
        """The sliders' range widens to hold the values, but stays as it is while one is moving."""
        if event.get("type") == "move" and event["control"] not in self._controls:
            return
        matrix = self.state[self.view.tab]
        inside = all(at < size for at, size in zip(self.view.page, matrix.shape, strict=True))
        self._look(
            reach=max(3, math.ceil(abs(matrix).max())), page=self.view.page if inside else (0, 0)
        )

    def _enter(self, cell: Cell, value: str) -> None:
        if not self.sheet.holds(cell):  # another window has just made the matrix smaller
            raise ValueError(f"{cell.key} の形が変わりました。もう一度操作してください。")
        number = read_number(value, f"{cell.key} の {cell.row + 1} 行 {cell.column + 1} 列")
        self.state = self.state.with_entry(*cell, number)

    def on_move(self, control: str, value: object) -> None:
        if control in self._controls:
            super().on_move(control, value)
        else:
            self._enter(Cell.parse(control), str(value))

    def on_type(self, control: str, value: str) -> None:
        if control == "code":
            if value.strip():
                self._bring("プリント", lambda: self.adopt(problem(value)), new=True)
        elif control in self._controls:
            super().on_type(control, value)
        else:
            self._enter(Cell.parse(control), value)

    def on_open(self, value: str) -> None:
        """Bring the slider of this cell into view."""
        key, row, column = Cell.parse(value)
        self._look(tab=key, page=(row - row % PAGE, column - column % PAGE))

    def on_pick(self, value: str) -> None:
        """Brings the cell's slider into view or, if none is in view yet, one that it came from."""
        super().on_pick(value)
        cell, tab = self.view.pick, self.view.tab
        if cell.key in self._tabs:
            self.on_open(value)
        elif self.sheet.holds(cell):
            sliders = [at for at in trace(self.sheet, cell)[1] if at.key in self._tabs]
            rows, columns = in_view(self.view, self.state[tab].shape)
            if sliders and not any(
                key == tab and i in rows and j in columns for key, i, j in sliders
            ):
                self.on_open(str(min(sliders)))

    def on_stage(self, value: str) -> None:
        super().on_stage(value)
        if (
            self.view.stage is not None
            and (W := f"W_{self._stages[self.view.stage]}") in self._tabs
        ):
            self._look(tab=W, page=(0, 0))

    def on_drag(
        self, control: str, x: float, y: float, window: str, done: bool, started: float
    ) -> None:
        """An arrow's tip is at (x, y) in the picture, which showed `window` when the drag `started`."""
        low, high = map(float, window.split(":"))
        name, token = control.split(":")
        tip = Plane(low, high, side(len(self.state.tokens))).vector(x, y)
        self.state = self.state.with_tip(name, int(token), tip)
        self._look(tab=name, window=None if done else (low, high))

    def on_nudge(self, control: str, right: int, up: int) -> None:
        name, token = control.split(":")
        x, y = self.state["X"][int(token)] @ self.state[name]
        self.state = self.state.with_tip(name, int(token), (x + right / 10, y + up / 10))
        self._look(tab=name)

    def on_save(self, value: str = "") -> Download:
        return self._offer("attention_scene.json", dump_scene(self.state))

    def on_file(self, value: str, name: str, content: str) -> None:
        """A file, in base64, that holds a "scene" or a "matrix"."""
        data = b64decode(content)
        if value == "scene":
            self._bring(f"「{name}」", lambda: self.adopt(saved_scene(data)))
        else:
            self._bring(f"「{name}」", lambda: with_matrix(self.state, self.view.tab, data))

    def adopt(self, scene: Scene) -> tuple[Scene, str]:
        return adopted(scene, self.state, self._controls)

    def _bring(
        self, name: str, read: Callable[[], tuple[Scene, str]], *, new: bool = False
    ) -> None:
        """A `new` problem, or one with other tokens, is marked against itself from here on."""
        try:
            scene, remark = read()
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None
        if new or scene.tokens != self.state.tokens:
            self._baseline = Baseline(
                "読み込んだ値", scene, self._draw(scene, View(self._aim(scene)))
            )
        self.state = scene
        self._look(message=f"{name}を読み込みました。{remark}", drawer=False)

    def _editor(self, marks: Marks) -> str:
        return editor([self.sheet.tables[name] for name in self._tabs], self.view, marks)

    def _drawer(self) -> str:
        most = f'data-most="{MOST_BYTES + 1}"'  # enough of a large file to refuse it
        code = box("code", "問題コード", "", self.view, "プリントのコードを入力して Enter")
        return (
            f"{super()._drawer()}<p>ラボの状態（.json）</p>{button('save', '保存')}"
            + button("file", "開く", "scene", f'{most} data-accept=".json"')
            + f"<p>自分の行列（CSV など）を {self.view.tab} に入れる</p>"
            + button("file", "行列を読み込む", "matrix", most)
            + (
                f'<label class="ac-wide">問題コード{code}</label>'
                if self.state.kind == "self"
                else ""
            )
        )
