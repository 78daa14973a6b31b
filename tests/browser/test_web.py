"""The web edition in Chromium, under a sub-path of a plain file server."""

import json
import re
from pathlib import Path
from threading import Event

import pytest

from helpers import grade, labs
from helpers.labs.registry import LABS
from helpers.language import FOLDERS
from tests.support import DATA, board
from tests.support.english import japanese_in
from tests.support.layout import HALF_A_LAPTOP, SIZES, assert_in_sight
from tests.support.lesson import LESSONS
from tests.support.page import (
    WORKED,
    button,
    expect,
    from_menu,
    headline,
    in_turns,
    live,
    named,
    press_tables,
    pull,
    slider,
    violations,
)
from tools.browser import bring_into_view, resize, watched_page

PAGES = {name: LABS[name].page for name in board.EXPLORED}
NUMBERS = ".ac-results [data-cell]"
BROKEN_WORDS = """[...document.querySelectorAll("main > table :is(td, th)")].flatMap(({ firstChild: text }) =>
  [...(text?.data ?? "").matchAll(/[a-z]+/gi)].filter((word) => {
    const range = new Range();
    range.setStart(text, word.index);
    range.setEnd(text, word.index + word[0].length);
    return range.getClientRects().length > 1;
  }).map(String))"""


def assert_agrees(lab, desktop):
    """The lab in the browser shows the headline and numbers of the one in this process."""
    expect(headline(lab)).to_have_text(board.text_of(desktop, ".ac-headline"))
    read = "all => Object.fromEntries(all.map((e) => [e.dataset.cell, e.textContent]))"
    expected = {cell.attrs["data-cell"]: cell.text() for cell in board.select(desktop, NUMBERS)}
    assert lab.locator(NUMBERS).evaluate_all(read) == expected != {}


def shared(lab):
    lab.locator('[data-action="share"]').click()
    return lab.locator(".ac-link").input_value()


@pytest.mark.parametrize(("name", "language"), in_turns("ja", "en"), indirect=["language"])
def test_every_lab_agrees_with_the_desktop_fits_and_is_accessible(site, page, name, language):
    page.goto(f"{site.url}{FOLDERS[language]}{name}.html")
    here = [lab for lab, at in PAGES.items() if at == name]
    page.locator('[data-action="code"]').click()
    page.evaluate("document.querySelectorAll('.fold').forEach((part) => (part.open = true))")
    expect(page.locator(".attention-lab")).to_have_count(len(here))
    for which in here:
        bring_into_view(page.locator(f'[data-lab="{which}"]'))
        lab = live(page, which)
        desktop = getattr(labs, which)()
        assert_agrees(lab, desktop)
        for size in SIZES:
            page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
            bring_into_view(lab)
            assert_in_sight(lab)
        last = board.controls(desktop, "[type=range]")[-1]
        board.send(desktop, "move", control=last["data-control"], value=last["max"])
        from_menu(lab, slider(lab, last["data-control"])).fill(last["max"])
        expect(lab.locator('[data-action="undo"]')).to_have_attribute("aria-disabled", "false")
        assert_agrees(lab, desktop)
        board.send(desktop, "set", control="preset", value="1")
        from_menu(lab, lab.locator('[data-control="preset"]')).select_option("1")
        expect(lab.get_by_role("status")).to_have_text(board.status(desktop))
        assert_agrees(lab, desktop)
        for view in ("tables", "picture"):
            board.send(desktop, "view", value=view)
            lab.locator(f'[data-view="{view}"]').click()
            expect(lab).to_have_attribute("data-showing", view)
            assert_agrees(lab, desktop)
            assert violations(page, f'[data-lab="{which}"]') == []
    page.evaluate("document.querySelectorAll('details').forEach((part) => (part.open = true))")
    assert shared(lab).startswith(f"{site.url}{FOLDERS[language]}8_")
    scheme, width = ("dark", 390) if language == "ja" else ("light", 1366)
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 844})
    assert violations(page, "html") == []


