import json
import math
import re
import subprocess
import sys
import threading
import time
import unicodedata
from pathlib import Path

import numpy as np
import pytest
from filelock import FileLock
from numpy.testing import assert_allclose, assert_array_equal

import helpers
from helpers import labs, real_attention, softmax
from helpers.realmodel import extract, sentences, source
from helpers.realmodel.bert import gelu
from tests.labs.test_trace import check_every_formula
from tests.support.board import (
    assert_shows,
    choose_preset,
    control,
    markup,
    pick,
    plain,
    status,
    table,
    tables,
    tick,
    use,
    wait,
)

TEXT = "猫は魚を見つけた。それを食べた。"
# Measured with transformers (eager attention): layer 8, head 2, row それを.
ROW = [
    0.0186,
    0.0262,
    0.0151,
    0.4521,
    0.0727,
    0.0206,
    0.0214,
    0.0136,
    0.0805,
    0.1152,
    0.0624,
    0.0156,
    0.0121,
    0.0739,
]
ROOT = Path(__file__).resolve().parents[2]
DOWNLOAD = "モデルをダウンロード（714 MB）"


@pytest.fixture
def model():
    paths = [source.BERT.local(name) for name in (source.TOKENIZER, source.WEIGHTS)]
    if not all(paths):
        pytest.skip("the real model (714 MB) is not on this machine; see docs/real-model.md")
    return paths[0].parent


@pytest.fixture
def hub(monkeypatch):
    """An empty cache, and a hub that fails until it is given a folder to serve."""

    class Hub:
        folder, cached, asked, go = None, {}, [], threading.Event()

        def download(self, repository, name, *, revision, tqdm_class):
            self.asked.append(name)
            if tqdm_class:
                with tqdm_class(total=714e6, mininterval=0) as bar:
                    bar.update(714e6 / 4)
                self.go.wait(30)
            if self.folder is None:
                raise ConnectionError
            return self.cached.setdefault(name, str(self.folder / name))

    hub = Hub()
    monkeypatch.delenv(source.BERT.setting, raising=False)
    monkeypatch.setattr(
        "huggingface_hub.try_to_load_from_cache", lambda _, name, **__: hub.cached.get(name)
    )
    monkeypatch.setattr("huggingface_hub.hf_hub_download", hub.download)
    return hub


def assert_reference(real, tolerance):
    assert " ".join(real.tokens) == "[CLS] 猫 は 魚 を 見 つ ##けた 。 それを 食 べた 。 [SEP]"
    assert real.A.shape == (12, 12, 14, 14)
    assert_allclose([*real.A[8, 2, 9], real.A[5, 10, 9, 8]], [*ROW, 0.9590], atol=tolerance)


def test_the_extract_needs_no_model_and_agrees_with_itself(hub, language):
    assert_reference(real_attention(TEXT), 1e-3)
    for real in map(real_attention, sentences()):
        Q, K, _ = real.qkv(8, 2)
        assert_allclose(softmax(Q @ K.T / 8), real.A[8, 2], atol=1e-3)
        assert_allclose(softmax(real.S), real.A, atol=4e-3)
    assert hub.asked == [] and extract.path_of(language).stat().st_size < 1_000_000
    with pytest.raises(ValueError, match="extract=False"):
        real.qkv(0, 0)


def test_the_model_gives_the_reference_figures(model):
    assert_reference(real_attention(TEXT, folder=model), 1e-4)


def test_the_extract_is_what_the_model_gives(model, language):
    from tools.make_extract import build

    with np.load(extract.path_of(language)) as shipped:
        rebuilt = build()
        assert json.loads(shipped["index"].tobytes()) == json.loads(rebuilt.pop("index").tobytes())
        for name, values in rebuilt.items():
            assert_allclose(
                shipped[name], values, atol=1e-3, rtol=0 if name[0] in "As" else 2e-3, err_msg=name
            )


