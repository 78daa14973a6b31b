"""A shared link restores exactly the lab's values, and a bad one changes nothing."""

import numpy as np
import pytest
import segno
from hypothesis import given
from hypothesis import strategies as st

from helpers import labs
from helpers.files.shipped import notebooks
from tests.support.board import (
    EXPLORED,
    choose_preset,
    control,
    controls,
    drag,
    markup,
    open_tab,
    pick,
    presets,
    send,
    snapshot,
    status,
    table,
    tick,
    use,
    wait,
)
from tests.support.links import SITE, STORED_LINKS, forged, opened, refusal, url
from tests.support.numbers import assert_says_the_same


def assert_travels(name, lab):
    other = opened(name, url(lab))
    assert "⚠" not in status(other)
    assert snapshot(other).state == snapshot(lab).state
    return other


@pytest.mark.parametrize("name", EXPLORED)
def test_every_preset_travels_to_the_page_that_has_the_lab(name):
    lab = getattr(labs, name)()
    for preset in presets(lab):
        choose_preset(lab, preset)
        assert_travels(name, lab)
    (page,) = [path.stem for path in notebooks() if f"labs.{name}(".encode() in path.read_bytes()]
    assert url(lab).startswith(f"{SITE}{page}.html#lab=1.{name}.")


@pytest.mark.parametrize("name", EXPLORED)
def test_a_link_of_version_1_opens(name):
    link, headline = STORED_LINKS[name]
    said = status(lab := opened(name, link))
    assert said.endswith(" リンクの値を開きました。")
    assert_says_the_same(lab, headline)


def test_edits_beyond_d_k_and_invented_words_travel():
    lab = labs.worked(tokens="犬 骨 それ", W_V=np.full((4, 3), 1 / 3))
    use(lab, "d_k", 4)
    use(lab, "W_Q:0:3", -2.5)
    use(lab, "d_k", 1)
    other = assert_travels("worked", lab)
    use(other, "d_k", 4)
    assert other.scene["W_Q"][0, 3] == -2.5 and "「犬」「骨」の埋め込みは" in status(other)


def test_scores_beyond_the_usual_sliders_travel():
    other = assert_travels("sharpness", labs.sharpness(scores=[80, -3.25]))
    assert control(other, "s1")["max"] == "80"


@pytest.mark.parametrize("name", ["qkv", "worked", "cross", "heads"])
@pytest.mark.parametrize("every_slider", [False, True])
def test_the_qr_code_is_coarse_enough_for_a_projector(name, every_slider):
    lab, rng = getattr(labs, name)(), np.random.default_rng(0)
    for matrix in lab.scene.matrices if every_slider else ():
        open_tab(lab, matrix)
        for slider in controls(lab, "[type=range]"):
            if ":" in slider["data-control"]:
                use(lab, slider["data-control"], rng.integers(-30, 31) / 10)
    moved = url(lab)
    if name == "qkv":
        drag(lab, "W_K:0", 0.37, 1.21)
    column = int(table(lab, "A")[0, 0] > 0.5)  # a weight that has something to learn
    send(lab, "view", value="tables" if name == "worked" else "picture")
    send(lab, "learn", value=f"A:0:{column}")
    wait(lab)
    assert url(lab) != moved
    assert max(segno.make_qr(link, error="L").version for link in (moved, url(lab))) <= 15


def test_values_too_long_for_a_qr_code_or_for_a_link_get_a_message():
    rng = np.random.default_rng(0)
    lab = labs.worked(
        X=rng.normal(size=(12, 8)), **{f"W_{x}": rng.normal(size=(8, 8)) for x in "QKV"}
    )
    assert_travels("worked", lab)
    use(lab, "share")
    assert "QR コードには入りません" in markup(lab)
    lab = labs.naive(tokens=["猫" * 40_000, "魚", "それ"])
    use(lab, "share")
    assert "リンクに入りません" in status(lab)


@given(st.data())
def test_a_cut_or_altered_link_is_refused(data):
    link = STORED_LINKS["worked"][0]
    at = data.draw(st.integers(0, len(link) - 2))  # the last character has bits to spare
    other = data.draw(st.sampled_from("Az09-_%<あ").filter(lambda c: c != link[at]))
    refusal("worked", link[:at])
    refusal("worked", link[:at] + other + link[at + 1 :])


@pytest.mark.parametrize("name", STORED_LINKS)
def test_a_whole_link_opens_as_a_chat_or_a_mail_leaves_it(name):
    link = STORED_LINKS[name][0]
    mangled = [link + end for end in (*".)>。A", "を開いて", "?utm_source=mail", "==")]
    mangled += [link[:40] + gap + link[40:] for gap in (" ", "\r\n> ", "%20", "%0A")]
    expected = snapshot(opened(name, link)).state
    for text in (*mangled, link.replace(".", "%2E")):
        lab = opened(name, text)
        assert "⚠" not in status(lab) and snapshot(lab).state == expected, text


