"""A reader's own tokens and matrices."""

import numpy as np
import pandas as pd
import pytest

from helpers import figures, labs, show
from helpers.classroom.problems import codes, problem
from tests.support import DATA, oracle
from tests.support.board import (
    MATRIX_LABS,
    cells,
    control,
    open_drawer,
    open_tab,
    panels,
    pick,
    plain,
    select,
    send,
    slide,
    status,
    text_of,
    upload,
    use,
)
from tests.support.numbers import assert_right, assert_shows


@pytest.mark.parametrize("name", MATRIX_LABS)
def test_the_largest_example_fits_and_sliders_widen(name):
    X = np.random.default_rng(0).normal(size=(12, 8))
    X[11, 7] = -41.25
    lab = getattr(labs, name)(tokens=list("abcdefghijkl"), X=X)
    checked = set()
    for panel in panels(lab):  # so many tokens that the tables take turns
        send(lab, "panel", value=panel)
        checked |= assert_right(lab)
    assert checked >= set(panels(lab)) > {"V" if name == "parallel" else "S", "A"}
    send(lab, "panel", value="A")
    open_tab(lab, "X")
    use(lab, "open:X:8:0")
    use(lab, "open:X:8:4")
    assert float(control(lab, "X:11:7")["min"]) <= -41.25 and np.array_equal(lab.scene["X"], X)
    slide(lab, "X", 12, 8, 30)
    use(lab, "view:picture")
    assert select(lab, ".ac-picture") and "⚠" not in status(lab)
    assert "A" in assert_right(lab)


@pytest.mark.parametrize(
    ("example", "message"),
    [
        ({"X": np.ones((13, 4))}, "13×4.*12 行"),
        ({"X": np.ones((3, 9))}, "3×9.*8 列"),
        ({"W_Q": np.ones((5, 2))}, "W_Q の形が 5×2.*4 行"),
        ({"W_Q": np.ones((4, 2)), "W_K": np.ones((4, 3))}, "W_K の形が 4×3.*2 列"),
        ({"X": [[1e9]]}, "大きすぎ"),
        ({"tokens": ["犬"], "X": np.ones((3, 4))}, "1 個.*3 行"),
        ({"tokens": "猫魚犬"}, "空白で区切って"),
        ({"tokens": "あ " * 13}, "13 個.*12 個まで"),
        ({"W_O": [[1]]}, "W_O はありません"),
    ],
)
def test_what_does_not_fit_is_refused(example, message):
    with pytest.raises(ValueError, match=message):
        labs.worked(**example)


def test_an_upload_replaces_the_open_matrix_and_can_be_undone():
    lab = labs.worked()
    start, dog = lab.scene, (DATA / "inputs/excel-cp932.csv").read_bytes()
    upload(lab, "matrix", b"1 0 0 0\n0 1 0 0\n0 0 1 0")
    assert "W_Q の形が 3×4" in status(lab) and lab.scene == start
    assert "X のタブ" in status(lab)
    upload(lab, "scene", dog)
    assert "「行列を読み込む」を使って" in status(lab)
    upload(lab, "matrix", (DATA / "scene-v1.json").read_bytes())
    assert "「開く」を使って" in status(lab)
    open_tab(lab, "X")
    upload(lab, "matrix", dog)
    assert lab.scene.tokens == ("犬", "骨", "それ") and lab.scene["X"][1, 3] == -1.5
    assert "<b>.txt" in status(lab)
    assert_right(lab)
    upload(lab, "matrix", b"1 2\n3 4")
    assert "W_Q、W_K、W_V の余る値は捨て" in status(lab)
    for _ in range(2):
        use(lab, "undo")
    assert lab.scene == start


@pytest.mark.parametrize("way", ["file", "paste"])
@pytest.mark.parametrize(
    ("text", "replaced", "tokens"),
    [
        ("犬\t1\t0\r\nは\t0\t1\r\n骨\t1\t1\r\nを\t2\t0\r\n", "X", ("犬", "は", "骨", "を")),
        ("1\t0\n0\t1\n1\t1\n2\t0", "W_Q", ("猫", "魚", "それ")),
        ("  [,1] [,2]\n[1,] 1 0\n[2,] 0 1\n[3,] 1 1\n[4,] 2 0", "W_Q", ("猫", "魚", "それ")),
        (",0,1\n0,1,0\n1,0,1\n2,1,1\n3,2,0", "W_Q", ("猫", "魚", "それ")),
    ],
)
def test_named_rows_are_X_and_the_lab_says_what_it_replaced(way, text, replaced, tokens):
    lab = labs.worked()
    open_drawer(lab)
    assert control(lab, "file:matrix")
    if way == "file":
        upload(lab, "matrix", text.encode())
    else:
        assert control(lab, "paste")
        send(lab, "paste", value=text)
    assert lab.scene[replaced].tolist() == [[1, 0], [0, 1], [1, 1], [2, 0]]
    assert lab.scene.tokens == tokens and f"{replaced} を、この 4×2 の行列に" in status(lab)


