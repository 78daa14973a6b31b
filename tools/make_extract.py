"""Rebuild the extracts in helpers/realmodel from the real model: `python -m tools.make_extract`."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from helpers import real_attention
from helpers.language import LANGUAGES, speaking, spoken
from helpers.realmodel.extract import path_of, sentences
from helpers.realmodel.result import RealAttention

PRONOUNS = {"ja": "それを", "en": "it"}
FEATURED = [(8, 2), (5, 10)]  # the antecedent head and the previous-token head


def _described(text: str, real: RealAttention) -> dict[str, Any]:
    return {"text": text, "tokens": real.tokens, "unknown": real.unknown}


def build() -> dict[str, Any]:
    """The extract of the current language."""
    index: dict[str, list[Any]] = {"featured": FEATURED, "sentences": [], "survey": []}
    arrays: dict[str, Any] = {}
    for number, text in enumerate(sentences()):
        real = real_attention(text, extract=False)
        index["sentences"].append(_described(text, real))
        qkv = [real.qkv(*head) for head in FEATURED]
        arrays |= {f"A{number}": real.A, f"S{number}": real.S, f"QKV{number}": qkv}
    rows = []
    variations = Path(__file__).with_name(f"variations-{spoken()}.tsv")
    for line in variations.read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            kind, text, antecedent = line.split("\t")
            real = real_attention(text, extract=False)
            pieces = real_attention(antecedent, extract=False).tokens[1:-1]
            labels = {"antecedent": antecedent, "pieces": pieces, "kind": kind}
            index["survey"].append(_described(text, real) | labels)
            rows.append(real.A[FEATURED[0]][real.tokens.index(PRONOUNS[spoken()])])
    arrays["survey"] = [np.pad(row, (0, max(map(len, rows)) - len(row))) for row in rows]
    packed = {name: np.asarray(values, np.float16) for name, values in arrays.items()}
    return packed | {"index": np.frombuffer(json.dumps(index).encode(), np.uint8)}


if __name__ == "__main__":
    for language in LANGUAGES:
        path = path_of(language)
        with speaking(language):
            np.savez_compressed(path, **build())
        print(f"{path.name}: {path.stat().st_size:,} bytes")
