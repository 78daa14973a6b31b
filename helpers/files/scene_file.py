"""A scene as a small JSON file. The format is in docs/formats.md."""

import json
import re
from types import MappingProxyType
from typing import Any

from ..language import user_error
from ..maths.checked.inputs import as_labels, as_switch, as_whole
from ..maths.scene import KINDS, MAX_WIDTH, Scene, fitting
from .text import as_text

FORMAT, VERSION = "attention-companion-scene", 2
SWITCH_FIELDS = ("scale", "causal", "head_1", "head_2")
_FIELDS = ("format", "version", "tokens", "query_tokens", "d_k", *SWITCH_FIELDS, "matrices")


def dump_scene(scene: Scene) -> bytes:
    fields = {name: getattr(scene, name) for name in _FIELDS[2:-1]}
    data = {"format": FORMAT, "version": VERSION, **fields, "matrices": dict(scene.matrices)}
    return f"{json.dumps(data, ensure_ascii=False, indent=1)}\n".encode()


def _require_shallow(value: object, room: int) -> None:
    if isinstance(value, list | dict):
        if not room:
            raise RecursionError
        for item in value.values() if isinstance(value, dict) else value:
            _require_shallow(item, room - 1)


def _parse_int(digits: str) -> int | float:
    """A longer whole number would raise OverflowError where it is checked; a float becomes inf."""
    return int(digits) if len(digits) < 300 else float(digits)


def from_json(text: str) -> Any:
    """Parse untrusted JSON into values that can be checked, and quoted in a message, safely."""
    try:
        data = json.loads(text, parse_int=_parse_int)
        _require_shallow(data, 12)
    except json.JSONDecodeError as error:
        raise user_error(
            "The JSON is broken at line {lineno}, character {colno}.",
            lineno=error.lineno,
            colno=error.colno,
        ) from None
    except RecursionError:
        raise user_error("The JSON is nested too deeply.") from None
    return data


def _fields(content: bytes | str) -> dict[str, Any]:
    data = from_json(as_text(content))
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise user_error(
            'This file was not saved by a lab: it lacks "format": "{format}".',
            format=FORMAT,
        )
    if as_whole(data.get("version"), "version", 1) > VERSION:
        raise user_error(
            "This file was saved by a newer version of the companion (format {version}). This one reads up to format {most}, so please update it.",
            version=data["version"],
            most=VERSION,
        )
    if missing := [name for name in _FIELDS if name not in data]:
        raise user_error("The field {name} is missing.", name=missing[0])
    if unknown := [name for name in data if name not in _FIELDS]:
        raise user_error(
            "Format {version} has no field {name:.40}.",
            name=unknown[0],
            version=data["version"],
        )
    return data


def as_tokens(tokens: object, name: str) -> tuple[str, ...]:
    if not isinstance(tokens, list) or not all(
        isinstance(t, str) and not re.search("[\ud800-\udfff]", t) for t in tokens
    ):
        raise user_error("{name} must be a list of strings.", name=name)
    return tuple(tokens)


def parse_scene(content: bytes | str) -> Scene:
    """The scene as the file has it. In version 2, its matrices need not be one lab's, or fit."""
    data = _fields(content)
    for name in ("tokens", "query_tokens"):
        as_tokens(data[name], name)
    if not isinstance(data["matrices"], dict):
        raise user_error("matrices must hold matrices by name.")
    if data["version"] == 1:
        Scene.of(data["tokens"], data["matrices"], data["query_tokens"])  # raises unless they fit
    if unknown := data["matrices"].keys() - set().union(*KINDS.values()):
        raise user_error("No lab uses a matrix {name:.40}.", name=min(unknown))
    if "X" not in data["matrices"]:
        raise user_error("matrices has no X.")
    arrays = {name: fitting(name, rows) for name, rows in data["matrices"].items()}
    switches: dict[str, Any] = {name: as_switch(data[name], name) for name in SWITCH_FIELDS}
    return Scene(
        as_labels(data["tokens"], len(arrays["X"]), "X"),
        MappingProxyType({name: tuple(map(tuple, a.tolist())) for name, a in arrays.items()}),
        as_whole(data["d_k"], "d_k", 1, MAX_WIDTH),
        as_labels(data["query_tokens"], len(arrays["Y"]), "Y") if "Y" in arrays else (),
        **switches,
    )
