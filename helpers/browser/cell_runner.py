"""Runs a reader's cell in the browser. static/worker.js calls `prepare`, and then `run` and `act`.

Each cell has a Python of its own, so nothing that it does reaches a lab or another cell. Each run
starts afresh too: from copies of the notebook's variables, and from the modules as they were.
"""

import ast
import io
import json
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from contextvars import copy_context
from dataclasses import replace
from types import ModuleType, SimpleNamespace
from typing import Any, NoReturn

from ..classroom.grading import Verdict
from ..files.source_line import failing_line, remember_lines
from ..formula import Array
from ..labkit.model import Model
from ..labs.registry import spec_of
from ..language import tr
from ..lesson.highlights import highlighting
from ..lesson.replay import Cell, Hand, Replay, copied, entry_in
from ..lesson.show import Shown, Verbatim, remark
from ..lesson.statements import statements
from ..sliders.knobs import Knob, Panel, control_for
from ..sliders.outcome import hinted_error, outcome, plain
from .slider_markup import sliders

SECONDS, MEGABYTES, CHARACTERS = 10, 512, 10_000  # the limits of a run
_FILE = "cell.py"
_variables: dict[str, Any] = {}
_above: list[Cell] = []
_lab: Model[Any]  # the one that the last run gave


class _NeedsJupyterError(Exception):
    """Its argument is what was asked for."""


class _TooMuchOutput(BaseException):
    """Not an Exception, since `grade` or the reader's own loop might catch that."""


class _LimitedOutput(io.StringIO):
    def write(self, text: str) -> int:
        room = CHARACTERS - self.tell()
        super().write(text[:room])
        if len(text) > room:
            raise _TooMuchOutput
        return len(text)


class _JupyterOnlyModule(ModuleType):
    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):
            raise AttributeError(name)
        raise _NeedsJupyterError(f"{self.__name__}.{name}")


def _jupyter_only_function(name: str) -> Callable[..., NoReturn]:
    def refuse(*_: object, **__: object) -> NoReturn:
        raise _NeedsJupyterError(f"{name}()")

    return refuse


def _interact(function: Callable[..., object], /, **inputs: object) -> Panel:
    return Panel(function, {name: control_for(name, value) for name, value in inputs.items()})


def _writer(*args: object, **kwargs: object) -> Model[Any]:
    """The one lab that runs here, since it calls the reader's function."""
    return Model(replace(spec_of("writer", *args, **kwargs), web=True))


def prepare(cells: str) -> None:
    """Run the cells above this one. One may need Jupyter, so errors are ignored here."""
    labs = _JupyterOnlyModule("labs")
    vars(labs)["writer"] = _writer
    vars(sys.modules["helpers"]).update(
        interact=_interact,
        figures=_JupyterOnlyModule("figures"),
        labs=labs,
        follow=_jupyter_only_function("follow"),
        real_attention=_jupyter_only_function("real_attention"),
        gpt=_jupyter_only_function("gpt"),
    )
    _variables.clear()
    _variables.update(__name__="__main__", input=_jupyter_only_function("input"))
    _above[:] = map(Cell, json.loads(cells))
    for index, source in enumerate(cell.source for cell in _above):
        remember_lines(source, file := f"cell{index}.py")
        with suppress(Exception), redirect_stdout(io.StringIO()):
            exec(compile(source, file, "exec"), _variables)


@contextmanager
def _modules_restored() -> Iterator[None]:
    modules = [module for module in sys.modules.values() if type(module) is ModuleType]
    before = [(vars(module), dict(vars(module))) for module in modules]
    try:
        yield
    finally:
        for namespace, saved in before:
            namespace.update(saved)


def _variables_for(source: str, values: Mapping[str, Any]) -> dict[str, Any]:
    """Copies of the notebook's variables. Those that the source reads follow the lab's `values`."""
    variables = {
        name: copied(value) for name, value in _variables.items() if name != "__builtins__"
    }
    if values:
        names = {name for statement in statements(source) for name in statement.reads}
        replayed = Replay(_above, values, {}).variables(values, names)
        variables |= {
            name: replayed[name] for name in (names | values.keys()) & replayed.keys() - {"print"}
        }
    return variables


