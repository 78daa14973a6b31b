"""The questions and goals inside the labs."""

import re
from itertools import product

import numpy as np
import pytest

from helpers import labs, set_language
from tests.support import board
from tests.support.board import (
    EXPLORED,
    answer,
    attribute,
    card_count,
    cells,
    control,
    controls,
    drag,
    markup,
    next_card,
    operate,
    pick,
    select,
    send,
    slide,
    status,
    table,
    text_of,
    use,
)

# The right answer to each question, and how many goals follow.
CARDS = {
    "naive": (["魚", "魚", "できない"], 2),
    "qkv": (["猫", "変わらない", "見つけられない"], 2),
    "training": (["両方", "別の値", "増える"], 0),
    "sharpness": (["減る", "変わらない"], 2),
    "dimension": (["約 4 倍", "出ない"], 0),
    "parallel": (["attention", "9 回"], 2),
    "shapes": (["変わらない", "変わらない"], 0),
    "worked": (["減る", "変わらない", "増える"], 2),
    "heatmap": (["全部濃くなる", "ならない"], 2),
    "real_model": (["減る", "読めない"], 0),
    "cross": (["猫", "変わらない"], 2),
    "heads": (["右の 2 つ", "変わらない"], 2),
    "head_count": (["変わらない", "増える"], 0),
    "mask": (["減る", "猫"], 2),
    "next_word": (["飲んだ", "当てられない", "偏る"], 2),
    "gpt": (["少し減るだけ", "増える", "減る"], 2),
    "broken": (
        [
            "fish だが、弱まる",
            *["別の語になる"] * 3,
            "ほぼ同じ",
            "別の語になる",
            "同じ語をくり返す",
            "なる",
        ],
        0,
    ),
}


def part(lab, name):
    """What the card asks ("ask"), its "verdict", or its hint or explanation ("told")."""
    return text_of(lab, f".ac-{name}")


def at_card(name, number):
    lab = getattr(labs, name)()
    for _ in range(number - 1):
        next_card(lab)
    return lab


def answered(name, number):
    answer(lab := at_card(name, number))
    return lab


def choices(lab):
    return [button.text() for button in select(lab, "[data-choice]")]


def guess(lab, choice):
    use(lab, f"choose:{choices(lab).index(choice)}")


def ringed(lab):
    """The names of the controls that the card marks with a ring."""
    rings = [element.attributes for element in select(lab, "[data-ring]")]
    names = ("data-control", "data-drag", "data-matrix", "data-cell", "data-value")
    return [ring[name] for ring in rings for name in names if name in ring]


@pytest.mark.parametrize("name", EXPLORED)
def test_of_each_questions_answers_just_one_is_right(name):
    for number, right in enumerate(CARDS[name][0], 1):
        assert 2 <= len(offered := choices(at_card(name, number))) <= 4 and right in offered
        for choice in offered:
            guess(lab := at_card(name, number), choice)
            assert ringed(lab) and part(lab, "told") == "" and not choices(lab)
            use(lab, "tell:answer")
            verdict = "✓ 当たり" if choice == right else f"✗ はずれ。正解は「{right}」"
            assert part(lab, "verdict") == verdict and part(lab, "told") and "⚠" not in status(lab)


@pytest.mark.parametrize("name", EXPLORED)
def test_each_goal_is_unmet_at_the_start_and_met_by_its_solution(name):
    questions, goals = CARDS[name]
    lab, count = at_card(name, len(questions) + 1), len(questions) + goals
    for at in range(len(questions), count):
        assert f"挑戦 {at + 1}/{count}" in markup(lab) and ringed(lab)
        limit = float(re.search(r"([\d.]+) より", part(lab, "ask"))[1])
        before = float(part(lab, "verdict").removeprefix("まだです。いま "))
        use(lab, "tell:hint")
        hint = part(lab, "told")
        assert hint and "まだです" in part(lab, "verdict")
        use(lab, "tell:answer")
        after = float(part(lab, "verdict").removeprefix("解答例を見て届きました。いま "))
        assert after < limit < before if "小さく" in part(lab, "ask") else before < limit < after
        assert part(lab, "told") not in ("", hint) and "⚠" not in status(lab)
        next_card(lab)
    assert attribute(lab, "data-card") == ["0"]


