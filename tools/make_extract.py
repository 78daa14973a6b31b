"""Rebuild helpers/realmodel/extract.npz from the real model: `python -m tools.make_extract`."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from helpers import real_attention
from helpers.realmodel.extract import PATH
from helpers.realmodel.result import RealAttention

SENTENCES = [
    "猫は魚を見つけた。それを食べた。",
    "魚は猫を見つけた。それを食べた。",
    "犬は骨を見つけた。それを埋めた。",
    "机に本があった。それを読んだ。",
    "母は水と新聞を買った。それを飲んだ。",
    "猫は鰯を見つけた。それを食べた。",
]
FEATURED = [(8, 2), (5, 10)]  # the antecedent head and the previous-token head


def _described(text: str, real: RealAttention) -> dict[str, Any]:
    return {"text": text, "tokens": real.tokens, "unknown": real.unknown}


def build() -> dict[str, Any]:
    index: dict[str, list[Any]] = {"featured": FEATURED, "sentences": [], "survey": []}
    arrays: dict[str, Any] = {}
    for at, text in enumerate(SENTENCES):
        real = real_attention(text, extract=False)
        index["sentences"].append(_described(text, real))
        arrays |= {
            f"A{at}": real.A,
            f"S{at}": real.S,
            f"QKV{at}": [real.qkv(*head) for head in FEATURED],
        }
    rows = []
    for line in Path(__file__).with_name("variations.tsv").read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            kind, text, antecedent = line.split("\t")
            real = real_attention(text, extract=False)
            index["survey"].append(
                _described(text, real) | {"antecedent": antecedent, "kind": kind}
            )
            rows.append(real.A[FEATURED[0]][real.tokens.index("それを")])
    arrays["survey"] = [np.pad(row, (0, max(map(len, rows)) - len(row))) for row in rows]
    packed = {name: np.asarray(values, np.float16) for name, values in arrays.items()}
    return packed | {"index": np.frombuffer(json.dumps(index).encode(), np.uint8)}


if __name__ == "__main__":
    np.savez_compressed(PATH, **build())
    print(f"{PATH.name}: {PATH.stat().st_size:,} bytes")
