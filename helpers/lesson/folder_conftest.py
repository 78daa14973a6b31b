"""Settings for `pytest --nbval`. `init` copies this file beside the notebooks, as conftest.py."""

from importlib.resources import files
from typing import Any


def pytest_configure(config: Any) -> None:
    """Gives nbval's option --nbval-sanitize-with a default."""
    if not getattr(config.option, "nbval_sanitize_with", None):
        config.option.nbval_sanitize_with = str(files("helpers.lesson") / "nbval.cfg")
