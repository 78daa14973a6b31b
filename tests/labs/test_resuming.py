"""What a lab in Jupyter hands to the one that replaces it in a new kernel."""

import json

import pytest

from helpers import labs
from tests.support.board import send, status


def kept(lab):
    return lab.get_state()["_frame"]["kept"]


def quiz(lab):
    return lab.get_state()["_frame"]["markup"].partition('class="ac-quiz')[2].partition("</div>")[0]


@pytest.mark.parametrize("name", sorted(set(labs.__all__) - {"tour"}))
def test_the_card_is_as_it_was_left(name):
    lab = getattr(labs, name)()
    unanswered = quiz(lab)
    send(lab, "choose", value="0")
    send(lab, "tell", value="answer")
    send(successor := getattr(labs, name)(), "resume", value=kept(lab))
    assert quiz(successor) == quiz(lab) != unanswered


def test_the_words_keep_the_readers_names():
    send(lab := labs.worked(), "type", control="names", value="犬 骨 あれ")
    send(successor := labs.worked(), "resume", value=kept(lab))
    assert "「あれ」は「骨」を" in status(successor)


@pytest.mark.parametrize(
    "answer", [{"guess": 99}, {"right": -1}, {"guess": 1.0}, {"told": "all"}, {"other": 1}, []]
)
def test_a_damaged_answer_is_refused(answer):
    send(lab := labs.worked(), "choose", value="0")
    damaged = json.dumps({**json.loads(kept(lab)), "answer": answer})
    send(successor := labs.worked(), "resume", value=damaged)
    assert "前に動かした値を開けません" in status(successor) and kept(successor) == ""
