"""The tables of one attention, each knowing how its cells are calculated."""

from collections.abc import Sequence
from dataclasses import replace

from ..maths.attention import Steps
from ..maths.scene import Scene
from .table import Cell, Formula, Table
from .text import winners
from .trace import product, softmax_of

_INPUT_TITLES = {
    "X": "X 埋め込み",
    "Y": "Y 見る側の文の埋め込み",
    "W_Q": "W_Q クエリを作る行列",
    "W_K": "W_K キーを作る行列",
    "W_V": "W_V バリューを作る行列",
    "W_O": "W_O ヘッドを混ぜる行列",
}


def input_tables(scene: Scene) -> list[Table]:
    labels = {"X": scene.tokens, "Y": scene.query_tokens}
    return [
        Table(
            name,
            _INPUT_TITLES[name.rstrip("2")] + ("（ヘッド 2）" if name.endswith("2") else ""),
            scene[name],
            labels.get(name),
            places=3,
            symbol=name.lower() if name in labels else f"({name})",
            style=f"ac-{name[2:3].lower()}",
        )
        for name in scene.matrices
    ]


def _weights(
    key: str, title: str, steps: Steps, labels: tuple[Sequence[str], Sequence[str]], scores: str
) -> Table:
    explain = softmax_of(scores, steps.S + steps.M)
    return Table(key, title, steps.A, *labels, places=3, heat=True, symbol="a", explain=explain)


def naive_tables(steps: Steps, tokens: Sequence[str]) -> dict[str, Table]:
    n, d_model = steps.X.shape
    dot = product("X", "X", d_model, "埋め込みどうしの内積です。", transposed=True)
    mix = product("A", "X", n, "埋め込みの重み付き平均です。")
    return {
        "S": Table("S", "S = XXᵀ", steps.S, tokens, tokens, symbol="s", explain=dot),
        "A": _weights("A", "A = softmax(S)", steps, (tokens, tokens), "S"),
        "Z": Table("Z", "Z = AX", steps.Z, tokens, places=3, symbol="z", explain=mix, style="ac-z"),
    }


def attention_tables(steps: Steps, scene: Scene, head: str = "") -> dict[str, Table]:
    """By stage name, in order. `head` is the suffix of the keys of a second head."""
    keys, queries = scene.tokens, scene.query_tokens or scene.tokens
    d_model, d_k = steps.W_Q.shape
    tables = {}
    for name, values in (("Q", steps.Q), ("K", steps.K), ("V", steps.V)):
        source, rows = ("Y", queries) if name == "Q" and scene.query_tokens else ("X", keys)
        explain = product(
            source, f"W_{name}{head}", d_model, f"{source} の行と W_{name}{head} の列の内積です。"
        )
        letter, title = name.lower(), f"{name} = {source} W_{name}{head}"
        tables[name] = Table(
            name + head, title, values, rows, symbol=letter, explain=explain, style=f"ac-{letter}"
        )

    dot = product("Q" + head, "K" + head, d_k, "クエリとキーの内積です。", transposed=True)
    tables["QKᵀ"] = Table(
        "QK" + head, "QKᵀ", steps.scores, queries, keys, symbol="(QKᵀ)", explain=dot
    )

    def divided(i: int, j: int) -> Formula:
        score = Cell("QK" + head, i, j)
        if scene.scale:
            return Formula([[score, f" / √{d_k}"]], "内積を √d_k で割ります。")
        return Formula([[score]], "√d_k で割らないので、内積がそのままスコアになります。")

    title = f"S = QKᵀ / √{d_k}" if scene.scale else "S = QKᵀ（割らない）"
    scores = tables["S"] = Table(
        "S" + head, title, steps.S, queries, keys, symbol="s", explain=divided
    )

    def masked(i: int, j: int) -> Formula:
        if j > i:
            return Formula(
                [[Cell("S" + head, i, j), " + (−∞)"]], "未来のトークンなので、−∞ を足します。"
            )
        return Formula(
            [[Cell("S" + head, i, j), " + 0"]], "自分か過去のトークンなので、0 を足します。"
        )

    if scene.causal:
        scores = tables["S+M"] = replace(
            scores,
            key="SM" + head,
            title="S + M",
            values=steps.S + steps.M,
            symbol="(S+M)",
            explain=masked,
        )
    title = f"A = softmax({'S + M' if scene.causal else 'S'})"
    tables["A"] = _weights("A" + head, title, steps, (queries, keys), scores.key)
    mix = product("A" + head, "V" + head, len(keys), "バリューの重み付き平均です。")
    tables["Z"] = Table(
        "Z" + head, "Z = AV", steps.Z, queries, places=3, symbol="z", explain=mix, style="ac-z"
    )
    return tables


def strongest(steps: Steps, scene: Scene, row: int) -> str:
    """Whom a token looks at most, such as それ → 魚 0.894."""
    query, weights = (scene.query_tokens or scene.tokens)[row], steps.A[row]
    return f"{query} → {winners(weights, scene.tokens)} {weights.max():.3f}"
