"""A lab's values as text for a link's fragment. The format is in docs/formats.md."""

import json
import re
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Mapping
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

import numpy as np

from ..language import N_, user_error
from ..maths.checked.inputs import as_switch, as_whole
from ..maths.scene import D_K_WIDE, MAX_WIDTH, Scene, resized
from .scene_file import SWITCH_FIELDS, as_tokens, from_json

VERSION = 1
MOST_CHARACTERS = 16_000
MOST_BYTES = 100_000  # once unpacked

Record = Mapping[str, Any]
BROKEN = N_("It has been cut short or altered.")


def _as_json(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()


def squeezed(value: object) -> bytes:
    """The value as compressed JSON."""
    return zlib.compress(_as_json(value), 9)


def unsqueezed(content: bytes) -> tuple[Any, int]:
    """The value that these bytes begin with, and how many of them it takes."""
    stream = zlib.decompressobj()
    try:
        text = stream.decompress(content, MOST_BYTES + 1)
        value = from_json(text.decode()) if stream.eof else None
    except (ValueError, zlib.error):
        raise user_error(BROKEN) from None
    if len(text) > MOST_BYTES:
        raise user_error("It holds too much (the limit is {most} kB).", most=MOST_BYTES // 1000)
    if not stream.eof:
        raise user_error(BROKEN)
    return value, len(content) - len(stream.unused_data)


def from_base64(letters: str) -> bytes:
    """The letters may stop anywhere, but base64 refuses a last one that makes no whole byte."""
    return urlsafe_b64decode(f"{letters[:-1] if len(letters) % 4 == 1 else letters}==")


def packed(lab: str, record: Record) -> str:
    letters = urlsafe_b64encode(squeezed(record)).decode().rstrip("=")
    link = f"{VERSION}.{lab}.{letters}"
    if len(link) > MOST_CHARACTERS or len(_as_json(record)) > MOST_BYTES:
        raise user_error("The words are too long for a link. Save a file and share that instead.")
    return link


def unpacked(lab: str, link: str) -> Record:
    """A chat or a mail may wrap a link or add to its end. It opens if zlib's checksum still holds."""
    link = "".join(unquote(link).split())
    if len(link) > MOST_CHARACTERS:
        raise user_error(
            "It is too long (the limit is {most_characters:,} characters).",
            most_characters=MOST_CHARACTERS,
        )
    if (version := re.match(r"([0-9]{1,4})\.", link)) and int(version[1]) > VERSION:
        raise user_error(
            "It was made by a newer version of the companion (format {version}).",
            version=version[1],
        )
    if not (parts := re.match(r"1\.([a-z_]+)\.(.+)", link)):
        raise user_error(BROKEN)
    if parts[1] != lab:
        raise user_error("It is for a lab that is not on this page.")
    record, _ = unsqueezed(from_base64(re.sub("[^A-Za-z0-9_-]", "", parts[2])))
    if not isinstance(record, dict):
        raise user_error(BROKEN)
    return record


def _width(scene: Scene) -> int:
    """How many columns of W_Q and W_K to write: those in use, and any edited beyond them."""
    width = scene.d_k
    for name in scene.matrices.keys() & D_K_WIDE:
        whole = np.array(scene.matrices[name])
        (edited,) = (whole != resized(name, scene[name], *whole.shape)).any(axis=0).nonzero()
        width = int(max([width, *(edited + 1)]))
    return width


def scene_record(scene: Scene) -> Record:
    """A field with its usual value is left out, to keep the QR code small."""
    width = _width(scene)
    usual = Scene((), {}, 0)
    record: dict[str, Any] = {"tokens": scene.tokens, "d_k": scene.d_k}
    for field in ("query_tokens", "invented", *SWITCH_FIELDS):
        if getattr(scene, field) != getattr(usual, field):
            record[field] = getattr(scene, field)
    for name, rows in scene.matrices.items():
        cut = (row[:width] if name in D_K_WIDE else row for row in rows)
        record[name] = [[value if value % 1 else int(value) for value in row] for row in cut]
    return record


def recorded_scene(record: Record, like: Scene) -> Scene:
    """A checked scene, with the matrices that `like` has."""
    words = {name: as_tokens(record.get(name, []), name) for name in ("query_tokens", "invented")}
    scene = Scene.of(
        as_tokens(record["tokens"], "tokens"),
        {name: record[name] for name in like.matrices},
        words["query_tokens"],
    )
    switches: dict[str, Any] = {
        name: as_switch(record[name], name) for name in SWITCH_FIELDS if name in record
    }
    d_k = as_whole(record["d_k"], "d_k", 1, MAX_WIDTH)
    return replace(scene, d_k=d_k, invented=words["invented"], **switches)
