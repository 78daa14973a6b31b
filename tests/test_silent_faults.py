"""Input from other libraries, and calls that once gave a wrong result without a word."""

import errno
import os
import unicodedata
from decimal import ROUND_HALF_UP, Decimal

import numpy as np
import oracle
import pytest
from board import assert_shows, cells, control, download, open_tab, plain, slide, status
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import helpers
from helpers import figures, labs, show
from helpers.cli import main


class Frame:
    """What a pandas DataFrame offers."""

    index, columns = ("犬", "骨"), ("丸い", "白い")

    def __array__(self, dtype=None, copy=None):
        return np.array([[1.0, 0], [0, 2]])


class Tensor:
    """A torch tensor that requires grad, or is bfloat16."""

    requires_grad = True

    def __init__(self, values):
        self.tolist = values.tolist

    def __array__(self, dtype=None, copy=None):
        raise RuntimeError("Can't call numpy() on Tensor that requires grad.")


def test_a_frames_index_gives_the_tokens():
    assert (
        labs.worked(X=Frame()).scene.tokens == labs.training(X=Frame()).scene.tokens == Frame.index
    )
    assert labs.cross(Y=Frame()).scene.query_tokens == Frame.index
    assert labs.naive(X=Frame(), tokens=["a", "b"]).scene.tokens == ("a", "b")
    assert plain(show("X", Frame()).html) == "X丸い白い犬10骨02"


def test_tensors_are_read_whole_or_by_row(inputs):
    X, *W = inputs
    for given_X in (Tensor(X), list(map(Tensor, X))):
        assert_array_equal(
            helpers.attention(given_X, *map(Tensor, W)).Z, helpers.attention(*inputs).Z
        )


@pytest.mark.parametrize("name", ["W_Q", "W_K", "W_V"])
def test_a_transposed_matrix_gets_a_hint(inputs, name):
    X, *W = inputs
    good = dict(zip(("W_Q", "W_K", "W_V"), W, strict=True))
    for call in (helpers.attention, labs.worked):
        with pytest.raises(ValueError, match=rf"{name} の形が 2×4.*\.T"):
            call(X=X, **good | {name: good[name].T})
        with pytest.raises(ValueError, match="4 行が必要です。$"):
            call(X=X, **good | {name: np.ones((3, 2))})


def test_a_lab_takes_the_settings_that_it_shows(inputs):
    lab = labs.worked(scale=False, causal=True)
    assert_shows(lab, "A", oracle.attention(*inputs, scale=False, causal=True)["A"])
    assert labs.qkv(d_k=3).scene.d_k == 3 and not labs.mask(causal=False).scene.causal
    assert "checked" in control(labs.next_word(even=True), "attention を平均にする")
    lab = labs.heads(causal=True, head_2=False)
    assert_shows(lab, "A", oracle.attention(*inputs, causal=True)["A"])
    assert "checked" in control(lab, "因果マスク") and not lab.scene.head_2
    with pytest.raises(ValueError, match="causal はありません"):
        labs.qkv(causal=True)
    with pytest.raises(ValueError, match="True か False"):
        labs.worked(scale=0.5)


def test_one_and_zero_will_do_for_a_switch(inputs):
    expected = oracle.attention(*inputs, scale=False, causal=True)["A"]
    assert_allclose(helpers.attention(*inputs, scale=0, causal=1).A, expected)


@pytest.mark.parametrize("active", [[1, 2], [0.5, 1], True, [[True], [True]], "ab"])
def test_active_is_on_or_off(inputs, active):
    X, *W = inputs
    assert not helpers.multi_head(X, [W, W], np.eye(4), active=[1, 0]).output[:, 2:].any()
    with pytest.raises(ValueError, match="active"):
        helpers.multi_head(X, [W, W], np.eye(4), active=active)


def test_a_set_has_no_order_to_label_by():
    tokens, A = {"猫", "魚", "それ"}, np.eye(3)
    for call in (
        lambda: labs.worked(tokens=tokens),
        lambda: show("A", A, tokens),
        lambda: figures.heatmaps({"A": A}, tokens),
        lambda: figures.bars("A", {"A": A[0]}, tokens),
    ):
        with pytest.raises(ValueError, match="集合"):
            call()
    assert labs.worked(tokens=dict.fromkeys("abc").keys()).scene.tokens == ("a", "b", "c")


