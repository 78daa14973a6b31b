"""Rebuild helpers/realmodel/gpt/edits.json from GPT-2: `python -m tools.make_edits_extract`."""

import json
from typing import Any

import numpy as np

import helpers
from helpers.realmodel.gpt import model
from helpers.realmodel.gpt.edits import EDITS, HEAD, LENGTH, PATH, PROMPTS, Written, source_of
from helpers.realmodel.gpt.own import OwnAttention
from helpers.realmodel.gpt.weights import OnDisk
from helpers.realmodel.gpt.writing import Writing


def function_of(edit: str) -> Any:
    variables = {"np": np, "softmax": helpers.softmax}
    exec(source_of(edit), variables)
    return variables["my_attention"]


def written(edit: str, prompt: str) -> Written:
    supply = OnDisk(None)
    ((favourite, _),) = helpers.gpt(prompt, extract=False).top(1)
    writing = Writing(supply, supply.vocabulary().ids(prompt), own=OwnAttention(function_of(edit)))
    writing.write(LENGTH)
    return Written(float(f"{writing.chance_of(favourite):.4g}"), writing.tokens)


def head() -> Any:
    supply, (layer, place) = OnDisk(None), HEAD
    done = list(model.layers(supply.weights(), supply.vocabulary().ids(PROMPTS[0])))[layer]
    return np.array([done.Q, done.K, done.V, done.Z], float)[:, place].round(4).tolist()


if __name__ == "__main__":
    results = {prompt: {edit: written(edit, prompt) for edit in EDITS} for prompt in PROMPTS}
    text = json.dumps({"written": results, "head": head()}, separators=(",", ":"))
    PATH.write_bytes(f"{text}\n".encode())
