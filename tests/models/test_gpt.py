"""GPT-2: from the extract with no download, and from the model where this machine has it."""

import json
import re

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from helpers import gpt, labs
from helpers.realmodel.gpt import extract, model
from helpers.realmodel.gpt.extract import COPIERS, EVERY_HEAD, FISH, LIST, MARY, MOUSE, MOVERS
from helpers.realmodel.gpt.weights import OnDisk
from tests.labs.test_links import address, forged, opened, refusal, url  # noqa: F401
from tests.labs.test_trace import evaluate
from tests.models.test_real_model import hub  # noqa: F401
from tests.support.board import (
    cells,
    choose_preset,
    control,
    formula,
    markup,
    pick,
    plain,
    send,
    status,
    table,
    tick,
    use,
    wait,
)

OWN = "The dog found a bone. Then the dog ate the"
DOWNLOAD = "モデルをダウンロード（548 MB）"
# Measured with transformers, to two decimals
REFERENCE = [
    (FISH, (), " fish", 0.53),
    (FISH, [(9, 6), (8, 11), (10, 0)], " fish", 0.25),
    (MOUSE, (), " mouse", 0.73),
    (MOUSE, MOVERS, " mouse", 0.81),
    (MARY, (), " Mary", 0.45),
    (MARY, MOVERS, " Mary", 0.25),
    (LIST, (), " seed", 0.22),
    (LIST, COPIERS, " seed", 0.04),
]


@pytest.fixture
def nothing(hub, monkeypatch):  # noqa: F811
    monkeypatch.delenv("ATTENTION_GPT_DIR", raising=False)
    return hub


def assert_reference(**source):
    for text, off, word, chance in REFERENCE:
        found = gpt(text, off=off, **source)
        assert dict(found.top(5))[word] == pytest.approx(chance, abs=0.0051)
        assert "".join(found.tokens) == text and found.A.shape == (12, 12, *[len(found.tokens)] * 2)
        assert_allclose(found.A.sum(axis=-1), 1, atol=1e-5)
        assert not np.triu(found.A, 1).any() and found.A[4, 11, -1, -2] > 0.98


def test_the_extract_gives_the_reference_figures_and_every_single_head(nothing):
    assert_reference()
    lowest = min(dict(gpt(FISH, off=[head]).top(10))[" fish"] for head in EVERY_HEAD)
    assert 0.3 < lowest < 0.33  # so the card's hint is true: no single head is enough
    assert all(gpt(FISH, off=[head]).top(1)[0][0] == " fish" for head in EVERY_HEAD)
    assert gpt(FISH, off=[[2, 0], (0, 10), (2, 0)]).top(1)[0][0] == " cat"
    assert nothing.asked == [] and extract.PATH.stat().st_size < 2_000_000
    with pytest.raises(ValueError, match="extract=False"):
        gpt(FISH).top(11)


@pytest.mark.parametrize(
    ("text", "off", "said"),
    [
        ("", (), "空"),
        (" \n", (), "空"),
        ("a " * 513, (), "512 トークンまで"),
        ("a" * 60_000, (), "512 トークンまで"),
        (OWN, [(12, 0)], "層"),
        (OWN, [(0, -1)], "ヘッド"),
        (OWN, (9, 6), r"\(9, 6\)"),
        (OWN, [(1, 2, 3)], "層とヘッドの組"),
    ],
    ids=range(8),
)
def test_bad_input_is_refused_before_any_download(nothing, text, off, said):
    with pytest.raises(ValueError, match=said):
        gpt(text, off=off)
    assert nothing.asked == []


def test_the_model_gives_the_reference_figures_and_whole_bytes(gpt_folder):
    assert_reference(folder=gpt_folder)
    found = gpt("猫は\ufffd <|endoftext|>", folder=gpt_folder)
    assert (
        found.tokens[0].startswith("\\xe7")
        and "は" in found.tokens
        and "<|endoftext|>" not in found.tokens
    )
    everything = found.top(50257)
    assert "\ufffd" not in str([found.tokens, everything]) and sum(
        it for _, it in everything
    ) == pytest.approx(1)
    with pytest.raises(ValueError, match="600 トークン"):
        gpt("a." * 300, folder=gpt_folder)


