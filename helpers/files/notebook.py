"""Read a saved notebook."""

from pathlib import Path
from typing import Any

import nbformat

from ..language import tr


def cells_of(path: Path) -> list[Any]:
    try:
        return list(nbformat.read(path, 4).cells)
    except (ValueError, nbformat.ValidationError):
        raise ValueError(tr("{path} をノートブックとして読めません。", path=path)) from None
