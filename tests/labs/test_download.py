"""Downloading a model in Jupyter, and stopping that, against a stand-in for the hub."""

import re
from pathlib import Path

import pytest
from filelock import FileLock

from helpers import gpt, labs, real_attention
from tests.support.board import control, markup, status, use, wait
from tests.support.models import OWN, wait_for_progress


def ask_gpt():
    use(lab := labs.gpt(), "typed:own", OWN)
    return lab


def ask_bert():
    use(lab := labs.real_model(), "typed:own", OWN)
    return lab


def ask_writer():
    use(lab := labs.writer(lambda Q, K, V: V), "write")
    wait(lab)
    return lab


@pytest.mark.parametrize(
    ("ask", "stop"),
    [
        (ask_gpt, lambda lab: use(lab, "cancel")),
        (ask_bert, lambda lab: use(lab, "cancel")),
        (ask_gpt, lambda lab: use(lab, "reset")),
        (ask_bert, lambda lab: lab.close()),
        (ask_writer, lambda lab: use(lab, "cancel")),
    ],
    ids=["gpt cancel", "bert cancel", "reset", "close", "writer cancel"],
)
def test_a_stopped_download_hangs_up_and_leaves_no_part_behind(hub, hub_cache, ask, stop):
    lab = ask()
    use(lab, "download")
    wait_for_progress(lab)
    stop(lab)
    assert hub.hung_up.wait(30)
    assert not list(hub_cache.rglob("*.*.incomplete"))  # an older client resumes its own part


def test_a_cell_that_is_run_again_takes_over_the_download_and_can_start_it_anew(hub):
    first = ask_gpt()
    use(first, "download")
    wait_for_progress(first)
    second = ask_gpt()
    use(second, "download")
    use(second, "cancel")
    assert hub.hung_up.wait(30)
    wait(first)
    for lab in (first, second):
        assert "モデルが必要です" in status(lab) and control(lab, "typed:own")["value"] == OWN
    use(second, "download")
    wait_for_progress(second)


def test_a_download_clears_what_a_killed_one_left(hub, hub_cache):
    hub.broken = True
    name = "models--google-bert--bert-base-multilingual-cased"
    kept = {"running.0badf00d.incomplete", "resumable.incomplete", "whole"}
    for folder in (blobs := hub_cache / name / "blobs", locks := hub_cache / ".locks" / name):
        folder.mkdir(parents=True)
    for part in (*kept, "killed.12345678.incomplete"):
        (blobs / part).touch()
    with FileLock(locks / "running.lock"), pytest.raises(ValueError, match="ダウンロード"):
        real_attention("犬")
    assert {path.name for path in blobs.iterdir()} == kept


@pytest.mark.parametrize("fault", ["proxy", "mirror", "cache"])
def test_a_failed_download_gives_the_librarys_own_cause_and_a_way_round(
    hub, hub_cache, monkeypatch, fault
):
    cause = {"proxy": "(?i)socks", "mirror": "FileMetadataError: .", "cache": hub_cache.name}[fault]
    if fault == "proxy":
        monkeypatch.setenv("ALL_PROXY", hub.url.replace("http", "socks5"))
    if fault == "cache":
        hub_cache.touch()  # root could write to a read-only folder
    hub.bare = fault == "mirror"
    with pytest.raises(ValueError) as refusal:
        gpt(OWN)
    use(lab := ask_gpt(), "download")
    wait(lab)
    for message in (str(refusal.value), status(lab)):
        assert re.search(cause, message) and "ATTENTION_GPT_DIR" in message


def test_offline_mode_is_named_as_the_cause(hub, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    for call in (gpt, real_attention):
        with pytest.raises(ValueError, match="HF_HUB_OFFLINE"):
            call(OWN)
    lab = ask_bert()
    use(lab, "download")
    assert "HF_HUB_OFFLINE" in status(lab) and "<progress" not in markup(lab)
    assert hub.asked == []


@pytest.mark.parametrize("call", [gpt, real_attention])
def test_deleting_the_damaged_file_that_is_named_gets_it_downloaded_again(hub, call):
    for _ in range(2):
        with pytest.raises(ValueError, match="消して") as refusal:
            call(OWN)
        Path(str(refusal.value).partition(" を")[0]).unlink()
    assert hub.sent == ["tokenizer.json"] * 2


@pytest.mark.parametrize(
    ("call", "setting"), [(gpt, "ATTENTION_GPT_DIR"), (real_attention, "ATTENTION_MODEL_DIR")]
)
def test_nobody_is_told_to_delete_a_file_of_their_own(call, setting, tmp_path, monkeypatch):
    (tmp_path / "tokenizer.json").write_bytes(b"{}")
    with pytest.raises(ValueError, match="同じ形のモデル") as by_argument:
        call(OWN, folder=tmp_path)
    monkeypatch.setenv(setting, str(tmp_path))
    with pytest.raises(ValueError, match="同じ形のモデル") as by_setting:
        call(OWN)
    assert "消して" not in f"{by_argument.value} {by_setting.value}"
