"""The reader's own function in the downloaded GPT-2."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

import helpers
from helpers import labs, softmax
from helpers.realmodel.gpt.edits import EDITS, PROMPTS, shipped
from tests.support import board
from tools.make_edits_extract import function_of, head

FISH = PROMPTS[0]
right = function_of("right")
pytestmark = pytest.mark.usefixtures("gpt_folder")


@pytest.mark.parametrize("off", [(), [(9, 6), (0, 10)]])
def test_a_right_function_gives_the_built_in_probabilities_and_text(off):
    own, built_in = (
        helpers.gpt(FISH, attention=function, off=off, extract=False) for function in (right, None)
    )
    chances = dict(built_in.top(100))
    assert all(abs(chance - chances[word]) < 1e-4 for word, chance in own.top(50))
    assert own.continuation(3) == built_in.continuation(3) != ""
    assert built_in.A.shape == (12, 12, 11, 11)
    with pytest.raises(AttributeError, match="A はありません"):
        _ = own.A


def test_it_is_called_for_every_head_with_copies_of_all_rows():
    shapes = []

    def spoiling(Q, K, V):
        shapes.append((Q.shape, K.shape, V.shape))
        Z = right(Q, K, V)
        Q[:] = K[:] = V[:] = np.nan
        return Z.tolist()

    assert helpers.gpt(FISH, attention=spoiling).continuation(2) == " fish."
    assert shapes[:144] == [((11, 64),) * 3] * 144 and shapes[-144:] == [((12, 64),) * 3] * 144


def test_a_shipped_prompt_continues_as_a_rerun_on_each_longer_text_would():
    text = FISH
    for _ in range(3):
        text += helpers.gpt(text, extract=False).top(1)[0][0]
    assert FISH + helpers.gpt(FISH).continuation(3) == text


def no_return(Q, K, V):
    softmax(Q @ K.T) @ V


def weights_only(Q, K, V):
    A = softmax(Q @ K.T)
    return A


def untransposed(Q, K, V):
    S = Q @ K
    return S @ V


def overflowing(Q, K, V):
    exps = np.exp(Q @ K.T * 100)
    return exps / exps.sum(axis=1)[:, None] @ V


def never_divided(Q, K, V):
    return np.exp(abs(Q @ K.T)) @ V


def all_hidden(Q, K, V):
    exps = np.tril(np.exp(Q @ K.T / 8), -1)
    A = exps / exps.sum(axis=1)[:, None]
    return A @ V


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (no_return, "値を返していません"),
        (weights_only, "「11×11」"),
        (untransposed, r"ValueError.*行目: S = Q @ K）"),
        (overflowing, "あふれました"),
        (never_divided, "あふれました"),
        (all_hidden, "NaN"),
    ],
)
def test_what_goes_wrong_is_one_message_with_the_head_the_shape_and_the_cause(function, cause):
    with pytest.raises(ValueError, match=r"^層 0 のヘッド \d+ で、11×64 の出力") as refusal:
        helpers.gpt(FISH, attention=function)
    assert re.search(cause, str(refusal.value))


@pytest.mark.parametrize(("edit", "prompt"), list(zip(EDITS, PROMPTS * 4, strict=False)))
def test_the_shipped_results_are_what_the_edited_functions_give(edit, prompt):
    run, stored = helpers.gpt(prompt, attention=function_of(edit)), shipped(edit, prompt)
    chances = dict(run.top(50257))
    assert chances[shipped("right", prompt).tokens[0]] == pytest.approx(stored.chance, rel=0.01)
    assert run.continuation(2) == "".join(stored.tokens[:2])


def test_the_shipped_head_is_the_models():
    assert_allclose(helpers.gpt_head(), head(), atol=2e-4)


def test_what_the_cards_say_of_the_heads_is_true():
    def last_rows(edit_scores):
        found = []

        def noting(Q, K, V):
            A = softmax(edit_scores(Q @ K.T) + np.triu(np.full((11, 11), -np.inf), 1))
            found.append(A[-1])
            return A @ V

        helpers.gpt(FISH, attention=noting)
        return np.array(found)

    assert (last_rows(lambda dots: dots / 8).argmax(axis=1) == 0).mean() > 0.5  # on the first word
    assert (last_rows(lambda dots: dots).max(axis=1) > 0.9).mean() > 0.5  # on a single word
    assert np.median(last_rows(lambda dots: dots / 64).max(axis=1)) < 2 / 11  # nearly even


def written(lab):
    return board.select(lab, ".ac-picture svg")[0].attributes["aria-label"]


def test_the_lab_writes_a_token_at_a_time_and_can_be_stopped():
    lab = labs.writer(function_of("by_d_k"))
    board.use(lab, "write")
    while "cat cat" not in written(lab):
        board.tick(lab)
    board.use(lab, "cancel")
    board.wait(lab)
    alt = written(lab)
    assert alt == "本物: fish.、あなたの関数: cat cat"
    assert "違う続き" in board.text_of(lab, ".ac-headline")
