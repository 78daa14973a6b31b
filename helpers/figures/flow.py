"""Flow diagrams of 8.5.1, 8.9.2 and a whole model, as boxes and arrows for matplotlib to draw."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ..language import N_, ngettext, pgettext, tr
from ..maths.checked.inputs import shape_of
from ..maths.steps import Steps

LEGEND = N_("★ Double frame: a learned matrix")


@dataclass(frozen=True)
class Node:
    x: float
    y: float
    lines: tuple[str, ...]
    colour: str = ""  # a key of palette.COLOURS
    learned: bool = False
    width: float = 96
    marked: bool = False  # filled with its colour

    @property
    def height(self) -> float:
        return 17 * len(self.lines) + 10


@dataclass(frozen=True)
class Flow:
    size: tuple[int, int]
    alt: str
    nodes: dict[str, Node]
    edges: Sequence[tuple[str, str]]
    legend: str = LEGEND
    loop: tuple[float, float, float, float, str] | None = None  # a frame round nodes, and its label

    def arrows(self) -> Iterator[tuple[float, float, float, float]]:
        """Each arrow runs from one box's right side to the next one's left, or straight up or down."""
        for start, end in self.edges:
            a, b = self.nodes[start], self.nodes[end]
            if a.x == b.x:
                way = math.copysign(0.5, b.y - a.y)
                yield a.x, a.y + way * a.height, b.x, b.y - way * b.height
            else:
                lean = max(-10, min(10, (a.y - b.y) / 5))
                yield a.x + a.width / 2, a.y, b.x - b.width / 2, b.y + lean


def attention_flow(steps: Steps) -> Flow:
    """Shapes are read off the arrays."""
    arrays = (steps.Q, steps.K, steps.V, steps.scores, steps.S, steps.A, steps.Z)
    Q, K, V, scores, S, A, Z = map(shape_of, arrays)
    nodes = {
        "X": Node(42, 112, (tr("X input"), shape_of(steps.X)), width=80),
        "W_Q": Node(166, 40, ("★ W_Q", shape_of(steps.W_Q)), "q", learned=True),
        "W_K": Node(166, 112, ("★ W_K", shape_of(steps.W_K)), "k", learned=True),
        "W_V": Node(166, 184, ("★ W_V", shape_of(steps.W_V)), "v", learned=True),
        "Q": Node(294, 40, (tr("Q queries"), Q), "q"),
        "K": Node(294, 112, (tr("K keys"), K), "k"),
        "V": Node(294, 184, (tr("V values"), V), "v"),
        "QKᵀ": Node(436, 76, ("QKᵀ", pgettext("step of a diagram", "dot products"), scores)),
        "S": Node(576, 76, (tr("S scores"), tr("Divide by √d_k"), S), width=112),
        "A": Node(740, 76, (tr("A weights"), tr("softmax by row"), A), width=140),
        "Z": Node(740, 184, (tr("Z = AV output"), tr("weighted average"), Z), "z", width=140),
    }
    paths = ("X W_Q Q QKᵀ S A Z", "X W_K K QKᵀ", "X W_V V Z")
    edges = [edge for path in map(str.split, paths) for edge in zip(path, path[1:], strict=False)]
    alt = tr(
        "A flow diagram. X gives Q, K and V. Q and K give the scores and the weights A. A mixes V into Z."
    )
    return Flow((816, 240), alt, nodes, edges)


def heads_flow(n: int, d_model: int, h: int) -> Flow:
    """The flow of several heads. Of more than three, it shows the first two and the last."""
    d_k = d_model // h
    numbers = list(range(1, h + 1)) if h <= 3 else [1, 2, h]
    nodes = {
        "X": Node(42, 112, (tr("X input"), f"{n}×{d_model}"), width=80),
        "Concat": Node(514, 112, ("Concat", tr("side by side"), f"{n}×{h * d_k}")),
        "W_O": Node(640, 112, ("★ W_O", f"{h * d_k}×{d_model}"), learned=True),
        "out": Node(766, 112, (tr("Output"), f"{n}×{d_model}"), "z"),
    }
    edges = [("Concat", "W_O"), ("W_O", "out")]
    for index, number in enumerate(numbers):
        y = 112 + 72 * (index - (len(numbers) - 1) / 2)
        name = ("… " if index == 2 and h > 3 else "") + tr("Head {number}", number=number)
        lines = ("★ W_Q, W_K, W_V", tr("each {d_model}×{d_k}", d_model=d_model, d_k=d_k))
        nodes[f"W{index}"] = Node(194, y, lines, "q", learned=True, width=150)
        nodes[f"Z{index}"] = Node(
            360, y, (name, tr("output {n}×{d_k}", n=n, d_k=d_k)), "z", width=120
        )
        edges += [("X", f"W{index}"), (f"W{index}", f"Z{index}"), (f"Z{index}", "Concat")]
    alt = tr(
        "A flow diagram with h = {h}. Each head reads X separately. The outputs are concatenated, then mixed by W_O.",
        h=h,
    )
    return Flow((816, 240), alt, nodes, edges)


def model_flow(layers: int, d_model: int, words: int) -> Flow:
    """A GPT from top to bottom. The parameters counted are those of its matrices."""
    attention, ffn = layers * 4 * d_model**2, layers * 8 * d_model**2

    def in_all(parameters: int) -> str:
        return tr("{count:,} parameters in all", count=parameters)

    rows = [
        (tr("The text so far"),),
        (
            tr("Embeddings: words as numbers"),
            ngettext("{count:,} parameter", "{count:,} parameters", count=words * d_model),
        ),
        (tr("Attention (this chapter)"), tr("gathers from other words"), in_all(attention)),
        ("FFN", tr("processes each word separately"), in_all(ffn)),
        (tr("Next-word probabilities"), tr("one per word: {words:,}", words=words)),
    ]
    nodes = {
        str(index): Node(140, y, lines, "q" if index == 2 else "", width=250, marked=index == 2)
        for index, (y, lines) in enumerate(zip((20, 78, 166, 250, 338), rows, strict=True))
    }
    frame = (5, 124, 270, 168, tr("× {layers}", layers=layers))
    alt = tr(
        "A flow chart: the text becomes embeddings, passes through {layers} layers of attention and FFN, and gives the next word’s probabilities. Attention is this chapter’s part.",
        layers=layers,
    )
    return Flow((350, 362), alt, nodes, list(pairwise(nodes)), legend="", loop=frame)
