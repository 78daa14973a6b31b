"""The documented Colab cell, on Colab's package versions. Colab's own page cannot be run here."""

import re
import subprocess
import sys

import nbformat
import pytest

from helpers.cli.install import python_in
from tests.support import ROOT
from tests.support.lesson import PATHS
from tests.support.page import expect, headline, slider
from tools.browser import free_port, serving

pytestmark = pytest.mark.xdist_group("colab")  # one worker, so that the packages are installed once

# From googlecolab/backend-info, pip-freeze.txt
COLAB = """anywidget==0.9.21 chardet==5.2.0 ipykernel==6.17.1 ipython==7.34.0 ipywidgets==7.7.1 matplotlib==3.10.0
notebook==6.5.7 numpy==2.1.3 setuptools==80.10.2 traitlets==5.7.1"""
UPLOAD = """import chardet, sys, types
sys.modules["google.colab"] = colab = types.SimpleNamespace(
    files=types.SimpleNamespace(upload=lambda: {{{zip!r}: b""}}),
    output=types.SimpleNamespace(enable_custom_widget_manager=lambda: None),
)
sys.modules["google"] = types.SimpleNamespace(colab=colab)
sys.modules["google.colab.output"] = colab.output
colab.output._widgets = types.SimpleNamespace(_installed_url=None)"""


def documented(name):
    return re.search(r"```python\n(%pip.*?)```", (ROOT / name).read_text(encoding="utf-8"), re.S)[1]


def test_both_languages_give_the_same_cell():
    assert documented("docs/learner.md") == documented("README.ja.md")


@pytest.fixture(scope="module")
def colab(package_index, tmp_path_factory):
    """The Python of an environment with Colab's packages."""
    python = python_in(folder := tmp_path_factory.mktemp("colab"))
    uv = [sys.executable, "-m", "uv"]
    subprocess.check_call([*uv, "venv", "--seed", "-p", sys.executable, folder])
    subprocess.check_call([*uv, "pip", "install", "-p", python, *COLAB.split()])
    return python


@pytest.fixture
def write(built, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR"):
        monkeypatch.setenv(name, str(tmp_path / name))

    def write(*sources):
        first = [
            UPLOAD.format(zip=str(built / "attention-companion.zip")),
            documented("README.ja.md"),
        ]
        cells = [nbformat.v4.new_code_cell(source) for source in (*first, *sources)]
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), tmp_path / "a.ipynb")

    return write


def test_every_notebook_runs_and_no_package_is_replaced(colab, write, tmp_path):
    def installed():
        return set(subprocess.check_output([colab, "-m", "pip", "freeze"], text=True).split())

    before = installed()
    cells = [cell for path in PATHS for cell in nbformat.read(path, 4).cells]
    sources = [cell.source for cell in cells if cell.cell_type == "code"]
    (tmp_path / "dog.csv").write_bytes("犬,1\n骨,0".encode("cp932"))
    write(*sources, 'assert helpers.read_matrix("dog.csv").labels == ["犬", "骨"]')
    subprocess.check_call(
        [colab.with_stem("jupyter-execute"), "--inplace", "a.ipynb"], cwd=tmp_path
    )
    assert before <= installed() and "ipywidgets==7.7.1" in before
    ran = nbformat.read(tmp_path / "a.ipynb", 4).cells[2:]
    assert not [output for cell in ran for output in cell.outputs if output.get("name") == "stderr"]
    widgets = [
        cell
        for cell in ran
        if re.search(r"^(labs\.|helpers\.(interact|follow))", cell.source, re.M)
    ]
    assert len(widgets) >= 20 + 1  # the labs, and the sliders of 8.4
    assert all("widget-view" in str(cell.outputs) for cell in widgets)
    assert str(ran).count("✓") >= 37 and "✗" not in str([cell.outputs for cell in ran])


def test_a_lab_and_interact_answer_in_a_browser(colab, write, chromium, tmp_path):
    write(
        "import helpers\nhelpers.labs.worked()", "helpers.interact(lambda X: X * 1000, X=[[1.0]])"
    )
    port, page = free_port(), chromium.new_page()
    options = ["--no-browser", "--allow-root", f"--port={port}", "--ip=127.0.0.1"]
    with serving([colab, "-m", "notebook", *options], port, tmp_path, {"JUPYTER_TOKEN": "secret"}):
        page.goto(f"http://127.0.0.1:{port}/notebooks/a.ipynb?token=secret", timeout=90_000)
        page.wait_for_function("window.Jupyter?.notebook?.kernel?.widget_manager", timeout=90_000)
        page.wait_for_function("Jupyter.notebook.kernel.info_reply.status", timeout=90_000)
        page.wait_for_timeout(3000)  # the widget manager starts up, and gives no sign when it has
        page.evaluate("Jupyter.notebook.execute_all_cells()")
        lab = page.locator(".attention-lab[data-live]")
        expect(lab).to_be_visible(timeout=120_000)
        slider(lab, "W_Q:0:1").fill("0")
        expect(headline(lab)).to_have_text("「それ」は「魚」をいちばん見ます（0.673）")
        page.locator(".attention-interact .ui-slider-handle").press("ArrowRight")
        expect(page.locator(".ac-outcome")).to_contain_text("1100")
        page.close()
