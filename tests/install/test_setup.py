"""The project's lists and settings, on systems that cannot be run here too."""

import subprocess
import sys
import tomllib
import warnings
from importlib.metadata import distributions

import pytest
import yaml
from packaging.requirements import Requirement

import run
from helpers.cli.install import DEEPEST


def read(name):
    return (run.ROOT / name).read_text(encoding="utf-8")


def requirements(lines):
    return {
        Requirement(line.replace("matplotlib-base", "matplotlib"))
        for line in lines
        if line[0] not in "#-"
    }


def test_the_dependency_lists_agree():
    project = tomllib.loads(read("pyproject.toml"))["project"]
    python, *conda, pip, from_pip = yaml.safe_load(read("environment.yml"))["dependencies"]
    listed = requirements(read("requirements.txt").splitlines())
    assert listed == requirements(
        project["dependencies"] + project["optional-dependencies"]["test"]
    )
    assert {it for it in listed if not it.marker} == requirements(conda + from_pip["pip"])
    assert (python, pip) == ("python" + project["requires-python"], "pip")
    assert read("requirements.txt").isascii() and read("requirements-dev.txt").isascii()


def resolved(platform, python, *options):
    command = ["uv", "pip", "compile", "requirements.txt", "--no-header", "--no-annotate", *options]
    done = subprocess.run(
        [
            sys.executable,
            "-m",
            *command,
            f"--python-platform={platform}",
            f"--python-version={python}",
        ],
        cwd=run.ROOT,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    return dict(line.split("==") for line in done.stdout.splitlines())


@pytest.mark.usefixtures("package_index")
@pytest.mark.parametrize(
    ("platform", "oldest"),
    [
        ("x86_64-pc-windows-msvc", "3.11"),
        ("aarch64-pc-windows-msvc", "3.12"),  # PyYAML has no wheel for its 3.11
        ("x86_64-apple-darwin", "3.11"),
        ("aarch64-apple-darwin", "3.11"),
        ("x86_64-manylinux_2_28", "3.11"),
        ("aarch64-manylinux_2_28", "3.11"),
    ],
)
def test_every_system_gets_wheels(platform, oldest):
    assert "--only-binary=:all:" in read("requirements.txt").splitlines()
    for python in (oldest, "3.14"):
        assert {"jupyterlab", "numpy", "voila"} <= resolved(platform, python).keys()


@pytest.mark.usefixtures("package_index")
def test_apple_silicon_never_gets_a_numpy_that_warns_falsely():
    lowest = resolved("aarch64-apple-darwin", "3.11", "--resolution=lowest-direct")
    assert lowest["numpy"].startswith("2.4.")


def test_no_installed_file_lies_deeper_than_run_py_allows_for():
    paths = [str(path) for package in distributions() for path in package.files or ()]
    on_windows = [
        path.lstrip("./") if path[:2] == ".." else f"Lib/site-packages/{path}" for path in paths
    ]
    assert 100 < max(map(len, on_windows)) <= DEEPEST


def test_a_runtime_warning_fails_a_test_unless_it_is_pyzmqs_on_windows():
    proactor = (
        "Proactor event loop does not implement add_reader family of methods required for zmq."
    )
    warnings.warn(proactor, RuntimeWarning, stacklevel=1)
    with pytest.raises(RuntimeWarning):
        warnings.warn("overflow", RuntimeWarning, stacklevel=1)


@pytest.mark.parametrize(
    ("setting", "program"),
    [
        ("PROGRAMFILES", "Google/Chrome/Application/chrome.exe"),
        ("PROGRAMFILES(X86)", "Microsoft/Edge/Application/msedge.exe"),
    ],
)
def test_a_browser_is_found_where_windows_keeps_it(tmp_path, monkeypatch, setting, program):
    browser = pytest.importorskip("tools.browser", reason="needs requirements-dev.txt")
    (tmp_path / program).parent.mkdir(parents=True)
    (tmp_path / program).touch(0o755)
    for name in ("PATH", "CHROMIUM", "PROGRAMFILES", setting):
        monkeypatch.setenv(name, str(tmp_path if name == setting else tmp_path / "none"))
    assert (tmp_path / program).samefile(browser.chromium())
