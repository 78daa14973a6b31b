"""In Chromium: homework is set, worked on a phone, and marked."""

import io
import json
import re

import numpy as np
import openpyxl
import pypdfium2

from tests.support import DATA
from tests.support.homework import STORED_HOMEWORK, assigned, receipt, screen, solved
from tests.support.layout import SIZES
from tests.support.page import (
    button,
    expect,
    fill_storage,
    live,
    named,
    store_on_device,
    violations,
)
from tools.browser import watched_page


def assert_fits(page):
    for width, height in SIZES[::-1]:
        page.set_viewport_size({"width": width, "height": height})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert violations(page, "html") == []


def test_homework_goes_out_is_worked_over_two_visits_and_comes_back(site, page, chromium, problems):
    page.goto(f"{site.url}homework.html")
    expect(page.locator("main")).to_contain_text("試験には向きません")
    page.get_by_label("題", exact=True).fill("<b>第 3 回")
    page.locator("[name=seed]").fill("5")
    page.get_by_label("因果マスク").check()
    named(page, "set").click()
    url = page.get_by_label("リンク", exact=True).input_value(timeout=120_000)
    page.reload()
    expect(page.get_by_label("リンク", exact=True)).to_have_value(url, timeout=120_000)
    assert_fits(page)
    link = url.partition("#set=")[2]
    mask = np.triu(np.full((3, 3), -np.inf), 1)
    entries = solved(link, 7, S=lambda t: t["QKᵀ"] / 2**0.5 + mask + 0.1)

    with watched_page(chromium, problems) as phone:
        phone.goto(url)
        phone.locator("input[name=number]").fill("７番", timeout=120_000)
        phone.keyboard.press("Enter")
        for name, verdict in zip(["Q", "K", "V", "QKᵀ", "S", "A", "Z"], "✓✓✓✓✗✓✓", strict=True):
            for cell in (entry for entry in entries if entry.startswith(f"{name}:")):
                digits = entries[cell].removeprefix("-").replace("inf", "")
                phone.locator(f'[data-control="{cell}"]').fill(digits)
                if entries[cell][0] == "-":
                    key = "−∞" if "inf" in entries[cell] else "±"
                    phone.locator(f'[data-key="{key}"]').tap()
            expect(phone.locator("[data-marked]").last).to_have_text(name)
            if name == "S":
                phone.goto("about:blank")
                phone.goto(url)
            named(phone, "check").click(timeout=120_000)
            expect(phone.locator("output")).to_contain_text(verdict)
            if name in "SZ":
                assert_fits(phone)
            button(phone, "次へ →").click()
        expect(phone.locator("h1:visible")).to_have_text("<b>第 3 回")
        handed_in = phone.locator("textarea").input_value()
        assert len(handed_in) < 250
        phone.get_by_role("link", name="解き方を見る").click()
        expect(live(phone)).to_contain_text("リンクの値を開きました")

    page.get_by_role("link", name="採点ページ").click()
    page.locator("textarea").fill(f"山田\t{handed_in}\n{STORED_HOMEWORK[0]['receipt']}")
    named(page, "mark").click()
    expect(page.locator("tbody tr")).to_have_text(
        [re.compile("^7○○○○×○○6山田S 計算違い")], timeout=120_000
    )
    expect(page.locator("#report")).to_contain_text("別の宿題")
    assert_fits(page)
    with page.expect_download() as saved:
        assert not any("xlsxwriter" in path.name for path in site.sent)
        named(page, "save").click()
    sheet = openpyxl.load_workbook(io.BytesIO(saved.value.path().read_bytes())).active
    assert sheet.max_row == 42 and [cell.value for cell in sheet[8]][:4] == [7, "山田", "提出", 6]
    assert saved.value.suggested_filename.endswith("第 3 回.xlsx")


def printed(page):
    return [sheet.get_textpage().get_text_range() for sheet in pypdfium2.PdfDocument(page.pdf())]


