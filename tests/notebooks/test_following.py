"""`helpers.follow`: the tables below a lab are computed by their own cells, from its numbers."""

import re

import numpy as np
import pytest

from helpers import labs
from tests.support.board import (
    choose_preset,
    control,
    parse,
    pick,
    plain,
    presets,
    send,
    slide,
    status,
    text_of,
    use,
    wait,
)
from tests.support.kernel import DIMMED, kernel
from tests.support.lesson import notebook, run_all
from tests.support.sliders import tables_in

SET_UP = (
    "import numpy as np, helpers\nfrom helpers import book, check, figures, labs, show, working"
)
TYPED = 'tokens = ["猫", "魚", "それ"]\nX = np.array([[1, 0, 1, 0], [0, 1, 0, 1], [1, 1, 0, 0]])'
MATRICES = 'W_Q, W_K, W_V = map(book.given, ["W_Q", "W_K", "W_V"])'
QUERIES = 'Q = X @ W_Q\nworking("q", X, W_Q) + check("8.6 Q", Q)'


def started(book):
    for source in (SET_UP, "helpers.follow(labs.worked())"):
        book.run(source)
    for name, source in {"X": TYPED, "W": MATRICES, "Q": QUERIES}.items():
        book.run(source, name)
    return book


@pytest.fixture
def book():
    with kernel() as book:
        yield started(book)


def numbers(html):
    """Those of the last table."""
    return [[float(text) for text in row] for row in list(tables_in(html).values())[-1]]


def dock(lab):
    return parse(lab.get_state("_frame")["_frame"]["dock"])


@pytest.mark.parametrize("section", [2, 3, 5, 6, 7, 8, 9, 10])
def test_every_table_of_a_lesson_is_what_its_cells_give_for_the_labs_numbers(section):
    cells = [cell for cell in notebook(section) if cell.cell_type == "code"]
    last = max(at for at, cell in enumerate(cells) if "data-follows" in str(cell.outputs))
    with kernel() as book:
        for cell in cells[: last + 1]:
            book.run(cell.source, cell.id)
        send(book.lab, "type", control="X", value="犬 それ 骨 を")
        if "W_Q" in book.lab.scene.matrices:
            use(book.lab, "d_k", 3)
            slide(book.lab, "W_K", 1, 2, 0.4)
        scene, page = book.lab.scene, book.page()
    edits = {name: f"{name} = np.array({scene[name].tolist()})" for name in scene.matrices}
    edits["X"] += f"; tokens = {list(scene.tokens)}"
    second = "; ".join(edits.get(name, "pass") for name in ("W_Q2", "W_K2", "W_V2"))
    _, results = run_all(
        section,
        edits,
        lambda code: code.replace("= book.second_head()", f"= book.second_head(); {second}"),
    )
    compared = 0
    for cell, result in zip(cells[2 : last + 1], results[2:], strict=False):
        if page[cell.id] == DIMMED:
            assert "slow" in cell.metadata.tags
        elif hasattr(result, "html"):
            assert plain(page[cell.id]) == plain(result.html) and "✗" not in page[cell.id]
            compared += "data-follows" in book.saved[cell.id]
        elif hasattr(result, "alt"):
            assert re.search('alt="(.*?)"', result._repr_html_())[1] in page[cell.id]
    assert compared >= 3


def train(lab):
    pick(lab, "A:2:0")
    use(lab, "learn")
    wait(lab)


@pytest.mark.parametrize(
    "change",
    [
        lambda lab: send(lab, "nudge", control="W_Q:2", right=1, up=1),
        lambda lab: send(lab, "problem", value="plain"),
        lambda lab: choose_preset(lab, presets(lab)[0]),
        lambda lab: send(lab, "paste", value="犬 1 0 2 0\n骨 0 3 0 1"),
        train,
    ],
)
def test_any_change_is_followed_and_one_press_returns_to_the_book(book, change):
    assert "本と同じ値" in dock(book.lab).text() and book.page() == book.saved
    change(book.lab)
    assert np.allclose(numbers(book.page()["Q"]), book.lab.scene.steps().Q, atol=5e-4)
    assert "✎" in book.page()["Q"] and dock(book.lab).css("[data-action=book]")
    send(book.lab, "book")
    assert book.page() == book.saved


