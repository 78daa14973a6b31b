"""What may not show in the English edition."""

import re


def japanese_in(text):
    """Each run of Japanese letters or punctuation, except the book's title."""
    rest = text.replace("『ゼロから理解するTransformer』", "")
    return re.findall("[\u3000-\u9fff\uff00-\uffef]+", rest)