@pytest.mark.parametrize(
    ("name", "number", "ring", "move"),
    [
        ("worked", 1, ["W_Q:0:1"], lambda lab: use(lab, "W_Q:0:1", 0)),
        ("worked", 2, ["W_Q:2:0", "W_Q:2:1"], lambda lab: use(lab, "W_Q:2:0", -1)),
        ("qkv", 1, ["W_Q:2"], lambda lab: drag(lab, "W_Q:2", 1.8, 0.2)),
        ("mask", 1, ["causal"], lambda lab: use(lab, "causal")),
        ("next_word", 1, ["word:2"], lambda lab: use(lab, "word:2", "水")),
    ],
)
def test_a_card_rings_its_control_and_answers_the_readers_own_move(name, number, ring, move):
    right = CARDS[name][0][number - 1]
    first, last = at_card(name, number), at_card(name, number)
    guess(first, right)
    assert ringed(first) == ring and "オレンジの線で囲まれた" in part(first, "verdict")
    move(first)
    move(last)
    assert part(last, "told") == ""  # until the reader has guessed
    guess(last, right)
    assert part(first, "verdict") == part(last, "verdict") == "✓ 当たり"


@pytest.mark.parametrize("number", [1, 2, 3])
@pytest.mark.parametrize("stray", [False, True], ids=["chosen", "switched off"])
def test_the_rings_of_gpt_lead_from_another_head_to_a_verdict(hub, number, stray):
    guess(lab := at_card("gpt", number), CARDS["gpt"][0][number - 1])
    pick(lab, "push:3:3")
    if stray:
        use(lab, "switch")
    for _ in range(12):
        if part(lab, "told"):
            break
        (ring,) = [element.attributes for element in select(lab, "[data-ring]")]
        send(lab, ring.get("data-action", "pick"), value=ring.get("data-cell", ""))
    assert part(lab, "verdict") == "✓ 当たり"


@pytest.mark.parametrize("name", EXPLORED)
def test_an_explanation_is_no_yes_or_no_that_could_contradict_the_verdict(name):
    """It follows a right guess and a wrong one alike, and the question is no longer on show."""
    set_language("en")
    lab = getattr(labs, name)()
    for number in range(len(CARDS[name][0])):
        send(lab, "card", value=number)
        answer(lab)
        assert not re.match(r"(Yes|No|Nothing|Neither)\b", part(lab, "told"))


def test_a_card_opens_the_view_that_it_speaks_of():
    lab = at_card("naive", 3)
    assert [control(lab, label)["aria-pressed"] for label in ("view:tables", "panel:S")] == [
        "true"
    ] * 2
    next_card(lab)
    assert control(lab, "view:picture")["aria-pressed"] == "true"


def test_a_card_never_stands_beside_another_example():
    use(lab := labs.real_model(), "text", "犬は骨")
    assert "data-card" not in markup(lab) and not ringed(lab)
    use(lab, "card")
    assert choices(lab) and "「魚」" in status(lab)
    slide(lab := labs.worked(), "W_K", 1, 1, 3)
    assert not choices(lab)
    use(lab, "card:0")
    assert choices(lab) and lab.scene == labs.worked().scene


def test_the_question_about_d_k_shows_the_arrows_and_not_the_last_cards_values():
    use(lab := at_card("qkv", 2), "card:2")
    assert select(lab, "[data-matrix=W_Q]") and "「猫」のキー" in markup(lab)
    use(lab, "d_k", 1)
    (picture,) = select(lab, ".ac-picture")
    assert "食べる側" in picture.text() and "食べ物" not in picture.text()


def test_head_2s_query_can_be_dragged_while_its_sliders_are_open_and_head_1_stays():
    assert not select(labs.heads(), ".ac-plane")
    lab = at_card("heads", 3)
    board.pick(lab, "A:2:0")  # a number of head 1 leaves head 2's arrows where they are
    before = lab.scene.multi_head().heads
    assert select(lab, '[data-drag="W_Q2:2"][data-ring]') and select(lab, '[data-cell^="V2:"]')
    send(lab, "nudge", control="W_Q2:2", right=40, up=-30)
    one, two = lab.scene.multi_head().heads
    assert two.Q[2] - before[1].Q[2] == pytest.approx([4, -3]) and (one.A == before[0].A).all()
    assert "✓" in part(lab, "verdict")