@pytest.mark.parametrize("rows", [[np.ma.array([1, 2], mask=[0, 1])], [[1, np.ma.masked]]])
def test_a_masked_value_in_a_list_is_not_used(rows):
    with pytest.raises(ValueError, match="欠けた値"):
        helpers.naive_attention(rows)


def test_naive_attention_builds_no_square_matrix():
    steps = helpers.naive_attention(np.ones((3, 1_000_000)))  # that would be 8 TB
    assert_allclose(steps.A, 1 / 3)
    assert_array_equal(helpers.naive_attention(np.ones((2, 5))).W_Q, np.eye(5))


@given(st.integers(-99_999, 99_999), st.integers(0, 4))
def test_a_five_rounds_away_from_zero_as_by_hand(digits, places):
    tie = Decimal(f"{digits}5").scaleb(-places - 1)
    by_hand = tie.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)
    assert plain(show("", [float(tie)], columns=[""], places=places).html) == str(by_hand)


def test_so_does_a_lab_and_its_headline():
    assert cells(labs.worked(X=[[0.125, 0.625]], W_V=np.eye(2)))["V", 0, 1] == "0.63"
    assert "0.063" in plain(helpers.working("s", [[0.25]], [[0.25]]).html)
    assert plain(show("", [2**53 - 1], columns=[""]).html) == str(2**53 - 1)


def test_a_decomposed_sentence_is_the_same_sentence():
    text = helpers.realmodel.sentences()[0]
    apart = unicodedata.normalize("NFD", text)
    assert (
        apart != text
        and helpers.real_attention(apart).tokens == helpers.real_attention(text).tokens
    )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("token", ["とても長い九つの字", "長" * 1000, "w" * 1000], ids=len)
@pytest.mark.parametrize("count", [1, 4])
def test_a_long_token_leaves_a_heat_map_its_room(token, count):
    def size(name):
        picture = figures.heatmaps(dict.fromkeys(range(count), np.eye(3)), ["猫", name, "それ"])
        picture.to_bytes()
        return picture.figure.axes[0].get_position().size * picture.figure.get_size_inches()

    assert (size(token) > 0.9 * size("魚")).all()


def test_a_long_token_leaves_an_export_small():
    png = download(labs.worked(tokens=["猫", "長" * 1000, "それ"]), "PNG")
    assert int.from_bytes(png[16:20]) < 5000


def test_a_figure_takes_any_key():
    weights = {"_a": [0.5, 0.5], 0.1: [1, 0]}
    for picture in (
        figures.bars("", weights, ["a", "b"]),
        figures.curves("", [1, 2], weights, "", ""),
    ):
        assert [text.get_text() for text in picture.figure.legends[0].texts] == ["_a", "0.1"]
    assert "−∞" in show("S + M", [[0.5, -np.inf]], heat=True).html


def test_embeddings_that_are_all_but_zero_can_be_drawn(inputs):
    assert "損失" in status(labs.training(X=inputs[0] * 1e-320))


def test_a_vector_in_facts_has_commas_only_between_its_numbers():
    row = ["v", np.array([1000, 2]), np.array([True, False])]
    assert plain(helpers.facts("", [], [row]).html) == "v(1000, 2)(1, 0)"


def test_a_value_just_past_the_limit_is_quoted_whole():
    with pytest.raises(ValueError, match="10000.001 は大きすぎ"):
        labs.naive(X=[[10000.001]])


def test_a_failed_write_names_the_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(SystemExit, match="worksheets.html を読み書きできません（No space"):
        main(["worksheet", "--count", "1", "--out", str(tmp_path)])
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(os.name == "nt", reason="a symlink needs a privilege there")
def test_overwriting_keeps_a_symlink_and_the_permissions(tmp_path):
    lab, real, link = labs.worked(), tmp_path / "real.json", tmp_path / "link.json"
    lab.save(real)
    real.chmod(0o600)
    link.symlink_to(real)
    open_tab(lab, "W_Q")
    slide(lab, "W_Q", 1, 2, 0)
    lab.save(link, overwrite=True)
    (other := labs.worked()).load(real)
    assert link.is_symlink() and real.stat().st_mode & 0o777 == 0o600 and "0.673" in status(other)
