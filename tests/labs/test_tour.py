"""The tour, screen by screen, against arithmetic done here."""

import math
import re
from functools import partial
from itertools import combinations, product

import pytest

from helpers import experiments, labs, set_language
from helpers.files.shipped import notebooks
from tests.support.board import (
    attribute,
    control,
    controls,
    markup,
    operate,
    select,
    send,
    status,
    text_of,
    use,
)
from tests.support.english import japanese_in
from tests.support.links import STORED_LINKS, forged


def at_screen(number):
    lab = labs.tour()
    for _ in range(number - 1):
        send(lab, "turn", value=controls(lab, "button")[-1]["data-value"])
    return lab


def row(lab, key):
    return [float(cell.text().rstrip("%")) for cell in select(lab, f'[data-cell^="{key}:"]')]


def shares(*scores):
    total = sum(map(math.exp, scores))
    return pytest.approx([100 * math.exp(score) / total for score in scores], abs=0.5)


def nudge(lab, right, up):
    send(lab, "nudge", control=attribute(lab, "data-drag")[0], right=right, up=up)


def test_the_noun_decides_the_verb_and_without_attention_nothing_does():
    lab, model = labs.tour(), experiments.train_next_word(causal=True)
    verbs = {"魚": "食べた", "水": "飲んだ", "本": "読んだ", "歌": "歌った"}
    assert control(lab, "noun")["options"] == list(verbs)
    for at, (noun, verb) in enumerate(verbs.items()):
        use(lab, "noun", noun)
        assert status(lab).startswith(f"AI は「{noun}」に注目して、「{verb}」と予測")
        truth = model.predict(("猫", "は", noun, *experiments.CORPUS[0][3:-1])).chances.max()
        assert row(lab, "chances")[at] == pytest.approx(100 * truth, abs=0.05)
        use(lab, "attention")
        assert row(lab, "chances") == [25] * 4
        assert {arc.attrs["stroke-width"] for arc in select(lab, "[data-arc]")} == {"0.00em"}
        use(lab, "attention")


def test_moving_an_arrow_changes_its_numbers_and_its_dot_products():
    nudge(lab := at_screen(2), -15, 5)
    assert row(lab, "X") == [1, 0, 0, 1, -0.5, 1.5]
    assert row(lab := at_screen(3), "S") == [1, 1, 2]  # as in 8.2
    nudge(lab, -15, -20)
    assert row(lab, "S") == [-0.5, -1, 1.25] and "(−0.5)×0 + (−1)×1 = −1" in status(lab)
    nudge(lab, 900, 900)
    assert row(lab, "X")[-2:] == [2.3, 2.3]


def test_one_set_of_numbers_runs_from_the_query_to_the_formula():
    assert row(lab := at_screen(4), "X") == row(at_screen(2), "X") and "「魚」" in status(lab)
    assert row(lab, "Q") == [-1, 1.5] and row(lab, "S") == [-1, 1.5, 0.5]
    nudge(lab, 30, -25)
    assert row(lab, "S") == [2, -1, 1] and "「猫」" in status(lab)
    for _ in range(3):
        operate(lab, controls(lab, "[data-action=turn]")[-1])
        assert row(lab, "A") == shares(2, -1, 1)
    assert "7/7" in markup(lab) and row(lab, "Q") == [2, -1]


def test_the_mix_is_the_weighted_average_and_takes_its_colour():
    lab = at_screen(6)
    for word, (right, up) in {1: (-7, 8), 0: (40, -40)}.items():
        nudge(lab, right, up)
        cat, fish, pronoun = (share / 100 for share in row(lab, "A"))
        z = re.search(r"「それ」\((.*?), (.*?)\)", markup(lab)).groups()
        assert list(map(float, z)) == pytest.approx([cat + pronoun, fish + pronoun], abs=0.015)
        *words, mix = (bytes.fromhex(box.attrs["color"][1:]) for box in select(lab, "rect[color]"))
        assert min(words[:3], key=partial(math.dist, mix)) == words[word]


