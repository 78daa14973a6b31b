"""The lab in which W_Q and W_K are trained."""

import re

import numpy as np
import pytest

from helpers import attention, labs
from helpers.experiments import learn_to_point
from tests.support.board import (
    attribute,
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
    for name, value in {"目標": "猫", "学習率の値": 0.1, "乱数の種": 7, "ステップの値": 40}.items():
        use(lab, name, value)
    history = learn_to_point(X, W_V, 0, rate=0.1, seed=7)
    assert_shows(lab, "W_Q", history.W_Q[40])
    assert list(cells(lab, "ac-picked")) == [("A", 2, 0)]
    assert plain(formula(lab)).startswith("a₃₁")
    use(lab, "ステップ", 5)
    expected = attention(X, history.W_Q[5], history.W_K[5], W_V, scale=False).A
    assert_shows(lab, "A", expected)
    use(lab, "▶ 再生")
    use(lab, "最初の値に戻す")
    assert not tick(lab)
    use(lab, "元に戻す")
    use(lab, "▶ 再生")
    use(lab, "ふつうのラボで開く")
    assert "5 ステップ学習した" in status(lab) and not tick(lab)
    assert_shows(lab, "A", expected)
    use(lab, "W_Q 1行1列", 3)
    assert table(lab, "A")[2, 0] != round(expected[2, 0], 3)
    use(lab, "◀ 学習に戻る")
    assert control(lab, "ステップの値")["value"] == "5" and not tick(lab)


def test_playback_goes_on_from_the_step_on_show_and_once_for_two_windows():
    lab = labs.training()

    def step():
        return int(control(lab, "ステップの値")["value"])

    use(lab, "ステップの値", 250)
    use(lab, "▶ 再生")
    assert step() == 250 and tick(lab) and step() == 300 and not tick(lab)
    use(lab, "▶ 再生")
    assert step() == 0
    for _ in range(2):
        send(lab, "tick", value="1")
    use(lab, "■ 停止")
    assert step() == 1 and not tick(lab)


@pytest.mark.parametrize("step", [0, 1, 300])
def test_the_arrows_can_be_seen_at_a_huge_rate(step):
    lab = labs.training()
    use(lab, "学習率の値", 100)
    use(lab, "ステップの値", step)
    edge = float(attribute(lab, "data-window")[0].partition(":")[2])
    assert 0.3 < np.abs([table(lab, "Q"), table(lab, "K")]).max() / edge < 1


def test_the_training_lab_explains_what_goes_wrong():
    lab, seen = labs.training(), []
    choose_preset(lab, "自分自身")
    assert "損失 0.0000" in status(lab) and "「それ」を見る重みは 0.3" in status(lab)
    choose_preset(lab, "最後まで")
    use(lab, "学習率の値", 100)
    for seed in range(10):
        use(lab, "乱数の種", seed)
        seen.append("学習率が大きすぎて" in status(lab))
        assert not re.search(r"\bnan", markup(lab))
    assert any(seen) and not all(seen)


def test_embeddings_that_are_all_but_zero_can_be_drawn(inputs):
    assert "損失" in status(labs.training(X=inputs[0] * 1e-320))
