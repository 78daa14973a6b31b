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
    drag,
    markup,
    open_tab,
    pick,
    select,
    send,
    slide,
    status,
    text_of,
    use,
)
from tests.support.numbers import interval


def drawn(lab, selector):
    """The attributes of each matching shape in the picture."""
    return [shape.attributes for shape in select(lab, f".ac-picture {selector}")]


def size(shape, name="width"):
    return float(shape[name].rstrip("%em"))


def bars(lab, key):
    """Each bar as a share of its track, and negative if it runs to the left of its zero."""
    found = []
    for element in select(lab, f'.ac-picture [data-bar^="{key}:"]'):
        track, *zero, bar = (rect.attributes for rect in element.parent.css("rect:not(.ac-frame)"))
        backwards = zero and size(bar, "x") + size(bar) / 2 < size(zero[0], "x") + 0.1
        found.append(size(bar) / size(track) * (-1 if backwards else 1))
    return np.array(found)


def points(path):
    return np.array(re.findall(r"-?[\d.]+", path["d"]), float).reshape(-1, 2)


def arcs(lab, key):
    return np.array([size(arc, "stroke-width") for arc in drawn(lab, f'[data-arc^="{key}:"]')])


def assert_in_proportion(lengths, values, within=0.01):
    assert abs(lengths).max() > 0.1
    assert_allclose(lengths / abs(lengths).max(), values / abs(values).max(), atol=within)


def assert_follows(lab, expected, row):
    A, scores = expected["A"][row], expected["scores"][row]
    assert_allclose(bars(lab, "A"), A, atol=0.002)
    ribbons = np.array([points(ribbon)[:, 0] for ribbon in drawn(lab, "[data-ribbon]")])
    for widths in (ribbons[:, 7] - ribbons[:, 0], ribbons[:, 4] - ribbons[:, 3]):
        assert_allclose(widths / widths.sum(), A, atol=0.005)
    assert_allclose(ribbons[1:, 3], ribbons[:-1, 4], atol=0.02)  # they arrive side by side
    if abs(scores).max() > 1:
        assert_in_proportion(np.r_[bars(lab, "QK"), bars(lab, "S")], scores, 0.02)
    for number in drawn(lab, "[data-cell]"):
        key, i, j = number["data-cell"].split(":")
        table = (
            lab.scene[key] if key in lab.scene.matrices else expected[key.replace("QK", "scores")]
        )
        value = table[int(i)][int(j)]
        assert float(value) in interval(number["aria-label"].split()[-1])


@given(st.integers(1, 4), st.integers(1, 4), st.booleans(), st.integers(0, 999))
def test_the_flow_of_a_few_words_has_every_number_from_X_to_Z(n, d_k, causal, seed):
    """Wider tables could not be read on a phone, so past 4 the lab follows one word instead."""
    rng = np.random.default_rng(seed)
    X, *W = (rng.integers(-2, 3, shape) for shape in ((n, 3), (3, d_k), (3, d_k), (3, 2)))
    lab = labs.worked(X=X, W_Q=W[0], W_K=W[1], W_V=W[2], causal=causal)
    expected = oracle.attention(X, *W, scale=True, causal=causal) | {"X": X}
    expected["SM"] = expected["scores"] / d_k**0.5 + np.triu(np.full((n, n), -np.inf), 1)
    expected["S"] = expected["scores"] / d_k**0.5
    shown = {number["data-cell"]: number["aria-label"] for number in drawn(lab, "[data-cell]")}
    for key in ("X", "Q", "K", "V", "SM" if causal else "S", "A", "Z"):
        for (i, j), value in np.ndenumerate(expected[key]):
            text = shown.pop(f"{key}:{i}:{j}").split()[-1]
            assert text == "−∞" if value == -np.inf else float(value) in interval(text)
    assert not shown


