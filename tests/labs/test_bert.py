"""BERT and its lab, from the extract that the package ships. No model is needed."""

import math
import unicodedata

import numpy as np
import pytest
from numpy.testing import assert_allclose

from helpers import labs, real_attention, set_language, softmax
from helpers.realmodel import extract, sentences
from helpers.realmodel.bert import gelu
from tests.support.board import (
    choose_preset,
    control,
    markup,
    pick,
    select,
    show_tables,
    status,
    use,
    wait,
)
from tests.support.models import TEXT, assert_bert_reference
from tests.support.numbers import assert_shows


def test_the_extract_needs_no_model_and_agrees_with_itself(hub, language):
    assert_bert_reference(real_attention(TEXT), 1e-3)
    for real in map(real_attention, sentences()):
        Q, K, _ = real.qkv(8, 2)
        assert_allclose(softmax(Q @ K.T / 8), real.A[8, 2], atol=1e-3)
        assert_allclose(softmax(real.S), real.A, atol=4e-3)
    assert hub.asked == [] and extract.path_of(language).stat().st_size < 1_000_000
    with pytest.raises(ValueError, match="extract=False"):
        real.qkv(0, 0)


def test_gelu_is_the_exact_one():
    x = np.linspace(-8, 8, 321)
    assert_allclose(gelu(x), [v * (1 + math.erf(v / 2**0.5)) / 2 for v in x], atol=1e-6)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "空"),
        (" 　\n", "空"),
        (None, "文字列"),
        ("猫" * 511, "（511 文字）.*512"),
        ("a " * 600, "512"),
        ("あ" * 5001, "5,000 文字まで"),
        ("\ud800", "文字化け"),
    ],
    ids=range(7),
)
def test_refusals_come_before_any_download(hub, text, cause):
    with pytest.raises(ValueError, match=cause):
        real_attention(text)
    assert hub.asked == []


def test_a_decomposed_sentence_is_the_same_sentence():
    apart = unicodedata.normalize("NFD", TEXT)
    assert apart != TEXT and real_attention(apart).tokens == real_attention(TEXT).tokens


def test_every_control_of_the_lab_works(hub):
    lab = labs.real_model()
    settings = {"text": "猫は鰯", "layer": 3, "head": 7, "token": "5 ", "target": "2 "}
    for name, value in settings.items():
        use(lab, name, value)
    A = real_attention(sentences()[5]).A
    assert_shows(lab, "A", A[3, 7])
    assert_shows(lab, "heads", A[:, :, 4, 1])
    assert "「鰯」は語彙にない" in status(lab)
    pick(lab, "A:9:8")
    assert "強い順に 層 5・ヘッド 10" in markup(show_tables(lab))
    pick(lab, "heads:5:10")
    assert control(lab, "layer")["value"] == "5" and control(lab, "target")["value"] == "9 。"
    assert_shows(lab, "A", A[5, 10])
    for preset, headline in (
        ("猫と魚", "「それを」が「猫」"),
        ("失敗", "「それを」が「を」"),
        ("直前", "「それを」が「。」を見る重みは 0.96"),
    ):
        choose_preset(lab, preset)
        assert headline in status(lab)


def test_the_pieces_of_a_word_are_shown_joined(hub):
    set_language("en")
    lab = labs.real_model()
    texts = [text.text() for text in select(lab, ".ac-picture text")]
    assert "[ The cat found a fish. She ate it. ]" in " ".join(texts)
    assert control(lab, "token")["options"][8:10] == ["9 at(e)", "10 (at)e"]
    assert "##" not in markup(lab) + markup(show_tables(lab))


def test_a_presets_note_goes_when_it_no_longer_holds(hub):
    lab = labs.real_model()
    choose_preset(lab, "猫と魚")
    assert "新しい目的語" in status(lab)
    pick(lab, "heads:0:0")
    assert "新しい目的語" not in status(lab)
    assert control(lab, "preset")["value"] == "プリセット…"


def test_the_lab_asks_first_and_survives_a_failed_download(hub):
    lab = labs.real_model()
    use(lab, "typed:own", "犬が走る。")
    assert "714 MB" in status(lab) and hub.asked == []
    hub.broken = True
    use(lab, "download")
    wait(lab)
    assert "ダウンロードできませんでした" in status(lab) and control(lab, "download")
    use(lab, "layer", 5)
    assert_shows(lab, "A", real_attention(TEXT).A[5, 2])
