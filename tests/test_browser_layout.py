"""Every lab, from a phone to a lecture hall."""

import re

import board
import pytest
from layout import MAIN, MISFITS, SIZES, assert_in_sight
from page import cell, expect, headline, showing, slider

from helpers import labs as factories
from helpers.labs.registry import LABS
from tools.browser import bring_into_view, resize

RESULT = 'td[data-cell^="A:"], .ac-chosen :is(td[data-cell], svg)'
TOKENS = "猫 は 魚 を 見つけた 。 それ を 食べた 。 おいしかった よ".split()  # noqa: SIM905


# Shows a frame that Python made beforehand, in place of a live lab's. That a lab paints each frame
# just so is the subject of test_browser_painting.py.
SHOW = """(lab, [name, markup]) => {
  [lab.dataset.lab, lab.innerHTML] = [name, markup];
  lab.scrollIntoView({block: "start"});
}"""


def presets_and_answers(lab):
    """The frame at the start, at each preset, and at each card's answer."""
    yield board.markup(lab)
    (menu,) = [it for it in board.controls(lab, "select") if it["data-control"] == "preset"]
    for at in range(1, len(menu["options"])):
        board.send(lab, "set", control="preset", value=str(at))
        yield board.markup(lab)
    board.send(lab, "reset")
    for at in range(board.card_count(lab)):
        board.send(lab, "card", value=str(at))
        board.send(lab, "tell", value="answer")
        assert re.search('class="ac-told"[^>]*>[^<]', board.markup(lab))
        yield board.markup(lab)


def test_a_slider_and_the_result_stay_on_screen_together(lab, language):
    """At the start, and through every preset and answer."""
    frames = {name: list(presets_and_answers(getattr(factories, name)())) for name in LABS}
    for size in SIZES:
        resize(lab.page, *size)
        assert lab.bounding_box()["width"] > 0.7 * size[0]
        for name, (first, *others) in frames.items():
            lab.evaluate(SHOW, [name, first])
            expect(lab.locator(".ac-board")).to_have_attribute("lang", language)
            assert_in_sight(lab, MAIN.get(name, 'td[data-cell^="A:"]'))
            assert len(set(others)) == len(others) > 2
            for frame in others:
                lab.evaluate(SHOW, [name, frame])
                assert_in_sight(lab, MAIN.get(name, RESULT))


@pytest.mark.parametrize("width", [360, 390])
def test_each_tab_shows_its_table_whole_on_a_phone(lab, language, width):
    resize(lab.page, width, 844)
    for name in LABS:
        desktop = getattr(factories, name)()
        assert len(panels := board.panels(desktop)) > 1
        for panel in panels:
            board.send(desktop, "panel", value=panel)
            lab.evaluate(SHOW, [name, board.markup(desktop)])
            expect(lab.locator(".ac-panel.ac-chosen").first).to_be_visible()
            assert lab.evaluate(MISFITS) == [], (name, panel)


def full_screen(lab):
    lab.locator('[data-action="fullscreen"]').click()
    whole = {"x": 0, "y": 0, **lab.page.viewport_size}
    expect(lab.locator('[data-action="fullscreen"] :last-child')).to_be_visible()
    lab.page.wait_for_timeout(200)
    assert lab.bounding_box() == whole


def leave_full_screen(lab):
    lab.page.keyboard.press("Escape")
    expect(lab.locator('[data-action="fullscreen"] :first-child')).to_be_in_viewport()


def test_full_screen_can_be_read_from_the_back(lab, language):
    resize(lab.page, 1920, 1080)
    full_screen(lab)
    for name in LABS:
        lab.evaluate(SHOW, [name, board.markup(getattr(factories, name)())])
        assert_in_sight(lab, MAIN.get(name, 'td[data-cell^="A:"]'))
        sizes = lab.locator("td[data-cell]").evaluate_all(
            "all => all.map((e) => parseFloat(getComputedStyle(e).fontSize))"
        )
        assert min(sizes) >= 24, name
        expect(lab.locator(".ac-formula")).to_be_in_viewport(ratio=1)
    lab.evaluate("document.exitFullscreen()")


