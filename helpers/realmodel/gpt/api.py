"""From a prompt to its tokens, all 144 heads, and the next word."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from ...files.disk import as_path
from ...formula import Array, softmax
from ...language import tr, user_error
from ...maths.checked.inputs import as_list, as_switch, as_whole
from .. import source
from ..api import checked_string, too_long
from ..result import MOST_TOKENS
from . import model
from .extract import Off, attention_weights, has, lookup
from .forecast import TOP
from .own import OwnAttention
from .weights import OnDisk

_AT_LEAST_ONE_TOKEN = re.compile(r"\S+")


@dataclass(frozen=True, eq=False, repr=False)
class NextWord:
    tokens: list[str]
    _weights: Callable[[], Array]
    _ranked: Sequence[int]
    _chances: Array
    _text: Callable[[int], str]
    _written: Callable[[int], list[str]]  # called only when needed, since it may download the model

    @cached_property
    def A(self) -> Array:
        """The attention weights, indexed [layer, head, query, key], all from 0."""
        return self._weights()

    def continuation(self, count: int) -> str:
        """The likeliest token, `count` times over."""
        total = len(self.tokens) + as_whole(count, "count", 0)
        if total > MOST_TOKENS:
            raise too_long(tr("{count:,} tokens", count=total))
        return "".join(self._written(count))

    def top(self, k: int = 5) -> list[tuple[str, float]]:
        """The k likeliest next tokens, each with its probability."""
        if as_whole(k, "k", 0, model.WORDS) > len(self._ranked):
            raise user_error(
                "The built-in results have only the top {top} words. For more, use gpt(text, extract=False), which needs the model.",
                top=TOP,
            )
        pairs = zip(self._ranked[:k], self._chances.tolist(), strict=False)
        return [(self._text(word), chance) for word, chance in pairs]

    def __repr__(self) -> str:
        return f"NextWord({''.join(self.tokens)!r} → {self.top(1)[0][0]!r})"


def checked_head(pair: object) -> model.Head:
    match as_list(pair, tr("Head"), "(9, 6)"):
        case [layer, head]:
            return (
                as_whole(layer, tr("Layer"), 0, model.LAYERS - 1),
                as_whole(head, tr("Head"), 0, model.HEADS - 1),
            )
    raise user_error(
        "The head is {pair!r:.40}, but must be a layer and a head, such as (9, 6).", pair=pair
    )


def checked_off(off: object) -> Off:
    pairs = off if isinstance(off, set | frozenset) else as_list(off, "off", "[(9, 6), (10, 0)]")
    return tuple(sorted(set(map(checked_head, pairs))))


def written(
    text: str, off: Off, folder: source.Folder, own: OwnAttention | None, count: int
) -> list[str]:
    """The likeliest token after the text, `count` times over."""
    vocabulary, weights = OnDisk(folder).vocabulary(), OnDisk(folder).weights()
    ids, known = list(vocabulary.ids(text)), [model.NOTHING] * model.LAYERS
    for _ in range(count):
        done = list(model.layers(weights, ids, off, known, own))
        ids.append(int(model.logits(weights, done[-1]).argmax()))
        known = known if own else done  # a reader's function may let a token see those after it
    return vocabulary.pieces(ids[len(ids) - count :])


def _weights(done: Sequence[model.Layer], own: OwnAttention | None) -> Array:
    def of(number: int, layer: model.Layer) -> object:
        if not own:
            return model.attention(layer.Q, layer.K, layer.V)[1]
        heads = enumerate(zip(layer.Q, layer.K, layer.V, strict=True))
        return [own.weights((number, head), *inputs) for head, inputs in heads]

    return np.array([of(number, layer) for number, layer in enumerate(done)])


def _from_extract(text: str, off: Off) -> NextWord:
    found = lookup(text, off)
    return NextWord(
        list(found.tokens),
        partial(attention_weights, text, off),
        found.ranked[:TOP],
        np.sort(found.chances())[::-1],
        found.text,
        partial(written, text, off, None, None),
    )


def _from_model(text: str, off: Off, folder: source.Folder, own: OwnAttention | None) -> NextWord:
    if len(_AT_LEAST_ONE_TOKEN.findall(text)) > MOST_TOKENS:  # before any download
        raise too_long(tr("{count:,} characters", count=len(text)))
    vocabulary = OnDisk(folder).vocabulary()
    ids = vocabulary.ids(text)
    if len(ids) > MOST_TOKENS:
        raise too_long(tr("{count:,} tokens", count=len(ids)))
    weights = OnDisk(folder).weights()
    done = list(model.layers(weights, ids, off, own=own))
    chances = softmax(model.logits(weights, done[-1]).astype(float))
    ranked = np.argsort(-chances, kind="stable")
    return NextWord(
        [vocabulary.text(token) for token in ids],
        partial(_weights, done, own),
        ranked.tolist(),
        chances[ranked],
        vocabulary.text,
        partial(written, text, off, folder, own),
    )


def gpt(
    text: str,
    *,
    attention: Callable[..., object] | None = None,
    off: object = (),
    folder: source.Folder = None,
    extract: bool = True,
) -> NextWord:
    """GPT-2 on `text`, with the heads in `off`, each a (layer, head), contributing zeros.

    `attention(Q, K, V)` takes the place of every head's attention, its mask included.
    What is shipped is answered from the extract, unless `extract` is False or a `folder` with the
    model is given. Anything else downloads the model (548 MB) once.
    """
    folder = None if folder is None else as_path(folder, "folder")
    text = checked_string(text)
    heads = checked_off(off)
    own = None if attention is None else OwnAttention(attention)
    if as_switch(extract, "extract") and not (folder or own) and has(text, heads):
        return _from_extract(text, heads)
    return _from_model(text, heads, folder, own)
