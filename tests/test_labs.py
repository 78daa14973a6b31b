"""Every control of every lab is moved, and the numbers on the board are checked."""

import re

import ipywidgets as widgets
import numpy as np
import oracle
import pytest
from board import (
    assert_shows,
    board,
    cells,
    choose_preset,
    control,
    controls,
    drag,
    open_tab,
    plain,
    send,
    slide,
    status,
    table,
)
from numpy.testing import assert_allclose

from helpers import book, labs

MATRIX_LABS = ["naive", "qkv", "worked", "heatmap", "cross", "heads", "mask"]
OTHER_LABS = ["training", "real_model", "sharpness", "dimension", "shapes", "head_count"]


def assert_right(lab):
    scene = lab.scene
    X, keys = scene["X"], {key for key, _, _ in cells(lab)}
    options = {"scale": scene.scale and scene.kind != "naive", "causal": scene.causal}
    if scene.kind == "cross":
        X, options["context"] = scene["Y"], X
    expected = {}
    for head in ("", "2") if scene.kind == "heads" else ("",):
        W = [
            np.eye(X.shape[1]) if scene.kind == "naive" else scene[f"W_{name}{head}"]
            for name in "QKV"
        ]
        results = oracle.attention(X, *W, **options)
        results["QK"] = results["scores"]
        results["SM"] = np.where(np.triu(np.ones_like(results["S"]), 1), -np.inf, results["S"])
        expected |= {name + head: value for name, value in results.items()}
    if scene.kind == "heads":
        expected["Concat"] = np.hstack(
            [expected["Z"] * scene.head_1, expected["Z2"] * scene.head_2]
        )
        expected["output"] = expected["Concat"] @ scene["W_O"]
    assert "A" in keys and "⚠" not in status(lab)
    for key in keys:
        assert_shows(lab, key, expected[key])


@pytest.mark.parametrize("name", MATRIX_LABS)
def test_every_slider_switch_and_preset(name):
    lab, rng = getattr(labs, name)(), np.random.default_rng(0)
    first, start = cells(lab), lab.scene
    for d_k in controls(lab, widgets.IntSlider):
        d_k.value = 8
        assert table(lab, "Q").shape[1] == 8
    tabs = controls(lab, widgets.ToggleButtons)
    for matrix in tabs[0].options if tabs else ["X"]:
        for i, j in np.ndindex(lab.scene[matrix].shape):
            tenths = round(lab.scene[matrix][i, j] * 10) + rng.integers(1, 41)
            value = ((tenths + 20) % 41 - 20) / 10  # anywhere from -2 to 2 but where it is
            slide(lab, matrix, i + 1, j + 1, value)
            assert lab.scene[matrix][i, j] == value
            assert_right(lab)
    for box in controls(lab, widgets.Checkbox):
        before = cells(lab)
        box.value = not box.value
        assert cells(lab) != before
        assert_right(lab)
    for preset in control(lab, "プリセット").options[1:]:
        choose_preset(lab, preset)
        assert lab.scene != start
        assert_right(lab)
    (reset,) = [b for b in controls(lab, widgets.Button) if b.description.endswith("値に戻す")]
    reset.click()
    send(lab, pick="A:0:0")
    assert cells(lab) == first and lab.scene == start and "のまま" in status(lab)


@pytest.mark.parametrize("name", OTHER_LABS)
def test_presets_and_reset_of_the_other_labs(name):
    lab = getattr(labs, name)()
    seen = [cells(lab)]
    for preset in control(lab, "プリセット").options[1:]:
        choose_preset(lab, preset)
        assert cells(lab) not in seen and "⚠" not in status(lab)
        seen.append(cells(lab))
    controls(lab, widgets.Button)[0].click()
    assert cells(lab) == seen[0]


def test_sharpness():
    lab = labs.sharpness()
    for name, value in {"候補 1": -1.2, "候補 2": 0.5, "候補 3": 0.7, "倍率": 3}.items():
        control(lab, name).value = value
    exps = np.exp([[-3.6, 1.5, 2.1]])
    A = exps / exps.sum()
    assert_shows(lab, "A", A)
    assert_shows(lab, "slope", A * (1 - A))


def test_dimension():
    lab = labs.dimension()
    for seed, d_k in enumerate(control(lab, "d_k").options):
        control(lab, "d_k").value, control(lab, "乱数の種").value = d_k, seed
        vectors = np.random.default_rng(seed).standard_normal((11, 1024))[:, :d_k]
        for key, divisor in (("", 1), ("_scaled", d_k**0.5)):
            S = vectors[:6] @ vectors[6:].T / divisor
            assert_shows(lab, f"S{key}", S)
            assert_shows(lab, f"A{key}", np.exp(S) / np.exp(S).sum(axis=1)[:, None])
    assert d_k == 1024


