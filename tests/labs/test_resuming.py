"""What a lab in Jupyter hands to the one that replaces it in a new kernel."""

import json

import pytest

from helpers import labs
from tests.support.board import control, pick, send, status, use


def kept(lab):
    return lab.get_state()["_frame"]["kept"]


def quiz(lab):
    return lab.get_state()["_frame"]["markup"].partition('class="ac-quiz')[2].partition("</div>")[0]


@pytest.mark.parametrize("name", sorted(set(labs.__all__) - {"tour", "writer"}))
def test_the_card_is_as_it_was_left(name):
    lab = getattr(labs, name)()
    unanswered = quiz(lab)
    send(lab, "choose", value="0")
    send(lab, "tell", value="answer")
    send(successor := getattr(labs, name)(), "resume", value=kept(lab))
    assert quiz(successor) == quiz(lab) != unanswered


def test_kept_names_become_the_tokens():
    record = json.loads(kept(labs.worked(scale=False))) | {"names": ["犬", "骨", "あれ"]}
    send(successor := labs.worked(), "resume", value=json.dumps(record))
    assert "「あれ」は「骨」を" in status(successor)


def test_a_sentence_that_waits_for_bert_goes_on_waiting(hub):
    pick(lab := labs.real_model(), "A:3:1")
    use(lab, "layer", 5)
    use(lab, "typed:own", "犬が走る。")
    for _ in range(2):
        record, lab = kept(lab), labs.real_model()
        send(lab, "resume", value=record)
    assert [control(lab, name)["value"] for name in ("typed:own", "layer")] == ["犬が走る。", "5"]
    assert "714 MB" in status(lab) and hub.asked == []


@pytest.mark.parametrize(
    "answer", [{"guess": 99}, {"right": -1}, {"guess": 1.0}, {"told": "all"}, {"other": 1}, []]
)
def test_a_damaged_answer_is_refused(answer):
    send(lab := labs.worked(), "choose", value="0")
    damaged = json.dumps({**json.loads(kept(lab)), "answer": answer})
    send(successor := labs.worked(), "resume", value=damaged)
    assert "前に動かした値を開けません" in status(successor) and kept(successor) == ""
