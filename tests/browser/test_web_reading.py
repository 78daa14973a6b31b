"""In Chromium: the front page's tour and record, and lessons without their code."""

import gzip
import json
import re
from statistics import median
from threading import Event

import pytest

from helpers.language import FOLDERS
from tests.support import DATA
from tests.support.layout import MISFITS, PHONE, SIZES
from tests.support.lesson import LESSONS, PATHS
from tests.support.page import (
    button,
    expect,
    headline,
    live,
    named,
    pull,
    store_on_device,
    violations,
)
from tools.browser import resize

NAIVE = "8_02_naive_attention.html"


def test_the_first_screen_answers_without_python_and_the_rest_waits_for_it(site, page):
    site.held["worker.js"] = Event()
    resize(page, *PHONE)
    page.goto(f"{site.url}index.html")
    lab = page.locator(".attention-lab")
    for part in (page.locator("h1"), page.locator(".lead"), lab):
        expect(part).to_be_in_viewport(ratio=1)
    assert lab.locator("button, select, input, a, [role=button]").count() <= 6
    named(lab, "noun").select_option("水")
    expect(headline(lab)).to_have_text("AI は「水」に注目して、「飲んだ」と予測")
    named(lab, "attention").uncheck()
    expect(lab.locator("[data-cell]")).to_have_text(["25%"] * 4)
    assert sum(len(gzip.compress(path.read_bytes())) for path in site.sent) < 60_000
    named(lab, "turn:1").click()
    expect(lab).to_contain_text("2/7")
    assert not page.locator("progress").is_visible() and lab.get_attribute("data-live") is None
    lab.locator("[data-action=turn]").last.click()
    expect(page.locator("progress")).to_be_in_viewport()
    site.held.pop("worker.js").set()
    expect(live(page, "tour")).to_contain_text("3/7")
    expect(page.locator("progress")).to_be_hidden()
    page.goto(site.url)  # the same page under its other address
    for screen in ("3/7", "2/7"):
        expect(live(page, "tour")).to_contain_text(screen)
        lab.locator("[data-action=turn]").first.click()
    expect(named(lab, "noun")).to_have_value("1")
    expect(named(lab, "attention")).not_to_be_checked()


def test_every_screen_fits_and_the_last_leads_on(site, page, language):
    page.emulate_media(color_scheme="dark" if language == "ja" else "light")
    page.goto(site.url + FOLDERS[language])
    lab = live(page, "tour")
    for screen in range(1, 8):
        expect(lab).to_contain_text(f"{screen}/7")
        for size in SIZES:
            page.set_viewport_size({"width": size[0], "height": size[1]})
            page.evaluate("scrollTo(0, 0)")
            for part in (".ac-picture", ".ac-desk", ".ac-story", ".ac-onward"):
                expect(lab.locator(part), (screen, size)).to_be_in_viewport(ratio=0.99)
            assert lab.evaluate(MISFITS) == []
        if (tip := lab.locator("[data-drag]")).count():
            before = headline(lab).inner_text()
            pull(
                tip, *((150, 60) if screen % 2 else (-150, -60))
            )  # the query stays where it is left
            expect(headline(lab)).not_to_have_text(before)
        assert violations(page, "html") == []
        lab.locator(".ac-onward > :last-child").click()
    expect(page).to_have_url(f"{site.url}{FOLDERS[language]}{NAIVE}")


@pytest.mark.parametrize("size", SIZES[:2], ids=str)
def test_what_each_lesson_says_to_touch_is_on_its_first_screen(site, chromium, language, size):
    viewport = {"width": size[0], "height": size[1]}
    with chromium.new_page(viewport=viewport, has_touch=True, java_script_enabled=False) as page:
        for lesson in LESSONS:
            page.goto(f"{site.url}{FOLDERS[language]}{lesson.stem}.html")
            lab = page.locator(".attention-lab").first
            for part in (".ac-quiz", "[data-ring]:not(div), [data-ring] [type=range]"):
                box = lab.locator(part).first.bounding_box()
                assert box["y"] + box["height"] <= size[1], (lesson.stem, part)


