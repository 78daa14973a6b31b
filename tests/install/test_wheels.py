"""Every system can install the packages without a compiler. These tests ask the package index."""

import subprocess
import sys

import pytest

from tests.support import ROOT


def resolved(platform, python, *options):
    """The version of each package that this system would get."""
    command = [sys.executable, "-m", "uv", "pip", "compile", "requirements.txt", *options]
    command += [f"--python-platform={platform}", f"--python-version={python}"]
    command += ["--no-header", "--no-annotate"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")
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
    assert "--only-binary=:all:" in (ROOT / "requirements.txt").read_text("ascii").splitlines()
    for python in (oldest, "3.14"):
        assert {"jupyterlab", "numpy", "voila"} <= resolved(platform, python).keys()


@pytest.mark.usefixtures("package_index")
def test_apple_silicon_never_gets_a_numpy_that_warns_falsely():
    lowest = resolved("aarch64-apple-darwin", "3.11", "--resolution=lowest-direct")
    assert lowest["numpy"].startswith("2.4.")
