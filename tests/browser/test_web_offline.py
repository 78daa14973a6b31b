"""In Chromium: what the site fetches, what a new build makes it fetch again, and no network at all."""

import re
import shutil
import subprocess
import sys
import urllib.request
from threading import Event

import pytest

from helpers.files.shipped import HOME
from tests.support import DATA
from tests.support.lesson import LESSONS
from tests.support.page import (
    WORKED,
    code_cells,
    expect,
    from_menu,
    headline,
    live,
    named,
    result_tables,
    slider,
)
from tools.browser import bring_into_view
from tools.site import served

CSV = DATA / "inputs" / "excel-cp932.csv"
KEPT = """new Promise((resolve, reject) => {
  navigator.serviceWorker.ready.then(() => resolve());
  setTimeout(reject, 120_000, "the service worker was not installed");
})"""
INSTALL = """async () => {
  const { installing } = await navigator.serviceWorker.register("offline.js");
  await new Promise((next) => (installing.onstatechange = next));
  return installing.state;
}"""


def visit(site, page):
    page.goto(site.url)
    live(page, "tour")
    page.evaluate(KEPT)


def open_a_file(lab):
    if not named(lab, "save").is_visible():
        from_menu(lab, named(lab, "drawer")).click()
    lab.locator('[data-action="open"]').first.dispatch_event("click")
    with lab.page.expect_file_chooser() as chooser:
        lab.get_by_role("button", name="行列を読み込む").click()
    chooser.value.set_files(CSV)


def test_one_visit_keeps_every_section_and_chardet_waits_for_a_file(site, page, problems):
    visit(site, page)
    large = [path.name for path in site.sent if path.suffix in (".bin", ".zip", ".npz")]
    assert len(large) == len(set(large)) and "chardet.zip" not in large
    client = page.context.new_cdp_session(page)
    assert client.send("Page.getAppManifest")["errors"] == []
    manifest = page.evaluate("fetch('manifest.json').then((reply) => reply.json())")
    assert manifest["display"] == "standalone"
    client.send("Network.clearBrowserCache")

    site.down.set()
    for path in LESSONS:
        page.goto(f"{site.url}en/{path.stem}.html")
        expect(page.locator("h1")).to_contain_text(f"8.{int(path.name[2:4])}")
    page.goto(f"{site.url}8_07_heatmaps.html")
    page.get_by_role("heading", name="発展 4").click()
    bring_into_view(page.locator('[data-lab="real_model"]'))
    live(page, "real_model")
    files = page.locator('img:not([src^="data:"])')
    assert files.count() >= 4  # the icon, and 8.7's three figures
    fetched = "all => Promise.all(all.map(async (image) => (await fetch(image.src)).ok))"
    assert all(files.evaluate_all(fetched))
    formula, _ = code_cells(page, site.url + WORKED)
    page.locator('[data-action="try"]').first.click()
    assert result_tables(formula)[0][2][1] == "0.965" and problems == []

    open_a_file(lab := live(page))
    expect(page.locator(".refused:visible")).to_contain_text("ネットワークが必要です")
    problems.clear()
    site.down.clear()
    open_a_file(lab)
    expect(lab).to_contain_text("excel-cp932.csv」を読み込みました")


def test_a_host_that_redirects_may_be_slow_or_down(site, page):
    site.redirects = True
    visit(site, page)
    page.goto(site.url + WORKED)
    assert page.url == site.url + WORKED.removesuffix(".html")

    site.held[WORKED] = Event()
    page.goto(site.url + WORKED)
    expect(page.locator("h1")).to_contain_text("8.6")
    site.held.pop(WORKED).set()

    site.down.set()
    for address in ("", "index.html", "en/", "en/8_04_scaling?from=class", WORKED):
        page.goto(site.url + address)
        expect(page.locator("h1")).to_be_visible()
    page.goto(site.url + WORKED.removesuffix(".html"))
    live(page)


def test_a_host_may_add_to_the_pages_and_say_that_they_vary(site, page):
    site.vary = "Origin"
    site.rewrite = lambda html: html.replace(b"<head>", b"<head><!-- hosted here -->") + b"<!-- -->"
    visit(site, page)
    page.reload()
    assert page.evaluate("fetch('manifest.json', { method: 'HEAD' }).then((reply) => reply.ok)")
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    site.down.set()
    page.goto(site.url + WORKED)
    live(page)


@pytest.mark.parametrize("folder", [rb"numpy-", rb"pictures/"])
def test_a_page_of_another_build_is_not_kept(site, page, folder):
    site.rewrite = lambda html: re.sub(folder + rb"[0-9a-f]{12}", folder + b"0" * 12, html)
    page.goto(f"{site.url}licences.html")
    assert page.evaluate(INSTALL) == "redundant"


def rebuild_and_serve(folder, source):
    """`site --serve` fetches nothing a second time, and prints a QR code and a working address."""
    command = [sys.executable, "-Xutf8", "-m", "helpers", "site", "--out", folder]
    command += ["--serve", "--port=0"]
    with subprocess.Popen(command, cwd=source, stdout=subprocess.PIPE, encoding="utf-8") as server:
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


def test_a_changed_line_is_picked_up_whole_without_fetching_python_again(built, page, tmp_path):
    shutil.copytree(built, folder := tmp_path / "class" / "site")
    for name in ("helpers", "notebooks", "run.py", "requirements.txt", "LICENSE"):
        (shutil.copytree if (HOME / name).is_dir() else shutil.copy)(HOME / name, tmp_path / name)
    source = tmp_path / "helpers" / "draw" / "stages.py"
    source.write_bytes(
        source.read_bytes().replace(b"fixed(weights.max(), 3)", b"fixed(weights.max(), 2)")
    )

    def moved():
        page.goto(site.url + WORKED)
        slider(lab := live(page), "W_Q:0:1").fill("0")
        return expect(headline(lab))

    with served(folder) as site:
        moved().to_have_text("「それ」は「魚」をいちばん見ます（0.673）")
        page.evaluate(KEPT)
        rebuild_and_serve(folder, source=tmp_path)
        site.sent.clear()
        moved().to_have_text("「それ」は「魚」をいちばん見ます（0.67）")
        while not page.evaluate(
            "navigator.serviceWorker.ready.then((worker) => Boolean(worker.waiting))"
        ):
            assert page.evaluate("performance.now()") < 120_000
            page.wait_for_timeout(200)
        large = [path.name for path in site.sent if path.suffix in (".bin", ".zip", ".npz")]
        assert large == ["library.zip"]
        site.down.set()
        moved().to_have_text("「それ」は「魚」をいちばん見ます（0.67）")
