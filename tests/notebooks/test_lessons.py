"""The notebooks under a reader's edits, and the answers to their experiments."""

import ast
import re
from functools import cache

import numpy as np
import pytest
from numpy.testing import assert_allclose

from helpers import attention, book
from helpers.files.notebook import EXPERIMENT, is_formula
from tests.support.lesson import QUOTED, SECTIONS, execute, notebook, run_all
from tests.support.sliders import result, tables, tables_in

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
    panels = [result(each) for each in results if repr(each).startswith("スライダー")]
    return capsys.readouterr().out + "".join([*map(repr, results), *panels])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize("section", SECTIONS)
def test_after_an_edit_the_cells_run_and_are_right(section, edit, capsys):
    variables, results = run_all(section, EDITS[edit])
    assert_allclose(*(eval(code, variables) for code in RESULTS[section]))
    shown = text_of(results, capsys)
    assert not re.search("✗|⚠|False|nan|Warning", shown)
    assert ("✎" in shown) == ((section, "X" in EDITS[edit]) not in [(2, False), (4, True)])


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("section", [2, 6, 10])
def test_an_exponential_that_overflows_is_explained_and_stops_no_cell(section, capsys):
    shown = text_of(run_all(section, {"X": "X[0, 2] = 40"})[1], capsys)
    assert "⚠ nan は" in shown and "✗" not in shown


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
    """The variables, the cell with the formula, and each experiment as (old, new, answer)."""
    cells = notebook(section)
    (at,) = [at for at, cell in enumerate(cells) if is_formula(cell)]
    answers = re.findall("</summary>(.*?)</details>", cells[at + 1].source, re.S)
    edits = EXPERIMENT.findall(cells[at + 1].source)
    found = [(*edit, answer) for edit, answer in zip(edits, answers, strict=True)]
    return run_all(section)[0], cells[at].source, found


def shown_by(source, variables, **entries):
    """The tables of the formula's cell, after setting entries as in X=(row, column, value)."""
    variables = {**variables, **{name: variables[name].copy() for name in entries}}
    for name, (row, column, value) in entries.items():
        variables[name][row, column] = value
    shown = execute(source, variables)
    return tables_in(shown.html) if hasattr(shown, "html") else tables(shown)


def experiment(section, number, **entries):
    variables, source, found = lesson(section)
    old, new, _ = found[number - 1]
    assert source.count(old) == 1
    return shown_by(source.replace(old, new), variables, **entries)


def answer_to(section, number):
    return lesson(section)[2][number - 1][2].replace("−", "-")


@pytest.mark.parametrize("section", SECTIONS)
def test_the_function_is_short_and_every_input_matters(section):
    variables, source, found = lesson(section)
    assert len(found) == sum(at == section for at, _ in QUOTED) in (2, 3)
    assert ast.parse(source).body[0].end_lineno <= 10
    assert ("interact(" in source) == (section == 4)
    for name in {2: "X", 4: "X W_Q W_K", 7: "X W_Q W_K"}.get(section, "X W_Q W_K W_V").split():
        assert shown_by(source, variables, **{name: (0, 0, 2)}) != shown_by(source, variables), name


@pytest.mark.parametrize(("section", "number"), QUOTED)
def test_an_experiment_gives_its_answer(section, number):
    answer = answer_to(section, number)
    if QUOTED[section, number] is None:
        assert "ValueError" in answer
        with pytest.raises(ValueError, match="matmul"):
            experiment(section, number)
        return
    title, row, *column = QUOTED[section, number]
    texts = experiment(section, number)[title][row]
    assert (texts[column[0]] if column else f"({', '.join(texts)})") in answer


def test_what_the_answers_say_of_the_sliders_and_other_cells_is_true():
    assert experiment(2, 1, X=(0, 3, -1))["A"][0][1] == "-0.333" and "-0.333" in answer_to(2, 1)
    variables, source, [(old, new, _), _] = lesson(5)
    wider = dict.fromkeys(("W_Q", "W_K"), np.eye(4, 3))
    assert "Z" in shown_by(source.replace(old, new), variables | wider)
    assert experiment(6, 1)["A"][2][1] == "0.965"
    before = experiment(6, 3)
    assert experiment(6, 3, W_V=(0, 0, 3)) == before
    assert all(table != before[title] for title, table in experiment(6, 3, W_K=(0, 0, 3)).items())
    assert experiment(7, 1)["A"][1][2] == "0.894"
    A = attention(*map(book.given, ("X", "W_Q", "W_K", "W_V"))).A
    assert experiment(8, 2, Y=(0, 0, 3))["A"] == [[f"{a:.3f}" for a in row] for row in A[:2]]
    assert [row[:2] for row in experiment(9, 2)["出力"]] == [["2.000"] * 2] * 3
    assert experiment(10, 2)["A"][1] != experiment(10, 2, X=(2, 1, 3))["A"][1]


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
