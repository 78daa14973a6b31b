"""The tour, screen by screen, against arithmetic done here."""

import math
import re

import pytest
from bs4 import BeautifulSoup

from helpers import experiments, labs
from helpers.files.shipped import notebooks
from tests.labs.test_links import RELEASED, forged
from tests.support.board import control, controls, markup, send, status, use
from tests.support.english import japanese_in


def at_screen(number):
    lab = labs.tour()
    for _ in range(number - 1):
        send(lab, "turn", value=controls(lab, "button")[-1]["data-value"])
    return lab


def page(lab):
    return BeautifulSoup(markup(lab), "html.parser")


def row(lab, key):
    return [float(it.text.rstrip("%")) for it in page(lab).select(f'[data-cell^="{key}:"]')]


def shares(*scores):
    return pytest.approx([math.exp(it) / sum(map(math.exp, scores)) for it in scores], abs=5e-4)


def nudge(lab, right, up):
    send(lab, "nudge", control=page(lab).select_one("[data-drag]")["data-drag"], right=right, up=up)


def test_the_noun_decides_the_verb_and_without_attention_nothing_does():
    lab, model = labs.tour(), experiments.train_next_word(causal=True)
    verbs = {"魚": "食べた", "水": "飲んだ", "本": "読んだ", "歌": "歌った"}
    assert control(lab, "名詞")["options"] == list(verbs)
    for at, (noun, verb) in enumerate(verbs.items()):
        use(lab, "名詞", noun)
        assert status(lab).startswith(f"「{noun}」に注目して、「{verb}」と予測")
        truth = model.predict(("猫", "は", noun, *experiments.CORPUS[0][3:-1])).chances.max()
        assert row(lab, "chances")[at] == pytest.approx(100 * truth, abs=0.05)
        use(lab, "attention を使う")
        assert row(lab, "chances") == [25] * 4
        assert {it["stroke-width"] for it in page(lab).select("[data-arc]")} == {"0.00em"}
        use(lab, "attention を使う")


def test_an_arrow_is_its_numbers_and_its_scores_are_dot_products():
    nudge(lab := at_screen(2), -15, 5)
    assert row(lab, "X") == [1, 0, 0, 1, -0.5, 1.5]
    assert row(lab := at_screen(3), "S") == [1, 1, 2]  # as in 8.2
    nudge(lab, -15, -20)
    assert row(lab, "S") == [-0.5, -1, 1.25] and "(−0.5)×0 + (−1)×1 = −1" in status(lab)
    nudge(lab, 900, 900)
    assert row(lab, "X")[-2:] == [2.3, 2.3]


def test_scores_become_shares_and_the_mix_takes_their_colour():
    assert row(lab := at_screen(4), "A") == shares(1, 1, 2)
    use(lab, "魚のスコア", -1)
    assert row(lab, "A") == shares(1, -1, 2)
    lab, colours = at_screen(5), []
    for score in (-1.5, 5):
        use(lab, "魚のスコア", score)
        cat, fish, it = row(lab, "A")
        assert [cat, fish, it] == shares(1, score, 2)
        z = re.search(r"それ \((.*?), (.*?)\)", markup(lab)).groups()
        assert list(map(float, z)) == pytest.approx([cat + it, fish + it], abs=0.007)
        colours.append(bytes.fromhex(page(lab).select("rect[color]")[-1]["color"][1:]))
    fish = bytes.fromhex(page(lab).select("rect[color]")[1]["color"][1:])
    assert math.dist(colours[1], fish) < 20 < 200 < math.dist(colours[0], fish)


def test_alone_it_looks_at_itself_and_a_query_finds_fish():
    assert "自分をいちばん見ます（58%）" in status(lab := at_screen(6))
    nudge(lab, -20, 10)
    assert row(lab, "A") == shares(-1, 2, 1) and "「魚」をいちばん" in status(lab)
    assert row(lab, "X") == [1, 0, 0, 1, 1, 1]


def test_the_formula_leads_to_its_sections_and_the_tour_to_8_2():
    assert row(lab := at_screen(7), "A") == [0.053, 0.894, 0.053]
    sections = {}
    for link in page(lab).select("a"):
        name, anchor = link["href"].split("#")
        (path,) = [it for it in notebooks() if it.name == name]
        assert f'id=\\"{anchor}\\"' in path.read_text(encoding="utf-8")
        sections[(link.b or link).text] = int(name[2:4])
    assert sections == {"Z": 6, "softmax": 2, "Q": 3, "Kᵀ": 3, "√dk": 4, "V": 3, "8.2 へ進む →": 2}


@pytest.mark.parametrize("number", range(1, 8))
def test_a_screen_is_small(number, language):
    shown = page(lab := at_screen(number))
    assert 2 <= len(re.findall(r"。|\.”?(?= |$)", shown.select_one(".ac-story").text)) <= 3
    assert len(shown.select(".ac-story mark")) == len(shown.select(".ac-picture")) == 1
    assert len(shown.select("button, select, input, [role=button]")) <= 6
    assert language == "ja" or not japanese_in(markup(lab))


def test_values_stay_when_going_back_and_travel_in_a_link(monkeypatch):
    monkeypatch.setenv("ATTENTION_SITE", "https://example.org/")
    use(lab := labs.tour(), "名詞", "水")
    use(lab, "仕組みを見る →")
    nudge(lab, -3, 0)
    use(lab, "共有")
    address, link = control(lab, "リンク")["value"].split("#lab=")
    send(other := labs.tour(), "link", value=link)
    assert address == "https://example.org/index.html" and row(other, "X")[-2:] == [0.7, 1]
    use(other, "← 戻る")
    assert control(other, "名詞")["value"] == "水"


def test_a_link_of_version_1_opens():
    send(lab := labs.tour(), "link", value=RELEASED["tour"][0])
    assert row(lab, "A") == shares(-1, 2, 1)


@pytest.mark.parametrize(
    "bad", [{"screen": 7}, {"noun": 4}, {"query": [9, 0]}, {"arrow": 1}, {"embedding": [0]}]
)
def test_a_forged_link_is_refused(bad):
    pair = [1, 1]
    good = {"screen": 5, "noun": 0, "attention": True, "score": 1, "pull": 4}
    good |= {"embedding": pair, "arrow": pair, "query": pair}
    send(lab := labs.tour(), "link", value=forged("tour", good | bad))
    assert "リンクを開けません" in status(lab) and "1/7" in markup(lab)
    send(lab, "link", value=forged("tour", good))
    assert "6/7" in markup(lab)