@pytest.mark.parametrize("way", ["file", "worksheet"])
def test_a_loaded_example_is_marked_against_itself(way):
    lab = labs.worked()
    if way == "file":
        open_tab(lab, "X")
        upload(lab, "matrix", "犬,1,0\n骨,0,1".encode())
    else:
        open_drawer(lab)
        use(lab, "typed:code", next(c for c in codes(1) if problem(c).tokens == lab.scene.tokens))
    assert not cells(lab, "ac-changed")
    slide(lab, "X", 1, 1, 3)
    marked = cells(lab, "ac-changed")
    assert {row for key, row, _ in marked if key in ("Q", "K", "V")} == {0}
    use(lab, "reset")
    assert "本の値のまま" in status(lab) and not cells(lab, "ac-changed")
    use(lab, "undo")
    assert "読み込んだ値から" in status(lab) and cells(lab, "ac-changed") == marked


@pytest.mark.parametrize("name", ["naive", "qkv", "worked", "heatmap", "heads", "mask"])
@pytest.mark.parametrize(("tokens", "followed"), [("犬 骨 肉 皿", "皿"), ("犬 それ 肉 皿", "それ")])
def test_the_headline_follows_the_pronoun_or_the_last_token(name, tokens, followed):
    given, loaded = getattr(labs, name)(tokens=tokens.split(), X=np.eye(4)), getattr(labs, name)()
    open_tab(loaded, "X")
    rows = (f"{token},{at},1,0,0" for at, token in enumerate(tokens.split()))
    upload(loaded, "matrix", "\n".join(rows).encode())
    for lab in (given, loaded):
        assert status(lab).startswith(f"「{followed}」は")
        pick(lab, "X:0:0")
        assert status(lab).startswith(f"「{followed}」は")


def test_many_tokens_keep_their_names_in_the_plane():
    tokens = ["猫", "は", "魚", "を", "見つけた", "それ"]
    lab = labs.qkv(tokens=tokens, X=np.eye(6, 4) + 1)
    for tab, (each, own) in (("W_Q", "kq"), ("W_V", "vz")):
        use(lab, f"open:{tab}:0:0")
        assert {name.text() for name in select(lab, f".ac-plane text.ac-{each}")} == set(tokens)
        assert "それ" in text_of(lab, f".ac-plane text.ac-{own}")


@pytest.mark.parametrize("name", [*MATRIX_LABS, "training"])
def test_tokens_alone_get_small_vectors_that_are_called_arbitrary(name):
    typed, given = getattr(labs, name)(), getattr(labs, name)(tokens="犬 骨 それ")
    start = typed.scene
    if name == "cross":
        open_tab(typed, "X")
    use(typed, "typed:X", " 犬　骨  それ ")
    for lab in (typed, given):
        assert lab.scene.tokens == ("犬", "骨", "それ") and assert_right(lab)
        assert "「犬」「骨」の埋め込みは、意味とは関係のない仮の値" in status(lab)
    X = given.scene["X"]
    assert np.array_equal(typed.scene["X"], X) and np.array_equal(X[2], start["X"][2])
    assert abs(X).max() <= 1 and len({tuple(row) for row in X}) == 3
    use(typed, "undo")
    assert typed.scene == start and "仮の値" not in status(typed)


def test_a_word_keeps_its_vector_and_a_list_of_three_only_renames():
    lab = labs.worked(tokens=["犬", "骨", "それ"])
    assert "「それ」は「骨」をいちばん見ます（0.894）" in status(lab) and "仮の値" in status(lab)
    slide(lab, "X", 1, 1, -2)
    before = lab.scene["X"]
    use(lab, "typed:X", "骨 と 犬 と それ")
    X = lab.scene["X"]
    assert np.array_equal(X[[2, 0, 4]], before) and np.array_equal(X[1], X[3])
    use(lab, "typed:X", "犬骨それ")
    assert "空白で区切って" in status(lab) and control(lab, "typed:X")["value"] == "犬骨それ"
    assert np.array_equal(lab.scene["X"], X)


def test_a_data_frames_index_gives_the_tokens():
    frame = pd.DataFrame([[1.0, 0], [0, 2]], ["犬", "骨"], ["丸い", "白い"])
    assert labs.worked(X=frame).scene.tokens == labs.training(X=frame).scene.tokens == ("犬", "骨")
    assert labs.cross(Y=frame).scene.query_tokens == ("犬", "骨")
    assert labs.naive(X=frame, tokens=["a", "b"]).scene.tokens == ("a", "b")
    assert plain(show("X", frame).html) == "X丸い白い犬10骨02"


def test_a_lab_takes_the_settings_that_it_shows(inputs):
    lab = labs.worked(scale=False, causal=True)
    assert_shows(lab, "A", oracle.attention(*inputs, scale=False, causal=True)["A"])
    assert labs.qkv(d_k=3).scene.d_k == 3 and not labs.mask(causal=False).scene.causal
    assert "checked" in control(labs.next_word(even=True), "even")
    lab = labs.heads(causal=True, head_2=False)
    assert_shows(lab, "A", oracle.attention(*inputs, causal=True)["A"])
    assert "checked" in control(lab, "causal") and not lab.scene.head_2
    with pytest.raises(ValueError, match="causal はありません"):
        labs.qkv(causal=True)
    with pytest.raises(ValueError, match="True か False"):
        labs.worked(scale=0.5)


def test_a_set_is_refused_as_labels_since_it_has_no_order():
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


def test_a_value_just_past_the_limit_is_quoted_whole():
    with pytest.raises(ValueError, match="10000.001 は大きすぎ"):
        labs.naive(X=[[10000.001]])
