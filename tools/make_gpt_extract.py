"""Rebuild helpers/realmodel/extract-gpt.npz from GPT-2: `python -m tools.make_gpt_extract`."""

import json
from typing import Any

import numpy as np

from helpers.realmodel.gpt import model
from helpers.realmodel.gpt.extract import GROUPS, PATH, UNITS, shipped
from helpers.realmodel.gpt.forecast import BARS, TEMPERATURES, TOP, forecast
from helpers.realmodel.gpt.runner import unaffected_layers
from helpers.realmodel.gpt.weights import OnDisk


def _padded(values: Any, length: int) -> Any:
    return np.concatenate([values, np.zeros((length - len(values), *values.shape[1:]))])


def build() -> dict[str, Any]:
    weights, vocabulary = OnDisk(None).weights(), OnDisk(None).vocabulary()
    index: dict[str, dict[Any, Any]] = {"tokens": {}, "texts": {}, "runs": {}}
    arrays = {}
    for number, text in enumerate(GROUPS):
        ids = vocabulary.ids(text)
        runs = []
        index["runs"][text] = []
        whole = list(model.layers(weights, ids))
        intact = forecast(weights, vocabulary, ids, whole)
        index["tokens"][text] = intact.tokens
        for off in shipped(text):
            done = list(model.layers(weights, ids, off, unaffected_layers(whole, off)))
            found = forecast(weights, vocabulary, ids, done, intact.ranked[:BARS])
            index["runs"][text].append([found.words, len(found.pushes)])
            index["texts"] |= dict(zip(found.words, found.texts, strict=True))
            runs.append(
                {
                    "A": np.array(
                        [model.attention(layer.Q, layer.K, layer.V)[1] for layer in done]
                    ),
                    "S": found.S,
                    "pushes": _padded(found.pushes, 2 * BARS),
                    "logits": _padded(found.logits, BARS + TOP).astype(np.float32),
                    "totals": (found.totals - found.logits.max() / TEMPERATURES).astype(np.float16),
                }
            )
        for name in runs[0]:
            values = np.array([run[name] for run in runs])
            if name in UNITS:
                arrays[f"{name}{number}-intact"] = values[0].astype(
                    np.float32 if name == "S" else np.float16
                )
                values = ((values - values[0]) / UNITS[name]).round()
                values = values.astype(np.int8 if abs(values).max() < 128 else np.int16)
            arrays[f"{name}{number}"] = values
    return arrays | {"index": np.frombuffer(json.dumps(index).encode(), np.uint8)}


if __name__ == "__main__":
    np.savez_compressed(PATH, **build())
    print(f"{PATH.name}: {PATH.stat().st_size:,} bytes")