def test_a_goal_follows_the_sliders_and_its_rule():
    lab = at_card("worked", 4)
    assert "W_Q だけ" in part(lab, "ask") and part(lab, "verdict") == "まだです。いま 0.053"
    slide(lab, "W_Q", 1, 1, 3)
    assert part(lab, "verdict") == f"まだです。いま {cells(lab)['A', 2, 0]}"
    slide(lab, "W_Q", 2, 1, 1)
    assert part(lab, "verdict") == f"✓ 達成！いま {cells(lab)['A', 2, 0]}"
    for cheat in (lambda: slide(lab, "W_K", 1, 1, 2), lambda: use(lab, "scale")):
        cheat()
        assert "動かさない値" in part(lab, "verdict")
        use(lab, "undo")
        assert "達成" in part(lab, "verdict")


def test_another_card_leaves_the_readers_numbers_until_they_ask_for_a_reset():
    slide(lab := labs.worked(), "W_V", 1, 1, 3)
    own = lab.scene
    for _ in range(card_count(lab)):
        next_card(lab)
        assert lab.scene == own and "値に戻して始める" in text_of(lab, ".ac-quiz")
    operate(lab, controls(lab, ".ac-quiz .ac-group button")[0])
    assert lab.scene == labs.worked().scene and "1 つ取り消す" in status(lab)
    use(lab, "undo")
    assert lab.scene == own


def test_an_answered_card_is_still_answered_when_the_reader_comes_back():
    use(lab := labs.worked(), "choose:0")
    use(lab, "tell:answer")
    verdict = part(lab, "verdict")
    send(lab, "card", value="1")
    assert lab.scene == labs.worked().scene and not part(lab, "verdict")
    send(lab, "card", value="0")
    assert "✗" in verdict == part(lab, "verdict") and "1 行 2 列" in part(lab, "ask")
    use(lab, "card:0")
    assert not part(lab, "verdict") and controls(lab, "[data-choice]")


@pytest.mark.parametrize(("guess", "verdict"), [(2, "✓"), (0, "✗"), (3, ""), (True, ""), ("2", "")])
def test_a_guess_that_a_device_kept_is_shown_only_if_the_card_has_it(guess, verdict):
    send(lab := labs.worked(), "answered", value={"0": guess, "99": 0})
    assert part(lab, "verdict")[:1] == verdict and "⚠" not in status(lab)


@pytest.mark.parametrize(
    ("name", "number", "headline"),
    [
        ("naive", 1, "「それ」は、「魚」と自分を同じだけ見ます（0.422）"),
        ("naive", 2, "「それ」は「魚」をいちばん見ます（0.665）"),
        ("mask", 1, "「魚」は、「猫」と自分を同じだけ見ます（0.401）"),
        ("qkv", 3, "「それ」は、「猫」と「魚」と自分を同じだけ見ます（0.333）"),
        ("worked", 1, "「それ」は「魚」をいちばん見ます（0.673）"),
        ("worked", 3, "「それ」は「魚」をいちばん見ます（0.965）"),
        ("cross", 2, "「it」は「魚」をいちばん見ます（0.972）"),
        ("next_word", 1, "次に来そうな語は「飲んだ」です（確率 0.999）"),
    ],
)
def test_the_weight_that_a_card_quotes_is_the_one_on_show(name, number, headline):
    lab = answered(name, number)
    assert status(lab).startswith(headline) and headline[-6:-1] in part(lab, "told")


@pytest.mark.parametrize(
    ("name", "number", "changed"),
    [
        ("qkv", 2, {"Q": [], "K": [], "V": [0, 2], "A": [], "Z": [0, 1, 2]}),
        ("worked", 2, {"A": [0]}),
        ("cross", 1, {"K": [], "V": [], "A": [1], "Z": [1]}),
        ("cross", 2, {"Q": [], "K": [1], "V": [1]}),
        ("heads", 2, {"A": [], "A2": [0, 2]}),
        ("mask", 2, {"Z": [1, 2]}),
        ("mask", 1, {"A": [0, 1]}),
        ("parallel", 1, {"H": [], "Z": [0, 1, 2]}),
    ],
)
def test_a_card_is_right_about_which_rows_change(name, number, changed):
    lab = answered(name, number)
    for key, rows in changed.items():
        assert table(lab, key).size
        assert sorted({i for at, i, _ in cells(lab, "ac-changed") if at == key}) == rows, key


