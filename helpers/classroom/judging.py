"""Judge a worksheet's tables one by one.

A table that is computed correctly from an earlier wrong one is "carried", so a mistake counts once.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..formula import Array, causal_mask
from ..language import N_, tr
from ..maths.scene import HEAD, Scene
from . import slips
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
_TOLERANCES = {"A": 0.01, "Z": 0.02}  # for rounding on the way; 0.006 elsewhere
_DIAGNOSES = {
    **slips.DIAGNOSES,
    "blank": N_("空いているマスがあります。"),
    "arithmetic": N_("計算違いのようです。符号も含めて、見直してください。"),
}

Answers = Mapping[str, tuple[float | None, ...]]  # each table row by row, with None for a blank


@dataclass(frozen=True)
class Judged:
    outcome: Literal["right", "carried", "wrong"]
    slip: str = ""
    cells: tuple[int, ...] = ()  # those to look at again

    @property
    def diagnosis(self) -> str:
        return tr(_DIAGNOSES[self.slip]) if self.slip else ""


def _candidates(
    name: str, scene: Scene, tables: Mapping[str, Array]
) -> Iterator[tuple[str, Array]]:
    """Each slip, with the table that it gives from the earlier tables. The first is no slip."""
    X = scene["X"]
    M = causal_mask(3, 3) if scene.causal else np.zeros((3, 3))
    Q, K, V, dots, S, A, _ = tables.values()
    match name:
        case "Q" | "K" | "V":
            yield "", X @ scene[f"W_{name}"]
            yield from (("other_W", X @ scene[W]) for W in HEAD)
        case "QKᵀ":
            yield "", Q @ K.T
            yield "transposed", K @ Q.T
            yield "naive", X @ X.T
            yield "scaled", slips.scores((), Q, K)
        case "S":
            for slip in ("", *slips.SCALING, "by_root_n"):
                yield slip, slips.scaled([slip], dots, 2) + M
            S = slips.scaled((), dots, 2)
            yield "early_softmax", slips.weights((), S + M)
            if scene.causal:
                yield "unmasked", S
                yield "zero_mask", np.tril(S)
                yield "wrong_triangle", S + M.T
                yield "diagonal", S + M + np.diag([-np.inf] * 3)
        case "A":
            for slip in ("", *slips.ROW_SOFTMAX, "by_column", "whole_table"):
                yield slip, slips.weights([slip], S)
            yield "unscaled", slips.weights((), dots + M)
            for slip in slips.MASKING if scene.causal else ():
                yield slip, slips.masked_weights([slip], slips.scaled((), dots, 2))
        case "Z":
            yield "", A @ V
            yield "mixed_K", A @ K
            yield "row_for_column", A.T @ V


@np.errstate(all="ignore")  # a student's numbers may be anything
def judged(scene: Scene, answers: Answers) -> dict[str, Judged]:
    steps = scene.steps()
    values = (steps.Q, steps.K, steps.V, steps.scores, steps.S + steps.M, steps.A, steps.Z)
    true = dict(zip(SHAPES, values, strict=True))
    written = {
        name: np.array(answers[name], float).reshape(shape) for name, shape in SHAPES.items()
    }
    verdicts: dict[str, Judged] = {}

    def differing_cells(name: str, result: Array) -> tuple[int, ...]:
        pairs = enumerate(zip(written[name].reshape(-1, 1), result.reshape(-1, 1), strict=True))
        tolerance = _TOLERANCES.get(name, 0.006)
        return tuple(cell for cell, (a, b) in pairs if np.isnan(b) or not agrees(a, b, tolerance))

    def gives(name: str, result: Array) -> bool:
        tolerance = _TOLERANCES.get(name, 0.006)
        return not np.isnan(result).any() and agrees(written[name], result, tolerance)

    def judge(name: str) -> Judged:
        if gives(name, true[name]):
            return Judged("right")
        blanks = tuple(cell for cell, value in enumerate(answers[name]) if value is None)
        if blanks:
            return Judged("wrong", "blank", blanks)
        (_, from_written), *others = _candidates(name, scene, written)
        if gives(name, from_written):
            sound = all(verdicts[source].outcome == "right" for source in SOURCES[name])
            return Judged("right" if sound else "carried")
        candidates = (*others, *_candidates(name, scene, true))
        slip = next((slip for slip, result in candidates if gives(name, result)), "arithmetic")
        return Judged(
            "wrong",
            slip,
            min(differing_cells(name, from_written), differing_cells(name, true[name]), key=len),
        )

    for name in SHAPES:
        verdicts[name] = judge(name)
    return verdicts
