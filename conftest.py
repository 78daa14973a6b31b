"""Settings for the whole test run, notebooks included."""

import os

import pytest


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
