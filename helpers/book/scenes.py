"""The chapter's examples as scenes, where the labs start."""

import numpy as np

from ..formula import Array
from ..maths.scene import HEAD, KINDS, SECOND_HEAD, Scene
from .printed import given
from .words import TOKENS, TRANSLATION, words

# The second sentence of 8.8 is this companion's own: the chapter gives no numbers there.
QUERY_EMBEDDINGS = ((0, 0, 1, 0), (0.5, 1, 0, 0))


def _head_for(X: Array, A: Array, V: Array) -> tuple[Array, Array, Array]:
    """W_Q, W_K and W_V that give these positive weights and values, for independent rows of X."""
    d_k = len(X) - 1
    Q = np.sqrt(d_k) * np.log(A[:, :-1] / A[:, -1:])  # softmax sees only differences of scores
    K = np.eye(len(X), d_k)
    inverse = np.linalg.pinv(X)
    return inverse @ Q, inverse @ K, inverse @ V


def second_head() -> list[Array]:
    """W_Q2, W_K2 and W_V2. The book gives head 2 as weights and values, so these are solved for."""
    return [W.round(12) + 0.0 for W in _head_for(given("X"), given("A2"), given("V2"))]


def book_scene(kind: str = "self") -> Scene:
    matrices: dict[str, object] = {name: given(name) for name in ("X", *HEAD, "W_O")}
    matrices["Y"] = QUERY_EMBEDDINGS
    matrices.update(zip(SECOND_HEAD, second_head(), strict=True))
    return Scene.of(
        words(TOKENS), {name: matrices[name] for name in KINDS[kind]}, words(TRANSLATION)
    )
