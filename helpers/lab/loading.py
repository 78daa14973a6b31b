"""What a matrix lab brings in: a saved scene, a matrix file or a worksheet's problem."""

from collections.abc import Collection
from dataclasses import replace

from ..files.matrix_file import parse_matrix
from ..files.scene_file import FORMAT, parse_scene
from ..maths.scene import Scene

SWITCHES = {
    "scale": "√d_k で割る",
    "causal": "因果マスク",
    "head_1": "ヘッド 1",
    "head_2": "ヘッド 2",
}
_SECTIONS = {"naive": "8.2", "self": "8.3、8.6、8.7、8.10", "cross": "8.8", "heads": "8.9"}


def adopted(scene: Scene, current: Scene, shown: Collection[str]) -> tuple[Scene, str]:
    """The scene with only those of its switches that the lab shows, and a word on each that differs."""
    if scene.kind != current.kind:
        raise ValueError(
            f"別の種類のラボのものです。{_SECTIONS[scene.kind]} のラボで開いてください。"
        )
    remarks = []
    for field, label in SWITCHES.items():
        now = getattr(current, field)
        if getattr(scene, field) == now:
            continue
        if field in shown:
            remarks.append(f"「{label}」は{'オフ' if now else 'オン'}になりました。")
        else:
            remarks.append(f"このラボでは、「{label}」は{'オン' if now else 'オフ'}のままです。")
            scene = replace(scene, **{field: now})
    return scene, "".join(remarks)


def saved_scene(content: bytes) -> Scene:
    try:
        return parse_scene(content)
    except ValueError as error:
        hint = "" if FORMAT.encode() in content else "CSV なら「行列を読み込む」を使ってください。"
        raise ValueError(f"{error}{hint}") from None


def with_matrix(scene: Scene, name: str, content: bytes) -> tuple[Scene, str]:
    """This scene with one matrix read from a file, and a word on the others if they were resized."""
    if FORMAT.encode() in content:
        raise ValueError("ラボの状態のファイルです。「開く」を使ってください。")
    matrix = parse_matrix(content)
    tokens = (matrix.labels if name == owner else None for owner in ("X", "Y"))
    try:
        new = scene.with_example({name: matrix.values}, *tokens)
    except ValueError as error:
        hint = "" if name in ("X", "Y") else "埋め込みなら、先に X のタブを選んでください。"
        raise ValueError(f"{error}{hint}") from None
    resized = "、".join(k for k in new.matrices if k != name and new[k].shape != scene[k].shape)
    remark = f"形を合わせるため、{resized} の余る値は捨て、足りない値は小さな数で埋めました。"
    return new, remark if resized else ""
