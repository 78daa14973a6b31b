"""What a matrix lab's drawer brings in: a saved scene, a matrix file or a worksheet code."""

from ...classroom.matrix_file import parse_matrix
from ...maths.scene import Scene

_SECTIONS = {"naive": "8.2", "self": "8.3、8.6、8.7、8.10", "cross": "8.8", "heads": "8.9"}


def same_kind(scene: Scene, current: Scene) -> Scene:
    if scene.kind != current.kind:
        raise ValueError(
            f"別の種類のラボのものです。{_SECTIONS[scene.kind]} のラボで開いてください。"
        )
    return scene


def with_matrix_file(scene: Scene, name: str, content: bytes) -> Scene:
    """The labels of a file for X or Y become its tokens."""
    matrix = parse_matrix(content)
    tokens = (matrix.labels if name == owner else None for owner in ("X", "Y"))
    return scene.with_example({name: matrix.values}, *tokens)


def arrival(name: str, scene: Scene, before: Scene) -> str:
    resized = [key for key in scene.matrices if scene[key].shape != before[key].shape]
    return f"{name}を読み込みました。" + f"{'、'.join(resized)} の形が変わりました。" * bool(
        resized
    )
