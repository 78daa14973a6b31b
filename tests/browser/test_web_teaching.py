"""In Chromium: a teacher sets a task, embeds a lab and prints a section."""

import re
from threading import Event

import numpy as np
import pypdfium2
import pytest
import zxingcpp

from helpers.labs.registry import LABS
from helpers.language import FOLDERS
from tests.support import DATA
from tests.support.layout import HALL, LAPTOP
from tests.support.lesson import LESSONS
from tests.support.page import (
    WORKED,
    button,
    expect,
    headline,
    live,
    named,
    slider,
    store_on_device,
    violations,
)
from tools.site import served

TASK = (DATA / "task-link-v1.txt").read_text("ascii").strip()
SANDBOX = "allow-scripts allow-same-origin"


def test_a_task_survives_a_reload(site, page):
    page.goto(f"{site.url}8_06_worked_example.html#lab={TASK}")
    for _ in range(2):
        expect(headline(live(page))).to_contain_text("「骨」は、「犬」と自分")
        expect(page).not_to_have_url(re.compile("#"))
        page.reload()


def test_names_kept_on_the_device_are_the_tokens_until_reset(site, page):
    store_on_device(page, site, '{"version": 1, "names": ["鳥", "虫", "これ"]}')
    page.goto(f"{site.url}8_06_worked_example.html")
    expect(headline(live(page))).to_contain_text("「これ」は「虫」をいちばん見ます（0.894）")
    live(page).locator("[data-action=reset]").click()
    expect(headline(live(page))).to_contain_text("「魚」")
    page.reload()
    expect(headline(live(page))).to_contain_text("「魚」")


@pytest.fixture
def course(page, tmp_path):
    """Puts a frame far down a page of another origin, which has the focus."""
    (folder := tmp_path / "a" / "b").mkdir(parents=True)

    def put(source, sandbox=SANDBOX):
        frame = f'<iframe src="{source}" sandbox="{sandbox}" width="900" height="600"></iframe>'
        html = f'<link rel="icon" href="data:,"><input autofocus><div style="height:2000px"></div>{frame}'
        (folder / "index.html").write_text(html, "utf-8")
        page.goto(f"{host.url}?{len(host.asked)}")
        return page.frame_locator("iframe")

    with served(folder) as host:
        yield put


def test_an_embedded_lab_works_from_another_origin_and_leaves_its_host_alone(
    site, page, course, problems
):
    frame = course(f"{site.url}embed/worked.html#lab={TASK}")
    expect(lab := live(frame)).to_contain_text("「骨」は、「犬」と自分")
    assert page.evaluate("[scrollY, document.activeElement.localName]") == [0, "input"]
    corner = lab.evaluate("lab => [lab.offsetWidth, lab.getBoundingClientRect().bottom]")
    assert corner == [900, 600]
    assert not [address for address in site.asked if "8_0" in address or "offline" in address]
    before = lab.locator(".ac-results").inner_html()
    slider(lab, "W_K:1:1").fill("3")
    expect(lab.locator(".ac-results")).not_to_have_js_property("innerHTML", before)
    frame.locator("h1 a").click()  # no new tab is allowed, so the section opens in the frame
    box = frame.locator("form.answer input").first
    expect(frame.locator("h1")).to_contain_text("8.6")
    expect(live(frame)).to_contain_text("「骨」は、「犬」と自分")
    box.fill("1 0 0")
    box.press("Enter")
    expect(frame.locator("form.answer output").first).to_contain_text("✗")
    problems[:] = [problem for problem in problems if "allow-popups" not in problem]


def test_a_stricter_sandbox_is_told_what_it_lacks(site, course, problems):
    for sandbox, lacking in (
        ("allow-scripts", "に allow-same-origin を"),
        ("", "allow-scripts と"),
    ):
        frame = course(f"{site.url}embed/qkv.html", sandbox)
        (said,) = frame.locator(".lacking:visible").all_inner_texts()
        assert lacking in said
    frame.owner.page.goto("about:blank")  # so that no more arrive
    problems.clear()  # the browser's own refusals


