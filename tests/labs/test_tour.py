"""The tour, screen by screen, against arithmetic done here."""

import math
import re

import pytest

from helpers import experiments, labs
from helpers.files.shipped import notebooks
from tests.support.board import (
    attribute,
    control,
    controls,
    markup,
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
    return pytest.approx([math.exp(score) / total for score in scores], abs=5e-4)


def nudge(lab, right, up):
    send(lab, "nudge", control=attribute(lab, "data-drag")[0], right=right, up=up)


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
        assert {arc.attrs["stroke-width"] for arc in select(lab, "[data-arc]")} == {"0.00em"}
        use(lab, "attention を使う")


def test_moving_an_arrow_changes_its_numbers_and_its_dot_products():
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
        cat, fish, pronoun = row(lab, "A")
        assert [cat, fish, pronoun] == shares(1, score, 2)
        z = re.search(r"それ \((.*?), (.*?)\)", markup(lab)).groups()
        assert list(map(float, z)) == pytest.approx([cat + pronoun, fish + pronoun], abs=0.007)
        colours.append(bytes.fromhex(select(lab, "rect[color]")[-1].attrs["color"][1:]))
    fish = bytes.fromhex(select(lab, "rect[color]")[1].attrs["color"][1:])
    assert math.dist(colours[1], fish) < 20 < 200 < math.dist(colours[0], fish)


def test_the_pronoun_looks_at_itself_until_its_query_is_moved_to_the_fish():
    assert "自分をいちばん見ます（58%）" in status(lab := at_screen(6))
    nudge(lab, -20, 10)
    assert row(lab, "A") == shares(-1, 2, 1) and "「魚」をいちばん" in status(lab)
    assert row(lab, "X") == [1, 0, 0, 1, 1, 1]


def test_the_formula_leads_to_its_sections_and_the_tour_to_8_2():
    assert row(lab := at_screen(7), "A") == [0.053, 0.894, 0.053]
    sections = {}
    for link in select(lab, "a"):
        name, _, anchor = link.attrs["href"].partition("#")
        (path,) = [path for path in notebooks() if path.name == name]
        assert not anchor or f'id=\\"{anchor}\\"' in path.read_text(encoding="utf-8")
        sections[(link.css_first("b") or link).text()] = int(name[2:4])
    assert sections == {"Z": 6, "softmax": 2, "Q": 3, "Kᵀ": 3, "√dk": 4, "V": 3, "8.2 へ進む →": 2}


@pytest.mark.parametrize("number", range(1, 8))
def test_a_screen_has_few_sentences_and_controls(number, language):
    lab = at_screen(number)
    assert 2 <= len(re.findall(r"。|\.”?(?= |$)", text_of(lab, ".ac-story"))) <= 3
    assert len(select(lab, ".ac-story mark")) == len(select(lab, ".ac-picture")) == 1
    assert len(select(lab, "button:not(.ac-revive), select, input, [role=button]")) <= 6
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
    send(lab := labs.tour(), "link", value=STORED_LINKS["tour"][0])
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
