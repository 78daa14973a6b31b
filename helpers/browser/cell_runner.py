"""Runs a reader's cell in the browser. static/worker.js calls `prepare` once, and then `run`.

Each cell has a Python of its own, so nothing that it does reaches a lab or another cell. Each run
starts afresh too: from copies of the notebook's variables, and from the modules as they were.
"""

import ast
import io
import json
import linecache
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from contextvars import copy_context
from copy import deepcopy
from types import ModuleType, SimpleNamespace
from typing import Any, NoReturn

import numpy as np

from ..classroom.grading import Verdict
from ..draw.show import Shown, remark
from ..language import tr
from ..sliders.knobs import Knob, Panel, control
from ..sliders.outcome import blame, outcome, own_line, plain
from .slider_markup import sliders

SECONDS, MEGABYTES, CHARACTERS = 10, 512, 10_000  # the limits of a run
_FILE = "cell.py"
_variables: dict[str, Any] = {}


class _NeedsJupyterError(Exception):
    """Its argument is what was asked for."""


class _Flood(BaseException):
    """No Exception, which `grade` or the reader's own loop might catch."""


class _Printed(io.StringIO):
    def write(self, text: str) -> int:
        room = CHARACTERS - self.tell()
        super().write(text[:room])
        if len(text) > room:
            raise _Flood
        return len(text)


class _Absent(ModuleType):
    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):
            raise AttributeError(name)
        raise _NeedsJupyterError(f"{self.__name__}.{name}")


def _absent(name: str) -> Callable[..., NoReturn]:
    def refuse(*_: object, **__: object) -> NoReturn:
        raise _NeedsJupyterError(f"{name}()")

    return refuse


def _interact(function: Callable[..., object], /, **inputs: object) -> Panel:
    return Panel(function, {name: control(name, value) for name, value in inputs.items()})


def prepare(cells: str) -> None:
    """Run the cells above this one. If one fails here, its names are missed only when used."""
    vars(sys.modules["helpers"]).update(
        interact=_interact,
        figures=_Absent("figures"),
        labs=_Absent("labs"),
        real_attention=_absent("real_attention"),
    )
    _variables.update(__name__="__main__", input=_absent("input"))
    for source in json.loads(cells):
        with suppress(Exception), redirect_stdout(io.StringIO()):
            exec(source, _variables)


@contextmanager
def _modules_restored() -> Iterator[None]:
    modules = [it for it in sys.modules.values() if type(it) is ModuleType]
    before = [(vars(it), dict(vars(it))) for it in modules]
    try:
        yield
    finally:
        for names, were in before:
            names.update(were)


def _evaluate(source: str, display: Callable[..., None]) -> object:
    """As a notebook does: the value of the last line, if that is an expression."""
    linecache.cache[_FILE] = (len(source), None, source.splitlines(keepends=True), _FILE)
    variables = {
        name: deepcopy(it) if isinstance(it, np.ndarray | list | dict) else it
        for name, it in _variables.items()
        if name != "__builtins__"
    }
    variables["display"] = display
    body = ast.parse(source, _FILE).body
    last = body.pop() if body and isinstance(body[-1], ast.Expr) else None
    exec(compile(ast.Module(body, []), _FILE, "exec"), variables)
    if isinstance(last, ast.Expr):
        return eval(compile(ast.Expression(last.value), _FILE, "eval"), variables)
    return None


def _moved(panel: Panel, positions: Mapping[str, str | bool]) -> None:
    def move(knobs: list[Any]) -> None:
        for knob in knobs:
            if isinstance(knob, Knob) and knob.label in positions:
                knob.moved_to = float(positions[knob.label])

    move(list(panel.controls.values()))
    panel.follow_d_k()
    move([knob for grid in panel.grids.values() for knob in grid.knobs])


def _limit(error: BaseException) -> str:
    """What to say, if the error is that this is no Jupyter."""
    if isinstance(error, _NeedsJupyterError | ModuleNotFoundError):
        name = error.name if isinstance(error, ModuleNotFoundError) else error
        return tr("{name} は、このページにはありません。使うには Jupyter 版が必要です。", name=name)
    if isinstance(error, MemoryError):
        return tr("メモリが足りません。このページで使えるのは {most} MB までです。", most=MEGABYTES)
    if isinstance(error, _Flood):
        return tr("出力が {most:,} 文字を超えたので、そこで止めました。", most=CHARACTERS)
    return ""


def _explained(error: BaseException) -> Shown:
    if said := _limit(error):
        return remark("bad", f"⚠ {said}", *own_line(error, _FILE))
    return blame(error, _FILE)


def _answer(source: str, positions: Mapping[str, str | bool]) -> dict[str, object]:
    answer: dict[str, object] = {"failed": False, "solved": False}
    printed, displayed = _Printed(), list[object]()

    def failed(error: BaseException) -> Shown:
        answer["failed"] = True
        return _explained(error)

    def call() -> object:
        try:
            with _modules_restored():
                result = _evaluate(source, lambda *parts: displayed.extend(parts))
                if isinstance(result, Panel):
                    _moved(result, positions)
                    answer["sliders"] = sliders(result.controls)
                    result = result.call()
        except BaseException as error:  # sys.exit() too
            return failed(error)
        if isinstance(result, Verdict):
            answer["solved"] = result.text.startswith("✓")
            if result.raised and _limit(result.raised):
                return failed(result.raised)
            if result.raised and (line := own_line(result.raised, _FILE)):
                answer["failed"] = True
                result += remark("bad", *line)
        return (*displayed, result) if displayed else result

    @contextmanager
    def capture() -> Iterator[SimpleNamespace]:
        with redirect_stdout(printed), redirect_stderr(printed):
            yield (output := SimpleNamespace(outputs=[]))
        output.stdout = printed.getvalue()

    shown = outcome(call, capture(), failed)
    if len(shown.html) > 20 * CHARACTERS or len(shown.text) > 2 * CHARACTERS:
        shown = plain(shown.text[:CHARACTERS]) + failed(_Flood())
    return answer | {"html": shown.html}


def run(source: str, positions: str) -> str:
    """In a context of its own, where numpy keeps its settings."""
    return json.dumps(copy_context().run(_answer, source, json.loads(positions)))
