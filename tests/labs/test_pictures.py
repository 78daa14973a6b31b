"""Each picture is read back, and its lengths are held against independent arithmetic."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from helpers import experiments, labs, real_attention, realmodel
from tests.support import oracle
from tests.support.board import (
    EXPLORED,
    cells,
    control,
    download,
    formula,
    interval,
    markup,
    pick,
    plain,
    send,
    slide,
    status,
    use,
)


def picture(lab):
    return BeautifulSoup(markup(lab), "html.parser").select_one(".ac-picture")


def size(shape, name="width"):
    return float(shape[name].rstrip("%em"))


def bars(lab, key):
    """Each as a share of its track, and negative if it runs to the left of its zero."""
    found = []
    for bar in picture(lab).select(f'[data-bar^="{key}:"]'):
        track, *zero, _ = bar.parent.select("rect:not(.ac-frame)")
        backwards = zero and size(bar, "x") + size(bar) / 2 < size(zero[0], "x") + 0.1
        found.append(size(bar) / size(track) * (-1 if backwards else 1))
    return np.array(found)


def points(path):
    return np.array(re.findall(r"-?[\d.]+", path["d"]), float).reshape(-1, 2)


def arcs(lab, key):
    return np.array(
        [size(it, "stroke-width") for it in picture(lab).select(f'[data-arc^="{key}:"]')]
    )


def assert_in_proportion(lengths, values, within=0.01):
    assert abs(lengths).max() > 0.1
    assert_allclose(lengths / abs(lengths).max(), values / abs(values).max(), atol=within)


def assert_follows(lab, expected, row):
    A, scores = expected["A"][row], expected["scores"][row]
    assert_allclose(bars(lab, "A"), A, atol=0.002)
    ribbons = np.array([points(it)[:, 0] for it in picture(lab).select("[data-ribbon]")])
    for widths in (ribbons[:, 7] - ribbons[:, 0], ribbons[:, 4] - ribbons[:, 3]):
        assert_allclose(widths / widths.sum(), A, atol=0.005)
    assert_allclose(ribbons[1:, 3], ribbons[:-1, 4], atol=0.02)  # they arrive side by side
    if abs(scores).max() > 1:
        assert_in_proportion(np.r_[bars(lab, "QK"), bars(lab, "S")], scores, 0.02)
    for number in picture(lab).select("[data-cell]"):
        key, i, j = number["data-cell"].split(":")
        value = expected[{"QK": "scores", "X": "V"}.get(key, key)][int(i)][int(j)]
        assert float(value) in interval(number["aria-label"].split()[-1])


@given(st.integers(1, 12), st.integers(1, 8), st.booleans(), st.booleans(), st.integers(0, 999))
def test_the_followed_word_at_any_size(n, d_k, causal, scale, seed):
    rng = np.random.default_rng(seed)
    X, *W = (rng.integers(-2, 3, shape) for shape in ((n, 3), (3, d_k), (3, d_k), (3, 2)))
    options = {"causal": causal, "scale": scale}
    lab = labs.worked(X=X, W_Q=W[0], W_K=W[1], W_V=W[2], view="picture", **options)
    send(lab, "word", value=str(row := seed % n))
    assert_follows(lab, oracle.attention(X, *W, **options), row)
    assert ("未来の分" in picture(lab).text) == (causal and row < n - 1)


@pytest.mark.parametrize("name", ["naive", "qkv", "cross", "mask"])
def test_the_labs_that_share_it(name):
    slide(lab := getattr(labs, name)(), "X", 2, 1, -1.5)
    scene = lab.scene
    W = [scene[f"W_{it}"] if name != "naive" else np.eye(4) for it in "QKV"]
    X, context = (scene["Y"], {"context": scene["X"]}) if name == "cross" else (scene["X"], {})
    expected = oracle.attention(
        X, *W, scale=name in ("cross", "mask"), causal=scene.causal, **context
    )
    for row, word in enumerate(scene.queries):
        send(lab, "word", value=str(row))
        assert_follows(lab, expected, row)
        assert status(lab).startswith(f"「{word}」は")


def test_the_arcs_and_the_grid_say_the_same(inputs):
    send(lab := labs.heatmap(), "word", value="0")
    A = oracle.attention(*inputs, scale=True, causal=False)["A"]
    assert_in_proportion(arcs(lab, "A"), A[0])
    shown = [float(it.text) for it in picture(lab).select("[data-cell]")]
    assert_allclose(shown, A.ravel(), atol=0.005)


def test_a_word_of_the_real_model_is_followed_when_pressed():
    send(lab := labs.real_model(), "word", value="3")
    A = real_attention(realmodel.sentences()[0]).A[8, 2, 3]
    assert_in_proportion(arcs(lab, "A"), A, 0.02)
    assert "「魚」が" in status(lab) and f"{A.max():.2f}" in status(lab)


def test_two_heads():
    scene = (lab := labs.heads()).scene
    for key, head in (("A", ""), ("A2", "2")):
        W = (scene[f"W_{it}{head}"] for it in "QKV")
        A = oracle.attention(scene["X"], *W, scale=True, causal=False)["A"][1]
        assert_allclose(bars(lab, key), A, atol=0.002)
        assert_in_proportion(arcs(lab, key), A, 0.02)
    use(lab := labs.head_count(), "ヘッド数 hの値", 16)
    assert [size(it) for it in picture(lab).select("[data-head]")] == [100 / 16] * 16


@pytest.mark.parametrize("factor", [0.5, 1, 10])
def test_the_tangent_has_the_slope_of_softmax(factor):
    def steepness(lab):
        (x, y), (u, v) = points(picture(lab).select_one("[data-tangent]"))
        return (y - v) / (u - x)

    use(lab := labs.sharpness(), "倍率", factor)
    A = (exps := np.exp(np.array([2, 1, 0]) * factor)) / exps.sum()
    assert_allclose(bars(lab, "A"), A, atol=0.002)
    steepest = steepness(labs.sharpness(scores=[0, 0]))  # where the slope is 1/4
    assert steepness(lab) / steepest == pytest.approx(4 * A[0] * (1 - A[0]), abs=0.01)


def test_the_stacked_shares_of_random_queries():
    vectors = np.random.default_rng(0).standard_normal((11, 1024))[:, :64]
    for key, divisor in (("A", 1), ("A_scaled", 8)):
        exps = np.exp(vectors[:6] @ vectors[6:].T / divisor)
        found = picture(labs.dimension()).select(f'[data-bar^="{key}:"]')
        heights = np.array([size(it, "height") for it in found])
        assert_in_proportion(heights, (exps / exps.sum(axis=1)[:, None]).ravel())


def test_the_blocks_are_to_scale():
    blocks = picture(labs.shapes(n=5, d_model=12, d_k=7, d_v=9)).select("[data-block]")
    assert [it["data-block"] for it in blocks] == "X W_Q Q Q Kᵀ QKᵀ A V Z".split()  # noqa: SIM905
    drawn = np.array([[size(it, "height"), size(it) * 26 / 100] for it in blocks])
    assert_in_proportion(
        drawn, np.array([[5, 12], [12, 7], [5, 7], [5, 7], [7, 5], [5, 5], [5, 5], [5, 9], [5, 9]])
    )


def test_learning_and_the_next_word(inputs):
    use(lab := labs.training(), "ステップの値", 2)
    W = (lab.scene[name] for name in ("W_Q", "W_K", "W_V"))
    A = oracle.attention(inputs[0], *W, scale=False, causal=False)["A"]
    assert_allclose(bars(lab, "A"), A[2], atol=0.002)
    use(lab := labs.next_word(), "温度", 8)
    model = experiments.train_next_word(causal=True)
    result = model.predict(experiments.CORPUS[0][:-1], temperature=8)
    assert_allclose(bars(lab, "chances"), np.sort(result.chances)[:-7:-1], atol=0.002)
    assert_in_proportion(arcs(lab, "A"), result.steps.A[-1])
    send(lab, "word", value="0")
    assert control(lab, "1 語目")["value"] == "猫"


@pytest.mark.parametrize("name", EXPLORED)
def test_a_picture_is_calm_and_each_of_its_numbers_can_be_traced(name):
    lab = getattr(labs, name)()
    assert (picture(lab) is None) == (name == "worked")
    use(lab, "図解")
    board = BeautifulSoup(markup(lab), "html.parser")
    for aside in board.select("[hidden], .ac-quiz, .ac-number, .ac-editor, .ac-desk > .ac-group"):
        aside.decompose()
    assert len(board.select("button, select, input")) <= 8
    numbers = [it for it in board.select("[data-cell]") if it.text]
    assert 3 <= len(numbers) <= 30 or name == "real_model"
    assert len(board.select_one(".ac-picture svg")["aria-label"]) > 20
    for number in numbers:
        pick(lab, number["data-cell"])
        result = plain(formula(lab)).split()[-1]
        assert float(result) in interval(number.text) or float(number.text) in interval(result)
        assert picture(lab).select(".ac-picked")


@pytest.mark.parametrize("name", EXPLORED)
def test_switching_the_view_loses_nothing(name):
    lab = getattr(labs, name)(view="picture")
    send(lab, "set", control="preset", value="1")
    before, numbers = markup(lab), cells(lab)
    use(lab, "表")
    assert picture(lab) is None and cells(lab) == numbers != {}
    use(lab, "図解")
    assert markup(lab) == before.replace(" ac-gliding", "")
    with pytest.raises(ValueError, match='"picture" か "tables"'):
        getattr(labs, name)(view="table")


@pytest.mark.parametrize("name", EXPLORED)
def test_the_picture_is_exported_as_it_is_on_screen(name):
    lab = getattr(labs, name)(view="picture")
    shown = [it["data-bar"] for it in picture(lab).select("[data-bar]")]
    file = ElementTree.fromstring(content := download(lab, "図を SVG で保存"))
    assert [it.get("data-bar") for it in file.iter() if it.get("data-bar")] == shown
    assert status(lab).startswith(file[0].text) and not re.search(rb'\dem"|var\(', content)
    assert file.get("viewBox") == f"0 0 {file.get('width')} {file.get('height')}"  # so it scales


def test_odd_words_stay_text_in_an_exported_picture():
    lab = labs.qkv(tokens=['"><b>', "a&\x01", "それ"])
    assert '"><b>' in ElementTree.fromstring(download(lab, "図を SVG で保存")).itertext()


def test_a_preset_glides_but_neither_a_drag_nor_the_first_frame_does():
    assert "ac-gliding" not in markup(lab := labs.qkv())
    use(lab, "プリセット", "W_V")
    assert "ac-gliding" in markup(lab)
    use(lab, "W_Q 1行1列", 1)
    assert "ac-gliding" not in markup(lab)
    send(lab, "word", value="0")
    assert "ac-gliding" in markup(lab)
