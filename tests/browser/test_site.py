"""Building and serving the web edition, without a browser."""

import errno
import re
import shutil
import socket
import subprocess
import sys
import urllib.request
import zipfile
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup

from helpers import grade, labs
from helpers.browser.page_api import verdict
from helpers.classroom.exercises import EXERCISES
from helpers.cli import main
from helpers.files.shipped import notebooks
from helpers.labs.registry import LABS
from helpers.language import FOLDERS
from helpers.site import packages
from helpers.site.folder import write_site
from helpers.site.lesson import lesson
from helpers.site.runtime import files_in
from tests.support.english import japanese_in

BY_HAND = [name for name, exercise in EXERCISES.items() if not exercise.shapes]


@pytest.fixture(scope="module")
def pages(built):
    return {path: BeautifulSoup(path.read_bytes(), "html.parser") for path in built.rglob("*.html")}


def refusal(*arguments):
    with pytest.raises(SystemExit) as stop:
        main(["site", *map(str, arguments)])
    return stop.value.code


def test_every_link_leads_somewhere_and_nothing_is_loaded_from_elsewhere(built, pages):
    assert len(pages) == 2 * (13 + sum(bool(it.page) for it in LABS.values()))
    for name, page in pages.items():
        assert "default-src 'none'" in page.select_one("[http-equiv]")["content"]
        for part in page.select("[href], [src]"):
            file, _, anchor = (part.get("href") or part["src"]).partition("#")
            if file.startswith("data:image/"):
                continue
            if "//" in file:
                assert part.name == "a"
                continue
            target = (name.parent / (file or name.name)).resolve()
            assert target.is_file() and target.is_relative_to(built), (name, file)
            assert not anchor or pages[target].find(id=anchor), (name, anchor)


def test_each_page_says_its_language_and_leads_to_its_twin(built, pages):
    for path, page in pages.items():
        if path.parent.name == "embed":
            continue
        english, switch = path.parent != built, page.select_one("a.switch")
        assert (path.parent / switch["href"]).resolve() == built / (
            "" if english else "en"
        ) / path.name
        assert (page.html["lang"], switch["lang"]) == (("en", "ja") if english else ("ja", "en"))
        assert {it["lang"] for it in page.select("main div[lang]")} <= {page.html["lang"]}
        assert not english or japanese_in(str(page)) == ["日本語"]


@pytest.mark.parametrize("path", notebooks(), ids=lambda path: path.stem)
def test_a_page_has_all_of_its_notebook(path, built, pages, language):
    path = path.parent / FOLDERS[language] / path.name
    main = pages[built / FOLDERS[language] / f"{path.stem}.html"].main
    code = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    code = [cell for cell in code if cell.source != "labs.tour()"]  # it is the front page
    shown = [block.get_text().strip() for block in main.select("pre code, textarea")]
    assert all(cell.source.strip() in shown for cell in code if "answer = None" not in cell.source)
    assert [lab["data-lab"] for lab in main.select("[data-lab]")] == re.findall(
        r"^labs\.(\w+)", "\n".join(cell.source for cell in code), re.M
    )
    assert [form["data-exercise"] for form in main.select("form")] == [
        name for name in BY_HAND if name.startswith(f"8.{int(path.name[2:4])}-")
    ]
    for form in main.select("form"):  # the box suggests what the notebook's comment does
        (source,) = [cell.source for cell in code if form["data-exercise"] in cell.source]
        assert re.search(r": \[?(.*?)]?\n", source)[1] == form.input["placeholder"].split(": ")[1]
    assert len(main.select("[data-editable]")) == 2 and main.select(".katex")
    assert (built / "notebooks" / FOLDERS[language] / path.name).read_bytes() == path.read_bytes()
    prose = "".join(p.get_text() for p in main.select("p, li, .output"))
    assert not re.findall(
        r"\$|\*\*\S+\*\*|Run All|Shift \+ Enter|ノートブックを実行|Run the notebook", prose
    )


