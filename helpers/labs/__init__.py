"""The labs. Each call makes a new one, which shares nothing with any other.

A lab's own module makes its model, and needs no ipywidgets. The names here wrap that in a widget.
"""

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any, ParamSpec

from ..lab.example import ExampleModel
from ..lab.model import Model
from . import (
    cross_lab,
    dimension_lab,
    head_count_lab,
    heads_lab,
    heatmap_lab,
    mask_lab,
    naive_lab,
    next_word_lab,
    parallel_lab,
    qkv_lab,
    real_lab,
    shapes_lab,
    sharpness_lab,
    training_lab,
    worked_lab,
)

if TYPE_CHECKING:
    from ..lab.widget import Lab

_Arguments = ParamSpec("_Arguments")


def _in_a_widget(make: Callable[_Arguments, Model[Any]]) -> Callable[_Arguments, "Lab"]:
    @wraps(make)
    def factory(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> "Lab":
        from ..lab.widget import Lab, MatrixLab

        model = make(*args, **kwargs)
        return MatrixLab(model) if isinstance(model, ExampleModel) else Lab(model)

    return factory


cross = _in_a_widget(cross_lab.cross)
dimension = _in_a_widget(dimension_lab.dimension)
head_count = _in_a_widget(head_count_lab.head_count)
heads = _in_a_widget(heads_lab.heads)
heatmap = _in_a_widget(heatmap_lab.heatmap)
mask = _in_a_widget(mask_lab.mask)
naive = _in_a_widget(naive_lab.naive)
next_word = _in_a_widget(next_word_lab.next_word)
parallel = _in_a_widget(parallel_lab.parallel)
qkv = _in_a_widget(qkv_lab.qkv)
real_model = _in_a_widget(real_lab.real_model)
shapes = _in_a_widget(shapes_lab.shapes)
sharpness = _in_a_widget(sharpness_lab.sharpness)
training = _in_a_widget(training_lab.training)
worked = _in_a_widget(worked_lab.worked)

__all__ = [
    "cross",
    "dimension",
    "head_count",
    "heads",
    "heatmap",
    "mask",
    "naive",
    "next_word",
    "parallel",
    "qkv",
    "real_model",
    "shapes",
    "sharpness",
    "training",
    "worked",
]