def test_8_3_shows_how_the_query_is_made_and_names_its_axes_only_for_the_books_keys():
    lab = labs.qkv()
    keys = [number["data-cell"] for number in drawn(lab, "[data-cell]")]
    assert keys[:3] == ["X:2:0", "W_Q:0:0", "W_Q:0:1"] and keys[12:14] == ["Q:2:0", "Q:2:1"]
    slide(lab, "W_Q", 1, 1, 2)
    assert "食べ物" in text_of(lab, ".ac-picture")
    slide(lab, "W_K", 1, 1, 2)
    assert "食べ物" not in text_of(lab, ".ac-picture")


@given(st.integers(1, 12), st.integers(1, 8), st.booleans(), st.booleans(), st.integers(0, 999))
def test_the_picture_of_one_word_is_to_scale_at_any_size(n, d_k, causal, scale, seed):
    rng = np.random.default_rng(seed)
    X, *W = (rng.integers(-2, 3, shape) for shape in ((n, 3), (3, d_k), (3, d_k), (3, 2)))
    # With up to four words, only 8.3's lab draws this picture, and it has no switches.
    options = {"causal": causal, "scale": scale} if n > 4 else {}
    lab = (labs.worked if options else labs.qkv)(X=X, W_Q=W[0], W_K=W[1], W_V=W[2], **options)
    options = options or {"causal": False, "scale": False}
    send(lab, "word", value=str(row := seed % n))
    assert_follows(lab, oracle.attention(X, *W, **options), row)
    assert ("未来" in text_of(lab, ".ac-picture")) == (options["causal"] and row < n - 1)


@pytest.mark.parametrize("name", ["naive", "qkv", "cross"])
def test_each_lab_that_follows_one_word_draws_it_to_scale(name):
    slide(lab := getattr(labs, name)(), "X", 2, 1, -1.5)
    scene = lab.scene
    W = [scene[f"W_{letter}"] if name != "naive" else np.eye(4) for letter in "QKV"]
    X, context = (scene["Y"], {"context": scene["X"]}) if name == "cross" else (scene["X"], {})
    scale = name == "cross"
    expected = oracle.attention(X, *W, scale=scale, causal=scene.causal, **context)
    for row, word in enumerate(scene.queries):
        send(lab, "word", value=str(row))
        assert_follows(lab, expected, row)
        assert status(lab).startswith(f"「{word}」は")


@pytest.mark.parametrize(("name", "causal"), [("heatmap", False), ("mask", True)])
def test_the_grid_shows_every_weight_and_names_the_future(inputs, name, causal):
    send(lab := getattr(labs, name)(), "word", value="0")
    A = oracle.attention(*inputs, scale=True, causal=causal)["A"]
    shown = [float(number.text()) for number in select(lab, ".ac-picture [data-cell]")]
    assert_allclose(shown, A[A > 0], atol=0.005)
    assert text_of(lab, ".ac-picture").count("未来") == (A == 0).sum()
    assert text_of(lab, ".ac-picture [aria-pressed=true]") == "猫"


@pytest.mark.parametrize(
    ("name", "matrices"),
    [
        ("qkv", ["W_Q", "W_K", "W_V"]),
        ("heatmap", ["W_Q"]),
        ("cross", ["Y", "W_Q"]),
        ("heads", ["W_Q", "W_Q2"]),
        ("mask", ["W_Q", "W_V"]),
    ],
)
def test_a_slider_changes_the_picture_unless_it_is_dimmed_with_a_reason(name, matrices):
    def picture(lab):
        return [
            (each.attributes["data-cell"], each.text())
            for each in select(lab, ".ac-picture [data-cell]:not([data-cell^=W_])")  # the results
        ]

    for matrix in matrices:
        for row in range(len(getattr(labs, name)().scene[matrix])):
            open_tab(lab := getattr(labs, name)(), matrix)
            dimmed = bool(select(lab, f'.ac-idle [data-control="{matrix}:{row}:0"]'))
            assert not dimmed or text_of(lab, ".ac-editor .ac-note")
            before = picture(lab)
            send(lab, "move", control=f"{matrix}:{row}:0", value="-3")
            assert (picture(lab) == before) == dimmed, (matrix, row)


