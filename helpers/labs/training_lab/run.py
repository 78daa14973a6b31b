"""The training lab's state: one run of gradient descent, at one of its steps."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from ...maths.checked.training import History, learn_to_point
from ...maths.scene import Rows, Scene

STEPS = 300
STOPS = [*range(0, 60, 4), *range(60, 100, 10), *range(100, STEPS + 1, 25)]  # most happens early
RATES = [0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100]


@dataclass(frozen=True)
class Run:
    example: Scene  # its W_Q and W_K give only their width
    target: int = 1
    rate: float = 0.02  # low enough to watch
    seed: int = 0
    step: int = 0
    # What the reader has made of the learned matrices, for each run and step that was opened.
    edits: tuple[tuple["Run", Scene], ...] = ()
    editing: bool = False

    @property
    def without_edits(self) -> "Run":
        return replace(self, edits=(), editing=False)


@lru_cache(maxsize=8)
def _learned(
    X: Rows, W_V: Rows, d_k: int, row: int, target: int, rate: float, seed: int
) -> History:
    # `learn_to_point` trains the last token. Attention ignores order, so `row` can be moved there.
    order = [*range(row), *range(row + 1, len(X)), row]
    rows = np.array(X)[order]
    return learn_to_point(
        rows, W_V, order.index(target), rate=rate, seed=seed, steps=STEPS, d_k=d_k
    )


def trained(run: Run) -> History:
    scene = run.example
    X, W_V = scene.matrices["X"], scene.matrices["W_V"]
    return _learned(X, W_V, scene.d_k, scene.pronoun, run.target, run.rate, run.seed)


def restarted(run: Run, scene: Scene) -> Run:
    """Step 0 on another example, with a smaller rate if its values would make the training diverge.

    In a new sentence, the target is the word before the pronoun.
    """
    target = (scene.pronoun - 1) % len(scene.tokens)
    same = scene.tokens == run.example.tokens
    run = replace(run, example=scene, target=run.target if same else target, step=0)
    for rate in (run.rate, *(lower for lower in (0.5, 0.1, 0.02, 0.005) if lower < run.rate)):
        with suppress(ValueError):
            trained(replace(run, rate=rate))
            return replace(run, rate=rate)
    return replace(run, rate=0.001)


def scene_of(run: Run) -> Scene:
    """The matrices as learned by this step, or as the reader has edited them."""
    for source, scene in run.edits if run.editing else ():
        if source == run.without_edits:
            return scene
    history = trained(run)
    return run.example.with_values(W_Q=history.W_Q[run.step], W_K=history.W_K[run.step])


def unedited(run: Run) -> Run:
    return replace(run, edits=tuple(edit for edit in run.edits if edit[0] != run.without_edits))


def with_scene(run: Run, scene: Scene) -> Run:
    if not run.editing:
        return restarted(run, scene)
    return replace(run, edits=(*unedited(run).edits, (run.without_edits, scene)))


def change_scenes(run: Run, change: Callable[[Scene], Scene]) -> Run:
    edits = tuple((change_scenes(source, change), change(scene)) for source, scene in run.edits)
    return replace(run, example=change(run.example), edits=edits)
