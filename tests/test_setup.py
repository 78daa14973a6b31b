import subprocess
import sys
import tomllib

import pytest
import yaml
from packaging.requirements import Requirement

import run


def read(name):
    return (run.ROOT / name).read_text(encoding="utf-8")


def requirements(lines):
    return {Requirement(line.replace("matplotlib-base", "matplotlib")) for line in lines}


def test_the_dependency_lists_agree():
    project = tomllib.loads(read("pyproject.toml"))["project"]
    python, *conda, pip, from_pip = yaml.safe_load(read("environment.yml"))["dependencies"]
    listed = requirements(line for line in read("requirements.txt").splitlines() if line[0] != "#")
    assert listed == requirements(
        project["dependencies"] + project["optional-dependencies"]["test"]
    )
    assert listed == requirements(conda + from_pip["pip"])
    assert (python, pip) == ("python" + project["requires-python"], "pip")
    assert set(project["optional-dependencies"]["present"]) <= set(
        read("requirements-dev.txt").split()
    )
    assert read("requirements.txt").isascii() and read("requirements-dev.txt").isascii()


@pytest.fixture
def installs(tmp_path, monkeypatch):
    """run.py on an empty folder, with pip replaced by a list of its calls."""
    calls = []
    for name in ("VENV", "PYTHON", "UNFINISHED", "ROOT"):
        monkeypatch.setattr(run, name, tmp_path / getattr(run, name).relative_to(run.ROOT))
    for name in ("a.txt", "b.txt"):
        (tmp_path / name).write_bytes(b"numpy")
    monkeypatch.setattr(subprocess, "call", lambda command, cwd: calls.append(command[2:]))
    return calls


def test_only_a_first_start_or_a_changed_list_installs(installs):
    run.set_up("a.txt")
    run.set_up("a.txt")
    assert installs == [["ensurepip"], ["pip", "install", "-r", "a.txt"]]
    (run.ROOT / "a.txt").write_bytes(b"numpy>=2")
    run.set_up("a.txt")
    assert len(installs) == 4


def test_an_unfinished_install_is_redone(installs, monkeypatch):
    def fail(*lists):
        with monkeypatch.context() as patch, pytest.raises(SystemExit, match="もう一度"):
            patch.setattr(subprocess, "call", lambda *_, **__: 1)
            run.set_up(*lists)

    fail("a.txt")
    (run.VENV / "half-written").touch()
    run.set_up("a.txt")
    assert len(installs) == 2 and not (run.VENV / "half-written").exists()
    fail("a.txt", "b.txt")
    run.set_up("a.txt")  # the reader's start still needs no network
    assert len(installs) == 2
    run.set_up("a.txt", "b.txt")
    assert "--ignore-installed" in installs[-1]


def test_without_a_command_the_clones_notebooks_open():
    own = ["open", str(run.ROOT / "notebooks")]
    assert run.with_default([]) == own and run.with_default(["--no-browser"]) == [
        *own,
        "--no-browser",
    ]
    for arguments in (["--help"], ["--version"], ["init", "x"]):
        assert run.with_default(arguments) == arguments


def test_an_old_python_is_told_so(monkeypatch):
    monkeypatch.setattr(sys, "version_info", (3, 10, 0))
    with pytest.raises(SystemExit, match="3.11 以上"):
        run.main([])
