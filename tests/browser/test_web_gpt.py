"""In Chromium: GPT-2 on a site with its weights, and on one without."""

import re
from threading import Event

import pytest

from helpers import gpt
from helpers.cli import main
from helpers.realmodel import source
from helpers.realmodel.gpt.edits import RIGHT
from tests.support.models import folder_of
from tests.support.page import expect, from_menu, headline, live, named, settled, slider
from tools.browser import bring_into_view
from tools.site import served

OWN = "When Anna and Tom went to the park, Tom gave a ball to"
pytestmark = pytest.mark.xdist_group("gpt")  # one worker, so that `full` is built once

SECTION = "8_10_causal_mask.html#gpt"


@pytest.fixture(scope="module")
def full(built, tmp_path_factory):
    """A site that was built with GPT-2's weights."""
    folder_of(source.GPT)
    folder = tmp_path_factory.mktemp("gpt") / "class" / "site"
    main(["site", "--with-gpt", "--out", str(folder)])
    return folder


def opened(page, url):
    page.goto(url)
    bring_into_view(page.locator('[data-lab="gpt"]'))
    return live(page, "gpt")


def ask(lab, text=OWN):
    named(lab, "typed:own").fill(text)
    lab.page.keyboard.press("Enter")
    return lab.get_by_role("button", name=re.compile(r"モデルをダウンロード（25\d MB）"))


def assert_agrees(lab, text, off=()):
    expected = gpt(text, off=off, extract=False).top(3)
    expect(lab.locator("progress")).to_have_count(0, timeout=120_000)
    shown = lab.locator('.ac-picture [data-cell^="chances"]').all_text_contents()
    chances = [chance for _, chance in expected[:2]]
    assert list(map(float, shown[:2])) == pytest.approx(chances, abs=0.002)


def test_without_the_weights_the_lab_says_what_needs_them(site, page):
    lab = opened(page, site.url + SECTION)
    named(lab, "switch").click()
    expect(headline(lab)).to_contain_text("0.534 → 0.471")
    download = ask(lab)
    expect(lab.get_by_role("status")).to_contain_text("Jupyter 版で")
    assert not download.count() and not list(site.folder.glob("gpt-*"))


def test_the_weights_come_on_a_press_can_be_cancelled_and_are_kept(full, page, problems):
    sizes = [path.stat().st_size for path in full.glob("gpt-*/*")]
    assert 2e8 < sum(sizes) <= 260e6
    assert max(path.stat().st_size for path in full.rglob("*")) < 25 * 2**20
    with served(full) as site:
        lab = opened(page, site.url + SECTION)
        page.evaluate("navigator.serviceWorker.ready.then(() => true)")
        expect(download := ask(lab)).to_be_visible()
        assert not [address for address in site.asked if "/gpt-" in address]

        site.held["gpt-5.bin"] = Event()
        download.click()
        expect(lab.get_by_role("status")).to_contain_text(re.compile(r"3\d%"))
        named(lab, "cancel").click()
        expect(download).to_be_visible()
        site.broken.add("gpt-6.bin")
        site.held.pop("gpt-5.bin").set()
        download.click()
        expect(lab.get_by_role("status")).to_contain_text("HTTP 503")
        site.broken.clear()
        problems.clear()

        download.click()
        expect(headline(lab)).to_contain_text("Anna", timeout=120_000)
        assert_agrees(lab, OWN)
        lab.locator('[data-cell="push:0:10"]').click()
        named(lab, "switch").click()
        expect(headline(lab)).to_contain_text("1 個止めると")
        assert_agrees(lab, OWN, [(0, 10)])

        ask(lab, long := " ".join([OWN] * 4).lower())  # another lab answers before this is done
        expect(lab.locator("progress")).to_be_visible()
        other = live(page, "mask")
        from_menu(other, slider(other, "W_Q:3:0")).fill("3")
        expect(other.locator("[data-action=undo]")).to_be_enabled()
        assert lab.locator("progress").count() == 1
        assert_agrees(lab, long)

        site.sent.clear()
        page.reload()
        ask(lab := opened(page, site.url + SECTION))
        lab.get_by_role("button", name="通信なし").click()
        expect(headline(lab)).to_contain_text("見ます", timeout=120_000)
        expect(lab.locator(".ac-picture")).to_contain_text("Anna")
        assert not [path for path in site.sent if path.name.startswith("gpt-")]


