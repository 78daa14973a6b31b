"""Every lab, from a phone to a lecture hall."""

from itertools import product

import pytest

from helpers import labs as factories
from tests.support import board
from tests.support.layout import (
    HALF_A_LAPTOP,
    HALL,
    IN_SIGHT,
    LAPTOP,
    MISFITS,
    PHONE,
    RESULT,
    assert_in_sight,
)
from tests.support.page import button, cell, expect, from_menu, headline, named, showing, slider
from tools.browser import bring_into_view, resize

SENTENCE = "猫 は 魚 を 見つけた 。 それ を 食べた 。 おいしかった よ"
TOKENS = SENTENCE.split()


# Puts a frame that Python made beforehand in place of a live lab's. test_painting.py shows that a
# lab paints each frame exactly so.
SHOW = """(lab, [name, markup]) => {
  [lab.dataset.lab, lab.innerHTML] = [name, markup];
  lab.scrollIntoView({block: "start"});
}"""
FAULTS_OF_FRAMES = f"""(lab, [name, frames]) => frames.flatMap((markup, at) => {{
  ({SHOW})(lab, [name, markup]);
  return ({IN_SIGHT})(lab, {RESULT!r})[1].map((fault) => `frame ${{at}} of ${{fault}}`);
}})"""


def presets_and_cards(lab):
    """The frame at the start, at each preset, and at each card before and after its answer."""
    yield board.markup(lab)
    for preset in board.presets(lab):
        board.choose_preset(lab, preset)
        yield board.markup(lab)
    board.send(lab, "reset")
    for card in range(board.card_count(lab)):
        for _ in range(2):  # the second time clears the message about the values put back
            board.send(lab, "card", value=str(card))
        yield board.markup(lab)
        board.answer(lab)
        assert board.text_of(lab, ".ac-told")
        yield board.markup(lab)


@pytest.mark.parametrize("view", ["picture", "tables"])
@pytest.mark.parametrize(
    ("language", "size"),
    [("ja", PHONE), ("en", PHONE), ("en", HALF_A_LAPTOP), ("ja", LAPTOP)],
    indirect=["language"],
    ids=str,
)
def test_a_control_the_card_and_the_result_stay_on_screen_together(lab, language, size, view):
    """At every preset and card. The tests below, and those of the web edition, add a hall's screen."""
    resize(lab.page, *size)
    assert lab.bounding_box()["width"] > 0.7 * size[0]
    faults = []
    for name in board.EXPLORED:
        frames = list(presets_and_cards(getattr(factories, name)(view=view)))
        faults += lab.evaluate(FAULTS_OF_FRAMES, [name, frames])
    assert faults == [], "\n".join(faults)


@pytest.mark.parametrize(("language", "width"), [("ja", 390), ("en", 360)], indirect=["language"])
def test_each_tab_shows_its_table_whole_on_a_phone(lab, language, width):
    resize(lab.page, width, 844)
    for name in board.EXPLORED:
        desktop = getattr(factories, name)(view="tables")
        assert (panels := board.panels(desktop))
        for panel in panels:
            board.send(desktop, "panel", value=panel)
            lab.evaluate(SHOW, [name, board.markup(desktop)])
            expect(lab.locator(".ac-result")).to_be_visible()
            assert lab.evaluate(MISFITS) == [], (name, panel)


def test_a_product_stands_beside_one_factor_and_under_the_other(lab):
    def box(name):
        found = cell(lab, name).bounding_box()
        return pytest.approx(found["x"], abs=1), pytest.approx(found["y"], abs=1)

    for width in (1366, 390):
        resize(lab.page, width, 844)
        for tab, made, left, top in (
            ("Q", "Q:2:1", "X:2:0", "W_Q:0:1"),
            ("QKᵀ", "QK:2:1", "Q:2:0", "K:1:0"),
            ("Z", "Z:2:1", "A:2:0", "V:0:1"),
        ):
            if width == 390:
                button(lab, tab).click()
                expect(lab.locator(".ac-panel:visible")).to_have_count(3)
                expect(button(lab, tab)).to_have_attribute("aria-pressed", "true")
            at = cell(lab, made).bounding_box()
            assert (at["x"], at["y"]) == (box(top)[0], box(left)[1])


def full_screen(lab):
    lab.locator('[data-action="fullscreen"]').click()
    whole = {"x": 0, "y": 0, **lab.page.viewport_size}
    expect(lab.locator('[data-action="fullscreen"] :last-child')).to_be_visible()
    lab.page.wait_for_timeout(200)
    assert lab.bounding_box() == whole


def leave_full_screen(lab):
    lab.page.keyboard.press("Escape")
    expect(lab.locator('[data-action="fullscreen"] :first-child')).to_be_in_viewport()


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


