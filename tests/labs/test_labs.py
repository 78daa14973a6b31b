"""Every control of every lab is moved, and the numbers on the board are checked."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from numpy.testing import assert_allclose

from helpers import book, labs
from tests.support.board import (
    MATRIX_LABS,
    cells,
    choose_preset,
    control,
    controls,
    download,
    drag,
    markup,
    open_tab,
    operate,
    panels,
    pick,
    plain,
    presets,
    send,
    slide,
    status,
    table,
    tick,
    use,
)
from tests.support.numbers import assert_right, assert_shows

# The labs that have no matrices, and how many presets each has. GPT-2's has a file of its own.
OTHER_LABS = {
    "training": 4,
    "real_model": 3,
    "sharpness": 3,
    "dimension": 3,
    "shapes": 3,
    "head_count": 2,
    "next_word": 2,
}


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("naive", (0, 12, 0, 3)),
        ("qkv", (1, 84, 0, 3)),
        ("worked", (1, 84, 2, 3)),
        ("heatmap", (1, 76, 0, 3)),
        ("cross", (1, 92, 0, 3)),
        ("heads", (1, 172, 3, 3)),
        ("mask", (1, 84, 1, 3)),
        ("parallel", (1, 84, 0, 2)),
    ],
)
def test_every_slider_switch_and_preset_gives_what_mpmath_does(name, counts):
    """`counts`: the sliders for d_k and for entries, the switches and the presets."""
    lab, rng = getattr(labs, name)(), np.random.default_rng(0)
    first, start, moved = cells(lab), lab.scene, 0
    widths = controls(lab, "[data-control=d_k]")
    for _ in widths:
        use(lab, "d_k", 8)
        assert lab.scene.steps().Q.shape[1] == 8
    labels = {each["aria-label"] for each in controls(lab, "button")}
    for matrix in [key for key in start.matrices if key in labels] or ["X"]:
        for i, j in np.ndindex(lab.scene[matrix].shape):
            tenths = round(lab.scene[matrix][i, j] * 10) + rng.integers(1, 41)
            value = ((tenths + 20) % 41 - 20) / 10  # anywhere from -2 to 2 but where it is
            slide(lab, matrix, i + 1, j + 1, value)
            assert lab.scene[matrix][i, j] == value and "A" in assert_right(lab)
            moved += 1
    boxes = controls(lab, "[type=checkbox]")
    for box in boxes:
        before = cells(lab)
        use(lab, box["data-control"])
        assert cells(lab) != before and "A" in assert_right(lab)
    for preset in presets(lab):
        choose_preset(lab, preset)
        assert lab.scene != start and "A" in assert_right(lab)
    assert (len(widths), moved, len(boxes), len(presets(lab))) == counts
    use(lab, "reset")
    pick(lab, "output:0:0" if name == "heads" else "A:0:0")
    assert cells(lab) == first and lab.scene == start and "のまま" in status(lab)


@pytest.mark.parametrize(("name", "count"), OTHER_LABS.items())
def test_each_preset_changes_the_numbers_and_reset_brings_them_back(name, count):
    lab = getattr(labs, name)()
    seen = [cells(lab)]
    for preset in presets(lab):
        choose_preset(lab, preset)
        assert cells(lab) not in seen and "⚠" not in status(lab)
        assert control(lab, "preset")["value"] == preset
        seen.append(cells(lab))
    send(lab, "reset")
    assert cells(lab) == seen[0] and len(seen) == count + 1


def test_the_sharpness_lab_shows_softmax_and_its_slope():
    lab = labs.sharpness()
    for name, value in {"s1": -1.2, "s2": 0.5, "s3": 0.7, "factor": 3}.items():
        use(lab, name, value)
    exps = np.exp([[-3.6, 1.5, 2.1]])
    A = exps / exps.sum()
    assert_shows(lab, "A", A)
    assert_shows(lab, "slope", A * (1 - A))


def test_the_dimension_lab_is_right_at_every_d_k():
    lab = labs.dimension()
    for seed, d_k in enumerate(sorted({2**n for n in range(11)} | {3 * 2**n for n in range(9)})):
        use(lab, "d_k", seed)  # the slider counts through its stops
        use(lab, "seed", seed)
        vectors = np.random.default_rng(seed).standard_normal((11, 1024))[:, :d_k]
        for key, divisor in (("", 1), ("_scaled", d_k**0.5)):
            S = vectors[:6] @ vectors[6:].T / divisor
            assert_shows(lab, f"S{key}", S)
            assert_shows(lab, f"A{key}", np.exp(S) / np.exp(S).sum(axis=1)[:, None])
    assert d_k == 1024


def test_the_shapes_lab_counts_rows_columns_and_entries():
    lab = labs.shapes()
    for name, value in {
        "n": 5,
        "d_model": 12,
        "d_k": 7,
        "d_v": 9,
    }.items():
        use(lab, f"typed:{name}", value)
    assert table(lab, "inputs").tolist() == [[5, 12, 60], [12, 7, 84], [12, 7, 84], [12, 9, 108]]
    assert table(lab, "results")[:, 2].tolist() == [35, 35, 45, 25, 25, 25, 45]


def test_the_rnn_needs_a_round_for_each_token_and_attention_one():
    lab, rows = labs.parallel(tokens="犬 が 骨 を それ"), []
    for round_ in range(1, 6):
        rows.append((len(table(lab, "H")), len(table(lab, "Z"))))
        assert f"5 語のうち {len(rows)} 語、attention は全部" in status(lab) and assert_right(lab)
        if round_ < 5:
            operate(lab, controls(lab, "[data-action=stage]")[0])
    assert rows == [(n, 5) for n in range(1, 6)]


def test_sharpness_and_shapes_start_from_the_readers_values():
    exps = np.exp([[9, 8, 7, -1]])
    assert_shows(labs.sharpness(scores=[9, 8, 7, -1]), "A", exps / exps.sum())
    assert table(labs.shapes(n=5, d_model=7, d_k=3, d_v=1), "results")[-1].tolist() == [5, 1, 5]
    for call, message in (
        (lambda: labs.sharpness(scores=range(7)), "6 個まで"),
        (lambda: labs.sharpness(scores=[[1], [2]]), "2×1"),
        (lambda: labs.shapes(n=0), "n が 0"),
    ):
        with pytest.raises(ValueError, match=message):
            call()


def test_head_count_refuses_a_misfit_and_stays_usable():
    lab = labs.head_count()
    use(lab, "typed:h", "7")
    assert "等分できません" in status(lab) and table(lab, "sizes")[0, 2] == 8
    use(lab, "h", 4)  # 1, 2, 4, 8, 16
    use(lab, "n", 5)
    assert table(lab, "sizes").tolist() == [[5, 512, 16, 32]]
    assert table(lab, "counts")[0, 3] == 4 * 512**2 and table(lab, "weights")[0, 0] == 400


def test_head_two_reproduces_the_books_given_values():
    lab = labs.heads()
    open_tab(lab, "W_Q2")
    assert_shows(lab, "A2", book.given("A2"))
    assert_shows(lab, "V2", book.given("V2"))


def test_moving_one_lab_leaves_another_alone():
    one, other = labs.worked(), labs.worked()
    slide(one, "W_Q", 1, 2, 0)
    assert "（0.673）" in status(one)
    assert "（0.894）" in status(other) and "（0.894）" in status(labs.worked())


def test_d_k_loses_no_edit_and_new_columns_matter():
    lab = labs.worked()
    use(lab, "d_k", 8)
    assert np.all(lab.scene["W_Q"][:, 2:] != 0) and np.abs(lab.scene["W_K"][:, 2:]).max() < 0.5
    slide(lab, "W_K", 2, 7, 1.5)
    wide = cells(lab)
    use(lab, "d_k", 1)
    assert_right(lab)
    use(lab, "d_k", 8)
    assert cells(lab) == wide


def test_a_reset_draws_once_and_a_drag_is_one_undo():
    lab, frames = labs.worked(), []
    for value in (0.5, 0.2, -2):
        slide(lab, "W_Q", 1, 2, value)
    slide(lab, "W_Q", 2, 1, 3)
    edited = lab.scene
    lab.observe(frames.append, "_frame")
    use(lab, "reset")
    assert len(frames) == 1
    use(lab, "undo")
    assert lab.scene == edited and control(lab, "W_Q:1:0")["value"] == "3.0"
    for _ in range(2):
        assert control(lab, "undo")["aria-disabled"] == "false"
        use(lab, "undo")
    assert "本の値のまま" in status(lab) and control(lab, "undo")["aria-disabled"] == "true"


@pytest.mark.parametrize(
    ("text", "value"),
    [("１。５", 1.5), ("−３", -3), ("ー０．２５", -0.25), (" 40 ", 40), ("1e2", 100)],
)
def test_typed_values_are_kept_exactly(text, value):
    lab = labs.worked()
    use(lab, "typed:W_Q:0:1", text)
    slider = control(lab, "W_Q:0:1")
    assert lab.scene["W_Q"][0, 1] == value and float(slider["min"]) <= value <= float(slider["max"])
    assert_right(lab)


@pytest.mark.parametrize(
    "text", ["", "abc", "1,5", "1²", "①", "nan", "1e999", "1_0", "1.2.3", "99999", '"><b>']
)
def test_unreadable_text_is_refused_in_place(text):
    lab = labs.worked()
    use(lab, "typed:W_Q:0:1", text)
    pick(lab, "W_Q:0:1")  # a click in the box does not clear it
    assert "⚠ W_Q" in status(lab) and lab.scene["W_Q"][0, 1] == 1
    box = control(lab, "typed:W_Q:0:1")
    assert (box["value"], box["aria-invalid"]) == (text, "true")


@pytest.mark.parametrize("text", ["9", "0", "2.5", "二"])
def test_a_typed_d_k_is_never_clamped(text):
    lab = labs.worked()
    use(lab, "typed:d_k", text)
    assert "⚠ d_k" in status(lab) and lab.scene.d_k == 2
    assert control(lab, "typed:d_k")["value"] == text
    use(lab, "typed:d_k", "５")
    assert lab.scene.d_k == 5 and control(lab, "d_k")["value"] == "5"


def test_a_widened_slider_keeps_its_range_while_it_moves():
    lab = labs.worked()
    use(lab, "typed:W_Q:0:1", 40)
    for value in (5, 39):
        use(lab, "W_Q:0:1", value)
        assert control(lab, "W_Q:0:1")["max"] == "40"
    use(lab, "reset")
    assert control(lab, "W_Q:0:1")["max"] == "3"


@pytest.mark.parametrize(
    "event",
    [
        {"kind": "move", "control": "W_Q:0:5", "value": "1"},
        {"kind": "move", "control": "X:7:0", "value": "1"},
        {"kind": "nudge", "control": "W_Q:7", "right": 1, "up": 0},
        {"kind": "open", "value": "W_O:0:0"},
    ],
)
def test_an_event_from_an_outdated_page_changes_nothing(event):
    lab = labs.worked()
    start = lab.scene
    send(lab, **event)
    assert "⚠" in status(lab) and lab.scene == start


def test_an_event_that_no_part_knows_leaves_the_board_as_it_is():
    before = markup(lab := labs.worked())
    send(lab, "play")
    assert markup(lab) == before


@pytest.mark.parametrize("part", ["formula.softmax", "draw.placing.grid"])
def test_a_sum_or_drawing_that_raises_is_answered_and_changes_nothing(monkeypatch, part):
    lab = labs.worked()
    start, shown = lab.scene, cells(lab)
    with monkeypatch.context() as patch:
        patch.setattr(f"helpers.{part}", lambda *_, **__: 1 / 0)
        use(lab, "W_Q:0:1", 0)
    assert lab.get_state("_frame")["_frame"]["answers"] == "test"
    assert "ZeroDivisionError" in status(lab) and (lab.scene, cells(lab)) == (start, shown)
    assert control(lab, "undo")["aria-disabled"] == "true"
    use(lab, "W_Q:0:1", 0)
    assert "「魚」をいちばん見ます（0.673）" in status(lab) and "⚠" not in status(lab)


def test_a_tick_that_raises_does_not_come_again(monkeypatch):
    lab = labs.training()
    use(lab, "play")
    monkeypatch.setattr("helpers.formula.softmax", lambda _: 1 / 0)
    assert tick(lab) and "ZeroDivisionError" in status(lab) and not tick(lab)


def test_arrow_keys_move_a_tip_by_tenths_and_are_one_undo():
    lab = labs.worked()
    for right, up in ((1, 0), (1, 0), (0, -1)):
        send(lab, "nudge", control="W_Q:2", right=right, up=up)
    assert table(lab, "Q")[2].tolist() == [0.2, 1.9]
    use(lab, "undo")
    assert "本の値のまま" in status(lab)


@pytest.mark.parametrize(("name", "result"), [("W_Q", "Q"), ("W_K", "K")])
def test_a_drag_makes_the_smallest_change(name, result):
    lab = labs.qkv()
    x, W = lab.scene["X"][2:], lab.scene[name]
    drag(lab, f"{name}:2", 2, -0.4)
    assert table(lab, result)[2].tolist() == [2, -0.4]
    assert_allclose(lab.scene[name] - W, np.linalg.lstsq(x, [2, -0.4] - x @ W)[0], atol=1e-9)
    assert float(control(lab, f"{name}:0:0")["value"]) == lab.scene[name][0, 0]
    assert_right(lab)


def test_what_cannot_be_dragged_says_so():
    lab = labs.qkv()
    for column in (1, 2):
        slide(lab, "X", 3, column, 0)
    assert 'data-drag="W_Q:2"' not in markup(lab) and "埋め込みが 0" in markup(lab)
    use(lab, "d_k", 3)
    assert "data-drag" not in markup(lab) and "3 成分のうち最初の 2 つ" in markup(lab)


def test_the_stepper_reveals_one_stage_at_a_time():
    def count():
        """Of the results that are out, over all their tabs."""
        found = set()
        for panel in panels(lab):
            send(lab, "panel", value=panel)
            found |= {at for at in cells(lab) if at[0] in panels(lab)}
        return len(found)

    lab, seen = labs.shapes(), []
    for stage in range(8):
        operate(lab, controls(lab, f'[data-action=stage][data-value="{stage}"]')[0])
        seen.append(count())
    assert seen == list(range(16, 38, 3))
    for stage in (0, 1, 2, 1):
        use(lab, f"stage:{stage}")
    assert count() == seen[1]


@pytest.mark.parametrize("way_out", ["stage:7", "reset"])
def test_the_stepper_has_a_way_out(way_out):
    lab = labs.shapes()
    use(lab, "stage:0")
    assert ">?<" in markup(lab)
    use(lab, way_out)
    assert ">?<" not in markup(lab) and cells(lab) == cells(labs.shapes())


@pytest.mark.parametrize("name", MATRIX_LABS)
@pytest.mark.parametrize("tokens", [["<b>"], ["$x$", "$x$", '"><img>']])
def test_odd_tokens_display_as_text(name, tokens):
    lab = getattr(labs, name)(tokens=tokens, X=np.full((len(tokens), 1), -1e-9))
    first = markup(lab)
    assert_right(lab)
    for shown in (first, markup(lab), lab._repr_mimebundle_()[0]["text/html"]):
        assert tokens[-1] in plain(shown) and "<img>" not in shown and "-0.00" not in plain(shown)
        assert shown.count("<b>") <= 1  # the trace's result


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", [*MATRIX_LABS, *OTHER_LABS])
def test_every_lab_exports(name):
    lab, namespace = getattr(labs, name)(), {}
    if name == "parallel":
        operate(lab, controls(lab, "[data-action=stage]")[-1])
    image = download(lab, "export:svg")
    assert download(lab, "export:png") == image  # the page turns it into a PNG
    texts = ElementTree.fromstring(image).itertext()
    in_image = np.array([float(text) for text in texts if re.fullmatch(r"-?\d+\.?\d*", text)])
    exec(download(lab, "export:py"), namespace)
    latex = download(lab, "export:tex").decode()
    for key in {key for key, _, _ in cells(lab)}:
        assert_shows(lab, key, namespace[key])
    for weight in np.ravel(namespace.get("A", [])):
        assert abs(in_image - weight).min() < 0.0051
    for text in cells(lab).values():
        written = re.escape(text.replace("−∞", r"-\infty"))
        assert text == "·" or re.search(rf"{written}\.?0* ", latex)


def test_exports_keep_tokens_as_text():
    lab, namespace = labs.mask(tokens=["$x_1$", "\\end{a}%", "a\nraise"]), {}
    latex = download(lab, "export:tex").decode()
    assert r"\text{\$x\_1\$} & 2.83 & -\infty & -\infty \\" in latex
    assert r"\textbackslash{}end\{a\}\%" in latex
    exec(download(lab, "export:py"), namespace)
    assert namespace["SM"][0, 1] == -np.inf
