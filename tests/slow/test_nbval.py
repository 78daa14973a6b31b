"""Proof that nbval notices a wrong number, and that saved outputs can be made again."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import ROOT
from tools.refresh import NOTEBOOKS, refreshed


def test_refreshing_twice_gives_the_same_bytes(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(NOTEBOOKS.parent))
    copy = Path(shutil.copy(NOTEBOOKS / "8_05_matrix_form.ipynb", tmp_path))
    once = refreshed(copy)
    copy.write_text(once, encoding="utf-8")
    assert refreshed(copy) == once


@pytest.mark.parametrize("name", ["8_06_worked_example.ipynb", "en/8_10_causal_mask.ipynb"])
def test_nbval_fails_a_notebook_when_softmax_is_slightly_wrong(name, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    for folder in ("helpers", "notebooks"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "conftest.py", tmp_path)
    source = tmp_path / "helpers/formula.py"
    right, wrong = b"np.exp(scores - top)", b"np.exp((scores - top) * 1.001)"
    assert right in source.read_bytes()
    source.write_bytes(source.read_bytes().replace(right, wrong))
    command = [sys.executable, "-Xutf8", "-m", "pytest", "--nbval", "-xrfp", f"notebooks/{name}"]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8").stdout
    assert f"PASSED notebooks/{name}::Cell 0" in report and f"FAILED notebooks/{name}" in report
    assert "Cell outputs differ" in report
