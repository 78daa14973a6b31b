"""`grade`: right answers pass, and a wrong one is told which slip it made."""

import re
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import helpers
from helpers import formula, grade, softmax
from helpers.classroom.exercises import EXERCISES
from helpers.classroom.slips import DIAGNOSES
from helpers.language import tr
from tests.support.lesson import PATHS, cells_of


def solution(name):
    """The code under an exercise's 解答 in its notebook."""
    (path,) = [path for path in PATHS if name.startswith(f"8.{int(path.name[2:4])}-")]
    prose = "".join(cell.source for cell in cells_of(path, "markdown"))
    code = "".join(cell.source for cell in cells_of(path, "code"))
    solutions = re.findall(r"解答</summary>\n\n```python\n(.*?)```", prose, re.S)
    return dict(zip(re.findall(r'grade\("(.*?)"', code), solutions, strict=True))[name]


def slips_named(name, answer):
    verdict = repr(grade(name, answer))
    assert verdict.startswith("✗")
    return [slip for slip, text in DIAGNOSES.items() if tr(text) in verdict]


@pytest.mark.parametrize("name", EXERCISES)
def test_the_notebooks_solution_passes_and_no_answer_is_no_error(name):
    namespace = {"np": np, "helpers": helpers, "softmax": helpers.softmax}
    exec(solution(name), namespace)
    assert repr(grade(name, list(namespace.values())[-1])).startswith("✓")
    assert "まだ答えが" in repr(grade(name, (lambda *_: None) if EXERCISES[name].shapes else None))


@pytest.mark.parametrize(
    ("name", "slip"),
    [(name, slip) for name, exercise in EXERCISES.items() for slip in exercise.slips],
)
def test_no_slip_is_mistaken_for_another(name, slip):
    exercise = EXERCISES[name]
    solve = partial(exercise.solve, [slip])
    answer = solve if exercise.shapes else solve()
    alike = ["by_d_k", "by_root_d_model"]  # the book's d_k is 2, and its d_model 4
    both = name in ("8.6-1", "8.6-2") and slip in alike
    assert slips_named(name, answer) == (alike if both else [slip])
    if not exercise.shapes:
        assert slip in slips_named(name, cut(answer))


def cut(values):
    """Cut off after two decimals."""
    return np.trunc(np.round(np.multiply(values, 100), 6)) / 100


def normalised(values):
    return values / values.sum(axis=1, keepdims=True)


@pytest.mark.parametrize(
    ("slips", "body"),
    [
        (["unscaled"], lambda X, Q, K, V, d: softmax(Q @ K.T) @ V),
        (["by_d_k"], lambda X, Q, K, V, d: softmax(Q @ K.T / d) @ V),
        (["by_root_d_model"], lambda X, Q, K, V, d: softmax(Q @ K.T / X.shape[1] ** 0.5) @ V),
        (["by_column"], lambda X, Q, K, V, d: softmax((Q @ K.T).T / d**0.5).T @ V),
        (["transposed"], lambda X, Q, K, V, d: softmax(K @ Q.T / d**0.5) @ V),
        (["mixed_X"], lambda X, Q, K, V, d: softmax(Q @ K.T / d**0.5) @ X),
        (["no_exp"], lambda X, Q, K, V, d: normalised(Q @ K.T / d**0.5) @ V),
        (["unscaled", "mixed_X"], lambda X, Q, K, V, d: softmax(Q @ K.T) @ X),
    ],
)
def test_slips_are_recognised_as_a_learner_writes_them(slips, body):
    def answer(X, W_Q, W_K, W_V):
        return body(X, X @ W_Q, X @ W_K, X @ W_V, W_K.shape[1])

    assert slips_named("8.5-2", answer) == slips


@pytest.mark.parametrize(
    ("slip", "answer"),
    [
        ("zero_mask", lambda S: softmax(np.tril(S))),
        ("late_mask", lambda S: np.tril(softmax(S))),
        ("wrong_triangle", lambda S: softmax(S + np.tril(np.full(S.shape, -np.inf), -1))),
        ("diagonal", lambda S: softmax(S + np.triu(np.full(S.shape, -np.inf)))),
        ("diagonal", lambda S: softmax(S + np.triu(np.full(S.shape, -1e9)))),
        ("diagonal", lambda S: normalised(np.tril(np.exp(S), -1))),
    ],
)
def test_masking_slips_are_recognised_as_a_learner_writes_them(slip, answer):
    assert slips_named("8.10-2", answer) == [slip]


def test_rounding_as_the_book_does_is_right():
    exps = np.exp((np.array([6, 0, 3]) / 1.414).round(2)).round(2)
    weights = (exps / exps.sum()).round(3)
    assert "✓" in repr(grade("8.6-1", weights))
    assert "✓" in repr(grade("8.6-2", weights @ [[2, 0], [0, 2], [1, 1]]))
    assert "✗" in repr(grade("8.6-1", [0.9, 0, 0.1]))


