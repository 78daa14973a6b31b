"""The notebooks' figures. matplotlib is slow to load, so that waits for the first figure."""

import logging
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .charts import (
        attention_diagram,
        bars,
        curves,
        heads_diagram,
        heatmaps,
        histograms,
        model_diagram,
    )

__all__ = [
    "attention_diagram",
    "bars",
    "curves",
    "heads_diagram",
    "heatmaps",
    "histograms",
    "model_diagram",
]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    # While it loads, matplotlib may warn about this machine: a folder that it cannot write to, or
    # a slow search for fonts. In a cell's output, that would fail nbval.
    log = logging.getLogger("matplotlib")
    level = log.level
    log.setLevel(logging.ERROR)
    try:
        return getattr(import_module(".charts", __name__), name)
    finally:
        log.setLevel(level)


def __dir__() -> list[str]:
    return __all__
