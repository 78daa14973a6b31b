"""The record of which code may run when a notebook is opened."""

import pytest

from helpers.files.notebook import cells_of
from helpers.files.shipped import notebooks
from helpers.jupyter.unasked import DIGESTS, count_shipped, modules_in
from tools import digests


def code_of(path):
    return [cell.source for cell in cells_of(path) if cell.cell_type == "code"]


def test_the_record_is_that_of_the_notebooks():
    assert DIGESTS.read_text("ascii") == digests.current(), "run python -m tools.digests"


@pytest.mark.parametrize(
    ("change", "count"),
    [
        (lambda code, other: code[:6], 6),
        (lambda code, other: [*code[:4], f"{code[4]}\n1", *code[5:]], 4),
        (lambda code, other: [*code[:4], code[5], code[4], *code[6:]], 4),
        (lambda code, other: [*code[:4], *code[5:]], 4),
        (lambda code, other: [*code[:4], other[4], *code[4:]], 4),
        (lambda code, other: [*code[:4], code[4] + code[5]], 4),
        (lambda code, other: code[1:], 0),
    ],
    ids=["shortened", "edited", "swapped", "deleted", "transplanted", "merged", "headless"],
)
def test_cells_count_as_shipped_down_to_the_first_change(change, count):
    assert count_shipped(change(code_of(notebooks()[-1]), code_of(notebooks()[-2]))) == count


def test_only_the_clones_own_helpers_py_may_stand_beside_a_notebook(tmp_path):
    shipped = notebooks()[0].parent
    assert modules_in(shipped) == modules_in(shipped / "en") == []
    (tmp_path / "helpers.py").write_bytes((shipped / "helpers.py").read_bytes())
    (tmp_path / "numpy").mkdir()
    for name in ("numpy/__init__.py", "conftest.py", "X.csv"):
        (tmp_path / name).touch()
    assert modules_in(tmp_path) == ["helpers", "numpy"]