def test_half_a_character_gets_a_message_that_can_be_sent():
    lab = opened("real_model", forged("real_model", LOOK | {"text": "\ud800"}))
    send(other := labs.naive(), "type", control="X", value="猫 \ud800")
    assert all("⚠".encode() in markup(each).encode() for each in (lab, other))


def test_a_huge_token_is_shown_in_part_and_kept_whole(tmp_path):
    token = "長" * 300_000
    labs.worked(tokens=[token, "魚", "それ"]).save(tmp_path / "a.json")
    (lab := labs.worked()).load(tmp_path / "a.json")
    assert len(markup(lab)) < 100_000
    use(lab, "typed:X", control(lab, "typed:X")["value"] + " 犬")
    assert lab.scene.tokens == (token, "魚", "それ", "犬")


X = {"tokens": ["a"], "d_k": 1, "X": [[1]]}
LOOK = {"text": "猫は魚を見つけた。それを食べた。", "layer": 0, "head": 0, "token": 0, "target": 0}


@pytest.mark.parametrize(
    ("name", "link", "cause"),
    [
        ("naive", "2.naive.abc", "新しい版"),
        ("naive", "1.naive." + "A" * 16_000, "長すぎます"),
        ("naive", forged("naive", b" " * 5_000_000), "大きすぎます"),
        ("naive", forged("naive", b"[" * 90_000), "書き換えられて"),
        ("naive", forged("naive", b'{"X":' + b"[" * 900 + b"]" * 900 + b"}"), "書き換えられて"),
        ("dimension", forged("dimension", b'{"seed":0,"d_k":' + b"9" * 5000 + b"}"), "数として"),
        ("naive", forged("mask", X), "このページにない"),
        ("naive", forged("naive", []), "書き換えられて"),
        ("naive", forged("naive", X | {"X": [[float("nan")]]}), "有限の数"),
        ("naive", forged("naive", X | {"X": [[1e9]]}), "大きすぎます"),
        ("naive", forged("naive", X | {"tokens": ["\ud800"]}), "文字列のリスト"),
        ("naive", forged("naive", X | {"causal": "x"}), "True か False"),
        ("worked", forged("worked", X), "書き換えられて"),
        ("dimension", forged("dimension", {"d_k": 10**9, "seed": 0}), "使えません"),
        ("sharpness", forged("sharpness", {"scores": [1] * 7, "factor": 1}), "6 個まで"),
        ("next_word", forged("next_word", {"words": ["<b>"]}), "知っている語"),
        ("real_model", forged("real_model", LOOK | {"text": "犬"}), "同梱されていない"),
        ("real_model", forged("real_model", LOOK | {"token": 99}), "選べません"),
        ("real_model", forged("real_model", LOOK | {"anchor": [0]}), "書き換えられて"),
    ],
    ids=lambda value: value[:12],
)
def test_a_refusal_names_its_cause(name, link, cause):
    assert cause in refusal(name, link)


@pytest.mark.parametrize(
    "typed",
    ["http://h:8/a", " http://h:8/a/ ", "http://h:8/a/index.html?b#c", "http://h:8/a/8_04_scaling"],
)
def test_jupyter_asks_for_the_sites_address(typed, monkeypatch):
    monkeypatch.delenv("ATTENTION_SITE")
    lab = labs.mask()
    use(lab, "share")
    use(lab, "typed:site", "javascript:alert(1)")
    assert "http:// か https://" in status(lab) and "#lab=" not in markup(lab)
    use(lab, "typed:site", typed)
    assert control(lab, ".ac-link")["value"].startswith("http://h:8/a/8_10_causal_mask.html#lab=")


def test_a_mistyped_setting_is_named_and_can_be_overruled(monkeypatch):
    monkeypatch.setenv("ATTENTION_SITE", "192.168.1.5:8000")
    lab = labs.mask()
    use(lab, "share")
    assert "ATTENTION_SITE" in status(lab)
    use(lab, "typed:site", SITE)
    assert control(lab, ".ac-link")["value"].startswith(SITE)


def test_the_panel_never_shows_an_outdated_link():
    lab = labs.training()
    use(lab, "play")
    use(lab, "share")
    assert not tick(lab)
    use(lab, "seed", 3)
    assert "#lab=" not in markup(lab) and tick(lab)
    lab = labs.real_model()
    use(lab, "share")
    pick(lab, "heads:1:1")
    assert "#lab=" not in markup(lab)


def test_version_1_fills_unwritten_columns_with_the_same_values():
    lab = opened("worked", STORED_LINKS["worked"][0])
    use(lab, "d_k", 8)
    assert lab.scene["W_Q"][0, 2:].tolist() == [-2.5, 0.2, -0.1, 0.3, -0.2, 0.1]
