"""Settings for the whole test run, notebooks included."""

import os

import pytest

SLOW_FIXTURES = {"chromium", "built", "model", "gpt_folder", "package_index"}
LEFT_OUT = (
    "Left out: all browser tests but one, the site, the model, installs and other slow tests."
    " `run.py test --all` runs them too."
)


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="run the slow tests too")


def is_quick(config):
    """Whatever is asked for on the command line runs."""
    named = config.args_source == config.ArgsSource.ARGS
    return not (named or any(map(config.getoption, ("all", "keyword", "markexpr", "lf"))))


def is_slow(item):
    return bool(
        item.get_closest_marker("slow") or SLOW_FIXTURES & {*getattr(item, "fixturenames", ())}
    )


def pytest_collection_modifyitems(config, items):
    if is_quick(config):
        left_out = [it for it in items if is_slow(it) and not it.get_closest_marker("smoke")]
        config.hook.pytest_deselected(items=left_out)
        items[:] = [it for it in items if it not in left_out]
    # A file goes to one worker whole. With the slow ones first, the workers end together.
    slow_files = {it.path for it in items if is_slow(it)}
    items.sort(key=lambda it: it.path not in slow_files)


def pytest_terminal_summary(terminalreporter, config):
    if is_quick(config):
        terminalreporter.write_line(LEFT_OUT)


def pytest_collectstart(collector):
    # A figure is HTML around a PNG, whose bytes vary by machine.
    if hasattr(collector, "sanitize_patterns"):
        collector.sanitize_patterns[r"base64,[A-Za-z0-9+/=]+"] = "base64,PNG"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("ATTENTION_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"ATTENTION_NO_SKIPS is set, and this was skipped: {report.longrepr}"
    return report