def test_the_link_to_the_lab_lands_on_it_and_shows_all_of_it_on_half_a_laptop(site, page, language):
    site.held["worker.js"] = Event()  # the first frame is enough, so Python never starts
    for path in LESSONS:
        page.goto(f"{site.url}{FOLDERS[language]}{path.stem}.html")
        for size in SIZES:
            resize(page, *size)
            page.get_by_role("link", name=re.compile("^▲ (ラボへ|Back to the lab)")).first.click()
            assert abs(page.locator(".lab").first.bounding_box()["y"]) < 1, (path.stem, size)
            if size == HALF_A_LAPTOP:
                lab = page.locator(".attention-lab").first
                expect(lab, path.stem).to_be_in_viewport(ratio=0.995, timeout=3000)
    site.held.pop("worker.js").set()


def test_a_link_reaches_another_device_and_a_reload_keeps_the_readers_own(site, page, problems):
    page.goto(f"{site.url}8_03_query_key_value.html")
    page.get_by_role("heading", name="発展 2").click()
    lab, words = live(page, "training"), "<img/src/onerror=alert(1)> 骨 それ"
    from_menu(lab, named(lab, "typed:X")).fill(words)
    page.keyboard.press("Enter")
    slider(lab, "step").fill("5")
    link, theirs = shared(lab), headline(lab).inner_text()
    named(lab, "copy").click()
    expect(lab).to_contain_text("リンクをコピーしました")
    named(lab, "poster").first.click()
    assert lab.locator(".ac-poster svg").bounding_box() == {"x": 0, "y": 0, **page.viewport_size}
    page.keyboard.press("Escape")
    expect(lab.locator(".ac-poster")).to_have_count(0)

    with watched_page(page.context.browser, problems) as phone:
        phone.set_viewport_size({"width": 390, "height": 844})
        phone.goto(link)
        lab = live(phone, "training")
        expect(headline(lab)).to_have_text(theirs)
        expect(headline(lab)).to_be_in_viewport()
        expect(named(lab, "typed:X")).to_have_value(words)
        assert lab.locator("img").count() == 0
        slider(lab, "step").fill("20")
        expect(headline(lab)).not_to_have_text(theirs)
        own = headline(lab).inner_text()
        phone.reload()
        expect(headline(live(phone, "training"))).to_have_text(own)

        phone.goto(link[:-20])  # the page stays; only its fragment changes
        expect(phone.locator(".refused:visible")).to_contain_text("途中で切れて")
        expect(headline(lab)).to_have_text(own)
        phone.goto(link)
        expect(headline(lab)).to_have_text(theirs)


def test_the_switch_keeps_the_section_and_every_labs_values(site, page):
    page.goto(f"{site.url}8_10_causal_mask.html")
    lab = live(page, "mask")
    from_menu(lab, slider(lab, "W_Q:0:1")).fill("2")
    bring_into_view(page.locator('[data-lab="next_word"]'))
    named(live(page, "next_word"), "word:2").select_option("水")
    page.get_by_role("link", name="English").click()
    expect(page).to_have_url(f"{site.url}en/8_10_causal_mask.html")
    page.reload()  # before the second lab has been reached
    lab = live(page, "mask")
    expect(slider(lab, "W_Q:0:1")).to_have_value("2")
    expect(named(lab, "typed:X")).to_have_value("cat fish it")
    expect(lab.locator(".ac-quiz")).to_contain_text("Guess first 1/4")
    named(lab, "reset").click()
    bring_into_view(page.locator('[data-lab="next_word"]'))
    expect(headline(live(page, "next_word"))).to_have_text(
        "The likeliest next word is “fly” (0.999)"
    )
    page.locator("form").get_by_label("Answer").fill("0.269 0.731 0")
    page.keyboard.press("Enter")
    expect(page.locator("form output")).to_have_text("✓ Correct.")
    assert japanese_in(page.inner_text("body")) == ["日本語"]
    page.get_by_role("link", name="日本語").click()
    expect(slider(live(page, "mask"), "W_Q:0:1")).to_have_value("1")
    bring_into_view(page.locator('[data-lab="next_word"]'))
    expect(headline(live(page, "next_word"))).to_have_text(
        "次に来そうな語は「飲んだ」です（確率 0.999）"
    )


