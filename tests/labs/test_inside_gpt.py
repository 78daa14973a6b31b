"""Section 8.11, as far as it goes without the model."""

import re

import numpy as np
import pytest

import helpers
from helpers import labs
from helpers.classroom.slips import DIAGNOSES
from helpers.language import tr
from helpers.realmodel.gpt.edits import EDITS, PROMPTS, RIGHT, function_of, shipped
from tests.support import board
from tests.support.lesson import cells_of, run_all
from tests.support.sliders import tables_in
from tools.refresh import NOTEBOOKS


def written(lab):
    return board.select(lab, ".ac-picture svg")[0].attributes["aria-label"]


@pytest.mark.parametrize(
    ("edit", "slip"),
    [
        ("unscaled", "unscaled"),
        ("by_d_k", "by_d_k"),
        ("swapped", "transposed"),
        ("by_column", "by_column"),
        ("unmasked", "unmasked"),
    ],
)
def test_a_slip_is_named_and_differs_from_the_real_head(edit, slip):
    function = function_of(edit)
    assert tr(DIAGNOSES[slip]) in repr(helpers.grade("8.11-1", function))
    Q, K, V, Z = helpers.gpt_head()
    assert "✗" in repr(helpers.compare(function(Q, K, V), Z))


def test_an_unknown_slip_is_not_taken_for_a_missing_mask():
    assert "よくある間違いには" in repr(helpers.grade("8.11-1", function_of("even")))


def test_the_solution_in_the_notebook_agrees_with_the_real_head(hub):
    def solved(source):
        return re.sub(r"def my_attention.*\n.*", RIGHT, source)

    _, results = run_all(11, rewrite=solved)
    assert "✓ 正解" in repr(results[2]) and "✓ GPT-2 と一致" in repr(results[3])


@pytest.mark.parametrize("edition", ["", "en"])
def test_the_prose_quotes_the_solution_and_the_shipped_results(edition):
    cells = cells_of(NOTEBOOKS / edition / "8_11_inside_gpt2.ipynb", "markdown")
    prose = "".join(cell.source for cell in cells)
    quoted = [(edit, prompt) for prompt in PROMPTS for edit in ("right", "unmasked")]
    chances = [f"{shipped(*run).chance:.3f}" for run in (*quoted, ("unscaled", PROMPTS[0]))]
    assert RIGHT in prose and re.findall(r"\b0\.\d{3}", prose) == chances
    firsts = [[shipped(edit, text).tokens[0] for text in PROMPTS] for edit in ("right", "unscaled")]
    assert np.equal(*firsts).tolist() == [True, False, False]
    assert [edit for edit in EDITS if shipped(edit, PROMPTS[1]).tokens[0] == " Mary"] == ["right"]
    assert len({tuple(shipped(edit, PROMPTS[0]).tokens) for edit in EDITS}) == len(EDITS)


def test_each_experiment_hides_its_result_until_it_is_tried_and_then_links_to_its_section(hub):
    lab = labs.broken()
    board.next_card(lab)
    assert "cat cat" not in written(lab) and "K.shape[1]" in board.text_of(lab, "ins")
    board.use(lab, "choose:2")
    board.use(lab, "experiment")
    assert "cat cat cat" in written(lab) and "✓" in board.text_of(lab, ".ac-verdict")
    assert board.select(lab, "a")[0].attributes["href"] == "8_04_scaling.ipynb"
    assert "計算済み" in board.text_of(lab, ".ac-picture")


def weights_in(lab, column):
    cells = board.select(lab, f'.ac-picture [data-cell^="A:"][data-cell$=":{column}"]')
    return [float(cell.text()) for cell in cells]


def test_a_tried_experiment_shows_a_heads_weights_beside_the_right_ones(hub):
    Q, K, _, _ = helpers.gpt_head()
    dots = K @ Q[-1]
    lab = labs.broken()
    assert weights_in(lab, 0) == pytest.approx(helpers.softmax(dots / 8), abs=0.005)
    assert weights_in(lab, 1) == []
    board.use(lab, "experiment")
    assert weights_in(lab, 1) == pytest.approx(helpers.softmax(dots), abs=0.005)
    board.send(lab, "card", value=7)
    board.use(lab, "experiment")
    dots[1:-4] = -np.inf
    assert weights_in(lab, 1) == pytest.approx(helpers.softmax(dots / 8), abs=0.005)
    board.use(lab, "everything")
    assert len(board.select(lab, '.ac-picture [data-cell^="chances"]')) == 9


def test_the_first_lab_sets_the_real_text_beside_that_without_attention(hub):
    assert re.match("本物: fish. Then.*、attention を抜くと: government", written(labs.writer()))


def test_a_forgotten_mask_shows_where_it_matters_and_its_arcs_run_into_the_future():
    Q, K, V, Z = helpers.gpt_head()
    unmasked = function_of("unmasked")
    shown = helpers.compare(unmasked(Q, K, V), Z)
    real, mine = np.array(next(iter(tables_in(shown.html).values())), float)
    assert abs(real - mine).max() == pytest.approx(abs(unmasked(Q, K, V) - Z).max(), abs=0.002)
    for function, pictures in ((function_of("right"), 1), (unmasked, 2)):
        drawn = helpers.arcs(function(Q, K, np.eye(11, 64)))
        assert drawn.html.count("<img") == pictures and "fish 0.37" in drawn.html
        assert ("未来" in drawn.text) == (function is unmasked)


class Tensor:
    """Like one of torch's that requires grad, which numpy cannot convert."""

    requires_grad = True

    def __init__(self, values):
        self.tolist = values.tolist

    def __array__(self, *_, **__):
        raise RuntimeError


@pytest.mark.parametrize("wrap", [Tensor, np.ndarray.tolist, lambda Z: Z[None, None]])
def test_grade_compare_and_the_lab_take_the_same_kinds_of_result(hub, wrap):
    def function(Q, K, V):
        return wrap(function_of("right")(Q, K, V))

    Q, K, V, Z = helpers.gpt_head()
    assert "✓" in repr(helpers.grade("8.11-1", lambda Q, K, V: function(Q, K, V)))
    assert "✓" in repr(helpers.compare(function(Q, K, V), Z))
    board.use(lab := labs.writer(function), "write")
    assert "⚠" not in board.status(lab) and board.control(lab, "download")


def test_a_fixed_size_is_refused_at_once_and_its_code_is_quoted_as_it_is(hub):
    def fixed_size(Q, K, V):
        d_k = 64
        return np.tri(11) / d_k @ V

    board.use(lab := labs.writer(fixed_size), "write")
    assert "np.tri(11) / d_k @ V" in board.select(lab, ".ac-error samp")[0].html
    assert "✓" not in board.markup(lab)


def test_a_broken_function_is_refused_before_the_download_is_offered(hub):
    lab = labs.writer(lambda Q, K, V: Q.T)
    board.use(lab, "write")
    assert "「64×11」" in board.status(lab)
    lab = labs.writer(function_of("right"))
    board.use(lab, "write")
    board.wait(lab)
    assert board.control(lab, "download")


def test_bad_arguments_are_refused_before_any_download(hub):
    with pytest.raises(ValueError, match="512 トークンまで"):
        helpers.gpt(PROMPTS[0]).continuation(502)
    with pytest.raises(ValueError, match="0 以上の整数"):
        helpers.gpt(PROMPTS[0]).continuation(-1)
    with pytest.raises(ValueError, match="関数の名前"):
        helpers.gpt(PROMPTS[0], attention=np.eye(2))