@given(st.floats(-1.4, 2.8), st.floats(-1.4, 2.8))
def test_a_dragged_name_is_nearest_to_its_own_tip_or_has_a_line_to_it(x, y):
    def place(element):
        return np.array(re.findall(r"-?[\d.]+", element.attributes["transform"]), float)

    drag(lab := labs.qkv(), "W_Q:2", x, y)
    tips = {tip.attributes["data-drag"]: place(tip) for tip in select(lab, "[data-drag]")}
    names = select(lab, "[data-grip]")
    assert len(names) == len(tips) == 4
    for name in names:
        middle = place(name.parent) - [0, 4.5]
        away = {key: np.linalg.norm(middle - tip) for key, tip in tips.items()}
        has_line = np.ptp(points(name.parent.prev.attributes), axis=0).any()
        assert has_line or away[name.attributes["data-grip"]] < min(away.values()) + 6


def test_a_word_of_the_real_model_is_followed_when_pressed():
    send(lab := labs.real_model(), "word", value="3")
    A = real_attention(realmodel.sentences()[0]).A[8, 2, 3]
    assert_in_proportion(arcs(lab, "A"), A, 0.02)
    assert "「魚」が" in status(lab) and f"{A.max():.2f}" in status(lab)


def test_the_bars_of_two_heads_are_to_scale():
    scene = (lab := labs.heads()).scene
    for key, head in (("A", ""), ("A2", "2")):
        W = (scene[f"W_{letter}{head}"] for letter in "QKV")
        A = oracle.attention(scene["X"], *W, scale=True, causal=False)["A"][1]
        assert_allclose(bars(lab, key), A, atol=0.002)
    use(lab := labs.head_count(), "typed:h", 16)
    assert [size(head) for head in drawn(lab, "[data-head]")] == [100 / 16] * 16


@pytest.mark.parametrize("factor", [0.5, 1, 10])
def test_the_tangent_has_the_slope_of_softmax(factor):
    def steepness(lab):
        (x, y), (u, v) = points(*drawn(lab, "[data-tangent]"))
        ticks = [text.text() for text in select(lab, ".ac-picture text")]
        reach = max(-float(tick.replace("−", "-")) for tick in ticks if tick.startswith("−"))
        return (y - v) / (u - x) / reach

    use(lab := labs.sharpness(), "factor", factor)
    A = (exps := np.exp(np.array([2, 1, 0]) * factor)) / exps.sum()
    assert_allclose(bars(lab, "A"), A, atol=0.002)
    steepest = steepness(labs.sharpness(scores=[0, 0]))  # where the slope is 1/4
    assert steepness(lab) / steepest == pytest.approx(4 * A[0] * (1 - A[0]), abs=0.01)


@pytest.mark.parametrize("d_k", [5, 64, 1024])
def test_the_scores_of_random_pairs_are_to_scale(d_k):
    vectors = np.random.default_rng(0).standard_normal((11, 1024))[:, :d_k]
    plain = vectors[:6] @ vectors[6:].T
    scores = np.array([plain, plain / d_k**0.5])
    use(lab := labs.dimension(), "typed:d_k", d_k)
    ticks = {text.text(): size(text.attributes, "y") for text in select(lab, ".ac-picture text[y]")}
    heights = np.array([points(dot)[0, 1] for dot in drawn(lab, "[data-score]")])
    read_off = 100 * (ticks["0"] - heights) / (ticks["0"] - ticks["100"])
    assert_allclose(read_off, scores.ravel(), atol=0.2)
    A = np.exp(scores) / np.exp(scores).sum(axis=2, keepdims=True)
    assert_allclose(bars(lab, "top"), A.max(axis=2).mean(axis=1), atol=0.002)


