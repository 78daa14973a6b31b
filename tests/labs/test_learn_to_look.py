"""Pick a cell of A, and have W_Q and W_K learned."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import labs
from tests.support import ROOT
from tests.support.board import (
    cells,
    control,
    controls,
    operate,
    pick,
    select,
    send,
    slide,
    status,
    table,
    tick,
    use,
    wait,
)
from tests.support.numbers import assert_right

ZEROS = [[0, 0]] * 4


def learn(lab, cell):
    """Pick a weight and press the button that learns it. Returns that button's label."""
    pick(lab, cell)
    (offer,) = controls(lab, "[data-action=learn]")
    operate(lab, offer)
    return offer["aria-label"]


@pytest.mark.parametrize(
    ("name", "key", "learned"),
    [
        *((name, "A", ["W_Q", "W_K"]) for name in ("qkv", "worked", "heatmap", "mask", "parallel")),
        ("heads", "A", ["W_Q", "W_K"]),
        ("heads", "A2", ["W_Q2", "W_K2"]),
    ],
)
def test_the_sliders_move_by_themselves_and_one_undo_takes_it_back(name, key, learned):
    lab = getattr(labs, name)(tokens="犬 骨 それ")
    start, weights, handles = lab.scene, [], set()
    assert learn(lab, f"{key}:2:1") == "▶「それ」が「骨」を見るように学習"
    while tick(lab):
        weights.append(table(lab, key)[2, 1])
        handles.add(control(lab, f"{learned[0]}:0:0")["value"])
    assert weights == sorted(weights) and weights[-1] >= 0.95 and len(handles) > 2
    assert f"{weights[-1]:.3f} になりました" in status(lab) and assert_right(lab)
    assert [n for n in start.matrices if not np.array_equal(start[n], lab.scene[n])] == learned
    use(lab, "undo")
    assert lab.scene == start


@given(
    st.lists(st.sampled_from("犬骨肉皿水本空山"), min_size=2, max_size=6, unique=True), st.data()
)
def test_any_typed_word_can_learn_to_look_at_any_other(words, data):
    row, column = (data.draw(st.integers(0, len(words) - 1)) for _ in range(2))
    lab = labs.worked(tokens=" ".join(words))
    learn(lab, f"A:{row}:{column}")
    wait(lab)
    assert table(lab, "A")[row, column] > 0.9


def test_in_cross_attention_the_row_is_a_word_of_Y():
    lab = labs.cross()
    assert learn(lab, "A:0:2") == "▶「cat」が「それ」を見るように学習"
    wait(lab)
    assert table(lab, "A")[0, 2] >= 0.95


@pytest.mark.parametrize("example", [{"W_Q": ZEROS, "W_K": ZEROS}, {"W_Q": [[0, 900], *ZEROS[1:]]}])
def test_learning_gets_away_from_zero_matrices_and_from_a_weight_of_zero(example):
    lab = labs.worked(**example)
    learn(lab, "A:2:0")
    wait(lab)
    assert table(lab, "A")[2, 0] >= 0.95


@pytest.mark.parametrize(
    "stop", [lambda lab: use(lab, "learn"), lambda lab: slide(lab, "W_V", 1, 1, 2)]
)
def test_the_reader_can_step_in(stop):
    lab = labs.worked()
    learn(lab, "A:2:0")
    assert tick(lab) and tick(lab)
    stop(lab)
    assert not tick(lab) and 0.053 < table(lab, "A")[2, 0] < 0.5


@pytest.mark.parametrize(
    ("make", "cell", "cause"),
    [
        (labs.mask, "A:0:2", "未来"),
        (labs.qkv, "A:2:1", "もう 0.965"),
        (lambda: labs.worked(X=np.eye(3, 4) * [[1], [1], [0]]), "A:2:0", "埋め込みが 0"),
        (lambda: labs.worked(X=np.ones((3, 4))), "A:2:0", "同じ埋め込み"),
    ],
)
def test_what_cannot_be_learned_says_why(make, cell, cause):
    lab = make()
    before = cells(lab)
    pick(lab, cell)
    offered = bool(select(lab, "[data-action=learn]"))
    assert offered == ("埋め込み" in cause)  # the other causes are known before the press
    send(lab, "learn", value=cell)
    assert cause in status(lab) and not tick(lab) and cells(lab) == before


@pytest.mark.parametrize(("guide", "language"), [("", "ja"), (".en", "en")], indirect=["language"])
def test_the_guides_sentence_has_something_to_learn(guide, language):
    text = (ROOT / "docs" / f"teaching-guide{guide}.md").read_text("utf-8")
    lab = labs.qkv(tokens=re.search(r"14–20.*?`(.*?)`", text)[1])
    assert table(lab, "A")[2, 1] < 0.35
    learn(lab, "A:2:1")
    wait(lab)
    assert table(lab, "A")[2, 1] >= 0.95
