"""The lab in which W_Q and W_K are trained."""

import re

import numpy as np

from helpers import attention, labs
from helpers.experiments import learn_to_point
from tests.support.board import (
    cells,
    choose_preset,
    control,
    formula,
    markup,
    plain,
    send,
    status,
    table,
    tick,
    use,
)
from tests.support.numbers import assert_shows


def test_every_control_of_the_training_lab_works(inputs):
    X, *_, W_V = inputs
    lab = labs.training(view="tables")
    for name, value in {
        "target": "猫",
        "typed:rate": 0.1,
        "seed": 7,
        "typed:step": 40,
    }.items():
        use(lab, name, value)
    history = learn_to_point(X, W_V, 0, rate=0.1, seed=7)
    assert_shows(lab, "W_Q", history.W_Q[40])
    assert list(cells(lab, "ac-picked")) == [("A", 2, 0)]
    assert plain(formula(lab)).startswith("a₃₁")
    use(lab, "step", 5)  # the slider counts through its stops
    expected = attention(X, history.W_Q[20], history.W_K[20], W_V, scale=False).A
    assert_shows(lab, "A", expected)
    use(lab, "play")
    use(lab, "reset")
    assert not tick(lab)
    use(lab, "undo")
    use(lab, "play")
    use(lab, "edit")
    assert "20 ステップ学習した" in status(lab) and not tick(lab)
    assert_shows(lab, "A", expected)
    use(lab, "W_Q:0:0", 3)
    assert table(lab, "A")[2, 0] != round(expected[2, 0], 3)
    use(lab, "edit")
    assert control(lab, "typed:step")["value"] == "20" and not tick(lab)


def test_playback_goes_on_from_the_step_on_show_and_once_for_two_windows():
    lab = labs.training()

    def step():
        return int(control(lab, "typed:step")["value"])

    use(lab, "typed:step", 275)
    use(lab, "play")
    assert step() == 275 and tick(lab) and step() == 300 and not tick(lab)
    use(lab, "play")
    assert step() == 0
    for _ in range(2):
        send(lab, "tick", value="1")
    use(lab, "play")
    assert step() == 4 and not tick(lab)


def test_the_weight_rises_a_little_with_each_frame_of_the_playback():
    lab, weights = labs.training(view="tables"), []
    use(lab, "play")
    while tick(lab):
        weights.append(table(lab, "A")[2, 1])
    assert weights[0] < 0.4 < 0.95 < weights[-1]
    assert 0 < np.diff(weights).min() < np.diff(weights).max() < 0.06


def test_the_training_lab_explains_what_goes_wrong():
    lab, seen = labs.training(), []
    choose_preset(lab, "自分自身")
    assert "損失 0.0001" in status(lab) and "「それ」を見る重みは 0.3" in status(lab)
    choose_preset(lab, "最後まで")
    use(lab, "typed:rate", 100)
    for seed in range(10):
        use(lab, "seed", seed)
        seen.append("学習率が大きすぎて" in status(lab))
        assert not re.search(r"\bnan", markup(lab))
    assert any(seen) and not all(seen)


def test_embeddings_that_are_all_but_zero_can_be_drawn(inputs):
    assert "損失" in status(labs.training(X=inputs[0] * 1e-320))
