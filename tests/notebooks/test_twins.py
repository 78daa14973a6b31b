"""The English notebooks agree with the Japanese ones, whose lessons the other tests check."""

import ast
import re
from collections import Counter

import pytest

from helpers import real_attention, realmodel, set_language
from tests.support import ROOT
from tests.support.board import plain
from tests.support.english import japanese_in
from tests.support.lesson import PATHS, cells_of
from tools.refresh import TIMED

# The cells whose numbers differ, by their first word: the models read each edition's own sentences.
OWN_SENTENCES = {
    "8_01": ["labs.tour()"],
    "8_02": ["model"],
    "8_07": ["real_Q,", "columns", "from", "received"],
    "8_10": ["labs.next_word()", "known", "floor", "models", "noun"],
}
each_pair = pytest.mark.parametrize(
    "pair",
    [(path, path.parent / "en" / path.name) for path in PATHS],
    ids=lambda pair: pair[0].stem,
)


def without_strings(source):
    """The code without its comments and text. The expressions inside an f-string stay."""
    tree = ast.parse(re.sub(r"(, |\n+(helpers\.)?)set_language.*", "", source))
    for node in ast.walk(tree):
        if isinstance(node, ast.JoinedStr):
            node.values = [part for part in node.values if isinstance(part, ast.FormattedValue)]
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            node.value = ""
    return ast.dump(tree)


def numbers(cell):
    html = "".join(
        output.get("text") or output.data.get("text/html", "") for output in cell.outputs
    )
    text = re.sub(r"<img[^>]*>| style=\".*?\"", "", html)
    return re.findall(r"-?\d+\.\d+|(?<=>)-?[\d,]+(?=</td>)", text)


@each_pair
def test_the_code_agrees_and_gives_the_same_numbers(pair):
    differing = []
    for japanese, english in zip(*(cells_of(path, "code") for path in pair), strict=True):
        assert without_strings(japanese.source) == without_strings(english.source), english.source
        key = r'(?:check|grade|given)\(\s*"(.*?)"'
        keys = [re.findall(key, cell.source) for cell in (japanese, english)]
        assert keys[0] == keys[1] and japanese.metadata.get("tags") == english.metadata.get("tags")
        timed = TIMED in english.metadata.get("tags", ())
        if not timed and Counter(numbers(japanese)) != Counter(numbers(english)):
            differing.append(english.source.split()[0])
        marks = [re.findall("[✓✗✎]", str(cell.outputs)) for cell in (japanese, english)]
        assert marks[0] == marks[1]
    assert differing == OWN_SENTENCES.get(pair[0].name[:4], [])


@each_pair
def test_the_experiments_and_exercises_have_the_same_code_and_answers(pair):
    def facts(path):
        asking = [cell.source for cell in cells_of(path, "markdown") if "<details" in cell.source]
        code_or_number = r"```.*?```|`.*?`|\d\.\d{3}|\([\d.]+,[\d., ]*\)"
        found = (re.findall(code_or_number, source, re.S) for source in asking)
        return list(map(set, found))

    assert facts(pair[0]) == facts(pair[1])
    assert facts(pair[0]) or "tour" in pair[0].name


@each_pair
def test_the_english_notebook_has_no_japanese(pair):
    assert japanese_in(pair[1].read_text(encoding="utf-8")) == []
    assert 'set_language("en")' in cells_of(pair[1], "code")[0].source


def test_what_the_english_prose_says_of_the_real_model_is_true():
    set_language("en")
    path = ROOT / "notebooks/en/8_07_heatmaps.ipynb"
    prose = plain("".join(cell.source for cell in cells_of(path, "markdown")))
    tops = [(trial, trial.weights.argmax()) for trial in realmodel.survey()]
    misses = [(trial, top) for trial, top in tops if trial.tokens[top] not in trial.pieces]
    near = [trial.tokens[top] for trial, top in misses if trial.tokens[top + 1] in trial.pieces]
    assert f"Of the {len(misses)}, {len(near)} are on" in prose and len(tops) == 40
    assert set(near) == {"a", "A", "some"}

    def looks_at(number):
        real = real_attention(realmodel.sentences()[number])
        row = real.A[8, 2, real.tokens.index("it")]
        return [real.tokens[at] for at in row.argsort()[::-1][:2]]

    assert looks_at(0) == ["fish", "a"] and looks_at(1) == ["a", "cat"]
    assert looks_at(4) == ["newspaper", "water"]