def test_shapes():
    lab = labs.shapes()
    for name, value in {"n": 5, "d_model": 12, "d_k": 7, "d_v": 9}.items():
        control(lab, name).value = value
    assert table(lab, "inputs").tolist() == [[5, 12, 60], [12, 7, 84], [12, 7, 84], [12, 9, 108]]
    assert table(lab, "results")[:, 2].tolist() == [35, 35, 45, 25, 25, 25, 45]
    assert ">12×9</text>" in board(lab).markup


def test_head_count_refuses_a_misfit_and_stays_usable():
    lab = labs.head_count()
    control(lab, "ヘッド数 hの値").value = "7"
    assert "等分できません" in status(lab) and table(lab, "sizes")[0, 2] == 8
    control(lab, "ヘッド数 h").value, control(lab, "トークン数 n").value = 16, 5
    assert table(lab, "sizes").tolist() == [[5, 512, 16, 32]]
    assert table(lab, "counts")[0, 3] == 4 * 512**2 and table(lab, "weights")[0, 0] == 400


def test_head_two_reproduces_the_books_given_values():
    lab = labs.heads()
    open_tab(lab, "W_Q2")
    assert_shows(lab, "A2", book.given("A2"))
    assert_shows(lab, "V2", book.given("V2"))


def test_labs_share_nothing():
    one, other = labs.worked(), labs.worked()
    slide(one, "W_Q", 1, 2, 0)
    assert (
        "魚 0.673" in status(one)
        and "魚 0.894" in status(other)
        and "魚 0.894" in status(labs.worked())
    )


def test_d_k_loses_no_edit_and_new_columns_matter():
    lab = labs.worked()
    d_k = control(lab, "d_k")
    d_k.value = 8
    assert np.all(lab.scene["W_Q"][:, 2:] != 0) and np.abs(lab.scene["W_K"][:, 2:]).max() < 0.5
    slide(lab, "W_K", 2, 7, 1.5)
    wide = cells(lab)
    d_k.value = 1
    assert_right(lab)
    d_k.value = 8
    assert cells(lab) == wide


def test_any_exception_shows_in_the_lab(monkeypatch):
    lab = labs.worked()
    with monkeypatch.context() as patch:
        patch.setattr("helpers.maths.attention.softmax", lambda _: 1 / 0)
        slide(lab, "W_Q", 1, 2, 0)
    assert "ZeroDivisionError" in status(lab) and control(lab, "W_Q 1行2列").value == 1
    slide(lab, "W_Q", 1, 2, 0)
    assert "魚 0.673" in status(lab)


def test_a_reset_draws_once_and_a_drag_is_one_undo():
    lab, frames = labs.worked(), []
    for value in (0.5, 0.2, -2):
        slide(lab, "W_Q", 1, 2, value)
    slide(lab, "W_Q", 2, 1, 3)
    edited = lab.scene
    board(lab).observe(frames.append, "markup")
    control(lab, "本の値に戻す").click()
    assert len(frames) == 1
    undo = control(lab, "元に戻す")
    undo.click()
    assert lab.scene == edited and control(lab, "W_Q 2行1列").value == 3
    send(lab, undo=True)
    undo.click()
    assert "本の値のまま" in status(lab) and undo.disabled


def test_moving_W_V_marks_V_and_Z_but_not_A():
    lab = labs.worked()
    slide(lab, "W_V", 1, 1, 2)
    assert {key for key, _, _ in cells(lab, "ac-changed")} == {"V", "Z"}


@pytest.mark.parametrize(
    ("text", "value"),
    [("１。５", 1.5), ("−３", -3), ("ー０．２５", -0.25), (" 40 ", 40), ("1e2", 100)],
)
def test_typed_values_are_kept_exactly(text, value):
    lab = labs.worked()
    send(lab, cell="W_Q:0:1", text=text)
    slider = control(lab, "W_Q 1行2列")
    assert lab.scene["W_Q"][0, 1] == value and slider.min <= value <= slider.max
    slider.value += 4e-16 * max(1, abs(value))  # the browser's echo of the snapped position
    assert lab.scene["W_Q"][0, 1] == value
    assert_right(lab)


@pytest.mark.parametrize(
    "text", ["", "abc", "1,5", "1²", "①", "nan", "1e999", "1_0", "1.2.3", "99999", '"><b>']
)
def test_unreadable_text_is_refused_in_place(text):
    lab = labs.worked()
    send(lab, cell="W_Q:0:1", text=text)
    send(lab, pick="W_Q:0:1")  # a click to mend it
    assert "⚠ W_Q" in status(lab) and lab.scene["W_Q"][0, 1] == 1
    assert re.search('data-cell="W_Q:0:1" value="[^"<]*" aria-invalid="true"', board(lab).markup)


@pytest.mark.parametrize("text", ["9", "0", "2.5", "二"])
def test_a_typed_d_k_is_never_clamped(text):
    lab = labs.worked()
    control(lab, "d_kの値").value = text
    assert "⚠ d_k" in status(lab) and lab.scene.d_k == 2 and control(lab, "d_kの値").value == text
    control(lab, "d_kの値").value = "５"
    assert lab.scene.d_k == control(lab, "d_k").value == 5


