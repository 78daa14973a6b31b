"""The reader's values are never lost: not to a reload, the other language, a link or a new sentence."""

import json
from itertools import count

import numpy as np
import pytest

from helpers import labs, realmodel
from helpers.browser import page_api
from helpers.language import speaking
from tests.support import DATA
from tests.support.board import (
    EXPLORED,
    cells,
    choose_preset,
    control,
    controls,
    download,
    markup,
    open_tab,
    operate,
    presets,
    selector_of,
    send,
    slide,
    status,
    table,
    tick,
    upload,
    use,
    wait,
)
from tests.support.english import japanese_in
from tests.support.links import link_of
from tests.support.models import OWN, TEXT
from tests.support.numbers import assert_says_the_same

PLACES = count()


class Web:
    """A lab of the web edition. It has the widget's methods that support/board.py calls."""

    def __init__(self, name, language="ja", start=""):
        self.request = {"place": next(PLACES), "lab": name, "start": start, "site": "http://a/"}
        self.language = language
        send(self, "hello")

    def _handle_custom_msg(self, message, _):
        with speaking(self.language):
            request = json.dumps(self.request | {"event": message["event"]})
            self.answer = json.loads(page_api.handle(request))
            self.kept = page_api.keep(self.request["place"])
        if self.answer["download"]:
            self.send(self.answer["download"])

    def send(self, download):
        pass

    def get_state(self, name):
        return {name: self.answer}

    def reloaded(self, language=None):
        other = Web(self.request["lab"], language or self.language, self.request["start"])
        send(other, "resume", value=self.kept)
        assert "⚠" not in status(other)
        return other


def teachers_link(words="猫 魚 それ"):
    use(lab := Web("worked"), "typed:X", words)
    slide(lab, "W_Q", 1, 2, 2)
    return link_of(lab), cells(lab)


@pytest.mark.parametrize("name", EXPLORED)
def test_every_preset_survives_a_reload_and_the_switch_both_ways(name):
    lab = Web(name)
    assert lab.kept == ""
    for preset in presets(lab):
        choose_preset(lab, preset)
        english = lab.reloaded("en")
        assert cells(lab.reloaded()) == cells(lab)
        back = english.reloaded("ja")
        assert japanese_in(markup(english)) == []
        if name == "real_model":  # the English sentence has other tokens
            assert control(english, "head")["value"] == control(lab, "head")["value"]
            assert control(back, "text")["value"] == control(lab, "text")["value"]
        else:
            assert cells(back) == cells(lab)
            assert cells(english) == cells(lab) or name == "next_word"  # which has its own corpus
            assert status(back) == status(lab)


def test_a_reload_keeps_the_view():
    use(lab := Web("qkv"), "view:tables")
    assert control(lab.reloaded(), "view:tables")["aria-pressed"] == "true"


def test_the_readers_own_words_are_not_translated():
    use(lab := Web("naive"), "typed:X", "猫 骨 それ")
    assert control(lab.reloaded("en"), "typed:X")["value"] == "猫 骨 それ"


def test_a_prompt_that_waits_for_the_model_survives_a_switched_head_and_every_reload(hub):
    use(lab := Web("gpt"), "typed:own", OWN)
    use(lab, "switch")
    assert "0.534 → 0.471" in status(lab)
    lab = lab.reloaded().reloaded("en").reloaded("ja")
    assert control(lab, "typed:own")["value"] == OWN and "前回の値は" in status(lab)
    use(lab, "cancel")
    assert "0.534 → 0.471" in status(lab.reloaded()) and OWN not in lab.kept and hub.asked == []


def test_what_version_1_kept_opens():
    for name, (kept, said) in json.loads((DATA / "kept-v1.json").read_bytes()).items():
        send(lab := Web(name), "resume", value=json.dumps(kept))
        assert status(lab).endswith(" 前に動かした値の続きです。")
        # It is kept again unchanged, except that a scene file inside it is now of version 2.
        again = json.dumps(kept).replace(r"\"version\": 1", r"\"version\": 2")
        assert json.loads(lab.kept) == json.loads(again)
        assert_says_the_same(lab, said)


