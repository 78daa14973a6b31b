"""A lesson's cells, run again on a lab's numbers. Jupyter and the web both use this.

Only the statements that a table needs are run, and on copies, so the notebook's variables and the
reader's files stay as they are.
"""

import copy
import math
import re
import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from ..formula import Array
from ..language import tr
from .highlights import highlighting
from .show import error_remark
from .statements import Statement, statements

_QUICK = 0.01  # seconds. A slower statement waits until the hand rests.


class Hand(NamedTuple):
    """What the reader has made of the inputs, such as X and tokens. They are nested lists."""

    values: Mapping[str, Any]
    baseline: Mapping[str, Any]  # the values that ◤ compares with
    entry: Sequence[Any] = ()  # the one that is being moved: its matrix, row and column


@dataclass(eq=False)
class Cell:
    source: str
    key: str = ""  # of its output, if it ends in a table or a figure
    is_slow: bool = False  # too slow to be replayed at all
    shows_shapes: bool = False  # its output depends only on the shapes of the inputs
    made: Mapping[str, Any] = field(default_factory=dict)  # what it wrote when it ran, if known
    ran_with: object = None  # see `Replay.note_run`

    @cached_property
    def statements(self) -> list[Statement]:
        """A cell that makes a lab is never replayed."""
        return (
            [] if re.search(r"\blabs\.\w+\(|\binteract\(", self.source) else statements(self.source)
        )


class _Step(NamedTuple):
    cell: Cell
    statement: Statement
    # It types out an input, or depends on one, or neither.
    role: Literal["input", "follows", "fixed"]

    @property
    def is_output(self) -> bool:
        return bool(self.cell.key) and self.statement is self.cell.statements[-1]


def copied(value: Any) -> Any:
    """A copy of whatever a lesson's code may change in place."""
    if type(value) is list:
        return list(map(copied, value))
    if type(value) is dict:
        return {key: copied(item) for key, item in value.items()}
    is_data = isinstance(value, np.ndarray | np.random.Generator) or hasattr(type(value), "iloc")
    return copy.deepcopy(value) if is_data else value


def _as_variables(values: Mapping[str, Any]) -> dict[str, Any]:
    """A list of rows is a matrix. A list of words stays a list."""
    return {
        name: np.array(value) if isinstance(value[0], list) else list(value)
        for name, value in values.items()
    }


def _silent(*_: object, **__: object) -> None:
    """Stands in for `print` and `display`."""


@dataclass
class _Run:
    variables: dict[str, Any]
    outputs: dict[str, str] = field(default_factory=dict)  # HTML, by key
    waiting: list[str] = field(default_factory=list)  # the keys of those that wait for a rest
    tables: dict[Statement, list[Array]] = field(default_factory=dict)


