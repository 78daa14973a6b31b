"""What the saved notebooks must hold, and proof that nbval notices a wrong number."""

import ast
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from helpers.book.printed import RESULTS
from helpers.files.marks import MARK
from tools.refresh import NOTEBOOKS, TIMED, refreshed
from tools.refresh import PATHS as BOTH

PATHS = sorted(NOTEBOOKS.glob("*.ipynb"))
each_notebook = pytest.mark.parametrize(
    "path", BOTH, ids=lambda path: f"{path.parent.name}-{path.stem}"
)


def cells(path, kind):
    return [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == kind]


def texts(cell):
    return [output.get("text") or output.data["text/plain"] for output in cell.outputs]


WORDS = {
    "notebooks": ("この節の目標", "## まとめ", "図: ", "ラボ「"),
    "en": ("**Goals**", "## Summary", "Figure: ", "Lab “"),
}


def test_there_are_nine_in_each_language():
    assert [path.name for path in BOTH] == [path.name for path in PATHS] * 2
    assert [path.name[:4] for path in PATHS] == [f"8_{section:02}" for section in range(2, 11)]


def test_every_result_of_the_chapter_is_shown_agreeing():
    keys, differing = set(), 0
    for cell in (cell for path in PATHS for cell in cells(path, "code")):
        checked, shown = re.findall(r'\bcheck\(\s*"(.*?)"', cell.source), "\n".join(texts(cell))
        assert len(re.findall(r"^✓ .*本（8\.", shown, re.M)) == len(checked), cell.source
        assert "✗" not in shown and "False" not in shown, cell.source
        keys.update(checked)
        differing += shown.count("本の計算は")
    assert keys == RESULTS.keys() and differing == 9


@each_notebook
def test_frame_of_a_notebook(path):
    prose = "\n".join(cell.source for cell in cells(path, "markdown"))
    goals, summary, figure, lab = WORDS[path.parent.name]
    assert goals in prose and summary in prose
    at = BOTH.index(path) % 9
    assert all(
        f"({other.name})" in prose
        for other in PATHS[max(at - 1, 0) : at + 2]
        if other.name != path.name
    )
    shown = [text for cell in cells(path, "code") for text in texts(cell)]
    assert any(text.startswith(figure) for text in shown) and any(
        text.startswith(lab) for text in shown
    )


@each_notebook
def test_the_idea_and_the_lab_come_first_and_every_link_has_its_anchor(path):
    title, *rest = nbformat.read(path, 4).cells
    _, here, link, idea, *_ = title.source.split("\n\n")
    assert "<mark>" in here and len(idea) > 60
    assert path.parent.name == "en" or not re.search("[a-z]+ [a-z]+ [a-z]+", idea)
    rest = [cell for cell in rest if "jupyter-only" not in cell.metadata.get("tags", ())]
    at = next(at for at, cell in enumerate(rest) if cell.get("outputs"))
    anchor = re.match(r"\[\*\*▶ .*?\*\*\]\(#(.*?)\)", link)[1]
    assert f'<a id="{anchor}">' in rest[at - 1].source
    assert texts(rest[at])[0].startswith(WORDS[path.parent.name][3])
    prose = "".join(cell.source for cell in cells(path, "markdown"))
    for other, name in re.findall(r"\]\(([\w.]*)#(.*?)\)", prose):
        target = cells(path.parent / (other or path.name), "markdown")
        assert any(f'<a id="{name}">' in cell.source for cell in target), name


@each_notebook
def test_a_picture_is_saved_once_and_with_its_alt_text(path):
    data = [it.data for cell in cells(path, "code") for it in cell.outputs if "data" in it]
    images = re.findall("<img .*?>", "".join(it.get("text/html", "") for it in data))
    assert images and all(re.match('<img alt="[^"]', image) for image in images)
    assert not any("image/png" in it for it in data)


@each_notebook
def test_saved_outputs_are_clean_and_all_compared(path):
    assert not re.search(
        r'widget-view|"widgets"|-0\.000\b|NBVAL|nbval-skip', path.read_text(encoding="utf-8")
    )
    for count, cell in enumerate(cells(path, "code"), 1):
        assert cell.execution_count == count
        # A missing glyph, for one, would be a warning here.
        assert all(
            output.get("name") != "stderr" and output.output_type != "error"
            for output in cell.outputs
        )
        assert TIMED not in cell.metadata.get("tags", ()) or "seconds" in cell.source
        ast.parse(cell.source)


@pytest.mark.slow
def test_refreshing_twice_gives_the_same_bytes(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(NOTEBOOKS.parent))
    copy = Path(shutil.copy(NOTEBOOKS / "8_05_matrix_form.ipynb", tmp_path))
    once = refreshed(copy)
    copy.write_text(once, encoding="utf-8")
    assert refreshed(copy) == once


# Appended to conftest.py: a notebook's cells after its first failure are not run.
UNTIL_IT_FAILS = """
failed = set()
def pytest_runtest_logreport(report):
    if report.failed:
        failed.add(report.nodeid.partition("::")[0])
def pytest_runtest_setup(item):
    if item.nodeid.partition("::")[0] in failed:
        pytest.skip()
"""


@pytest.mark.slow
def test_with_softmax_slightly_wrong_each_notebook_fails(tmp_path, monkeypatch):
    for name in ("PYTHONPATH", "ATTENTION_NO_SKIPS"):
        monkeypatch.delenv(name, raising=False)
    for name in ("helpers", "notebooks"):
        shutil.copytree(NOTEBOOKS.parent / name, tmp_path / name)
    settings = (NOTEBOOKS.parent / "conftest.py").read_text(encoding="utf-8")
    (tmp_path / "conftest.py").write_text(settings + UNTIL_IT_FAILS, encoding="utf-8")
    source = tmp_path / "helpers/formula.py"
    text = source.read_text(encoding="utf-8")
    assert "np.exp(scores - top)" in text
    source.write_text(
        text.replace("np.exp(scores - top)", "np.exp((scores - top) * 1.001)"), encoding="utf-8"
    )
    command = [
        sys.executable,
        "-X",
        "utf8",
        "-m",
        "pytest",
        "--nbval",
        "notebooks",
        "-q",
        "-rfp",
        "--tb=no",
    ]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8").stdout
    for name in (path.relative_to(NOTEBOOKS.parent).as_posix() for path in BOTH):
        assert f"PASSED {name}::Cell 0" in report and f"FAILED {name}" in report


@each_notebook
def test_each_lab_and_exercise_is_marked_in_its_output(path):
    marked = [
        it.metadata[MARK]
        for cell in cells(path, "code")
        for it in cell.outputs
        if "inputs" not in it.get("metadata", {}).get(MARK, {"inputs": ""})
    ]
    calls = re.findall(
        r'labs\.(\w+)\(|grade\("(.*?)"', "".join(it.source for it in cells(path, "code"))
    )
    assert [(it.get("lab", ""), it.get("exercise", "")) for it in marked] == calls != []
