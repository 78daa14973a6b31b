"""Python's time for one slider move, from the event to the markup, as the example grows."""

import time

import numpy as np

from helpers.labkit.model import Model
from helpers.labs.registry import spec_of

from .spread import spread

ROUNDS, MOVES = 20, 30
TOKENS = "猫 は 魚 を 見つけた 。 それ を 食べた 。 おいしかった よ"


def main() -> None:
    rng = np.random.default_rng(0)
    largest: dict[str, object] = {name: rng.normal(size=(8, 8)) for name in ("W_Q", "W_K", "W_V")}
    largest |= {"tokens": TOKENS.split(), "X": rng.normal(size=(12, 8))}
    models = {
        f"{name}, {view}": Model(spec_of("worked", view=view, **example))
        for name, example in (("the book's 3×4", {}), ("12×8", largest))
        for view in ("tables", "picture")
    }
    times: dict[str, list[float]] = {name: [] for name in models}
    for _ in range(ROUNDS):
        for name, model in models.items():
            for step in range(MOVES):
                start = time.perf_counter()
                model.handle({"type": "move", "control": "W_Q:0:1", "value": step / 10})
                times[name].append(1000 * (time.perf_counter() - start))
    medians = {name: float(np.median(values)) for name, values in times.items()}
    print(f"{'':22} {'ms':22} × the first")
    for name, median in medians.items():
        print(f"{name:22} {spread(times[name]):22} {median / next(iter(medians.values())):13.1f}")


if __name__ == "__main__":
    main()
