"""`follow` in Jupyter: notes each cell as it runs, so that a lab can replay it."""

import hashlib
import time
from collections.abc import Sequence
from functools import cache
from itertools import count
from typing import Any

import numpy as np
from IPython.core.getipython import get_ipython

from ..classroom.grading import Verdict
from ..language import user_error
from ..lesson.replay import Cell, Replay, copied
from ..lesson.show import Shown
from .parts.leading import inputs_of
from .widget import MatrixLab

_TOO_SLOW = 0.3  # seconds for a cell. Replaying it would hold up the sliders at every rest.
_TOO_SLOW_FIGURE = 10  # the first figure also loads matplotlib and its fonts, which takes seconds


class Lesson:
    """The cells that this kernel has run. It outlives a lab, whose cell may be run again."""

    lab: MatrixLab | None = None

    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._earlier = dict(shell.user_ns)
        self._cells: dict[str, Cell] = {}  # by id, in the order of their first runs
        self._order: Sequence[str] = ()  # the notebook's ids from the top, if its page has told
        self._start: dict[str, Any] = {}
        self._id, self._cell, self._started = "", Cell(""), 0.0  # of the cell that is running
        self._shown: list[tuple[object, str]] = []  # its tables and figures so far, and their keys
        shell.events.register("pre_run_cell", self._before_cell)
        shell.events.register("post_run_cell", self._after_cell)
        html = shell.display_formatter.formatters["text/html"]
        html.for_type(Shown, self._as_html)
        html.for_type_by_name("helpers.figures.picture", "Picture", self._as_html)

    def hand_to(self, lab: MatrixLab) -> None:
        if self.lab and self.lab.comm:
            self.lab.lead(None)
        self.lab, self._start = lab, inputs_of(lab.scene)
        self.replay = self._replay_of(self._cells)
        lab.lead(self)

    def arrange(self, order: Sequence[str]) -> None:
        self._order = order
        self.replay = self._replay_of(self._cells)

    @property
    def typed(self) -> dict[str, Any]:
        """The inputs that the cells have typed out, as nested lists."""
        return {name: np.array(value, object).tolist() for name, value in self.replay.typed.items()}

    def _replay_of(self, cells: dict[str, Cell]) -> Replay:
        in_order = [cells[cell_id] for cell_id in self._order or cells if cell_id in cells]
        return Replay(in_order, self._start, self._earlier)

    def _before_cell(self, info: Any) -> None:
        self._id = info.cell_id or f"run {len(self._cells)}"  # nbval's cells have no ids
        self._cell, self._shown = Cell(self._shell.transform_cell(info.raw_cell)), []
        self._started = time.perf_counter()

    def _new_key(self) -> str:
        """It is the same whenever the notebook is run from the top, as nbval needs."""
        digest = hashlib.sha256(self._cell.source.encode()).hexdigest()[:8]
        taken = {cell.key for cell_id, cell in self._cells.items() if cell_id != self._id}
        taken |= {key for _, key in self._shown}
        return next(key for number in count() if (key := f"{digest}-{number}") not in taken)

    def _as_html(self, value: Any) -> str:
        html: str = value._repr_html_()
        replay = self._replay_of({**self._cells, self._id: self._cell})
        if isinstance(value, Verdict) or not replay.follows(self._cell):
            return html
        self._shown.append((value, key := self._new_key()))
        # In a notebook that is not trusted, only the class survives. Such an output is dimmed.
        return f'<div data-follows="{key}" class="ac-follows">{html}</div>'

    def _after_cell(self, result: Any) -> None:
        """After an error, the cell's last good version stays, as its variables do in the kernel."""
        if not (result and result.success and self._id and self.lab and self.lab.comm):
            return
        seconds = time.perf_counter() - self._started
        cell, variables = self._cell, self._shell.user_ns
        written = {name for statement in cell.statements for name in statement.writes}
        cell.made = {name: copied(variables[name]) for name in written & variables.keys()}
        cell.key = next((key for value, key in self._shown if value is result.result), "")
        is_figure = bool(cell.key) and "<img" in getattr(result.result, "html", "<img")
        cell.is_slow = seconds > (_TOO_SLOW_FIGURE if is_figure else _TOO_SLOW)
        if is_figure:
            cell.statements[-1].seconds = seconds
        self._cells[self._id] = cell
        self.replay = replay = self._replay_of(self._cells)
        if cell in replay.cells:
            replay.note_run(cell, self._start | self.typed)
        if cell.key or written:
            self.lab.renew()


_lesson_of = cache(Lesson)


def follow(lab: MatrixLab) -> MatrixLab:
    """`follow(labs.worked())` shows the lab, and makes the tables of the cells below follow it."""
    if not isinstance(lab, MatrixLab):
        raise user_error("follow needs a lab that takes X, such as labs.worked().")
    if shell := get_ipython():
        _lesson_of(shell).hand_to(lab)
    return lab
