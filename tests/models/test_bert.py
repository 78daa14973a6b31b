"""BERT itself, which must have been downloaded."""

import json
import re
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from helpers import labs, real_attention
from helpers.realmodel import extract, source
from tests.support import ROOT
from tests.support.board import (
    control,
    markup,
    pick,
    plain,
    send,
    show_tables,
    status,
    table,
    use,
    wait,
)
from tests.support.models import TEXT, assert_bert_reference
from tests.support.numbers import check_every_formula
from tools.make_extract import build


def test_the_model_gives_the_reference_figures(bert_folder):
    assert_bert_reference(real_attention(TEXT, folder=bert_folder), 1e-4)


def test_the_extract_is_what_the_model_gives(bert_folder, language):
    with np.load(extract.path_of(language)) as shipped:
        rebuilt = build()
        assert json.loads(shipped["index"].tobytes()) == json.loads(rebuilt.pop("index").tobytes())
        for name, values in rebuilt.items():
            relative = 0 if name[0] in "As" else 2e-3
            assert_allclose(shipped[name], values, atol=1e-3, rtol=relative, err_msg=name)


@pytest.mark.parametrize("library", ["huggingface_hub", "tokenizers", "safetensors"])
def test_a_missing_library_is_named_with_its_install_command(bert_folder, library):
    code = f"""import sys; sys.modules[{library!r}] = None
import helpers; helpers.labs.real_model(); helpers.real_attention({TEXT!r})
try: helpers.real_attention("犬")
except ValueError as error: print(error)"""
    said = subprocess.check_output([sys.executable, "-Xutf8", "-c", code], cwd=ROOT).decode()
    wanted = re.findall('"(.*?)"', said.partition("%pip install")[2])
    assert f"{library} が必要です" in said and len(wanted) == 3
    assert set(wanted) <= set((ROOT / "requirements.txt").read_text(encoding="utf-8").split())


def test_too_many_tokens_are_refused_and_unknown_ones_are_listed(bert_folder):
    for text, cause in (
        ("!" * 511, "513 トークン"),
        ("猫" * 512 + "!" * 248, "（762 トークン）"),
        ("\u200b", "空"),
    ):
        with pytest.raises(ValueError, match=cause):
            real_attention(text)
    real = real_attention("[SEP]鰯😀")
    assert real.tokens.count("[SEP]") == 1 and real.unknown == ["鰯", "😀"]


def test_a_wrong_folder_is_named(bert_folder, tmp_path):
    with pytest.raises(ValueError, match="tokenizer.json がありません"):
        real_attention(TEXT, folder=tmp_path)
    (tmp_path / source.TOKENIZER).write_bytes((bert_folder / source.TOKENIZER).read_bytes())
    with (bert_folder / source.WEIGHTS).open("rb") as whole:
        (tmp_path / source.WEIGHTS).write_bytes(whole.read(100_000))
    with pytest.raises(ValueError, match="model.safetensors を.*読めません"):
        real_attention(TEXT, folder=tmp_path)


def test_a_sentence_is_announced_before_it_is_computed(bert_folder):
    lab = labs.real_model()
    use(lab, "typed:own", "犬が走る。")
    assert "計算しています" in markup(lab) and "それを" in status(lab)
    wait(lab)
    assert "計算しています" not in markup(lab) and "「犬」が" in status(lab)
    assert "共有できません" not in markup(lab)


def test_the_readers_sentence_goes_to_the_next_kernel(bert_folder):
    use(lab := labs.real_model(), "typed:own", "犬が走る。")
    wait(lab)
    use(lab, "head", 7)
    send(successor := labs.real_model(), "resume", value=lab.get_state()["_frame"]["kept"])
    wait(successor)
    assert "⚠" not in status(lab) and "ヘッド 7 では、「犬」が" in status(successor)
    assert_array_equal(table(successor, "A"), table(lab, "A"))


def test_no_rows_largest_weight_is_out_of_sight(bert_folder):
    lab, text = labs.real_model(), "朝、猫は庭で魚を見つけた。そして、それをゆっくり食べた。"
    use(lab, "typed:own", text)
    wait(lab)
    real = real_attention(text)
    hidden = []
    for head in range(12):
        use(lab, "head", head)
        shown = np.nan_to_num(table(lab, "A"))
        hidden += [(head, i) for i in range(16) if shown[i, 16] > shown[i, :16].max()]
    assert len(real.tokens) > 16 and len(hidden) == 4
    for head, i in hidden:
        use(lab, "head", head)
        largest = np.nanmax(table(lab, "A")[i])
        pick(lab, f"A:{i}:16")  # brings that token into view
        row, column = (
            int(control(lab, name)["value"].split()[0]) - 1 for name in ("token", "target")
        )
        assert column == real.A[8, head, row].argmax()
        assert abs(real.A[8, head, row].max() - largest) <= 0.005
        use(lab, "undo")


def test_a_retry_shows_the_readers_sentence_however_long_or_odd(bert_folder, hub):
    lab = labs.real_model()
    use(lab, "typed:own", "<b>$x$" + "犬は骨を見つけた。" * 8 + "それを埋めた。")
    hub.folder = bert_folder
    hub.go.set()
    for hub.broken in (True, False):
        use(lab, "download")
        wait(lab)
    assert "「それを」が" in status(lab) and table(lab, "A").shape == (16, 17)
    assert "のうち 16 個だけ表示" in plain(markup(show_tables(lab)))
    shown = table(lab, "A")
    pick(lab, "A:5:1")
    assert_array_equal(table(lab, "A"), shown)  # a click does not reshuffle the tokens
    some_rows = [("A", row, column) for row in range(0, 16, 3) for column in range(17)]
    assert check_every_formula(lab, start=[*some_rows, ("heads", 8, 2)]) > 100
    use(lab, "reset")
    assert control(lab, "typed:own")["value"] == "" and len(control(lab, "text")["options"]) == 7