@pytest.mark.parametrize("fragment", ["", "1.worked." + "A" * 20_000], ids=["cut", "oversized"])
def test_a_bad_link_gets_a_message_and_the_books_values(site, page, fragment):
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto(f"{site.url}{WORKED}#lab={fragment}")
    assert_agrees(live(page), labs.worked())
    expect(page.get_by_text("リンクを開けません").first).to_be_in_viewport(ratio=1)


def test_a_failed_download_is_retried_and_what_was_done_meanwhile_counts(site, page, problems):
    site.held.update({"library.zip": Event(), "numpy.bin": Event()})
    site.broken.add("library.zip")
    page.goto(site.url + WORKED)
    lab, form = page.locator(".attention-lab"), page.locator("form").first
    expect(page.locator(".lab progress")).to_be_visible()
    expect(lab.locator('[data-cell="A:2:1"]')).to_have_text("0.89")
    slider(lab, "W_Q:0:1").fill("0")
    form.get_by_label("答え").fill("１、0、0")
    page.keyboard.press("Enter")
    site.held.pop("library.zip").set()
    expect(page.locator(".lab")).to_contain_text("読み込めませんでした", use_inner_text=True)
    site.held.pop("numpy.bin").set()  # a file that arrives afterwards must not hide the failure
    page.wait_for_timeout(1500)
    assert "読み込めませんでした" in page.locator(".lab").inner_text()
    assert all("library.zip" in problem for problem in problems)
    problems.clear()
    site.broken.clear()
    button(page.locator(".lab"), "もう一度試す").click()
    expect(headline(live(page))).to_have_text("「それ」は「魚」をいちばん見ます（0.673）")
    verdict = repr(grade("8.6-1", [1, 0, 0]))
    expect(form.locator("output")).to_have_text(verdict, use_inner_text=True)


def refused(status=200, kind="text/javascript"):
    return lambda route: route.fulfill(response=route.fetch(), status=status, content_type=kind)


@pytest.mark.parametrize(
    ("name", "answer", "advice"),
    [
        (
            "board.js",
            lambda route: route.fulfill(body="const a = (", content_type="text/javascript"),
            "途中で切れて",
        ),
        ("board.js", refused(kind="text/plain"), "text/javascript として"),
        ("library.zip", refused(403), "渡しません.*library.zip: HTTP 403"),
        (
            "pyodide.wasm.bin",
            lambda route: route.fulfill(body=bytes(len(route.fetch().body()))),
            "起動できません",
        ),
    ],
    ids=["cut", "mistyped", "withheld", "no start"],
)
def test_a_failed_start_names_its_cause_and_can_be_tried_again(
    site, page, problems, name, answer, advice
):
    page.context.route(f"**/{name}", answer)
    page.goto(site.url + WORKED)
    expect(page.locator(".lab .failed")).to_contain_text(re.compile(advice), use_inner_text=True)
    page.context.unroute(f"**/{name}")
    button(page.locator(".lab"), "もう一度試す").click()
    live(page)
    problems.clear()


def test_a_stalled_download_says_so_and_goes_on(site, page):
    site.held["library.zip"] = Event()
    page.add_init_script(
        "const later = setTimeout; setTimeout = (f, ms, ...more) => later(f, ms / 10, ...more)"
    )
    page.goto(site.url + WORKED)
    expect(page.locator(".lab .failed")).to_be_visible()
    expect(page.locator(".lab .failed")).to_contain_text("進んでいません")
    site.held.pop("library.zip").set()
    live(page)


@pytest.mark.parametrize(
    ("removed", "name"),
    [("window.DecompressionStream",) * 2, ("HTMLElement.prototype.togglePopover", "Popover")],
)
def test_an_old_browser_is_told_what_it_lacks(site, page, removed, name):
    page.add_init_script(f"delete {removed}")
    page.goto(site.url + WORKED)
    expect(said := page.locator(".lab .impossible")).to_be_visible()
    expect(said).to_contain_text(f"（{name.removeprefix('window.')} がありません）。Safari 17")


