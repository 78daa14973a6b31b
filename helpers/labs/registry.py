"""Every lab: what it is called, its page, and what it needs before it starts.

The lab NAME is the `LabSpec` that the function NAME returns, in NAME_lab.py or the folder NAME_lab.
The suffix is needed, since a module called NAME would hide the public call `labs.NAME`.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any, get_args

from ..draw.sheet import Showing
from ..labkit.spec import LabSpec
from ..language import N_, tr, user_error


@dataclass(frozen=True)
class Entry:
    title: str
    page: str  # its notebook, and its page on the web
    lazy: bool = False  # on the web, it starts only once the reader has scrolled near it
    extract: str = ""  # on the web, it first fetches this file of a real model's results


# The labs that the teaching guide goes through. Their order is that of LABS.
IN_CLASS = (
    "tour", "naive", "qkv", "sharpness", "dimension", "parallel", "worked",
    "real_model", "cross", "heads", "mask", "next_word", "broken",
)  # fmt: skip
FRONT = "index"  # the web edition's first page, which is made from the tour's notebook
LABS = {
    "tour": Entry(N_("A tour of attention"), FRONT),
    "naive": Entry(N_("Naive attention"), "8_02_naive_attention"),
    "qkv": Entry(N_("Q, K and V"), "8_03_query_key_value"),
    "training": Entry(N_("Training"), "8_03_query_key_value"),
    "sharpness": Entry(N_("How sharp softmax is"), "8_04_scaling"),
    "dimension": Entry(N_("Dimensions and sharpness"), "8_04_scaling"),
    "parallel": Entry(N_("RNN and attention"), "8_05_matrix_form"),
    "shapes": Entry(N_("Matrix shapes"), "8_05_matrix_form"),
    "worked": Entry(N_("The whole calculation"), "8_06_worked_example"),
    "heatmap": Entry(N_("Heat map"), "8_07_heatmaps"),
    "real_model": Entry(
        N_("A real model"), "8_07_heatmaps", lazy=True, extract="extract-{language}.npz"
    ),
    "cross": Entry("cross-attention", "8_08_self_and_cross"),
    "heads": Entry(N_("Two heads"), "8_09_multi_head"),
    "head_count": Entry(N_("The number of heads"), "8_09_multi_head"),
    "mask": Entry(N_("Causal mask"), "8_10_causal_mask"),
    # This one trains its model first.
    "next_word": Entry(N_("Predicting the next word"), "8_10_causal_mask", lazy=True),
    "gpt": Entry(N_("A real GPT-2"), "8_10_causal_mask", lazy=True, extract="extract-gpt.npz"),
    "writer": Entry(N_("Let GPT-2 write"), "8_11_inside_gpt2"),
    "broken": Entry(N_("Break the formula"), "8_11_inside_gpt2"),
}


def neighbours(name: str) -> tuple[str, str]:
    """The web addresses of the guide's labs before and after this one, each filling its window."""
    names = [other for other in LABS if other in IN_CLASS or other == name]
    addresses = ["", *(f"{LABS[other].page}.html#fill={other}" for other in names), ""]
    return addresses[names.index(name)], addresses[names.index(name) + 2]


def maker(name: str) -> Callable[..., LabSpec[Any]]:
    make: Callable[..., LabSpec[Any]] = getattr(import_module(f".{name}_lab", __package__), name)
    return make


def spec_of(name: str, /, *args: object, view: Any = None, **kwargs: object) -> LabSpec[Any]:
    """The lab's spec, with its entry filled in. `view` is an argument that every lab takes."""
    if view is not None and repr(view) not in map(repr, get_args(Showing)):
        raise user_error('view is {view!r:.40}. It must be "picture" or "tables".', view=view)
    entry = LABS[name]
    spec = maker(name)(*args, **kwargs)
    spec = replace(
        spec, name=name, title=tr(entry.title), page=entry.page, neighbours=neighbours(name)
    )
    return spec if view in (None, spec.view) else replace(spec, view=view, view_was_given=True)
