"""The chapter's symbols with real subscripts. Messages write them as code does: W_Q, d_k."""

import re
from collections.abc import Collection

SYMBOL = re.compile(r"(?<![A-Za-z0-9_])(W_[QKVO]2?|d_(?:k|v|model))(?![A-Za-z0-9_])")
_KEPT = "code|pre|samp|textarea|script|style|title|desc"  # elements whose text stays as it is
# An element that needs its own treatment, or else a symbol that is not inside a tag.
_FOUND = re.compile(
    rf"<(?P<tag>{_KEPT}|option|text)\b.*?</(?P=tag)>|{SYMBOL.pattern}(?![^<>]*>)", re.DOTALL
)
_BETWEEN_TAGS = re.compile(r"(?<=>)[^<]+")


def _in_html(symbol: str) -> str:
    """The underscore stays, unseen, so that a copied symbol is spelt as in the code."""
    letter, below = symbol.split("_")
    return f'{letter}<span style="font-size:0">_</span><sub style="line-height:0">{below}</sub>'


def _in_svg(text: str, words: Collection[str]) -> str:
    """Firefox has no baseline-shift, so the text steps down for a subscript, and up again after it."""
    markup, *rest = SYMBOL.split(text)
    for symbol, after in zip(rest[::2], rest[1::2], strict=True):
        letter, below = symbol.split("_")
        lowered = (
            f'{letter}<tspan font-size="0">_</tspan>'
            f'<tspan dy="4"><tspan class="ac-sub" font-size="80%">{below}</tspan></tspan>'
            f'<tspan dy="-4">{after or " "}</tspan>'
        )
        markup += symbol + after if symbol in words else lowered
    return markup


def typeset(markup: str, words: Collection[str] = ()) -> str:
    """HTML or SVG with its symbols set. Attributes, code and the reader's own `words` are left alone."""

    def replacement(found: re.Match[str]) -> str:
        text, tag = found[0], found["tag"]
        if "_" not in text or text in words:
            return text
        if tag == "text":
            return _BETWEEN_TAGS.sub(lambda run: _in_svg(run[0], words), text)
        if tag == "option" and "d_k" not in words:  # it cannot hold markup, and Unicode has no Q
            return SYMBOL.sub(lambda symbol: symbol[0].replace("_k", "ₖ"), text)
        return text if tag else _in_html(text)

    return _FOUND.sub(replacement, markup)
