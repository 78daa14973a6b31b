"""What a reader's own function costs in GPT-2, and what the KV cache saves."""

import time
from collections.abc import Callable

import numpy as np

from helpers import gpt
from helpers.labkit.model import Model
from helpers.labs.registry import spec_of
from helpers.realmodel.gpt.edits import function_of
from helpers.realmodel.gpt.extract import FISH

TOKENS = 20


def ratio(first: Callable[[], object], second: Callable[[], object], rounds: int) -> float:
    """Of the median times. The two take turns, so that a busy machine slows both alike."""

    def seconds(call: Callable[[], object]) -> float:
        start = time.perf_counter()
        call()
        return time.perf_counter() - start

    times = np.median([[seconds(first), seconds(second)] for _ in range(rounds)], axis=0)
    return float(times[0] / times[1])


def without_cache() -> None:
    text = FISH
    for _ in range(TOKENS):
        text += gpt(text, extract=False).top(1)[0][0]


def writing_seconds() -> float:
    """The lab's Write, from the cat prompt to its 40th token, with the pauses that a page makes."""
    lab, start = Model(spec_of("writer", function_of("right"))), time.perf_counter()
    lab.handle({"type": "write"})
    while ticker := lab.snapshot.ticker:
        time.sleep((ticker.pause(lab.snapshot) or 0) / 1000)
        lab.handle({"type": "tick", "value": lab.snapshot.view.ticks})
    return time.perf_counter() - start


def main() -> None:
    right = function_of("right")
    own, built_in = gpt(FISH, attention=right), gpt(FISH, extract=False)
    chances = dict(built_in.top(50257))
    difference = max(abs(chance - chances[word]) for word, chance in own.top(100))
    one_pass = ratio(lambda: gpt(FISH, attention=right), lambda: gpt(FISH, extract=False), 21)
    cached = ratio(lambda: built_in.continuation(TOKENS), without_cache, 3)
    print(f"a pass with the reader's function / a built-in pass: {one_pass:.2f}")
    print(f"largest difference in the top 100 probabilities: {difference:.1e}")
    print(f"continuation({TOKENS}) / a whole pass for each token: {cached:.2f}")
    print(f"the lab writes 40 tokens in {writing_seconds():.1f} s")


if __name__ == "__main__":
    main()