def test_a_wider_range_reaches_the_browser_before_the_value():
    slider = control(labs.worked(), "W_Q 1行2列")
    assert list(slider.get_state(["value", "min", "max"])) == ["max", "min", "value"]


def test_a_late_echo_does_not_edit_the_next_matrix():
    lab = labs.worked(W_K=np.full((4, 2), 0.3))
    start = lab.scene
    open_tab(lab, "W_K")
    open_tab(lab, "W_V")
    control(lab, "W_V 1行1列").value = 0.30000000000000004
    assert lab.scene == start and control(lab, "W_V 1行1列").value == 1


@pytest.mark.parametrize(("name", "result"), [("W_Q", "Q"), ("W_K", "K")])
def test_a_drag_makes_the_smallest_change(name, result):
    lab = labs.worked()
    x, W = lab.scene["X"][2:], lab.scene[name]
    drag(lab, f"{name}:2", 2, -0.4)
    assert table(lab, result)[2].tolist() == [2, -0.4]
    assert_allclose(lab.scene[name] - W, np.linalg.lstsq(x, [2, -0.4] - x @ W)[0], atol=1e-9)
    assert control(lab, f"{name} 1行1列").value == lab.scene[name][0, 0]
    assert_right(lab)


def test_what_cannot_be_dragged_says_so():
    lab = labs.worked()
    choose_preset(lab, "W_Q を 0")
    for column in (1, 2):
        slide(lab, "X", 3, column, 0)
    assert 'data-drag="W_Q:2"' not in board(lab).markup and "埋め込みが 0" in board(lab).markup
    control(lab, "d_k").value = 3
    assert "data-drag" not in board(lab).markup and "3 成分のうち最初の 2 つ" in board(lab).markup


@pytest.mark.parametrize(
    ("name", "counts"), [("worked", [12, 18, 24, 18, 27, 36, 45, 51]), ("shapes", range(16, 38, 3))]
)
def test_the_stepper_reveals_one_stage_at_a_time(name, counts):
    """In 8.6, the 12 cells of X stay in view until V is out."""
    lab = getattr(labs, name)()
    forward, seen = control(lab, "1 段ずつ見る ▶"), []
    for _ in range(8):
        forward.click()
        seen.append(len(cells(lab)))
        assert ("0.894" in board(lab).markup) == (name == "worked" and len(seen) > 6)
    assert seen == list(counts)
    control(lab, "◀ 前へ").click()
    assert len(cells(lab)) == seen[-2]


@pytest.mark.parametrize("name", MATRIX_LABS)
@pytest.mark.parametrize("tokens", [["<b>"], ["$x$", "$x$", '"><img>']])
def test_odd_tokens_display_as_text(name, tokens):
    lab = getattr(labs, name)(tokens=tokens, X=np.full((len(tokens), 1), -1e-9))
    assert_right(lab)
    for markup in (board(lab).markup, lab._repr_mimebundle_()["text/html"]):
        assert tokens[-1] in plain(markup) and "<img" not in markup and "-0.00" not in plain(markup)
        assert markup.count("<b>") <= 1  # the trace's result


def test_widgets_do_not_pile_up():
    lab = labs.worked()
    assert len(controls(lab, widgets.FloatSlider)) == 8

    def exercise():
        for d_k in (8, 1, 5, 2):
            control(lab, "d_k").value = d_k
            for name in ("X", "W_K"):
                slide(lab, name, 1, 1, d_k / 10)
        return len(widgets.widget._instances)

    assert exercise() == exercise() == exercise()
    assert [slider.layout.display for slider in controls(lab, widgets.FloatSlider)] == [
        None
    ] * 8 + ["none"] * 8


@pytest.fixture
def export(monkeypatch):
    def run(lab, kind):
        files = []
        monkeypatch.setattr(board(lab), "download", lambda name, content: files.append(content))
        control(lab, "ファイル ▾").value = True
        control(lab, kind).click()
        return files[0]

    return run


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", MATRIX_LABS + OTHER_LABS)
def test_every_lab_exports(name, export):
    lab, namespace = getattr(labs, name)(), {}
    assert export(lab, "PNG").startswith(b"\x89PNG") and b"<svg" in export(lab, "SVG")
    exec(export(lab, "numpy"), namespace)
    latex = export(lab, "LaTeX").decode()
    for (key, _, _), text in cells(lab).items():
        assert_shows(lab, key, namespace[key])
        assert text == "·" or f"{text} ".replace("−∞", r"-\infty") in latex


def test_exports_keep_tokens_as_text(export):
    lab, namespace = labs.mask(tokens=["$x_1$", "\\end{a}%", "a\nraise"]), {}
    latex = export(lab, "LaTeX").decode()
    assert (
        r"\text{\$x\_1\$} & 2.83 & -\infty & -\infty \\" in latex
        and r"\textbackslash{}end\{a\}\%" in latex
    )
    exec(export(lab, "numpy"), namespace)
    assert namespace["SM"][0, 1] == -np.inf
