"""GPT-2's weights and vocabulary, from the published files."""

import json
from functools import lru_cache
from pathlib import Path

from ...formula import Array
from .. import download, source
from .bpe import Vocabulary
from .model import LAYERS, WORDS, Weights


@lru_cache(maxsize=1)
def vocabulary_in(path: Path) -> Vocabulary:
    try:
        published = json.loads(path.read_bytes())["model"]["vocab"]
        if len(published) != WORDS:
            raise ValueError(f"{len(published)} ≠ {WORDS}")
        return Vocabulary(published)
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise source.unreadable(path, error) from error


@lru_cache(maxsize=1)
def weights_in(path: Path) -> Weights:
    weights: dict[str, Array] = {}
    for prefix in ("wte.", "wpe.", "ln_f.", *(f"h.{layer}." for layer in range(LAYERS))):
        group = source.GPT.tensors(path, prefix, but=f"{prefix}attn.bias")  # a stored mask
        weights |= {prefix + name: tensor for name, tensor in group.items()}
    return weights | {"wte.mean": weights["wte.weight"].mean(axis=0)}


class OnDisk(download.OnDisk):
    """GPT-2's files, and what they hold. In a browser, packed.py's InBrowser stands in for this."""

    def __init__(self, folder: source.Folder) -> None:
        super().__init__(source.GPT, folder)

    def vocabulary(self) -> Vocabulary:
        return vocabulary_in(source.GPT.fetch(source.TOKENIZER, self.folder))

    def weights(self) -> Weights:
        return weights_in(source.GPT.fetch(source.WEIGHTS, self.folder))
