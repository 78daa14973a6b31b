"""What a teacher hands out: a link that opens a task, and the code that embeds a lab."""

import html
import re

import pytest

from helpers import labs
from helpers.files.link import unpacked
from tests.support import DATA
from tests.support.board import (
    EXPLORED,
    MATRIX_LABS,
    attribute,
    card_count,
    control,
    controls,
    markup,
    send,
    status,
    text_of,
    use,
)
from tests.support.links import SITE, forged, link_of, opened, refusal, url


def looking(lab):
    """The card on show, and the first buttons that are pressed in: the view, then a word or table."""
    pressed = [tab["data-value"] for tab in controls(lab, "[aria-pressed=true][data-value]")]
    return attribute(lab, "data-card"), pressed[:2]


@pytest.mark.parametrize("name", EXPLORED)
def test_a_link_opens_on_the_card_the_view_and_the_word(name):
    lab = getattr(labs, name)()
    for card in reversed(range(card_count(lab))):
        send(lab, "card", value=card)
        send(lab, "view", value="picture")
        send(lab, "word", value=1)
        send(lab, "view", value=("picture", "tables")[card % 2])
        other = opened(name, url(lab))
        assert looking(other) == looking(lab) and attribute(other, "data-card") == [str(card)]
        assert text_of(other, ".ac-headline") == text_of(lab, ".ac-headline")


def test_a_stored_task_link_opens_and_an_older_link_goes_back_to_the_first_card():
    link = (DATA / "task-link-v1.txt").read_text("ascii")
    lab = opened("worked", link)
    assert status(lab).startswith("「骨」は、「犬」と自分を同じだけ")
    assert attribute(lab, "data-card") == []  # its words are not those of the cards
    assert controls(lab, "[data-action=card]")[0]["data-value"] == "4"
    assert control(lab, "view:picture")["aria-pressed"] == "true"
    send(lab, "link", value=link_of(labs.worked()))
    assert "予想 1/5" in markup(lab) and status(lab).startswith("「それ」は「魚」")


@pytest.mark.parametrize(
    "field",
    [{"card": 5}, {"card": "1"}, {"word": -1}, {"view": []}, {"names": "犬"}, {"names": [1, 2, 3]}],
)
def test_a_link_with_a_bad_task_is_refused(field):
    record = unpacked("worked", link_of(labs.worked()))
    refusal("worked", forged("worked", record | field))


@pytest.mark.parametrize("name", [*MATRIX_LABS, "training"])
def test_stored_names_become_the_tokens_of_the_same_numbers(name, language):
    original = getattr(labs, name)()
    record = unpacked(name, link_of(original)) | {"names": ["a", "<i>b", "c"]}
    lab = opened(name, forged(name, record))
    assert {"a", "<i>b", "c"} <= set(lab.scene.tokens) and "<i>" not in markup(lab)
    assert lab.scene.matrices == original.scene.matrices


@pytest.mark.parametrize("name", [*EXPLORED, "tour"])
def test_share_offers_the_embed_code_with_the_same_link(name):
    link = url(lab := getattr(labs, name)()).partition("#")[2]
    use(lab, "share")
    use(lab, "embed")
    source = re.match(r'<iframe src="(.*?)"', control(lab, ".ac-link")["value"])[1]
    assert html.unescape(source) == f"{SITE}embed/{name}.html#{link}"
