"""Mouse, finger and keyboard, in real JupyterLab."""

import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import helpers
from tests.support.colour import contrast
from tests.support.page import (
    button,
    cell,
    expect,
    from_menu,
    headline,
    named,
    pull,
    showing,
    slider,
    swipe,
    violations,
)
from tools.browser import SESSION, bring_into_view, centre, resize, set_theme

PLACES = "lab => [...lab.querySelectorAll('td, input, .ac-plane svg')].map(e => JSON.stringify(e.getBoundingClientRect()))"
# Notes each event that the page sends to Python.
WATCH = f"""void {SESSION}.session.kernel.anyMessage.connect((_, {{msg, direction}}) => {{
  if (direction === "send" && msg.content.data?.content) (window.sent ??= []).push(msg.content.data.content.event);
}})"""


def tip(lab, name):
    return lab.locator(f'[data-drag="{name}"]')


def test_tables_follow_during_a_drag_and_nothing_jumps(lab, inputs):
    before = lab.evaluate(PLACES)
    expect(headline(lab)).to_have_text("「それ」は「魚」をいちばん見ます（0.894）")
    pull(slider(lab, "W_Q:0:1"), -150, release=False)
    inputs[1][0, 1] = -3
    for (i, j), weight in np.ndenumerate(helpers.attention(*inputs).A):
        expect(cell(lab, f"A:{i}:{j}")).to_have_text(f"{weight:.3f}")
    assert lab.evaluate(PLACES) == before
    lab.page.mouse.up()
    lab.page.keyboard.press("Control+z")
    expect(headline(lab)).to_have_text("「それ」は「魚」をいちばん見ます（0.894）")
    expect(slider(lab, "W_Q:0:1")).to_have_value("1")


def test_a_board_is_rearranged_only_when_the_slider_is_let_go(jupyter):
    """At d_k = 5, the mask lab's overview no longer fits, and the desk goes beside the tables."""
    with showing(jupyter, "labs.mask(view='tables')") as lab:
        d_k, typed = from_menu(lab, slider(lab, "d_k")), named(lab, "typed:d_k")
        left = d_k.bounding_box()["x"]
        pull(d_k, 5, release=False)
        expect(typed).to_have_value("5")
        assert d_k.bounding_box()["x"] == left
        lab.page.mouse.move(left + 200, centre(d_k)[1])
        expect(typed).to_have_value("8")
        lab.page.mouse.up()
        expect(lab.locator(".ac-beside")).to_be_visible()
        for value in "7654321":
            lab.page.keyboard.press("ArrowLeft")
            expect(typed).to_have_value(value)


def test_while_python_is_busy_moves_merge_and_nothing_else_is_lost(jupyter, tmp_path):
    gate = tmp_path / "open"
    waiting = f"""import os, time
def hold(change):
    while not os.path.exists({str(gate)!r}):
        time.sleep(0.01)
lab = labs.worked(view="tables")
lab.observe(hold, "scene")
lab"""
    with showing(jupyter, waiting) as lab:
        lab.page.evaluate(WATCH)
        handle = slider(lab, "W_Q:0:1")
        for _ in range(10):
            handle.press("ArrowLeft")
        cell(lab, "Q:2:1").click()
        cell(lab, "Q:2:0").click()
        for _ in range(10):
            handle.press("ArrowLeft")
        expect(lab.get_by_text("Python の返事を待っています")).to_be_visible()
        gate.touch()
        expect(named(lab, "typed:W_Q:0:1")).to_have_value("-1")
        sent = [event["value"] for event in lab.page.evaluate("sent")]
        assert sent == ["0.9", "0", "Q:2:1", "Q:2:0", "-1"]
        expect(lab.get_by_text("Python の返事を待っています")).to_be_hidden()


