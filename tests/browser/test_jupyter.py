"""The notebooks in real JupyterLab: before a run, during one, and reopened."""

import json
import re

import pytest

from tests.support.board import EXPLORED
from tests.support.lesson import LESSONS
from tests.support.page import (
    button,
    cell,
    expect,
    follow_the_notice,
    from_menu,
    headline,
    named,
    press_tables,
    pull,
    showing,
    slider,
    violations,
)
from tools.browser import SESSION, bring_into_view, command, set_theme

ERROR = re.compile("Error displaying widget|Loading widget")
RUN_AGAIN = "動かすには、すべてのセルを"
PRESS_ALL = "buttons => buttons.forEach((button) => button.click())"
# Makes ipywidgets' wait for a widget run out just after the widget is restored and loads its script.
JUST_TOO_LATE = """
const later = setTimeout, now = Date.now, address = URL.createObjectURL, paused = [];
window.setTimeout = (wake, ms, ...rest) =>
  ms === 100 && new Error().stack.includes("get_model") ? paused.push(wake) : later(wake, ms, ...rest);
URL.createObjectURL = (script) => {
  Date.now = () => now() + 2000;
  for (const wake of paused.splice(0)) later(wake, 50);
  return address(script);
};
"""


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_a_notebook_reads_well_then_runs_and_follows_a_drag(jupyter, path):
    count = path.read_text(encoding="utf-8").count("の最初の画面です")
    jupyter.problems.clear()
    with jupyter.notebook(path.name, run=False) as page:
        notebook = page.locator(".jp-Notebook")
        expect(notebook.get_by_text("の最初の画面です")).to_have_count(count)
        expect(notebook).not_to_contain_text(ERROR)
        figure = notebook.locator(".jp-OutputArea img").first
        assert figure.evaluate("img => img.naturalWidth > 0 && img.alt !== ''")

        command(page, "notebook:run-all-cells")
        expect(page.locator(".jp-InputPrompt", has_text="*")).to_have_count(0, timeout=120_000)
        expect(page.locator(".attention-lab[data-live]")).to_have_count(count, timeout=60_000)
        expect(page.locator('[data-mime-type="application/vnd.jupyter.stderr"]')).to_have_count(0)
        labs = page.locator(".attention-lab")
        page.get_by_role("link", name="▲ ラボへ").last.click()
        expect(headline(labs.first)).to_be_in_viewport()
        command(page, "notebook:expand-all-headings")
        for lab in labs.all():
            bring_into_view(lab)
            if lab.locator(".ac-entries").count():
                check_a_matrix_slider(lab)
            else:
                before = lab.locator(".ac-results").inner_html()
                pull(from_menu(lab, lab.locator("[type=range]").first), 200)
                expect(lab.locator(".ac-results")).not_to_have_js_property("innerHTML", before)
        if "8_04" in path.name:
            bring_into_view(panel := page.locator(".attention-interact"))
            before = panel.locator(".ac-outcome").inner_text()
            pull(panel.get_by_role("slider").first, 40)
            expect(panel.locator(".ac-outcome")).not_to_have_text(before, use_inner_text=True)
        else:
            expect(page.locator("[data-follows] .ac-changed").first).to_be_attached()
        assert jupyter.problems == []


def check_a_matrix_slider(lab):
    """Drags X₁₁ to its end, 3, and works out 猫's score with itself."""
    name = press_tables(lab).get_attribute("data-lab")
    if name != "naive":
        named(lab, "open:X:0:0").click()
    pull(slider(lab, "X:0:0"), 60)
    if name == "naive":
        expect(cell(lab, "S:0:0")).to_have_text("10")
        return
    if name == "parallel":
        expect(cell(lab, "V:0:0")).to_have_text("4")
        return
    if name == "heads":
        button(lab, "QKᵀ₁").click()
    expect(cell(lab, "K:0:1")).to_have_text("-2")
    score = cell(lab, "S:0:0" if name == "qkv" else "QK:0:0")
    expect(score).to_have_text("8" if name == "cross" else "2")
    if name == "worked":
        from_menu(lab, named(lab, "causal")).click()
        expect(cell(lab, "A:0:1")).to_have_text("0")
    if name != "heads":
        from_menu(lab, slider(lab, "d_k")).fill("3")
        expect(named(lab, "typed:d_k")).to_have_value("3")
        pull(slider(lab, "d_k"), 400)
        expect(named(lab, "typed:d_k")).to_have_value("8")


