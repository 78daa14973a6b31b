"""Every displayed formula is evaluated, in interval arithmetic, and must give its result."""

import re

import numpy as np
import pytest
from mpmath import iv

from helpers import labs
from helpers.draw.trace import END_EXP, EXP
from helpers.formula import softmax
from tests.support.board import (
    cells,
    controls,
    formula,
    interval,
    markup,
    open_tab,
    pick,
    plain,
    send,
    slide,
    status,
    use,
)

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

    side = re.sub('<button data-action="unfold".*?</button>', "", side)
    code = re.sub(r'<button data-cell="(\w+):(\d+):(\d+)".*?>(.*?)</button>', operand, side)
    code = re.sub(r"√(\d+)", lambda m: keep(iv.sqrt(int(m[1]))), code)
    code = re.sub(NUMBER, lambda m: keep(interval(m[0], 2)), code)
    for old, new in {EXP: "exp(", END_EXP: ")", "×": "*", "−∞": "minus_infinity"}.items():
        code = code.replace(old, new)
    named = {"i" * at: value for at, value in enumerate(values, 1)}
    functions = {"exp": iv.exp, "tanh": lambda x: 1 - 2 / (iv.exp(2 * x) + 1)}
    return eval(code, {"v": named, **functions, "minus_infinity": iv.mpf("-inf")})


def check_every_formula(lab):
    """Follows each formula back to the sliders. Returns how many expressions it evaluated."""
    waiting, seen, count = [":".join(map(str, cell)) for cell in cells(lab)], set(), 0
    while waiting:
        cell = waiting.pop()
        if cell in seen:
            continue
        seen.add(cell)
        pick(lab, cell)
        texts = {key: table.texts for key, table in lab._model.snapshot.sheet.tables.items()}
        key, i, j = lab._model.snapshot.view.pick  # in an abridged table, picking may move the cell
        shown = texts[key][i][j]
        _, *sides, result = re.split(" [=≈] ", formula(lab))
        sources = re.findall('data-cell="(.*?)"', formula(lab))
        lit = {":".join(map(str, cell)) for cell in cells(lab, "ac-source")}
        if "unfold" in formula(lab):  # the terms that are folded away are lit too
            send(lab, "unfold")
            sides += re.split(" [=≈] ", formula(lab))[1:-1]
            sources = re.findall('data-cell="(.*?)"', formula(lab))
        waiting += sources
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
    ("name", "count"),
    {
        "naive": 12,
        "qkv": 9,
        "worked": 11,
        "heatmap": 9,
        "cross": 9,
        "heads": 18,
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
    used = [*controls(lab, "checkbox")[name == "heads" :], *controls(lab, "range")]
    assert len(used) == count and check_every_formula(lab) >= 6
    lab = getattr(labs, name)()
    for it in used:
        lowest = max(-30, round(10 * float(it.get("min", 0))))
        use(lab, it["aria-label"], 3 if it.get("step") == "1" else rng.integers(lowest, 30) / 10)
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
    use(lab, "W_Q 1行2列", -0.5)
    assert plain(formula(lab)) == "q₃₂ = 1×(-0.5) + 1×1 + 0×0 + 0×0 = 0.5"
    slide(lab, "X", 3, 1, 2)
    assert re.search(r'ac-picked[^>]*><input type="text" data-typed="X:2:0" value="2"', markup(lab))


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
    assert re.findall(r'ac-source[^>]*><input type="text" data-typed="(.*?)"', markup(lab)) == lit
