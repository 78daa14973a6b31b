"""The chapter's examples as scenes, where the labs start."""

from ..maths.heads import head_for
from ..maths.scene import HEAD, KINDS, SECOND_HEAD, Scene
from .printed import TOKENS, given

# The second sentence of 8.8 is this companion's own: the chapter gives no numbers there.
QUERY_TOKENS = ("cat", "it")
QUERY_EMBEDDINGS = ((0, 0, 1, 0), (0.5, 1, 0, 0))


def book_scene(kind: str = "self") -> Scene:
    """The book gives head 2 only as weights and values, so its W are solved for."""
    matrices: dict[str, object] = {name: given(name) for name in ("X", *HEAD, "W_O")}
    matrices["Y"] = QUERY_EMBEDDINGS
    second = head_for(given("X"), given("A2"), given("V2"))
    matrices.update(zip(SECOND_HEAD, (W.round(12) for W in second), strict=True))
    return Scene.of(TOKENS, {name: matrices[name] for name in KINDS[kind]}, QUERY_TOKENS)
