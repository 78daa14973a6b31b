"""`check`, which compares a reader's results with the numbers printed in the chapter."""

import numpy as np
import pytest

import helpers
from helpers.book.printed import RESULTS, agrees, decimals
from helpers.book.rounding import roundings


def test_the_chapter_has_37_results_of_191_cells():
    assert len(RESULTS) == 37
    assert sum(np.size(result.cells) for result in RESULTS.values()) == 191


def test_nine_cells_differ_and_rounding_as_the_book_does_gives_its_value():
    assert len(roundings()) == 9
    for (key, i, j), rounding in roundings().items():
        printed = RESULTS[key].cells[i][j]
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
    assert "W_V が本の値ではない" in repr(check("8.6 Z", np.ones((5, 3))))
    assert "✓" in repr(check("8.6 A", steps.A))


@pytest.mark.parametrize("key", ["8.6 行の合計", "8.6 nothing"])
def test_an_unknown_key_is_answered_with_the_keys_of_its_section(key):
    with pytest.raises(ValueError) as refusal:
        helpers.checker({})(key, [1, 1, 1])
    listed = [known for known in RESULTS if known in str(refusal.value)]
    assert listed == [known for known in RESULTS if known.startswith("8.6 ")] != []