@pytest.mark.parametrize(("count", "size"), [(6, LAPTOP), (12, HALL)])
def test_all_of_A_shows_with_many_tokens(jupyter, count, size):
    example = f"view='tables', tokens={TOKENS[:count]}, X=np.random.default_rng(0).normal(size=({count}, 8))"
    names = ("naive", "qkv", "worked", "heatmap", "heads", "mask")
    with showing(jupyter, *(f"labs.{name}({example})" for name in names)) as labs:
        resize(labs.page, *size)
        for lab in labs.all():
            bring_into_view(lab)
            if count == 12:
                full_screen(lab)
            if lab.get_attribute("data-lab") == "heads":
                button(lab, "A₁").click()
                expect(lab.locator('.ac-result [data-cell="A:0:0"]')).to_be_visible()
            assert assert_in_sight(lab) == count**2
            table = lab.locator("table", has=cell(lab.page, "A:0:0"))
            expect(table.locator("th")).to_have_text(TOKENS[:count] * 2)
            if count == 12:
                leave_full_screen(lab)
        resize(labs.page, 390, 844)
        hint = labs.first.locator(".ac-result caption p")
        assert (hint.evaluate("p => p.clientHeight") > 0) == (count == 12)


@pytest.mark.parametrize(
    ("language", "size"), [("ja", HALL), ("en", LAPTOP)], indirect=["language"]
)
def test_a_hall_shows_up_to_six_tokens_and_a_message_without_scrolling(lab, language, size):
    resize(lab.page, *size)
    full_screen(lab)
    for name in board.MATRIX_LABS:
        for count, view in product((4, 5, 6), ("picture", "tables")):
            desktop = getattr(factories, name)(view=view)
            board.send(desktop, "type", control="X", value=" ".join(TOKENS[:count]))
            board.pick(desktop, "A:1:0")
            lab.evaluate(SHOW, [name, board.markup(desktop)])
            assert_in_sight(lab)
            overflow = lab.evaluate("lab => lab.scrollHeight - lab.clientHeight")
            assert overflow <= 1, (name, count, view)
    lab.evaluate("document.exitFullscreen()")


@pytest.mark.parametrize(("width", "tables"), [(300, 1), (340, 2)])
def test_the_layout_follows_the_container_not_the_window(jupyter, width, tables):
    """In 300 px, S and A side by side would need type under 12 px, so A stands alone."""
    box = f"ipywidgets.HBox([labs.worked(view='tables')], layout={{'width': '{width}px'}})"
    with showing(jupyter, box) as lab:
        expect(lab.locator(".ac-panel:visible")).to_have_count(tables)
        assert lab.evaluate(MISFITS) == []


def test_head_1_comes_before_head_2_at_every_width(jupyter):
    with showing(jupyter, "labs.heads()") as lab:
        from_menu(lab, named(lab, "head_1"))
        for size in (PHONE, HALF_A_LAPTOP, LAPTOP):
            resize(lab.page, *size)
            one, two = (named(lab, name).bounding_box() for name in ("head_1", "head_2"))
            assert (round(one["y"]), one["x"]) < (round(two["y"]), two["x"]), size


def test_a_lab_opens_on_what_its_question_is_about_and_the_rest_is_one_press_away(jupyter):
    with showing(jupyter, "labs.cross()") as lab:
        expect(lab.locator("[type=range]:visible")).to_have_count(8)
        expect(lab.locator("[data-action=open]:visible")).to_have_count(0)
        lab.locator("[data-choice]").first.press("Enter")
        expect(slider(lab, "Y:1:2")).to_be_focused()
        expect(lab.get_by_role("button", name="it → 魚 0.807", exact=True)).to_be_visible()
        named(lab, "more").click()
        expect(slider(lab, "d_k")).to_be_visible()
        expect(lab.locator("[data-action=open]:visible")).to_have_count(5)


def test_large_numbers_do_not_touch(jupyter):
    gaps = """all => all.map((td) => {
      const text = new Range();
      text.selectNodeContents(td);
      return td.offsetWidth - text.getBoundingClientRect().width;
    })"""
    with showing(jupyter, "labs.training(view='tables')") as lab:
        for name, text in (
            ("typed:rate", "100"),
            ("typed:seed", "2"),
            ("typed:step", "300"),
        ):
            from_menu(lab, named(lab, name)).fill(text)
            lab.page.keyboard.press("Enter")
        expect(cell(lab, "K:1:1")).to_have_text("-466.5")
        assert min(lab.locator("td[data-cell]:visible").evaluate_all(gaps)) > 1


def test_the_longest_formula_keeps_each_exponent_by_its_base(jupyter):
    with showing(jupyter, "labs.real_model(view='tables')") as lab:
        from_menu(lab, named(lab, "preset")).select_option("失敗する文")
        expect(lab).to_contain_text("飲むのは水")
        lab.locator('[data-action="unfold"]').click()
        expect(lab.locator(".ac-power")).to_have_count(17)
        for width in (1366, 683, 390):
            resize(lab.page, width, 768)
            lines = lab.locator(".ac-power").evaluate_all("all => all.map((e) => e.offsetHeight)")
            assert max(lines) < 30 and lab.evaluate(MISFITS) == []


def test_labels_do_not_cover_each_other_where_arrows_coincide(arrows):
    lab = arrows
    expect(lab.locator(".ac-plane svg")).to_have_count(1)
    for picture in lab.locator(".ac-plane svg").all():
        boxes = picture.evaluate(
            "svg => [...svg.querySelectorAll('.ac-halo')].map(e => e.getBoundingClientRect()).map(b => [b.left + 2, b.top + 4, b.right - 2, b.bottom - 4])"
        )
        assert len(boxes) == 4
        for at, a in enumerate(boxes):
            assert not any(
                a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3] for b in boxes[:at]
            )