def test_next_goes_through_the_guides_labs_and_keeps_the_window_filled(site, page):
    page.goto(f"{site.url}8_04_scaling.html")
    expect(page.get_by_role("link", name="次のラボ")).to_have_count(0)
    live(page, "sharpness").locator("[data-action=fullscreen]").click()
    for label, name in (
        ("次のラボ", "dimension"),
        ("次のラボ", "parallel"),
        ("前のラボ", "dimension"),
    ):
        page.get_by_role("link", name=label).click()
        expect(page.locator("[popover].attention-lab")).to_have_attribute("data-lab", name)
        assert live(page, name).bounding_box() == {"x": 0, "y": 0, **page.viewport_size}
    page.goto(f"{site.url}8_06_worked_example.html#fill=worked")
    page.get_by_role("link", name="次のラボ").click()  # into a section that is folded
    assert live(page, "real_model").bounding_box() == {"x": 0, "y": 0, **page.viewport_size}
    page.keyboard.press("Escape")
    expect(page.locator("[popover].attention-lab")).to_have_count(0)
    expect(live(page, "real_model")).to_be_in_viewport()


def test_a_link_to_the_released_front_page_opens_its_values(site, page):
    link, *_ = json.loads((DATA / "links-v1.json").read_bytes())["worked"]
    page.goto(f"{site.url}index.html#lab={link}")
    expect(live(page)).to_contain_text("リンクの値を開きました")
    expect(page).to_have_url(f"{site.url}8_06_worked_example.html")


def test_the_front_page_shows_what_was_done_until_it_is_cleared(site, page):
    page.goto(site.url + NAIVE)
    button(lab := live(page, "naive"), "魚").last.click()
    named(lab, "tell:answer").click()
    expect(lab).to_contain_text("当たり")
    for answer in ("1 0 0", "0.787 0.107 0.107"):
        page.get_by_label("答え", exact=True).fill(answer)
        page.keyboard.press("Enter")
        expect(page.locator("form output")).not_to_be_empty()
    page.evaluate(
        "sessionStorage.clear(); addEventListener('pagehide', () => sessionStorage.clear())"
    )
    page.locator(".home").click()  # and on the next day:
    done = page.locator("[data-deeds]:visible")
    expect(done).to_have_text(["予想と挑戦 1/5", "練習 1/2"])
    expect(onward := page.locator(".continue:visible")).to_be_in_viewport()
    onward.click()
    expect(live(page, "naive")).to_contain_text("当たり")
    expect(page.get_by_label("答え", exact=True)).to_have_value("0.787 0.107 0.107")
    expect(page.locator("form output")).to_contain_text("✓")
    page.locator(".home").click()
    named(page, "forget").click()
    page.reload()
    expect(page.locator(".sections img")).to_have_count(10)
    expect(done.or_(onward)).to_have_count(0)
    page.evaluate("sessionStorage.clear()")
    page.goto(site.url + NAIVE)
    expect(live(page, "naive").locator("[data-choice]").first).to_be_visible()


def test_a_section_is_finished_by_the_cards_in_sight_and_its_exercises(site, page):
    deeds = [*(f"card:qkv:{number}" for number in range(5)), "exercise:8.3-1", "exercise:8.3-2"]
    done = {"8_03_query_key_value": deeds, "8_02_naive_attention": ["page", "lab:naive"]}
    store_on_device(page, site, json.dumps({"version": 1, "done": done}))
    page.goto(site.url)
    expect(page.locator(".sections a", has=page.locator(".finished:visible"))).to_contain_text(
        ["8.3"]
    )
    expect(page.locator("[data-deeds]:visible")).to_have_count(0)


