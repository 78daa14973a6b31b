"""A lab's runs of GPT-2: shipped, remembered, or computed a layer at a time from the last one."""

import sys
from collections.abc import Collection, Generator, Sequence
from contextlib import suppress
from typing import NamedTuple

from ...language import user_error
from .. import source
from . import extract, model
from .forecast import Forecast, forecast
from .own import LooksAheadError, OwnAttention
from .packed import InBrowser
from .weights import OnDisk

MOST_TOKENS = 64
_REMEMBERED = 200


class Request(NamedTuple):
    text: str
    added: tuple[int, ...]  # tokens after the text, which may hold only part of a character
    off: extract.Off


def unaffected_layers(
    done: Sequence[model.Layer], switched: Collection[model.Head]
) -> list[model.Layer]:
    """What is still known after these heads are switched on or off: the layers under the lowest."""
    lowest, _ = min(switched, default=(model.LAYERS, 0))
    return [layer if number < lowest else model.NOTHING for number, layer in enumerate(done)]


def supply_here(folder: source.Folder) -> InBrowser | OnDisk:
    return InBrowser() if sys.platform == "emscripten" else OnDisk(folder)


class Runner:
    def __init__(self, folder: source.Folder, own: OwnAttention | None = None) -> None:
        self.supply = supply_here(folder)
        self.own = own
        self._known: dict[Request, Forecast] = {}
        self._last_ids: tuple[int, ...] = ()
        self._last_off: extract.Off = ()
        self.last_layers = [model.NOTHING] * model.LAYERS

    def known(self, request: Request) -> Forecast | None:
        text, added, off = request
        if request not in self._known and not (added or self.own) and extract.has(text, off):
            self._known[request] = extract.lookup(text, off)
        return self._known.get(request)

    def ids(self, request: Request) -> tuple[int, ...]:
        ids = self.supply.vocabulary().ids(request.text) + request.added
        if len(ids) > MOST_TOKENS:
            raise user_error(
                "The prompt is too long ({count} tokens). This lab takes up to {most}.",
                count=len(ids),
                most=MOST_TOKENS,
            )
        return ids

    def _reusable(self, ids: tuple[int, ...], off: extract.Off) -> list[model.Layer]:
        """What need not be computed again from the last run: the tokens before the first that
        differs, in the layers below the first head that was switched."""
        pairs = enumerate(zip(ids, self._last_ids, strict=False))
        same = next((place for place, (new, old) in pairs if new != old), len(ids))
        if self.own:  # its earlier rows are checked on the way
            same = min(same, len(ids) - 1)
        layers = unaffected_layers(self.last_layers, set(off) ^ set(self._last_off))
        return [model.Layer(*(part[..., :same, :] for part in layer)) for layer in layers]

    def run(self, request: Request, asked: Collection[int]) -> Generator[float, None, Forecast]:
        """Yields its progress. The forecast that it returns is then known, and explains the words `asked` for."""
        ids = self.ids(request)
        weights = self.supply.weights()
        for known in (self._reusable(ids, request.off), [model.NOTHING] * model.LAYERS):
            done = []
            with suppress(LooksAheadError):  # then it starts again, with nothing known
                for layer in model.layers(weights, ids, request.off, known, self.own):
                    done.append(layer)
                    yield len(done) / (model.LAYERS + 1)
                break
        self._last_ids, self._last_off, self.last_layers = (ids, request.off, done)
        self._known = dict(list(self._known.items())[-_REMEMBERED:])
        self._known[request] = forecast(weights, self.supply.vocabulary(), ids, done, asked)
        return self._known[request]
