"""Step by step in the 8.6 lab: the learner fills in the tables."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from helpers import labs
from tests.support import oracle
from tests.support.board import controls, select, send, slide, status, text_of, use

STEPS = ["Q", "K", "V", "scores", "S", "A", "Z"]


def boxes(lab):
    return controls(lab, ".ac-form input")


def fill(lab, numbers):
    for box, number in zip(boxes(lab), np.ravel(numbers), strict=True):
        send(lab, "set", control=box["data-control"], value=str(number))


def checked(lab):
    """The verdict, and the cells that it marks."""
    use(lab, "check")
    marked = [box["data-control"] for box in boxes(lab) if box["aria-invalid"] == "true"]
    return text_of(lab, ".ac-form output").strip(), marked


def go_on(lab):
    send(lab, "stage", value=controls(lab, ".ac-next [data-action=stage]")[0]["data-value"])


def solution(scene):
    inputs = [scene[name] for name in ("X", "W_Q", "W_K", "W_V")]
    tables = oracle.attention(*inputs, scale=True, causal=scene.causal)
    mask = np.triu(np.full((3, 3), -np.inf), 1) if scene.causal else 0
    return tables | {"S": tables["scores"] / 2**0.5 + mask}


@pytest.mark.parametrize("kind", ["book", "moved", "plain", "masked"])
def test_each_table_is_asked_for_judged_and_shown_before_the_next(kind):
    lab = labs.worked()
    if kind == "moved":
        slide(lab, "X", 1, 1, -0.7)
        slide(lab, "W_K", 1, 2, 1.3)
    use(lab, "stage:0")
    if kind in ("plain", "masked"):
        use(lab, f"problem:{kind}")
        assert lab.scene != labs.worked().scene and lab.scene.causal == (kind == "masked")
    for name in STEPS:
        right = solution(lab.scene)[name]
        assert not any(box["value"] for box in boxes(lab)) and not select(lab, "[data-cell]")
        use(lab, "reveal")
        shown = [float(box["value"].replace("−∞", "-inf")) for box in boxes(lab)]
        assert_allclose(shown, right.ravel(), atol=0.0051)
        fill(lab, right.round(3))
        assert checked(lab) == ("✓ 正解です。", [])
        go_on(lab)
    assert select(lab, ".ac-picture") and not boxes(lab)


def test_a_verdict_marks_the_wrong_cells_and_names_a_known_slip():
    use(lab := labs.worked(), "stage:0")
    fill(lab, [2, 1, 1, 1, 0, 3])
    assert checked(lab)[1] == ["Q:2:1"]
    send(lab, "set", control="Q:2:1", value="二")
    assert not text_of(lab, ".ac-form output") and "数" in checked(lab)[0]
    send(lab, "stage", value="5")  # its source, S, is filled in for the learner
    S = solution(lab.scene)["S"]
    fill(lab, (S / S.sum(axis=1)[:, None]).round(3))
    verdict, marked = checked(lab)
    assert "✗" in verdict and "指数" in verdict and len(marked) > 3


def test_moved_numbers_are_pointed_out_and_only_right_tables_are_marked():
    slide(lab := labs.worked(), "W_Q", 1, 2, 0)
    use(lab, "stage:0")
    fill(lab, books := [2, 1, 1, 1, 0, 2])
    assert "あなたの値" in text_of(lab, ".ac-form") and not select(lab, "[data-marked]")
    use(lab, "book")
    fill(lab, books)
    assert "あなたの値" not in text_of(lab, ".ac-form") and text_of(lab, "[data-marked]") == "Q"


def test_a_new_problem_is_new_and_empty_and_can_be_undone():
    use(lab := labs.worked(), "stage:0")
    scenes = [lab.scene]
    for _ in range(3):
        use(lab, "reveal")
        use(lab, "problem:plain")
        assert lab.scene not in scenes and not any(box["value"] for box in boxes(lab))
        scenes.append(lab.scene)
    use(lab, "undo")
    assert lab.scene == scenes[-2]


@pytest.mark.parametrize(
    "example", [{"tokens": "a b c d"}, {"d_k": 3}, {"scale": False}, {"X": 99 * np.eye(3, 4)}]
)
def test_numbers_that_do_not_suit_the_form_are_refused_with_a_way_on(example):
    use(lab := labs.worked(**example), "stage:0")
    assert not boxes(lab) and "語が 3 つ" in text_of(lab, ".ac-form")
    use(lab, "problem:plain")
    assert len(boxes(lab)) == 6


def test_what_was_typed_is_kept_and_stays_text():
    use(lab := labs.worked(tokens=["<i>", "b", "c"]), "stage:0")
    send(lab, "set", control="Q:0:0", value='"><i>')
    send(lab, "stage", value="3")
    again = labs.worked()
    send(again, "resume", value=lab.get_state("_frame")["_frame"]["kept"])
    assert '"><i>' in text_of(again, ".ac-form") and not select(again, "i")
    use(again, "view:picture")
    use(again, "stage:0")
    assert boxes(again)[0]["value"] == '"><i>' and "⚠" not in status(again)
