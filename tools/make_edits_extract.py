"""Rebuild helpers/realmodel/gpt/edits.json from GPT-2: `python -m tools.make_edits_extract`."""

import json
from typing import Any

import numpy as np

import helpers
from helpers.realmodel.gpt import api, model
from helpers.realmodel.gpt.edits import EDITS, HEAD, LENGTH, PATH, PROMPTS, Written, function_of
from helpers.realmodel.gpt.own import OwnAttention
from helpers.realmodel.gpt.weights import OnDisk


def written(edit: str, prompt: str) -> Written:
    ((favourite, _),) = helpers.gpt(prompt, extract=False).top(1)
    function = function_of(edit)
    chances = dict(helpers.gpt(prompt, attention=function).top(model.WORDS))
    rival = next(word for word in chances if word != favourite)
    tokens = api.written(prompt, (), None, OwnAttention(function), LENGTH)
    return Written(float(f"{chances[favourite]:.4g}"), tokens, (rival, round(chances[rival], 4)))


def head() -> Any:
    supply, (layer, place) = OnDisk(None), HEAD
    done = list(model.layers(supply.weights(), supply.vocabulary().ids(PROMPTS[0])))[layer]
    return np.array([done.Q, done.K, done.V, done.Z], float)[:, place].round(4).tolist()


if __name__ == "__main__":
    results = {prompt: {edit: written(edit, prompt) for edit in EDITS} for prompt in PROMPTS}
    text = json.dumps({"written": results, "head": head()}, separators=(",", ":"))
    PATH.write_bytes(f"{text}\n".encode())
