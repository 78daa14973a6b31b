"""The notebooks under a reader's edits, and the answers to their experiments."""

import ast
import re
from functools import cache

import numpy as np
import pytest
from numpy.testing import assert_allclose

from helpers import attention, book
from helpers.files.notebook import EXPERIMENT
from tests.support.board import plain
from tests.support.lesson import QUOTED, SECTIONS, execute, notebook, run_all
from tests.support.sliders import knobs, result, tables

EDITS = {
    "one more token, another order and a large entry": {
        "X": 'X[0, 2] = 9; tokens = [*tokens[::-1], "犬"]; X = np.vstack([X[::-1], [1, 0, 0, 1]])'
    },
    "two other words": {"X": 'tokens, X = ["犬", "骨"], X[:2] - 0.5'},
    "other matrices": {
        "W_Q": "W_Q = np.arange(12).reshape(4, 3) / 9",
        "W_K": "W_K = np.cos(9 * W_Q)",
        "scores": "scores = np.array([8, 0.5, -1, 3])",
    },
}
# What each section computes by hand, and the same from the package.
RESULTS = {
    2: ("Z", "helpers.naive_attention(X).Z"),
    3: ("Z", "helpers.attention(X, W_Q, W_K, W_V, scale=False).Z"),
    4: ("sharp", "softmax(10 * scores)"),
    5: ("by_loop", "helpers.attention(X, W_Q, W_K, W_V).Z"),
    6: ("Z", "helpers.attention(X, W_Q, W_K, W_V).Z"),
    7: ("A", "helpers.attention(X, W_Q, W_K, W_K).A"),
    8: ("Z_cross", "helpers.attention(Y, W_Q, W_K, W_V, context=X).Z"),
    9: ("Z1", "helpers.attention(X, W_Q, W_K, W_V).Z"),
    10: ("Z", "helpers.attention(X, W_Q, W_K, W_V, causal=True).Z"),
}


def text_of(results, capsys):
    (panel,) = [each for each in results if repr(each).startswith("スライダー")]
    return capsys.readouterr().out + "".join(map(repr, results)) + result(panel), panel


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize("section", SECTIONS)
def test_after_an_edit_the_cells_run_and_are_right(section, edit, capsys):
    variables, results = run_all(section, EDITS[edit])
    assert_allclose(*(eval(code, variables) for code in RESULTS[section]))
    shown, panel = text_of(results, capsys)
    assert tables(panel) and knobs(panel)["X[0,2]"].value == variables["X"][0, 2]
    assert not re.search("✗|⚠|False|nan|Warning", shown)
    assert ("✎" in shown) == ((section, "X" in EDITS[edit]) not in [(2, False), (4, True)])


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("section", [2, 6, 10])
def test_an_exponential_that_overflows_is_explained_and_stops_no_cell(section, capsys):
    shown, _ = text_of(run_all(section, {"X": "X[0, 2] = 40"})[1], capsys)
    assert "⚠ nan は" in shown and "✗" not in shown


def test_after_an_edit_the_note_gives_the_number_that_the_text_quotes():
    shown = "".join(map(repr, run_all(6, {"X": "X[2, 1] = -1"})[1]))
    assert "本文は、本の値のとき" in shown and "「それ」の行は (0.053, 0.894, 0.053)" in shown


@pytest.mark.parametrize("section", [2, 3, 6])
def test_a_word_added_at_the_end_does_not_take_the_place_of_it(section):
    edit = 'tokens.append("犬"); X = np.vstack([X, [0.5, 0, 1, 0.5]])'
    variables, _ = run_all(section, {"X": edit})
    assert variables["tokens"][variables["it"]] == "それ"


def test_the_heads_diagram_follows_the_tokens():
    _, results = run_all(9, EDITS["two other words"])
    diagram = next(each for each in results if "流れ図" in repr(each))
    assert "X 入力\n2×4" in [text.get_text() for text in diagram.figure.axes[0].texts]


def test_the_word_that_8_6_suggests_has_a_key_and_a_value_of_its_own():
    variables = dict(lesson(6)[0])
    (advice,) = [cell.source for cell in notebook(6) if "犬" in cell.source]
    exec(re.search("```python(.*?)```", advice, re.S)[1], variables)
    for name in ("W_K", "W_V"):
        assert len(np.unique(variables["X"] @ variables[name], axis=0)) == 4