def test_changed_numbers_are_marked_and_the_moved_entry_is_lit(book):
    slide(book.lab, "W_Q", 1, 2, -0.5)
    output = parse(book.page()["Q"])
    assert [cell.text() for cell in output.css(".ac-changed")] == ["-0.5", "0.5"]
    assert [term.text() for term in output.css(".ac-lit")] == ["(-0.5)"] * 3
    book.run('working("s", X, X.T)', "S")
    slide(book.lab, "X", 1, 3, 2)  # three times on the left, and three times in the transpose
    assert [term.text() for term in parse(book.page()["S"]).css(".ac-lit")] == ["2"] * 6


def test_an_edited_formula_is_driven_from_then_on_and_a_wrong_one_is_marked(book):
    book.run("S = Q @ (X @ W_K).T / np.sqrt(2)", "S")
    book.run('check("8.6 S", S)', "table")
    book.run("S = Q @ (X @ W_K).T / 2", "S")
    assert numbers(book.page()["table"])[2] == [0, 2, 0]
    slide(book.lab, "W_Q", 1, 2, 2)
    assert numbers(book.page()["table"])[2] == [0, 3, 0] and "✗" in book.page()["table"]


def test_a_replay_changes_no_variable_and_writes_no_file(book, tmp_path, capsys):
    path = tmp_path / "Q.csv"
    book.run("X = 2 * X\nrows = []\nrng = np.random.default_rng(0)")
    book.run(f"X[0, 0] += 1\nrows.append(X[0])\nnp.savetxt({str(path)!r}, X)\nprint(X)")
    book.run('show("rows", [*rows, X[1] + rng.integers(9)])', "table")
    before = (
        repr([book.variables[name] for name in ("X", "rows")]),
        book.variables["rng"].bit_generator.state,
    )
    path.unlink()
    capsys.readouterr()
    for value in (2, 3):
        slide(book.lab, "X", 1, 1, value)
        assert numbers(book.page()["table"]) == [
            [2 * value + 1, 0, 2, 0],
            numbers(book.saved["table"])[1],
        ]
    assert before == (
        repr([book.variables[name] for name in ("X", "rows")]),
        book.variables["rng"].bit_generator.state,
    )
    assert not path.exists() and capsys.readouterr().out == ""


def test_a_figure_waits_for_a_rest_and_a_slow_cell_is_dimmed_while_the_values_differ(book):
    book.run('figures.heatmaps({"A": helpers.softmax(Q @ Q.T)}, tokens)', "figure")
    book.run('import time\ntime.sleep(0.6)\nslow = Q + 1\nshow("slow", slow)', "slow")
    book.run('show("after", slow)', "after")
    slide(book.lab, "W_Q", 1, 2, -3)
    assert book.page(rested=False)["figure"] == DIMMED
    page = book.page()
    assert "<img" in page["figure"] and page["figure"] not in book.saved["figure"]
    assert page["slow"] == page["after"] == DIMMED
    use(book.lab, "undo")
    assert book.page() == book.saved


def test_an_error_shows_in_place_and_the_next_move_recovers(book):
    book.run("inverse = np.linalg.inv(W_Q[1:3])")
    book.run('show("<b>", inverse)', "table")
    slide(book.lab, "W_Q", 3, 1, 0)
    assert "LinAlgError" in book.page()["table"] and "np.linalg.inv(" in book.page()["table"]
    slide(book.lab, "W_Q", 3, 1, 1)
    assert numbers(book.page()["table"]) == [[0, 1], [1, 0]] and "<b>" not in book.page()["table"]


def test_typed_numbers_set_the_lab_and_an_unchanged_cell_leaves_its_sliders(book):
    slide(book.lab, "W_Q", 1, 2, 0)
    book.run(typed := TYPED.replace("[1, 1, 0, 0]", "[1, 1, 3, 0]"), "X")
    assert book.lab.scene["X"][2, 2] == 3 and numbers(book.page()["Q"])[2] == [6, 1]
    slide(book.lab, "X", 3, 3, 1)
    for name, source in {"X": typed, "W": MATRICES}.items():
        book.run(source, name)
    assert numbers(book.page()["Q"])[2] == [2, 1]