def test_every_lab_has_a_page_of_its_own_that_fits_a_projector(site, page, language):
    """Each is measured on its first frame. Python is started for the last one only."""
    site.held["worker.js"] = Event()
    for name in [name for name in LABS if LABS[name].page][language == "en" :: 2]:
        page.goto(f"{site.url}{FOLDERS[language]}embed/{name}.html")
        lab = page.locator(f'.attention-lab[data-lab="{name}"]')
        for width, height in (HALL, LAPTOP):
            page.set_viewport_size({"width": width, "height": height})
            assert lab.evaluate("lab => lab.scrollHeight - lab.clientHeight") == 0, (name, width)
        section = f"{site.url}{FOLDERS[language]}{LABS[name].page}.html"
        assert page.locator("h1 a").evaluate("link => link.href") == section
    site.held.pop("worker.js").set()
    live(page, name).locator('[data-action="share"]').click()
    expect(lab.locator(".ac-link")).to_have_value(re.compile(f"^{section}#"))
    assert violations(page, "html") == []


def printed(page):
    """The sheets, and their text without its spaces."""
    page.locator(".way-back svg").wait_for(state="attached", timeout=120_000)
    sheets = pypdfium2.PdfDocument(page.pdf(format="A4", print_background=False))
    text = "".join(sheet.get_textpage().get_text_range() for sheet in sheets)
    return sheets, "".join(text.split())


def test_a_handout_agrees_with_itself_and_has_the_folded_parts_that_are_asked_for(site, page):
    page.goto(site.url + WORKED)
    slider(lab := live(page), "W_Q:0:1").fill("2")
    expect(headline(lab)).to_contain_text("0.972")
    sheets, text = printed(page)
    assert "0.894" in text and "0.972" not in text
    assert "（付録）" in text and "本の丸め方" in text
    assert not re.search("表の数字を押す|掛ける向き|Enter", text)
    assert "非公式" in sheets[0].get_textpage().get_text_range()
    parts = {
        "練習のヒント": "クエリは(3,0)",
        "解答と答え": "0.882",
        "実験と発展": "文を理解したのか",
    }
    button(page, "印刷").click()
    for label, words in parts.items():
        assert words not in text
        page.get_by_label(label).check()
        _, text = printed(page)
        assert words in text
    assert "一緒に印刷" not in text
    page.evaluate("window.print = () => (document.title = 'printed'); null")
    named(page, "print").click()
    expect(page).to_have_title("printed")


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_section_prints_as_a_handout(path, site, page):
    page.emulate_media(color_scheme="dark")
    page.goto(url := f"{site.url}{path.stem}.html")
    sheets, text = printed(page)
    asked = page.locator(".handout:not(.fold *) li").all_text_contents()
    assert asked
    for question in asked:  # a subscript's underscore is not printed
        assert re.sub(r"[\s_]", "", question)[:20] in text.replace("_", "")
    assert all(heading in text for heading in ("練習1", "練習2", "まとめ")) and len(sheets) <= 7
    assert not re.search("ヒント|解答|ラボへ|この節の目次|全画面|English", text)
    grey = [sheet.render(3, grayscale=True).to_pil().convert("L") for sheet in sheets]
    assert [code.text for code in zxingcpp.read_barcodes(grey[0])] == [url]
    assert np.median(grey[0]) == 255
    kinds = [part.type for sheet in sheets for part in sheet.get_objects()]
    images = kinds.count(pypdfium2.raw.FPDF_PAGEOBJ_IMAGE)
    assert images >= page.locator(".output img:not(.fold *, .with-code *)").count()
    if path.stem.startswith("8_06"):  # the largest weight's cell is grey, with backgrounds off
        shades = []
        for sheet, image in zip(list(sheets)[1:], grey[1:], strict=True):
            text = sheet.get_textpage()
            for start, _ in iter(text.search("0.894").get_next, None):
                left, bottom, _, top = text.get_charbox(start)
                x, y = left - 3, sheet.get_height() - (top + bottom) / 2  # just left of the number
                shades.append(image.getpixel((3 * x, 3 * y)))
        assert any(130 < shade < 170 for shade in shades)  # black can be read on that
