"""The commands, as far as they can be tried without starting a server."""

import shutil
import subprocess
import sys

import nbformat
import pytest

import helpers
from helpers.cli import launch, main
from helpers.files.shipped import notebooks
from tests.support import ROOT


def test_init_copies_the_notebooks_and_never_overwrites(tmp_path, capsys):
    folder = tmp_path / "授業 1"
    main(["init", str(folder)])
    edited, removed, *others = sorted(folder.glob("*.ipynb"))
    assert len(others) == len(notebooks()) - 2
    edited.write_bytes(b"mine")
    removed.unlink()
    main(["init", str(folder)])
    assert edited.read_bytes() == b"mine" and removed.read_bytes() == notebooks()[1].read_bytes()
    assert f"1 冊をコピーしました。すでにある {len(others) + 1} 冊" in capsys.readouterr().out


def test_no_command_opens_a_default_folder(tmp_path, monkeypatch):
    opened = []
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    monkeypatch.setattr(launch, "open_jupyterlab", lambda *arguments: opened.append(arguments))
    main(["--no-browser"])
    assert opened == [(tmp_path / "attention-notebooks", ["--no-browser"])]
    assert len(list(opened[0][0].glob("*.ipynb"))) == len(notebooks())
    main(["open", "--port", "8890"])
    assert opened[1] == (tmp_path / "attention-notebooks", ["--port=8890"])


def test_the_version_is_printed_and_a_file_is_refused_as_a_folder(tmp_path, capsys):
    with pytest.raises(SystemExit):
        main(["--version"])
    assert helpers.__version__ in capsys.readouterr().out
    (tmp_path / "file").touch()
    with pytest.raises(SystemExit, match="読み書きできません"):
        main(["init", str(tmp_path / "file")])


@pytest.mark.parametrize(
    ("home", "kernel", "direct"),
    [
        (r"C:\Program Files\WindowsApps\PythonSoftwareFoundation.Python.3.13_x64", "11", True),
        ("/usr", "6.6.87.2-microsoft-standard-WSL2", True),
        (r"C:\Program Files\Python313", "11", False),
    ],
)
def test_no_redirect_file_where_the_browser_cannot_see_it(
    tmp_path, monkeypatch, home, kernel, direct
):
    given = []
    monkeypatch.setattr(launch, "run", lambda _, defaults, options: given.extend(defaults))
    monkeypatch.setattr("platform.release", lambda: kernel)
    monkeypatch.setattr(sys, "base_prefix", home)
    main(["open", str(tmp_path)])
    assert ("--ServerApp.use_redirect_file=False" in given) == direct


def test_an_unknown_option_is_refused():
    command = [sys.executable, "-m", "helpers", "init", "x", "--force"]
    result = subprocess.run(command, cwd=ROOT, capture_output=True)
    assert result.returncode == 2 and b"--force" in result.stderr


def test_present_refuses_a_missing_section_or_notebook(tmp_path):
    path = tmp_path / "8_06_worked_example.ipynb"
    with pytest.raises(SystemExit, match="8.2, .*8.10"):
        main(["present", "8.12"])
    for content, message in (
        (None, "がありません。init で"),
        ("{", "ノートブックとして読めません"),
        (nbformat.writes(nbformat.v4.new_notebook()), "ラボを作るセル"),
    ):
        if content:
            path.write_text(content, encoding="utf-8")
        with pytest.raises(SystemExit, match=message):
            main(["present", "8.6", "--dir", str(tmp_path)])


@pytest.fixture
def clone(tmp_path, monkeypatch):
    """A clone's folder of lessons, with the reader's own files among them."""
    shutil.copytree(ROOT / "notebooks", tmp_path / "notebooks")
    monkeypatch.setattr("helpers.files.shipped.HOME", tmp_path)
    monkeypatch.setenv("JUPYTERLAB_WORKSPACES_DIR", str(tmp_path / "workspaces"))
    for folder in (tmp_path / "notebooks", tmp_path / "notebooks" / "en"):
        for name in ("8_01_tour-Copy1", "8_06_worked_example_20270101", "8_my_notes", "8_memo"):
            shutil.copy(ROOT / "notebooks" / "8_02_naive_attention.ipynb", folder / f"{name}.ipynb")
    return tmp_path / "notebooks"


@pytest.mark.parametrize(("language", "edition"), [("ja", ""), ("en", "en")])
def test_the_readers_own_notebooks_are_no_lessons(clone, monkeypatch, language, edition):
    started = []
    monkeypatch.setattr("helpers.cli.launch.run", lambda *given: started.append(given))
    (clone / edition / "8_05_matrix_form.ipynb").rename(clone / edition / "mine.ipynb")
    main([f"--lang={language}", "open", str(clone / edition)])
    main([f"--lang={language}", "present", "8.6"])
    main([f"--lang={language}", "init", str(clone.parent / "new")])
    (_, defaults, _), (hall, *_) = started
    assert any(option.endswith("/tree/8_01_tour.ipynb") for option in defaults)
    assert hall.first == "8_06_worked_example.ipynb?lab=1"
    assert len(list((clone.parent / "new").glob("*.ipynb"))) == 10
