"""The labs. Each call makes a new one, which shares nothing with any other."""

from .cross_lab import cross
from .dimension_lab import dimension
from .head_count_lab import head_count
from .heads_lab import heads
from .heatmap_lab import heatmap
from .mask_lab import mask
from .naive_lab import naive
from .qkv_lab import qkv
from .real_lab import real_model
from .shapes_lab import shapes
from .sharpness_lab import sharpness
from .training_lab import training
from .worked_lab import worked

__all__ = [
    "cross",
    "dimension",
    "head_count",
    "heads",
    "heatmap",
    "mask",
    "naive",
    "qkv",
    "real_model",
    "shapes",
    "sharpness",
    "training",
    "worked",
]