def test_no_key_reaches_the_notebook(arrows):
    lab, page = arrows, arrows.page
    # JupyterLab also runs commands by itself, when it polls its kernels. Only those of keys count.
    page.evaluate("""() => {
        window.fired = [];
        jupyterapp.commands.commandExecuted.connect((_, {id, args}) => {
            if (args._luminoEvent?.type === "keybinding") fired.push(id);
        });
    }""")
    slider(lab, "W_Q:0:0").fill("1")
    from_menu(lab, named(lab, "drawer")).click()
    with page.expect_download():
        named(lab, "export:py").click()
    targets = [
        lab.locator(".ac-copy textarea"),
        named(lab, "typed:code"),
        slider(lab, "W_Q:0:1"),
        slider(lab, "d_k"),
        named(lab, "typed:W_Q:0:0"),
        lab.locator("[data-action=card]").first,
        named(lab, "open:W_Q:0:0"),
        named(lab, "undo"),
        cell(lab, "A:0:0"),
        lab.locator(".ac-formula button").first,
        lab.locator('[data-action="fullscreen"]'),
        lab,
    ]
    for target in [tip(lab, "W_Q:2"), *targets]:
        target.focus()
        for key in ("ArrowDown", "x", "m", "0", "0"):
            page.keyboard.press(key)
        assert lab.evaluate("lab => lab.contains(document.activeElement)")
    page.wait_for_timeout(1200)  # JupyterLab waits a second for the rest of a key sequence
    assert page.evaluate("fired") == []
    page.locator(".jp-InputPrompt").first.click()
    page.keyboard.press("ArrowDown")
    page.wait_for_function("fired.includes('notebook:move-cursor-down')")  # outside, it does


def test_down_on_the_preset_menu_chooses_the_next(lab):
    menu = from_menu(lab, named(lab, "preset"))
    for expected in (
        "「それ」は「猫」をいちばん見ます（0.768）",
        "「それ」は、「猫」と「魚」と自分を同じだけ見ます（0.333）",
    ):
        menu.press("ArrowDown")
        expect(headline(lab)).to_have_text(expected)
    expect(menu).to_be_focused()


@pytest.mark.parametrize("width", [1366, 390])
def test_a_trace_by_keyboard_keeps_its_focus(lab, width):
    resize(lab.page, width, 844)
    if width == 390:
        named(lab, "panel:Z").click()
    name, keyboard = lab.locator(".ac-name"), lab.page.keyboard
    cell(lab, "Z:1:0").tap()
    keyboard.press("ArrowDown")
    expect(name).to_have_text("z₃₁")
    lab.locator(".ac-formula button").first.focus()
    for expected in ("a₃₁", "s₃₁", "(QKᵀ)₃₁", "q₃₁", "x₃₁"):
        keyboard.press("Enter")
        expect(name).to_have_text(expected)
        expect(lab.locator(".ac-picked:visible").first).to_be_visible()
    expect(lab.locator('[data-cell="X:2:0"]:focus, [data-control="X:2:0"]:focus')).to_have_count(1)


def test_dragging_a_query_onto_a_key_moves_weights_and_sliders(arrows):
    lab = arrows
    query, key = tip(lab, "W_Q:2"), tip(lab, "W_K:0")
    pull(query, *np.subtract(centre(key), centre(query)), start=(8, -8))  # off centre
    expect(headline(lab)).to_have_text("「それ」は「猫」をいちばん見ます（0.867）")
    expect(slider(lab, "W_Q:0:0")).to_have_value("1")
    lab.page.keyboard.press("ArrowUp")
    expect(cell(lab, "Q:2:1")).to_have_text("0.1")
    for _ in range(2):
        lab.page.keyboard.press("Control+z")
    expect(lab.get_by_role("status")).to_contain_text("本の値のまま")


@pytest.mark.parametrize("way", ["name", "taps"])
def test_a_key_under_a_query_can_be_taken(arrows, way):
    lab = arrows
    query, key = tip(lab, "W_Q:2"), tip(lab, "W_K:1")
    assert centre(query) == pytest.approx(centre(key), abs=1)
    if way == "taps":
        for chosen in (query, key):
            lab.page.touchscreen.tap(*centre(query))
            expect(chosen).to_be_focused()
    unit = (centre(tip(lab, "W_K:0"))[0] - centre(key)[0]) / 2
    pull(key if way == "taps" else lab.locator('[data-grip="W_K:1"]'), unit)
    expect(cell(lab, "K:1:0")).to_have_text("1")
    expect(cell(lab, "K:1:1")).to_have_text("2")
    expect(cell(lab, "Q:2:0")).to_have_text("0")


def test_a_finger_moves_sliders_and_tips_but_not_the_page(jupyter):
    with showing(jupyter, "labs.qkv()", "labs.mask()") as labs:
        lab = labs.first
        resize(lab.page, 390, 844)
        bring_into_view(lab.locator(".ac-quiz"))
        top = lab.bounding_box()["y"]
        swipe(query := tip(lab, "W_Q:2"), 0, (centre(tip(lab, "W_K:0"))[1] - centre(query)[1]) / 2)
        expect(named(lab, "typed:W_Q:0:1")).to_have_value("0.5")
        assert lab.bounding_box()["y"] == top
        bring_into_view(from_menu(lab, slider(lab, "W_Q:0:0")))
        top = lab.bounding_box()["y"]
        swipe(slider(lab, "W_Q:0:0"), 70, -60)
        expect(named(lab, "typed:W_Q:0:0")).to_have_value("3")
        assert lab.bounding_box()["y"] == top
        swipe(headline(lab), 0, -100)  # elsewhere, it scrolls
        lab.page.wait_for_timeout(300)
        assert lab.bounding_box()["y"] < top


