"""A reader's own tokens and matrices, and scene files."""

import json
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from board import (
    cells,
    choose_preset,
    control,
    markup,
    open_drawer,
    open_tab,
    panels,
    pick,
    presets,
    send,
    slide,
    status,
    upload,
    use,
)
from test_labs import MATRIX_LABS, assert_right

from helpers import labs
from helpers.classroom.problems import codes, problem

DATA = Path(__file__).parent / "data"


@pytest.mark.parametrize("name", MATRIX_LABS)
def test_the_largest_example_fits_and_sliders_widen(name):
    X = np.random.default_rng(0).normal(size=(12, 8))
    X[11, 7] = -41.25
    lab = getattr(labs, name)(tokens=list("abcdefghijkl"), X=X)
    checked = set()
    for panel in panels(lab):  # so many tokens that the tables take turns
        send(lab, "panel", value=panel)
        checked |= assert_right(lab)
    assert checked == set(panels(lab)) - {"arrows", "average", "lines"} > {"S", "A"}
    send(lab, "panel", value="A")
    open_tab(lab, "X")
    use(lab, "9-12行")
    use(lab, "5-8列")
    assert float(control(lab, "X 12行8列")["min"]) <= -41.25 and np.array_equal(lab.scene["X"], X)
    slide(lab, "X", 12, 8, 30)
    assert "A" in assert_right(lab)


@pytest.mark.parametrize(
    ("example", "message"),
    [
        ({"X": np.ones((13, 4))}, "13×4.*12 行"),
        ({"X": np.ones((3, 9))}, "3×9.*8 列"),
        ({"W_Q": np.ones((5, 2))}, "W_Q の形が 5×2.*4 行"),
        ({"W_Q": np.ones((4, 2)), "W_K": np.ones((4, 3))}, "W_K の形が 4×3.*2 列"),
        ({"X": [[1e9]]}, "大きすぎ"),
        ({"tokens": ["犬"]}, "1 個.*3 個必要"),
        ({"tokens": "猫魚犬"}, "リストが必要"),
        ({"W_O": [[1]]}, "W_O はありません"),
    ],
)
def test_what_does_not_fit_is_refused(example, message):
    with pytest.raises(ValueError, match=message):
        labs.worked(**example)


def test_an_upload_replaces_the_open_matrix_and_can_be_undone():
    lab = labs.worked()
    start, dog = lab.scene, (DATA / "inputs/excel-cp932.csv").read_bytes()
    upload(lab, "行列を読み込む", dog)
    assert "W_Q の形が 3×4" in status(lab) and lab.scene == start
    assert "X のタブ" in status(lab)
    upload(lab, "開く", dog)
    assert "「行列を読み込む」を使って" in status(lab)
    upload(lab, "行列を読み込む", (DATA / "scene-v1.json").read_bytes())
    assert "「開く」を使って" in status(lab)
    open_tab(lab, "X")
    upload(lab, "行列を読み込む", dog)
    assert (
        lab.scene.tokens == ("犬", "骨", "それ")
        and lab.scene["X"][1, 3] == -1.5
        and "<b>.txt" in status(lab)
    )
    assert_right(lab)
    upload(lab, "行列を読み込む", b"1 2\n3 4")
    assert "W_Q、W_K、W_V の余る値は捨て" in status(lab)
    for _ in range(2):
        use(lab, "元に戻す")
    assert lab.scene == start


@pytest.mark.parametrize("name", MATRIX_LABS)
def test_a_scene_comes_back_whole(name, tmp_path):
    lab, other, path = getattr(labs, name)(), getattr(labs, name)(), tmp_path / "場面 1.json"
    choose_preset(lab, presets(lab)[1])
    send(lab, "type", control="X:0:0", value="0.1234567890123")
    lab.save(path)
    other.load(path)
    assert other.scene == lab.scene and cells(other) == cells(lab)


def test_version_1_still_opens():
    lab = labs.worked()
    upload(lab, "開く", (DATA / "scene-v1.json").read_bytes())
    assert (lab.scene.tokens, lab.scene.d_k, lab.scene.causal, lab.scene.scale) == (
        ("犬", "骨", "それ"),
        2,
        True,
        False,
    )
    assert "それ → 骨 0.965" in status(lab)
    use(lab, "d_k", 8)
    assert lab.scene["W_K"][1, 6] == 1.5  # an edit beyond d_k was saved too


