"""Call a reader's function, and turn whatever comes of it into markup."""

import sys
import traceback
import warnings
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout
from html import escape
from io import StringIO
from typing import Any, cast

import numpy as np

from ..draw.show import Shown, remark, show
from ..language import tr


def _text(text: str) -> Shown:
    return Shown(f"<pre>{escape(text)}</pre>" if text else "", text)


def _figure(figure: Any) -> Shown:
    from ..plots.picture import Picture  # only here: sliders alone need no matplotlib

    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close(figure)  # or it would pile up there, and the notebook would show it again
    return _shown(Picture(figure, tr("関数が返した図")))


def _shown(result: Any) -> Shown:
    if isinstance(result, Shown):
        return result
    if isinstance(result, tuple | list) and not all(
        isinstance(x, int | float | list) for x in result
    ):
        return sum(map(_shown, result), _text(""))
    if isinstance(result, np.ndarray | np.number | float | list):
        return show(tr("結果"), result)
    if hasattr(result, "alt"):  # one of helpers.figures
        return cast(Shown, _text("") + result)
    if hasattr(result, "get_figure"):  # a matplotlib figure, or its axes
        return _figure(result.figure)
    return _text("" if result is None else str(result))


def _blame(error: Exception, function: Callable[..., object]) -> Shown:
    frames = traceback.extract_tb(error.__traceback__)
    file = getattr(getattr(function, "__code__", None), "co_filename", None)
    lines = [
        tr("{lineno} 行目: {line}", lineno=frame.lineno, line=frame.line)
        for frame in frames
        if frame.filename == file
    ]
    return remark("bad", f"⚠ {type(error).__name__}: {error}", *lines[-1:])


def outcome(function: Callable[..., object], inputs: Mapping[str, object]) -> Shown:
    """What it prints, what it returns or raises, and its warnings."""
    with redirect_stdout(StringIO()) as printed, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", RuntimeWarning)
        try:
            result = function(**inputs)
            if result is None and not printed.getvalue():
                result = remark(
                    "note", tr("関数が何も返しませんでした。見たい値を return してください。")
                )
            shown = _shown(result)
        except Exception as error:  # in a widget's callback, it would show nothing at all
            shown = _blame(error, function)
    notes = dict.fromkeys(f"{it.category.__name__}: {it.message}" for it in caught)
    return sum((remark("note", note) for note in notes), _text(printed.getvalue()) + shown)
