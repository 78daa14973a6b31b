"""The writer lab's state, and GPT-2 with the reader's function, which answers it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ...formula import Array
from ...realmodel.gpt.edits import HEAD, gpt_head
from ...realmodel.gpt.extract import FISH
from ...realmodel.gpt.forecast import TOP, Forecast
from ...realmodel.gpt.own import OwnAttention
from ...realmodel.gpt.runner import Request, Runner


@dataclass(frozen=True)
class Page:
    prompt: str = FISH
    added: tuple[int, ...] | None = None  # the tokens after it, or None until GPT-2 is asked
    temperature: float = 0.8
    layer: int = 4  # this head looks around the text, where most rest on the first word
    head: int = 3
    word: int = 0  # the one whose arcs are drawn, counted back from the last

    def with_token(self, token: int) -> "Page":
        return replace(self, added=(*(self.added or ()), token))


class OwnGpt:
    """A `SlowModel` that holds one text's results: `mine` by the reader's function, and the `real`."""

    mine: Forecast
    real: Forecast

    def __init__(self, attention: OwnAttention) -> None:
        self._attention, self._own, self._built_in = (
            attention,
            Runner(None, attention),
            Runner(None),
        )
        self.supply = self._own.supply
        self.has_failed = False
        self._computed: Request | None = None

    def try_out(self) -> None:
        """Refuses a function that cannot work, before any download."""
        Q, K, V, _ = gpt_head()
        for count in (len(Q), 5):
            self._attention.output(HEAD, Q[:count], K[:count], V[:count])

    def request(self, page: Page) -> Request | None:
        return None if page.added is None else Request(page.prompt, page.added, ())

    def is_computed(self, page: Page) -> bool:
        return self.request(page) in (None, self._computed)

    def compute(self, page: Page) -> Iterator[float]:
        request = Request(page.prompt, page.added or (), ())
        self._own.ids(request)  # refuses a long prompt now, not at the first tick
        return self._run(request)

    def _run(self, request: Request) -> Iterator[float]:
        real = yield from self._built_in.run(request, ())
        try:
            self.mine = yield from self._own.run(request, real.words)
        except ValueError:
            self.has_failed = True
            raise
        self.real, self._computed = real, request

    def viewed_like(self, page: Page, other: Page) -> Page:
        return replace(other, prompt=page.prompt, added=page.added, word=page.word)

    @property
    def agrees(self) -> bool:
        """Whether the reader's function gives the real model's likeliest words their chances."""
        chances = [self.mine.chance(word) for word in self.real.words]
        return not self.has_failed and np.allclose(chances, self.real.chances(), 0.005, 1e-5)

    def pieces(self, page: Page) -> list[str]:
        vocabulary = self.supply.vocabulary()
        return vocabulary.pieces(vocabulary.ids(page.prompt) + (page.added or ()))

    def weights(self, page: Page) -> Array:
        Q, K, V = (part[page.head] for part in self._own.last_layers[page.layer][:3])
        return self._attention.weights((page.layer, page.head), Q, K, V)

    def drawn_word(self, page: Page) -> int:
        """One of the ten likeliest, at random by their chances."""
        words = self.mine.ranked[:TOP]
        chances = np.array([self.mine.chance(word, page.temperature) for word in words])
        return int(np.random.default_rng().choice(words, p=chances / chances.sum()))