def test_the_blocks_are_to_scale():
    blocks = drawn(labs.shapes(n=5, d_model=12, d_k=7, d_v=9), "[data-block]")
    assert " ".join(block["data-block"] for block in blocks) == "X W_Q Q Q Kᵀ QKᵀ A V Z"
    sizes = np.array([[size(block, "height"), size(block) * 24 / 100] for block in blocks])
    shapes = [[5, 12], [12, 7], [5, 7], [5, 7], [7, 5], [5, 5], [5, 5], [5, 9], [5, 9]]
    assert_in_proportion(sizes, np.array(shapes))


def test_the_pictures_of_training_and_of_the_next_word_are_to_scale(inputs):
    use(lab := labs.training(), "typed:step", 2)
    W = (lab.scene[name] for name in ("W_Q", "W_K", "W_V"))
    A = oracle.attention(inputs[0], *W, scale=False, causal=False)["A"]
    assert_allclose(bars(lab, "A"), A[2], atol=0.002)
    use(lab := labs.next_word(), "temperature", 8)
    model = experiments.train_next_word(causal=True)
    result = model.predict(experiments.CORPUS[0][:-1], temperature=8)
    assert_allclose(bars(lab, "chances"), np.sort(result.chances)[:-7:-1], atol=0.002)
    assert_in_proportion(arcs(lab, "A"), result.steps.A[-1])
    send(lab, "word", value="0")
    assert control(lab, "word:0")["value"] == "猫"


@pytest.mark.parametrize("name", EXPLORED)
def test_a_picture_has_few_numbers_and_each_number_can_be_traced(name):
    lab = getattr(labs, name)()
    board = BeautifulSoup(markup(lab), "html.parser")
    for aside in board.select("[hidden], .ac-quiz, .ac-number, .ac-editor, .ac-desk > .ac-group"):
        aside.decompose()
    numbers = [number for number in board.select("[data-cell]") if number.text]
    most = {"qkv": 34, "worked": 54}.get(name, 30)  # these two also show whole matrices
    assert 3 <= len(numbers) <= most or name in ("real_model", "broken")  # which hides its results
    assert len(board.select_one(".ac-picture svg")["aria-label"]) > 20
    for number in numbers:
        pick(lab, number["data-cell"])
        result = text_of(lab, ".ac-formula").split()[-1]
        assert float(result) in interval(number.text) or float(number.text) in interval(result)
        assert drawn(lab, ".ac-picked")


@pytest.mark.parametrize("name", EXPLORED)
def test_switching_the_view_loses_nothing(name):
    lab = getattr(labs, name)(view="picture")
    send(lab, "set", control="preset", value="1")
    before = markup(lab)
    use(lab, "view:tables")
    assert not select(lab, ".ac-picture") and cells(lab)
    use(lab, "view:picture")
    assert markup(lab) == before.replace(" ac-gliding", "")
    with pytest.raises(ValueError, match='"picture" か "tables"'):
        getattr(labs, name)(view="table")


@pytest.mark.parametrize("name", EXPLORED)
def test_the_picture_is_exported_as_it_is_on_screen(name):
    lab = getattr(labs, name)(view="picture")
    shown = [bar["data-bar"] for bar in drawn(lab, "[data-bar]")]
    file = ElementTree.fromstring(content := download(lab, "export:picture"))
    assert [shape.get("data-bar") for shape in file.iter() if shape.get("data-bar")] == shown
    assert status(lab).startswith(file[0].text) and not re.search(rb'\dem"|var\(', content)
    assert file.get("viewBox") == f"0 0 {file.get('width')} {file.get('height')}"  # so it scales


def test_odd_words_stay_text_in_an_exported_picture():
    lab = labs.qkv(tokens=['"><b>', "a&\x01", "それ"])
    assert '"><b>' in ElementTree.fromstring(download(lab, "export:picture")).itertext()


def test_a_preset_glides_but_neither_a_drag_nor_the_first_frame_does():
    assert "ac-gliding" not in markup(lab := labs.qkv())
    use(lab, "preset", "バリュー")
    assert "ac-gliding" in markup(lab)
    use(lab, "W_Q:0:0", 1)
    assert "ac-gliding" not in markup(lab)
    send(lab, "word", value="0")
    assert "ac-gliding" in markup(lab)
