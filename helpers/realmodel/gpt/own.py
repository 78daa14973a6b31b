"""The reader's own function as the attention of every head, with one message for what goes wrong."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...files.source_line import failing_line, file_of
from ...formula import Array
from ...language import N_, alone, tr, user_error
from ...maths.checked.inputs import as_result, shape_of
from .model import Head, Layer

_LARGEST = 1e12  # a layer norm squares its input, which must stay within float32
NO_WEIGHTS = N_("Your function’s output is not some table A times V, so it has no weights to show.")


def _about_result(result: object, needed: Array, *, overflowed: bool) -> str:
    """What is wrong with it, or "" if nothing is."""
    if result is None:
        return tr("Your function returned nothing.")
    try:
        Z = as_result(result)
    except (TypeError, ValueError, OverflowError):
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


class LooksAheadError(Exception):
    """An earlier token's output has changed with the later tokens, so a KV cache is of no use."""


@dataclass(frozen=True)
class OwnAttention:
    """The function gets one head's Q, K and V, as copies in float64."""

    function: Callable[..., object]

    def __post_init__(self) -> None:
        if not callable(self.function):
            raise user_error("attention takes the name of a function, without brackets.")

    def __call__(self, layer: int, Q: Array, K: Array, V: Array, kept: Layer) -> Array:
        """The outputs of the new tokens, which Q holds. The function gets the earlier ones too."""
        heads = enumerate(zip(np.concatenate([kept.Q, Q], axis=1), K, V, strict=True))
        Z = np.array([self.output((layer, head), *inputs) for head, inputs in heads], np.float32)
        earlier, new = np.split(Z, [len(kept.X)], axis=1)
        if not np.allclose(earlier, kept.Z, atol=1e-5):
            raise LooksAheadError
        return new

    def weights(self, head: Head, Q: Array, K: Array, V: Array) -> Array:
        """Z = AV, so with an identity matrix for V the output is A, as many columns as V has."""
        n, width = V.shape
        parts = [self.output(head, Q, K, np.eye(n, width, -first)) for first in range(0, n, width)]
        A = np.hstack(parts)[:, :n]
        if not np.allclose(A @ V, self.output(head, Q, K, V), atol=0.01):
            raise user_error(NO_WEIGHTS)
        return A

    def output(self, head: Head, Q: Array, K: Array, V: Array) -> Array:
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
                return as_result(result)
        lead = tr(
            "Layer {layer}, head {head} did not get its {shape} output.",
            layer=head[0],
            head=head[1],
            shape=shape_of(V),
        )
        raise alone(ValueError(f"{lead}\n{fault}"))
