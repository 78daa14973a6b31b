"""What the real model gives for one sentence."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..formula import Array
from ..language import tr, user_error
from ..maths.checked.inputs import as_whole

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
        key = as_whole(layer, tr("層"), 0, LAYERS - 1), as_whole(head, tr("ヘッド"), 0, HEADS - 1)
        if key not in self._vectors:
            raise user_error(
                "同梱の計算結果に Q、K、V があるのは、（層, ヘッド）= {heads} だけです。ほかのヘッドには real_attention(文, extract=False) を使ってください（モデルが必要です）。",
                heads=list(self._vectors),
            )
        return self._vectors[key].astype(float)

    def __repr__(self) -> str:
        return f"RealAttention({' '.join(self.tokens)})"