@pytest.mark.parametrize("resumes_first", [True, False])
def test_a_new_kernel_brings_back_the_page_with_the_labs_values(resumes_first):
    typed = TYPED.replace("[1, 1, 0, 0]", "[1, 1, 3, 0]")
    with kernel() as book:
        started(book).run(typed, "X")
        slide(book.lab, "X", 3, 3, 1)
        kept = book.lab.get_state("_frame")["_frame"]["kept"]
    with kernel() as book:
        book.run(SET_UP)
        book.run("helpers.follow(labs.worked())")
        steps = [lambda: send(book.lab, "resume", value=kept), lambda: book.run(typed, "X")]
        for step in steps if resumes_first else steps[::-1]:
            step()
        book.run(MATRICES)
        book.run(QUERIES, "Q")
        assert numbers(book.page()["Q"])[2] == [2, 2]


def test_the_lab_says_when_it_cannot_hold_the_cells_numbers_and_the_tables_use_them(book):
    book.run("tokens = list('abcdefghijklm')\nX = np.ones((13, 4))", "X")
    slide(book.lab, "W_Q", 1, 2, 0)
    assert "12 行" in status(book.lab) and "連動していません" in dock(book.lab).text()
    assert numbers(book.page()["Q"]) == [[3, 2]] * 13
    book.run(TYPED, "X")
    assert "連動" not in status(book.lab) and numbers(book.page()["Q"])[2] == [0, 1]


def test_cells_are_replayed_in_the_notebooks_order_and_a_deleted_one_is_not(book):
    book.run("X = 2 * X", "inserted")
    for order, row in [("X inserted W Q", [0, 2]), ("X W Q", [0, 1])]:
        send(book.lab, "order", value=order.split())
        slide(book.lab, "W_Q", 1, 2, 0)
        assert numbers(book.page()["Q"])[2] == row


def test_a_switch_belongs_to_the_lab_whose_headline_says_so(book):
    book.run('show("A", helpers.attention(X, W_Q, W_K, W_V).A)', "A")
    use(book.lab, "scale")
    assert "「√d_k で割る」オフは、このラボの中だけ" in text_of(book.lab, ".ac-headline")
    assert book.page() == book.saved
    assert "ラボの中だけ" not in status(labs.worked(scale=False))


def test_a_lab_that_is_run_again_takes_over_the_cells(book):
    first = book.lab
    book.run("helpers.follow(labs.worked())")
    slide(book.lab, "W_Q", 1, 2, 0)
    assert numbers(book.page()["Q"])[2] == [0, 1] and not dock(first).css("input")


def test_an_interrupted_replay_leaves_the_lab_answering_and_no_stale_table(book):
    book.run('if W_Q[0, 1] == 0:\n    raise KeyboardInterrupt\n    Q = 0\nshow("Q", Q)', "table")
    send(book.lab, "move", control="W_Q:0:1", value="0")
    assert "中断しました" in status(book.lab) and book.page(rested=False)["Q"] == DIMMED
    slide(book.lab, "W_Q", 1, 2, 2)
    assert numbers(book.page()["table"])[2] == [0, 3]


def test_an_interrupted_lab_answers():
    def interrupted(Q, K, V):
        raise KeyboardInterrupt

    use(lab := labs.writer(interrupted), "write")
    assert "中断しました" in status(lab) and control(lab, "write")


def test_the_dock_has_the_labs_own_controls_and_a_bare_lab_has_none(book):
    names = [each.attributes["data-control"] for each in dock(book.lab).css("[type=range]")]
    assert names == ["d_k", *(f"W_Q:{i}:{j}" for i in range(4) for j in range(2))]
    assert not dock(book.run("labs.worked()")).css("input")
    with pytest.raises(ValueError, match="X を持つラボ"):
        book.run("helpers.follow(labs.tour())")