def test_the_other_claims_of_the_cards_hold():
    S = table(answered("naive", 3), "S")
    assert (S == S.T).all()

    lab = answered("sharpness", 1)
    assert part(lab, "told").startswith("曲線が平らな所")
    for tried, is_flat in ((lab, True), (labs.sharpness(), False)):
        share = table(tried, "A")[0, 0]
        use(tried, "s1", 2.1)  # a nudge from 2
        assert (table(tried, "A")[0, 0] - share < 0.0001) == is_flat
    assert (table(answered("sharpness", 2), "A") == table(labs.sharpness(), "A")).all()

    lab = answered("dimension", 1)
    assert (table(lab, "A").max(axis=1) > 0.9).sum() >= 4 and table(lab, "A_scaled").max() < 0.8
    lab = answered("dimension", 2)
    assert (table(lab, "A") == table(lab, "A_scaled")).all()

    assert "9 語のうち 1 語、attention は全部" in status(answered("parallel", 2))
    assert table(answered("heatmap", 2), "A")[1, :2].tolist() == [0.472] * 2
    assert table(answered("heatmap", 1), "A")[:, 1].min() > 0.9
    assert (table(answered("heads", 1), "output") == 0).all(axis=0).tolist() == [0, 0, 1, 1]
    assert "[UNK]" in markup(answered("real_model", 2))
    strong = (table(labs.real_model(), "heads") > 0.3).sum()
    assert f"うち {strong} 個だけ" in part(answered("real_model", 1), "told")

    lab, queries = answered("training", 1), []
    for seed in range(3):
        use(lab, "seed", seed)
        queries.append(table(lab, "Q")[2] / np.linalg.norm(table(lab, "Q")[2]))
    assert queries[0] @ queries[1] > 0.95 and queries[0] @ queries[2] < 0.3


@pytest.mark.parametrize(
    ("name", "control", "judged", "not_yet"),
    [
        ("sharpness", "factor", [8, 9.8, 12, 20], [0.5, 3]),
        ("naive", "X:2:0", [0.2, -0.3], [0.7, 2]),
        ("worked", "W_Q:0:1", [0.1, -1], [0.9, 2]),
        ("cross", "Y:1:2", [1.9, 3], [0.2, -2]),
        ("shapes", "typed:n", [6, 7], [2, 4]),
    ],
)
def test_a_move_that_is_plainly_the_one_asked_for_gets_its_verdict(name, control, judged, not_yet):
    for value in (*judged, *not_yet):
        board.send(lab := getattr(labs, name)(), "choose", value="0")
        board.use(lab, control, value)
        told = board.text_of(lab, ".ac-told")
        assert bool(told) == (value in judged), value
        if name in ("naive", "worked") and told:  # its number is the one in the picture
            (quoted,) = re.findall(r"0\.\d{3}", told)
            assert float(quoted) == board.table(lab, "A")[2, 1]


@pytest.mark.parametrize("seed", range(21))
def test_the_spread_grows_about_fourfold_at_every_seed(seed):
    board.use(lab := labs.dimension(), "seed", seed)
    spreads = []
    for d_k in (64, 1024):
        board.use(lab, "typed:d_k", d_k)
        spreads.append(float(board.text_of(lab, '[data-cell="spread:0:0"]')))
    assert spreads == pytest.approx([8, 32], rel=0.07)


@pytest.mark.parametrize(("name", "card"), [("qkv", 4), ("heads", 3)])
def test_no_line_to_a_name_runs_through_another_name_as_a_slider_moves(name, card):
    def figures(text):
        return map(float, re.findall(r"-?[\d.]+", text))

    lab = at_card(name, card)
    for value in np.arange(-1, 3.1, 0.5):
        slide(lab, "W_Q2" if name == "heads" else "W_K", 1, 1, value)
        names, leaders = select(lab, ".ac-plane .ac-halo.ac-k"), select(lab, ".ac-leader.ac-k")
        assert len(names) == len(leaders) == 3
        for text, leader in product(names, leaders):
            x, baseline = figures(text.parent.attributes["transform"])
            x1, y1, x2, y2 = figures(leader.attributes["d"])
            across, down = np.linspace(x1, x2) - x, np.linspace(y1, y2) - (baseline - 4.5)
            assert not ((abs(across) < 5 * len(text.text())) & (abs(down) < 5)).any(), value
