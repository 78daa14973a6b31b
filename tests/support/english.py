"""What may not show in the English edition."""

import re


def japanese_in(text):
    """Letters and punctuation, anywhere but in the book's title."""
    rest = text.replace("『ゼロから理解するTransformer』", "")
    return re.findall("[\u3000-\u9fff\uff00-\uffef]+", rest)
