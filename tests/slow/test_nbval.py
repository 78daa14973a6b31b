"""Proof that nbval notices a wrong number and says which, and that saved outputs can be made again."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from helpers.cli import main
from tests.support import ROOT
from tests.support.lesson import PATHS
from tools.refresh import NOTEBOOKS, refreshed

WORKED = "8_06_worked_example.ipynb"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A teacher's folder, where the package is found as if it were installed."""
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    main(["init", str(tmp_path / "授業 1")])
    return tmp_path / "授業 1"


def nbval(folder, *arguments):
    command = [sys.executable, "-Xutf8", "-m", "pytest", "--nbval", "-rfp", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8").stdout


def edit(path, old, new):
    notebook = nbformat.read(path, 4)
    cell = next(cell for cell in notebook.cells if cell.cell_type == "code" and old in cell.source)
    cell.source = cell.source.replace(old, new)
    nbformat.write(notebook, path)


def test_refreshing_twice_gives_the_same_bytes(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(NOTEBOOKS.parent))
    copy = Path(shutil.copy(NOTEBOOKS / "8_05_matrix_form.ipynb", tmp_path))
    once = refreshed(copy)
    copy.write_text(once, encoding="utf-8")
    assert refreshed(copy) == once


# As saved, 8.11 computes no softmax: the reader has yet to write it. test_inside_gpt.py runs its solution.
@pytest.mark.parametrize("name", [path.name for path in PATHS[:-1]] + ["en/8_10_causal_mask.ipynb"])
def test_every_section_fails_when_exp_is_two_percent_off(name, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    for part in ("helpers", "notebooks"):
        shutil.copytree(ROOT / part, tmp_path / part)
    shutil.copy(ROOT / "conftest.py", tmp_path)
    source = tmp_path / "helpers/formula.py"
    right, wrong = b"np.exp(scores - top)", b"np.exp((scores - top) * 1.02)"
    assert right in source.read_bytes()
    source.write_bytes(source.read_bytes().replace(right, wrong))
    report = nbval(tmp_path, "-x", f"notebooks/{name}")
    assert f"PASSED notebooks/{name}::Cell 0" in report and f"FAILED notebooks/{name}" in report
    assert "Cell outputs differ" in report


@pytest.mark.parametrize(
    ("one", "right"), [("1.0", "本では 2.83"), ("1.001", "式どおりなら 2.829")]
)
def test_a_wrong_table_fails_in_one_line_even_if_it_was_saved(folder, one, right):
    edit(folder / WORKED, "[1.0, 0.0, 1.0, 0.0]", f"[{one}, 0.0, 1.0, 0.0]")
    edit(folder / WORKED, "S = QK / np.sqrt(d_k)", "S = QK / d_k")
    saved = refreshed(folder / WORKED)
    assert "✗ 猫・猫" in saved  # a reader sees the mark, and no error
    (folder / WORKED).write_text(saved, encoding="utf-8")
    report = nbval(folder, WORKED)
    assert "1 failed" in report and "check.py" not in report and len(report.splitlines()) < 40
    assert re.search(rf"(?m)^8\.6 S .* ✗ 猫・猫: ここでは 2[.\d]*、{right}\d*。$", report)


def test_a_teachers_own_inputs_pass_once_they_are_saved(folder):
    edit(folder / WORKED, "[1.0, 1.0, 0.0, 0.0]", "[1.0, -1.0, 0.0, 0.0]")
    assert "1 failed" in nbval(folder, "-x", WORKED)
    (folder / WORKED).write_text(refreshed(folder / WORKED), encoding="utf-8")
    assert re.search(r"=+ \d+ passed", nbval(folder, WORKED))


def test_another_machines_pictures_and_locked_folders_do_not_fail(folder, monkeypatch):
    path = folder / "8_08_self_and_cross.ipynb"
    text, pictures = re.subn("base64,.{8}", "base64,AAAA", path.read_text(encoding="utf-8"))
    path.write_text(text, encoding="utf-8")
    monkeypatch.setenv("MPLCONFIGDIR", os.fspath(path / "no folder can be made here"))
    assert pictures == 2 and re.search(r"=+ \d+ passed", nbval(folder, path.name))


def test_a_lesson_passes_on_two_workers_in_a_folder_and_in_the_clone(folder):
    for place, path in ((folder, WORKED), (ROOT, f"notebooks/{WORKED}")):
        assert re.search(r"=+ \d+ passed", nbval(place, "-n2", path))
