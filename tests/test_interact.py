"""`helpers.interact`: sliders over the reader's own function."""

import re

import ipywidgets
import matplotlib.pyplot as plt
import numpy as np
import pytest
from board import plain
from sliders import knobs, result, tables

import helpers
from helpers import figures, interact, show


def test_each_kind_of_input_gets_its_stock_control_and_reaches_the_function():
    calls, X = [], np.array([[1, 0.123], [-40, 2]])
    inputs = {"X": X, "v": [1, 2], "on": True, "n": 2, "t": 0.5, "words": ["猫", "魚"]}
    found = knobs(interact(lambda **values: calls.append(values), **inputs))
    assert {label: type(knob) for label, knob in found.items()} == {
        **{f"X[{i},{j}]": ipywidgets.FloatSlider for i, j in np.ndindex(2, 2)},
        **dict.fromkeys(["v[0]", "v[1]", "t"], ipywidgets.FloatSlider),
        "on": ipywidgets.Checkbox,
        "n": ipywidgets.IntSlider,
    }
    np.testing.assert_equal(calls, [inputs])
    for label, value in {"X[0,0]": 0.1 * 3, "v[1]": -3, "on": False, "n": 4, "t": 1.5}.items():
        found[label].value = value
    moved = {"X": [[0.3, 0.123], [-40, 2]], "v": [1, -3], "on": False, "n": 4, "t": 1.5}
    np.testing.assert_equal(calls[-1], inputs | moved)
    assert len(calls) == 6 and X[0, 0] == 1


def test_d_k_sets_the_width_of_W_Q_and_W_K_and_loses_no_edit(inputs):
    def widths(W_Q, W_K, W_V):
        return show("Q", W_Q) + show("K", W_K) + show("V", W_V)

    panel = interact(widths, W_Q=inputs[1], W_K=inputs[2], W_V=inputs[3], d_k=2)
    knobs(panel)["d_k"].value = 8
    knobs(panel)["W_K[1,6]"].value = 1.5
    wide = tables(panel)
    assert [len(rows[0]) for rows in wide.values()] == [8, 8, 2] and wide["K"][1][6] == "1.500"
    knobs(panel)["d_k"].value = 1
    assert [len(rows[0]) for rows in tables(panel).values()] == [1, 1, 2]
    assert "W_Q[0,1]" not in knobs(panel)
    knobs(panel)["d_k"].value = 8
    assert tables(panel) == wide
    assert tables(interact(lambda W_Q, d_k: W_Q[0] * d_k, W_Q=[[1, 2]], d_k=1)) == {"結果": [["1"]]}


def test_an_exception_is_shown_with_its_line_and_the_sliders_go_on():
    def inverse(n):
        print("<b>", n)
        return 1 / n

    panel = interact(inverse, n=0)
    assert "ZeroDivisionError" in result(panel) and "return 1 / n" in result(panel)
    assert "<b> 0" in plain(result(panel)) and "<b>" not in result(panel)
    knobs(panel)["n"].value = 2
    assert tables(panel) == {"結果": [["0.500"]]} and "⚠" not in result(panel)


def bar(x):
    return figures.bars("棒", {"a": [x / 4]}, ["b"])


def drawn(x):
    return plt.subplots()[1].plot([0, x])[0].figure


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (lambda x: np.array([x, 2 * x]), ">4<"),
        (lambda x: (show("甲", x), np.array([x + 5])), "甲.*>7<"),
        (bar, "<img.*0.500"),
        (lambda x: bar(x) + show("甲", [x + 5]), "<img.*甲.*>7<"),
        (lambda x: show("甲", [x + 5]) + bar(x), "甲.*>7<.*<img"),
        (lambda x: bar(x) + bar(x / 2) + bar(x / 4), "<img.*0.500.*<img.*0.250.*<img.*0.125"),
        (drawn, "<img"),
        (lambda x: f"<i>{x}", "&lt;i&gt;2.0"),
        (lambda x: None, "return して"),
        (lambda x: np.exp([1000 * x]), "∞.*overflow"),
        (lambda x: np.array([x, np.nan]), "nan"),
    ],
)
def test_what_the_function_returns_is_shown(function, expected):
    panel = interact(function, x=1.0)
    knobs(panel)["x"].value = 2
    assert re.search(expected, result(panel), re.S) and not plt.get_fignums()


def test_the_first_frame_is_plain_html_that_is_the_same_each_time():
    one, other = (interact(lambda X: X / 8, X=[[1.0]])._repr_mimebundle_() for _ in range(2))
    assert "0.125" in one["text/html"] and one["text/plain"] == "スライダー（X）"
    assert one["text/html"] == other["text/html"]


@pytest.mark.parametrize(
    ("function", "inputs", "message"),
    [
        (helpers.softmax([1]), {}, "関数の名前"),
        (print, {"X": np.ones((17, 2))}, "17×2.*16 行"),
        (print, {"X": np.ones((2, 2, 2))}, "2×2×2"),
        (print, {"X": [[1, 2], [3]]}, "X"),
        (print, {"X": [[np.nan]]}, "nan"),
        (print, {"d_k": 9}, "d_k が 9"),
    ],
)
def test_what_cannot_be_sliders_is_refused(function, inputs, message):
    with pytest.raises(ValueError, match=message):
        interact(function, **inputs)
