"""What a teacher hands out: a link that opens a task, her own words, and the code that embeds a lab."""

import html
import re
from functools import partial

import pytest

from helpers import labs
from helpers.files.link import unpacked
from tests.support import DATA
from tests.support.board import (
    EXPLORED,
    MATRIX_LABS,
    answer,
    attribute,
    card_count,
    cells,
    control,
    controls,
    markup,
    operate,
    presets,
    select,
    send,
    slide,
    status,
    text_of,
    use,
    wait,
)
from tests.support.links import SITE, forged, link_of, opened, refusal, url

RENAME = "語だけ替える（数はそのまま）"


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
    assert "挑戦 5/5" in markup(lab) and status(lab).startswith("「骨」は、「犬」と自分を同じだけ")
    assert control(lab, "図解")["aria-pressed"] == "true"
    send(lab, "link", value=link_of(labs.worked()))
    assert "予想 1/5" in markup(lab) and status(lab).startswith("「それ」は「骨」")


@pytest.mark.parametrize(
    "field",
    [{"card": 5}, {"card": "1"}, {"word": -1}, {"view": []}, {"names": "犬"}, {"names": [1, 2, 3]}],
)
def test_a_link_with_a_bad_task_is_refused(field):
    record = unpacked("worked", link_of(labs.worked()))
    refusal("worked", forged("worked", record | field))


@pytest.mark.parametrize("name", [*MATRIX_LABS, "training"])
def test_renaming_keeps_every_number_and_card_and_leaves_none_of_the_books_words(name, language):
    lab, original = getattr(labs, name)(), getattr(labs, name)()
    send(lab, "type", control="names", value="それ <i>骨 this")  # それ now names the first word
    books_words = r"猫|魚" if language == "ja" else r"\b[Cc]at\b|\b[Ff]ish\b|“it”"
    for card in range(card_count(lab)):
        for step in (partial(send, kind="card", value=card), answer):
            step(lab)
            step(original)
            for view in ("picture", "tables"):
                send(lab, "view", value=view)
                shown = re.sub(r'<div role="status">.*?</div>|placeholder=".*?"', "", markup(lab))
                assert "data-card" in shown and "<i>" not in shown and "&lt;i&gt;骨" in shown
                assert not re.findall(books_words, shown)
            assert cells(lab) == cells(original)
            assert cells(lab, "ac-changed") == cells(original, "ac-changed")


def test_names_travel_reach_files_and_end_with_the_last_reset(tmp_path):
    use(lab := labs.worked(), RENAME, "犬　骨 あれ")
    assert "「あれ」は「骨」をいちばん見ます（0.894）" in status(lab)
    assert "本文は「猫 魚 それ」のまま" in status(lab)
    assert presets(lab)[0] == "「あれ」に犬を探させる"
    send(lab, "learn", value="A:2:0")
    wait(lab)
    assert "あれ" in status(lab) and "猫" not in status(lab)
    lab.save(tmp_path / "a.json")
    assert "あれ" in (tmp_path / "a.json").read_text("utf-8")
    other = opened("worked", url(lab))
    use(other, "本の値に戻す")
    assert "「あれ」は「骨」" in status(other)
    use(lab, "本の値に戻す")
    use(lab, "本の語に戻す")
    assert status(lab) == status(labs.worked())


def test_a_typed_sentence_offers_to_keep_the_numbers_and_goes_on_from_the_names():
    slide(lab := labs.qkv(), "X", 1, 1, 2)
    before = cells(lab)
    use(lab, "文", "犬 骨 それ")
    assert cells(lab) != before
    (offer,) = [button for button in controls(lab, "button") if button["aria-label"] == RENAME]
    operate(lab, offer)
    assert cells(lab) == before and select(lab, "[data-card]")
    assert control(lab, "文")["value"] == "犬 骨 それ"
    use(lab, "文", "骨 犬 それ を")
    assert lab.scene["X"][1, 0] == 2
    own = cells(lab)
    use(lab, RENAME, "a b c d")
    assert lab.scene.tokens == tuple("abcd") and cells(lab) == own and "本文は" not in status(lab)
    use(lab, "文", "猫 魚 それ")
    assert "「魚」" in status(lab) and cells(lab) == before


@pytest.mark.parametrize("text", ["犬 骨", "犬 犬 それ", "a b c d", f"{'犬' * 21} 骨 それ"])
def test_names_that_do_not_fit_are_refused(text):
    use(lab := labs.naive(), RENAME, text)
    assert "違う 3 語" in status(lab) and control(lab, RENAME)["value"] == text


@pytest.mark.parametrize("name", [*EXPLORED, "tour"])
def test_share_offers_the_embed_code_with_the_same_link(name):
    link = url(lab := getattr(labs, name)()).partition("#")[2]
    use(lab, "共有")
    use(lab, "埋め込む")
    source = re.match(r'<iframe src="(.*?)"', control(lab, "埋め込みコード")["value"])[1]
    assert html.unescape(source) == f"{SITE}embed/{name}.html#{link}"