def test_the_tokens_are_those_of_the_tokenizers_library(gpt_folder):
    from tokenizers import Tokenizer

    theirs, ours = (
        Tokenizer.from_file(str(gpt_folder / "tokenizer.json")),
        OnDisk(gpt_folder).vocabulary(),
    )
    pieces = st.sampled_from(
        [*" \n\t\u3000\x1c\x85'_.0²é猫😀", "'s", "'S", "'ll", "  ", "ing", "The", "aaa", "00"]
    )

    @settings(max_examples=500)
    @given(st.lists(pieces | st.characters(max_codepoint=0x4FF), max_size=20).map("".join))
    @example((extract.PATH.parents[2] / "README.md").read_text("utf-8"))
    def agree(text):
        assert list(ours.ids(text)) == theirs.encode(text).ids

    agree()


def test_the_extract_is_what_the_model_gives(gpt_folder):
    for text in extract.GROUPS:
        runs = list(extract.shipped(text))
        for off in [*runs[::23], *runs[-2:]]:
            shipped, computed = (gpt(text, off=off, extract=it) for it in (True, False))
            assert shipped.tokens == computed.tokens
            assert dict(shipped.top(5)) == pytest.approx(dict(computed.top(5)), abs=5e-4)
            assert_allclose(shipped.A, computed.A, atol=0.015 if off else 1e-3)


def test_a_heads_push_is_its_own_term_of_the_logit(gpt_folder):
    """Worked forwards, head by head, where the lab's map is worked backwards from the word."""
    weights, ids = OnDisk(gpt_folder).weights(), OnDisk(gpt_folder).vocabulary().ids(MARY)
    done, found = list(model.layers(weights, ids)), extract.lookup(MARY, ())
    for at, head in [*MOVERS, (10, 7), (0, 0)]:
        term = done[at].Z[head, -1] @ weights[f"h.{at}.attn.c_proj.weight"][64 * head :][:64]
        logits = weights["wte.weight"] @ (
            (term - term.mean()) / done[-1].X[-1].std() * weights["ln_f.weight"]
        )
        assert logits[ids[1]] - logits.mean() == pytest.approx(
            found.pushing(ids[1])[at, head], abs=0.01
        )


def test_the_map_has_the_heads_of_wang_et_al(nothing):
    choose_preset(lab := labs.gpt(), "Mary")
    pushes = np.nan_to_num(table(lab, "push"))
    ranked = [divmod(int(at), 12) for at in np.argsort(-pushes.ravel(), kind="stable")]
    assert set(ranked[:4]) == {*MOVERS, (10, 2)} and ranked[-2:] == [(11, 10), (10, 7)]


def test_the_lab_follows_a_head_switches_it_off_and_its_sums_add_up(nothing):
    lab = labs.gpt()
    assert (
        "次に来るのは「fish」でしょう（0.534）" in status(lab)
        and "猫は魚を" in status(lab)
        and "data-arc" in markup(lab)
    )
    pick(lab, "push:8:11")
    assert "data-ribbon" in markup(lab)
    assert_allclose(table(lab, "A")[:, 0], gpt(FISH).A[8, 11, -1], atol=0.001)
    use(lab, "ヘッド 8.11 を止める")
    assert "「fish」は 0.534 → 0.446" in status(lab) and ">✕</td>" in markup(lab)
    use(lab, "温度", 2)
    pick(lab, "chances:1:0")
    assert "「cat」を押す強さ" in markup(lab)
    for cell in ("points:1:0", "points:1:1", "chances:1:0", "A:4:0"):
        pick(lab, cell)
        send(lab, "unfold")
        _, *sides, result = re.split(" [=≈] ", formula(lab))
        texts = {key: it.texts for key, it in lab._model.snapshot.sheet.tables.items()}
        assert sides and all(
            abs(evaluate(it, texts).mid - float(plain(result))) < 0.06 for it in sides
        )
        assert formula(lab).count('data-cell="push:') == 144 * (cell == "points:1:0")
    assert markup(opened("gpt", url(lab))).count("ヘッド 8.11 を戻す") == 1 and nothing.asked == []