def test_every_lab_is_accessible_in_both_views_and_themes(jupyter):
    with showing(jupyter, *(f"labs.{name}()" for name in EXPLORED)) as labs:
        # A move brings out the marks on the numbers that changed.
        for lab in labs.filter(has=labs.page.locator("[type=range]")).all():
            from_menu(lab, lab.locator("[type=range]").first).press("ArrowRight")
        for theme in ("Dark", "Light"):
            set_theme(labs.page, theme)
            for view in ("tables", "picture"):
                labs.locator(f'[data-view="{view}"]').evaluate_all(PRESS_ALL)
                turned = labs.page.locator(f'.attention-lab[data-showing="{view}"]')
                expect(turned).to_have_count(len(EXPLORED))
                assert violations(labs.page, ".attention-lab") == [], (theme, view)


def test_a_saved_notebook_reopens_on_its_last_frame_and_runs_again(jupyter):
    """Also in a VBox, and after being saved again with no kernel behind the labs."""
    with showing(jupyter, "labs.worked()", "ipywidgets.VBox([labs.mask()])", fresh=True) as labs:
        command(labs.page, "notebook:run-all-cells")  # the first two labs are no longer on show
        labs.page.wait_for_timeout(1000)
        expect(labs.page.locator(".attention-lab[data-live]")).to_have_count(2)
        slider(labs.first, "W_Q:0:1").fill("0")
        expect(headline(labs.first)).to_have_text("「それ」は「魚」をいちばん見ます（0.673）")
        command(labs.page, "docmanager:save")
        name = labs.page.evaluate(f"{SESSION}.path")
    (saved,) = json.loads((jupyter.folder / name).read_bytes())["metadata"]["widgets"].values()
    assert [each["model_name"] for each in saved["state"].values()].count("AnyModel") == 2
    for last in (False, True):
        jupyter.problems.clear()  # JupyterLab's debugger may complain of the last page's shutdown
        with jupyter.notebook(name, run=False) as page:
            labs = page.locator(".attention-lab")
            expect(headline(labs)).to_have_text(
                [
                    "「それ」は「魚」をいちばん見ます（0.673）",
                    "「魚」は未来の「それ」が見えず、「猫」と自分を見ます",
                ]
            )
            expect(labs.get_by_text(RUN_AGAIN).locator("visible=true")).to_have_count(2)
            expect(page.locator(".jp-Notebook")).not_to_contain_text(ERROR)
            command(page, "docmanager:save")
            if last:
                follow_the_notice(labs.first.locator(".ac-ended"))
                expect(page.locator(".attention-lab[data-live]")).to_have_count(2)
            # ipywidgets logs this one in the case that the next test forces.
            assert [each for each in jupyter.problems if "widget model not found" not in each] == []


def test_a_lab_that_is_restored_just_too_late_for_ipywidgets_still_shows(jupyter, monkeypatch):
    with showing(jupyter, "labs.worked()", fresh=True) as lab:
        command(lab.page, "docmanager:save")
        name = lab.page.evaluate(f"{SESSION}.path")
    late = jupyter.page()
    late.add_init_script(JUST_TOO_LATE)
    monkeypatch.setattr(jupyter, "page", lambda: late)
    with jupyter.notebook(name, run=False) as page:
        expect(headline(page)).to_have_text(["「それ」は「魚」をいちばん見ます（0.894）"])
        expect(page.locator(".jp-Notebook")).not_to_contain_text(ERROR)
        assert not page.evaluate("jupyterapp.shell.currentWidget.context.model.dirty")


