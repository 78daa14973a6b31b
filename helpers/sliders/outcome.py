"""Call a reader's function, and turn whatever comes of it into markup."""

import sys
import warnings
from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from html import escape
from typing import Any, cast

import numpy as np

from ..classroom.trial import hints_for
from ..language import tr
from ..lesson.show import Shown, error_remark, remark, show


def plain(text: str) -> Shown:
    return Shown(f"<pre>{escape(text)}</pre>" if text else "", text)


def _open_figures() -> list[Any]:
    if not (pyplot := sys.modules.get("matplotlib.pyplot")):
        return []
    return list(map(pyplot.figure, pyplot.get_fignums()))


def _close(figure: Any) -> None:
    """An open figure would stay in pyplot, and the notebook would show it again."""
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close(figure)


def _is_drawn(value: object) -> bool:
    """Whether it is a figure of matplotlib's, or a part of one."""
    return hasattr(value, "get_figure")


def _parts(result: Any) -> Iterator[Any]:
    """What was returned, piece by piece. Axes and lines stand for their figure."""
    if isinstance(result, np.ndarray) and result.size and _is_drawn(result.flat[0]):
        result = tuple(result.flat)
    if isinstance(result, tuple | list) and not all(
        isinstance(part, int | float | list) for part in result
    ):
        for part in result:
            yield from _parts(part)
    elif result is not None:
        yield result.figure if _is_drawn(result) else result


def _shown(part: Any) -> Shown:
    if _is_drawn(part):
        from ..figures.picture import Picture  # only here: sliders alone need no matplotlib

        _close(part)
        part = Picture(part, tr("The figure that the function drew"))
    if isinstance(part, Shown) or hasattr(part, "alt"):  # helpers.figures' pictures have `alt`
        return cast(Shown, plain("") + part)
    if isinstance(part, np.ndarray | np.number | float | list):
        return show(tr("Result"), part)
    if hasattr(part, "iloc") and part.size and np.asarray(part).dtype.kind in "iuf":
        return show(tr("Result"), part)
    return plain(str(part))


def _displayed(data: Mapping[str, Any]) -> Shown:
    """What `plt.show()` or `display()` would have sent to the notebook's log."""
    text = data.get("text/plain", "")
    if png := data.get("image/png"):
        png = png if isinstance(png, str) else b64encode(png).decode()
        return Shown(
            f'<img alt="{tr("The figure that the function drew")}" src="data:image/png;base64,{png}">',
            text,
        )
    html = data.get("text/html") or data.get("image/svg+xml")
    return Shown(html, text) if html else plain(text)


def _returned(result: object, drawn: list[Any]) -> list[Shown]:
    """Each figure once, whether it was returned, returned through its axes, or only drawn."""
    parts: list[Any] = []
    for part in [*_parts(result), *drawn]:
        if not (_is_drawn(part) and any(part is earlier for earlier in parts)):
            parts.append(part)
    return list(map(_shown, parts))


def hinted_error(error: BaseException, file: str) -> Shown:
    return error_remark(error, file, *hints_for(error))


def outcome(
    call: Callable[[], object],
    capture: AbstractContextManager[Any],
    failed: Callable[[Exception], Shown],
) -> Shown:
    """What it prints, displays and draws, what it returns or raises, and its warnings.

    `capture` collects `stdout` and displayed `outputs`, as IPython's does.
    """
    earlier = _open_figures()

    def drawn() -> list[Any]:
        return [figure for figure in _open_figures() if figure not in earlier]

    with capture as output, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", RuntimeWarning)
        warnings.filterwarnings("ignore", ".*is non-interactive")  # plt.show(), outside a notebook
        try:
            shown = _returned(call(), drawn())
        except Exception as error:  # in a widget's callback, it would show nothing at all
            shown = [failed(error)]
            for figure in drawn():
                _close(figure)
    shown = [*(_displayed(bundle.data) for bundle in output.outputs), *shown]
    if not shown and not output.stdout:
        shown = [
            remark(
                "note",
                tr("The function returned nothing. Use return for the value that you want to see."),
            )
        ]
    notes = dict.fromkeys(f"{warning.category.__name__}: {warning.message}" for warning in caught)
    return sum([*shown, *(remark("note", note) for note in notes)], plain(output.stdout))