def test_the_lab_asks_before_it_downloads_and_a_failure_loses_nothing(nothing):
    lab = labs.gpt()
    before = cells(lab)
    for act in (lambda: use(lab, "「fish」を足す ▶"), lambda: use(lab, "文", "猫は魚")):
        act()
        assert "モデルが必要です" in status(lab) and not tick(lab) and cells(lab) == before
    assert "英語だけ" in status(lab) and nothing.asked == []
    nothing.go.set()
    use(lab, DOWNLOAD)
    wait(lab)
    assert (
        "ダウンロードできませんでした" in status(lab)
        and control(lab, "文")["value"] == "猫は魚"
        and control(lab, DOWNLOAD)
    )
    use(lab, "文", MOUSE)
    assert "「mouse」" in status(lab) and DOWNLOAD not in markup(lab)


@pytest.mark.parametrize(
    "field", [{"off": [[12, 0]]}, {"added": [50257]}, {"text": ""}, {"head": 3}, {"temperature": 0}]
)
def test_a_link_is_checked(nothing, field):
    record = {
        "text": FISH,
        "off": [],
        "added": [],
        "temperature": 1,
        "head": None,
        "following": False,
        "chosen": None,
    }
    assert "モデルが必要" in status(opened("gpt", forged("gpt", record | {"text": OWN})))
    refusal("gpt", forged("gpt", record | field))


def test_the_lab_computes_only_what_has_changed_and_gets_what_a_whole_run_does(
    gpt_folder, nothing, monkeypatch
):
    computed, layer = [], model.layer
    lab, nothing.folder = labs.gpt(), gpt_folder
    nothing.go.set()

    def after(act, text, off=()):
        with monkeypatch.context() as patch:
            patch.setattr(
                model, "layer", lambda X, *rest: computed.append(len(X)) or layer(X, *rest)
            )
            computed.clear()
            act()
            wait(lab)
        assert_allclose(
            table(lab, "chances")[:4, 0],
            [it for _, it in gpt(text, off=off, folder=gpt_folder).top(4)],
            atol=6e-4,
        )
        return computed

    use(lab, "文", OWN)
    assert after(lambda: use(lab, DOWNLOAD), OWN) == [11] * 12
    assert after(lambda: use(lab, "「bone」を足す ▶"), f"{OWN} bone") == [1] * 12
    pick(lab, "push:9:6")
    assert after(lambda: use(lab, "ヘッド 9.6 を止める"), f"{OWN} bone", [(9, 6)]) == [12] * 3
    assert after(lambda: use(lab, "元に戻す"), f"{OWN} bone") == []
    assert after(lambda: use(lab, "文", f"{OWN} <b> {LIST}"), f"{OWN} <b> {LIST}")[0] < 20
    assert "その他" in markup(lab) and table(lab, "A").sum() == pytest.approx(1, abs=0.01)
    use(lab, "文", long := "a " * 65)
    assert "64 トークンまで" in status(lab) and control(lab, "文")["value"] == long


def test_a_wrong_folder_is_named(tmp_path, gpt_folder):
    with pytest.raises(ValueError, match="tokenizer.json がありません"):
        gpt(FISH, folder=tmp_path)
    (tmp_path / "tokenizer.json").write_text(json.dumps({"model": {"vocab": {"a": 0}}}), "utf-8")
    with pytest.raises(ValueError, match="tokenizer.json を読めません"):
        gpt(FISH, folder=tmp_path)
    (tmp_path / "tokenizer.json").write_bytes((gpt_folder / "tokenizer.json").read_bytes())
    (tmp_path / "model.safetensors").write_bytes(b"cut")
    with pytest.raises(ValueError, match="gpt2 の重みとして読めません"):
        gpt(FISH, folder=tmp_path)


def test_the_last_card_counts_the_heads(nothing):
    send(lab := labs.gpt(), "card", value=4)
    for layer, head in ((9, 6), (8, 11), (10, 0)):
        assert "まだです" in markup(lab)
        pick(lab, f"push:{layer}:{head}")
        use(lab, f"ヘッド {layer}.{head} を止める")
    assert "達成" in markup(lab) and "止めたのは 3 個で、最少は 2 個" in markup(lab)
