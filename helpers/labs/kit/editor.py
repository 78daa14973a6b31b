"""The sliders of the matrix in view: at most sixteen, reused for every matrix and page."""

import math
from collections.abc import Callable
from functools import partial
from itertools import product, zip_longest

import ipywidgets as widgets
import numpy as np

from ...draw.sheet import View
from ...draw.table import Cell
from ...maths.checks import Array
from .slider import Slider


class Editor:
    def __init__(self, on_move: Callable[[Cell, float], None]) -> None:
        self.widget = widgets.GridBox().add_class("ac-sliders")
        self._on_move = on_move
        self._pool: list[Slider] = []
        self.cells: list[Cell] = []
        self._limit = 3
        self._shared = {"layout": widgets.Layout(), "style": widgets.SliderStyle()}
        self._hidden = widgets.Layout(display="none")
        self._moving: tuple[Cell, float] | None = None

    def _moved(self, at: int, value: float) -> None:
        if at < len(self.cells):
            self._moving = self.cells[at], value
            try:
                self._on_move(self.cells[at], value)
            finally:
                self._moving = None

    def show(self, matrix: Array, view: View) -> None:
        if self._moving and matrix[self._moving[0][1:]] == self._moving[1]:
            return  # the slider that moved is where it should be, and so are the others
        rows, columns = view.sliders(matrix.shape)
        cells = [Cell(view.tab, i, j) for i, j in product(rows, columns)]
        if not self._moving:  # the range widens to hold the values, but never under a drag
            self._limit = max(3, math.ceil(np.abs(matrix).max()))
        while len(self._pool) < len(cells):
            self._pool.append(
                Slider(partial(self._moved, len(self._pool)), min=-3, max=3, **self._shared)
            )
        values = matrix.tolist()
        for slider, (_, i, j) in zip(self._pool, cells, strict=False):
            slider.show(values[i][j], self._limit)
        if cells != self.cells:
            self.cells = cells
            self._arrange(len(columns))

    def _arrange(self, columns: int) -> None:
        """Spare sliders are hidden, not removed: the browser never frees a removed one."""
        for slider, cell in zip_longest(self._pool, self.cells):
            with slider.widget.hold_sync():
                slider.widget.description = (
                    f"{cell.key} {cell.row + 1}行{cell.column + 1}列" if cell else ""
                )
                slider.widget.layout = self._shared["layout"] if cell else self._hidden
        self.widget.layout.grid_template_columns = f"repeat({columns}, minmax(0, 1fr))"
        self.widget.children = [slider.widget for slider in self._pool]
