"""The files of a built web edition, and the server that hands them out."""

import re
import socket
import subprocess
import sys
import zipfile

import nbformat
import pytest
from bs4 import BeautifulSoup

from helpers.classroom.exercises import EXERCISES
from helpers.labs.registry import LABS
from helpers.language import FOLDERS
from helpers.site.runtime import files_in
from tests.support.english import japanese_in
from tests.support.lesson import LESSONS

pytestmark = pytest.mark.xdist_group("site")  # one worker, so that the pages are parsed once

BY_HAND = [name for name, exercise in EXERCISES.items() if not exercise.shapes]


@pytest.fixture(scope="module")
def pages(built):
    return {path: BeautifulSoup(path.read_bytes(), "html.parser") for path in built.rglob("*.html")}


def test_every_link_leads_somewhere_and_nothing_is_loaded_from_elsewhere(built, pages):
    assert len(pages) == 2 * (14 + len(LABS))
    for name, page in pages.items():
        assert "default-src 'none'" in page.select_one("[http-equiv]")["content"]
        # An embedded lab never shows Previous and Next.
        for part in page.select("[href]:not(.embed .ac-neighbour), [src]"):
            file, _, anchor = (part.get("href") or part["src"]).partition("#")
            if file.startswith("data:image/"):
                continue
            if "//" in file:
                assert part.name == "a"
                continue
            target = (name.parent / (file or name.name)).resolve()
            assert target.is_file() and target.is_relative_to(built), (name, file)
            if anchor.startswith("fill="):
                assert pages[target].find(attrs={"data-lab": anchor[5:]}), (name, anchor)
            else:
                assert not anchor or pages[target].find(id=anchor), (name, anchor)


def test_each_page_says_its_language_and_leads_to_its_twin(built, pages):
    for path, page in pages.items():
        if path.parent.name == "embed":
            continue
        english, switch = path.parent != built, page.select_one("a.switch")
        twin = (built if english else built / "en") / path.name
        assert (path.parent / switch["href"]).resolve() == twin
        assert (page.html["lang"], switch["lang"]) == (("en", "ja") if english else ("ja", "en"))
        assert {part["lang"] for part in page.select("main div[lang]")} <= {page.html["lang"]}
        assert not english or japanese_in(str(page)) == ["日本語"]


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_page_has_all_of_its_notebook(path, built, pages, language):
    path = path.parent / FOLDERS[language] / path.name
    main = pages[built / FOLDERS[language] / f"{path.stem}.html"].main
    code = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    shown = [block.get_text().strip() for block in main.select("pre code, textarea")]
    assert all(cell.source.strip() in shown for cell in code if "answer = None" not in cell.source)
    called = re.findall(
        r"^(?:helpers\.follow\()?labs\.(\w+)", "\n".join(cell.source for cell in code), re.M
    )
    assert [lab["data-lab"] for lab in main.select("[data-lab]")] == called
    by_hand = [name for name in BY_HAND if name.startswith(f"8.{int(path.name[2:4])}-")]
    assert [form["data-exercise"] for form in main.select("form")] == by_hand
    for form in main.select("form"):  # the box suggests what the notebook's comment does
        (source,) = [cell.source for cell in code if form["data-exercise"] in cell.source]
        assert re.search(r": \[?(.*?)]?\n", source)[1] == form.input["placeholder"].split(": ")[1]
    assert len(main.select("[data-editable]")) == 2 and main.select(".katex")
    assert (built / "notebooks" / FOLDERS[language] / path.name).read_bytes() == path.read_bytes()
    card = pages[built / FOLDERS[language] / "index.html"].select_one(
        f"li [data-page='{path.stem}']"
    )
    assert re.search(r"\*\*(.+?)\*\*", nbformat.read(path, 4).cells[0].source)[1] in card.text
    prose = "".join(p.get_text() for p in main.select("p, li, .output"))
    only_for_jupyter = r"Run All|Shift \+ Enter|ノートブックを実行|Run the notebook"
    assert not re.findall(rf"\$|\*\*\S+\*\*|{only_for_jupyter}", prose)


def test_the_download_runs_by_itself_and_the_licences_are_whole(built, tmp_path):
    zipfile.ZipFile(built / "attention-companion.zip").extractall(tmp_path)
    kit = tmp_path / "attention-companion"
    subprocess.run([sys.executable, "-m", "helpers", "init", tmp_path / "own"], cwd=kit, check=True)
    assert len(list((kit / "notebooks" / "en").iterdir())) == 11
    assert len(list((tmp_path / "own").glob("*.ipynb"))) == 11
    assert (kit / "run.py").is_file() and (kit / "requirements.txt").is_file()
    assert not list(built.rglob("jupyter.js")) and list(built.rglob("board.js"))
    licences = files_in(built / "licences")
    assert len(licences) == 11 and all(b"warrant" in text.lower() for text in licences.values())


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
            port = next(
                found[1] for line in server.stdout if (found := re.search(r":(\d+)/", line))
            )
            phones = [socket.create_connection(("127.0.0.1", int(port)), 60) for _ in range(240)]
            for busy in phones[::2]:
                busy.sendall(b"GET /a.zip HTTP/1.1\r\n\r\n")
            for at, phone in enumerate(phones):
                with phone, phone.makefile("rb") as reply:  # an idle one is closed unanswered
                    assert reply.read().partition(b"\r\n\r\n")[2] == (b"" if at % 2 else content)
        finally:
            server.terminate()