def test_the_cells_typed_in_step_by_step_survive_a_reload(site, page):
    resize(page, *PHONE)
    page.goto(f"{site.url}8_06_worked_example.html")
    named(lab := live(page), "stage:0").click()
    named(lab, "Q:0:0").click()
    for number in "21110":
        page.keyboard.type(number)
        page.keyboard.press("Enter")
    page.keyboard.type("2")
    lab.locator('[data-key="±"]').click()
    page.keyboard.press("Enter")
    expect(lab.locator("[aria-invalid=true]")).to_have_value("-2")
    assert lab.evaluate(MISFITS) == [] and violations(page, ".attention-lab") == []
    page.reload()
    expect(live(page).locator("[aria-invalid=true]")).to_have_value("-2")
    expect(named(lab, "Q:0:0")).to_have_value("2")


@pytest.mark.parametrize(
    ("record", "shown"),
    [((DATA / "device-v1.json").read_text("utf-8"), 2), ("{", 0), ('{"done": {"8_02": 1}}', 0)],
    ids=["version 1", "cut", "odd"],
)
def test_what_a_device_keeps_opens(site, page, record, shown):
    store_on_device(page, site, record)
    page.goto(f"{site.url}en/")
    expect(page.locator(".lab")).to_be_enabled()
    expect(page.locator("[data-deeds]:visible")).to_have_count(shown)
    page.goto(site.url + NAIVE)
    expect(page.locator('[data-action="code"]')).to_be_checked(checked=bool(shown))


def test_a_lesson_reads_without_code_until_the_switch_shows_it(site, page, language):
    site.held["worker.js"] = Event()
    resize(page, *PHONE)
    heights, front = [], site.url + FOLDERS[language]
    for path in LESSONS:
        page.goto(f"{front}{path.stem}.html")
        expect(page.locator(".attention-lab").first).to_be_in_viewport()
        assert page.locator("code:visible").count() == 0
        assert not re.search(r"numpy|Python|np\.", page.inner_text("main"))
        first = page.locator(".lab, .output").first
        assert "lab" in first.get_attribute("class")
        heights.append(page.evaluate("document.documentElement.scrollHeight"))
    assert median(heights) < 7000
    page.locator('[data-action="code"]').click()
    page.goto(front + NAIVE)
    expect(page.locator("pre", has_text="def naive")).to_be_visible()
    expect(page.locator("p code", has_text="axis=1").first).to_be_visible()
    page.locator('[data-action="code"]').click()
    expect(page.locator("code:visible")).to_have_count(0)
    site.held.pop("worker.js").set()


def test_whatever_is_folded_opens_on_something_while_the_code_is_hidden(site, page):
    site.held["worker.js"] = Event()
    open_and_find_empty = """(folds) => {
      for (const fold of folds) fold.open = true;
      const isEmpty = (fold) => fold.innerText.trim() === fold.firstElementChild.innerText.trim();
      return folds.filter((fold) => fold.checkVisibility() && isEmpty(fold)).map((fold) => fold.innerText);
    }"""
    for path in PATHS[1:]:
        page.goto(f"{site.url}{path.stem}.html")
        folds = page.locator("main details")
        assert folds.count() and folds.evaluate_all(open_and_find_empty) == [], path.name
    site.held.pop("worker.js").set()


def test_the_questions_and_other_links_lead_to_what_can_be_seen(site, page, language):
    site.held["worker.js"] = Event()
    page.goto(front := site.url + FOLDERS[language])
    questions = page.locator(".questions a").evaluate_all("all => all.map((a) => [a.href, a.text])")
    assert len(questions) == 5
    for address, question in questions:
        page.goto(address)
        expect(heading := page.get_by_role("heading", name=question)).to_be_in_viewport()
        expect(heading.locator("xpath=following-sibling::div[2]")).to_have_class("output scrolls")
    page.goto(f"{front}8_06_worked_example.html")
    expect(folded := page.locator("summary:has(#rounding) + p")).to_be_hidden()
    page.locator('a[href="#rounding"]').click()
    expect(folded).to_be_in_viewport()
    colour = "part => getComputedStyle(part).color"
    for tone in "qkvz":
        in_prose, in_lab = (page.locator(f"{parent} .ac-{tone}").last for parent in ("li", ".lab"))
        assert in_prose.evaluate(colour) == in_lab.evaluate(colour)
        assert in_prose.evaluate(colour) != page.locator("h1").evaluate(colour)
    site.held.pop("worker.js").set()