def test_the_download_runs_by_itself_and_the_licences_are_whole(built, tmp_path):
    zipfile.ZipFile(built / "attention-companion.zip").extractall(tmp_path)
    kit = tmp_path / "attention-companion"
    subprocess.run([sys.executable, "-m", "helpers", "init", tmp_path / "own"], cwd=kit, check=True)
    assert len(list((kit / "notebooks" / "en").iterdir())) == 9
    assert len(list((tmp_path / "own").iterdir())) == 9
    assert (kit / "run.py").is_file() and (kit / "requirements.txt").is_file()
    assert not list(built.rglob("jupyter.js")) and list(built.rglob("board.js"))
    licences = files_in(built / "licences")
    assert len(licences) == 10 and all(b"warrant" in text.lower() for text in licences.values())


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
    """As it is saved today, whatever its code, and as release 5ee12f1 saved it."""
    data, metadata = labs.naive(tokens="犬 <i> それ")._repr_mimebundle_()
    today = page_of(tmp_path, "mine", data["text/html"], metadata)
    frame = f'<div data-first-frame="naive" data-link="{today.select_one(".lab")["data-link"]}">'
    for body in (today, page_of(tmp_path, "%pwd\nlabs.naive(tokens=tokens)", frame)):
        assert body.select_one('[data-typed="X"]')["value"] == "犬 <i> それ" and not body.i
        assert body.select_one(".lab")["data-link"].startswith("1.naive.")
    for html in (None, "<table>"):
        with pytest.raises(ValueError, match=r"labs.naive の出力が保存されていません"):
            page_of(tmp_path, "labs.naive(tokens=tokens)", html)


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
    assert [it.get("data-name") or it["data-exercise"] for it in parts] == found


def test_a_rebuild_replaces_the_site_and_a_failed_one_leaves_it_whole(tmp_path, monkeypatch):
    write_site(tmp_path, {"index.html": b"1", "assets-1/fonts/a": b"1", "assets-1/b": b"1"})
    (tmp_path / "Thumbs.db").touch()
    before, write, new = (
        files_in(tmp_path),
        Path.write_bytes,
        {"index.html": b"2", "assets-2/b": b"2"},
    )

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
    assert {path.name for path in tmp_path.iterdir()} == {
        "Thumbs.db",
        "assets-2",
        "index.html",
        "site-files.txt",
    }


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


@pytest.mark.parametrize(
    ("said", "cause"),
    [
        ("npm error code ETARGET", "配布元にもうありません"),
        ("ERROR: Could not find a version (from versions: 2.6.0)", "配布元にもうありません"),
        (
            "WARNING: Retrying\nERROR: Could not find a version (from versions: none)",
            "ネットワーク",
        ),
    ],
)
def test_a_withdrawn_package_is_not_blamed_on_the_network(cache, monkeypatch, said, cause):
    monkeypatch.setattr(shutil, "which", str)
    failed = subprocess.CompletedProcess([], 1, "", said)
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: failed)
    assert cause in refusal("--out", cache / "site")


def test_the_shipped_python_keeps_its_guard_for_iphones(built):
    assert any(b"iPad|iPhone|iPod" in path.read_bytes() for path in built.glob("*/pyodide*.js"))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such limit")
def test_forty_phones_are_served_with_256_open_files(tmp_path):
    (tmp_path / "a.zip").write_bytes(content := bytes(3_000_000))
    script = (
        "import resource, sys; from helpers.site.serve import listening, serve\n"
        "resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))\n"
        "serve(listening(sys.argv[1], '127.0.0.1', 0))"
    )
    command = [sys.executable, "-Xutf8", "-c", script, tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            port = next(it[1] for line in server.stdout if (it := re.search(r":(\d+)/", line)))
            phones = [socket.create_connection(("127.0.0.1", int(port)), 60) for _ in range(240)]
            for busy in phones[::2]:
                busy.sendall(b"GET /a.zip HTTP/1.1\r\n\r\n")
            for at, phone in enumerate(phones):
                with phone, phone.makefile("rb") as reply:  # an idle one is closed unanswered
                    assert reply.read().partition(b"\r\n\r\n")[2] == (b"" if at % 2 else content)
        finally:
            server.terminate()


def test_a_busy_port_is_refused_before_the_build(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other:
        message = refusal("--out", tmp_path, "--serve", "--port", other.getsockname()[1])
    assert "--port を変えて" in message and not files_in(tmp_path)


def test_serve_rebuilds_from_the_cache_and_prints_a_loopback_address(built, tmp_path):
    shutil.copytree(built, folder := tmp_path / "授業 1")
    command = [
        sys.executable,
        "-Xutf8",
        "-m",
        "helpers",
        "site",
        "--out",
        folder,
        "--serve",
        "--port=0",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            said = ""
            while "Ctrl+C" not in said:
                said += (line := server.stdout.readline())
                assert line, said
            assert re.search("\x1b\\[38;5;231;48;5;16m█+", said) and "入手" not in said
            with urllib.request.urlopen(re.search(r"http://127\.0\.0\.1:\d+/", said)[0]) as reply:
                assert reply.read() == (folder / "index.html").read_bytes()
        finally:
            server.terminate()
