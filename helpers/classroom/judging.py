"""Judge a worksheet's tables one by one.

A table that is computed correctly from an earlier wrong one is "carried", so a mistake counts once.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..formula import Array, causal_mask
from ..language import N_, tr
from ..maths.scene import Scene
from . import by_hand, slips
from .grading import agrees

SHAPES = {
    "Q": (3, 2),
    "K": (3, 2),
    "V": (3, 2),
    "QKᵀ": (3, 3),
    "S": (3, 3),
    "A": (3, 3),
    "Z": (3, 2),
}
SOURCES = {"QKᵀ": ("Q", "K"), "S": ("QKᵀ",), "A": ("S",), "Z": ("A", "V")}
_LAST_PLACE = 0.01 - 1e-9  # a result may be rounded or cut off at two decimals
_LIKE_A_SLIP = 0.02  # a slip is worked with rounding too, so it is recognised from this far off
_DIAGNOSES = {
    **slips.DIAGNOSES,
    "arithmetic": N_("This looks like an error in the arithmetic. Check it again, signs included."),
}

Answers = Mapping[str, tuple[float | None, ...]]  # each table row by row, with None for a blank


@dataclass(frozen=True)
class Judged:
    outcome: Literal["right", "carried", "wrong", "unfinished"]
    slip: str = ""
    cells: tuple[int, ...] = ()  # those to look at again

    @property
    def diagnosis(self) -> str:
        return tr(_DIAGNOSES[self.slip]) if self.slip else ""


def _mask(scene: Scene) -> Array:
    return causal_mask(3, 3) if scene.causal else np.zeros((3, 3))


def _following(name: str, scene: Scene, tables: Mapping[str, Array]) -> Array:
    """What careful work gives from these earlier tables, whether they are right or not."""
    Q, K, V, dots, S, A, _ = tables.values()
    match name:
        case "QKᵀ":
            return (Q @ K.T)[None]
        case "S":
            return by_hand.scores(dots + _mask(scene))
        case "A":
            return by_hand.weights(S)
        case "Z":
            return by_hand.outputs(A, V)
    return (scene["X"] @ scene[f"W_{name}"])[None]


def _slipped(name: str, scene: Scene, tables: Mapping[str, Array]) -> Iterator[tuple[str, Array]]:
    """Each slip, with the table that it gives from the earlier tables."""
    X, M = scene["X"], _mask(scene)
    Q, K, V, dots, S, A, _ = tables.values()
    match name:
        case "Q" | "K" | "V":
            yield from (("other_W", X @ scene[f"W_{other}"]) for other in "QKV" if other != name)
        case "QKᵀ":
            yield "transposed", K @ Q.T
            yield "naive", X @ X.T
            yield "scaled", slips.scores((), Q, K)
        case "S":
            for slip in (*slips.SCALING, "by_root_n"):
                yield slip, slips.scaled([slip], dots, 2) + M
            S = slips.scaled((), dots, 2)
            yield "early_softmax", slips.weights((), S + M)
            if scene.causal:
                yield "unmasked", S
                yield "zero_mask", np.tril(S)
                yield "wrong_triangle", S + M.T
                yield "diagonal", S + M + np.diag([-np.inf] * 3)
        case "A":
            for slip in (*slips.ROW_SOFTMAX, "by_column", "whole_table"):
                yield slip, slips.weights([slip], S)
            yield "unscaled", slips.weights((), dots + M)
            for slip in slips.MASKING if scene.causal else ():
                yield slip, slips.masked_weights([slip], slips.scaled((), dots, 2))
        case "Z":
            yield "mixed_K", A @ K
            yield "row_for_column", A.T @ V


def _cells_outside(table: Array, results: Array) -> tuple[int, ...]:
    """The cells that lie beyond all of these results. Where a result is NaN, it is passed over."""
    low, high = np.fmin.reduce(results), np.fmax.reduce(results)
    inside = (low - _LAST_PLACE <= table) & (table <= high + _LAST_PLACE)
    return tuple(np.flatnonzero(~inside).tolist())


@np.errstate(all="ignore")  # a student's numbers may be anything
def judged(scene: Scene, answers: Answers) -> dict[str, Judged]:
    careful = by_hand.tables_of(scene)
    exact = {name: results[0] for name, results in careful.items()}
    written = {
        name: np.array(answers[name], float).reshape(shape) for name, shape in SHAPES.items()
    }
    verdicts: dict[str, Judged] = {}

    def slip_in(name: str) -> str:
        for slip, result in (*_slipped(name, scene, written), *_slipped(name, scene, exact)):
            if not np.isnan(result).any() and agrees(written[name], result, _LIKE_A_SLIP):
                return slip
        return "arithmetic"

    def judge(name: str) -> Judged:
        if blanks := tuple(cell for cell, value in enumerate(answers[name]) if value is None):
            return Judged("unfinished", cells=blanks)
        right, following = careful[name], _following(name, scene, written)
        if all(verdicts[source].outcome == "right" for source in SOURCES.get(name, ())):
            right = np.concatenate([right, following])
        if not (off_right := _cells_outside(written[name], right)):
            return Judged("right")
        if not (off_following := _cells_outside(written[name], following)):
            return Judged("carried")
        return Judged("wrong", slip_in(name), min(off_right, off_following, key=len))

    for name in SHAPES:
        verdicts[name] = judge(name)
    return verdicts