class Replay:
    """`inputs` are the names that the lab supplies, and `earlier` the variables before the cells."""

    def __init__(
        self, cells: Sequence[Cell], inputs: Collection[str], earlier: Mapping[str, Any]
    ) -> None:
        self.cells, self._inputs, self._earlier = cells, set(inputs), earlier
        self._baselines: dict[bool, tuple[object, _Run]] = {}  # at rest, and in mid-move
        self._last: tuple[object, dict[str, Any]] = (None, {})  # the last hand, and its page

    @cached_property
    def _steps(self) -> list[_Step]:
        steps, moving = [], set(self._inputs)  # the names whose values depend on the lab
        for cell in self.cells:
            typed: set[str] = set()
            for statement in cell.statements:
                own = statement.writes & self._inputs
                # `X = np.array(...)` types an input out. In a later cell, `X = 2 * X` follows it.
                if own & typed or (own and not (statement.reads - typed) & moving):
                    steps.append(_Step(cell, statement, "input"))
                    typed |= own
                    moving |= own
                elif statement.reads & moving:
                    steps.append(_Step(cell, statement, "follows"))
                    moving |= statement.writes
                else:
                    steps.append(_Step(cell, statement, "fixed"))
                    moving -= statement.writes if statement.replaces else set()
        return steps

    def follows(self, cell: Cell) -> bool:
        return cell in self._following

    @cached_property
    def typed(self) -> dict[str, Any]:
        """The inputs as the cells typed them out."""
        return {
            name: step.cell.made[name]
            for step in self._steps
            if step.role == "input"
            for name in step.statement.writes & self._inputs & step.cell.made.keys()
        }

    def note_run(self, cell: Cell, values: Mapping[str, Any]) -> None:
        """The cell's own output came from these inputs, and from the formulas now above it."""
        cell.ran_with = self._grounds(cell, values)

    def _grounds(self, cell: Cell, values: Mapping[str, Any]) -> object:
        above = self.cells[: self.cells.index(cell)]
        inputs = list(map(np.shape, values.values())) if cell.shows_shapes else values
        return inputs, [other.source for other in above if self.follows(other)]

    @cached_property
    def _following(self) -> set[Cell]:
        return {step.cell for step in self._steps if step.role == "follows"}

    def _is_known(self, step: _Step) -> bool:
        """Whether its values can be taken as they are, so that it need not be run."""
        is_fixed = step.cell not in self._following and bool(step.cell.made)
        return step.role == "input" or is_fixed

    def _plan(self, keys: Collection[str], needed: set[str]) -> tuple[list[_Step], set[str]]:
        """The steps that these outputs and names need, and the names that no step supplies."""
        plan = []
        for step in reversed(self._steps):
            statement = step.statement
            if (step.is_output and step.cell.key in keys) or statement.writes & needed:
                plan.append(step)
                needed = needed - statement.writes if statement.replaces else needed
                needed = needed if self._is_known(step) else needed | statement.reads
        return plan[::-1], needed

    def variables(self, values: Mapping[str, Any], names: Collection[str]) -> dict[str, Any]:
        """Those with these names, as they are after the last cell."""
        return self._run(Hand(values, {}), (), names, rests=True, before={}).variables

    @np.errstate(all="ignore")
    def _run(
        self,
        hand: Hand,
        keys: Collection[str],
        names: Collection[str],
        *,
        rests: bool,
        before: Mapping[Statement, list[Array]],
    ) -> _Run:
        plan, needed = self._plan(keys, {*names})
        given = _as_variables(hand.values)
        variables = {name: copied(self._earlier[name]) for name in needed & self._earlier.keys()}
        variables |= {"print": _silent, "display": _silent, **copied(self.typed | given)}
        run = _Run(variables)
        lacking: dict[str, str] = {}  # by name, why it has no value: "slow", "waits", or an error
        for step in plan:
            cell, statement = step.cell, step.statement
            cause = next((lacking[name] for name in sorted(statement.reads & lacking.keys())), "")
            if self._is_known(step):
                known, cause = {**cell.made, **given}, ""
                variables |= {name: copied(known[name]) for name in statement.writes & known.keys()}
            elif cause or cell.is_slow:
                cause = cause or "slow"
            elif not rests and _QUICK < statement.seconds < math.inf:
                cause = "waits"
            else:
                cause = _execute(step, run, before.get(statement, ()), hand.entry)
            for name in statement.writes:
                lacking.pop(name, None)
            if cause:
                lacking |= dict.fromkeys(statement.writes, cause)
                if step.is_output and cause == "waits":
                    run.waiting.append(cell.key)
                elif step.is_output and cause != "slow":
                    run.outputs[cell.key] = cause
        return run

    def page(self, hand: Hand, event: Mapping[str, Any]) -> dict[str, Any]:
        """What following.js shows after an event, whose `sight` has the keys of the outputs in view.

        `outputs` has HTML by key, or None where the cell's own output holds. Any other output is
        dimmed: until the event "rest" if it is `waiting`, and else with the `note`.
        """
        rests = event["type"] == "rest"
        if self._last[0] != hand or (rests and self._last[1].get("waiting")):
            self._last = hand, self._page(hand, event.get("sight"), rests)
        return self._last[1]

    def _page(self, hand: Hand, sight: Collection[str] | None, rests: bool) -> dict[str, Any]:
        shown = {cell.key: cell for cell in self.cells if cell.key}
        current = [
            key for key, cell in shown.items() if cell.ran_with == self._grounds(cell, hand.values)
        ]
        if len(current) == len(shown) and hand.values == hand.baseline:
            return {}
        if rests not in self._baselines or self._baselines[rests][0] != hand.baseline:
            run = self._run(Hand(hand.baseline, {}), shown, (), rests=rests, before={})
            self._baselines[rests] = hand.baseline, run
        keys = shown if sight is None else sight
        run = self._run(hand, keys, (), rests=rests, before=self._baselines[rests][1].tables)
        waiting = run.waiting + [key for key in shown if key not in keys]
        outputs = {key: None for key in current if key not in waiting} | run.outputs
        return dimmed() | {"outputs": outputs, "waiting": waiting}


def dimmed() -> dict[str, Any]:
    """A page on which no output is current."""
    return {"outputs": {}, "waiting": [], "note": tr("Not recomputed for the lab’s numbers")}


def entry_in(variables: Mapping[str, Any], entry: Sequence[Any]) -> Array | None:
    """The entry that is being moved, as a window on its matrix."""
    matrix = variables.get(entry[0]) if entry else None
    if not isinstance(matrix, np.ndarray) or matrix.ndim != 2:
        return None
    _, row, column = entry
    return matrix[row : row + 1, column : column + 1]


def _execute(step: _Step, run: _Run, before: Sequence[Array], entry: Sequence[Any]) -> str:
    """Runs and times a statement. Returns the HTML of its error, or ""."""
    statement, started = step.statement, time.perf_counter()
    try:
        with highlighting(before, entry_in(run.variables, entry)) as run.tables[statement]:
            result = eval(statement.code, run.variables)
        if step.is_output:
            run.outputs[step.cell.key] = result._repr_html_()
    except Exception as error:  # the reader's code may raise anything
        return error_remark(error, statement.code.co_filename)._repr_html_()
    statement.seconds = min(statement.seconds, time.perf_counter() - started)
    return ""