def _followed(source: str, hand: Hand, display: Callable[..., None]) -> object:
    """The source's result for the lab's values, with ◤ where it differs from that for the baseline."""
    before: list[Array] = []
    if hand.values != hand.baseline:
        with suppress(Exception), redirect_stdout(_LimitedOutput()), highlighting(()) as before:
            _evaluate(source, _variables_for(source, hand.baseline), lambda *_: None)
    variables = _variables_for(source, hand.values)
    with highlighting(before, entry_in(variables, hand.entry)):
        return _evaluate(source, variables, display)


def _evaluate(source: str, variables: dict[str, Any], display: Callable[..., None]) -> object:
    """Run the source. As in a notebook, a last line that is an expression gives the result."""
    remember_lines(source, _FILE)
    variables["display"] = display
    body = ast.parse(source, _FILE).body
    last = body.pop() if body and isinstance(body[-1], ast.Expr) else None
    exec(compile(ast.Module(body, []), _FILE, "exec"), variables)
    if isinstance(last, ast.Expr):
        return eval(compile(ast.Expression(last.value), _FILE, "eval"), variables)
    return None


def _move_sliders(panel: Panel, positions: Mapping[str, str | bool]) -> None:
    def move(knobs: list[Any]) -> None:
        for knob in knobs:
            if isinstance(knob, Knob) and knob.label in positions:
                knob.moved_to = float(positions[knob.label])

    move(list(panel.controls.values()))
    panel.follow_d_k()
    move([knob for grid in panel.grids.values() for knob in grid.knobs])


def _about_limit(error: BaseException) -> str:
    """The message for an error that comes from a limit of this page, or "" for any other."""
    if isinstance(error, _NeedsJupyterError | ModuleNotFoundError):
        name = error.name if isinstance(error, ModuleNotFoundError) else error
        return tr("This page does not have {name}. That needs the Jupyter edition.", name=name)
    if isinstance(error, MemoryError):
        return tr(
            "There is not enough memory. Code on this page may use up to {most} MB.", most=MEGABYTES
        )
    if isinstance(error, _TooMuchOutput):
        return tr(
            "The output passed {most:,} characters, so it was stopped there.", most=CHARACTERS
        )
    return ""


def _explained(error: BaseException) -> Shown:
    if message := _about_limit(error):
        return remark("bad", f"⚠ {message}", Verbatim(failing_line(error, _FILE)))
    return hinted_error(error, _FILE)


def _answer(source: str, positions: Mapping[str, str | bool], hand: Hand) -> dict[str, object]:
    answer: dict[str, object] = {"failed": False, "solved": False}
    printed = _LimitedOutput()
    displayed: list[object] = []

    def failed(error: BaseException) -> Shown:
        answer["failed"] = True
        return _explained(error)

    def call() -> object:
        global _lab
        try:
            with _modules_restored():
                result = _followed(source, hand, lambda *parts: displayed.extend(parts))
                if isinstance(result, Panel):
                    _move_sliders(result, positions)
                    answer["sliders"] = sliders(result.controls)
                    result = result.call()
        except BaseException as error:  # sys.exit() too
            return failed(error)
        if isinstance(result, Model):
            answer["lab"] = {"lab": result.spec.name, "markup": result.markup}
            _lab, result = result, plain("")
        if isinstance(result, Verdict):
            answer["solved"] = result.text.startswith("✓")
            if result.raised and _about_limit(result.raised):
                return failed(result.raised)
            if result.raised and (line := failing_line(result.raised, _FILE)):
                answer["failed"] = True
                result += remark("bad", Verbatim(line))
        return (*displayed, result) if displayed else result

    @contextmanager
    def capture() -> Iterator[SimpleNamespace]:
        output = SimpleNamespace(outputs=[])
        with redirect_stdout(printed), redirect_stderr(printed):
            yield output
        output.stdout = printed.getvalue()

    shown = outcome(call, capture(), failed)
    if len(shown.html) > 20 * CHARACTERS or len(shown.text) > 2 * CHARACTERS:
        shown = plain(shown.text[:CHARACTERS]) + failed(_TooMuchOutput())
    return answer | {"html": shown.html}


def run(source: str, controls: str) -> str:
    """numpy keeps its settings in the context, so a copy stops them from outlasting the run."""
    positions, hand = json.loads(controls)
    return json.dumps(copy_context().run(_answer, source, positions, Hand(*hand or ({}, {}))))


def act(event: str) -> str:
    """Pass an event to the lab of the last run. Returns its markup."""
    with redirect_stdout(io.StringIO()):  # the function is called 144 times for each token
        _lab.handle(json.loads(event))
    return _lab.markup