@pytest.mark.parametrize(
    "change",
    [
        {"version": 2},
        {"language": "fr"},
        {"state": None},
        {"baseline": ["<b>", {}]},
        {"link": {"tokens": ["a"]}},
        {"words": [["X", "a", [[1e9]], False]]},
        {"words": [["X", ["a"], [[1]], False]]},
    ],
    ids=str,
)
def test_a_damaged_record_is_refused(change):
    slide(lab := Web("worked"), "W_Q", 1, 2, 0)
    for text in (json.dumps(json.loads(lab.kept) | change), lab.kept[:-9], "[]"):
        send(other := Web("worked"), "resume", value=text)
        assert "（0.894） ⚠ 前に動かした値を開けません。" in status(other)


@pytest.mark.parametrize("name", ["parallel", "naive", "training"])
def test_matrices_that_a_lab_does_not_use_are_still_saved_after_a_reload(name):
    upload(lab := Web(name), "scene", download(labs.heads(head_2=False), "save"))
    saved = download(lab, "save")
    assert "W_O" in json.loads(saved)["matrices"]
    assert download(lab.reloaded().reloaded("en").reloaded("ja"), "save") == saved


@pytest.mark.parametrize("make", [labs.worked, lambda: labs.worked(tokens="鳥 虫 それ")])
def test_the_books_words_come_back_with_their_vectors(make):
    lab = make()
    for words in ("犬 骨 それ", "猫 魚 それ"):
        use(lab, "typed:X", words)
    assert status(lab) == "「それ」は「魚」をいちばん見ます（0.894） （本の値のまま）"


def test_an_edited_and_a_pasted_word_come_back_even_after_a_reload():
    slide(lab := Web("naive"), "X", 1, 1, 3)
    edited = cells(lab)
    send(lab, "paste", value="犬,1,2\n骨,3,4")
    pasted = cells(lab)
    use(lab, "typed:X", "鳥 虫")
    slide(lab, "X", 1, 1, 2)
    invented, lab = cells(lab), lab.reloaded()
    use(lab, "typed:X", "犬 骨")
    assert cells(lab) == pasted and "仮の値" not in status(lab)
    use(lab, "typed:X", "鳥 虫")
    assert cells(lab) == invented and "「鳥」「虫」の埋め込みは" in status(lab)
    send(lab, "paste", value="a,1,2,3,4\nb,0,0,0,0")
    use(lab, "typed:X", "猫 魚 それ")
    assert cells(lab) == edited


def test_a_link_that_is_cut_short_leaves_the_edits():
    slide(lab := Web("worked"), "W_Q", 1, 2, 0)
    send(lab, "link", value=teachers_link()[0][:-9])
    assert "0.673） ⚠ リンクを開けません" in status(lab) and "いままでの値は" in status(lab)
    assert "0.673" in status(lab.reloaded())


def test_a_reload_keeps_what_the_marks_compare_with():
    use(lab := Web("worked"), "typed:X", "犬 骨 それ")
    slide(lab, "W_V", 1, 1, 3)
    again = lab.reloaded()
    use(again, "open:X:0:0")  # which clears the greeting
    assert "◤" not in status(again)  # a picture has no such marks
    assert cells(again, "ac-changed") == cells(lab, "ac-changed") != {}
    assert "◤ は、入力した文の値から" in status(again)
    link, theirs = teachers_link("犬 骨 それ")
    for _ in range(2):
        send(again, "link", value=link)
        assert cells(again) == theirs and not cells(again, "ac-changed")
        slide(again, "W_V", 1, 1, 3)
        again = again.reloaded()
        assert {key for key, _, _ in cells(again, "ac-changed")} == {"V", "Z"}


