"""Multi-head attention."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ...formula import Array, join_heads
from ...language import user_error
from ..steps import Steps
from .attention import attention
from .inputs import as_list, as_matrix, require_finite, require_size


@dataclass(frozen=True, eq=False)
class MultiHead:
    """Each head's steps, their outputs side by side, and those mixed by W_O."""

    heads: tuple[Steps, ...]
    concat: Array
    output: Array


def multi_head(
    X: ArrayLike,
    heads: Iterable[Iterable[ArrayLike]],
    W_O: ArrayLike,
    *,
    causal: bool = False,
    active: Sequence[bool] | None = None,
) -> MultiHead:
    """Run each (W_Q, W_K, W_V) of `heads` on X. A head that is not `active` contributes zeros."""
    X, W_O = as_matrix(X, "X"), as_matrix(W_O, "W_O")
    results = []
    for number, head in enumerate(as_list(heads, "heads", "[(W_Q, W_K, W_V)]"), 1):
        matrices = list(head) if np.iterable(head) else [head]
        if len(matrices) != 3:
            raise user_error(
                "Head {number} needs three matrices, (W_Q, W_K, W_V), not {count}.",
                number=number,
                count=len(matrices),
            )
        try:
            results.append(attention(X, *matrices, causal=causal))
        except ValueError as error:
            raise user_error("Head {number}: {details}", number=number, details=error) from None
    if not results:
        raise user_error("heads is empty. It needs at least one (W_Q, W_K, W_V).")
    active = [True] * len(results) if active is None else as_list(active, "active", "[True, False]")
    if not all(np.isscalar(on) and on in (True, False) for on in active):
        raise user_error(
            "active is {active!r:.40}, but must say on or off for each head, as in [True, False]. It does not take head numbers.",
            active=active,
        )
    if len(active) != len(results):
        raise user_error(
            "active needs one entry for each head: {needed}, not {count}.",
            count=len(active),
            needed=len(results),
        )
    Zs = [head.Z * on for head, on in zip(results, active, strict=True)]
    require_size(W_O, "W_O", 0, sum(Z.shape[1] for Z in Zs), "Concat")
    with np.errstate(over="ignore", invalid="ignore"):
        concat, output = join_heads(Zs, W_O)
    require_finite(output, "Concat W_O")
    return MultiHead(tuple(results), concat, output)
