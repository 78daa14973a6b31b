"""A model's weights in a safetensors file: as published, or as transformers saves them."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..formula import Array
from ..language import tr
from .libraries import importing
from .result import LAYERS
from .source import UnreadableError

# numpy has no bfloat16, so safetensors cannot hand one over. It is the upper half of a float32.
_STORED_AS = {"F64": "<f8", "F32": "<f4", "F16": "<f2", "BF16": "<u2"}


class _Entry(NamedTuple):
    dtype: str
    shape: tuple[int, ...]
    offset: int  # in the file


@dataclass(frozen=True)
class Tensors:
    """Two of these are equal if they are of the same file, and it has not been saved in between."""

    path: Path
    modified: int
    entries: dict[str, _Entry] = field(compare=False)

    def _entry(self, name: str) -> _Entry:
        if name not in self.entries:
            raise UnreadableError(tr("It has no {name}.", name=name))
        return self.entries[name]

    def require_shape(self, name: str, shape: tuple[int, ...]) -> None:
        if self._entry(name).shape != shape:
            raise UnreadableError(f"{name}: {self._entry(name).shape} ≠ {shape}")

    def read(self, name: str, rows: slice | list[int] = slice(None)) -> Array:
        """A float32 copy, since the file's own tensors are unaligned and slow to multiply."""
        dtype, shape, offset = self._entry(name)
        if dtype not in _STORED_AS:
            raise UnreadableError(f"{name}: {dtype}")
        try:
            stored = np.memmap(self.path, _STORED_AS[dtype], "r", offset, shape)[rows]
        except IndexError as error:
            raise UnreadableError(f"{name}: {error}") from error
        if dtype == "BF16":
            return (np.array(stored, np.uint32) << 16).view(np.float32)
        return np.array(stored, np.float32)

    def read_parts(self, prefix: str, parts: tuple[str, ...]) -> dict[str, Array]:
        """Each part's weight and bias, named without the prefix."""
        names = (f"{part}.{kind}" for part in parts for kind in ("weight", "bias"))
        return {name: self.read(prefix + name) for name in names}


def _usual_name(name: str) -> str:
    """A model with a head on top has a prefix, and older files have other names for a layer norm."""
    name = name.removeprefix("transformer.").removeprefix("bert.")
    return name.replace(".gamma", ".weight").replace(".beta", ".bias")


def tensors_in(path: Path) -> Tensors:
    with importing():
        from safetensors import SafetensorError, safe_open

    with path.open("rb") as file:
        try:
            with safe_open(path, "np"):  # checks the header, and the file's length against it
                header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        except SafetensorError as error:
            raise UnreadableError(error) from error
        start = file.tell()
    entries = {
        _usual_name(name): _Entry(
            entry["dtype"], tuple(entry["shape"]), start + entry["data_offsets"][0]
        )
        for name, entry in header.items()
        if name != "__metadata__"
    }
    if extra_layer := [name for name in entries if f".{LAYERS}." in name]:
        raise UnreadableError(tr("It has an extra layer ({name}).", name=extra_layer[0]))
    return Tensors(path, path.stat().st_mtime_ns, entries)