@pytest.mark.parametrize("words", ["猫 魚 それ", "犬 骨 それ"])
def test_reset_leads_to_the_teachers_values_and_on_to_the_books(words):
    link, theirs = teachers_link(words)
    send(lab := Web("worked"), "link", value=link)
    marked = cells(lab, "ac-changed")
    slide(lab, "W_K", 1, 1, 3)
    for each in (lab.reloaded(), lab):
        for _ in range(2):
            use(each, "reset")
            assert (cells(each), cells(each, "ac-changed")) == (theirs, marked)
            use(each, "reset")
            assert status(each) == "「それ」は「魚」をいちばん見ます（0.894） （本の値のまま）"


def test_reset_leads_to_the_values_of_an_edited_notebook():
    link, theirs = teachers_link()
    slide(lab := Web("worked", start=link), "W_K", 1, 1, 3)
    use(lab := lab.reloaded(), "reset")
    assert cells(lab) == theirs


def test_a_new_sentence_keeps_the_rate_and_the_seed_or_says_why_not():
    lab = labs.training()
    use(lab, "typed:rate", 2)
    use(lab, "seed", 7)
    use(lab, "typed:X", "犬 骨 それ")
    settings = [control(lab, f"typed:{name}")["value"] for name in ("rate", "seed")]
    assert settings == ["2", "7"] and "下げました" not in status(lab)
    use(lab, "typed:rate", 100)
    send(lab, "paste", value="犬,9,0,9,0\n骨,0,9,0,9\nそれ,0.1,0.1,0,0")
    rate = control(lab, "typed:rate")["value"]
    assert float(rate) < 100 and f"学習率を {rate} に下げました" in status(lab)
    assert control(lab, "typed:seed")["value"] == "7"


def edited_training(lab):
    use(lab, "typed:step", 5)
    use(lab, "edit")
    use(lab, "d_k", 3)
    slide(lab, "W_Q", 1, 1, 3)
    return lab


def test_edits_of_the_learned_matrices_are_kept():
    lab = edited_training(Web("training"))
    edited, marked = cells(lab), cells(lab, "ac-changed")
    assert marked and not [key for key, _, _ in marked if key == "V"]
    for other in (lab.reloaded(), lab.reloaded("en")):
        assert (cells(other), cells(other, "ac-changed")) == (edited, marked)
    send(other := Web("qkv"), "link", value=link_of(lab))
    assert cells(other) == edited
    use(lab, "edit")
    use(lab, "typed:step", 300)
    use(lab, "edit")
    assert "0.954） 300 ステップ学習した" in status(lab)
    use(lab, "edit")
    use(lab := lab.reloaded(), "typed:step", 5)
    assert "予想 1/3" in markup(lab) and not cells(lab, "ac-changed")
    use(lab, "edit")
    assert (cells(lab), cells(lab, "ac-changed")) == (edited, marked)


def test_edits_of_the_learned_matrices_can_be_observed_learned_on_and_undone():
    lab = edited_training(labs.training())
    assert lab.scene["W_Q"][0, 0] == 3 and lab.scene.d_k == 3
    send(lab, "learn", value="A:0:2")
    wait(lab)
    assert table(lab, "A")[0, 2] >= 0.95
    lab.observe(lambda change: 1 / 0, "scene")
    open_tab(lab, "W_Q")
    use(lab, "undo")
    assert "ZeroDivisionError" in status(lab) and lab.scene["W_Q"][0, 0] == 3
    for _ in range(3):
        use(lab, "undo")
    assert control(lab, "typed:step")["value"] == "5" and np.shape(lab.scene["W_Q"]) == (4, 2)


@pytest.mark.parametrize(
    ("label", "value"),
    [("reset", None), ("card:1", None), ("preset", "直前"), ("text", TEXT)],
)
def test_a_half_typed_sentence_does_not_win_over_what_is_pressed_next(label, value):
    pressed = controls(lab := labs.real_model(), selector_of(label))[-1]
    use(
        lab, "typed:own", realmodel.sentences()[1]
    )  # the box sends this as the press takes its focus
    operate(lab, pressed, value)
    assert not tick(lab) and control(lab, "text")["value"] == TEXT
    assert control(lab, "typed:own")["value"] == ""
