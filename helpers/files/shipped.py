"""Where the package and its notebooks are."""

from pathlib import Path

from ..language import FOLDERS, spoken

PACKAGE = Path(__file__).resolve().parent.parent
# The notebooks and run.py are inside the package when it is installed, and beside it in a clone.
HOME = PACKAGE if (PACKAGE / "notebooks").is_dir() else PACKAGE.parent


def notebooks() -> list[Path]:
    """The notebooks of the current language."""
    return sorted((HOME / "notebooks" / FOLDERS[spoken()]).glob("8_*.ipynb"))


def section_of(notebook: Path) -> str:
    return f"8.{int(notebook.name[2:4])}"
