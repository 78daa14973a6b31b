"""What the real model gives for one sentence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..formula import Array
from ..language import tr, user_error
from ..maths.checked.inputs import as_named, as_whole

LAYERS = HEADS = 12
MOST_TOKENS = 512


@dataclass(frozen=True, eq=False, repr=False)
class RealAttention:
    """`A` and the scaled scores `S` are indexed [layer, head, query, key], all from 0."""

    tokens: list[str]
    A: Array
    S: Array
    unknown: list[str]  # the pieces of the text that became [UNK]
    _vectors: Mapping[tuple[int, int], Array]

    def qkv(self, layer: int, head: int) -> Array:
        """One head's Q, K and V, biases included: `Q, K, V = real.qkv(8, 2)`."""
        key = as_whole(layer, tr("Layer"), 0, LAYERS - 1), as_whole(head, tr("Head"), 0, HEADS - 1)
        if key not in self._vectors:
            raise user_error(
                "The built-in results have Q, K and V only for (layer, head) = {heads}. For another head, use real_attention(text, extract=False), which needs the model.",
                heads=list(self._vectors),
            )
        return self._vectors[key].astype(float)

    def best_heads(self, jobs: Mapping[str, Sequence[tuple[int, int]]]) -> dict[str, Array]:
        """For each job, the A of the head with the most weight on that job's (row, column) cells."""
        best = {}
        for job, cells in as_named(jobs, "jobs").items():
            rows, columns = (
                [as_whole(place, job, 0, len(self.tokens) - 1) for place in places]
                for places in zip(*cells, strict=True)
            )
            layer, head = divmod(int(self.A[:, :, rows, columns].mean(axis=2).argmax()), HEADS)
            title = tr("{job} (layer {layer}, head {head})", job=job, layer=layer, head=head)
            best[title] = self.A[layer, head]
        return best

    def __repr__(self) -> str:
        return f"RealAttention({' '.join(self.tokens)})"
