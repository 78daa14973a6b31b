"""From a file's bytes, or from what was pasted, to plain lines of text."""

import re

from ..language import user_error
from .disk import MOST_BYTES

_ENCODINGS = ("utf-8", "utf-8-sig", "cp932", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_NO_TEXT = re.compile("[\0-\x08\x0e-\x1f\x80-\x9f\ud800-\udfff\uf8f0-\uf8f3\ufffd]")


def _decoded(content: bytes) -> str:
    import chardet  # here, since a lab may never open a file

    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise user_error(
            "A spreadsheet workbook cannot be read. Save it as CSV, or copy the table and paste it into the lab."
        )
    found = chardet.detect(
        content, max_bytes=MOST_BYTES, include_encodings=_ENCODINGS, no_match_encoding="cp932"
    )
    if found["encoding"] is None:
        raise user_error("This is not a text file. Save it as CSV in UTF-8.")
    return content.decode(found["encoding"], "replace")


def as_text(content: bytes | str) -> str:
    """With \\n for every kind of line end."""
    if len(content) > MOST_BYTES:
        raise user_error("It is too large. The limit is 1 MB.")
    text = content if isinstance(content, str) else _decoded(content)
    text = re.sub("\r+\n?", lambda ends: "\n" * (ends[0].count("\n") or len(ends[0])), text)
    text = text.removeprefix("\ufeff").rstrip("\x1a")
    if odd := _NO_TEXT.search(text):
        line = text.count("\n", 0, odd.start()) + 1
        raise user_error(
            "Line {line} cannot be read as text. Save the file again as CSV in UTF-8.",
            line=line,
        )
    return text
