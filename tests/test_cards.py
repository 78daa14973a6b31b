"""The questions and goals inside the labs."""

import re

import numpy as np
import pytest
from board import cells, markup, plain, slide, status, table, use

from helpers import labs

# How many questions and goals each lab has. The first nine are their sections' main labs.
CARDS = {
    "naive": (3, 2),
    "qkv": (3, 2),
    "sharpness": (2, 2),
    "parallel": (2, 2),
    "worked": (3, 2),
    "heatmap": (2, 2),
    "cross": (2, 2),
    "heads": (2, 2),
    "mask": (2, 2),
    "next_word": (3, 2),
    **dict.fromkeys(["training", "dimension", "shapes", "head_count", "real_model"], (2, 0)),
}


def part(lab, name):
    return plain(re.search(f'<p class="ac-{name}".*?</p>', markup(lab))[0])


def at_card(name, number):
    lab = getattr(labs, name)()
    for _ in range(number - 1):
        use(lab, "次へ ▶")
    return lab


def answered(name, number):
    """Asking for the answer, without having tried, puts it on the board."""
    lab = at_card(name, number)
    use(lab, "答え")
    return lab


@pytest.mark.parametrize("name", labs.__all__)
def test_one_card_at_a_time_and_each_goal_is_met_by_its_solution_only(name):
    lab, (questions, goals) = getattr(labs, name)(), CARDS[name]
    first = part(lab, "ask")
    for at in range(questions + goals):
        kind = "予想" if at < questions else "挑戦"
        assert f"{kind} {at + 1}/{questions + goals}" in markup(lab) and part(lab, "told") == ""
        if at < questions:
            use(lab, "答え")
        else:
            limit = float(re.search(r"([\d.]+) より", part(lab, "ask"))[1])
            before = float(part(lab, "verdict").removeprefix("まだです。いま "))
            use(lab, "ヒント")
            hint = part(lab, "told")
            assert hint and "まだです" in part(lab, "verdict")
            use(lab, "解答例")
            after = float(part(lab, "verdict").removeprefix("✓ 達成！いま "))
            assert (
                after < limit < before if "小さく" in part(lab, "ask") else before < limit < after
            )
            assert part(lab, "told") != hint
        assert part(lab, "told") and "⚠" not in status(lab)
        use(lab, "次へ ▶")
    assert part(lab, "ask") == first


def test_a_goal_follows_the_sliders_and_its_rule():
    lab = at_card("worked", 4)
    assert "W_Q だけ" in part(lab, "ask") and part(lab, "verdict") == "まだです。いま 0.053"
    slide(lab, "W_Q", 1, 1, 3)
    assert part(lab, "verdict") == f"まだです。いま {cells(lab)['A', 2, 0]}"
    slide(lab, "W_Q", 2, 1, 1)
    assert part(lab, "verdict") == f"✓ 達成！いま {cells(lab)['A', 2, 0]}"
    for cheat in (lambda: slide(lab, "W_K", 1, 1, 2), lambda: use(lab, "√d_k で割る")):
        cheat()
        assert "動かしてはいけない" in part(lab, "verdict")
        use(lab, "元に戻す")
        assert "達成" in part(lab, "verdict")


def test_the_readers_values_survive_an_answer_and_come_back_after_a_new_card():
    lab = labs.worked(tokens="犬 が 骨 を それ")
    own = lab.scene
    use(lab, "もとの例で始める")
    slide(lab, "W_V", 1, 1, 3)
    tried = lab.scene
    use(lab, "答え")
    assert lab.scene == tried and tried.tokens == ("猫", "魚", "それ")
    use(lab, "次へ ▶")
    assert lab.scene == labs.worked().scene and "元に戻す" in status(lab)
    for expected in (tried, labs.worked().scene, own):
        use(lab, "元に戻す")
        assert lab.scene == expected


@pytest.mark.parametrize(
    ("name", "number", "headline"),
    [
        ("naive", 1, "それ → 魚・それ 0.422"),
        ("naive", 2, "「それ」は「魚」をいちばん見ます（0.665）"),
        ("qkv", 1, "「それ」は「猫」をいちばん見ます（0.867）"),
        ("qkv", 3, "それ → 猫・魚・それ 0.333"),
        ("worked", 1, "「それ」は「魚」をいちばん見ます（0.673）"),
        ("worked", 3, "「それ」は「魚」をいちばん見ます（0.965）"),
        ("cross", 2, "「it」は「魚」をいちばん見ます（0.972）"),
        ("next_word", 1, "次に来るのは「飲んだ」でしょう（0.999）"),
    ],
)
def test_quoted_weights(name, number, headline):
    lab = answered(name, number)
    assert status(lab).startswith(headline) and headline[-5:] in part(lab, "told")


@pytest.mark.parametrize(
    ("name", "number", "changed"),
    [
        ("qkv", 2, {"Q": [], "K": [], "V": [0, 2], "A": [], "Z": [0, 1, 2]}),
        ("worked", 2, {"A": [0]}),
        ("cross", 1, {"K": [], "V": [], "A": [1], "Z": [1]}),
        ("cross", 2, {"Q": [], "K": [1], "V": [1]}),
        ("heads", 2, {"A": [], "A2": [0, 2]}),
        ("mask", 1, {"Z": [1, 2]}),
        ("mask", 2, {"A": [0, 1]}),
        ("parallel", 2, {"H": [], "Z": [0, 1, 2]}),
    ],
)
def test_answers_about_which_rows_change(name, number, changed):
    lab = answered(name, number)
    for key, rows in changed.items():
        assert table(lab, key).size
        assert sorted({i for at, i, _ in cells(lab, "ac-changed") if at == key}) == rows, key


def test_the_other_answers():
    S = table(answered("naive", 3), "S")
    assert (S == S.T).all()

    lab = answered("sharpness", 1)
    assert part(lab, "told").startswith("4.7 倍") and table(lab, "A").max() > 0.99
    use(lab, "倍率", 4.6)
    assert table(lab, "A").max() < 0.99
    assert (table(answered("sharpness", 2), "A") == table(labs.sharpness(), "A")).all()

    lab = answered("dimension", 1)
    assert (table(lab, "A").max(axis=1) > 0.9).sum() >= 4 and table(lab, "A_scaled").max() < 0.8
    lab = answered("dimension", 2)
    assert (table(lab, "A") == table(lab, "A_scaled")).all()

    assert "attention は 9 行（全 9 行）" in status(answered("parallel", 1))
    assert table(answered("heatmap", 1), "A")[1, :2].tolist() == [0.472] * 2
    assert table(answered("heatmap", 2), "A")[:, 1].min() > 0.9
    assert (table(answered("heads", 1), "output") == 0).all(axis=0).tolist() == [0, 0, 1, 1]
    assert "[UNK]" in markup(answered("real_model", 2))
    assert (table(labs.real_model(), "heads") > 0.3).sum() < 6

    lab, queries = answered("training", 1), []
    for seed in range(3):
        use(lab, "乱数の種", seed)
        queries.append(table(lab, "Q")[2] / np.linalg.norm(table(lab, "Q")[2]))
    assert queries[0] @ queries[1] > 0.95 and queries[0] @ queries[2] < 0.3