def test_the_picture_works_by_keyboard(jupyter):
    with showing(jupyter, "labs.qkv()") as lab:
        keyboard = lab.page.keyboard
        button(lab, "それ").and_(lab.locator("g")).press("ArrowLeft")
        expect(headline(lab)).to_contain_text("「魚」は")
        keyboard.press("Tab")
        keyboard.press("Tab")
        keyboard.press("Enter")
        expect(lab.locator(".ac-name")).to_have_text("x₂₁")
        keyboard.press("ArrowRight")
        expect(lab.locator(".ac-name")).to_contain_text("₁₁")
        expect(lab.locator('g[data-cell="W_Q:0:0"]')).to_be_focused()


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_a_change_of_word_glides_unless_motion_is_reduced_and_a_drag_never(jupyter, motion):
    with showing(jupyter, "labs.qkv()") as lab:
        lab.page.emulate_media(reduced_motion=motion)
        lab.evaluate(
            "lab => { window.runs = 0; lab.addEventListener('transitionrun', () => runs++) }"
        )
        slider(lab, "W_Q:0:1").fill("0")
        expect(headline(lab)).to_contain_text("0.787")
        lab.page.wait_for_timeout(100)
        assert lab.page.evaluate("runs") == 0
        lab.locator('[data-action="word"]').first.click()
        expect(headline(lab)).to_contain_text("「猫」は")
        lab.page.wait_for_timeout(100)
        runs = lab.page.evaluate("runs")
        lab.page.emulate_media(reduced_motion="null")
        assert (runs > 0) == (motion != "reduce")


def test_typed_values_survive_and_refusals_stay(lab):
    box = named(lab, "typed:W_Q:0:1")
    for text, shown in (("−０。２５", "-0.25"), ("12.34", "12.34"), ("1,5", "1,5")):
        box.fill(text)
        box.press("Enter")
        expect(box).to_have_attribute("value", shown)
        expect(box).to_have_value(shown)
    expect(box).to_have_attribute("aria-invalid", "true")
    for tab in ("X", "W_K", "W_Q") * 3:
        named(lab, f"open:{tab}:0:0").click()
    expect(box).to_have_value("12.34")
    expect(cell(lab, "Q:2:1")).to_have_text("13.34")
    expect(lab.locator('td.ac-changed[data-cell^="K:"]')).to_have_count(0)


def test_typing_again_replaces_what_is_in_the_box_and_can_be_undone(lab):
    box, keyboard = named(lab, "typed:W_Q:0:1"), lab.page.keyboard
    box.click()
    for text in ("1,5", "2", "100"):
        keyboard.type(text + "\n")
        expect(box).to_have_attribute("value", text)
    expect(cell(lab, "Q:2:1")).to_have_text("101")
    keyboard.press("Control+z")
    expect(cell(lab, "Q:2:1")).to_have_text("3")
    expect(box).to_have_value("2")


def test_lines_and_focus_rings_can_be_seen_in_the_dark(jupyter):
    colour = """(e, property) => {
      const pen = document.createElement("canvas").getContext("2d");
      pen.fillStyle = getComputedStyle(e)[property];
      pen.fillRect(0, 0, 1, 1);
      return "#" + [...pen.getImageData(0, 0, 1, 1).data.slice(0, 3)].map((n) => n.toString(16).padStart(2, "0")).join("");
    }"""
    with showing(jupyter, "labs.heatmap()") as lab:
        set_theme(lab.page, "Dark")
        from_menu(lab, named(lab, "open:X:0:0")).press("Tab")
        tab, menu = named(lab, "open:W_Q:0:0"), named(lab, "preset")
        expect(tab).to_have_css("outline-offset", "1px")  # clear of the filled tab
        expect(menu).to_have_css("appearance", "auto")  # the arrow has the text's colour
        paper = lab.evaluate(colour, "backgroundColor")
        line = lab.locator(".ac-picture > svg > rect[stroke]").last
        for part, property in ((line, "stroke"), (tab, "outlineColor"), (menu, "color")):
            assert contrast(part.evaluate(colour, property), paper) >= 3
        set_theme(lab.page, "Light")


