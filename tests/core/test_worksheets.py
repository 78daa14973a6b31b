"""The worksheet command, and the codes printed on its sheets."""

import csv
import errno
import hashlib
import os
import re
from itertools import islice

import numpy as np
import pytest
from bs4 import BeautifulSoup

from helpers import labs
from helpers.classroom.problems import codes, problem
from helpers.cli import main
from tests.support import oracle
from tests.support.board import control, open_drawer, plain, status, use


def write(folder, *options):
    main(["worksheet", "--out", str(folder), *options])
    return [(folder / name).read_text(encoding="utf-8") for name in ("worksheets.html", "key.html")]


def test_a_printed_code_and_a_seed_keep_their_meaning():
    assert next(codes(1)) == "A0RZ-E4FR-MWP9-CTQF"
    scene = problem("A0RZ-E4FR-MWP9-CTQF")
    assert scene.tokens == ("猫", "魚", "それ")
    assert scene["X"].tolist() == [[0, 1, 0, 1], [1, 0, 0, 1], [1, 0, 1, 0]]
    assert scene.steps().scores.tolist() == [[4, -2, 4], [0, 0, 3], [2, -1, -1]]


@pytest.mark.parametrize("masked", [False, True])
def test_each_sheet_is_different_small_and_has_one_winner_and_a_right_key(tmp_path, masked):
    sheets, key = write(tmp_path, "--count", "40", "--seed", "2", *["--masked"] * masked)
    printed = printed_codes(sheets)
    assert len({problem(code).steps().scores.tobytes() for code in printed}) == 40
    assert not re.search("https?:|<script|<link|src=", sheets + key)
    for code, page in zip(printed, key.split("<section")[1:], strict=True):
        matrices = [problem(code)[name] for name in ("X", "W_Q", "W_K", "W_V")]
        assert set(np.concatenate([matrix.ravel() for matrix in matrices])) <= {-1, 0, 1, 2}
        expected = oracle.attention(*matrices, causal=masked)
        assert expected["A"][2, :2].max() > 0.8 and code in page and ("−∞" in page) == masked
        for name in "AZ":
            rows = ["".join(f"{value:z.3f}" for value in row) for row in expected[name]]
            assert all(row in plain(page) for row in rows)


def printed_codes(html):
    return re.findall("<code>(.*?)</code>", html)


def test_a_seed_gives_the_problems_of_the_first_release(tmp_path):
    sheets, _ = write(tmp_path, "--count", "40", "--seed", "1")
    digest = hashlib.sha256(" ".join(printed_codes(sheets)).encode()).hexdigest()
    assert digest[:16] == "0d9010ea7bd20c57"


@pytest.mark.parametrize("balanced", [False, True])
def test_balanced_sheets_have_no_repeated_or_flat_rows(tmp_path, balanced):
    sheets, _ = write(tmp_path, "--count", "120", "--seed", "1", *["--balanced"] * balanced)
    steps = [problem(code).steps() for code in printed_codes(sheets)]
    free = [
        any(len(np.unique(sheet.Q, axis=0)) < 3 for sheet in steps),
        any(len(np.unique(sheet.A.round(9), axis=0)) < 3 for sheet in steps),
        any(np.ptp(sheet.A, axis=1).min() < 1e-9 for sheet in steps),
        any(np.ptp(sheet.Z, axis=0).min() < 1e-9 for sheet in steps),
    ]
    assert len(steps) == 120 and free == [not balanced] * 4


def test_the_mask_leaves_no_half_and_half_on_a_balanced_sheet(tmp_path):
    sheets, _ = write(tmp_path, "--count", "30", "--balanced", "--masked")
    assert 0.5 not in [problem(code).steps().A[1, 0] for code in printed_codes(sheets)]


def test_graded_sheets_keep_their_code_for_the_key(tmp_path):
    sheets, key = write(tmp_path / "practice", "--count", "3")
    graded, same_key = write(tmp_path / "graded", "--count", "3", "--no-code")
    assert same_key == key and len(printed_codes(key)) == 3
    assert graded == re.sub("<p>問題コード.*?</p>", "", sheets) != sheets


@pytest.mark.parametrize("masked", [False, True])
def test_the_short_key_has_one_right_line_for_each_student(tmp_path, masked):
    sheets, _ = write(tmp_path, "--count", "50", *["--masked"] * masked)
    saved = (tmp_path / "marking.csv").read_bytes()
    assert saved.startswith(b"\xef\xbb\xbf") and saved.count(b"\r\n") == 51
    header, *lines = csv.reader(saved.decode("utf-8-sig").splitlines())
    page = BeautifulSoup((tmp_path / "marking.html").read_bytes(), "html.parser")
    assert [[cell.text for cell in row] for row in page.select("tbody tr")] == lines
    assert [line[:2] for line in lines] == [
        [str(number), code] for number, code in enumerate(printed_codes(sheets), 1)
    ]
    for line in lines:
        scene, named = problem(line[1]), dict(zip(header, line, strict=True))
        matrices = [scene[name] for name in ("X", "W_Q", "W_K", "W_V")]
        right = oracle.attention(*matrices, causal=masked)
        assert named["それ →"] == scene.tokens[right["A"][2].argmax()]
        for name in "AZ":
            for (i, j), value in np.ndenumerate(right[name]):
                shown = float(named[f"{name} {i + 1}行{j + 1}列"])
                assert shown == pytest.approx(value, abs=5.1e-4)


def test_the_same_seed_repeats_and_other_files_are_never_replaced(tmp_path):
    first = write(tmp_path, "--count", "2")
    assert write(tmp_path, "--count", "2") == first
    with pytest.raises(SystemExit, match="上書きはしない"):
        write(tmp_path, "--count", "2", "--seed", "5")
    assert write(tmp_path, "--count", "2") == first
    with pytest.raises(SystemExit, match="1 から 500"):
        write(tmp_path / "none", "--count", "0")


def test_a_code_opens_in_a_lab_however_it_is_typed():
    code, lab = next(codes(3, masked=True)), labs.worked()
    open_drawer(lab)
    use(lab, "typed:code", "1234")
    assert "16 文字" in status(lab) and "0.894" in status(lab)
    assert control(lab, "typed:code")["value"] == "1234"  # it stays, so that it can be corrected
    use(lab, "typed:code", "".join(chr(ord(c) + 0xFEE0) for c in code.lower().replace("0", "o")))
    assert lab.scene == problem(code) == labs.worked(code).scene
    assert "checked" in control(lab, "causal")


def test_any_one_mistyped_character_is_caught():
    for code in islice(codes(4), 3):
        for at, digit in np.ndindex(len(code), 32):
            typo = code[:at] + "0123456789ABCDEFGHJKMNPQRSTVWXYZ"[digit] + code[at + 1 :]
            if typo != code:
                with pytest.raises(ValueError, match="問題コード"):
                    problem(typo)


def test_a_long_run_shows_progress_and_clears_what_a_killed_one_left(tmp_path, capsys):
    (tmp_path / ".0123456789ab.part").touch()
    (tmp_path / ".mine.part").touch()
    write(tmp_path, "--count", "60")
    assert "解答 30 / 60" in capsys.readouterr().out
    assert [path.name for path in tmp_path.glob(".*")] == [".mine.part"]


def test_a_failed_write_names_the_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(SystemExit, match="worksheets.html を読み書きできません（No space"):
        main(["worksheet", "--count", "1", "--out", str(tmp_path)])
    assert list(tmp_path.iterdir()) == []
