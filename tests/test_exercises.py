import re

import numpy as np
import pytest
from test_notebooks import PATHS, cells

import helpers
from helpers import grade, softmax
from helpers.classroom.exercises import EXERCISES
from helpers.classroom.slips import DIAGNOSES

SOLUTIONS = {
    name: re.search(r"解答</summary>\n\n```python\n(.*?)```", question.source, re.S)[1]
    for path in PATHS
    for question, name in zip(
        (cell for cell in cells(path, "markdown") if "解答</summary>" in cell.source),
        re.findall(r'grade\("(.*?)"', "".join(cell.source for cell in cells(path, "code"))),
        strict=True,
    )
}


def slips_named(name, answer):
    verdict = repr(grade(name, answer))
    assert verdict.startswith("✗")
    return [slip for slip, text in DIAGNOSES.items() if text in verdict]


@pytest.mark.parametrize("name", EXERCISES)
def test_the_notebooks_solution_passes_and_no_answer_is_no_error(name):
    namespace = {"np": np, "helpers": helpers}
    exec(SOLUTIONS[name], namespace)
    assert repr(grade(name, list(namespace.values())[-1])).startswith("✓")
    assert "まだ答えが" in repr(grade(name, (lambda *_: None) if EXERCISES[name].shapes else None))


@pytest.mark.parametrize(
    ("name", "slip"),
    [(name, slip) for name, exercise in EXERCISES.items() for slip in exercise.slips],
)
def test_no_slip_is_mistaken_for_another(name, slip):
    exercise = EXERCISES[name]
    answer = (
        (lambda *case: exercise.solve([slip], *case)) if exercise.shapes else exercise.solve([slip])
    )
    assert slips_named(name, answer) == [slip]


def rows(values):
    return values / values.sum(axis=1, keepdims=True)


@pytest.mark.parametrize(
    ("slips", "body"),
    [
        (["unscaled"], lambda X, Q, K, V, d: softmax(Q @ K.T) @ V),
        (["by_d_k"], lambda X, Q, K, V, d: softmax(Q @ K.T / d) @ V),
        (["by_column"], lambda X, Q, K, V, d: softmax((Q @ K.T).T / d**0.5).T @ V),
        (["transposed"], lambda X, Q, K, V, d: softmax(K @ Q.T / d**0.5) @ V),
        (["mixed_X"], lambda X, Q, K, V, d: softmax(Q @ K.T / d**0.5) @ X),
        (["no_exp"], lambda X, Q, K, V, d: rows(Q @ K.T / d**0.5) @ V),
        (["unscaled", "mixed_X"], lambda X, Q, K, V, d: softmax(Q @ K.T) @ X),
    ],
)
def test_slips_as_a_learner_writes_them(slips, body):
    assert (
        slips_named(
            "8.5-2", lambda X, W_Q, W_K, W_V: body(X, X @ W_Q, X @ W_K, X @ W_V, W_K.shape[1])
        )
        == slips
    )


@pytest.mark.parametrize(
    ("slip", "answer"),
    [
        ("zero_mask", lambda S: softmax(np.tril(S))),
        ("late_mask", lambda S: np.tril(softmax(S))),
        ("wrong_triangle", lambda S: softmax(S + np.tril(np.full(S.shape, -np.inf), -1))),
        ("diagonal", lambda S: softmax(S + np.triu(np.full(S.shape, -np.inf)))),
        ("diagonal", lambda S: softmax(S + np.triu(np.full(S.shape, -1e9)))),
        ("diagonal", lambda S: rows(np.tril(np.exp(S), -1))),
    ],
)
def test_masking_slips_as_a_learner_writes_them(slip, answer):
    assert slips_named("8.10-2", answer) == [slip]


def test_rounding_as_the_book_does_is_right():
    exps = np.exp((np.array([6, 0, 3]) / 1.414).round(2)).round(2)
    weights = (exps / exps.sum()).round(3)
    assert "✓" in repr(grade("8.6-1", weights)) and "✓" in repr(
        grade("8.6-2", weights @ [[2, 0], [0, 2], [1, 1]])
    )
    assert "✗" in repr(grade("8.6-1", [0.9, 0, 0.1]))


def test_a_constant_or_a_fixed_size_cannot_pass():
    exercise = EXERCISES["8.4-2"]
    constant = exercise.solve([], *exercise.cases()[0])
    assert slips_named("8.4-2", lambda Q, K: constant) == []
    assert "決まった数" in repr(grade("8.4-2", lambda Q, K: Q @ K.T / np.sqrt(2)))


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("8.2-1", "<b>"),
        ("8.2-1", [1, [2]]),
        ("8.2-1", len),
        ("8.2-2", 3),
        ("8.2-2", lambda S: 1 / 0),
        ("8.2-2", lambda S: S * np.nan),
    ],
)
def test_an_odd_answer_gets_a_message_and_does_not_raise(name, answer):
    assert slips_named(name, answer) == [] and "<b>" not in grade(name, answer).html
