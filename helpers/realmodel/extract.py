"""The shipped results of the model, which need no download. tools/make_extract.py writes them."""

import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ..formula import Array
from ..language import LANGUAGES, N_, speaking, spoken, tr
from .result import RealAttention

# Translators: after changing one of these six, run tools.make_extract.
_SENTENCES = (
    N_("The cat found a fish. She ate it."),
    N_("The fish found a cat. She ate it."),
    N_("The dog found a bone. He buried it."),
    N_("A book lay on the desk. She read it."),
    N_("My mother bought water and a newspaper. She drank it."),
    N_("The cat found a 🐟. She ate it."),  # with a character that the model lacks
)


@dataclass(frozen=True, eq=False)
class Trial:
    """One model-labelled sentence, with the weights from its pronoun in layer 8, head 2."""

    kind: str
    text: str
    antecedent: str
    pieces: list[str]  # the antecedent's tokens
    tokens: list[str]
    weights: Array

    @property
    def top(self) -> str:
        """The token that the head looks at most."""
        return self.tokens[self.weights.argmax()]

    @property
    def head_is_right(self) -> bool:
        return self.top in self.pieces

    @property
    def rule_is_right(self) -> bool:
        """The rule names the first sentence's last word or, in Japanese, the one before its last を."""
        first_sentence = re.split("[.。]", self.text)[0]
        return re.sub("を[^を]*$", "", first_sentence).endswith(self.antecedent)


def path_of(language: str) -> Path:
    """Each language has its own file, so that a phone fetches only its own."""
    return Path(__file__).with_name(f"extract-{language}.npz")


@cache
def _contents(language: str) -> tuple[dict[str, Any], dict[str, Array]]:
    with np.load(path_of(language)) as file:
        arrays = dict(file)
    return json.loads(arrays.pop("index").tobytes()), arrays


def sentences() -> list[str]:
    """Those that `real_attention` answers without the model. The chapter's example is first."""
    return [tr(text) for text in _SENTENCES]


def place_of(text: object) -> tuple[str, int] | None:
    """The language and the number of a shipped sentence, whatever the current language."""
    for language in LANGUAGES:
        with speaking(language):
            if text in sentences():
                return language, sentences().index(str(text))
    return None


def lookup(language: str, number: int) -> RealAttention:
    index, arrays = _contents(language)
    entry = index["sentences"][number]
    vectors = dict(zip(map(tuple, index["featured"]), arrays[f"QKV{number}"], strict=True))
    A, S = (arrays[f"{name}{number}"].astype(float) for name in "AS")
    return RealAttention(list(entry["tokens"]), A, S, list(entry["unknown"]), vectors)


def survey() -> list[Trial]:
    index, arrays = _contents(spoken())
    return [
        Trial(
            entry["kind"],
            entry["text"],
            entry["antecedent"],
            list(entry["pieces"]),
            list(entry["tokens"]),
            row[: len(entry["tokens"])].astype(float),
        )
        for entry, row in zip(index["survey"], arrays["survey"], strict=True)
    ]


def survey_scores() -> list[tuple[str, int, int, int]]:
    """For all the survey's sentences and for each kind: how many, and how many the head and the rule get right."""
    kinds = {tr("All kinds"): survey()}
    for trial in survey():
        kinds.setdefault(trial.kind, []).append(trial)
    return [
        (
            kind,
            len(trials),
            sum(t.head_is_right for t in trials),
            sum(t.rule_is_right for t in trials),
        )
        for kind, trials in kinds.items()
    ]
