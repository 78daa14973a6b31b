"""8.2: naive attention."""

from ..book.scenes import book_scene
from ..draw.attention_sheet import picked_row
from ..draw.planes import average
from ..draw.sheet import Sheet, View
from ..draw.stages import input_tables, naive_tables, strongest
from ..draw.svg import token_lines
from ..maths.scene import Scene
from .kit.lab import Preset
from .kit.matrix_lab import MatrixLab


def _sheet(scene: Scene, view: View) -> Sheet:
    steps, tokens = scene.steps(), scene.tokens
    S, A, Z = naive_tables(steps, tokens).values()
    row = picked_row(view, len(tokens))
    lines = token_lines(steps.A, tokens, tokens, row)
    plane = average(steps.V, steps.Z, tokens, tokens, 260, "x")
    return Sheet(strongest(steps, scene, row), [[S, A], [Z, plane]], lines, input_tables(scene))


def naive(**example: object) -> MatrixLab:
    """Sliders for X. Takes the reader's own `tokens` and `X`."""
    book = book_scene("naive")
    X = book["X"]
    presets = [
        Preset(
            "「それ」を魚と同じにする",
            "そっくりにしても、魚への重みは自分への重みと並ぶだけです。",
            book.with_values(X=X[[0, 1, 1]]),
        ),
        Preset(
            "魚のベクトルを 3 倍にする",
            "長いベクトルは、向きが少し合うだけで重みを集めます。",
            book.with_values(X=X * [[1], [3], [1]]),
        ),
        Preset(
            "「それ」を 0 にする",
            "スコアが横並びだと、重みは均等になります。",
            book.with_values(X=X * [[1], [1], [0]]),
        ),
    ]
    return MatrixLab(
        "素朴な attention",
        book,
        _sheet,
        example=example,
        tab="X",
        pick=("S", 2, 1),
        presets=presets,
    )
