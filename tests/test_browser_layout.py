"""Every lab, from a phone to a lecture hall."""

import pytest
from layout import MAIN, MISFITS, SIZES, assert_in_sight
from page import cell, expect, headline, showing, slider

from helpers import labs as factories
from tools.browser import bring_into_view, resize

TOKENS = "猫 は 魚 を 見つけた 。 それ を 食べた 。 おいしかった よ".split()  # noqa: SIM905


@pytest.fixture(scope="module", params=["ja", "en"])
def every_lab(jupyter, request):
    setup = f"import helpers; helpers.set_language({request.param!r})"
    with showing(jupyter, *(f"labs.{name}()" for name in factories.__all__), setup=setup) as labs:
        expect(labs.locator(f".ac-board[lang={request.param}]")).to_have_count(
            len(factories.__all__)
        )
        assert [lab.get_attribute("data-lab") for lab in labs.all()] == factories.__all__
        yield labs


@pytest.mark.parametrize("size", SIZES, ids=str)
def test_a_slider_and_the_result_are_on_screen_together(every_lab, size):
    resize(every_lab.page, *size)
    for name, lab in zip(factories.__all__, every_lab.all(), strict=True):
        bring_into_view(lab)
        assert_in_sight(lab, MAIN.get(name, 'td[data-cell^="A:"]'))
        assert lab.bounding_box()["width"] > 0.7 * size[0]


def presets_and_answers(lab):
    """Stops at each, and ends on the first card with its starting values."""
    menu = lab.locator('[data-control="preset"]')
    for at, option in enumerate(menu.locator("option").all()[1:], 1):
        menu.select_option(index=at)
        yield expect(option).to_have_attribute("selected", "")
    lab.locator('[data-action="reset"]').click()
    count = int(lab.locator(".ac-quiz b").inner_text()[-1])
    for at in range(count):
        lab.locator('[data-action="tell"]').last.click()
        yield expect(lab.locator(".ac-told")).not_to_be_empty()
        lab.locator('[data-action="card"]').last.click()
        expect(lab.locator(".ac-quiz b")).to_contain_text(f"{(at + 1) % count + 1}/")


@pytest.mark.parametrize("size", SIZES, ids=str)
def test_no_preset_or_answer_pushes_the_result_off_screen(every_lab, size):
    resize(every_lab.page, *size)
    stops, result = 0, 'td[data-cell^="A:"], .ac-chosen :is(td[data-cell], svg)'
    for name, lab in zip(factories.__all__, every_lab.all(), strict=True):
        for _ in presets_and_answers(lab):
            bring_into_view(lab)
            assert_in_sight(lab, MAIN.get(name, result))
            stops += 1
    assert stops == 98


@pytest.mark.parametrize("width", [360, 390])
def test_each_tab_shows_its_table_whole_on_a_phone(every_lab, width):
    resize(every_lab.page, width, 844)
    count = 0
    for lab in every_lab.all():
        tabs = lab.locator(".ac-tabs button:visible")
        for tab in [*tabs.all(), *lab.locator(".ac-tabs .ac-main:visible").all()[:1]]:
            tab.click()
            expect(tab).to_have_attribute("aria-pressed", "true")
            expect(lab.locator(".ac-panel:visible").first).to_be_visible()
            assert lab.evaluate(MISFITS) == [], tab.inner_text()
        count += tabs.count()
    assert count == 92


def full_screen(lab):
    lab.locator('[data-action="fullscreen"]').click()
    whole = {"x": 0, "y": 0, **lab.page.viewport_size}
    expect(lab.locator('[data-action="fullscreen"] :last-child')).to_be_visible()
    lab.page.wait_for_timeout(200)
    assert lab.bounding_box() == whole


def leave_full_screen(lab):
    lab.page.keyboard.press("Escape")
    expect(lab.locator('[data-action="fullscreen"] :first-child')).to_be_in_viewport()


def test_full_screen_can_be_read_from_the_back(every_lab):
    resize(every_lab.page, 1920, 1080)
    for name, lab in zip(factories.__all__, every_lab.all(), strict=True):
        full_screen(lab)
        assert_in_sight(lab, MAIN.get(name, 'td[data-cell^="A:"]'))
        sizes = lab.locator("td[data-cell]").evaluate_all(
            "all => all.map((e) => parseFloat(getComputedStyle(e).fontSize))"
        )
        assert min(sizes) >= 24, name
        expect(lab.locator(".ac-formula")).to_be_in_viewport(ratio=1)
        leave_full_screen(lab)


@pytest.mark.parametrize("allowed", [True, False], ids=["native", "as on an iPhone"])
def test_escape_returns_with_the_state_kept(lab, allowed):
    lab.page.evaluate(
        "value => Object.defineProperty(document, 'fullscreenEnabled', {value})", allowed
    )
    full_screen(lab)
    slider(lab, "W_Q:0:1").fill("0")
    leave_full_screen(lab)
    expect(headline(lab)).to_have_text("それ → 魚 0.673")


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
