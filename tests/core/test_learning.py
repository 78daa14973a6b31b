"""Gradients, and each claim of the experiments over seeds that the notebooks do not use."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from helpers import attention, gradients, labs
from helpers.experiments import CORPUS, corpus_entropy, learn_to_point, train_next_word
from helpers.maths.next_word import _one_hot
from tests.core.test_attention import problems
from tests.support.board import (
    assert_shows,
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
from tests.support.lesson import run_all


def numerical(loss, values):
    slope = np.zeros_like(values)
    for index in np.ndindex(values.shape):
        kept = values[index]
        for sign in (1, -1):
            values[index] = kept + sign * 1e-6
            slope[index] += sign * loss() / 2e-6
        values[index] = kept
    return slope


@given(problems(), st.booleans(), st.booleans(), st.booleans())
def test_gradients_match_finite_differences(problem, scale, causal, cross):
    arrays = dict(zip(("X", "W_Q", "W_K", "W_V"), (matrix / 2 for matrix in problem), strict=True))
    if cross:
        arrays["context"] = np.vstack([arrays["X"][::-1], np.ones_like(arrays["X"][0])])
    steps = attention(**arrays, scale=scale, causal=causal)
    dZ = np.cos(np.arange(steps.Z.size)).reshape(steps.Z.shape)
    for name, values in arrays.items():
        expected = numerical(
            lambda: (attention(**arrays, scale=scale, causal=causal).Z * dZ).sum(), values
        )
        assert_allclose(getattr(gradients(steps, dZ), name), expected, atol=1e-5, err_msg=name)


def test_the_next_word_models_gradients_match_too():
    model = train_next_word(causal=True, steps=3)
    words = _one_hot(CORPUS[::5], model.words)
    batch = words[:, :-1], words[:, 1:]
    for name, slope in model._loss_and_slopes(*batch)[1].items():
        expected = numerical(lambda: model._loss_and_slopes(*batch)[0], model.parameters[name][:2])
        assert_allclose(slope[:2], expected, atol=1e-6, err_msg=name)


def test_bad_training_input_and_divergence_get_plain_messages(inputs):
    X, *_, W_V = inputs
    for call, message in (
        (lambda: gradients(attention(*inputs), np.ones((2, 3))), "dZ の形が 2×3.*3×2"),
        (lambda: learn_to_point(X, W_V, 3), "0 から 2"),
        (lambda: learn_to_point(X, W_V, 1, rate=float("nan")), "学習率 が nan"),
        (lambda: learn_to_point(X, W_V, 1, rate=1e308), "発散"),
        (lambda: train_next_word(causal=True, rate=50), "発散"),
    ):
        with pytest.raises(ValueError, match=message):
            call()


@pytest.mark.parametrize("target", [0, 1])
def test_pointing_is_learned_from_every_start(inputs, target):
    assert all(
        learn_to_point(inputs[0], inputs[3], target, seed=seed).weight[-1] > 0.99
        for seed in range(20, 30)
    )


def test_without_scaling_many_starts_stall(inputs):
    def successes(scale, spread):
        options = {"d_k": 512, "scale": scale, "spread": spread, "steps": 60}
        return sum(
            learn_to_point(inputs[0], inputs[3], 1, seed=seed, **options).weight[-1] > 0.9
            for seed in range(20, 60)
        )

    stalled = successes(False, 0.7)
    assert successes(True, 0.7) == 40 and 0 < stalled < 32 and stalled < successes(False, 0.3)


def test_the_mask_stops_the_loss_at_the_entropy_and_cheating_breaks_generation():
    floor = corpus_entropy()
    assert floor == pytest.approx(np.log(4 * 2) / 8)  # four things, two verbs, eight predictions
    masked, unmasked = (
        [train_next_word(causal=causal, seed=seed) for seed in range(8, 14)]
        for causal in (True, False)
    )
    assert all(min(model.loss) > floor for model in masked)
    learned = [model for model in masked if model.loss[-1] < floor + 0.01]
    cheats = [model for model in unmasked if model.loss[-1] < floor - 0.1]
    assert len(learned) >= 4 and len(cheats) >= 4
    assert all(sum(sentence in CORPUS for sentence in model.generate()) >= 22 for model in learned)
    assert np.mean([sentence in CORPUS for model in cheats for sentence in model.generate()]) < 0.6


def notebook_variables(section, seed):
    return run_all(section, "", lambda code: code.replace("_rng(", f"_rng({seed} + "))[0]


@pytest.mark.parametrize("seed", [10, 20, 30])
def test_the_notebooks_claims_hold_for_other_seeds(seed):
    v = notebook_variables(3, seed)
    assert [row[1] for row in v["rows"]] == [2, 64, 512] and np.allclose(
        v["X"] @ v["B"] @ v["X"].T, v["S"]
    )

    v = notebook_variables(4, seed)
    assert_allclose(v["measured"], np.sqrt([2, 64, 512]), rtol=0.06)
    spread, top, mean, median = np.moveaxis(
        np.reshape(v["results"], (3, 3, 4)), 2, 0
    )  # [d_k, divisor]
    assert np.all(abs(spread[:, 1] - 1) < 0.35) and top[2, 0] > 0.9 and top[2, 2] < 0.14
    assert mean[2, 0] > 100 * median[2, 0] and median[2, 1] > 0.2

    rnn, attending = notebook_variables(5, seed)["effects"]
    assert rnn[0] > 1 and rnn[-1] < 1e-9 and attending[-1] > 1e-3


def test_every_control_of_the_training_lab(inputs):
    X, *_, W_V = inputs
    lab = labs.training(view="tables")
    for name, value in {"目標": "猫", "学習率の値": 0.1, "乱数の種": 7, "ステップの値": 40}.items():
        use(lab, name, value)
    history = learn_to_point(X, W_V, 0, rate=0.1, seed=7)
    assert_shows(lab, "W_Q", history.W_Q[40])
    assert re.findall('"(A:.:.)" class="[^"]*ac-picked', markup(lab)) == ["A:2:0"]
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
    edge = float(re.search('data-window=".*?:(.*?)"', markup(lab))[1])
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
