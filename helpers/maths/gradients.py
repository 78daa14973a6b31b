"""Backpropagation through attention."""

from dataclasses import dataclass

from ..formula import Array
from .steps import Steps


@dataclass(frozen=True, eq=False)
class Gradients:
    """How the loss changes with each input. `context` is None for self-attention."""

    W_Q: Array
    W_K: Array
    W_V: Array
    X: Array
    context: Array | None


def summed_outer(inputs: Array, d_outputs: Array) -> Array:
    """The gradient of W in `inputs @ W`, summed over any leading axis of sentences."""
    return inputs.reshape(-1, inputs.shape[-1]).T @ d_outputs.reshape(-1, d_outputs.shape[-1])


def backward(steps: Steps, dZ: Array) -> Gradients:
    """From dZ, the loss's gradient at `steps.Z`, back to the inputs of that attention."""
    dA, dV = dZ @ steps.V.mT, steps.A.mT @ dZ
    dS = steps.A * (dA - (dA * steps.A).sum(axis=-1, keepdims=True))  # 0 where masked, as A is
    dQ, dK = dS @ steps.K / steps.divisor, dS.mT @ steps.Q / steps.divisor
    d_queries, d_source = dQ @ steps.W_Q.T, dK @ steps.W_K.T + dV @ steps.W_V.T
    source = steps.X if steps.context is None else steps.context
    return Gradients(
        W_Q=summed_outer(steps.X, dQ),
        W_K=summed_outer(source, dK),
        W_V=summed_outer(source, dV),
        X=d_queries + d_source if steps.context is None else d_queries,
        context=None if steps.context is None else d_source,
    )