@pytest.mark.parametrize(
    ("name", "answer", "said"),
    [
        ("8.2-1", [0.78, 0.10, 0.10], "✓"),
        ("8.10-1", [0.26, 0.73, 0], "✓"),
        ("8.6-1", [0.88, 0.01, 0.10], "✓"),
        ("8.6-2", [1.86, 0.12], "✓"),
        ("8.6-1", [0.95, 0.00, 0.04], tr(DIAGNOSES["unscaled"])),
        ("8.4-1", [2, 1, 1], tr(DIAGNOSES["no_softmax"])),
        ("8.10-1", [0.33, 0.66, 0], tr(DIAGNOSES["no_exp"])),
        ("8.10-1", [0.269, 0.731, -np.inf], "重みは 0"),
        ("8.5-1", [10, 10], tr(DIAGNOSES["unmixed"])),
        ("8.6-2", [1.893, 0.107], "✗"),
        ("8.2-1", [0.77, 0.10, 0.10], "第 2 位まで"),
        ("8.6-1", [0.87, 0.01, 0.10], "第 2 位まで"),
        ("8.6-2", [1.8, 0.2], "第 2 位まで"),
        ("8.7-1", EXERCISES["8.7-1"].solve([]) - 0.01, "✗"),
    ],
)
def test_two_decimals_are_enough_rounded_or_cut_off(name, answer, said):
    assert said in repr(grade(name, answer))


@given(st.lists(st.floats(-0.006, 0.006), min_size=3, max_size=3))
def test_working_on_from_any_accepted_answer_is_accepted(errors):
    weights = EXERCISES["8.6-1"].solve([]) + errors
    output = weights @ [[2, 0], [0, 2], [1, 1]]
    assert "✓" in repr(grade("8.6-1", weights))
    assert "✓" in repr(grade("8.6-2", output))


@pytest.mark.parametrize(
    ("name", "code", "said"),
    [
        ("8.4-2", "f(Q, K): pass", "まだ答えが"),
        ("8.4-2", "f(Q, K): return ...", "まだ答えが"),
        ("8.4-2", "f(Q, K): return 1", "1 個の数"),
        ("8.4-2", "f(Q, K): print(Q @ K.T)", "return で返して"),
        ("8.4-2", "f(Q, K): S = Q @ K.T", "return で返して"),
        ("8.4-2", "f(Q, K): return helpers.show('S', Q @ K.T)", "返したのは Shown"),
        ("8.4-2", "f(Q, K): return np.sqrt(Q @ K.T)", "NaN.*負の数の平方根"),
        ("8.10-2", "f(S): return S + np.triu(np.ones(S.shape), 1) * -np.inf", "NaN.*0 × "),
        ("8.10-2", "f(S): return helpers.softmax(S + (1 - np.tri(len(S))) * -np.inf)", "NaN.*0 × "),
        ("8.4-2", "f(q, k): return Q @ K.T / np.sqrt(2)", "変数 K、Q を.*別の、大きさの違う入力"),
        ("8.4-2", "f(Q, K): return Q @ K.T / np.sqrt(d_k)", "変数 d_k を"),
        ("8.3-2", "f(X, W_Q, W_K): return X @ W_Q @ K.T", "4×3.*2×3.*変数 K を"),
        ("8.4-2", "f(Q, K): return Q @ K", r"「3×2」に「3×2」は掛けられません.*\.T"),
        ("8.2-2", "f(S): return S", "ありません。.softmax をとるのを忘れ[^\n]*$"),
        ("8.2-2", "f(S): return np.e ^ S", r"\*\* です"),
        ("8.2-2", "f(S): return __import__('math').exp(S)", "np.exp"),
        ("8.9-2", "f(Z1, Z2, W_O): return np.hstack(Z1, Z2)", r"\[Z1, Z2\]"),
        ("8.4-2", "f(Q, K): return Q @ K.t", "'numpy.ndarray' object.*大文字"),
        ("8.4-2", "f(Q, K): return np.dot(Q, K)", r"「3×2」に「3×2」.*\.T"),
        ("8.4-2", "f(Q, K): return np.matmul(Q, K)", r"行列の積では.*\.T"),
        ("8.3-2", "f(X, W_Q, W_K): return (X @ W_Q) @ (X @ W_K)", r"「3×2」に「3×2」.*\.T"),
        (
            "8.6-3",
            "f(q, K, V): return helpers.softmax(K @ q) @ V.T",
            "「長さ 3 のベクトル」に「2×3」",
        ),
        ("8.4-2", "f(Q, K): return Q * K.T", r"「3×2」と「2×3」.*\* ではなく @"),
        ("8.3-2", "f(X, A, B): return X @ A @ (X @ B).T / A.shape[1] ** 0.5", "割る前の内積"),
    ],
)
def test_a_function_that_goes_wrong_is_told_why(name, code, said):
    notebook = {"np": np, "helpers": helpers, "Q": np.ones((3, 2)), "K": np.ones((3, 2)), "d_k": 2}
    exec(f"def {code}", notebook)
    assert re.search(said, repr(grade(name, notebook["f"])), re.S)


