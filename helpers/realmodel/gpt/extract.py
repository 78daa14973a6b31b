"""The shipped results of GPT-2, which need no download. tools/make_gpt_extract.py writes them."""

import json
from collections.abc import Iterator
from functools import cache
from itertools import combinations, product
from pathlib import Path
from typing import Any

import numpy as np

from ...formula import Array
from .forecast import TEMPERATURES, Forecast
from .model import HEADS, LAYERS, Head

Off = tuple[Head, ...]  # in order
PATH = Path(__file__).parent.with_name("extract-gpt.npz")
EVERY_HEAD: Off = tuple(product(range(LAYERS), range(HEADS)))

FISH = "The cat found a fish. Then the cat ate the"
MOUSE = "The cat found a mouse. Then the cat ate the"
MARY = "When Mary and John went to the store, John gave a drink to"
LIST = "cat fish dog bone bird seed cat fish dog bone bird"
MOVERS: Off = ((9, 6), (9, 9), (10, 0))
COPIERS: Off = ((5, 1), (5, 5), (6, 9), (7, 2), (7, 10))
EARLY: Off = ((0, 10), (2, 0))
# For each prompt, the heads that are shipped in every combination
GROUPS = {
    FISH: tuple(sorted((*MOVERS, (8, 11), (11, 3)))),
    MOUSE: MOVERS,
    MARY: MOVERS,
    LIST: COPIERS,
}
# To keep the file small, these arrays are stored as differences from the run with every head on,
# in whole multiples of these units.
UNITS = {"A": 0.008, "S": 0.02, "pushes": 0.01}


def shipped(text: str) -> Iterator[Off]:
    """The sets of switched-off heads that the extract has for this prompt, in the file's order."""
    yield from ((), *((head,) for head in EVERY_HEAD))
    for size in range(2, len(GROUPS[text]) + 1):
        yield from combinations(GROUPS[text], size)
    if text == FISH:
        yield from (EARLY, EVERY_HEAD)


@cache
def _places(text: str) -> dict[Off, int]:
    return {off: place for place, off in enumerate(shipped(text))}


def has(text: str, off: Off) -> bool:
    return text in GROUPS and off in _places(text)


@cache
def _stored(name: str) -> Any:
    with np.load(PATH) as file:
        return json.loads(file[name].tobytes()) if name == "index" else file[name]


def _part(name: str, text: str, off: Off) -> Array:
    key = f"{name}{list(GROUPS).index(text)}"
    values: Array = _stored(key)[_places(text)[off]].astype(float)
    return values * UNITS[name] + _stored(f"{key}-intact") if name in UNITS else values


def attention_weights(text: str, off: Off) -> Array:
    """Stored weights are rounded, so what a row lacks of 1 is spread over its tokens."""
    A = _part("A", text, off)
    lacking = (1 - A.sum(axis=-1, keepdims=True)) / np.arange(1, A.shape[-1] + 1)[:, None]
    A = np.tril(A + lacking).clip(0)
    whole: Array = A / A.sum(axis=-1, keepdims=True)
    return whole


def lookup(text: str, off: Off) -> Forecast:
    index = _stored("index")
    words, explained = index["runs"][text][_places(text)[off]]
    logits = _part("logits", text, off)[: len(words)]
    return Forecast(
        tokens=index["tokens"][text],
        S=_part("S", text, off),
        words=words,
        texts=[index["texts"][str(word)] for word in words],
        logits=logits,
        totals=_part("totals", text, off) + logits.max() / TEMPERATURES,
        pushes=_part("pushes", text, off)[:explained],
    )
