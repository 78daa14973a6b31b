"""The reader's own function as the attention of every head, with one message for what goes wrong."""

import linecache
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from types import FrameType

import numpy as np

from ...formula import Array
from ...language import prose, tr, user_error
from ...maths.checked.inputs import shape_of

_LARGEST = 1e12  # a layer norm squares its input, which must stay within float32


def _about_result(result: object, needed: Array, *, overflowed: bool) -> str:
    """What is wrong with it, or "" if nothing is."""
    if result is None:
        return tr("Your function returned nothing.")
    try:
        Z = np.asarray(result, float)
    except (TypeError, ValueError):
        return tr("Your function returned a {kind}.", kind=type(result).__name__)
    if Z.shape != needed.shape:
        return tr("What your function returned is {shape}.", shape=shape_of(Z))
    if (abs(Z) > _LARGEST).any() or (overflowed and np.isnan(Z).any()):
        return tr(
            "The rows of weights overflowed. Subtract each row’s largest score before the exponential, and divide by the row’s total, as helpers.softmax does."
        )
    if np.isnan(Z).any():
        return tr("The result has NaN in it. Check that no row is entirely −∞.")
    return ""


@dataclass(frozen=True)
class OwnAttention:
    """The function gets one head's Q, K and V, as copies in float64."""

    function: Callable[..., object]

    def __post_init__(self) -> None:
        if not callable(self.function):
            raise user_error("attention takes the name of a function, without brackets.")

    def __call__(self, layer: int, Q: Array, K: Array, V: Array) -> Array:
        heads = enumerate(zip(Q, K, V, strict=True))
        return np.array([self.head(layer, head, *inputs) for head, inputs in heads], np.float32)

    def head(self, layer: int, head: int, Q: Array, K: Array, V: Array) -> Array:
        def call() -> object:
            return self.function(Q.astype(float), K.astype(float), V.astype(float))

        overflows: list[str] = []
        try:
            with np.errstate(
                all="ignore", over="call", call=lambda kind, _: overflows.append(kind)
            ):
                result = call()
        except Exception as error:  # the reader's code may raise anything
            fault = tr(
                "Your function raised an error. {kind}: {text}",
                kind=type(error).__name__,
                text=error,
            )
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno or 0 for frame in frames if frame.filename == self._file]
        else:
            if not (fault := _about_result(result, V, overflowed=bool(overflows))):
                return np.asarray(result, float)
            lines = self._last_lines(call)
        raise user_error(
            "Layer {layer}, head {head} did not get its {shape} output. {fault}",
            layer=layer,
            head=head,
            shape=shape_of(V),
            fault=prose(fault, *map(self._quoted, lines[-1:])),
        ) from None

    @property
    def _file(self) -> str:
        return getattr(getattr(self.function, "__code__", None), "co_filename", "")

    def _last_lines(self, call: Callable[[], object]) -> list[int]:
        """Runs it again, to see where it returns, or where its numbers first go out of range."""
        lines = []

        def note(frame: FrameType, event: str, _: object) -> None:
            if event == "return" and frame.f_code.co_filename == self._file:
                lines.append(frame.f_lineno)

        before = sys.getprofile()
        sys.setprofile(note)
        try:
            with suppress(Exception), np.errstate(all="raise", under="ignore"):
                call()
        finally:
            sys.setprofile(before if callable(before) else None)
        return lines

    def _quoted(self, number: int) -> str:
        line = linecache.getline(self._file, number).strip()
        return tr("(Line {number}: {line})", number=number, line=line) if line else ""
