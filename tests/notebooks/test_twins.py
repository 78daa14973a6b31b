"""The English notebooks cannot drift from the Japanese, whose lessons the other tests check."""

import ast
import re
from collections import Counter

import pytest

from helpers import real_attention, realmodel, set_language
from tests.notebooks.test_notebooks import PATHS, cells
from tests.support.board import plain
from tests.support.english import japanese_in
from tools.refresh import TIMED

# The cells whose numbers differ, by their first word: the real model reads each edition's own sentences.
OWN_SENTENCES = {
    "8_07": ["real_Q,", "import", "received", "labs.real_model()"],
    "8_09": ["best"],
}
each_pair = pytest.mark.parametrize(
    "pair", [(path, path.parent / "en" / path.name) for path in PATHS], ids=lambda it: it[0].stem
)


def without_strings(source):
    """Comments go with the parsing. The expressions inside an f-string stay."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.JoinedStr):
            node.values = [part for part in node.values if isinstance(part, ast.FormattedValue)]
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            node.value = ""
    return ast.dump(tree)


def numbers(cell):
    html = "".join(it.get("text") or it.data.get("text/html", "") for it in cell.outputs)
    return re.findall(
        r"-?\d+\.\d+|(?<=>)-?[\d,]+(?=</td>)", re.sub(r"<img.*?>| style=\".*?\"", "", html)
    )


@each_pair
def test_the_code_agrees_and_gives_the_same_numbers(pair):
    differing = []
    for theirs, ours in zip(*(cells(path, "code") for path in pair), strict=True):
        assert without_strings(theirs.source) == without_strings(ours.source), ours.source
        keys = [
            re.findall(r'(?:check|grade|given)\(\s*"(.*?)"', it.source) for it in (theirs, ours)
        ]
        assert keys[0] == keys[1] and theirs.metadata.get("tags") == ours.metadata.get("tags")
        timed = TIMED in ours.metadata.get("tags", ())
        if not timed and Counter(numbers(theirs)) != Counter(numbers(ours)):
            differing.append(ours.source.split()[0])
        marks = [re.findall("[✓✗✎]", str(it.outputs)) for it in (theirs, ours)]
        assert marks[0] == marks[1]
    assert differing == OWN_SENTENCES.get(pair[0].name[:4], [])


@each_pair
def test_the_experiments_and_exercises_have_the_same_code_and_answers(pair):
    def facts(path):
        asking = [cell.source for cell in cells(path, "markdown") if "<details" in cell.source]
        found = (
            re.findall(r"```.*?```|`.*?`|\d\.\d{3}|\([\d.]+,[\d., ]*\)", it, re.S) for it in asking
        )
        return list(map(set, found))

    assert facts(pair[0]) == facts(pair[1]) != []


@each_pair
def test_it_is_english_from_end_to_end(pair):
    assert japanese_in(pair[1].read_text(encoding="utf-8")) == []
    for path, code in zip(pair, ("ja", "en"), strict=True):
        assert f'set_language("{code}")' in cells(path, "code")[0].source


def test_what_the_english_prose_says_of_the_real_model():
    set_language("en")
    prose = plain(
        "".join(it.source for it in cells(PATHS[5].parent / "en" / PATHS[5].name, "markdown"))
    )
    tops = [(trial, trial.weights.argmax()) for trial in realmodel.survey()]
    misses = [(trial, top) for trial, top in tops if trial.tokens[top] not in trial.pieces]
    near = [trial.tokens[top] for trial, top in misses if trial.tokens[top + 1] in trial.pieces]
    assert f"Of the {len(misses)}, {len(near)} are on" in prose and len(tops) == 40
    assert set(near) == {"a", "A", "some"}

    def looks_at(number):
        real = real_attention(realmodel.sentences()[number])
        row = real.A[8, 2, real.tokens.index("it")]
        return [real.tokens[at] for at in row.argsort()[::-1][:2]]

    assert [looks_at(0), looks_at(1), looks_at(4)] == [
        ["fish", "a"],
        ["a", "cat"],
        ["newspaper", "water"],
    ]
