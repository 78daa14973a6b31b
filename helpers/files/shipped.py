"""Where the package and its notebooks are."""

from pathlib import Path

from ..language import FOLDERS, spoken

PACKAGE = Path(__file__).resolve().parent.parent
# The notebooks and run.py are inside the package when it is installed, and beside it in a clone.
HOME = PACKAGE if (PACKAGE / "notebooks").is_dir() else PACKAGE.parent
# The reader's own notebooks and copies lie in the same folder, so the lessons go by name.
_LESSONS = (
    "8_01_tour",
    "8_02_naive_attention",
    "8_03_query_key_value",
    "8_04_scaling",
    "8_05_matrix_form",
    "8_06_worked_example",
    "8_07_heatmaps",
    "8_08_self_and_cross",
    "8_09_multi_head",
    "8_10_causal_mask",
    "8_11_inside_gpt2",
)


def notebooks() -> list[Path]:
    """The lessons of the current language. The reader of a clone may have renamed some."""
    return [HOME / "notebooks" / FOLDERS[spoken()] / f"{name}.ipynb" for name in _LESSONS]


def section_of(notebook: Path) -> str:
    return f"8.{int(notebook.name[2:4])}"