def test_gelu_is_the_exact_one():
    x = np.linspace(-8, 8, 321)
    assert_allclose(gelu(x), [v * (1 + math.erf(v / 2**0.5)) / 2 for v in x], atol=1e-6)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "空"),
        (" 　\n", "空"),
        (None, "文字列"),
        ("猫" * 511, "（511 文字）.*512"),
        ("a " * 600, "512"),
        ("あ" * 10**6, "512"),
        ("\ud800", "文字化け"),
    ],
    ids=range(7),
)
def test_refusals_come_before_any_download(hub, text, cause):
    with pytest.raises(ValueError, match=cause):
        real_attention(text)
    assert hub.asked == []


@pytest.mark.parametrize("library", ["huggingface_hub", "tokenizers", "safetensors"])
def test_a_missing_library_is_named_with_its_install_command(model, library):
    code = f"""import sys; sys.modules[{library!r}] = None
import helpers; helpers.labs.real_model(); helpers.real_attention({TEXT!r})
try: helpers.real_attention("犬")
except ValueError as error: print(error)"""
    said = subprocess.check_output([sys.executable, "-Xutf8", "-c", code], cwd=ROOT).decode()
    wanted = re.findall('"(.*?)"', said.partition("%pip install")[2])
    assert f"{library} が必要です" in said and len(wanted) == 3
    assert set(wanted) <= set((ROOT / "requirements.txt").read_text(encoding="utf-8").split())


