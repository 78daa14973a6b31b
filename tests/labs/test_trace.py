"""Every displayed formula is evaluated, in interval arithmetic, and must give its result."""

import re

import numpy as np
import pytest

from helpers import labs
from helpers.draw.trace import EXP
from helpers.formula import softmax
from tests.support.board import (
    controls,
    formula,
    open_tab,
    pick,
    plain,
    select,
    send,
    slide,
    status,
    use,
)
from tests.support.numbers import check_every_formula


@pytest.mark.parametrize(
    ("name", "count"),
    {
        "naive": 12,
        "qkv": 9,
        "worked": 11,
        "heatmap": 9,
        "cross": 9,
        "heads": 19,
        "mask": 10,
        "sharpness": 4,
        "dimension": 2,
        "shapes": 4,
        "head_count": 2,
        "training": 3,
        "real_model": 2,
        "parallel": 13,
        "next_word": 3,
    }.items(),
)
def test_every_formula_gives_its_result(name, count):
    """At the start, and after using `count` controls. Of the two heads, one stays on."""
    lab, rng = getattr(labs, name)(), np.random.default_rng(1)
    used = [*controls(lab, "[type=checkbox]")[name == "heads" :], *controls(lab, "[type=range]")]
    assert len(used) == count and check_every_formula(lab) >= 6
    lab = getattr(labs, name)()
    for target in used:
        lowest = max(-30, round(10 * float(target.get("min", 0))))
        value = 3 if target.get("step") == "1" else rng.integers(lowest, 30) / 10
        use(lab, target["data-control"], value)
        assert "⚠" not in status(lab)
    assert check_every_formula(lab) >= 6


def test_formulas_hold_for_large_and_unround_values():
    X = np.random.default_rng(2).normal(size=(4, 4)) * [[1], [30], [900], [0.01]]
    assert check_every_formula(labs.mask(X=X)) > 80


def test_a_long_sum_shows_its_largest_terms():
    pick(lab := labs.next_word(), "chances:0:0")
    assert formula(lab).count(EXP) == 4 and "ほか 14 項" in formula(lab)
    shown = re.findall(r'data-cell="points:(\d+):1"', formula(lab))
    send(lab, "unfold")
    assert shown == ["0", "0", "1", "2"] and formula(lab).count(EXP) == 18


def test_a_slightly_wrong_result_would_be_caught(monkeypatch):
    monkeypatch.setattr("helpers.formula.softmax", lambda S: softmax(1.05 * S))
    with pytest.raises(AssertionError, match="a₃"):
        check_every_formula(labs.worked())


def test_the_trace_reads_like_the_chapter_stays_live_and_ends_at_a_slider():
    lab = labs.worked()
    pick(lab, "Q:2:1")
    assert plain(formula(lab)) == "q₃₂ = 1×1 + 1×1 + 0×0 + 0×0 = 2"
    use(lab, "W_Q:0:1", -0.5)
    assert plain(formula(lab)) == "q₃₂ = 1×(-0.5) + 1×1 + 0×0 + 0×0 = 0.5"
    slide(lab, "X", 3, 1, 2)
    assert select(lab, '.ac-picked > [data-typed="X:2:0"][value="2"]')


@pytest.mark.parametrize(
    ("tab", "cell", "lit"),
    [
        ("W_V", "Q:2:1", [f"W_Q:{i}:1" for i in range(4)]),
        ("W_Q", "Q:0:6", [f"W_Q:{i}:6" for i in range(4)]),
        ("X", "K:1:0", [f"X:1:{j}" for j in range(4)]),
    ],
)
def test_a_pick_brings_its_sliders_into_view(tab, cell, lit):
    lab = labs.worked()
    use(lab, "d_k", 8)
    open_tab(lab, tab)
    pick(lab, cell)
    assert [box["data-typed"] for box in controls(lab, ".ac-source > [data-typed]")] == lit
