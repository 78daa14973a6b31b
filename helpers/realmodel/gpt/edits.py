"""The experiments of 8.11, each one edit to the right function, and their shipped results.

tools/make_edits_extract.py runs these very texts in GPT-2, and writes edits.json.
"""

import json
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...formula import Array, softmax
from .extract import FISH, LIST, MARY

PATH = Path(__file__).with_name("edits.json")
PROMPTS = (FISH, MARY, LIST)
LENGTH = 6  # how many tokens each experiment writes
HEAD = (9, 6)  # the one whose Q, K, V and Z are shipped, for the prompt FISH
WORDS = re.findall(r"\w+|\.", FISH)  # each is one of GPT-2's tokens

RIGHT = """\
def my_attention(Q, K, V):
    S = Q @ K.T / np.sqrt(K.shape[1])
    M = np.triu(np.full(S.shape, -np.inf), k=1)
    A = softmax(S + M)
    return A @ V"""


def _hiding(columns: str) -> tuple[str, str]:
    return "    A =", f"    for i in range(4, len(S)):\n        M[i, {columns}] = -np.inf\n    A ="


EDITS = {  # the old text, and the new
    "right": ("", ""),
    "absent": ("A @ V", "0 * V"),
    "unscaled": (" / np.sqrt(K.shape[1])", ""),
    "by_d_k": ("np.sqrt(K.shape[1])", "K.shape[1]"),
    "swapped": ("Q @ K.T", "K @ Q.T"),
    "by_column": ("softmax(S + M)", "softmax((S + M).T).T"),
    "unmasked": ("S + M", "S"),
    "even": ("S + M", "M"),
    "window": _hiding(": i - 3"),
    "window_and_first": _hiding("1 : i - 3"),
}


class Written(NamedTuple):
    chance: float  # that the first token is the one which the real model likes best
    tokens: list[str]
    rival: tuple[str, float]  # the likeliest other first token, and its chance


def source_of(edit: str) -> str:
    return RIGHT.replace(*EDITS[edit])


def function_of(edit: str) -> Callable[[Array, Array, Array], Array]:
    variables: dict[str, Any] = {"np": np, "softmax": softmax}
    exec(source_of(edit), variables)
    return variables["my_attention"]  # type: ignore[no-any-return]


@cache
def _stored() -> Any:
    return json.loads(PATH.read_bytes())


def shipped(edit: str, prompt: str) -> Written:
    return Written(*_stored()["written"][prompt][edit])


def gpt_head() -> tuple[Array, Array, Array, Array]:
    """Q, K, V and the output Z of GPT-2's head 9.6, on the sentence about the cat. Each is [11, 64]."""
    Q, K, V, Z = np.array(_stored()["head"])
    return Q, K, V, Z
