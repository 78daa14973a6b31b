"""The notebooks in real JupyterLab at 1366×768, with the side bar open."""

import re

import numpy as np
import pytest

pytest.importorskip("playwright", reason="the browser tests need requirements-dev.txt")

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import helpers
from tools.browser import bring_into_view, centre, set_theme
from tools.refresh import NOTEBOOKS

expect.set_options(timeout=20_000)

MISFITS = """lab => {
  const found = [], box = lab.getBoundingClientRect();
  if (box.height > 620) found.push(`height ${box.height}`);
  for (const part of [lab, ...lab.querySelectorAll('.ac-results, .ac-side, .ac-main, .ac-foot, th span, td')])
    if (part.scrollWidth > part.clientWidth + 1 || (part.matches('div') && part.scrollHeight > part.clientHeight + 1))
      found.push(`overflow in ${part.className} ${part.textContent.slice(0, 20)}`);
  for (const part of lab.querySelectorAll('td, th, text, input, sup'))
    if (part.offsetWidth !== 0 && parseFloat(getComputedStyle(part).fontSize) < 13) found.push(`small ${part.outerHTML}`);
  return found;
}"""
PLACES = "lab => [...lab.querySelectorAll('td, svg, .ac-foot')].map(e => JSON.stringify(e.getBoundingClientRect()))"


def cell(lab, name):
    return lab.locator(f'td[data-cell="{name}"]')


def pull(handle, dx, dy=0, *, release=True):
    mouse, (x, y) = handle.page.mouse, centre(handle)
    mouse.move(x, y)
    mouse.down()
    mouse.move(x + dx, y + dy, steps=6)
    if release:
        mouse.up()


def violations(page):
    results = Axe().run(page, context=".attention-lab, .jp-OutputArea-output img")
    return [
        (rule["id"], node["html"][:120])
        for rule in results.response["violations"]
        for node in rule["nodes"]
    ]


@pytest.mark.parametrize("name", sorted(path.name for path in NOTEBOOKS.glob("*.ipynb")))
def test_notebook_runs_fits_and_follows_a_drag(jupyter, name):
    count = (NOTEBOOKS / name).read_text(encoding="utf-8").count("の最初の画面です")
    jupyter.problems.clear()
    with jupyter.notebook(name) as page:
        expect(page.locator(".attention-lab .ac-headline")).to_have_count(count)
        expect(
            page.locator('.jp-OutputArea [data-mime-type="application/vnd.jupyter.stderr"]')
        ).to_have_count(0)
        for lab in page.locator(".attention-lab").all():
            bring_into_view(lab)
            assert lab.evaluate(MISFITS) == []
            if lab.locator(".ac-editor").count():
                check_a_matrix_slider(lab)
            else:
                before = lab.locator(".ac-results").inner_text()
                pull(lab.locator(".noUi-handle").first, 25)
                expect(lab.locator(".ac-results")).not_to_have_text(before, use_inner_text=True)
            assert lab.evaluate(MISFITS) == []
        for theme in ("Dark", "Light"):
            set_theme(page, theme)
            assert violations(page) == [], theme
        assert jupyter.problems == []


def check_a_matrix_slider(lab):
    """Drags X₁₁ to its end, 3, and works out 猫's score with itself."""
    if lab.get_by_role("button", name="X", exact=True).count():
        lab.get_by_role("button", name="X", exact=True).click()
    pull(lab.get_by_role("slider", name="X 1行1列"), 60)
    if cell(lab, "K:0:0").count():
        expect(cell(lab, "K:0:1")).to_have_text("-2.00")
        expect(cell(lab, "QK:0:0")).to_have_text("8.00" if "Y W_Q" in lab.inner_text() else "2.00")
    else:
        expect(cell(lab, "S:0:0")).to_have_text("10.00")
    for box in lab.get_by_label("因果マスク").all():
        box.check()
    for d_k in lab.get_by_role("slider", name="d_k").all():
        pull(d_k, 150)
        expect(cell(lab, "Q:0:7")).to_be_visible()


@pytest.fixture
def lab(jupyter):
    jupyter.problems.clear()
    with jupyter.notebook(jupyter.write("from helpers import labs", "labs.worked()")) as page:
        lab = page.locator(".attention-lab")
        bring_into_view(lab)
        yield lab
        assert jupyter.problems == []


