"""GPT-2 at half its size, for the web edition: written with the site, and read in the browser.

A matrix is stored as 16-bit whole numbers with a scale for each row, and widened only while it is
used. So the browser holds the model once, and outside Python's own memory.
"""

import io
import json
from collections.abc import Iterator, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from ...formula import Array
from ...language import N_, user_error
from .bpe import Vocabulary
from .model import WORDS_AT_ONCE, Weights
from .weights import vocabulary_in

_PART = 25_000_000  # bytes; some hosts take no file over 25 MiB

NO_MEMORY = N_(
    "There is not enough memory. Close other tabs, or try a computer. The built-in prompts still work."
)
_FAILURES = {
    "memory": NO_MEMORY,
    "line": N_(
        "The model could not be downloaded ({kind}). Check the connection, and try again. The built-in prompts still work."
    ),
}


def _blocks(weights: Weights) -> Iterator[tuple[str, Array]]:
    """A layer's matrices are transposed: the browser has no BLAS, and is four times faster so."""
    for name, tensor in weights.items():
        if name == "wte.weight":
            for start in range(0, len(tensor), WORDS_AT_ONCE):
                yield f"{name}:{start}", tensor[start : start + WORDS_AT_ONCE]
        else:
            yield name, tensor.T if name.startswith("h.") else tensor


def packed(weights: Weights, tokenizer: Path) -> dict[str, bytes]:
    parts = [io.BytesIO()]
    index = {}
    for name, tensor in _blocks(weights):
        if parts[-1].tell() + 2 * tensor.size > _PART:
            parts.append(io.BytesIO())
        index[name] = [f"gpt-{len(parts)}.bin", parts[-1].tell()]
        if tensor.ndim == 2:
            scales = abs(tensor).max(axis=1, keepdims=True) / 32767
            np.save(parts[-1], (tensor / scales).round().astype(np.int16, order="C"))
            tensor = scales
        np.save(parts[-1], tensor)
    return {
        "gpt-index.bin": json.dumps(index).encode(),
        "gpt-tokens.bin": tokenizer.read_bytes(),
        **{f"gpt-{number}.bin": part.getvalue() for number, part in enumerate(parts, 1)},
    }


class Packed(Mapping[str, Any]):
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._index: dict[str, Any] = json.loads((folder / "gpt-index.bin").read_bytes())

    def widened(self, name: str, rows: slice = slice(None)) -> Array:
        part, offset = self._index[name]
        with (self._folder / part).open("rb") as file:
            file.seek(offset)
            tensor: Array = np.load(file)
            if tensor.ndim == 2:
                tensor = tensor[rows].astype(np.float32)
                tensor *= np.load(file)[rows]
        return tensor

    def __getitem__(self, name: str) -> Any:
        if name == "wte.weight":
            return _WordTable(self)
        return self.widened(name).T if name.startswith("h.") else self.widened(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._index)

    def __len__(self) -> int:
        return len(self._index)


class _WordTable:
    """Gives rows that lie within one block. The whole table would take 154 MB."""

    def __init__(self, weights: Packed) -> None:
        self._weights = weights

    def __getitem__(self, rows: slice) -> Array:
        first = rows.start - rows.start % WORDS_AT_ONCE
        return self._weights.widened(
            f"wte.weight:{first}", slice(rows.start - first, rows.stop - first)
        )


def _page() -> Any:
    """What static/weights.js offers."""
    return import_module("gpt_files")


class _Fetching:
    """The browser's download, with the same methods as download.Download."""

    def __init__(self) -> None:
        _page().begin()

    def is_alive(self) -> bool:
        return bool(_page().busy())

    def cancel(self) -> None:
        _page().cancel()

    @property
    def done(self) -> float:
        return float(_page().done())

    @property
    def failure(self) -> ValueError | None:
        why, _, kind = _page().failure().partition(" ")
        return user_error(_FAILURES[why], kind=kind) if why else None


class InBrowser:
    """How a lab gets the model in a browser, with the same methods as weights.OnDisk."""

    _folder = Path("/gpt")

    @property
    def megabytes(self) -> int:
        """0, on a site that was built without the model."""
        return int(_page().megabytes())

    @property
    def is_kept(self) -> bool:
        return bool(_page().kept())

    def is_here(self) -> bool:
        return bool(_page().present())

    def download(self) -> _Fetching:
        return _Fetching()

    def vocabulary(self) -> Vocabulary:
        return vocabulary_in(self._folder / "gpt-tokens.bin")

    def weights(self) -> Weights:
        return Packed(self._folder)
