"""Read a saved notebook."""

from pathlib import Path
from typing import Any

import nbformat


def cells_of(path: Path) -> list[Any]:
    try:
        return list(nbformat.read(path, 4).cells)
    except (ValueError, nbformat.ValidationError):
        raise ValueError(f"{path} をノートブックとして読めません。") from None
