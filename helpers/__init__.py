"""The package behind the attention companion's notebooks. See docs/api.md.

`labs`, `follow` and `interact` (ipywidgets) and `figures` (matplotlib) load when first used.
"""

from importlib import import_module
from typing import Any

from . import book
from .book.words import pronoun_row
from .classroom.grading import grade
from .files.matrix_file import read_matrix
from .language import set_language
from .lesson.check import check, checker
from .lesson.real_head import arcs, compare
from .lesson.show import facts, show
from .lesson.working import divisions, working
from .maths.checked.attention import attention, gradients, naive_attention, softmax
from .maths.checked.heads import multi_head
from .maths.steps import Steps
from .realmodel import real_attention
from .realmodel.gpt.api import gpt
from .realmodel.gpt.edits import gpt_head
from .version import __version__ as __version__

__all__ = [
    "Steps",
    "arcs",
    "attention",
    "book",
    "check",
    "checker",
    "compare",
    "divisions",
    "facts",
    "gpt",
    "gpt_head",
    "grade",
    "gradients",
    "multi_head",
    "naive_attention",
    "pronoun_row",
    "read_matrix",
    "real_attention",
    "set_language",
    "show",
    "softmax",
    "working",
]


def __getattr__(name: str) -> Any:
    if name == "interact":
        return import_module(".sliders.interact", __name__).interact
    if name == "follow":
        return import_module(".labkit.following", __name__).follow
    if name in ("labs", "figures", "experiments"):
        return import_module(f".{name}", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
