"""Settings for `pytest --nbval`. `init` copies this file beside the notebooks, as conftest.py."""

from typing import Any


def pytest_collectstart(collector: Any) -> None:
    """The same picture has different bytes on different machines, so nbval must not compare them."""
    if hasattr(collector, "sanitize_patterns"):
        collector.sanitize_patterns[r"base64,[A-Za-z0-9+/=]+"] = "base64,IMAGE"