@pytest.mark.parametrize("ending", ["restartKernel", "shutdown"])
def test_a_lab_and_an_interact_panel_say_when_their_kernel_has_gone(jupyter, ending):
    cells = ("import helpers", "helpers.interact(lambda n: 10 * n, n=1)", "helpers.labs.worked()")
    with jupyter.notebook(name := jupyter.write(*cells)) as page:
        lab, panel = page.locator(".attention-lab"), page.locator(".attention-interact")
        panel.get_by_role("slider").press("ArrowRight")
        expect(panel.locator(".ac-outcome")).to_have_text("20")
        expect(panel.get_by_role("alert")).to_be_hidden()
        page.evaluate(f"{SESSION}.{ending}()")
        if ending == "shutdown":  # a widget notices this only when it next tries to send
            panel.click()
            slider(lab, "W_Q:0:1").press("ArrowLeft")
        expect(panel.get_by_role("alert")).to_be_visible()
        expect(panel.get_by_role("slider")).to_be_hidden()
        expect(lab.get_by_text(RUN_AGAIN)).to_be_visible()
        expect(page.locator(".attention-lab[data-live]")).to_have_count(0)
        slider(lab, "W_Q:0:1").press("ArrowLeft")
        expect(slider(lab, "W_Q:0:1")).to_have_value("1")
        command(page, "docmanager:save")
    with jupyter.notebook(name, run=False) as page:
        panel = page.locator(".attention-interact")
        expect(headline(page)).to_have_text("「それ」は「魚」をいちばん見ます（0.894）")
        expect(panel.locator(".ac-outcome")).to_have_text("20")
        expect(panel.get_by_role("slider")).to_be_hidden()
        follow_the_notice(panel.get_by_role("alert"))
        expect(panel.get_by_role("slider")).to_be_visible()
        expect(panel.locator(".ac-outcome")).to_have_text("20")  # the new kernel carries on
        panel.get_by_role("slider").press("ArrowLeft")
        expect(panel.locator(".ac-outcome")).to_have_text("10")


def test_a_second_window_follows_both_ways(jupyter):
    with showing(jupyter, "labs.worked(view='tables')", fresh=True) as lab:
        command(lab.page, "docmanager:save")
        with jupyter.open(lab.page.evaluate(f"{SESSION}.path")) as page:
            other, downloads = page.locator(".attention-lab[data-live]"), []
            page.on("download", downloads.append)
            for moved, following, value in ((other, lab, 0), (lab, other, -1), (other, lab, 2)):
                slider(moved, "W_Q:0:1").fill(str(value))
                expect(slider(following, "W_Q:0:1")).to_have_value(str(value))
                expect(cell(following, "Q:2:1")).to_have_text(str(value + 1))
            from_menu(lab, named(lab, "drawer")).click()
            with lab.page.expect_download():
                named(lab, "save").click()
            expect(other.get_by_role("status")).to_contain_text("ダウンロード")
            assert downloads == []


def test_close_takes_the_lab_off_the_page(jupyter):
    with showing(jupyter, "lab = labs.worked()\nlab") as lab:
        lab.page.evaluate(f"void {SESSION}.session.kernel.requestExecute({{code: 'lab.close()'}})")
        expect(lab).to_have_count(0)


def test_tokens_are_not_typeset_or_parsed(jupyter):
    tokens = ["$x$", "<b>", r"\(y\)"]
    table = f"display(helpers.show('t', [1, 2, 3], columns={tokens!r}))"
    with showing(jupyter, f"{table}\nlabs.naive(tokens={tokens!r})") as lab:
        lab.page.wait_for_timeout(1500)  # time for MathJax, if it were to act
        expect(lab.page.locator(".jp-RenderedHTML thead th")).to_have_text(tokens)
        expect(lab.locator('g[data-action="word"] text')).to_have_text(tokens)
        expect(lab.page.locator(".jp-OutputArea mjx-container")).to_have_count(0)


def test_the_tour_ends_at_8_2_and_its_links_open_notebooks_in_place(jupyter):
    with jupyter.notebook(name := "en/8_01_tour.ipynb") as page:
        tour = page.locator('[data-lab="tour"]')
        for screen in range(1, 7):
            expect(tour).to_contain_text(f"{screen}/7")
            tour.locator(".ac-onward > :last-child").click()
        page.evaluate("window.same = true")
        for link, heading in [("On to 8.2", "8.2 Naive"), ("queries", "8.3 Quer")]:
            tour.get_by_role("link", name=link).click()
            expect(page.get_by_role("heading", name=heading)).to_be_visible()
            assert page.evaluate("window.same")
            page.evaluate(f"{SESSION}.ready.then(() => {SESSION}.shutdown())")
            command(page, "docmanager:open", path=name)


def test_cancel_stops_a_models_download(jupyter, hub, hub_cache):
    setup = f"""import os, huggingface_hub.constants
os.environ["HF_ENDPOINT"] = {hub.url!r}
huggingface_hub.constants.HF_HUB_CACHE = {str(hub_cache)!r}
"""
    with showing(jupyter, "labs.gpt()", setup=setup, fresh=True) as lab:
        named(lab, "typed:own").fill("Hi there")
        lab.page.keyboard.press("Enter")
        named(lab, "download").click()
        expect(lab.get_by_role("status")).to_contain_text("4%")
        named(lab, "cancel").click()
        expect(named(lab, "download")).to_be_visible()
        assert hub.hung_up.wait(30)
