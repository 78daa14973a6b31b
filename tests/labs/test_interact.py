"""`helpers.interact`: sliders over the reader's own function."""

import re

import ipywidgets
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import helpers
from helpers import figures, interact, show
from tests.support.board import plain
from tests.support.sliders import knobs, result, tables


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
    assert [len(rows[0]) for rows in wide.values()] == [8, 8, 2] and wide["K"][1][6] == "1.5"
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
    assert tables(panel) == {"結果": [["0.5"]]} and "⚠" not in result(panel)


def bar(x):
    return figures.bars("棒", {"a": [x / 4]}, ["b"])


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (lambda x: np.array([x, 2 * x]), ">4<"),
        (lambda x: (show("甲", x), np.array([x + 5])), "甲.*>7<"),
        (bar, "<img.*0.500"),
        (lambda x: bar(x) + show("甲", [x + 5]), "<img.*甲.*>7<"),
        (lambda x: show("甲", [x + 5]) + bar(x), "甲.*>7<.*<img"),
        (lambda x: bar(x) + bar(x / 2) + bar(x / 4), "<img.*0.500.*<img.*0.250.*<img.*0.125"),
        (lambda x: pd.DataFrame({"a": [x]}, ["猫"]), "<table.*a.*猫.*>2<"),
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


@pytest.mark.parametrize(
    ("function", "count"),
    [
        (lambda x: plt.subplots()[0], 1),
        (lambda x: plt.subplots(), 1),
        (lambda x: plt.subplots(2, 2), 1),
        (lambda x: plt.plot([[0, x], [1, 2]]), 1),
        (lambda x: plt.plot([0, x]) and plt.show(), 1),
        (lambda x: (plt.figure(), plt.figure())[0], 2),
        (lambda x: plt.figure() and 1 / 0, 0),
    ],
)
def test_each_figure_is_shown_once_and_none_stays_open(function, count):
    shown = result(interact(function, x=1.0))
    assert shown.count("<img") == count and not plt.get_fignums()
    assert ("border-left" in shown) == (count == 0)  # no warning, and no hint to return something


@pytest.mark.parametrize(
    ("value", "step", "reach"),
    [(0.5, 0.1, 3), (0.25, 0.01, 3), (0.01, 0.001, 0.03), (0.0, 0.1, 3), (-1500.0, 100, 3000)],
)
def test_a_slider_suits_its_value(value, step, reach):
    knob = knobs(interact(lambda x: x, x=value))["x"]
    expected = (value, step, -reach, reach)
    assert (knob.value, knob.step, knob.min, knob.max) == pytest.approx(expected)


def test_a_table_gets_sliders_keeps_its_labels_and_is_never_changed():
    def doubled(X, v, large):
        X *= 2
        large += 1
        return show("X", X) + show("その他", [v["b"], large.iloc[0, 0]])

    X, large = pd.DataFrame([[1, 2]], ["猫"], ["a", "b"]), pd.DataFrame(np.zeros((20, 2)))
    panel = interact(doubled, X=X, v=X.loc["猫"], large=large)
    knobs(panel)["X[0,1]"].value = 3
    assert tables(panel) == {"X": [["2", "6"]], "その他": [["2", "1"]]} and "猫" in result(panel)
    assert X.values.tolist() == [[1, 2]] and not large.values.any()


def test_ipywidgets_own_controls_are_used_as_they_are():
    T, d_k = ipywidgets.FloatSlider(1, min=0.1, max=50), ipywidgets.IntSlider(2)
    panel = interact(
        lambda W_Q, T, by: W_Q * T * by, W_Q=[[1, 2]], T=T, by=ipywidgets.fixed(2), d_k=d_k
    )
    T.value, d_k.value = 20, 1
    assert knobs(panel)["T"] is T and tables(panel) == {"結果": [["40"]]}
    d_k.value = 9
    assert "d_k が 9" in result(panel)


def test_a_tuple_is_a_vector_and_the_hint_for_a_range_works():
    panel = interact(lambda T: T, T=(0.1, 5, 0.1))
    assert tables(panel) == {"結果": [["0.1", "5", "0.1"]]}
    T = eval(re.search(r"T=(ipywidgets.*\))", plain(result(panel)))[1])
    assert (T.min, T.max, T.step) == (0.1, 5, 0.1)
    for vector in ((1, 0), (0, 1, 0), (0, 1, 1), [0, 5]):
        assert "範囲" not in result(interact(lambda v: v, v=vector))


def test_the_first_frame_is_plain_html_that_is_the_same_each_time():
    one, other = (interact(lambda X: X / 8, X=[[1.0]])._repr_mimebundle_()[0] for _ in range(2))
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


def test_sliders_count_from_1_and_the_rows_of_X_go_by_their_words():
    function = eval("lambda X, W, v: X", {"tokens": ["猫", "魚"]})
    sliders = knobs(interact(function, X=np.eye(2), W=np.eye(2), v=[1.0, 2.0]))
    captions = [sliders[label].description for label in ("X[1,0]", "W[0,1]", "v[0]")]
    assert captions == ["魚 1", "1行2列", "第 1 成分"]
