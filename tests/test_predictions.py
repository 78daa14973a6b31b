"""The folded answers to "predict, then try" are what the labs really show."""

import re

import nbformat
import pytest
from board import (
    cells,
    choose_preset,
    drag,
    slide,
    status,
    use,
)
from test_notebooks import NOTEBOOKS

from helpers import labs


@pytest.mark.parametrize(
    ("notebook", "name", "action", "headline"),
    [
        ("8_02", "naive", lambda lab: slide(lab, "X", 3, 1, 0), "それ → 魚・それ 0.422"),
        ("8_02", "naive", lambda lab: slide(lab, "X", 2, 2, 3), "それ → 魚 0.665"),
        ("8_03", "qkv", lambda lab: drag(lab, "W_Q:2", 2, 0), "それ → 猫 0.867"),
        (
            "8_03",
            "qkv",
            lambda lab: use(lab, "d_k", 1),
            "それ → 猫・魚・それ 0.333",
        ),
        ("8_06", "worked", lambda lab: slide(lab, "W_Q", 1, 2, 0), "それ → 魚 0.673"),
        ("8_06", "worked", lambda lab: slide(lab, "W_Q", 1, 2, -1), "それ → 猫・魚・それ 0.333"),
        ("8_06", "worked", lambda lab: choose_preset(lab, "√d_k"), "それ → 魚 0.965"),
    ],
)
def test_quoted_weights(notebook, name, action, headline):
    lab = getattr(labs, name)()
    action(lab)
    assert status(lab).startswith(headline)
    saved = nbformat.read(next(NOTEBOOKS.glob(f"{notebook}*.ipynb")), 4)
    prose = "".join(cell.source for cell in saved.cells if cell.cell_type == "markdown")
    answers = re.findall("<summary>答え</summary>(.*?)</details>", prose, re.S)
    assert any(headline[-5:] in answer for answer in answers)


def changed_rows(lab, key):
    return {i for name, i, _ in cells(lab, "ac-changed") if name == key}


def test_the_other_answers():
    lab = labs.sharpness()
    for factor, passes in ((4.6, False), (4.7, True)):
        use(lab, "倍率", factor)
        assert (float(cells(lab)["A", 0, 0]) > 0.99) == passes

    lab = labs.worked()
    slide(lab, "W_Q", 3, 2, 3)
    assert changed_rows(lab, "A") == {0}

    lab = labs.heatmap()
    for column in (1, 2):
        slide(lab, "W_K", 4, column, 3)
    assert all(float(cells(lab)["A", i, 1]) > 0.9 for i in range(3))

    lab = labs.cross()
    slide(lab, "Y", 2, 3, 2)
    assert (
        status(lab).startswith("it → 猫")
        and changed_rows(lab, "Z") == {1}
        and not changed_rows(lab, "K")
    )

    lab = labs.heads()
    choose_preset(lab, "ヘッド 2 を止める")
    assert {
        j for (key, _, j), text in cells(lab).items() if key == "output" and float(text) == 0
    } == {2, 3}

    lab = labs.mask()
    choose_preset(lab, "最後のトークン")
    assert changed_rows(lab, "A") == changed_rows(lab, "Z") == {2}
    choose_preset(lab, "同じ変更で")
    assert all(float(cells(lab)["A", i, 2]) > 0.8 for i in range(2))
