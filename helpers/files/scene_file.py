"""A scene as a small JSON file. The format is in docs/files.md."""

import json
import re
from dataclasses import replace
from typing import Any

from ..maths.checks import as_switch, as_whole
from ..maths.scene import MAX_WIDTH, Scene
from .cells import decoded

FORMAT, VERSION = "attention-companion-scene", 1
_SWITCHES = ("scale", "causal", "head_1", "head_2")
_FIELDS = ("format", "version", "tokens", "query_tokens", "d_k", *_SWITCHES, "matrices")


def dump_scene(scene: Scene) -> bytes:
    fields = {name: getattr(scene, name) for name in _FIELDS[2:-1]}
    data = {"format": FORMAT, "version": VERSION, **fields, "matrices": dict(scene.matrices)}
    return f"{json.dumps(data, ensure_ascii=False, indent=1)}\n".encode()


def _fields(content: bytes) -> dict[str, Any]:
    try:
        data = json.loads(decoded(content))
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
        raise ValueError(f"項目 {unknown[0]:.40} は、形式 {VERSION} にはありません。")
    return data


def parse_scene(content: bytes) -> Scene:
    data = _fields(content)
    for name in ("tokens", "query_tokens"):
        tokens = data[name]
        if not isinstance(tokens, list) or not all(
            isinstance(t, str) and not re.search("[\ud800-\udfff]", t) for t in tokens
        ):
            raise ValueError(f"{name} には、文字列のリストが必要です。")
    if not isinstance(data["matrices"], dict):
        raise ValueError("matrices には、名前つきの行列が必要です。")
    whole = Scene.of(data["tokens"], data["matrices"], data["query_tokens"])
    switches: dict[str, Any] = {name: as_switch(data[name], name) for name in _SWITCHES}
    if whole.kind == "heads" and not switches["scale"]:
        raise ValueError("scale が false です。2 つのヘッドのラボでは、true が必要です。")
    return replace(whole, d_k=as_whole(data["d_k"], "d_k", 1, MAX_WIDTH), **switches)
