"""GPT-2 and its lab, from the extract that the package ships. No model is needed."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

from helpers import gpt, labs
from helpers.realmodel.gpt import extract
from helpers.realmodel.gpt.extract import EVERY_HEAD, FISH, MOUSE, MOVERS
from tests.support.board import (
    cells,
    choose_preset,
    control,
    formula,
    markup,
    pick,
    plain,
    select,
    send,
    status,
    table,
    text_of,
    tick,
    use,
    wait,
)
from tests.support.links import forged, opened, refusal, url
from tests.support.models import OWN, assert_gpt_reference
from tests.support.numbers import all_texts, evaluate


def test_the_extract_gives_the_reference_figures_and_every_single_head(hub):
    assert_gpt_reference()
    lowest = min(dict(gpt(FISH, off=[head]).top(10))[" fish"] for head in EVERY_HEAD)
    assert 0.3 < lowest < 0.33  # so the card's hint is true: no single head is enough
    assert all(gpt(FISH, off=[head]).top(1)[0][0] == " fish" for head in EVERY_HEAD)
    assert gpt(FISH, off=[[2, 0], (0, 10), (2, 0)]).top(1)[0][0] == " cat"
    assert hub.asked == [] and extract.PATH.stat().st_size < 2_000_000
    with pytest.raises(ValueError, match="extract=False"):
        gpt(FISH).top(11)


@pytest.mark.parametrize(
    ("text", "off", "said"),
    [
        ("", (), "空"),
        (" \n", (), "空"),
        ("a " * 513, (), "512 トークンまで"),
        ("a" * 5001, (), "5,000 文字まで"),
        (OWN, [(12, 0)], "層"),
        (OWN, [(0, -1)], "ヘッド"),
        (OWN, (9, 6), r"\(9, 6\)"),
        (OWN, [(1, 2, 3)], "層とヘッドの組"),
    ],
    ids=range(8),
)
def test_bad_input_is_refused_before_any_download(hub, text, off, said):
    with pytest.raises(ValueError, match=said):
        gpt(text, off=off)
    assert hub.asked == []


def test_the_map_has_the_heads_of_wang_et_al(hub):
    choose_preset(lab := labs.gpt(), "Mary")
    pushes = np.nan_to_num(table(lab, "push"))
    ranked = [divmod(int(at), 12) for at in np.argsort(-pushes.ravel(), kind="stable")]
    assert set(ranked[:4]) == {*MOVERS, (10, 2)} and ranked[-2:] == [(11, 10), (10, 7)]


def test_the_lab_follows_a_head_switches_it_off_and_its_sums_add_up(hub):
    lab = labs.gpt()
    assert "次に来そうな語は「fish」です（確率 0.534）" in status(lab) and "猫は魚を" in status(lab)
    assert select(lab, "[data-arc]")
    pick(lab, "push:8:11")
    assert "ヘッド 8.11 は「fish」をいちばん" in status(lab)
    assert len(select(lab, '[data-bar^="chances:"]')) == 5
    assert_allclose(table(lab, "A")[:, 0], gpt(FISH).A[8, 11, -1], atol=0.001)
    use(lab, "switch")
    assert "1 個止めると、「fish」の確率は 0.534 → 0.446" in status(lab)
    use(lab, "view:picture")
    assert text_of(lab, '[data-cell="push:8:11"]') == "✕"
    use(lab, "temperature", 2)
    pick(lab, "chances:1:0")
    assert "「cat」を推す強さ" in markup(lab)
    for cell in ("points:1:0", "points:1:1", "chances:1:0", "A:4:0"):
        pick(lab, cell)
        send(lab, "unfold")
        _, *sides, result = re.split(" [=≈] ", formula(lab))
        texts = all_texts(lab)
        values = [evaluate(side, texts).mid for side in sides]
        assert values and all(abs(value - float(plain(result))) < 0.06 for value in values)
        assert formula(lab).count('data-cell="push:') == 144 * (cell == "points:1:0")
    assert markup(opened("gpt", url(lab))).count("ヘッド 8.11 を戻す") == 1 and hub.asked == []


def test_the_lab_asks_before_it_downloads_and_a_failure_loses_nothing(hub):
    lab = labs.gpt()
    before = cells(lab)
    for act in (lambda: use(lab, "append"), lambda: use(lab, "typed:own", "猫は魚")):
        act()
        assert "モデルが必要です" in status(lab) and not tick(lab) and cells(lab) == before
    assert "英語だけ" in status(lab) and hub.asked == []
    hub.broken = True
    use(lab, "download")
    wait(lab)
    assert "ダウンロードできませんでした" in status(lab) and control(lab, "download")
    assert control(lab, "typed:own")["value"] == "猫は魚"
    use(lab, "typed:own", MOUSE)
    assert "「mouse」" in status(lab) and 'data-action="download"' not in markup(lab)


@pytest.mark.parametrize(
    "field", [{"off": [[12, 0]]}, {"added": [50257]}, {"text": ""}, {"head": 3}, {"temperature": 0}]
)
def test_a_link_with_a_bad_value_is_refused(hub, field):
    record = {"text": FISH, "off": [], "added": [], "temperature": 1}
    record |= {"head": None, "following": False, "chosen": None}
    assert "モデルが必要" in status(opened("gpt", forged("gpt", record | {"text": OWN})))
    refusal("gpt", forged("gpt", record | field))


def test_the_last_card_counts_the_heads(hub):
    send(lab := labs.gpt(), "card", value=4)
    for layer, head in ((9, 6), (8, 11), (10, 0)):
        assert "まだです" in markup(lab)
        pick(lab, f"push:{layer}:{head}")
        use(lab, "switch")
    assert "達成" in markup(lab) and "止めたのは 3 個で、最少は 2 個" in markup(lab)
    assert "ヘッドを 3 個止めると" in status(lab)
