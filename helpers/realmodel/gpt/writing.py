"""GPT-2 writes on: it appends its likeliest token, again and again."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from ...formula import Array, softmax
from . import model
from .packed import InBrowser
from .weights import OnDisk


@dataclass(eq=False)
class Writing:
    supply: OnDisk | InBrowser
    prompt: Sequence[int]
    off: Collection[model.Head] = ()
    own: model.Attention | None = None
    added: list[int] = field(default_factory=list)
    _known: Sequence[model.Layer] = (model.NOTHING,) * model.LAYERS
    _first_chances: Array | None = None

    def next_token(self) -> Iterator[float]:
        """Appends one token, and yields the share of the work that is done."""
        weights, ids = self.supply.weights(), [*self.prompt, *self.added]
        done = []
        for layer in model.layers(weights, ids, self.off, self._known, self.own):
            done.append(layer)
            yield len(done) / (model.LAYERS + 1)
        logits = model.logits(weights, done[-1]).astype(float)
        if not self.added:
            self._first_chances = softmax(logits)
        # A reader's function may let a token see those after it, so its rows cannot be kept.
        if not self.own:
            self._known = done
        self.added.append(int(logits.argmax()))

    def write(self, count: int) -> None:
        while len(self.added) < count:
            list(self.next_token())

    @property
    def tokens(self) -> list[str]:
        return [self.supply.vocabulary().text(token) for token in self.added]

    def chance_of(self, text: str) -> float:
        """The chance that this token had of being the first."""
        assert self._first_chances is not None
        return float(self._first_chances[self.supply.vocabulary().ids(text)[0]])
