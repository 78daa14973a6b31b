"""The tables of one attention, each knowing how its cells are calculated."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from ..formula import Array
from ..language import N_, tr
from ..maths.rounding import fixed
from ..maths.scene import Scene
from ..maths.steps import Steps
from .sheet import Step
from .table import Cell, Formula, Table
from .text import clipped, winners
from .trace import product, softmax_of

STAGES = ("Q", "K", "V", "QKᵀ", "S", "A", "Z")  # in the order that they are computed
_INPUTS = {  # each matrix's title and colour
    "X": (N_("X: the embeddings"), ""),
    "Y": (N_("Y: the translation’s embeddings"), ""),
    "W_Q": (N_("W_Q: makes the queries"), "q"),
    "W_K": (N_("W_K: makes the keys"), "k"),
    "W_V": (N_("W_V: makes the values"), "v"),
    "W_Q2": (N_("W_Q2: makes head 2’s queries"), "q"),
    "W_K2": (N_("W_K2: makes head 2’s keys"), "k"),
    "W_V2": (N_("W_V2: makes head 2’s values"), "v"),
    "W_O": (N_("W_O: mixes the heads"), ""),
}


def input_tables(scene: Scene) -> list[Table]:
    """A row of a W is named after what it multiplies."""
    tokens = {"X": scene.tokens, "Y": scene.query_tokens}
    tables = []
    for name in scene.matrices:
        title, colour = _INPUTS[name]
        values = scene[name]
        rows = tokens.get(name) or [
            f"Concat {i + 1}" if name == "W_O" else tr("row {number}", number=i + 1)
            for i in range(len(values))
        ]
        symbol = name.lower() if name in tokens else f"({name})"
        tables.append(
            Table(name, tr(title), values, rows=rows, places=3, symbol=symbol, colour=colour)
        )
    return tables


weights_table = partial(Table, places=3, width=5, heat=True, symbol="a", by_query=True)
_outputs = partial(Table, places=3, symbol="z", colour="z", by_query=True)


def naive_tables(steps: Steps, scene: Scene) -> list[Table]:
    n, d_model = steps.X.shape
    tokens = scene.tokens
    dot = product("X", "X", d_model, tr("The dot product of two embeddings."), transposed=True)
    mix = product("A", "X", n, tr("A weighted average of the embeddings."))
    square = partial(Table, rows=tokens, columns=tokens, by_query=True)
    shares = softmax_of("S", steps.S)
    return [
        square("S", "S = XXᵀ", steps.S, symbol="s", explain=dot),
        weights_table("A", "A = softmax(S)", steps.A, rows=tokens, columns=tokens, explain=shares),
        _outputs("Z", "Z = AX", steps.Z, rows=tokens, explain=mix),
    ]


def attention_tables(
    steps: Steps, scene: Scene, head: str = "", *, divides: bool = True
) -> dict[str, Table]:
    """One attention's tables by stage name, in order. `head` is the suffix of the keys of a second head.

    In a lab that never `divides` by √d_k, QKᵀ and S are one table.
    """
    keys, queries = scene.tokens, scene.queries
    d_model, d_k = steps.W_Q.shape
    tables = {}
    for name, values in (("Q", steps.Q), ("K", steps.K), ("V", steps.V)):
        source, rows = ("Y", queries) if name == "Q" and scene.query_tokens else ("X", keys)
        W = f"W_{name}{head}"
        tables[name] = Table(
            name + head,
            f"{name} = {source} {W}",
            values,
            rows=rows,
            symbol=name.lower(),
            explain=product(
                source,
                W,
                d_model,
                tr("The dot product of a row of {source} and a column of {W}.", source=source, W=W),
            ),
            colour=name.lower(),
            by_query=name == "Q",
        )

    def divided(i: int, j: int) -> Formula:
        score = Cell("QK" + head, i, j)
        if scene.scale:
            return Formula([[score, f" / √{d_k}"]], tr("The dot product, divided by √d_k."))
        return Formula([[score]], tr("With no division by √d_k, the dot product is the score."))

    def masked(i: int, j: int) -> Formula:
        score = Cell("S" + head, i, j)
        if j > i:
            return Formula([[score, " + (−∞)"]], tr("This token is in the future, so −∞ is added."))
        return Formula([[score, " + 0"]], tr("This token is not in the future, so 0 is added."))

    square = partial(Table, rows=queries, columns=keys, by_query=True)
    dot = product(
        "Q" + head, "K" + head, d_k, tr("The dot product of a query and a key."), transposed=True
    )
    scores = square("S" + head, "S = QKᵀ", steps.S, symbol="s", explain=dot)
    if divides:
        tables["QKᵀ"] = square(
            "QK" + head, "QKᵀ", steps.scores, tab="QKᵀ", symbol="(QKᵀ)", explain=dot
        )
        title = f"S = QKᵀ / √{d_k}" if scene.scale else tr("S = QKᵀ (unscaled)")
        scores = replace(scores, title=title, explain=divided)
    tables["S"] = scores
    if scene.causal:
        scores = tables["S+M"] = square(
            "SM" + head, "S + M", steps.S + steps.M, tab="S+M", symbol="(S+M)", explain=masked
        )
    title = f"A = softmax({'S + M' if scene.causal else 'S'})"
    shares = softmax_of(scores.key, scores.values)
    tables["A"] = weights_table(
        "A" + head, title, steps.A, rows=queries, columns=keys, explain=shares
    )
    mix = product("A" + head, "V" + head, len(keys), tr("A weighted average of the values."))
    tables["Z"] = _outputs("Z" + head, "Z = AV", steps.Z, rows=queries, explain=mix)
    return tables


def most_seen(weights: Array, scene: Scene, row: int) -> str:
    """The word that this row looks at most, or all that tie, as part of a sentence."""
    names = [tr("“{name}”", name=clipped(token, 110)) for token in scene.tokens]
    if not scene.query_tokens:
        names[row] = tr("itself")
    return winners(weights, names, tr(" and "))


def strongest(steps: Steps, scene: Scene, row: int) -> str:
    """A sentence that says whom a token looks at most."""
    weights, word = steps.A[row], clipped(scene.queries[row], 110)
    is_tied = (weights > weights.max() - 1e-9).sum() > 1
    sentence = (
        N_("“{word}” looks equally at {seen} ({value})")
        if is_tied
        else N_("“{word}” looks most at {seen} ({value})")
    )
    return tr(
        sentence, word=word, seen=most_seen(weights, scene, row), value=fixed(weights.max(), 3)
    )


def factor(table: Table) -> Table:
    """An input as a factor of a product, where its key is enough of a title."""
    return replace(table, title=table.key)


def attention_steps(tables: Mapping[str, Table], scene: Scene, head: str = "") -> list[Step]:
    """`tables` has the inputs by their keys, and one head's results by their stage names."""
    X, Q, K, V, A = (tables[name] for name in "XQKVA")
    Y = tables.get("Y", X)
    steps = [
        Step(tables[name], factor(source), factor(tables[f"W_{name}{head}"]), line=line)
        for name, source, line in (("Q", Y, 0), ("K", X, None), ("V", X, None))
    ]
    steps.append(Step(tables.get("QKᵀ", tables["S"]), Q, K, turned=True))
    arrows = {"S": f"÷ √{scene.d_k}" if scene.scale else "=", "S+M": tr("mask"), "A": "softmax"}
    for name, arrow in arrows.items():
        if name in tables and tables[name] is not steps[-1].result:
            steps.append(Step(tables[name], steps[-1].result, arrow=arrow))
    return [*steps, Step(tables["Z"], A, V)]