def test_a_download_clears_what_a_killed_one_left(hub, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    name = "models--google-bert--bert-base-multilingual-cased"
    kept = {"running.0badf00d.incomplete", "resumable.incomplete", "whole"}
    for folder in (blobs := tmp_path / name / "blobs", locks := tmp_path / ".locks" / name):
        folder.mkdir(parents=True)
    for part in (*kept, "killed.12345678.incomplete"):
        (blobs / part).touch()
    with FileLock(locks / "running.lock"), pytest.raises(ValueError, match="ダウンロード"):
        real_attention("犬")
    assert {path.name for path in blobs.iterdir()} == kept


def test_limits_and_odd_text(model):
    for text, cause in (
        ("!" * 511, "513 トークン"),
        ("猫" * 512 + "!" * 248, "（762 トークン）"),
        ("\u200b", "空"),
    ):
        with pytest.raises(ValueError, match=cause):
            real_attention(text)
    real = real_attention("[SEP]鰯😀")
    assert real.tokens.count("[SEP]") == 1 and real.unknown == ["鰯", "😀"]


def test_a_wrong_folder_is_named(model, tmp_path):
    with pytest.raises(ValueError, match="tokenizer.json がありません"):
        real_attention(TEXT, folder=tmp_path)
    (tmp_path / source.TOKENIZER).write_bytes((model / source.TOKENIZER).read_bytes())
    with (model / source.WEIGHTS).open("rb") as whole:
        (tmp_path / source.WEIGHTS).write_bytes(whole.read(100_000))
    with pytest.raises(ValueError, match="model.safetensors を.*読めません"):
        real_attention(TEXT, folder=tmp_path)


def test_every_control_of_the_lab(hub):
    lab = labs.real_model()
    for name, value in {
        "文": "猫は鰯",
        "層": 3,
        "ヘッド": 7,
        "見る側": "4 ",
        "見られる側": "1 ",
    }.items():
        use(lab, name, value)
    A = real_attention(sentences()[5]).A
    assert_shows(lab, "A", A[3, 7])
    assert_shows(lab, "heads", A[:, :, 4, 1])
    assert "「鰯」は語彙にない" in status(lab)
    pick(lab, "A:9:8")
    assert "強い順に 層 5・ヘッド 10" in tables(lab)
    pick(lab, "heads:5:10")
    assert control(lab, "層")["value"] == "5" and control(lab, "見られる側")["value"] == "8 。"
    assert_shows(lab, "A", A[5, 10])
    for preset, headline in (
        ("猫と魚", "「それを」が「猫」"),
        ("失敗", "「それを」が「を」"),
        ("直前", "「それを」が「。」を見る重みは 0.96"),
    ):
        choose_preset(lab, preset)
        assert headline in status(lab)


def test_a_presets_note_goes_when_it_no_longer_holds(hub):
    lab = labs.real_model()
    choose_preset(lab, "猫と魚")
    assert "新しい目的語" in status(lab)
    pick(lab, "heads:0:0")
    assert (
        "新しい目的語" not in status(lab) and control(lab, "プリセット")["value"] == "プリセット…"
    )


def test_a_sentence_is_announced_before_it_is_computed(model):
    lab = labs.real_model()
    use(lab, "自分の文", "犬が走る。")
    assert "計算しています" in markup(lab) and "それを" in status(lab)
    wait(lab)
    assert "計算しています" not in markup(lab) and "「犬」が" in status(lab)


def test_no_rows_largest_weight_is_out_of_sight(model):
    lab, text = labs.real_model(), "朝、猫は庭で魚を見つけた。そして、それをゆっくり食べた。"
    use(lab, "自分の文", text)
    wait(lab)
    real = real_attention(text)
    hidden = []
    for head in range(12):
        use(lab, "ヘッド", head)
        shown = np.nan_to_num(table(lab, "A"))
        hidden += [(head, i) for i in range(16) if shown[i, 16] > shown[i, :16].max()]
    assert len(real.tokens) > 16 and len(hidden) == 4
    for head, i in hidden:
        use(lab, "ヘッド", head)
        largest = np.nanmax(table(lab, "A")[i])
        pick(lab, f"A:{i}:16")  # brings that token into view
        row, column = (
            int(control(lab, name)["value"].split()[0]) for name in ("見る側", "見られる側")
        )
        assert column == real.A[8, head, row].argmax()
        assert abs(real.A[8, head, row].max() - largest) <= 0.005
        use(lab, "元に戻す")


def finish_download(lab, hub):
    hub.go.clear()
    use(lab, DOWNLOAD)
    for _ in range(3000):
        if tick(lab) and "25%" in plain(markup(lab)):
            break
        time.sleep(0.01)
    assert '<progress value="0.25"' in markup(lab)
    hub.go.set()
    wait(lab)


def test_the_lab_asks_first_and_survives_a_failed_download(hub):
    lab = labs.real_model()
    use(lab, "自分の文", "犬が走る。")
    assert "714 MB" in status(lab) and hub.asked == []
    finish_download(lab, hub)
    assert "ダウンロードできませんでした" in status(lab) and control(lab, DOWNLOAD)
    use(lab, "層", 5)
    assert_shows(lab, "A", real_attention(TEXT).A[5, 2])


def test_a_retry_shows_the_readers_sentence_however_long_or_odd(model, hub):
    lab = labs.real_model()
    use(lab, "自分の文", "<b>$x$" + "犬は骨を見つけた。" * 8 + "それを埋めた。")
    finish_download(lab, hub)
    hub.folder = model
    finish_download(lab, hub)
    assert "「それを」が" in status(lab) and table(lab, "A").shape == (16, 17)
    assert "のうち 16 個だけ表示" in plain(tables(lab))
    shown = table(lab, "A")
    pick(lab, "A:5:1")
    assert_array_equal(table(lab, "A"), shown)  # a click does not reshuffle the tokens
    assert check_every_formula(lab) > 100
    use(lab, "最初の値に戻す")
    assert control(lab, "自分の文")["value"] == "" and len(control(lab, "文")["options"]) == 7


def test_a_decomposed_sentence_is_the_same_sentence():
    text = helpers.realmodel.sentences()[0]
    apart = unicodedata.normalize("NFD", text)
    assert (
        apart != text
        and helpers.real_attention(apart).tokens == helpers.real_attention(text).tokens
    )
