"""A lab whose state is a scene: adds the matrix editor, dragged arrows, and learning."""

import math
from collections.abc import Callable, Mapping, Sequence

from ..draw.grid import Marks
from ..draw.planes import Plane, side
from ..draw.sheet import Sheet, View
from ..draw.table import Cell
from ..draw.trace import trace
from ..files.typed import read_number
from ..language import tr
from ..scene import MAX_WIDTH, Scene
from .controls import Control, Number, Switch, with_settings
from .editor import PAGE, editor, in_view
from .example import ExampleModel
from .learning import Lesson, learner, offer
from .loading import SWITCHES, with_arguments
from .model import Event, Preset
from .quiz import Card


class MatrixModel(ExampleModel[Scene]):
    """`example` holds the reader's own tokens, matrices and settings, which replace those of `book`."""

    _lesson: Lesson | None = None  # being played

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
        cards: Sequence[Card[Scene]] = (),
        stages: Sequence[str] = (),
        start: Scene | None = None,
    ) -> None:
        def aim(scene: Scene) -> Cell:
            same = (scene.tokens, scene.queries) == (book.tokens, book.queries)
            return pick if same else Cell(pick.key, scene.pronoun, 0)

        self._tabs = tabs or list(book.matrices)
        controls: list[Control] = [
            Switch(field, tr(SWITCHES[field]))
            if field in SWITCHES
            else Number(field, field, 1, MAX_WIDTH)
            for field in fields
        ]
        matrices = {name: value for name, value in example.items() if name not in fields}
        super().__init__(
            name,
            title,
            book,
            draw,
            aim=aim,
            start=with_settings(with_arguments(start or book, matrices), controls, example),
            cards=cards,
            controls=controls,
            presets=presets,
            stages=stages,
            from_book=book.kind != "cross",
            tab=tab,
        )

    def _scene_of(self, state: Scene) -> Scene:
        return state

    def _holding(self, scene: Scene) -> Scene:
        return scene

    def _settle(self, event: Event) -> None:
        """The sliders' range widens to hold the values, but stays as it is while one is moving."""
        if self._lesson and self._lesson.scenes[0] is not self.state:
            self._lesson = None  # the reader has stepped in
        if event.get("type") == "move" and event["control"] not in self._controls:
            return
        matrix = self.state[self.view.tab]
        inside = all(at < size for at, size in zip(self.view.page, matrix.shape, strict=True))
        self._look(
            reach=max(3, math.ceil(abs(matrix).max())), page=self.view.page if inside else (0, 0)
        )

    def _enter(self, cell: Cell, value: str) -> None:
        if not self.sheet.holds(cell):  # another window has just made the matrix smaller
            raise ValueError(
                tr("{key} の形が変わりました。もう一度操作してください。", key=cell.key)
            )
        number = read_number(
            value,
            tr(
                "{key} の {row} 行 {column} 列",
                key=cell.key,
                row=cell.row + 1,
                column=cell.column + 1,
            ),
        )
        self.state = self.state.with_entry(*cell, number)

    def on_move(self, control: str, value: object) -> None:
        if control in self._controls:
            super().on_move(control, value)
        else:
            self._enter(Cell.parse(control), str(value))

    def on_type(self, control: str, value: str) -> None:
        if ":" in control:
            self._enter(Cell.parse(control), value)
        else:
            super().on_type(control, value)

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

    def on_learn(self, value: str) -> None:
        """Start learning to raise this cell of A, or stop."""
        if self._lesson:
            self._lesson = None
            return
        self._lesson, self._last_slide = learner(self.state, Cell.parse(value)), None
        self._look(tab=self._lesson.tab, page=(0, 0))

    def _pause(self) -> int | None:
        return 120 if self._lesson else None

    def _tick(self) -> None:
        assert self._lesson
        del self._lesson.scenes[0]
        self.state = self._lesson.scenes[0]
        if len(self._lesson.scenes) == 1:
            self._look(message=self._lesson.outcome)
            self._lesson = None

    def _offers(self) -> str:
        pick = self.view.pick
        return offer(self.state, pick, bool(self._lesson)) if self.sheet.holds(pick) else ""

    def _editor(self, marks: Marks) -> str:
        return editor([self.sheet.tables[name] for name in self._tabs], self.view, marks)