def test_files_are_exported_uploaded_saved_and_opened(lab, tmp_path):
    page, status = lab.page, lab.get_by_role("status")

    def choose(label, content):
        (tmp_path / "例").write_bytes(content)
        with page.expect_file_chooser() as chooser:
            lab.get_by_role("button", name=label).click()
        chooser.value.set_files(tmp_path / "例")

    def download(label):
        with page.expect_download() as saved:
            named(lab, label).click()
        return saved.value.path().read_bytes()

    named(lab, "open:X:0:0").click()
    from_menu(lab, named(lab, "drawer")).click()
    scene = download("save")
    png, svg = (
        Image.open(io.BytesIO(download("export:png"))),
        ElementTree.fromstring(download("export:svg")),
    )
    assert png.format == "PNG" and png.width >= float(svg.get("width"))
    width, height = float(svg.get("width")), float(svg.get("height"))
    assert png.width / png.height == pytest.approx(width / height, abs=0.01)
    grey = np.array(png.convert("L"))
    assert np.median(grey) == 255 and (grey < 100).mean() > 0.001  # dark text on white paper
    assert violations(page, ".attention-lab") == []
    choose("行列を読み込む", b"1,2\n" * 5_000_000)
    expect(status).to_contain_text("1 MB まで")
    choose("行列を読み込む", "犬,9876.54,0\r\n骨,0,1".encode("cp932"))
    expect(status).to_contain_text("「骨」は")
    expect(named(lab, "typed:X:0:0")).to_have_value("9876.5")
    expect(cell(lab, "V:0:0")).to_have_text("9876.5")
    from_menu(lab, named(lab, "drawer")).click()
    choose("開く", scene)
    expect(status).to_contain_text("「それ」は「魚」をいちばん見ます（0.894）")


def test_pasting_keeps_what_was_refused_and_the_copy_box_follows_a_slider(lab):
    from_menu(lab, named(lab, "drawer")).click()
    box, read = named(lab, ".ac-paste"), lab.locator('[data-action="paste"]')
    box.fill("<b>犬\t1\t0\n骨\t0\t?")
    read.click()
    expect(lab.get_by_role("status")).to_contain_text("2 行目 3 列目")
    with lab.page.expect_download():
        named(lab, "export:tex").click()
    expect(copy := lab.locator(".ac-copy textarea")).to_have_value(re.compile("0.894"))
    slider(lab, "W_Q:0:1").fill("0")
    expect(copy).not_to_have_value(re.compile("0.894"))
    expect(box).to_have_value("<b>犬\t1\t0\n骨\t0\t?")
    box.fill("<b>犬\t1\t0\n骨\t0\t1")
    read.click()
    expect(named(lab, "typed:X")).to_have_value("<b>犬 骨")


def test_training_plays_and_opens_in_the_ordinary_lab(jupyter):
    with showing(jupyter, "labs.training()") as lab:
        from_menu(lab, slider(lab, "step")).fill("25")
        named(lab, "play").click()
        expect(named(lab, "typed:step")).to_have_value("300")
        expect(headline(lab)).to_contain_text("重みは 0.954")
        from_menu(lab, named(lab, "edit")).click()
        expect(slider(lab, "W_Q:0:0")).to_be_visible()
        expect(lab.get_by_role("status")).to_contain_text("0.954） 300 ステップ学習した")


def test_sharing_from_jupyter_fills_the_screen_with_the_qr_code(lab):
    named(lab, "share").click()
    named(lab, "typed:site").fill("https://example.org/class")
    lab.page.keyboard.press("Enter")
    named(lab, "poster").first.click()
    assert lab.locator(".ac-poster").bounding_box() == {"x": 0, "y": 0, **lab.page.viewport_size}
    lab.locator(".ac-poster").click()
    link = named(lab, ".ac-link").input_value()
    assert link.startswith("https://example.org/class/8_06_worked_example.html#lab=1.worked.")


def test_the_prompt_is_built_from_menus_and_a_button(jupyter):
    with showing(jupyter, "labs.next_word(view='tables')") as lab:
        named(lab, "word:2").select_option("水")
        expect(headline(lab)).to_contain_text("次に来そうな語は「飲んだ」")
        from_menu(lab, named(lab, "restart")).click()
        lab.get_by_label("語を足す").select_option("は")
        expect(named(lab, "word:1").locator(":checked")).to_have_text("は")
        expect(lab.get_by_label("語を足す")).to_have_value("0")
        named(lab, "draw").click()
        expect(headline(lab)).to_contain_text("次に来そうな語は「を」")
