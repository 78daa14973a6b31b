"""What a matrix lab's drawer brings in: a saved scene, a matrix file or a worksheet code."""

from ...files.matrix_file import parse_matrix
from ...files.scene_file import FORMAT, parse_scene
from ...maths.scene import Scene

_SECTIONS = {"naive": "8.2", "self": "8.3、8.6、8.7、8.10", "cross": "8.8", "heads": "8.9"}


def same_kind(scene: Scene, current: Scene) -> Scene:
    if scene.kind != current.kind:
        raise ValueError(
            f"別の種類のラボのものです。{_SECTIONS[scene.kind]} のラボで開いてください。"
        )
    return scene


def saved_scene(content: bytes) -> Scene:
    try:
        return parse_scene(content)
    except ValueError as error:
        hint = "CSV なら「行列を読み込む」を使ってください。" * (FORMAT.encode() not in content)
        raise ValueError(f"{error}{hint}") from None


def with_matrix(scene: Scene, name: str, content: bytes) -> Scene:
    """This scene with one matrix read from a file."""
    if FORMAT.encode() in content:
        raise ValueError("ラボの状態のファイルです。「開く」を使ってください。")
    matrix = parse_matrix(content)
    tokens = (matrix.labels if name == owner else None for owner in ("X", "Y"))
    try:
        return scene.with_example({name: matrix.values}, *tokens)
    except ValueError as error:
        hint = "埋め込みなら、先に X のタブを選んでください。" * name.startswith("W")
        raise ValueError(f"{error}{hint}") from None


def resizing(scene: Scene, before: Scene, read: str) -> str:
    """Says so, if reading one matrix changed the shapes of others."""
    resized = [
        key for key in scene.matrices if key != read and scene[key].shape != before[key].shape
    ]
    return (
        f"形を合わせるため、{'、'.join(resized)} の余る値は捨て、足りない値は小さな数で埋めました。"
        * bool(resized)
    )
