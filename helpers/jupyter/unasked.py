"""Which cells of a notebook may run when it is opened, without the reader asking.

Jupyter's trust mark is no test of this, since it covers outputs and not code. Nor are the shipped
notebooks, which the reader of a clone edits. So the code is compared with recorded digests.
"""

import hashlib
import json
import pkgutil
from collections.abc import Iterable, Iterator
from itertools import takewhile
from pathlib import Path

from ..files.shipped import HOME
from ..language import FOLDERS

DIGESTS = Path(__file__).with_name("digests.txt")  # written by `python -m tools.digests`
KERNEL = "python3"


def digests(sources: Iterable[str]) -> Iterator[str]:
    """One for each cell. It covers the cells above too, so a cell that was moved gets another."""
    so_far = hashlib.sha256()
    for source in sources:
        so_far.update(json.dumps(source).encode())  # the quotes show where a cell ends
        yield so_far.hexdigest()


def count_shipped(sources: Iterable[str]) -> int:
    """How many cells, from the top, are those of a shipped notebook."""
    recorded = set(DIGESTS.read_text(encoding="ascii").split())
    return len(list(takewhile(recorded.__contains__, digests(sources))))


def modules_in(folder: Path) -> list[str]:
    """What a notebook in `folder` could import in place of numpy, say, or of this package."""
    harmless = {"conftest"}  # only pytest imports it
    if folder.resolve() in [HOME / "notebooks" / edition for edition in FOLDERS.values()]:
        harmless.add("helpers")
    found = (module.name for module in pkgutil.iter_modules([str(folder)]))
    return [name for name in found if name not in harmless]