def test_a_prompt_and_its_heads_survive_two_reloads(full, page):
    with served(full) as site:
        ask(lab := opened(page, site.url + SECTION)).click()
        expect(headline(lab)).to_contain_text("Anna", timeout=120_000)
        lab.locator('[data-cell="push:0:10"]').click()
        named(lab, "switch").click()
        expect(headline(lab)).to_contain_text("1 個止めると", timeout=120_000)
        before = headline(lab).inner_text()
        for _ in range(2):
            page.reload()
            bring_into_view(page.locator('[data-lab="gpt"]'))
            expect(named(live(page, "gpt"), "typed:own")).to_have_value(OWN)
        lab.get_by_role("button", name="通信なし").click()
        expect(headline(lab)).to_have_text(before, timeout=120_000)


def test_the_heads_on_show_outlive_a_reload_while_others_wait_for_a_download_that_is_cut(
    full, page, problems
):
    with served(full) as site:
        lab = opened(page, site.url + SECTION)
        for head in ("9:6", "9:9", "10:0", "3:3"):
            lab.locator(f'[data-cell="push:{head}"]').click()
            named(lab, "switch").click()
        expect(named(lab, "download")).to_be_visible()
        expect(headline(lab)).to_contain_text("3 個止めると")
        shown = headline(lab).inner_text()
        for is_cut in (True, False):
            page.reload()
            bring_into_view(page.locator('[data-lab="gpt"]'))
            expect(live(page, "gpt").get_by_role("status")).to_contain_text("前回の値は")
            expect(headline(lab)).to_have_text(shown)
            if is_cut:
                site.cut.add("gpt-1.bin")
                named(lab, "download").click()
                expect(lab.get_by_role("status")).to_contain_text("ダウンロードできません")
                problems.clear()
        named(lab, "cancel").click()
        expect(named(lab, "download")).to_have_count(0)
        expect(headline(lab)).to_have_text(shown)


def test_too_little_memory_is_said_and_the_shipped_prompts_go_on(full, page):
    with served(full) as site:
        lab = opened(page, f"{site.url}embed/gpt.html")
        (worker,) = page.workers
        worker.evaluate(
            "() => { Blob.prototype.arrayBuffer = async () => new ArrayBuffer(2 ** 52) }"
        )
        ask(lab).click()
        expect(lab.get_by_role("status")).to_contain_text("メモリが足りません")
        named(lab, "switch").click()
        expect(headline(lab)).to_contain_text("0.534 → 0.471")


def run_own(page, function):
    """Type the function in step 1, and run each step. Returns the outputs of the three cells."""
    expect(cells := page.locator("[data-editable]:enabled")).to_have_count(3)
    cells.first.locator("textarea").fill(f'{function}\nhelpers.grade("8.11-1", my_attention)')
    outputs = []
    for cell in cells.all():
        named(cell, "run").click()
        outputs.append(settled(cell))
    return outputs


def test_without_the_weights_the_readers_function_meets_a_real_head_and_no_more(site, page):
    page.goto(f"{site.url}8_11_inside_gpt2.html")
    verdict, comparison, lab = run_own(page, RIGHT)
    expect(verdict).to_contain_text("✓ 正解")
    expect(comparison).to_contain_text("✓ GPT-2 と一致")
    expect(comparison.get_by_role("img", name="fish 0.37")).to_be_visible()
    named(lab, "write").click()
    expect(lab).to_contain_text("Jupyter 版で")
    *_, lab = run_own(page, RIGHT.replace("A @ V", "A"))
    named(lab, "write").click()
    expect(lab).to_contain_text("返した形は「11×11」")


def test_the_readers_function_writes_in_the_browser_and_an_endless_one_is_stopped(full, page):
    with served(full) as site:
        page.goto(f"{site.url}8_11_inside_gpt2.html")
        *_, lab = run_own(page, RIGHT)
        named(lab, "typed:own").fill(OWN)
        slider(lab, "temperature").fill("0.1")
        named(lab, "write").click()
        lab.get_by_role("button", name=re.compile(r"モデルをダウンロード（25\d MB）")).click()
        expect(lab.locator("[data-arc]")).to_have_count(len(gpt(OWN).tokens) + 2, timeout=120_000)
        expect(headline(lab)).to_contain_text("✓")
        named(lab, "cancel").click()
        expect(named(lab, "write")).to_be_visible()

        cell = page.locator("[data-editable]").last
        cell.locator("textarea").fill(
            "def endless(Q, K, V):\n    while True: pass\nlabs.writer(endless)"
        )
        named(cell, "run").click()
        expect(lab).to_contain_text("続きを書かせましょう")
        named(lab, "write").click()
        cell.locator("[data-action=stop]").click()
        expect(settled(cell)).to_contain_text("実行を止めました")
