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


FRONT = "index"  # the web edition's first page, which is made from the tour's notebook
LABS = {
    "tour": Entry(N_("attention のツアー"), FRONT),
    "naive": Entry(N_("素朴な attention"), "8_02_naive_attention"),
    "qkv": Entry(N_("Q・K・V"), "8_03_query_key_value"),
    "training": Entry(N_("学習"), "8_03_query_key_value"),
    "sharpness": Entry(N_("softmax の尖り方"), "8_04_scaling"),
    "dimension": Entry(N_("次元と尖り方"), "8_04_scaling"),
    "parallel": Entry(N_("RNN と attention"), "8_05_matrix_form"),
    "shapes": Entry(N_("行列の形"), "8_05_matrix_form"),
    "worked": Entry(N_("完全な手計算"), "8_06_worked_example"),
    "heatmap": Entry(N_("ヒートマップ"), "8_07_heatmaps"),
    "real_model": Entry(
        N_("本物のモデル"), "8_07_heatmaps", lazy=True, extract="extract-{language}.npz"
    ),
    "cross": Entry("cross-attention", "8_08_self_and_cross"),
    "heads": Entry(N_("2 つのヘッド"), "8_09_multi_head"),
    "head_count": Entry(N_("ヘッドの数"), "8_09_multi_head"),
    "mask": Entry(N_("因果マスク"), "8_10_causal_mask"),
    "next_word": Entry(N_("次の語の予測"), "8_10_causal_mask", lazy=True),  # it trains first
    "gpt": Entry(N_("本物の GPT-2"), "8_10_causal_mask", lazy=True, extract="extract-gpt.npz"),
    "writer": Entry(N_("GPT-2 に書かせる"), "8_11_inside_gpt2"),
    "broken": Entry(N_("式を壊す"), "8_11_inside_gpt2"),
}


def maker(name: str) -> Callable[..., LabSpec[Any]]:
    make: Callable[..., LabSpec[Any]] = getattr(import_module(f".{name}_lab", __package__), name)
    return make


def spec_of(name: str, /, *args: object, view: Any = None, **kwargs: object) -> LabSpec[Any]:
    """The lab's spec, with its entry filled in. `view` is an argument that every lab takes."""
    if view is not None and repr(view) not in map(repr, get_args(Showing)):
        raise user_error('view が {view!r:.40} です。"picture" か "tables" が必要です。', view=view)
    entry = LABS[name]
    spec = maker(name)(*args, **kwargs)
    spec = replace(spec, name=name, title=tr(entry.title), page=entry.page)
    return spec if view in (None, spec.view) else replace(spec, view=view, view_was_given=True)
