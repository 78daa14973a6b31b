"""A note of the packages in a .venv that is being rebuilt. Standard library only.

It stays on disk until the rebuild is over, so that a failed or interrupted one forgets none.
"""

import json
import re
from collections.abc import Mapping
from importlib.metadata import distributions
from pathlib import Path

NOTE = "packages-to-restore.json"
_INSTALLERS = ("pip", "setuptools", "uv")

# Each package's version, or None if it came from a file or a URL. An index may have a
# different package of the same name, so that one must not be asked for.
Packages = Mapping[str, str | None]


def site_packages(folder: Path) -> list[Path]:
    return [*folder.glob("lib/*/site-packages"), *folder.glob("Lib/site-packages")]


def _installed(folder: Path) -> Packages:
    """Read from the files, since the environment's Python may no longer start."""
    packages = {}
    for package in distributions(path=[str(path) for path in site_packages(folder)]):
        if package.read_text("METADATA"):  # an interrupted install may lack it
            name = re.sub(r"[-_.]+", "-", package.name).lower()
            packages[name] = None if package.read_text("direct_url.json") else package.version
    return packages


def _noted(folder: Path) -> Packages:
    note = folder / NOTE
    return json.loads(note.read_bytes()) if note.exists() else {}


def write_note(folder: Path) -> None:
    draft = (folder / NOTE).with_suffix(".new")
    draft.write_text(json.dumps({**_installed(folder), **_noted(folder)}), encoding="ascii")
    draft.replace(folder / NOTE)


def missing(folder: Path) -> Packages:
    """The noted packages that the new environment lacks."""
    present = {*_installed(folder), *_INSTALLERS}
    return {name: version for name, version in _noted(folder).items() if name not in present}