def test_on_a_phone_typing_behaves_and_a_mangled_link_opens(site, page):
    link, *_ = json.loads((DATA / "links-v1.json").read_bytes())["worked"]
    page.goto(f"{site.url}{WORKED}#lab%3D{link.replace('.', '%2E')}を開いて")
    expect(lab := live(page)).to_contain_text("リンクの値を開きました")
    (sentence := from_menu(lab, named(lab, "typed:X"))).fill("犬 骨")
    sentence.dispatch_event("keydown", {"key": "Enter", "keyCode": 229})  # Safari confirms a word
    sentence.press_sequentially(" 鳥")
    sentence.press("Enter")
    expect(lab).to_contain_text("「犬」「骨」「鳥」")
    form = page.locator("form").first
    form.get_by_label("答え").fill("1 0 0")
    page.keyboard.press("Enter")
    expect(form.locator("output")).not_to_be_empty()
    page.keyboard.type("1")
    expect(form.locator("output")).to_be_empty()
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto(f"{site.url}en/8_02_naive_attention.html")
    assert page.locator("main > table").count() and page.evaluate(BROKEN_WORDS) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_copying_dragging_learning_and_files_work(site, page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(site.url + WORKED)
    page.locator('[data-action="code"]').click()
    page.get_by_role("button", name="コピー").first.click()
    code = page.locator("pre:visible").first.text_content()
    assert page.evaluate("navigator.clipboard.readText()").splitlines() == code.splitlines()
    lab, desktop = live(page), labs.worked()
    lab.locator('[data-action="fullscreen"]').click()
    page.wait_for_function("() => document.fullscreenElement")
    pull(slider(press_tables(lab), "W_Q:0:1"), -60)
    expect(headline(lab)).not_to_have_text("「それ」は「魚」をいちばん見ます（0.894）")
    lab.locator('[data-action="learn"]').click()
    expect(lab).to_contain_text("ステップ学習して", timeout=60_000)
    page.keyboard.press("Escape")
    board.use(desktop, "view:tables")

    for kind, path in (("scene", "scene-v2.json"), ("matrix", "inputs/excel-cp932.csv")):
        board.open_tab(desktop, "X")
        board.upload(desktop, kind, (DATA / path).read_bytes())
        lab.locator('[data-action="open"]').first.click()
        from_menu(lab, named(lab, "drawer")).click()
        with page.expect_file_chooser() as chooser:
            lab.locator(f'[data-action="file"][data-value="{kind}"]').click()
        chooser.value.set_files(DATA / path)
        expect(lab).to_contain_text(f"{Path(path).name}」を読み込みました")
        assert_agrees(lab, desktop)
    from_menu(lab, named(lab, "drawer")).click()
    expect(lab.locator('[data-action="export"]')).to_have_text(
        ["図を SVG で保存", "LaTeX", "numpy"]
    )
    for label, read in (("save", json.loads), ("export:tex", bytes)):
        with page.expect_download() as download:
            named(lab, label).click()
        assert read(download.value.path().read_bytes()) == read(board.download(desktop, label))


def test_on_plain_http_the_real_models_data_is_fetched_when_it_is_reached(site, page):
    page.add_init_script("delete Navigator.prototype.serviceWorker; delete window.caches")
    page.goto(f"{site.url}8_07_heatmaps.html")
    live(page, "heatmap")
    assert "extract-ja.npz" not in [path.name for path in site.sent]
    page.get_by_role("heading", name="発展 4").click()
    bring_into_view(page.locator('[data-lab="real_model"]'))
    lab = live(page, "real_model")
    expect(lab).to_contain_text("Jupyter 版が必要です")
    expect(named(lab, "typed:own")).to_have_count(0)


@pytest.mark.parametrize("lacking", ["JavaScript", "WebAssembly"])
def test_a_page_is_readable_without_javascript_or_webassembly(site, chromium, lacking):
    with chromium.new_page(java_script_enabled=lacking != "JavaScript") as page:
        page.add_init_script("delete window.WebAssembly")
        page.goto(site.url + WORKED)
        assert lacking in page.locator(".lab .status").inner_text()
        assert page.locator('[data-cell="A:2:1"]').is_visible()
        assert page.locator(".katex").first.is_visible()
        assert slider(page, "W_Q:0:1").is_disabled() and not named(page, "share").is_visible()