@pytest.mark.parametrize("number", [3, 4])
def test_wherever_a_tip_is_dragged_the_names_stay_apart_and_near_their_own_tips(number, language):
    def places(selector):
        moves = (shape.parent.attrs["transform"] for shape in select(lab, f".ac-plane {selector}"))
        return [tuple(map(float, re.findall(r"-?[\d.]+", move)[:2])) for move in moves]

    lab = at_screen(number)
    for x, y in product(range(0, 201, 25), repeat=2):
        send(lab, "drag", control=attribute(lab, "data-drag")[0], x=x, y=y)
        names, (tip,) = places(".ac-halo"), places(".ac-ring")
        ((left, baseline),) = places("[data-grip]")
        assert len(names) == number and math.dist((left, baseline - 4.5), tip) < 52  # its middle
        assert all(
            abs(a[0] - b[0]) > 20 or abs(a[1] - b[1]) > 12 for a, b in combinations(names, 2)
        )


def test_the_headline_says_so_when_the_model_finds_a_noun_by_elimination():
    set_language("en")
    use(lab := labs.tour(), "noun", "ball")
    arcs = [float(arc.attrs["stroke-width"][:-2]) for arc in select(lab, "[data-arc]")]
    assert arcs[4] < max(arcs) and "none of the other nouns, so it predicts “bounce”" in status(lab)


def test_the_formula_leads_to_its_sections_and_the_tour_to_8_2():
    lab = at_screen(7)
    sections = {}
    for link in select(lab, "a"):
        name, _, anchor = link.attrs["href"].partition("#")
        (path,) = [path for path in notebooks() if path.name == name]
        assert not anchor or f'id=\\"{anchor}\\"' in path.read_text(encoding="utf-8")
        sections[(link.css_first("b") or link).text()] = int(name[2:4])
    assert sections == {"Z": 6, "softmax": 2, "Q": 3, "Kᵀ": 3, "V": 3, "8.2 へ進む →": 2}


@pytest.mark.parametrize("number", range(1, 8))
def test_a_screen_has_few_sentences_and_controls(number, language):
    lab = at_screen(number)
    assert 2 <= len(re.findall(r"。|\.”?(?= |$)", text_of(lab, ".ac-story"))) <= 3
    assert len(select(lab, ".ac-story mark")) == len(select(lab, ".ac-picture")) == 1
    assert len(select(lab, "button:not(.ac-revive), select, input, [role=button]")) <= 6
    assert language == "ja" or not japanese_in(markup(lab))


def test_values_stay_when_going_back_and_travel_in_a_link(monkeypatch):
    monkeypatch.setenv("ATTENTION_SITE", "https://example.org/")
    use(lab := labs.tour(), "noun", "水")
    use(lab, "turn:1")
    nudge(lab, -3, 0)
    use(lab, "share")
    address, link = control(lab, ".ac-link")["value"].split("#lab=")
    send(other := labs.tour(), "link", value=link)
    assert address == "https://example.org/index.html" and row(other, "X")[-2:] == [0.7, 1]
    use(other, "turn:0")
    assert control(other, "noun")["value"] == "水"


def test_a_link_of_version_1_opens():
    send(lab := labs.tour(), "link", value=STORED_LINKS["tour"][0])
    assert "クエリで探す" in markup(lab)
    send(lab, "turn", value="4")
    assert row(lab, "A") == shares(-1, 2, 1)


@pytest.mark.parametrize(("screen", "now"), [(2, 3), (3, 5), (4, 6), (5, 4)])
def test_an_earlier_link_opens_on_its_topic(screen, now):
    record = {"screen": screen, "noun": 0, "attention": True, "score": 1, "pull": 4}
    record |= dict.fromkeys(("embedding", "arrow", "query"), (1, 1))
    send(lab := labs.tour(), "link", value=forged("tour", record))
    assert f"{now}/7" in markup(lab)


@pytest.mark.parametrize(
    "bad", [{"screen": 7}, {"noun": 4}, {"query": [9, 0]}, {"arrow": 1}, {"embedding": [0]}]
)
def test_a_forged_link_is_refused(bad):
    pair = [1, 1]
    good = {"screen": 5, "noun": 0, "attention": True}
    good |= {"embedding": pair, "arrow": pair, "query": pair}
    send(lab := labs.tour(), "link", value=forged("tour", good | bad))
    assert "リンクを開けません" in status(lab) and "1/7" in markup(lab)
    send(lab, "link", value=forged("tour", good))
    assert "6/7" in markup(lab)
