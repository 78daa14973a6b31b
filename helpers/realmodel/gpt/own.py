"""The reader's own function as the attention of every head, with one message for what goes wrong."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...files.source_line import failing_line, file_of
from ...formula import Array
from ...language import tr, user_error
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
        overflows: list[str] = []
        try:
            with np.errstate(
                all="ignore", over="call", call=lambda kind, _: overflows.append(kind)
            ):
                result = self.function(Q.astype(float), K.astype(float), V.astype(float))
        except Exception as error:  # the reader's code may raise anything
            fault = tr(
                "Your function raised an error. {kind}: {text}",
                kind=type(error).__name__,
                text=error,
            )
            if line := failing_line(error, file_of(self.function)):
                fault = tr("{title} ({details})", title=fault, details=line)
        else:
            if not (fault := _about_result(result, V, overflowed=bool(overflows))):
                return np.asarray(result, float)
        raise user_error(
            "Layer {layer}, head {head} did not get its {shape} output. {fault}",
            layer=layer,
            head=head,
            shape=shape_of(V),
            fault=fault,
        ) from None
