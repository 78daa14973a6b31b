"""The shipped results of the model, which need no download. tools/make_extract.py writes them."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ..maths.checks import Array
from .result import RealAttention

PATH = Path(__file__).with_name("extract.npz")


@dataclass(frozen=True, eq=False)
class Trial:
    """One model-labelled sentence, with the weights from それを in layer 8, head 2."""

    kind: str
    text: str
    antecedent: str
    tokens: list[str]
    weights: Array


@cache
def _contents() -> tuple[dict[str, Any], dict[str, Array]]:
    with np.load(PATH) as file:
        arrays = dict(file)
    return json.loads(arrays.pop("index").tobytes()), arrays


def sentences() -> list[str]:
    """The sentences that `real_attention` answers without the model. The chapter's is first."""
    return [entry["text"] for entry in _contents()[0]["sentences"]]


def lookup(text: str) -> RealAttention:
    (index, arrays), at = _contents(), sentences().index(text)
    entry = index["sentences"][at]
    vectors = dict(zip(map(tuple, index["featured"]), arrays[f"QKV{at}"], strict=True))
    A, S = (arrays[f"{name}{at}"].astype(float) for name in "AS")
    return RealAttention(list(entry["tokens"]), A, S, list(entry["unknown"]), vectors)


def survey() -> list[Trial]:
    index, arrays = _contents()
    return [
        Trial(
            entry["kind"],
            entry["text"],
            entry["antecedent"],
            list(entry["tokens"]),
            row[: len(entry["tokens"])].astype(float),
        )
        for entry, row in zip(index["survey"], arrays["survey"], strict=True)
    ]
