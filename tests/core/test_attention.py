"""The formula against mpmath, and what it says of bad input."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import helpers
from helpers import attention, book, labs, multi_head, naive_attention, softmax
from tests.support import ROOT, oracle
from tests.support.oracle import random_inputs


@given(random_inputs(), st.booleans(), st.booleans(), st.booleans())
def test_every_stage_agrees_with_mpmath(problem, scale, causal, cross):
    context = np.vstack([problem[0], -problem[0]]) if cross else None
    options = {"scale": scale, "causal": causal, "context": context}
    steps = attention(*problem, **options)
    for name, expected in oracle.attention(*problem, **options).items():
        assert_allclose(getattr(steps, name), expected, atol=1e-10, err_msg=name)
    assert_allclose(steps.A.sum(axis=1), 1)


@given(random_inputs(), st.randoms())
def test_reordering_tokens_reorders_outputs(problem, random):
    X, *W = problem
    order = random.sample(range(len(X)), len(X))
    assert_allclose(attention(X[order], *W).Z, attention(X, *W).Z[order], atol=1e-10)


@given(random_inputs())
def test_the_future_never_reaches_the_past(problem):
    X, *W = problem
    changed = np.vstack([X[:-1], X[-1] + 7])
    before, after = attention(X, *W, causal=True), attention(changed, *W, causal=True)
    assert_array_equal(after.Z[:-1], before.Z[:-1])
    assert not np.triu(after.A, k=1).any()


@given(random_inputs(), st.booleans())
def test_multi_head_mixes_independent_heads(problem, causal):
    X, W_Q, W_K, W_V = problem
    heads = [(W_Q, W_K, W_V), (W_K, -W_Q, X.T)]
    concat = np.hstack([oracle.attention(X, *head, causal=causal)["Z"] for head in heads])
    W_O = np.arange(2.0 * concat.shape[1]).reshape(-1, 2)
    result = multi_head(X, heads, W_O, causal=causal)
    assert_allclose(result.concat, concat, atol=1e-10)
    assert_allclose(result.output, concat @ W_O, atol=1e-8)


def test_naive_attention_is_unscaled():
    X, identity = book.given("X"), np.eye(4)
    expected = oracle.attention(X, identity, identity, identity, scale=False)
    assert_allclose(naive_attention(X).Z, expected["Z"])


def test_extreme_scores_give_right_weights_without_a_warning():
    with np.errstate(all="raise"):
        A = softmax([[1e4, -1e4, 1e4], [-1e4, -np.inf, -1e4], [1e308, -1e308, 0]])
    assert A.tolist() == [[0.5, 0, 0.5], [0.5, 0, 0.5], [1, 0, 0]]


def test_inputs_are_neither_changed_nor_shared(inputs):
    steps = attention(*inputs, causal=True)
    assert_array_equal(inputs[0], book.given("X"))
    assert_array_equal(attention(*(matrix.tolist() for matrix in inputs), causal=True).Z, steps.Z)
    inputs[0][:] = 9
    assert_array_equal(steps.X, book.given("X"))


BAD = [
    ([[1, 2], [3]], "長さ: 2, 1"),
    ([], "空"),
    ([[]], "空"),
    ([[1, "2"]], "1 行 2 列が '2'"),
    ("abc", "'abc'"),
    (None, "None"),
    ([[1, np.nan]], "1 行 2 列が nan"),
    ([[1], [-np.inf]], "2 行 1 列が -inf"),
    ([[1j]], "1j"),
    ([[10**400]], "大きすぎ"),
    ([1, 2, 3], "長さ 3 のベクトル"),
    (np.zeros((2, 2, 2)), "2×2×2"),
    (np.ma.masked_equal([[1, 2]], 2), "欠けた値"),
]


@pytest.mark.parametrize(("at", "name"), list(enumerate(["X", "W_Q", "W_K", "W_V"])))
@pytest.mark.parametrize(("value", "cause"), BAD)
def test_bad_matrices_are_named_with_the_cause(inputs, at, name, value, cause):
    inputs[at] = value
    with pytest.raises(ValueError, match=f"^{name} .*{cause}.*必要"):
        attention(*inputs)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda X, Q, K, V: attention(X, Q.T, K, V), "W_Q の形が 2×4 .*4 行が必要"),
        (lambda X, Q, K, V: attention(X, Q, K[:, :1], V), "W_K の形が 4×1 .*2 列が必要"),
        (lambda X, Q, K, V: attention(X, Q, K, V, context=X[:, :3]), "context の列.*3 行が必要"),
        (lambda X, Q, K, V: attention(X, Q, K, V, scale=0.5), "scale が 0.5"),
        (lambda X, Q, K, V: attention(X * 1e200, Q, K, V), "QKᵀ が計算できる範囲"),
        (lambda X, Q, K, V: multi_head(X, [], Q), "ヘッドがありません"),
        (lambda X, Q, K, V: multi_head(X, [(Q, K)], Q), "ヘッド 1 の行列が 2 個"),
        (lambda X, Q, K, V: multi_head(X, [(Q, K, V), (Q, K, V.T)], Q), "ヘッド 2: W_V"),
        (lambda X, Q, K, V: multi_head(X, [(Q, K, V)], Q), "W_O の形が 4×2 .*2 行"),
        (lambda *_: softmax([[0, 1], [-np.inf, -np.inf]]), "2 行目が、すべてマスク"),
        (lambda *_: softmax([0, np.inf]), "2 番目が inf"),
        (lambda *_: softmax([0, np.nan]), "2 番目が nan"),
        (lambda *_: softmax(3), "1 個の数"),
        (lambda X, *_: helpers.show("X", X, ["猫"]), "トークンは 1 個.*3 行"),
    ],
)
def test_shapes_that_do_not_fit_say_what_was_given_and_what_is_needed(inputs, call, message):
    with pytest.raises(ValueError, match=message):
        call(*inputs)


def test_importing_and_running_a_lab_loads_no_heavy_library():
    code = (
        "import sys, helpers; assert 'ipywidgets' not in sys.modules; helpers.labs.worked();"
        "print({'matplotlib', 'tokenizers', 'safetensors', 'huggingface_hub'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).strip() == b"set()"


class Tensor:
    """A torch tensor that requires grad, or is bfloat16."""

    requires_grad = True

    def __init__(self, values):
        self.tolist = values.tolist

    def __array__(self, dtype=None, copy=None):
        raise RuntimeError("Can't call numpy() on Tensor that requires grad.")


def test_tensors_are_read_whole_or_by_row(inputs):
    X, *W = inputs
    for given_X in (Tensor(X), list(map(Tensor, X))):
        assert_array_equal(attention(given_X, *map(Tensor, W)).Z, attention(*inputs).Z)


@pytest.mark.parametrize("name", ["W_Q", "W_K", "W_V"])
def test_a_transposed_matrix_gets_a_hint(inputs, name):
    X, *W = inputs
    good = dict(zip(("W_Q", "W_K", "W_V"), W, strict=True))
    for call in (attention, labs.worked):
        with pytest.raises(ValueError, match=rf"{name} の形が 2×4.*\.T"):
            call(X=X, **good | {name: good[name].T})
        with pytest.raises(ValueError, match="4 行が必要です。$"):
            call(X=X, **good | {name: np.ones((3, 2))})


def test_one_and_zero_will_do_for_a_switch(inputs):
    expected = oracle.attention(*inputs, scale=False, causal=True)["A"]
    assert_allclose(attention(*inputs, scale=0, causal=1).A, expected)


@pytest.mark.parametrize("active", [[1, 2], [0.5, 1], True, [[True], [True]], "ab"])
def test_active_takes_only_one_switch_for_each_head(inputs, active):
    X, *W = inputs
    assert not multi_head(X, [W, W], np.eye(4), active=[1, 0]).output[:, 2:].any()
    with pytest.raises(ValueError, match="active"):
        multi_head(X, [W, W], np.eye(4), active=active)


@pytest.mark.parametrize("rows", [[np.ma.array([1, 2], mask=[0, 1])], [[1, np.ma.masked]]])
def test_a_masked_value_in_a_list_is_not_used(rows):
    with pytest.raises(ValueError, match="欠けた値"):
        naive_attention(rows)


def test_naive_attention_builds_no_square_matrix():
    steps = naive_attention(np.ones((3, 1_000_000)))  # that would be 8 TB
    assert_allclose(steps.A, 1 / 3)
    assert_array_equal(naive_attention(np.ones((2, 5))).W_Q, np.eye(5))