def test_tables_follow_during_a_drag_and_nothing_jumps(lab, inputs):
    headline, before = lab.locator(".ac-headline"), lab.evaluate(PLACES)
    expect(headline).to_have_text("それ → 魚 0.894")
    handle = lab.get_by_role("slider", name="W_Q 1行2列")
    pull(handle, -150, release=False)
    inputs[1][0, 1] = -3
    for (i, j), weight in np.ndenumerate(helpers.attention(*inputs).A):
        expect(cell(lab, f"A:{i}:{j}")).to_have_text(f"{weight:.3f}")
    assert lab.evaluate(PLACES) == before
    lab.page.mouse.up()
    lab.page.keyboard.press("Control+z")
    expect(headline).to_have_text("それ → 魚 0.894")


def test_picking_by_tap_keyboard_and_formula(lab):
    formula = lab.locator(".ac-formula")
    cell(lab, "Q:2:0").tap()
    expect(formula).to_have_text("q₃₁ = 1×0 + 1×0 + 0×2 + 0×1 = 0")
    cell(lab, "Q:2:0").press("ArrowRight")
    expect(formula).to_have_text("q₃₂ = 1×1 + 1×1 + 0×0 + 0×0 = 2")
    formula.get_by_title("x₃₂").press("Enter")
    expect(lab.locator(".ac-picked input")).to_have_attribute("data-cell", "X:2:1")
    expect(lab.get_by_role("slider", name="X 3行2列")).to_be_visible()


def test_dragging_a_query_onto_a_key_moves_weights_and_sliders(lab):
    query, key = (lab.locator(f'[data-drag="{tip}"]') for tip in ("W_Q:2", "W_K:0"))
    pull(query, *np.subtract(centre(key), centre(query)))
    expect(lab.locator(".ac-headline")).to_have_text("それ → 猫 0.768")
    expect(lab.get_by_role("slider", name="W_Q 1行1列")).to_have_attribute("aria-valuenow", "1.0")
    lab.page.keyboard.press("Control+z")
    expect(lab.get_by_role("status")).to_contain_text("本の値のまま")


def test_typed_values_survive_the_slider_and_refusals_stay(lab):
    box = lab.get_by_label("W_Q 1行2列の値")
    for text, shown in (("−０。２５", "-0.25"), ("12.34", "12.34"), ("1,5", "1,5")):
        box.fill(text)
        box.press("Enter")
        expect(box).to_have_value(shown)
        lab.page.wait_for_timeout(400)  # time for an echo from the slider, if there were one
        expect(box).to_have_value(shown)
    expect(box).to_have_attribute("aria-invalid", "true")
    for tab in ("X", "W_K", "W_Q") * 3:
        lab.get_by_role("button", name=tab, exact=True).click()
    expect(box).to_have_value("12.34")
    expect(cell(lab, "Q:2:1")).to_have_text("13.34")
    expect(lab.locator('td.ac-changed[data-cell^="K:"]')).to_have_count(0)


def test_typing_again_replaces_what_is_in_the_box(lab):
    box, keyboard = lab.get_by_label("W_Q 1行2列の値"), lab.page.keyboard
    box.click()
    for text, shown in (("1,5", "1,5"), ("2", "2"), ("3", "3")):
        lab.page.wait_for_timeout(300)
        keyboard.type(text + "\n")
        expect(box).to_have_attribute("value", shown)
    expect(cell(lab, "Q:2:1")).to_have_text("4.00")


def test_export_downloads_a_file(lab):
    lab.get_by_role("button", name="ファイル").click()
    with lab.page.expect_download() as download:
        lab.get_by_role("button", name="PNG").click()
    assert download.value.path().read_bytes().startswith(b"\x89PNG")
    assert violations(lab.page) == []


