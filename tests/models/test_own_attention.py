"""The reader's own function in the downloaded GPT-2."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

import helpers
from helpers import labs, softmax
from helpers.realmodel.gpt.edits import EDITS, PROMPTS, function_of, shipped
from helpers.realmodel.gpt.weights import OnDisk
from tests.support import board
from tools.make_edits_extract import head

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
    assert_allclose(own.A, built_in.A, atol=1e-4)


def test_the_weights_of_a_long_text_come_in_parts_and_only_if_there_are_any():
    text = " ".join([FISH] * 7)
    own = helpers.gpt(text, attention=right)
    assert len(own.tokens) > 64
    assert_allclose(own.A, helpers.gpt(text).A, atol=1e-4)
    assert np.triu(helpers.gpt(FISH, attention=function_of("unmasked")).A, 1).max() > 0.5
    with pytest.raises(ValueError, match="重みがありません"):
        _ = helpers.gpt(FISH, attention=lambda Q, K, V: np.tanh(right(Q, K, V))).A


def test_a_function_may_reuse_its_output_and_add_axes():
    outputs = {}

    def thrifty(Q, K, V):
        output = outputs.setdefault(len(V), np.empty((1, 1, *V.shape)))
        output[:] = right(Q, K, V)
        return output

    assert helpers.gpt(FISH, attention=thrifty).continuation(2) == " fish."


def test_a_continuation_holds_whole_characters():
    run = helpers.gpt("猫は魚を見つけた。それを")
    texts = [run.continuation(count) for count in range(1, 6)]
    assert texts[-1] and all(texts[-1].startswith(text) and "\\x" not in text for text in texts)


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
    assert chances[stored.rival[0]] == pytest.approx(stored.rival[1], abs=0.001)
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

    lengths = []

    def measuring(Q, K, V):
        lengths.append(np.linalg.norm(V, axis=1))
        return function_of("right")(Q, K, V)

    helpers.gpt(FISH, attention=measuring)
    first_to_others = [row[0] / row[1:].mean() for row in lengths]
    assert np.median(first_to_others) < 0.25


def text_in(lab):
    return lab._model.snapshot.state.prompt + "".join(
        OnDisk(None).vocabulary().pieces(lab._model.snapshot.state.added)
    )


def chances_in(lab):
    return [float(number.text()) for number in board.select(lab, '[data-cell^="chances"]')]


def headline(lab):
    return board.text_of(lab, ".ac-headline")


@pytest.mark.parametrize("edit", ["right", "unmasked", "window"])
def test_the_lab_gives_the_chances_and_arcs_of_a_whole_pass_for_the_words_that_are_pressed(edit):
    lab = labs.writer(function := function_of(edit))
    board.use(lab, "typed:own", "My neighbour keeps three very large")
    board.use(lab, "temperature", 1)
    for _ in range(3):
        board.wait(lab)
        run = helpers.gpt(text_in(lab), attention=function)
        assert chances_in(lab) == pytest.approx([chance for _, chance in run.top(5)], abs=6e-4)
        assert headline(lab)[0] == ("✓" if edit == "right" else "✗")
        text = text_in(lab)
        board.operate(lab, board.controls(lab, "[data-action=append]")[1])
    board.wait(lab)
    assert text_in(lab) == text + run.top(2)[1][0]
    for name, value in (("layer", "1"), ("head", "7"), ("word", "2 ")):
        board.use(lab, name, value)
    arcs = [arc.attributes["stroke-width"] for arc in board.select(lab, "[data-arc]")]
    A = helpers.gpt(text_in(lab), attention=function).A[1, 7, 1]
    assert_allclose([float(width[:-2]) / 1.1 for width in arcs], A, atol=0.006)
    assert A[2:].any() == (edit == "unmasked")


def test_the_lab_writes_until_it_is_stopped_or_has_forty_tokens():
    lab = labs.writer(right)
    board.use(lab, "temperature", 0.1)
    board.use(lab, "write")
    while len(board.select(lab, "[data-arc]")) < 13:
        board.tick(lab)
    board.tick(lab)  # so that the next token is under way
    board.use(lab, "cancel")
    assert not board.tick(lab) and text_in(lab).startswith(f"{FISH} fish")
    so_far = text_in(lab)
    board.use(lab, "write")
    board.wait(lab)
    assert len(board.select(lab, "[data-arc]")) == 11 + 40 and text_in(lab).startswith(so_far)
    assert headline(lab)[0] == "✓"


def test_success_is_never_claimed_once_the_function_has_failed():
    def short_only(Q, K, V):
        assert len(Q) < 12
        return right(Q, K, V)

    board.use(lab := labs.writer(short_only), "write")
    board.wait(lab)
    assert "AssertionError" in board.status(lab) and "✓" not in board.markup(lab)
    board.use(lab, "layer", "0")
    assert "✓" not in board.markup(lab)
