"""Notes, marks and highlights follow from the state."""

import pytest

from helpers import labs
from tests.support.board import (
    cells,
    choose_preset,
    control,
    download,
    markup,
    panels,
    pick,
    select,
    show_tables,
    slide,
    status,
    text_of,
    use,
)


def test_rows_are_compared_by_token_not_by_position():
    lab = labs.cross()
    choose_preset(lab, "Y を 1 トークン")
    assert cells(lab, "ac-changed") == {}
    slide(lab, "Y", 1, 3, 2)
    assert {key for key, _, _ in cells(lab, "ac-changed")} == {"Y", "Q", "QK", "S", "A", "Z"}
    choose_preset(lab, "Y を X と同じ")
    assert {i for key, i, _ in cells(lab, "ac-changed") if key == "A"} == {0, 1, 2}


def test_a_presets_note_lasts_as_long_as_its_state():
    lab = labs.worked()
    choose_preset(lab, "クエリを 0")
    use(lab, "open:W_K:0:0")
    assert "何も探さないと" in status(lab)
    slide(lab, "W_Q", 1, 1, 1)
    assert "何も探さないと" not in status(lab)
    use(lab, "undo")
    assert "何も探さないと" in status(lab)


def test_the_tab_of_a_table_carries_its_marks():
    lab = labs.worked(view="tables")
    slide(lab, "W_V", 1, 1, 2)
    pick(lab, "Q:0:0")
    tabs = {key: f"open:{key}:0:0" for key in ("X", "W_Q", "W_K", "W_V")}
    tabs |= {key: f"panel:{key}" for key in "QKVAZ"}
    for mark, marked in (("ac-changed", ["W_V", "V", "Z"]), ("ac-source", ["X", "W_Q"])):
        assert [tab for tab in tabs if mark in control(lab, tabs[tab])["class"]] == marked


def test_the_lab_that_never_divides_shows_its_scores_once():
    assert panels(labs.qkv()) == ["Q", "K", "V", "S", "A", "Z"]


@pytest.mark.parametrize(
    ("picks", "shown"),
    [
        (["output:2:2"], "Q2"),  # made by head 2 alone
        (["A2:0:0", "output:2:0"], "Q2"),  # made by both
        (["A:0:0", "output:2:0"], "Q"),
        (["Concat:0:3"], "Q2"),
        (["Concat:0:3", "Concat:0:1"], "Q"),
        (["A2:0:0", "X:0:0", "W_O:0:0"], "Q2"),
    ],
)
def test_the_early_tables_are_those_of_the_head_behind_the_pick(picks, shown):
    lab = labs.heads()
    for cell in picks:
        pick(lab, cell)
    assert {"Q", "Q2"} & set(panels(lab)) == {shown}


def test_a_head_that_is_off_looks_off():
    lab = labs.heads()
    use(lab, "head_2")
    assert ">ヘッド 2（オフ）<" in markup(lab)
    off = [grid.attributes["aria-label"] for grid in select(show_tables(lab), "table.ac-off")]
    assert sorted(off) == [f"ヘッド 2 の {name}（オフ）" for name in "AVZ"]


def test_the_text_to_copy_follows_the_sliders():
    lab = labs.worked()
    assert b"0.894" in download(lab, "export:tex")
    use(lab, "W_Q:0:1", 0)
    text = text_of(lab, ".ac-copy textarea")
    assert "0.673" in text and "0.894" not in text
