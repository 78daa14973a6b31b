"""Settings for `pytest --nbval`. `init` copies this file beside the notebooks, as conftest.py."""

import re
from collections.abc import Generator
from importlib.resources import files
from typing import Any

import pytest

_WRONG_STEP = pytest.StashKey[str]()


def pytest_configure(config: Any) -> None:
    """Gives --nbval-sanitize-with a default. With -n, one worker runs all of a notebook's cells."""
    if getattr(config.option, "dist", None) in ("load", "worksteal"):
        config.option.dist = "loadfile"
    if not getattr(config.option, "nbval_sanitize_with", None):
        config.option.nbval_sanitize_with = str(files("helpers.lesson") / "nbval.cfg")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: Any) -> Generator[None, Any, Any]:
    """A table that `check` finds wrong is reported in one line."""
    report = yield
    found = report.failed and re.search(r"^AssertionError: (8\..* ✗ .*)", report.longreprtext, re.M)
    if found and item.path.suffix == ".ipynb":
        report.longrepr = item.parent.stash[_WRONG_STEP] = found[1]
    return report


def pytest_runtest_setup(item: Any) -> None:
    """The cells after a wrong table would only repeat its fault."""
    if _WRONG_STEP in item.parent.stash:
        pytest.skip("an earlier step of this notebook is wrong")
