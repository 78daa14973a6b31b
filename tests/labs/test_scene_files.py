"""Saving a scene, and opening it in any lab."""

import json
import os
import re
from dataclasses import replace

import numpy as np
import pytest

from helpers import labs
from helpers.classroom.problems import codes, problem
from tests.support import DATA
from tests.support.board import (
    MATRIX_LABS,
    cells,
    choose_preset,
    markup,
    open_drawer,
    open_tab,
    presets,
    send,
    slide,
    status,
    upload,
    use,
)
from tests.support.numbers import assert_right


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
    upload(lab, "scene", (DATA / "scene-v1.json").read_bytes())
    assert lab.scene.tokens == ("犬", "骨", "それ")
    assert (lab.scene.d_k, lab.scene.causal, lab.scene.scale) == (2, True, False)
    assert "「それ」は「骨」をいちばん見ます（0.965）" in status(lab)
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
        (changed(version=3), "新しい版"),
        (changed(version="1"), "version"),
        (changed(d_k=9), "d_k が 9"),
        (changed(causal="no"), "causal"),
        (changed(tokens=["犬"]), "X は 3 行"),
        (changed(tokens=[1, 2, 3]), "文字列"),
        (changed(extra=1), "extra"),
        (changed(matrices={"X": [[1], [2], [float("nan")]]}), "3 行 1 列が nan"),
        (changed(version=2, matrices={"W_Q": [[1]]}), "X がありません"),
        (changed(version=2, matrices={"X": [[1]] * 3, "W": [[1]]}), "行列 W を使うラボ"),
        (changed(matrices={"W_Q": [[1]]}), "合うラボがありません"),
    ],
    ids=range(14),
)
def test_a_damaged_file_names_the_cause_and_the_lab_keeps_its_state(content, cause):
    lab = labs.worked()
    slide(lab, "W_Q", 1, 1, 2)
    before = lab.scene
    upload(lab, "scene", content)
    assert cause in status(lab) and "⚠" in status(lab) and lab.scene == before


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
    saved = getattr(labs, saver)(tokens=list("犬骨肉"), W_Q=np.ones((4, 3)))
    lab = getattr(labs, opener)()
    saved.save(tmp_path / "a.json")
    lab.load(tmp_path / "a.json")
    assert lab.scene == replace(saved.scene, scale=scale, causal=causal) and remark in status(lab)


def test_a_masked_worksheet_does_not_mask_a_lab_without_that_switch():
    lab, code = labs.qkv(), next(codes(1, masked=True))
    open_drawer(lab)
    use(lab, "typed:code", code)
    assert lab.scene == replace(problem(code), scale=False, causal=False)


OWN = {
    "naive": {},
    "mask": {"W_Q": np.arange(15).reshape(5, 3) / 7},
    "cross": {"query_tokens": ["dog"], "Y": [[1, 2, 3, 4, 5]], "W_V": np.ones((5, 3))},
    "heads": {"W_K2": np.full((5, 2), 0.7)},
}


@pytest.mark.parametrize("opener", [*MATRIX_LABS, "training"])
@pytest.mark.parametrize("saver", OWN)
def test_a_scene_opens_in_every_lab_and_loses_nothing_there(saver, opener, tmp_path):
    example = {"tokens": ["犬", "骨", "皿", "それ"], "X": np.cos(np.arange(20)).reshape(4, 5)}
    first, between = getattr(labs, saver)(**example, **OWN[saver]), getattr(labs, opener)()
    first.save(tmp_path / "a.json")
    between.load(tmp_path / "a.json")
    assert between.scene.tokens == first.scene.tokens and "それ" in markup(between)
    assert np.array_equal(between.scene["X"], example["X"]) and assert_right(between)
    had, has = first.scene.matrices.keys(), between.scene.matrices.keys()
    for names, words in (
        (has - had, "ファイルにない (.*?) は"),
        (had - has, "。([^。]*) はここでは"),
    ):
        said = re.search(words, status(between))
        assert set(said[1].split("、") if said else ()) == names
    assert ("乱数から学習し直します" in status(between)) == (opener == "training")
    between.save(tmp_path / "b.json")
    last = getattr(labs, saver)()
    last.load(tmp_path / "b.json")
    if opener == "training":  # which saves the W_Q and W_K that it has on show
        learned = {name: between.scene[name] for name in ("W_Q", "W_K") if name in had}
        assert all(np.array_equal(last.scene[n], learned.get(n, first.scene[n])) for n in had)
    else:
        assert last.scene == first.scene
    assert json.loads((tmp_path / "a.json").read_bytes())["version"] == 2


def test_version_2_still_opens():
    """Saved by the 8.8 lab, which had opened a scene of 8.9."""
    cross, heads = labs.cross(), labs.heads()
    for lab in (cross, heads):
        lab.load(DATA / "scene-v2.json")
        assert lab.scene.tokens == ("犬", "骨", "それ") and "補い" not in status(lab)
    assert cross.scene.query_tokens == ("dog", "it") and cross.scene["Y"][1, 0] == -2
    assert heads.scene["W_O"][0, 0] == 2.5 and not heads.scene.head_2


def test_the_lab_of_8_2_can_change_X_under_matrices_that_it_does_not_use(tmp_path):
    naive, worked = labs.naive(), labs.worked()
    naive.load(DATA / "scene-v1.json")
    upload(naive, "matrix", b"1 2\n3 4")
    naive.save(tmp_path / "a.json")
    saved, old = (json.loads(p.read_bytes()) for p in (tmp_path / "a.json", DATA / "scene-v1.json"))
    assert saved["version"] == 2 and saved["matrices"]["W_K"] == old["matrices"]["W_K"]
    worked.load(tmp_path / "a.json")
    assert "W_Q、W_K、W_V の余る値は捨て" in status(worked) and assert_right(worked)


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
