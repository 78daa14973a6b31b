"""GPT-2 itself, which must have been downloaded."""

import json

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from tokenizers import Tokenizer

from helpers import gpt, labs
from helpers.realmodel.gpt import extract, model
from helpers.realmodel.gpt.extract import FISH, LIST, MARY, MOVERS
from helpers.realmodel.gpt.weights import OnDisk
from tests.support import ROOT
from tests.support.board import control, markup, pick, status, table, use, wait
from tests.support.models import OWN, assert_gpt_reference


def test_the_model_gives_the_reference_figures_and_whole_bytes(gpt_folder):
    assert_gpt_reference(folder=gpt_folder)
    found = gpt("猫は\ufffd <|endoftext|>", folder=gpt_folder)
    assert found.tokens[0].startswith("\\xe7") and "は" in found.tokens
    assert "<|endoftext|>" not in found.tokens
    everything = found.top(50257)
    assert "\ufffd" not in str([found.tokens, everything])
    assert sum(chance for _, chance in everything) == pytest.approx(1)
    with pytest.raises(ValueError, match="600 トークン"):
        gpt("a." * 300, folder=gpt_folder)


def test_the_tokens_are_those_of_the_tokenizers_library(gpt_folder):
    theirs = Tokenizer.from_file(str(gpt_folder / "tokenizer.json"))
    ours = OnDisk(gpt_folder).vocabulary()
    pieces = st.sampled_from(
        [*" \n\t\u3000\x1c\x85'_.0²é猫😀", "'s", "'S", "'ll", "  ", "ing", "The", "aaa", "00"]
    )

    @settings(max_examples=500)
    @given(st.lists(pieces | st.characters(max_codepoint=0x4FF), max_size=20).map("".join))
    @example((ROOT / "README.md").read_text("utf-8"))
    @example("a" * 5000)
    @example("猫は魚を見つけた" * 625)
    @example("".join(filter(str.isalpha, (ROOT / "README.md").read_text("utf-8"))))
    def agree(text):
        assert list(ours.ids(text)) == theirs.encode(text).ids

    agree()


def test_the_extract_is_what_the_model_gives(gpt_folder):
    for text in extract.GROUPS:
        runs = list(extract.shipped(text))
        for off in [*runs[::23], *runs[-2:]]:
            shipped, computed = (gpt(text, off=off, extract=stored) for stored in (True, False))
            assert shipped.tokens == computed.tokens
            assert dict(shipped.top(5)) == pytest.approx(dict(computed.top(5)), abs=5e-4)
            assert_allclose(shipped.A, computed.A, atol=0.015 if off else 1e-3)


def test_a_heads_push_is_its_own_term_of_the_logit(gpt_folder):
    """Worked forwards, head by head, where the lab's map is worked backwards from the word."""
    weights, ids = OnDisk(gpt_folder).weights(), OnDisk(gpt_folder).vocabulary().ids(MARY)
    done, found = list(model.layers(weights, ids)), extract.lookup(MARY, ())
    for at, head in [*MOVERS, (10, 7), (0, 0)]:
        term = done[at].Z[head, -1] @ weights[f"h.{at}.attn.c_proj.weight"][64 * head :][:64]
        normalised = (term - term.mean()) / done[-1].X[-1].std() * weights["ln_f.weight"]
        logits = weights["wte.weight"] @ normalised
        push = found.pushing(ids[1])[at, head]
        assert logits[ids[1]] - logits.mean() == pytest.approx(push, abs=0.01)


def test_the_lab_computes_only_what_has_changed_and_gets_what_a_whole_run_does(
    gpt_folder, hub, monkeypatch
):
    computed, layer = [], model.layer
    lab, hub.folder = labs.gpt(), gpt_folder
    hub.go.set()

    def after(act, text, off=()):
        with monkeypatch.context() as patch:
            patch.setattr(
                model, "layer", lambda X, *rest: computed.append(len(X)) or layer(X, *rest)
            )
            computed.clear()
            act()
            wait(lab)
        expected = [chance for _, chance in gpt(text, off=off, folder=gpt_folder).top(4)]
        assert_allclose(table(lab, "chances")[:4, 0], expected, atol=6e-4)
        return computed

    use(lab, "typed:own", OWN)
    assert after(lambda: use(lab, "download"), OWN) == [11] * 12
    assert after(lambda: use(lab, "append"), f"{OWN} bone") == [1] * 12
    pick(lab, "push:9:6")
    assert after(lambda: use(lab, "switch"), f"{OWN} bone", [(9, 6)]) == [12] * 3
    assert after(lambda: use(lab, "undo"), f"{OWN} bone") == []
    assert after(lambda: use(lab, "typed:own", f"{OWN} <b> {LIST}"), f"{OWN} <b> {LIST}")[0] < 20
    assert table(lab, "A").sum() == pytest.approx(1, abs=0.01)
    use(lab, "view:picture")
    assert "その他" in markup(lab)
    use(lab, "typed:own", long := "a " * 65)
    assert "64 トークンまで" in status(lab) and control(lab, "typed:own")["value"] == long


def test_a_wrong_folder_is_named(tmp_path, gpt_folder):
    with pytest.raises(ValueError, match="tokenizer.json がありません"):
        gpt(FISH, folder=tmp_path)
    (tmp_path / "tokenizer.json").write_text(json.dumps({"model": {"vocab": {"a": 0}}}), "utf-8")
    with pytest.raises(ValueError, match="tokenizer.json を読めません"):
        gpt(FISH, folder=tmp_path)
    (tmp_path / "tokenizer.json").write_bytes((gpt_folder / "tokenizer.json").read_bytes())
    (tmp_path / "model.safetensors").write_bytes(b"cut")
    with pytest.raises(ValueError, match="model.safetensors を読めません.*同じ形のモデル"):
        gpt(FISH, folder=tmp_path)
