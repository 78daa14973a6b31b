"""`check`, which compares a reader's results with the numbers printed in the chapter."""

import numpy as np
import pytest

import helpers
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


@pytest.mark.parametrize("edited", [np.ones((4, 2)), np.ones((5, 3)), "text"])
def test_an_edited_input_is_reported_only_where_it_matters(inputs, edited):
    check, steps = helpers.checker({"W_V": edited}), helpers.attention(*inputs)
    assert "W_V を変えました" in repr(check("8.6 Z", np.ones((5, 3))))
    assert "✓" in repr(check("8.6 A", steps.A))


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
    assert repr(helpers.check("8.6 Q", helpers.attention(X, *matrices).Q)).splitlines()[1:] == [
        "✎ X を変えました。本文は、本の値のときの説明です。",
        "本の「それ」の行は (0, 2) です。",
    ]
    X = X * [[1], [1], [-1]] + [0, 0, 1, -2]  # which W_Q sends to zero
    assert "この表は本と同じです" in repr(helpers.check("8.6 Q", X @ matrices[0]))


def test_where_the_book_prints_part_of_a_table_either_the_whole_or_that_part_will_do(inputs):
    exps = np.exp(helpers.attention(*inputs).S)
    part = exps[[0, 0, 1, 2], [0, 1, 2, 0]]
    assert "✓" in repr(helpers.check("8.6 exp", exps)) and "✓" in repr(
        helpers.check("8.6 exp", part)
    )
    exps[1, 2] = 3
    assert "魚・それ: ここでは 3.00、本では 2.03" in repr(helpers.check("8.6 exp", exps))
    assert "✗" in repr(helpers.check("8.6 exp", part[::-1]))


def test_a_wrong_value_is_never_shown_as_the_books_own(inputs):
    Q = helpers.attention(*inputs).Q + [0.3, 0]
    assert "ここでは 2.3、本では 2。" in repr(helpers.check("8.6 Q", Q))


def test_divisions_are_written_out_and_say_when_they_are_rounded():
    assert repr(helpers.divisions("a", [[1, 3]], [4])) == "a₁₁ = 1 ÷ 4 = 0.250\na₁₂ = 3 ÷ 4 = 0.750"
    assert repr(helpers.divisions("a", [[1], [2]], [3, 2])).startswith("a₁₁ = 1 ÷ 3 ≈ 0.333")
    with pytest.raises(ValueError, match="totals"):
        helpers.divisions("a", [[1, 3]], [4, 4])
