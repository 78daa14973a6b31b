"""The notebooks' figures. Importing this module loads matplotlib."""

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
