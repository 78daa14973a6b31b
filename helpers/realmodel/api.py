"""From a sentence to its tokens and all 144 heads."""

import re
import unicodedata
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from ..files.disk import as_path
from ..language import N_, tr, user_error
from ..maths.checked.inputs import as_switch
from . import bert, source
from .extract import lookup, place_of
from .libraries import importing
from .result import HEADS, LAYERS, MOST_TOKENS, RealAttention
from .tensors import tensors_in

_MOST_CHARACTERS = 5000  # about twice what 512 tokens of English take
_EMPTY = N_("The sentence is empty. It needs at least one character.")
_AT_LEAST_ONE_TOKEN = re.compile(r"[一-鿿、。]|[A-Za-z0-9ぁ-ゖァ-ヺ][^一-鿿、。\s]*")


def too_long(count: str) -> ValueError:
    return user_error(
        "The sentence is too long ({count}). This model reads up to {most_tokens} tokens.",
        count=count,
        most_tokens=MOST_TOKENS,
    )


def checked_string(text: object, most_characters: int = _MOST_CHARACTERS) -> str:
    if not isinstance(text, str):
        raise user_error(
            "The sentence is {text!r:.40}, but must be a string, such as 'The cat found a fish.'",
            text=text,
        )
    if not text.strip():
        raise user_error(_EMPTY)
    if len(text) > most_characters:
        raise user_error(
            "It is too long (the limit is {most_characters:,} characters).",
            most_characters=most_characters,
        )
    if re.search("[\ud800-\udfff]", text):
        raise user_error("Part of the sentence is garbled. Please type it again.")
    return text


def checked_text(given: object, folder: source.Folder) -> str:
    """Refuses what can be refused before any download."""
    text = checked_string(given)
    # The tokenizer gives the exact count, but is not worth a download for a text that is too long.
    surely_long = len(_AT_LEAST_ONE_TOKEN.findall(text)) + 2 > MOST_TOKENS
    if surely_long and not source.BERT.local(source.TOKENIZER, folder):
        raise too_long(tr("{count:,} characters", count=len(text)))
    return unicodedata.normalize("NFC", text.strip())  # a Mac may write が as か and ゛


@lru_cache(maxsize=1)
def _tokenizer(path: Path) -> Any:
    with importing():
        from tokenizers import Tokenizer

    try:
        tokenizer = Tokenizer.from_str(path.read_text(encoding="utf-8"))
    except Exception as error:  # tokenizers raises a bare Exception
        raise source.UnreadableError(error) from error
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True  # a typed "[SEP]" is text
    return tokenizer


def tokenized(text: str, folder: source.Folder) -> Any:
    with source.BERT.reading(source.TOKENIZER, folder) as path:
        encoding = _tokenizer(path).encode(text)
    if len(encoding.ids) > MOST_TOKENS:
        raise too_long(tr("{count:,} tokens", count=len(encoding.ids)))
    if len(encoding.ids) <= 2:
        raise user_error(_EMPTY)
    return encoding


def real_attention(
    text: str, *, folder: source.Folder = None, extract: bool = True
) -> RealAttention:
    """Multilingual BERT's tokens and attention weights for `text`.

    A shipped sentence is answered from the float16 extract, unless `extract` is False or a
    `folder` with the model is given. Any other downloads the model (714 MB) once.
    """
    folder = None if folder is None else as_path(folder, "folder")
    text = checked_text(text, folder)
    if as_switch(extract, "extract") and folder is None and (place := place_of(text)):
        return lookup(*place)
    encoding = tokenized(text, folder)
    size = (LAYERS, HEADS, len(encoding.ids), len(encoding.ids))
    A, S = np.empty(size, np.float32), np.empty(size, np.float16)
    vectors = {}
    with source.BERT.reading(source.WEIGHTS, folder) as path:
        for layer, steps in enumerate(bert.layers(tensors_in(path), encoding.ids)):
            A[layer], S[layer] = steps.A, steps.S
            for head, qkv in enumerate(np.stack([steps.Q, steps.K, steps.V], axis=1)):
                vectors[layer, head] = qkv
    pieces = zip(encoding.tokens, encoding.offsets, strict=True)
    unknown = [text[start:end] for token, (start, end) in pieces if token == "[UNK]"]
    return RealAttention(encoding.tokens, A, S, unknown, vectors)
