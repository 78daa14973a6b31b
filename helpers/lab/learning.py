"""Learning W_Q and W_K inside a matrix lab, so that one token looks at another."""

from dataclasses import dataclass

from ..draw.table import Cell
from ..draw.text import clipped, fixed
from ..maths.scene import Scene
from ..maths.training import ENOUGH, learn_to_look
from .controls import button

_LEARNED = {"A": ("W_Q", "W_K"), "A2": ("W_Q2", "W_K2")}


@dataclass(frozen=True)
class Lesson:
    scenes: list[Scene]  # the one on show, and those to come
    tab: str
    outcome: str


def _pair(scene: Scene, cell: Cell) -> tuple[str, str]:
    return clipped(scene.queries[cell.row], 80), clipped(scene.tokens[cell.column], 80)


def offer(scene: Scene, pick: Cell, playing: bool) -> str:
    if playing:
        return button("learn", "■ 学習を止める", pick)
    if pick.key not in _LEARNED or scene.kind == "naive":
        return ""
    return button("learn", "▶「{}」が「{}」を見るように学習".format(*_pair(scene, pick)), pick)


def learner(scene: Scene, cell: Cell) -> Lesson:
    (Q, K), (looker, target) = _LEARNED[cell.key], _pair(scene, cell)
    if scene.causal and cell.column > cell.row:
        raise ValueError(
            f"「{target}」は「{looker}」より未来にあります。マスクがある限り、学習しても重みは 0 です。"
        )
    steps = scene.multi_head().heads[cell.key == "A2"] if scene.kind == "heads" else scene.steps()
    path = learn_to_look(steps, cell.row, cell.column)
    before, after = steps.A[cell[1:]], path[-1].A[cell[1:]]
    if before >= ENOUGH:
        raise ValueError(f"重みはもう {fixed(before, 3)} です。A のほかのマスを選んでください。")
    stuck = "埋め込みが 0 の語は探せず、ほかの語と同じ埋め込みや、その間にある埋め込みは選び出せません。"
    if len(path) == 1:
        raise ValueError(f"この重みは、学習しても {fixed(before, 3)} より上がりません。{stuck}")
    outcome = (
        f"{Q} と {K} を {len(path) - 1} ステップ学習して、{looker} → {target} は {fixed(before, 3)} から "
        f"{fixed(after, 3)} になりました。「元に戻す」で取り消せます。"
    )
    if after < ENOUGH:
        outcome += f"もう一度押すと続けます。ただし、{stuck}"
    # With all their digits, the values would make a QR code too fine to scan.
    scenes = [scene.with_values(**{Q: s.W_Q.round(6), K: s.W_K.round(6)}) for s in path[1:]]
    return Lesson([scene, *scenes], Q, outcome)
