"""The parts of the site's builder and server that can be tried without building a site."""

import errno
import shutil
import socket
import subprocess
from pathlib import Path

import nbformat
import pytest

from helpers import grade, labs
from helpers.browser.page_api import verdict
from helpers.classroom.exercises import EXERCISES
from helpers.cli import main
from helpers.site import packages
from helpers.site.folder import write_site
from helpers.site.lesson import lesson
from helpers.site.runtime import files_in

BY_HAND = [name for name, exercise in EXERCISES.items() if not exercise.shapes]


def refusal(*arguments):
    with pytest.raises(SystemExit) as stop:
        main(["site", *map(str, arguments)])
    return stop.value.code


@pytest.mark.parametrize("name", BY_HAND)
def test_an_answer_box_gives_the_verdicts_of_grade(name):
    exercise = EXERCISES[name]
    for made in [(), *([slip] for slip in exercise.slips)]:
        answer = exercise.solve(made)
        assert verdict(name, str(answer).replace("-", "−")) == grade(name, answer).html


def test_an_answer_is_read_as_people_type_it():
    for text in ("10 6", "[10, 6]", "（１０、６）", "10×6", "10x6", "10;6", "10,6"):
        assert "✓" in verdict("8.5-1", text)
    for text in ("0,269 0,731 0", "0,269; 0,731; 0", "0,269, 0,731, 0", "0.269,0.731,0"):
        assert "✓" in verdict("8.10-1", text), text
    assert "✓" in verdict("8.10-1", "26.9% 73.1% 0%")
    assert "入力してください" in verdict("8.5-1", " ")
    assert "「&lt;b&gt;」は数として読めません" in verdict("8.5-1", "<b>")


def page_of(tmp_path, source, html=None, metadata=None):
    output = nbformat.v4.new_output(
        "display_data", {"text/html": html or ""}, metadata=metadata or {}
    )
    cell = nbformat.v4.new_code_cell(source, outputs=[output] if html else [])
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), path := tmp_path / "8_02.ipynb")
    return lesson(path).body


def test_an_edited_notebooks_lab_opens_on_its_own_values(tmp_path):
    data, metadata = labs.naive(tokens="犬 <i> それ")._repr_mimebundle_()
    body = page_of(tmp_path, "mine", data["text/html"], metadata)
    assert body.select_one('[data-typed="X"]')["value"] == "犬 <i> それ" and not body.i
    assert body.select_one(".lab")["data-link"].startswith("1.naive.")
    for html in (None, "<table>"):
        with pytest.raises(ValueError, match=r"labs.naive の出力が保存されていません"):
            page_of(tmp_path, "%pwd\nlabs.naive(tokens=tokens)", html)


@pytest.mark.parametrize(
    ("source", "found"),
    [
        ("labs.head_count()", ["head_count"]),
        ("helpers.labs.mask(\n)", ["mask"]),
        ("answer = 1\nhelpers.grade('8.7-1', answer)", ["8.7-1"]),
        ('# labs.mask()\n1  # grade("8.7-1", answer)', []),
        ('"""\nlabs.mask()\n"""', []),
        ("labs.mask(", []),
    ],
)
def test_a_notebook_without_marks_is_read_by_its_code(tmp_path, source, found):
    parts = page_of(tmp_path, source, "<table>").select(".lab, form")
    assert [part.get("data-name") or part["data-exercise"] for part in parts] == found


def test_a_rebuild_replaces_the_site_and_a_failed_one_leaves_it_whole(tmp_path, monkeypatch):
    write_site(tmp_path, {"index.html": b"1", "assets-1/fonts/a": b"1", "assets-1/b": b"1"})
    (tmp_path / "Thumbs.db").touch()
    before, write = files_in(tmp_path), Path.write_bytes
    new = {"index.html": b"2", "assets-2/b": b"2"}

    def full(path, content):
        if content == b"2":
            raise OSError(errno.ENOSPC, "full", str(path))
        write(path, content)

    with monkeypatch.context() as patch, pytest.raises(OSError):
        patch.setattr(Path, "write_bytes", full)
        write_site(tmp_path, new)
    assert files_in(tmp_path) == before
    write_site(tmp_path, new)
    assert files_in(tmp_path).items() >= new.items()
    left = {path.name for path in tmp_path.iterdir()}
    assert left == {"Thumbs.db", "assets-2", "index.html", "site-files.txt"}


@pytest.mark.parametrize("own", ["index.html", "site-files.txt", "メモ/a.txt"])
def test_a_folder_with_other_files_is_refused(own, tmp_path):
    (tmp_path / own).parent.mkdir(exist_ok=True)
    (tmp_path / own).write_bytes(b"mine")
    assert f"Web 版のものではないファイル（{own}）" in refusal("--out", tmp_path)
    assert "はファイルです" in refusal("--out", tmp_path / own)
    assert files_in(tmp_path) == {own: b"mine"}


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(packages, "user_cache_path", lambda *_, **__: tmp_path)
    return tmp_path


def test_a_missing_client_is_named(cache, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "Node.js" in refusal("--out", cache / "site") and not (cache / "site").exists()


def test_a_package_with_the_wrong_hash_is_never_used(cache, monkeypatch):
    def npm(command, cwd, **_):
        (cwd / "katex.tgz").write_bytes(b"something else")
        return subprocess.CompletedProcess(command, 0)

    monkeypatch.setattr(shutil, "which", str)
    monkeypatch.setattr(subprocess, "run", npm)
    (cache / f"katex-{packages.KATEX.version}").write_bytes(b"damaged")
    assert "ハッシュ値が合わない" in refusal("--out", cache / "site")


def test_a_busy_port_is_refused_before_the_build(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other:
        message = refusal("--out", tmp_path, "--serve", "--port", other.getsockname()[1])
    assert "--port を変えて" in message and not files_in(tmp_path)
