"""Hold the numbers and formulas that a lab shows against independent arithmetic."""

import re

import numpy as np
from mpmath import iv

from helpers.draw.trace import END_EXP, EXP
from tests.support import oracle
from tests.support.board import cells, formula, pick, plain, select, send, snapshot, status, table

NUMBER = r"\d+(?:\.\d+)?(?:e\d+)?"


def interval(text, places=None):
    """All the numbers that round to this text."""
    digits, _, power = text.partition("e")
    places = len(digits.partition(".")[2]) if places is None or power else places
    half = 0.50001 * 10.0 ** (int(power or 0) - places)
    return iv.mpf([float(text) - half, float(text) + half])


def assert_shows(lab, key, expected):
    """Each cell is the expected value, rounded to the digits that it displays."""
    assert table(lab, key).shape == np.shape(expected), key
    for (name, i, j), text in cells(lab).items():
        if name != key:
            continue
        if text == "−∞":
            assert expected[i][j] == -np.inf
        elif text == "·":
            assert 0 <= expected[i][j] < 0.1
        else:
            # A short text such as 2 or 0.5 is an exact value, whose zeros are left off.
            exact = len(text) < 4 and text[0] != "." and text != "1.0"
            assert float(expected[i][j]) in interval(text, 3 if exact else None), (key, i, j, text)


def assert_says_the_same(lab, headline):
    """The numbers of a headline from an earlier release are on the board, and so is its word."""

    def numbers(text):
        text = re.sub(r"1 位|(?<=\d),(?=\d)", "", text)
        return set(map(float, re.findall(r"\d[\d.]*", text)))

    drawn = [number.text() for number in select(lab, ".ac-picture [data-cell]")]
    assert numbers(headline) <= numbers(" ".join([status(lab), *drawn, *cells(lab).values()]))
    for tied in re.findall(r"→ (\S+)", headline):
        assert all(word in status(lab) for word in tied.split("・"))


def assert_right(lab):
    """Every table on the board, against mpmath."""
    scene = lab.scene
    X, keys = scene["X"], {key for key, _, _ in cells(lab)}
    options = {"scale": scene.scale and scene.kind != "naive", "causal": scene.causal}
    if scene.kind == "cross":
        X, options["context"] = scene["Y"], X
    expected = {name: scene[name] for name in scene.matrices}
    for head in ("", "2") if scene.kind == "heads" else ("",):
        W = [
            np.eye(X.shape[1]) if scene.kind == "naive" else scene[f"W_{name}{head}"]
            for name in "QKV"
        ]
        results = oracle.attention(X, *W, **options)
        results["QK"] = results["scores"]
        results["SM"] = np.where(np.triu(np.ones_like(results["S"]), 1), -np.inf, results["S"])
        expected |= {name + head: value for name, value in results.items()}
    if scene.kind == "heads":
        expected["Concat"] = np.hstack(
            [expected["Z"] * scene.head_1, expected["Z2"] * scene.head_2]
        )
        expected["output"] = expected["Concat"] @ scene["W_O"]
    state = 0
    H = [state := np.tanh(v + state / 2) for v in expected["V"]]
    expected["H"] = H[: len(table(lab, "H"))] if "H" in keys else None  # as far as it has got
    assert "⚠" not in status(lab)
    for key in keys:
        assert_shows(lab, key, expected[key])
    return keys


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


def check_every_formula(lab, start=None):
    """Follows the formula of each cell, or of those in `start`, back to the sliders.

    Returns how many expressions it evaluated.
    """
    waiting, seen, count = [":".join(map(str, cell)) for cell in start or cells(lab)], set(), 0
    while waiting:
        cell = waiting.pop()
        if cell in seen:
            continue
        seen.add(cell)
        pick(lab, cell)
        texts = all_texts(lab)
        key, i, j = snapshot(lab).view.pick  # in an abridged table, picking may move the cell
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
                overlap = value.a <= interval(shown).b and interval(shown).a <= value.b
                assert overlap, plain(formula(lab))
            count += 1
    return count


def all_texts(lab):
    """The text of every cell, by table. A formula also names cells that are not on screen."""
    return {key: table.texts for key, table in snapshot(lab).sheet.tables.items()}
