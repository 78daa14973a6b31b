"""The present command, as a teacher starts it."""

import sys
import urllib.error
import urllib.request
from contextlib import contextmanager

import nbformat
import pytest

from helpers import labs
from helpers.cli import main
from tests.support import ROOT
from tests.support.english import japanese_in
from tests.support.layout import SIZES, assert_in_sight
from tests.support.page import expect, headline, slider, violations
from tools.browser import free_port, resize, serving

LIVE = ".attention-lab[data-live]"


@contextmanager
def presenting(page, folder, *arguments):
    """Follows the address that the command hands to the browser."""
    port, opened = free_port(), folder / "opened"
    (folder / "browser.py").write_bytes(b"import sys; open('opened', 'w').write(sys.argv[1])")
    env = {"PYTHONPATH": str(ROOT), "BROWSER": f'"{sys.executable}" browser.py %s'}
    command = [sys.executable, "-m", "helpers", "present", *arguments, f"--port={port}"]
    with serving(command, port, folder, env):
        for _ in range(300):
            if opened.exists() and opened.read_bytes():
                break
            page.wait_for_timeout(100)
        page.goto(opened.read_bytes().decode(), timeout=90_000)
        page.wait_for_selector(LIVE, timeout=60_000)
        yield f"http://127.0.0.1:{port}"
        page.goto("about:blank")


def test_present_opens_on_the_lab_and_leads_to_every_other(page, tmp_path):
    resize(page, 1920, 1080)
    with presenting(page, tmp_path, "8.6") as server:
        lab = page.locator(LIVE)
        expect(headline(lab)).to_have_text("「それ」は「魚」をいちばん見ます（0.894）")
        assert "token" not in page.url and violations(page, ".hall-menu") == []
        slider(lab, "W_Q:0:1").fill("0")
        expect(headline(lab)).to_have_text("「それ」は「魚」をいちばん見ます（0.673）")
        for size in SIZES:
            resize(page, *size)
            assert_in_sight(lab)

        page.locator(".hall-menu summary").click()
        page.get_by_role("link", name="8.2").click()
        seen = []
        while True:
            expect(lab).to_have_count(1, timeout=60_000)
            seen.append(name := lab.get_attribute("data-lab"))
            assert_in_sight(lab)
            assert lab.bounding_box() == {"x": 0, "y": 34, "width": 1920, "height": 1046}
            sizes = "all => all.map((e) => parseFloat(getComputedStyle(e).fontSize))"
            assert min(lab.locator("td[data-cell], .ac-picture").evaluate_all(sizes)) >= 24, name
            lab.evaluate("lab => (lab.dataset.silence = 'ended')")
            text = page.inner_text("body")
            assert "再読み込み" in text
            assert not [word for word in ("Run", "None", "セル", "import") if word in text]
            if not (onward := page.get_by_role("link", name="次のラボ")).count():
                break
            with page.expect_navigation(timeout=90_000):
                onward.click()
        assert sorted({*seen, "tour"}) == labs.__all__
        assert (tmp_path / "server.log").read_bytes().count(b"Kernel shutdown") >= 13

        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        for path in ("", "voila/render/8_06_worked_example.ipynb", "voila/tree"):
            assert "/login" in direct.open(f"{server}/{path}").url
        with pytest.raises(urllib.error.HTTPError, match="403"):
            direct.open(f"{server}/voila/api/contents/8_06_worked_example.ipynb")


def test_present_uses_edited_notebooks_and_voilas_options(page, tmp_path):
    main(["init", str(folder := tmp_path / "授業 1")])
    (folder / "8_05_matrix_form.ipynb").unlink()
    (folder / "8_02_naive_attention.ipynb").write_text("<<<<<<< HEAD\n{", encoding="utf-8")
    (folder / "mine.txt").write_text("犬 骨 それ", encoding="utf-8")
    notebook = nbformat.read(path := folder / "8_06_worked_example.ipynb", 4)
    notebook.cells[0].source = "# 8.6 <i>犬</i>"
    notebook.cells[
        3
    ].source = "labs.worked(tokens=open('mine.txt', encoding='utf-8').read().split())"
    nbformat.write(notebook, path)
    options = ["--theme=dark", "--base_url=/hall/", "--show_tracebacks=True"]
    with presenting(page, tmp_path, "8.6", "--dir", "授業 1", *options):
        expect(headline(page.locator(LIVE))).to_have_text(
            "「それ」は「骨」をいちばん見ます（0.894）"
        )
        expect(page.locator(LIVE)).to_have_css("color-scheme", "dark")
        expect(page.locator(".hall-menu summary")).to_have_text("8.6　<i>犬</i>")
        expect(page.locator(".hall-menu details a")).to_have_count(17)
        assert b"8_02_naive_attention.ipynb" in (tmp_path / "server.log").read_bytes()
        (folder / "mine.txt").unlink()
        page.reload(timeout=90_000)
        expect(page.get_by_text("No such file").first).to_be_visible(timeout=60_000)


def test_8_1_is_the_tour_and_it_ends_at_8_2(page, tmp_path):
    resize(page, 1920, 1080)
    with presenting(page, tmp_path, "8.1"):
        for screen in range(1, 8):
            expect(lab := page.locator(LIVE)).to_contain_text(f"{screen}/7", timeout=60_000)
            assert lab.evaluate("lab => lab.scrollHeight") == 1046
            lab.locator(".ac-onward > :last-child").click(timeout=90_000)
        expect(lab).to_have_attribute("data-lab", "naive", timeout=60_000)


def test_present_speaks_english_when_asked(page, tmp_path):
    with presenting(page, tmp_path, "8.6", "--lang", "en"):
        expect(headline(page.locator(LIVE))).to_have_text("“it” looks most at “fish” (0.894)")
        for size in SIZES:
            resize(page, *size)
            assert_in_sight(page.locator(LIVE))
        menu = page.locator(".hall-menu[lang=en]").text_content()
        assert japanese_in(menu + page.inner_text("body")) == []
