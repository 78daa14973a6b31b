"""A scene as a small JSON file. The format is in docs/files.md."""

import json
import re
from types import MappingProxyType
from typing import Any

from ..maths.checks import as_labels, as_switch, as_whole
from ..maths.scene import KINDS, MAX_WIDTH, Scene, fitting
from .text import as_text

FORMAT, VERSION = "attention-companion-scene", 2
SWITCH_FIELDS = ("scale", "causal", "head_1", "head_2")
_FIELDS = ("format", "version", "tokens", "query_tokens", "d_k", *SWITCH_FIELDS, "matrices")


def _version(scene: Scene) -> int:
    """1 if its matrices are just those of one lab, and fit each other: any release opens that."""
    try:
        Scene.of(scene.tokens, scene.matrices, scene.query_tokens)
    except ValueError:
        return 2
    return 1


def dump_scene(scene: Scene) -> bytes:
    fields = {name: getattr(scene, name) for name in _FIELDS[2:-1]}
    data = {
        "format": FORMAT,
        "version": _version(scene),
        **fields,
        "matrices": dict(scene.matrices),
    }
    return f"{json.dumps(data, ensure_ascii=False, indent=1)}\n".encode()


def _fields(content: bytes) -> dict[str, Any]:
    try:
        data = json.loads(as_text(content))
    except json.JSONDecodeError as error:
        raise ValueError(
            f"{error.lineno} 行目 {error.colno} 文字目で、JSON が壊れています。"
        ) from None
    except RecursionError:
        raise ValueError("JSON の入れ子が深すぎます。") from None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise ValueError(
            f'ラボで保存したファイルではありません（"format": "{FORMAT}" がありません）。'
        )
    if as_whole(data.get("version"), "version", 1) > VERSION:
        raise ValueError(
            f"新しい版の教材で保存されたファイルです（形式 {data['version']}）。"
            f"この版が読めるのは形式 {VERSION} までなので、教材を更新してください。"
        )
    if missing := [name for name in _FIELDS if name not in data]:
        raise ValueError(f"項目 {missing[0]} がありません。")
    if unknown := [name for name in data if name not in _FIELDS]:
        raise ValueError(f"項目 {unknown[0]:.40} は、形式 {data['version']} にはありません。")
    return data


def as_tokens(tokens: object, name: str) -> tuple[str, ...]:
    if not isinstance(tokens, list) or not all(
        isinstance(t, str) and not re.search("[\ud800-\udfff]", t) for t in tokens
    ):
        raise ValueError(f"{name} には、文字列のリストが必要です。")
    return tuple(tokens)


def parse_scene(content: bytes) -> Scene:
    """As it is in the file. Since version 2, its matrices need not be one lab's, or fit."""
    data = _fields(content)
    for name in ("tokens", "query_tokens"):
        as_tokens(data[name], name)
    if not isinstance(data["matrices"], dict):
        raise ValueError("matrices には、名前つきの行列が必要です。")
    if data["version"] == 1:
        Scene.of(data["tokens"], data["matrices"], data["query_tokens"])
    if unknown := data["matrices"].keys() - set().union(*KINDS.values()):
        raise ValueError(f"行列 {min(unknown):.40} を使うラボはありません。")
    if "X" not in data["matrices"]:
        raise ValueError("matrices に X がありません。")
    arrays = {name: fitting(name, rows) for name, rows in data["matrices"].items()}
    switches: dict[str, Any] = {name: as_switch(data[name], name) for name in SWITCH_FIELDS}
    return Scene(
        as_labels(data["tokens"], len(arrays["X"]), "X"),
        MappingProxyType({name: tuple(map(tuple, a.tolist())) for name, a in arrays.items()}),
        as_whole(data["d_k"], "d_k", 1, MAX_WIDTH),
        as_labels(data["query_tokens"], len(arrays["Y"]), "Y") if "Y" in arrays else (),
        **switches,
    )
