"""Flow diagrams of 8.5.1 and 8.9.2, as boxes and arrows that SVG and matplotlib both draw."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ..checked.inputs import shape_of
from ..language import N_, tr
from ..maths.steps import Steps
from .svg import label, line, svg

STAGES = ("Q", "K", "V", "QKᵀ", "S", "A", "Z")
LEGEND = N_("★ の二重枠は、学習で決まる行列")


@dataclass(frozen=True)
class Node:
    x: float
    y: float
    lines: tuple[str, ...]
    colour: str = ""  # a key of palette.COLOURS
    learned: bool = False
    width: float = 96
    brief: str = ""  # a shorter first line, for a narrow screen

    @property
    def height(self) -> float:
        return 17 * len(self.lines) + 10


@dataclass(frozen=True)
class Flow:
    size: tuple[int, int]
    alt: str
    nodes: dict[str, Node]
    edges: Sequence[tuple[str, str]]
    downward: bool = False

    def arrows(self) -> Iterator[tuple[float, float, float, float]]:
        """From the right side of one box to the left side of the next, or straight up or down."""
        for start, end in self.edges:
            a, b = self.nodes[start], self.nodes[end]
            if self.downward:
                lean = max(-24, min(24, (a.x - b.x) / 4))
                yield a.x, a.y + a.height / 2, b.x + lean, b.y - b.height / 2
            elif a.x == b.x:
                way = math.copysign(0.5, b.y - a.y)
                yield a.x, a.y + way * a.height, b.x, b.y - way * b.height
            else:
                lean = max(-10, min(10, (a.y - b.y) / 5))
                yield a.x + a.width / 2, a.y, b.x - b.width / 2, b.y + lean

    def turned(self) -> "Flow":
        """The same flow from top to bottom, for a narrow screen. No box has over two lines."""
        level = dict.fromkeys(self.nodes, 0)
        for _ in self.nodes:
            for start, end in self.edges:
                level[end] = max(level[end], level[start] + 1)
        nodes = {}
        for key, node in self.nodes.items():
            name, *notes, shape = node.lines
            lines = (f"{name} {shape}", *notes) if notes else (node.brief or name, shape)
            width = 160 if notes else 86
            x = min(max(135 + (node.y - 112) * 1.26, width / 2 + 1), 269 - width / 2)
            nodes[key] = replace(node, x=x, y=23 + 55 * level[key], lines=lines, width=width)
        return Flow((270, 66 + 55 * max(level.values())), self.alt, nodes, self.edges, True)


def attention_flow(steps: Steps, revealed: int | None = None) -> Flow:
    """Shapes are read off the arrays. Those past the `revealed` stages are question marks."""
    arrays = (steps.Q, steps.K, steps.V, steps.scores, steps.S, steps.A, steps.Z)
    Q, K, V, scores, S, A, Z = (
        shape_of(array) if revealed is None or at < revealed else "?"
        for at, array in enumerate(arrays)
    )
    nodes = {
        "X": Node(42, 112, (tr("X 入力"), shape_of(steps.X)), width=80),
        "W_Q": Node(166, 40, ("★ W_Q", shape_of(steps.W_Q)), "q", True),
        "W_K": Node(166, 112, ("★ W_K", shape_of(steps.W_K)), "k", True),
        "W_V": Node(166, 184, ("★ W_V", shape_of(steps.W_V)), "v", True),
        "Q": Node(294, 40, (tr("Q クエリ"), Q), "q"),
        "K": Node(294, 112, (tr("K キー"), K), "k"),
        "V": Node(294, 184, (tr("V バリュー"), V), "v"),
        "QKᵀ": Node(436, 76, ("QKᵀ", tr("内積をとる"), scores)),
        "S": Node(576, 76, (tr("S スコア"), tr("√d_k で割る"), S), width=112),
        "A": Node(740, 76, (tr("A 重み"), tr("行ごとに softmax"), A), width=140),
        "Z": Node(740, 184, (tr("Z = AV 出力"), tr("重み付き平均"), Z), "z", width=140),
    }
    paths = ("X W_Q Q QKᵀ S A Z", "X W_K K QKᵀ", "X W_V V Z")
    edges = [edge for path in map(str.split, paths) for edge in zip(path, path[1:], strict=False)]
    alt = tr(
        "X から Q、K、V を作り、Q と K からスコアと重み A を求め、A で V を混ぜて Z を得る流れ図。"
    )
    return Flow((816, 240), alt, nodes, edges)


def heads_flow(n: int, d_model: int, h: int) -> Flow:
    """With more than three heads, the first two and the last."""
    d_k = d_model // h
    numbers = list(range(1, h + 1)) if h <= 3 else [1, 2, h]
    nodes = {
        "X": Node(42, 112, (tr("X 入力"), f"{n}×{d_model}"), width=80),
        "Concat": Node(514, 112, ("Concat", tr("横につなぐ"), f"{n}×{h * d_k}")),
        "W_O": Node(640, 112, ("★ W_O", f"{h * d_k}×{d_model}"), "", True),
        "out": Node(766, 112, (tr("出力"), f"{n}×{d_model}"), "z"),
    }
    edges = [("Concat", "W_O"), ("W_O", "out")]
    for at, number in enumerate(numbers):
        y = 112 + 72 * (at - (len(numbers) - 1) / 2)
        name = ("… " if at == 2 and h > 3 else "") + tr("ヘッド {number}", number=number)
        nodes[f"W{at}"] = Node(
            194,
            y,
            ("★ W_Q, W_K, W_V", tr("各 {d_model}×{d_k}", d_model=d_model, d_k=d_k)),
            "q",
            True,
            150,
            tr("★ W 3 枚"),
        )
        nodes[f"Z{at}"] = Node(360, y, (name, tr("出力 {n}×{d_k}", n=n, d_k=d_k)), "z", width=120)
        edges += [("X", f"W{at}"), (f"W{at}", f"Z{at}"), (f"Z{at}", "Concat")]
    alt = tr("X を {h} 個のヘッドが別々に読み、出力を連結してから W_O で混ぜる流れ図。", h=h)
    return Flow((816, 240), alt, nodes, edges)


def _picture(flow: Flow, style: str) -> str:
    body = [label(flow.size[0], flow.size[1] - 4, tr(LEGEND), "end", "ac-soft")]
    body += [line(*ends, "ac-arrow") for ends in flow.arrows()]
    for node in flow.nodes.values():
        for inset in (0, 3) if node.learned else (0,):
            width, height = node.width - 2 * inset, node.height - 2 * inset
            body.append(
                f'<rect x="{node.x - width / 2}" y="{node.y - height / 2}" width="{width}" '
                f'height="{height}" rx="5" class="ac-box ac-{node.colour}"/>'
            )
        for at, text in enumerate(node.lines):
            y = node.y - node.height / 2 + 18 + 17 * at
            body.append(label(node.x, y, text, style="" if at else f"ac-bold ac-{node.colour}"))
    return svg(*flow.size, flow.alt, "".join(body), f'class="{style}"')


def flow_svg(flow: Flow) -> str:
    """Both ways round. board.css shows the one that fits."""
    return _picture(flow, "ac-across") + _picture(flow.turned(), "ac-down")