def verdict_on(name, code):
    notebook = {"np": np, "helpers": helpers, "formula": formula, "partial": partial}
    return repr(grade(name, eval(code, notebook)))


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("8.9-2", "lambda A, B, W: (np.stack([A, B]) @ W.reshape(2, A.shape[1], -1)).sum(0)"),
        ("8.4-2", "lambda Q, K: np.einsum('ik,jk', Q, K) * K.shape[1] ** -0.5"),
        ("8.4-2", "lambda Q, K: (Q @ K.T / np.sqrt(K.shape[1])).round(2)"),
        ("8.4-2", "lambda Q, K: np.float32(Q) @ np.float32(K).T / K.shape[1] ** 0.5"),
        ("8.2-2", "lambda S: [np.e**row / sum(np.e**row) for row in S]"),
        ("8.10-2", "lambda S: helpers.softmax(S + np.triu(np.full(S.shape, -1e9), 1))"),
        ("8.10-2", "lambda S: (E := np.tril(np.exp(S))) / E.sum(1, keepdims=True)"),
    ],
)
def test_another_right_way_passes(name, code):
    assert verdict_on(name, code).startswith("✓")


@pytest.mark.parametrize(
    ("name", "code", "said"),
    [
        ("8.4-2", "lambda Q, K: Q @ K.T @ (1 / np.sqrt(K.shape[1]))", "ValueError.*1 個の数を"),
        ("8.4-2", "lambda Q, K: Q @ K.T @ K.shape[1] ** -0.5", "ValueError.*1 個の数を"),
        (
            "8.6-3",
            "lambda q, K, V: sum(w @ v for w, v in zip(helpers.softmax(K @ q / len(q) ** 0.5), V))",
            "ValueError.*1 個の数を",
        ),
        ("8.4-2", "lambda Q, K: Q @ K.T / np.sqrt(len(K) - 1)", "大きさの違う入力では"),
        ("8.4-2", "lambda Q, K: Q @ K.T / round(K.shape[1] ** 0.5, 3)", "近い値"),
        ("8.2-2", "lambda S: 2.7**S / (2.7**S).sum(1, keepdims=True)", "近い値"),
        *(
            ("8.10-2", f"lambda S: helpers.softmax({masked})", "重みが残って")
            for masked in (
                "S - 7 * (1 - np.tri(len(S)))",
                "S - 100 * (1 - np.tri(len(S)))",
                "np.where(np.tri(len(S)), S, -100)",
            )
        ),
    ],
)
def test_code_that_numpy_refuses_or_that_only_comes_near_fails(name, code, said):
    assert re.match(f"✗.*{said}", verdict_on(name, code), re.S)


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("8.2-2", "helpers.softmax"),
        ("8.2-2", "lambda S: helpers.softmax(S)"),
        ("8.3-2", "lambda X, W_Q, W_K: helpers.attention(X, W_Q, W_K, W_K).scores"),
        ("8.4-2", "lambda Q, K: formula.attend(Q, K, K)[1]"),
        ("8.5-2", "lambda *given: helpers.attention(*given).Z"),
        ("8.6-3", "lambda *given: formula.attend(*given)[3]"),
        ("8.8-2", "lambda Y, X, *W: helpers.attention(Y, *W, context=X).Z"),
        ("8.9-2", "lambda Z1, Z2, W_O: formula.join_heads([Z1, Z2], W_O)[1]"),
        ("8.10-2", "lambda S: helpers.softmax(S + formula.causal_mask(*S.shape))"),
    ],
)
def test_a_ready_made_function_is_not_the_readers_answer(name, code):
    """`grade` is for self-study, so it looks only at names. One hidden in `partial` gets through."""
    assert re.match("✗.*自分で書いて", verdict_on(name, code), re.S)


def test_a_softmax_that_the_reader_wrote_is_their_answer():
    def softmax(S):
        return normalised(np.exp(S))

    assert repr(grade("8.2-2", lambda S: softmax(S))).startswith("✓")


@pytest.mark.parametrize(
    ("answer", "mark"),
    [
        ("26.9%, 73.1%, 0%", "✓"),
        ("２７％　７３％　０", "✓"),
        ("26,9 % 73,1 % 0 %", "✓"),
        (["26.9%", "73.1%", 0], "✓"),
        ("0.269%, 0.731%, 0%", "✗"),
    ],
)
def test_weights_may_be_percentages(answer, mark):
    assert repr(grade("8.10-1", answer)).startswith(mark)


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
