"""BERT, as the lab asks it for sentences."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ...realmodel import real_attention, sentences, source
from ...realmodel.download import OnDisk
from ...realmodel.result import RealAttention
from .sheet import Selection, token_names

_PRONOUN = re.compile("それ|^it$")
_KEPT = 2  # results at a time, since that of a long sentence takes hundreds of megabytes


class Bert:
    """BERT as a `SlowModel`."""

    def __init__(self, folder: source.Folder) -> None:
        self.supply = OnDisk(source.BERT, folder)
        self._shipped: dict[str, RealAttention] = {}
        self._typed: dict[str, RealAttention] = {}  # the one that was used last comes last

    def result(self, text: str) -> RealAttention:
        if text in self._typed:
            self._typed[text] = self._typed.pop(text)
            return self._typed[text]
        if text not in self._shipped:
            self._shipped[text] = real_attention(text)
        return self._shipped[text]

    def request(self, selection: Selection) -> str:
        return selection.text

    def is_computed(self, selection: Selection) -> bool:
        return selection.text in self._typed or selection.text in sentences()

    def compute(self, selection: Selection) -> Iterator[float]:
        self._typed[selection.text] = real_attention(selection.text, folder=self.supply.folder)
        self._typed = dict(list(self._typed.items())[-_KEPT:])
        yield 1

    def viewed_like(self, selection: Selection, other: Selection) -> Selection:
        if selection.token < 0:
            return self.pronoun_of(selection.text, other.layer, other.head)
        return replace(selection, layer=other.layer, head=other.head)

    def pronoun_of(self, text: str, layer: int, head: int) -> Selection:
        """The sentence's それ or it (or else its first word), and what that looks at most."""
        result = self.result(text)
        token = next((i for i, name in enumerate(result.tokens) if _PRONOUN.search(name)), 1)
        target = int(result.A[layer, head, token].argmax())
        return Selection(text, layer, head, token, target, (token, target))

    def tokens(self, selection: Selection) -> dict[int, str]:
        names = token_names(self.result(selection.text).tokens)
        return {i: f"{i + 1} {name}" for i, name in enumerate(names)}
