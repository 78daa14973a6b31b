"""`check`, which compares a reader's results with the numbers printed in the chapter."""

import numpy as np
import pytest

import helpers
from helpers.book.expected import EXPECTED
from helpers.book.printed import RESULTS, agrees, decimals
from helpers.book.rounding import roundings


def test_the_chapter_has_38_results_of_200_cells():
    assert len(RESULTS) == 38
    assert sum(len(result.cells) for result in RESULTS.values()) == 200


def test_nine_cells_differ_and_rounding_as_the_book_does_gives_its_value():
    assert len(roundings()) == 9
    for (key, i, j), rounding in roundings().items():
        printed = RESULTS[key].cells[i, j]
        assert agrees(rounding.by_hand, printed, decimals(printed))
        assert not agrees(rounding.exact, printed, decimals(printed))


def test_a_rounding_difference_shows_both_values_and_the_working(inputs):
    mark = repr(helpers.checker({})("8.6 Z", helpers.attention(*inputs).Z))
    assert "✓ 丸め方" in mark
    assert "ここでは 1.509、本では 1.510。本の計算は 0.673×2 + 0.164×0 + 0.164×1 = 1.510" in mark


@pytest.mark.parametrize("cell", [(0, 0), (1, 1), (2, 1)])
def test_any_other_difference_is_marked_wrong(inputs, cell):
    Z = helpers.attention(*inputs).Z
    Z[cell] += 0.002
    assert "✗" in repr(helpers.checker({})("8.6 Z", Z))


def test_a_printed_whole_number_is_exact_and_a_shape_must_match(inputs):
    check, Q = helpers.checker({}), helpers.attention(*inputs).Q
    assert "✓" in repr(check("8.6 Q", Q))
    assert "✗" in repr(check("8.6 Q", Q + 0.3))
    assert "形が違います" in repr(check("8.6 Q", Q.T))


def test_an_edited_input_is_checked_against_the_formula_where_it_matters(inputs):
    X, W_Q, W_K, W_V = inputs
    check, steps = helpers.checker({"W_V": 2 * W_V}), helpers.attention(X, W_Q, W_K, 2 * W_V)
    assert repr(check("8.6 Z", steps.Z)).splitlines()[1:] == ["✎ あなたの値で、正しい結果です"]
    assert "✗ 猫・1 列目: ここでは 1.509、式どおりなら 3.019。" in repr(check("8.6 Z", steps.Z / 2))
    assert "✗ 形が違います。正しくは 3×2" in repr(check("8.6 Z", steps.Z.T))
    assert "✗" in repr(check("8.6 Z", steps.Z * np.nan))
    assert "✓" in repr(check("8.6 A", steps.A))


@pytest.mark.parametrize(("W_V", "cause"), [(np.ones((5, 3)), r"W_V \(5×3\)"), ("text", "実数")])
def test_inputs_that_no_table_could_come_from_are_refused(W_V, cause):
    with pytest.raises(ValueError, match=cause):
        helpers.checker({"W_V": W_V})("8.6 Z", np.ones((3, 3)))


@pytest.mark.parametrize("key", RESULTS)
def test_the_formula_of_each_result_gives_the_books_table_and_catches_a_wrong_one(key):
    books = dict(zip(("W_Q2", "W_K2", "W_V2"), helpers.book.second_head(), strict=True))
    inputs = {
        name: books[name] if name in books else helpers.book.given(name)
        for name in RESULTS[key].inputs
    }
    right = np.array(EXPECTED[key]({**inputs, "it": 2}))
    assert "✓" in repr(helpers.checker({})(key, right))
    nudged = {name: value * (1 + 1e-8) for name, value in inputs.items()}
    assert "✗" in repr(helpers.checker(nudged)(key, right * 1.02 + 0.01))


@pytest.mark.parametrize("key", ["8.6 行の合計", "8.6 nothing"])
def test_an_unknown_key_is_answered_with_the_keys_of_its_section(key):
    with pytest.raises(ValueError) as refusal:
        helpers.checker({})(key, [1, 1, 1])
    listed = [known for known in RESULTS if known in str(refusal.value)]
    assert listed == [known for known in RESULTS if known.startswith("8.6 ")] != []


def test_check_finds_the_inputs_among_its_callers_variables(inputs):
    X, *matrices = inputs
    assert "✓" in repr(helpers.check("8.6 A", helpers.attention(X, *matrices).A))
    X = X * [[1], [1], [-1]]
    assert "✎" in repr(helpers.check("8.6 Q", X @ matrices[0]))


def test_where_the_book_prints_part_of_a_table_either_the_whole_or_that_part_will_do(inputs):
    exps = np.exp(helpers.attention(*inputs).S)
    part = exps[[0, 0, 1, 2], [0, 1, 2, 0]]
    assert "✓" in repr(helpers.check("8.6 exp", exps)) and "✓" in repr(
        helpers.check("8.6 exp", part)
    )
    exps[1, 2] = 3
    assert "魚・それ: ここでは 3.000、本では 2.03" in repr(helpers.check("8.6 exp", exps))
    assert "✗" in repr(helpers.check("8.6 exp", part[::-1]))


def test_a_wrong_value_is_never_shown_as_the_books_own(inputs):
    Q = helpers.attention(*inputs).Q + [0.3, 0]
    assert "ここでは 2.3、本では 2。" in repr(helpers.check("8.6 Q", Q))


def test_divisions_are_written_out_and_say_when_they_are_rounded():
    assert repr(helpers.divisions("a", [[1, 3]], [4])) == "a₁₁ = 1 ÷ 4 = 0.25\na₁₂ = 3 ÷ 4 = 0.75"
    assert repr(helpers.divisions("a", [[1], [2]], [3, 2])).startswith("a₁₁ = 1 ÷ 3 ≈ 0.333")
    with pytest.raises(ValueError, match="totals"):
        helpers.divisions("a", [[1, 3]], [4, 4])