@cache
def lesson(section):
    """The variables, the cell with the sliders, and each experiment as (old, new, answer)."""
    cells = notebook(section)
    (at,) = [at for at, cell in enumerate(cells) if "helpers.interact(" in cell.source]
    answers = re.findall("</summary>(.*?)</details>", cells[at + 1].source, re.S)
    edits = EXPERIMENT.findall(cells[at + 1].source)
    found = [(*edit, answer) for edit, answer in zip(edits, answers, strict=True)]
    return run_all(section)[0], cells[at].source, found


def experiment(section, number):
    variables, source, found = lesson(section)
    old, new, answer = found[number - 1]
    assert source.count(old) == 1
    return execute(source.replace(old, new), dict(variables)), answer.replace("−", "-")


@pytest.mark.parametrize("section", SECTIONS)
def test_the_function_is_short_and_every_input_has_sliders_that_matter(section):
    variables, source, found = lesson(section)
    assert len(found) == sum(at == section for at, _ in QUOTED) in (2, 3)
    assert ast.parse(source).body[0].end_lineno <= 10
    panel = execute(source, dict(variables))
    names = {label.partition("[")[0] for label in knobs(panel)}
    wanted = {2: "X", 4: "X W_Q W_K d_k", 7: "X W_Q W_K d_k"}.get(section, "X W_Q W_K W_V d_k")
    assert names >= set(wanted.split())
    for name in names:
        before, knob = tables(panel), knobs(panel).get(name) or knobs(panel)[f"{name}[0,0]"]
        knob.value = not knob.value if name == "causal" else knob.value + 1
        assert tables(panel) and tables(panel) != before, name


@pytest.mark.parametrize(("section", "number"), QUOTED)
def test_an_experiment_gives_its_answer(section, number):
    panel, answer = experiment(section, number)
    if QUOTED[section, number] is None:
        assert "ValueError" in answer and "⚠ ValueError" in plain(result(panel))
        return
    title, row, *column = QUOTED[section, number]
    texts = tables(panel)[title][row]
    assert (texts[column[0]] if column else f"({', '.join(texts)})") in answer


def moved(panel, label, value):
    knobs(panel)[label].value = value
    return tables(panel)


def test_what_the_answers_say_of_the_sliders_and_other_cells_is_true():
    panel, answer = experiment(2, 1)
    assert moved(panel, "X[0,3]", -1)["A"][0][1] == "-0.333" and "-0.333" in answer
    assert "Z" in moved(experiment(5, 1)[0], "d_k", 3)
    assert tables(experiment(6, 1)[0])["A"][2][1] == "0.965"
    panel, _ = experiment(6, 3)
    before = tables(panel)
    assert moved(panel, "W_V[0,0]", 3) == before
    assert all(table != before[title] for title, table in moved(panel, "W_K[0,0]", 3).items())
    assert tables(experiment(7, 1)[0])["A"][1][2] == "0.894"
    panel, _ = experiment(8, 2)
    A = attention(*map(book.given, ("X", "W_Q", "W_K", "W_V"))).A
    assert moved(panel, "Y[0,0]", 3)["A"] == [[f"{a:.3f}" for a in row] for row in A[:2]]
    assert [row[:2] for row in tables(experiment(9, 2)[0])["出力"]] == [["2.000"] * 2] * 3
    panel, answer = experiment(10, 2)
    assert tables(panel)["A"][1] != moved(panel, "X[2,1]", 3)["A"][1] and "「それ 2」" in answer


def notebook_variables(section, seed):
    return run_all(section, None, lambda code: code.replace("_rng(", f"_rng({seed} + "))[0]


@pytest.mark.parametrize("seed", [10, 20, 30])
def test_the_notebooks_claims_hold_for_other_seeds(seed):
    found = notebook_variables(3, seed)
    assert [row[1] for row in found["rows"]] == [2, 64, 512]
    assert np.allclose(found["X"] @ found["B"] @ found["X"].T, found["S"])

    found = notebook_variables(4, seed)
    assert_allclose(found["measured"], np.sqrt([2, 64, 512]), rtol=0.06)
    results = np.reshape(found["results"], (3, 3, 4))  # [d_k, divisor, measure]
    spread, top, mean, median = np.moveaxis(results, 2, 0)
    assert np.all(abs(spread[:, 1] - 1) < 0.35) and top[2, 0] > 0.9 and top[2, 2] < 0.14
    assert mean[2, 0] > 100 * median[2, 0] and median[2, 1] > 0.2

    rnn, attending = notebook_variables(5, seed)["effects"]
    assert rnn[0] > 1 and rnn[-1] < 1e-9 and attending[-1] > 1e-3
