"""Gradients, and each claim of the experiments over seeds that the notebooks do not use."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from helpers import attention, gradients
from helpers.experiments import CORPUS, corpus_entropy, learn_to_point, train_next_word
from helpers.maths.next_word import _one_hot
from tests.support.oracle import random_inputs


def numerical(loss, values):
    slope = np.zeros_like(values)
    for index in np.ndindex(values.shape):
        kept = values[index]
        for sign in (1, -1):
            values[index] = kept + sign * 1e-6
            slope[index] += sign * loss() / 2e-6
        values[index] = kept
    return slope


@given(random_inputs(), st.booleans(), st.booleans(), st.booleans())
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
    for seed in range(20, 30):
        assert learn_to_point(inputs[0], inputs[3], target, seed=seed).weight[-1] > 0.99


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
    masked = [train_next_word(causal=True, seed=seed) for seed in range(8, 14)]
    unmasked = [train_next_word(causal=False, seed=seed) for seed in range(8, 14)]
    assert all(min(model.loss) > floor for model in masked)
    learned = [model for model in masked if model.loss[-1] < floor + 0.01]
    cheats = [model for model in unmasked if model.loss[-1] < floor - 0.1]
    assert len(learned) >= 4 and len(cheats) >= 4
    assert all(sum(sentence in CORPUS for sentence in model.generate()) >= 22 for model in learned)
    assert np.mean([sentence in CORPUS for model in cheats for sentence in model.generate()]) < 0.6