def test_uploading_saving_and_opening(lab, tmp_path):
    page, status = lab.page, lab.get_by_role("status")

    def choose(label, content):
        (tmp_path / "例").write_bytes(content)
        with page.expect_file_chooser() as chooser:
            lab.get_by_role("button", name=label, exact=True).click()
        chooser.value.set_files(tmp_path / "例")

    lab.get_by_role("button", name="X", exact=True).click()
    lab.get_by_role("button", name="ファイル").click()
    with page.expect_download() as saved:
        lab.get_by_role("button", name="保存").click()
    choose("行列を読み込む", b"1,2\n" * 5_000_000)
    expect(status).to_contain_text("1 MB まで")
    choose("行列を読み込む", "犬,9876.54,0\r\n骨,0,1".encode("cp932"))
    expect(status).to_contain_text("骨 → ")
    page.wait_for_timeout(400)  # time for an echo from the widened slider, if there were one
    expect(lab.get_by_label("X 1行1列の値")).to_have_value("9876.5")
    expect(cell(lab, "V:0:0")).to_have_text("9876.5")
    lab.get_by_role("button", name="ファイル").click()
    choose("開く", saved.value.path().read_bytes())
    expect(status).to_contain_text("それ → 魚 0.894")


def test_training_plays_and_opens_in_the_ordinary_lab(jupyter):
    with jupyter.notebook(jupyter.write("from helpers import labs", "labs.training()")) as page:
        lab = page.locator(".attention-lab")
        lab.get_by_role("button", name="再生").click()
        expect(lab.get_by_label("ステップの値")).to_have_value("300")
        expect(lab.locator(".ac-headline")).to_contain_text("それ → 魚 0.993")
        lab.get_by_role("button", name="ふつうのラボで開く").click()
        expect(lab.get_by_role("slider", name="W_Q 1行1列")).to_be_visible()
        page.wait_for_timeout(400)  # time for an echo from the sliders, if there were one
        expect(lab.get_by_role("status")).to_contain_text("0.993 300 ステップ学習した")
        assert lab.evaluate(MISFITS) == []


def test_the_longest_formula_fits_and_keeps_each_exponent_by_its_base(jupyter):
    with jupyter.notebook(jupyter.write("from helpers import labs", "labs.real_model()")) as page:
        lab = page.locator(".attention-lab")
        lab.get_by_label("プリセット").select_option("失敗する文")
        for layer in range(12):
            cell(lab, f"heads:{layer}:2").click()
            expect(lab.locator(".ac-headline")).to_contain_text(f"層 {layer}・")
            assert lab.evaluate(MISFITS) == []
            heights = lab.locator(".ac-power").evaluate_all("all => all.map(e => e.offsetHeight)")
            assert max(heights) < 21  # one line


def test_labels_do_not_cover_each_other_where_arrows_coincide(lab):
    for picture in lab.locator(".ac-plane svg").all():
        boxes = picture.evaluate(
            "svg => [...svg.querySelectorAll('.ac-halo')].map(e => e.getBoundingClientRect()).map(b => [b.left + 2, b.top + 4, b.right - 2, b.bottom - 4])"
        )
        assert len(boxes) == 6
        for at, a in enumerate(boxes):
            assert not any(
                a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3] for b in boxes[:at]
            )


def test_a_notebook_reads_well_before_it_is_run(jupyter):
    with jupyter.notebook("8_06_worked_example.ipynb", run=False) as page:
        notebook = page.locator(".jp-Notebook")
        expect(notebook).to_contain_text("ラボ「完全な手計算」の最初の画面です")
        expect(notebook).not_to_contain_text(re.compile("Error displaying widget|Loading widget"))
        assert notebook.locator(".jp-OutputArea img").first.evaluate(
            "img => img.naturalWidth > 0 && img.alt !== ''"
        )


def test_tokens_are_not_typeset_or_parsed(jupyter):
    tokens = ["$x$", "<b>", r"\(y\)"]
    name = jupyter.write(
        f"import helpers\ntokens = {tokens!r}",
        "helpers.show('t', [1, 2, 3], columns=tokens)",
        "helpers.labs.naive(tokens=tokens)",
    )
    with jupyter.notebook(name) as page:
        page.wait_for_timeout(1500)  # time for MathJax, if it were to act
        for table in page.locator(".jp-OutputArea table").all()[:2]:
            expect(table.locator("thead th")).to_have_text(tokens)
        expect(page.locator(".jp-OutputArea mjx-container")).to_have_count(0)
