"""The English catalogue keeps up with the source. `python -m tools.translate` updates it."""

import ast
import re
from string import Formatter

import pytest

from tests.support import ROOT
from tests.support.english import japanese_in
from tools.translate import PO, compiled, saved, updated

ENGLISH = {entry.id: entry.string for entry in saved() if entry.id}
MARKERS = ("tr", "user_error", "N_")
# These modules and strings recognise Japanese in files, typed numbers and sentences. They show none.
READERS = {"cells", "columns", "delimited", "notations", "typed"}
READ = {"それ", "それ|^it$", "合計", "総計", "計", "日本語"}


def blanks(message):
    return {part[1:] for part in Formatter().parse(message) if part[1] is not None}


def test_no_entry_is_missing_stale_or_uncompiled():
    assert {entry.id for entry in updated() if entry.id} == ENGLISH.keys()
    assert [entry.id for entry in saved() if entry.id and (entry.fuzzy or not entry.string)] == []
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
    assert [text for text in ENGLISH if part(text) != part(ENGLISH[text])] == []


def test_the_english_has_no_japanese_and_every_blank_a_name():
    assert [text for text in ENGLISH.values() if japanese_in(text)] == []
    assert all(name.isidentifier() for text in ENGLISH for name, *_ in blanks(text))


def test_every_japanese_string_is_a_message_and_every_call_fills_its_blanks():
    loose, calls = [], 0
    for path in (ROOT / "helpers").rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_bytes())))
        known = [node.value for node in nodes if isinstance(node, ast.Expr)]  # docstrings
        for call in (node for node in nodes if isinstance(node, ast.Call)):
            if ast.unparse(call.func) in MARKERS and isinstance(call.args[0], ast.Constant):
                known.append(message := call.args[0])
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
    texts = (re.sub(r'tr\(".*?"', "", path.read_text(encoding="utf-8")) for path in paths)
    assert paths and [word for text in texts for word in japanese_in(text)] == []
