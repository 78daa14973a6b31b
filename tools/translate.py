"""Bring the Japanese catalogue in line with the source, and compile it: `python -m tools.translate`.

Run it after changing a message, fill in the empty entries of messages.po, and run it again.
"""

import re
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Any

from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from helpers.book.printed import RESULTS
from helpers.language import LOCALE

ROOT = Path(__file__).resolve().parent.parent
PO = LOCALE / "ja" / "LC_MESSAGES" / "messages.po"
_SOURCES = {"python": ("helpers/**/*.py", "run.py"), "jinja2": ("helpers/site/templates/*.html",)}
_MARKERS = {
    "tr": None,
    "user_error": None,
    "N_": None,
    "pgettext": ((1, "c"), 2),
    "ngettext": (1, 2),
}
# A label of printed.toml without a word, such as "S + M" or "× v₁₁", is the same in any language.
_WORD = re.compile("[a-z]{2}")


def _in_source() -> Iterator[tuple[Any, str | None, str, list[str]]]:
    """Each message, its context, its file, and the comments that its author left for a translator."""
    for method, patterns in _SOURCES.items():
        for path in sorted(path for pattern in patterns for path in ROOT.glob(pattern)):
            found = extract_from_file(method, path, _MARKERS, ["Translators:"])
            for _, message, comments, context in found:
                yield message, context, path.relative_to(ROOT).as_posix(), comments
    for result in RESULTS.values():
        axes = (axis for axis in (result.rows, result.columns) if isinstance(axis, list))
        for label in (result.title, *(label for axis in axes for label in axis)):
            if _WORD.search(label):
                yield label, None, "helpers/book/printed.toml", []


def saved() -> Catalog:
    return read_po(BytesIO(PO.read_bytes()))


def updated() -> Catalog:
    """The source's messages, with the Japanese that they have so far."""
    old = saved()
    new = Catalog("ja", project=old.project, header_comment=old.header_comment, fuzzy=False)
    new.mime_headers = old.mime_headers
    for message, context, file, comments in _in_source():
        entry = old.get(message, context)
        japanese = entry.string if entry else ""
        added = new.add(message, japanese, [(file, 0)], auto_comments=comments, context=context)
        added.flags.clear()
    return new


def compiled(catalogue: Catalog) -> bytes:
    buffer = BytesIO()
    write_mo(buffer, catalogue)
    return buffer.getvalue()


if __name__ == "__main__":
    catalogue = updated()
    with PO.open("wb") as file:
        write_po(file, catalogue, width=0, include_lineno=False)
    PO.with_suffix(".mo").write_bytes(compiled(saved()))
    print(
        f"{len(catalogue)} messages, {sum(not entry.string for entry in catalogue)} without Japanese"
    )