def test_the_homework_pages_print_the_paper_worksheets(site, page):
    page.goto(f"{site.url}en/homework.html")
    page.evaluate("window.print = () => (window.asked = (window.asked ?? 0) + 1); 0")
    page.locator("[name=count]").fill("3")
    named(page, "set").click()
    for times, (what, title) in enumerate(
        (("sheets", "by hand, no."), ("keys", "Answer key no.")), 1
    ):
        named(page, f"print:{what}").click(timeout=120_000)
        page.wait_for_function(f"() => window.asked === {times}")
        texts = printed(page)
        assert [f"{title} {number}" in text for number, text in enumerate(texts, 1)] == [True] * 3
    code = re.search(r"Worksheet code (\S+)", texts[1])[1]
    seed = page.locator("[name=seed]").input_value()
    for graded in (False, True):
        link = assigned(count="3", seed=seed, graded=graded, balanced=False)
        page.goto("about:blank")
        begin(page, f"{site.url}en/homework.html#set={link}", "2")
        expect(page.locator("body")).to_have_attribute("data-paper", "")
        (text,) = printed(page)
        assert "by hand, no. 2" in text and "Look-up table" in text and "Change number" not in text
        assert "Worksheet code" not in text if graded else code in text


def test_the_paste_and_the_teachers_choice_outlast_a_change_of_language(site, page):
    link = assigned()
    pasted = f"山田\t{receipt(link, 3)}\n佐藤\t{receipt(link, 3, Z=lambda t: t['V'])}"
    page.goto(f"{site.url}marking.html")
    page.locator("textarea").fill(pasted)
    named(page, "mark").click()
    expect(page.locator(".conflict")).to_be_visible(timeout=120_000)
    assert_fits(page)
    page.get_by_label("山田").check()
    expect(page.locator("#report")).to_contain_text("全問正解は 1 人")
    page.get_by_role("link", name="English").click()
    expect(page.get_by_label("Receipt")).to_have_value(pasted)
    page.locator("[data-action=mark]").click()
    expect(page.get_by_label("山田")).to_be_checked(timeout=120_000)


def begin(page, url, number):
    page.goto(url)
    expect(page.locator("#student input").first).to_be_visible(timeout=120_000)
    if named(page, "leave").is_visible():
        named(page, "leave").click()
    page.locator("input[name=number]").fill(number)
    page.keyboard.press("Enter")
    return page.locator('[data-control="Q:0:0"]')


def receipt_on(page):
    button(page, "提出コード").click()
    return page.locator("textarea").input_value()


def test_two_tabs_keep_two_sheets_and_finishing_clears_only_ones_own(site, page):
    url = f"{site.url}homework.html#set={(link := assigned())}"
    third = begin(page, url, "3")
    expect(third).to_be_visible()
    with page.expect_popup() as opened:
        page.evaluate("void open('about:blank')")
    other = opened.value
    begin(other, url, "4").fill("4")
    third.fill("3")
    other.reload()
    expect(other.locator('[data-control="Q:0:0"]')).to_have_value("4", timeout=120_000)
    assert receipt_on(page) == screen(link, 3, {"Q:0:0": "3"}, 7).textarea.text
    page.once("dialog", lambda question: question.accept())
    named(page, "finish").click()
    expect(page.locator("input[name=number]")).to_be_visible()
    expect(begin(page, url, "3")).to_have_value("")
    expect(begin(page, url, "4")).to_have_value("4")


def test_with_storage_full_the_receipt_is_whole_and_the_student_is_told(site, page):
    begin(page, f"{site.url}homework.html#set={assigned()}", "2").fill("1")
    fill_storage(page)
    for link in (assigned(), assigned(title="Week 4")):  # the second was never stored
        page.goto("about:blank")
        begin(page, f"{site.url}homework.html#set={link}", "2").fill("1")
        page.locator('[data-control="Q:2:1"]').fill("-2")
        expect(page.get_by_role("alert")).to_contain_text("保存できません")
        assert receipt_on(page) == screen(link, 2, {"Q:0:0": "1", "Q:2:1": "-2"}, 7).textarea.text


def test_kept_entries_of_version_1_open(site, page):
    stored = (DATA / "device-v1.json").read_text("utf-8")
    store_on_device(page, site, stored)
    page.goto(f"{site.url}en/homework.html#set={next(iter(json.loads(stored)['homework']))}")
    expect(page.locator('[data-control="K:2:1"]')).to_have_value("−１", timeout=120_000)


def test_500_receipts_are_marked_with_progress(site, page):
    link = assigned(count="500", balanced=False)
    page.goto(f"{site.url}marking.html")
    page.locator("textarea").fill("\n".join(receipt(link, number) for number in range(1, 501)))
    named(page, "mark").click()
    expect(page.locator("#count")).to_have_text(re.compile(r"\d+ / 500"), timeout=120_000)
    expect(page.locator("#report")).to_contain_text("全問正解は 500 人", timeout=120_000)
