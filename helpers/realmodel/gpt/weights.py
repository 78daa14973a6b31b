"""GPT-2's weights and vocabulary, from the published files."""

import json
from functools import lru_cache
from pathlib import Path

import numpy as np

from .. import download, source
from ..tensors import Tensors, tensors_in
from .bpe import Vocabulary
from .model import LAYERS, WORDS, Weights

_LAYER_PARTS = ("ln_1", "attn.c_attn", "attn.c_proj", "ln_2", "mlp.c_fc", "mlp.c_proj")


@lru_cache(maxsize=1)
def vocabulary_in(path: Path) -> Vocabulary:
    try:
        published = json.loads(path.read_bytes())["model"]["vocab"]
        if len(published) != WORDS:
            raise ValueError(f"{len(published)} ≠ {WORDS}")
        return Vocabulary(published)
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise source.UnreadableError(error) from error


@lru_cache(maxsize=1)
def _weights(file: Tensors) -> Weights:
    file.require_shape("wte.weight", (WORDS, 768))
    weights = {name: file.read(name) for name in ("wte.weight", "wpe.weight")}
    # GPT-2 scores the next word with the embeddings themselves. A file may hold them twice.
    output = "lm_head.weight"
    if output in file.entries and not np.array_equal(file.read(output), weights["wte.weight"]):
        raise source.UnreadableError(f"{output} ≠ wte.weight")
    parts = (f"h.{layer}.{part}" for layer in range(LAYERS) for part in _LAYER_PARTS)
    weights |= file.read_parts("", ("ln_f", *parts))
    return weights | {"wte.mean": weights["wte.weight"].mean(axis=0)}


class OnDisk(download.OnDisk):
    """GPT-2's files, and what they hold. In a browser, packed.py's InBrowser stands in for this."""

    def __init__(self, folder: source.Folder) -> None:
        super().__init__(source.GPT, folder)

    def vocabulary(self) -> Vocabulary:
        with source.GPT.reading(source.TOKENIZER, self.folder) as path:
            return vocabulary_in(path)

    def weights(self) -> Weights:
        with source.GPT.reading(source.WEIGHTS, self.folder) as path:
            return _weights(tensors_in(path))