@pytest.mark.parametrize("allowed", [True, False], ids=["native", "as on an iPhone"])
def test_escape_returns_with_the_state_kept(lab, allowed):
    lab.page.evaluate(
        "value => Object.defineProperty(document, 'fullscreenEnabled', {value, configurable: true})",
        allowed,
    )
    full_screen(lab)
    lab.page.evaluate("delete document.fullscreenEnabled")
    slider(lab, "W_Q:0:1").fill("0")
    leave_full_screen(lab)
    expect(headline(lab)).to_have_text("「それ」は「魚」をいちばん見ます（0.673）")


@pytest.mark.parametrize(("count", "size"), [(6, (1366, 768)), (12, (1920, 1080))])
def test_all_of_A_shows_with_many_tokens(jupyter, count, size):
    example = f"tokens={TOKENS[:count]}, X=np.random.default_rng(0).normal(size=({count}, 8))"
    names = ("naive", "qkv", "worked", "heatmap", "heads", "mask")
    with showing(jupyter, *(f"labs.{name}({example})" for name in names)) as labs:
        resize(labs.page, *size)
        for lab in labs.all():
            bring_into_view(lab)
            if count == 12:
                full_screen(lab)
            assert assert_in_sight(lab) == count**2
            table = lab.locator("table", has=cell(lab.page, "A:0:0"))
            expect(table.locator("th")).to_have_text(TOKENS[:count] * 2)
            if count == 12:
                leave_full_screen(lab)
        resize(labs.page, 390, 844)
        hint = labs.first.locator(".ac-main caption p")
        assert (hint.evaluate("p => p.clientHeight") > 0) == (count == 12)


@pytest.mark.parametrize("width", [360, 390])
def test_the_rnns_tables_are_never_squeezed_to_stand_side_by_side(jupyter, width):
    cells = (
        f"labs.parallel(tokens={TOKENS[:9]})",
        f"labs.parallel(tokens={TOKENS[2:11]})",  # a long name
        f"labs.parallel(tokens={TOKENS[:9]}, W_V=np.eye(4))",
    )
    hidden = "all => all.map((e) => e.scrollWidth - e.clientWidth)"
    with showing(jupyter, *cells) as labs:
        resize(labs.page, width, 844)
        labs.last.get_by_role("button", name="◀ 前へ").click()
        expect(cell(labs.last, "Z:0:0")).to_have_count(0)
        assert labs.locator(".ac-panel:visible").evaluate_all(hidden) == [0] * 6


def test_the_layout_follows_the_container_not_the_window(jupyter):
    with showing(jupyter, "ipywidgets.HBox([labs.worked()], layout={'width': '300px'})") as lab:
        expect(lab.locator(".ac-panel:visible")).to_have_count(1)
        assert lab.evaluate(MISFITS) == []


def test_large_numbers_do_not_touch(jupyter):
    gaps = """all => all.map((td) => {
      const text = new Range();
      text.selectNodeContents(td);
      return td.offsetWidth - text.getBoundingClientRect().width;
    })"""
    with showing(jupyter, "labs.training()") as lab:
        for name, text in (("学習率の値", "100"), ("乱数の種の値", "2"), ("ステップの値", "300")):
            lab.get_by_label(name).fill(text)
            lab.page.keyboard.press("Enter")
        expect(cell(lab, "K:1:1")).to_have_text("-466.5")
        assert min(lab.locator("td[data-cell]").evaluate_all(gaps)) >= 5


def test_the_longest_formula_keeps_each_exponent_by_its_base(jupyter):
    with showing(jupyter, "labs.real_model()") as lab:
        lab.get_by_label("プリセット").select_option("失敗する文")
        expect(lab.locator(".ac-power")).to_have_count(17)
        for width in (1366, 683, 390):
            resize(lab.page, width, 768)
            lines = lab.locator(".ac-power").evaluate_all("all => all.map((e) => e.offsetHeight)")
            assert max(lines) < 30 and lab.evaluate(MISFITS) == []


def test_labels_do_not_cover_each_other_where_arrows_coincide(lab):
    expect(lab.locator(".ac-plane svg")).to_have_count(2)
    for picture in lab.locator(".ac-plane svg").all():
        boxes = picture.evaluate(
            "svg => [...svg.querySelectorAll('.ac-halo')].map(e => e.getBoundingClientRect()).map(b => [b.left + 2, b.top + 4, b.right - 2, b.bottom - 4])"
        )
        assert len(boxes) == 6
        for at, a in enumerate(boxes):
            assert not any(
                a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3] for b in boxes[:at]
            )
