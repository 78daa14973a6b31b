"""Settings for the whole test run, notebooks included."""

import os
from pathlib import Path

import pytest

pytest_plugins = ["helpers.lesson.folder_conftest"]

TESTS = Path(__file__).parent / "tests"
# The quick run is these folders of tests/, and nbval on the notebooks. Any other folder is slow.
QUICK_FOLDERS = {"core", "labs", "notebooks"}
SLOW_FOLDERS = sorted(
    {path.parent for path in TESTS.glob("*/test_*.py") if path.parent.name not in QUICK_FOLDERS}
)


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="run the slow folders too")


def is_quick(config):
    """A run is quick unless it asks for everything, or chooses its tests itself."""
    paths_given = config.args_source == config.ArgsSource.ARGS
    return not (paths_given or any(map(config.getoption, ("all", "keyword", "markexpr", "lf"))))


def pytest_ignore_collect(collection_path, config):
    return True if is_quick(config) and collection_path in SLOW_FOLDERS else None


def pytest_terminal_summary(terminalreporter, config):
    if is_quick(config):
        names = ", ".join(f"tests/{folder.name}" for folder in SLOW_FOLDERS)
        terminalreporter.write_line(f"Left out: {names}. `run.py test --all` runs them too.")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    # The workers take tests one by one. With the slow ones first, they finish together.
    items.sort(key=lambda item: item.path.parent not in SLOW_FOLDERS)
    # The cells of a notebook share a kernel, so they go to one worker, in order.
    for item in items:
        if item.path.suffix == ".ipynb":
            item.add_marker(pytest.mark.xdist_group(f"{item.path.parent.name}-{item.path.stem}"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("ATTENTION_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"ATTENTION_NO_SKIPS is set, and this was skipped: {report.longrepr}"
    return report
