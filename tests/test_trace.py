"""Every displayed formula is evaluated, in interval arithmetic, and must give its result."""

import re

import ipywidgets as widgets
import numpy as np
import pytest
from board import board, cells, control, controls, formula, interval, open_tab, plain, send, slide
from mpmath import iv

from helpers import labs, softmax
from helpers.draw.trace import END_EXP, EXP

NUMBER = r"\d+(?:\.\d+)?(?:e\d+)?"


def evaluate(side, texts):
    """A number from a table is as precise as it is shown there; others have two decimals."""
    values = []

    def keep(value):
        values.append(value)
        return f"v['{'i' * len(values)}']"

    def operand(match):
        key, i, j, text = match.groups()
        text, shown = text.strip("()"), texts[key][int(i)][int(j)]
        if text == "−∞":
            return keep(iv.mpf("-inf"))
        assert float(text) == float(shown)
        return keep(interval(shown))

    code = re.sub(r'<button data-cell="(\w+):(\d+):(\d+)".*?>(.*?)</button>', operand, side)
    code = re.sub(r"√(\d+)", lambda m: keep(iv.sqrt(int(m[1]))), code)
    code = re.sub(NUMBER, lambda m: keep(interval(m[0], 2)), code)
    for old, new in {EXP: "exp(", END_EXP: ")", "×": "*", "−∞": "minus_infinity"}.items():
        code = code.replace(old, new)
    named = {"i" * at: value for at, value in enumerate(values, 1)}
    return eval(code, {"v": named, "exp": iv.exp, "minus_infinity": iv.mpf("-inf")})


def check_every_formula(lab):
    """Follows each formula back to the sliders. Returns how many expressions it evaluated."""
    waiting, seen, count = [":".join(map(str, cell)) for cell in cells(lab)], set(), 0
    while waiting:
        cell = waiting.pop()
        if cell in seen:
            continue
        seen.add(cell)
        send(lab, pick=cell)
        texts = {key: table.texts for key, table in lab._sheet.tables.items()}
        key, i, j = lab._view.pick  # in an abridged table, picking may move the cell
        shown = texts[key][i][j]
        _, *sides, result = re.split(" [=≈] ", formula(lab))
        sources = re.findall('data-cell="(.*?)"', formula(lab))
        waiting += sources
        lit = {":".join(map(str, cell)) for cell in cells(lab, "ac-source")}
        assert lit == set(sources) & {":".join(map(str, cell)) for cell in cells(lab)}
        for side in sides:
            value = evaluate(side, texts)
            if shown == "−∞":
                assert value.b == iv.mpf("-inf") and plain(result) == shown
            else:
                assert float(plain(result)) == float(shown)
                assert value.a <= interval(shown).b and interval(shown).a <= value.b, plain(
                    formula(lab)
                )
            count += 1
    return count


@pytest.mark.parametrize(
    "name",
    [
        "naive",
        "qkv",
        "worked",
        "heatmap",
        "cross",
        "heads",
        "mask",
        "sharpness",
        "dimension",
        "shapes",
        "head_count",
        "training",
        "real_model",
    ],
)
def test_every_formula_gives_its_result(name):
    lab, rng = getattr(labs, name)(), np.random.default_rng(1)
    assert check_every_formula(lab) >= 6
    for box in controls(lab, widgets.Checkbox)[-2:][name == "heads" :]:
        box.value = not box.value
    for slider in controls(lab, widgets.IntSlider):
        slider.value = 3
    for slider in controls(lab, widgets.FloatSlider):
        slider.value = rng.integers(-30, 30) / 10
    assert check_every_formula(lab) >= 6


def test_formulas_hold_for_large_and_unround_values():
    X = np.random.default_rng(2).normal(size=(4, 4)) * [[1], [30], [900], [0.01]]
    assert check_every_formula(labs.mask(X=X)) > 90


def test_a_slightly_wrong_result_would_be_caught(monkeypatch):
    monkeypatch.setattr("helpers.maths.attention.softmax", lambda S: softmax(1.05 * S))
    with pytest.raises(AssertionError, match="a₃"):
        check_every_formula(labs.worked())


def test_the_trace_reads_like_the_chapter_stays_live_and_ends_at_a_slider():
    lab = labs.worked()
    send(lab, pick="Q:2:1")
    assert plain(formula(lab)) == "q₃₂ = 1×1 + 1×1 + 0×0 + 0×0 = 2"
    control(lab, "W_Q 1行2列").value = -0.5
    assert plain(formula(lab)) == "q₃₂ = 1×(-0.5) + 1×1 + 0×0 + 0×0 = 0.5"
    slide(lab, "X", 3, 1, 2)
    assert re.search(r'ac-picked[^>]*><input data-cell="X:2:0" value="2"', board(lab).markup)


@pytest.mark.parametrize(
    ("tab", "pick", "lit"),
    [
        ("W_V", "Q:2:1", [f"W_Q:{i}:1" for i in range(4)]),
        ("W_Q", "Q:0:6", [f"W_Q:{i}:6" for i in range(4)]),
        ("X", "K:1:0", [f"X:1:{j}" for j in range(4)]),
    ],
)
def test_a_pick_brings_its_sliders_into_view(tab, pick, lit):
    lab = labs.worked()
    control(lab, "d_k").value = 8
    open_tab(lab, tab)
    send(lab, pick=pick)
    assert re.findall(r'ac-source[^>]*><input data-cell="(.*?)"', board(lab).markup) == lit
