import re
from itertools import islice

import numpy as np
import oracle
import pytest
from board import (
    control,
    open_drawer,
    plain,
    status,
    use,
)

from helpers import labs
from helpers.classroom.problems import codes, problem
from helpers.cli import main


def write(folder, *options):
    main(["worksheet", "--out", str(folder), *options])
    return [(folder / name).read_text(encoding="utf-8") for name in ("worksheets.html", "key.html")]


def test_a_printed_code_and_a_seed_keep_their_meaning():
    assert next(codes(1)) == "A0RZ-E4FR-MWP9-CTQF"
    scene = problem("A0RZ-E4FR-MWP9-CTQF")
    assert (scene.tokens, scene["X"].tolist(), scene.steps().scores.tolist()) == (
        ("猫", "魚", "それ"),
        [[0, 1, 0, 1], [1, 0, 0, 1], [1, 0, 1, 0]],
        [[4, -2, 4], [0, 0, 3], [2, -1, -1]],
    )


@pytest.mark.parametrize("masked", [False, True])
def test_each_sheet_is_different_small_and_has_one_winner_and_a_right_key(tmp_path, masked):
    sheets, key = write(tmp_path, "--count", "40", "--seed", "2", *["--masked"] * masked)
    printed = re.findall("<code>(.*?)</code>", sheets)
    assert len({problem(code).steps().scores.tobytes() for code in printed}) == 40
    assert not re.search("https?:|<script|<link|src=", sheets + key)
    for code, page in zip(printed, key.split("<section")[1:], strict=True):
        matrices = [problem(code)[name] for name in ("X", "W_Q", "W_K", "W_V")]
        assert set(np.concatenate([matrix.ravel() for matrix in matrices])) <= {-1, 0, 1, 2}
        expected = oracle.attention(*matrices, causal=masked)
        assert expected["A"][2, :2].max() > 0.8 and code in page and ("−∞" in page) == masked
        for name in "AZ":
            assert all(
                "".join(f"{value:z.3f}" for value in row) in plain(page) for row in expected[name]
            )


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
    use(lab, "問題コード", "1234")
    assert "16 文字" in status(lab) and "0.894" in status(lab)
    assert control(lab, "問題コード")["value"] == "1234"  # to be mended
    use(lab, "問題コード", "".join(chr(ord(c) + 0xFEE0) for c in code.lower().replace("0", "o")))
    assert lab.scene == problem(code) == labs.worked(code).scene
    assert "checked" in control(lab, "因果マスク")


def test_any_one_mistyped_character_is_caught():
    for code in islice(codes(4), 3):
        for at, digit in np.ndindex(len(code), 32):
            typo = code[:at] + "0123456789ABCDEFGHJKMNPQRSTVWXYZ"[digit] + code[at + 1 :]
            if typo != code:
                with pytest.raises(ValueError, match="問題コード"):
                    problem(typo)


@pytest.mark.parametrize("name", ["worksheets.html", "key.html"])
def test_each_student_gets_one_a4_page(jupyter, tmp_path, name):
    write(tmp_path, "--count", "5", "--masked")
    page = jupyter.browser.new_page()
    page.goto((tmp_path / name).as_uri())
    pdf = page.pdf(prefer_css_page_size=True)
    assert len(re.findall(rb"/MediaBox \[0 0 59[45][.\d]* 84[12]", pdf)) == 5
