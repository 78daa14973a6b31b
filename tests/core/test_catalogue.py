"""The Japanese catalogue keeps up with the source. `python -m tools.translate` updates it."""

import ast
import re
from string import Formatter

import pytest

from tests.support import ROOT
from tests.support.english import japanese_in
from tools.translate import PO, compiled, saved, updated


def pairs(catalogue):
    """Each English message, singular and plural apart, with its context and its Japanese."""
    for entry in catalogue:
        for english in entry.id if entry.pluralizable else filter(None, [entry.id]):
            yield english, entry.context, "".join(entry.string)


MESSAGES = list(pairs(saved()))
ENGLISH = {english for english, *_ in MESSAGES}
# The calls that take a message, and its place among their arguments.
MARKERS = {"tr": 0, "user_error": 0, "N_": 0, "pgettext": 1, "ngettext": 1}
# These modules and strings recognise Japanese in files, typed numbers and sentences. They show none.
READERS = {"cells", "columns", "delimited", "notations", "typed"}
READ = {"それ", "それ|^it$", "合計", "総計", "計", "日本語"}


def blanks(message):
    return {part[1:] for part in Formatter().parse(message) if part[1] is not None}


def test_every_message_has_japanese_and_none_is_stale_or_uncompiled():
    assert [english for english, _, japanese in pairs(updated()) if not japanese] == []
    assert set(pairs(updated())) == set(MESSAGES) and not any(entry.fuzzy for entry in saved())
    assert PO.with_suffix(".mo").read_bytes() == compiled(saved())


@pytest.mark.parametrize(
    "part",
    [
        blanks,
        lambda text: set(re.findall(r"\d\.\d+|\(-?\d[-−\d., ]*\)", text)),
        lambda text: set(re.findall('[<>&"]', text)),  # messages go into markup as they are
    ],
    ids=["blanks", "numbers", "markup"],
)
def test_a_translation_keeps_the_blanks_numbers_and_markup(part):
    assert [text for text, _, japanese in MESSAGES if part(text) != part(japanese)] == []


def test_the_english_has_no_japanese_and_every_blank_a_name():
    assert [text for text in ENGLISH if japanese_in(text)] == []
    assert all(name.isidentifier() for text in ENGLISH for name, *_ in blanks(text))


def test_the_source_shows_no_japanese_of_its_own_and_every_call_fills_its_blanks():
    loose, calls = [], 0
    for path in (ROOT / "helpers").rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_bytes())))
        known = [node.value for node in nodes if isinstance(node, ast.Expr)]  # docstrings
        for call in (node for node in nodes if isinstance(node, ast.Call)):
            place = MARKERS.get(ast.unparse(call.func))
            if place is not None and isinstance(message := call.args[place], ast.Constant):
                assert message.value in ENGLISH, path  # the extractor misses a call in an f-string
                if call.func.id != "N_":
                    names = {name for name, *_ in blanks(message.value)}
                    assert names == {keyword.arg for keyword in call.keywords}, message.value
                    calls += 1
        for node in nodes:
            text = node.value if isinstance(node, ast.Constant) and node not in known else None
            if isinstance(text, str) and japanese_in(text) and text not in READ:
                pattern = "[" in text or text.startswith("-") or path.stem in READERS
                loose += [] if pattern and "ます" not in text else [(path.name, text)]
    assert loose == [] and calls > 700


def test_no_template_or_script_has_japanese_of_its_own():
    suffixes = (".html", ".j2", ".js", ".css")
    paths = [path for path in (ROOT / "helpers").rglob("*") if path.suffix in suffixes]
    texts = (path.read_text(encoding="utf-8") for path in paths)
    assert paths and [word for text in texts for word in japanese_in(text)] == []