def test_saving_never_replaces_silently_or_leaves_half_a_file(tmp_path, monkeypatch):
    lab, path = labs.worked(), tmp_path / "a.json"
    path.write_bytes(b"precious")
    with pytest.raises(ValueError, match="すでにあります"):
        lab.save(path)

    def full(*_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(ValueError, match="No space"):
        patch.setattr(os, "fsync", full)
        lab.save(path, overwrite=True)
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == b"precious"
    monkeypatch.setattr(os, "link", full)  # a disk without hard links
    with pytest.raises(ValueError, match="すでにあります"):
        lab.save(path)
    lab.save(tmp_path / "b.json")
    lab.save(path, overwrite=True)
    assert path.read_bytes() == (tmp_path / "b.json").read_bytes()


def changed(**fields):
    return json.dumps(json.loads((DATA / "scene-v1.json").read_bytes()) | fields).encode()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (changed()[:200], "JSON が壊れて"),
        (b"[]", "ラボで保存したファイルではありません"),
        (b"[" * 100_000, "入れ子"),
        (changed(version=2), "新しい版"),
        (changed(version="1"), "version"),
        (changed(d_k=9), "d_k が 9"),
        (changed(causal="no"), "causal"),
        (changed(tokens=["犬"]), "3 個必要"),
        (changed(tokens=[1, 2, 3]), "文字列"),
        (changed(extra=1), "extra"),
        (changed(matrices={"X": [[1], [2], [float("nan")]]}), "3 行 1 列が nan"),
        (changed(matrices={"X": [[1], [2], [3]]}), "8.2 のラボ"),
        (changed(matrices={"W_Q": [[1]]}), "合うラボがありません"),
    ],
    ids=range(13),
)
def test_a_damaged_file_names_the_cause_and_the_lab_keeps_its_state(content, cause):
    lab = labs.worked()
    slide(lab, "W_Q", 1, 1, 2)
    before = lab.scene
    upload(lab, "開く", content)
    assert cause in status(lab) and "⚠" in status(lab) and lab.scene == before


@pytest.mark.parametrize("way", ["file", "worksheet"])
def test_a_loaded_example_is_marked_against_itself(way):
    lab = labs.worked()
    if way == "file":
        open_tab(lab, "X")
        upload(lab, "行列を読み込む", "犬,1,0\n骨,0,1".encode())
    else:
        open_drawer(lab)
        use(lab, "問題コード", next(c for c in codes(1) if problem(c).tokens == lab.scene.tokens))
    assert not cells(lab, "ac-changed")
    slide(lab, "X", 1, 1, 3)
    marked = cells(lab, "ac-changed")
    assert {row for key, row, _ in marked if key in ("Q", "K", "V")} == {0}
    use(lab, "本の値に戻す")
    assert "本の値のまま" in status(lab) and not cells(lab, "ac-changed")
    use(lab, "元に戻す")
    assert "読み込んだ値から" in status(lab) and cells(lab, "ac-changed") == marked


@pytest.mark.parametrize(
    ("saver", "opener", "scale", "causal", "remark"),
    [
        ("mask", "qkv", False, False, "「因果マスク」はオフのままです"),
        ("mask", "heatmap", True, False, "「因果マスク」はオフのままです"),
        ("qkv", "heatmap", True, False, "「√d_k で割る」はオンのままです"),
        ("mask", "worked", True, True, "「因果マスク」はオンになりました"),
        ("worked", "mask", True, False, "「因果マスク」はオフになりました"),
    ],
)
def test_a_lab_takes_only_the_switches_that_it_shows(
    saver, opener, scale, causal, remark, tmp_path
):
    saved, lab = (
        getattr(labs, saver)(tokens=list("犬骨肉"), W_Q=np.ones((4, 3))),
        getattr(labs, opener)(),
    )
    saved.save(tmp_path / "a.json")
    lab.load(tmp_path / "a.json")
    assert lab.scene == replace(saved.scene, scale=scale, causal=causal) and remark in status(lab)


def test_a_masked_worksheet_does_not_mask_a_lab_without_that_switch():
    lab, code = labs.qkv(), next(codes(1, masked=True))
    open_drawer(lab)
    use(lab, "問題コード", code)
    assert lab.scene == replace(problem(code), scale=False, causal=False)


def test_load_refuses_another_kind_of_scene():
    lab = labs.naive()
    with pytest.raises(ValueError, match="別の種類のラボ"):
        lab.load(DATA / "scene-v1.json")
    assert "本の値のまま" in status(lab)


@pytest.mark.parametrize("name", ["naive", "qkv", "worked", "heatmap", "heads", "mask"])
@pytest.mark.parametrize(("tokens", "followed"), [("犬 骨 肉 皿", "皿"), ("犬 それ 肉 皿", "それ")])
def test_the_headline_follows_the_pronoun_or_the_last_token(name, tokens, followed):
    given, loaded = getattr(labs, name)(tokens=tokens.split(), X=np.eye(4)), getattr(labs, name)()
    open_tab(loaded, "X")
    rows = (f"{token},{at},1,0,0" for at, token in enumerate(tokens.split()))
    upload(loaded, "行列を読み込む", "\n".join(rows).encode())
    for lab in (given, loaded):
        assert f"{followed} →" in status(lab)
        pick(lab, "X:0:0")
        assert f"{followed} →" in status(lab)


def test_many_tokens_keep_their_names_and_rows_of_W_have_some():
    tokens = ["猫", "は", "魚", "を", "見つけた", "それ"]
    lab = labs.worked(tokens=tokens, X=np.eye(6, 4) + 1)
    for panel, letters in (("矢印", "qk"), ("平均", "vz")):
        use(lab, panel)
        assert all(f">{a} {token}</text>" in markup(lab) for a in letters for token in tokens)
    assert ">成分 4<" in markup(lab)
