"""The GPT-2 lab's state, and the model that answers it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain

from ...formula import softmax
from ...realmodel import source
from ...realmodel.api import checked_string
from ...realmodel.gpt.extract import FISH, Off
from ...realmodel.gpt.forecast import BARS, Forecast
from ...realmodel.gpt.model import HEADS, Head
from ...realmodel.gpt.runner import Request, Runner
from .sheet import Focus

_MOST_CHARACTERS = 1000


@dataclass(frozen=True)
class Prompt:
    text: str
    off: Off = ()  # the heads that are switched off
    added: tuple[int, ...] = ()  # the tokens that the reader has appended
    temperature: float = 1
    # These three say where the reader looks. A link keeps them, but they are left out of
    # comparisons, so changing one is neither a move on a card nor a step to undo.
    word: int | None = field(default=None, compare=False)  # None: the intact model's favourite
    head: Head | None = field(default=None, compare=False)  # None: the one that pushes it most
    following: bool = field(default=False, compare=False)  # whether the headline is about that head


def checked_text(given: object) -> str:
    return checked_string(given, _MOST_CHARACTERS).strip()


class Gpt:
    """GPT-2 as a `SlowModel`. The intact model is the one with no head switched off."""

    def __init__(self, folder: source.Folder) -> None:
        self._runner = Runner(folder)
        self.supply = self._runner.supply

    def request(self, prompt: Prompt) -> Request:
        return Request(prompt.text, prompt.added, prompt.off)

    def _forecast(self, prompt: Prompt) -> Forecast | None:
        return self._runner.known(self.request(prompt))

    def is_computed(self, prompt: Prompt) -> bool:
        return self._forecast(prompt) is not None

    def compute(self, prompt: Prompt) -> Iterator[float]:
        self._runner.ids(self.request(prompt))  # refuses a long prompt now, not at the first tick
        whole = replace(prompt, off=())
        # A link or a reload can bring a text whose heads are off before it has ever been run.
        if prompt.off and not prompt.added and not self.is_computed(whole):
            both = chain(self._run(whole), (1 + done for done in self._run(prompt)))
            return (done / 2 for done in both)
        return self._run(prompt)

    def _run(self, prompt: Prompt) -> Iterator[float]:
        intact = self._forecast(replace(prompt, off=()))
        words = intact.ranked[:BARS] if intact else []  # to compare their chances before and after
        if prompt.word is not None:
            words = [*words, prompt.word]
        yield from self._runner.run(self.request(prompt), words)

    def viewed_like(self, prompt: Prompt, other: Prompt) -> Prompt:
        return replace(
            prompt, temperature=other.temperature, head=other.head, following=other.following
        )

    def focus(self, prompt: Prompt) -> Focus:
        # Opening a link draws its prompt once before `Computing` holds it back. Nobody sees that
        # drawing, so a shipped forecast stands in for one that has not been computed.
        forecast = self._forecast(prompt) or self._forecast(Prompt(FISH))
        assert forecast
        intact = self._forecast(replace(prompt, off=())) or forecast
        candidates = (prompt.word, intact.ranked[0], forecast.ranked[0])
        word = next(word for word in candidates if word is not None and forecast.explains(word))
        pushes = (intact if intact.explains(word) else forecast).pushing(word)
        return Focus(
            forecast,
            intact=None if intact is forecast else intact,
            off=prompt.off,
            temperature=prompt.temperature,
            word=word,
            head=prompt.head or divmod(int(pushes.argmax()), HEADS),
            following=prompt.following,
        )

    def chance(self, prompt: Prompt) -> float:
        """The chance of the word that the intact model likes best."""
        focus = self.focus(replace(prompt, word=None))
        return focus.forecast.chance(focus.word, prompt.temperature)

    def weight_on_previous(self, prompt: Prompt) -> float:
        """The chosen head's weight on the word before the last."""
        focus = self.focus(prompt)
        return float(softmax(focus.forecast.S[focus.head])[-2])
