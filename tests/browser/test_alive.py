"""The JupyterLab that `open` starts: a lesson runs by itself, as far as its code is ours."""

import json
import re
import secrets
from contextlib import contextmanager
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from helpers.files.shipped import notebooks
from tests.support.layout import SIZES
from tests.support.page import button, expect, headline, named, slider
from tools.browser import SESSION, bring_into_view, command, jupyterlab, resize

pytestmark = pytest.mark.xdist_group("alive")  # one worker, so that the server starts once

PANEL = "jupyterapp.shell.currentWidget"
COUNTS = f"""[...{PANEL}.model.cells]
  .filter((cell) => cell.type === "code").map((cell) => cell.executionCount)"""
RUN_IN_KERNEL = f"""{SESSION}.session.kernel.requestExecute({{code: "", silent: true}}).done
  .then((reply) => reply.content.execution_count)"""
EDIT = f"""([old, replacement]) => {{
  const notebook = {PANEL}.content, code = (cell) => cell.model.sharedModel;
  notebook.activeCellIndex = notebook.widgets.findIndex((cell) => code(cell).source.includes("tokens = "));
  code(notebook.activeCell).source = code(notebook.activeCell).source.replace(old, replacement);
}}"""
NOTE_SAVES = """{
  const send = window.fetch;
  window.fetch = (request, ...options) => {
    window.hasSaved ||= request.method === "PUT" && request.url.includes("/api/contents/");
    return send(request, ...options);
  };
}"""
LIVE = ".attention-lab[data-live]:visible"
REST, REVIVE = "残りのセルを実行", "セルを実行して、続きから動かす"
MOVED = "「それ」は「魚」をいちばん見ます（0.673）"


@pytest.fixture(scope="module")
def opened(chromium):
    with jupyterlab(chromium, edition="ja") as server:
        yield server


@contextmanager
def visiting(opened, path=""):
    """A window on that notebook, or on the address that `open` prints."""
    opened.problems.clear()
    with opened.page() as page:
        page.add_init_script(NOTE_SAVES)
        workspace = f"doc/workspaces/{secrets.token_hex(4)}/tree/{path}"
        page.goto(opened.address(workspace if path else ""), timeout=90_000)
        try:
            yield page
            # JupyterLab's debugger complains when a notebook is closed while it waits for an answer.
            assert [line for line in opened.problems if "debugger state" not in line] == []
        finally:
            page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")


def lesson(last="labs.worked(", section="8_06"):
    """A lesson, down to the cell with that code, and with no execution counts."""
    notebook = nbformat.read(next(path for path in notebooks() if section in path.name), 4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for cell in code:
        cell.execution_count = None
    end = notebook.cells.index(next(cell for cell in code if last in cell.source))
    hint = new_markdown_cell("HOW TO RUN", metadata={"tags": ["how-to-run"]})
    notebook.cells = [*notebook.cells[: end + 1], hint]
    return notebook


def saved(opened, notebook):
    """In a folder of its own. Returns its path on the server."""
    (folder := opened.folder / secrets.token_hex(4)).mkdir()
    nbformat.write(notebook, folder / "a.ipynb")
    return f"{folder.name}/a.ipynb"


def wait_until_all_ran(page):
    page.wait_for_selector(LIVE, timeout=90_000)
    page.wait_for_function(f"{COUNTS}.every(Boolean)", timeout=90_000)


def was_marked(page):
    """Marked as unsaved, or saved already: autosave takes the mark away within two seconds."""
    return page.evaluate(f"{PANEL}.model.dirty || window.hasSaved === true")


def wait_until_saved(page):
    page.wait_for_function(f"window.hasSaved && !{PANEL}.model.dirty")


def test_the_first_section_and_the_next_open_alive_at_their_top_and_close_unchanged(opened):
    first, second = notebooks()[:2]
    with visiting(opened) as page:
        for here, there in [(first, second), (second, first), (first, second)]:
            expect(page).to_have_title(re.compile(here.name[:4]), timeout=90_000)
            page.wait_for_selector(LIVE, timeout=90_000)
            page.wait_for_function(f"{PANEL}.content.outerNode.scrollTop === 0")
            expect(page.locator(".jp-Notebook:visible h1").first).to_be_in_viewport()
            assert not was_marked(page)
            page.locator(f'.jp-RenderedMarkdown a[href*="{there.name}"]:visible').last.click()
        expect(page).to_have_title(re.compile(second.name[:4]))
        expect(page.locator("#filebrowser")).to_be_hidden()
        expect(page.locator(".Toastify__toast")).to_have_count(0)
        expect(page.get_by_role("button", name="Voilà")).to_have_count(0)
        page.get_by_role("menuitem", name="実行", exact=True).click()
        expect(
            page.locator(".lm-Menu").get_by_text("すべてのセルを実行", exact=True)
        ).to_be_visible()
        page.keyboard.press("Escape")
        for path in (first, second):
            command(page, "docmanager:open", path=path.name)
            wait_until_all_ran(page)
            expect(page.locator(".jp-InputPrompt", has_text="*")).to_have_count(0)
        command(page, "application:close-all")
        expect(page.locator(".jp-Notebook")).to_have_count(0)  # a dialog would hold it open
    assert all(
        (opened.folder / path.name).read_bytes() == path.read_bytes() for path in (first, second)
    )
    assert not list((opened.folder.parent / "settings").rglob("*"))
    # Where Node is installed, JupyterLab's build check would print a screenful about yarn.
    assert b"yarn" not in (opened.folder.parent / "server.log").read_bytes()


def test_a_reload_reruns_nothing_and_loses_no_values_and_an_edit_is_unsaved(opened):
    with visiting(opened, saved(opened, lesson())) as page:
        wait_until_all_ran(page)
        expect(page.get_by_text("HOW TO RUN", exact=True).last).to_be_hidden()
        slider(page, "W_Q:0:1").fill("0")
        expect(headline(page)).to_have_text(MOVED)
        counts = page.evaluate(COUNTS)
        page.reload()
        expect(headline(page.locator(LIVE))).to_have_text(MOVED, timeout=90_000)
        assert page.evaluate(COUNTS) == counts and page.evaluate(RUN_IN_KERNEL) == counts[-1]
        expect(button(page, REST)).to_have_count(0)
        assert not was_marked(page)
        page.locator(".jp-CodeCell .cm-content").first.press("#")
        wait_until_saved(page)


def test_clearing_the_outputs_is_a_change_of_the_readers(opened):
    with visiting(opened, path := saved(opened, lesson())) as page:
        wait_until_all_ran(page)
        assert not was_marked(page)
        command(page, "editmenu:clear-all")
        assert was_marked(page)
        wait_until_saved(page)
    assert not any(cell.get("outputs") for cell in nbformat.read(opened.folder / path, 4).cells)


@pytest.mark.parametrize("failing", ["attention-companion/runner.js", "attention/unasked"])
def test_a_lesson_says_how_to_run_it_if_the_plugin_or_its_server_fails(opened, failing):
    with opened.page() as page:
        page.route(f"**/{failing}*", lambda request: request.fulfill(status=404))
        page.goto(opened.address(f"doc/tree/{saved(opened, lesson())}"), timeout=90_000)
        page.wait_for_function(f"{SESSION}?.isReady", timeout=90_000)
        page.wait_for_timeout(1000)
        expect(page.locator("p", has_text="HOW TO RUN")).to_be_visible()
        assert page.evaluate(RUN_IN_KERNEL) == 0
        page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")


def test_the_server_refuses_a_malformed_request_and_a_path_outside_its_folder(opened):
    def status(body):
        request = Request(opened.address("attention/unasked"), json.dumps(body).encode())
        try:
            return urlopen(request).status
        except HTTPError as error:
            return error.code

    assert [status(body) for body in ({}, [], {"path": 1, "sources": []})] == [400] * 3
    paths = ("a.ipynb", "../a.ipynb", str(opened.folder.parent / "a.ipynb"))
    assert [status({"path": path, "sources": []}) for path in paths] == [200, 404, 404]


def test_a_strangers_cell_waits_for_the_button_which_keeps_the_readers_place(opened):
    notebook = lesson()
    shipped = sum(cell.cell_type == "code" for cell in notebook.cells)
    script = "<p>SAVED</p><img src='data:,' onerror='window.trusted = true'>"
    output = new_output("display_data", {"text/html": script})
    notebook.cells += [
        new_code_cell("open('ran', 'w').close(); print('\\n' * 40)", outputs=[output]),
        new_markdown_cell("THE PLACE" + "\n\n." * 40),
        new_code_cell("print('THE' + ' END')"),
    ]
    with visiting(opened, path := saved(opened, notebook)) as page:
        ran = (opened.folder / path).with_name("ran")
        for reload in (False, True):
            if reload:
                page.reload()
            expect(button(page, REST)).to_be_visible(timeout=90_000)
            expect(page.locator(LIVE)).to_be_visible()
            expect(page.get_by_text("SAVED")).to_be_attached()
            assert page.evaluate(RUN_IN_KERNEL) == shipped
            assert not ran.exists() and not page.evaluate("window.trusted")
        bring_into_view(place := page.locator("p", has_text="THE PLACE"))
        button(page, REST).click()
        expect(page.get_by_text("THE END")).to_be_attached()
        expect(place).to_be_in_viewport()
        expect(button(page, REST)).to_have_count(0)
        assert ran.exists() and was_marked(page)


def test_nothing_runs_beside_a_module_that_could_stand_in_for_numpy(opened):
    path = saved(opened, lesson())
    (opened.folder / path).with_name("numpy.py").touch()
    with visiting(opened, path) as page:
        expect(page.get_by_text("Python のファイル（numpy）")).to_be_visible(timeout=90_000)
        assert page.evaluate(RUN_IN_KERNEL) == 0


def test_a_stopped_lab_comes_back_with_its_values_and_answer(opened):
    notebook = lesson(last='check("8.6 Q"')
    notebook.cells.append(new_code_cell("helpers.interact(lambda n: 10 * n, n=1)"))
    with visiting(opened, saved(opened, notebook)) as page:
        button(page, REST).click(timeout=90_000)
        wait_until_all_ran(page)
        lab, panel = page.locator(".attention-lab").first, page.locator(".attention-interact")
        before = panel.locator(".ac-outcome").inner_text()
        panel.get_by_role("slider").first.press("End")
        expect(panel.locator(".ac-outcome")).not_to_have_text(before, use_inner_text=True)
        outcome = panel.locator(".ac-outcome").inner_text()
        lab.locator("[data-choice]").first.click()
        named(lab, "tell:answer").click()
        expect(lab.locator(".ac-answered")).to_be_visible()
        slider(lab, "W_Q:0:0").fill("2")
        expect(lab.locator('[data-typed="W_Q:0:0"]')).to_have_value("2")
        verdict, weights = lab.locator(".ac-verdict").inner_text(), headline(lab).inner_text()
        for ending, stopped in [("restartKernel", lab), ("shutdown", panel)]:
            page.evaluate(f"{SESSION}.{ending}()")
            stopped.click(position={"x": 1, "y": 1})  # sliders notice a shutdown when touched
            expect(stopped.get_by_text("Run All Cells").first).to_be_hidden()
            button(stopped, REVIVE).click()
            if stopped is lab:  # the last cell is not one of the lesson's
                button(page, REST).click(timeout=90_000)
            expect(page.get_by_role("button", name=REVIVE)).to_have_count(0, timeout=90_000)
            expect(page.locator("[data-follows]").last).to_contain_text("q₁₁ = 1×2")
            expect(headline(page.locator(LIVE).first)).to_have_text(weights)
            expect(lab.locator(".ac-verdict")).to_have_text(verdict)
            expect(panel.locator(".ac-outcome")).to_have_text(outcome, use_inner_text=True)
            expect(stopped).to_be_in_viewport()
        command(page, "notebook:run-all-cells")  # in the same kernel, a lab starts afresh
        expect(lab.locator("[data-choice]").first).to_be_attached()


def test_a_graded_answer_outlives_a_reload_and_a_restart_offers_to_run_the_lesson_again(opened):
    path = saved(opened, lesson(last='grade("8.3-1"', section="8_03"))
    with visiting(opened, path) as page:
        wait_until_all_ran(page)
        page.evaluate(EDIT.replace("tokens = ", "answer = None"), ["None", "[2, 1]"])
        command(page, "notebook:run-cell")
        expect(verdict := page.get_by_text("正解です")).to_be_attached()
        wait_until_saved(page)
        assert "answer = [2, 1]" in (opened.folder / path).read_text(encoding="utf-8")
        page.reload()
        expect(verdict).to_be_attached(timeout=90_000)
        page.wait_for_selector(LIVE, timeout=90_000)
        expect(page.locator(".ac-run-rest")).to_have_count(0)
        page.evaluate(f"{SESSION}.restartKernel()")
        button(page, "この節を実行し直す").click()
        page.wait_for_function(f"{RUN_IN_KERNEL}.then((count) => count > 5)", timeout=90_000)
        expect(page.locator(LIVE)).to_be_attached(timeout=90_000)
        expect(verdict).to_be_attached()


def test_a_reload_without_saving_shows_one_set_of_numbers_and_the_button_renews_them(opened):
    with visiting(opened, saved(opened, lesson(last='check("8.6 Q"'))) as page:
        wait_until_all_ran(page)
        page.on("dialog", lambda dialog: dialog.accept())
        page.evaluate(f"{PANEL}.context.save = async () => null")  # as with autosave turned off
        page.evaluate(EDIT, ["[1.0, 1.0, 0.0, 0.0]", "[1.0, 1.0, 3.0, 0.0]"])
        command(page, "notebook:run-all-below")
        page.wait_for_function(f"{SESSION}.session.kernel.status === 'idle'")
        expect(queries := page.locator("[data-follows]").last).to_contain_text("3×2 + 0×1 = 6")
        page.reload()
        expect(button(page, REST)).to_be_visible(timeout=90_000)
        expect(named(page.locator(LIVE), "reset")).to_be_visible()
        expect(queries).to_contain_text("3×2 + 0×1 = 6")
        button(page, REST).click()
        expect(queries).to_contain_text("q₃₁ = 1×0 + 1×0 + 0×2 + 0×1 = 0")
        expect(headline(page.locator(LIVE))).to_contain_text("0.894")


def test_new_inputs_that_no_lab_takes_bring_a_button_that_reruns_the_tables_or_shows_the_error(
    opened,
):
    def edit_and_run(old, new):
        page.evaluate(EDIT.replace("tokens = ", "scores = "), [old, new])
        command(page, "notebook:run-cell")
        expect(page.get_by_text("下の表は、前の値のままです")).to_be_visible()
        bring_into_view(place)
        button(page, REST).click()

    with visiting(opened, saved(opened, lesson('check("8.4 exp"', "8_04"))) as page:
        wait_until_all_ran(page)
        place = page.get_by_role("heading", name="8.4.1")
        edit_and_run("2.0", "0.5")
        expect(page.get_by_text("148.413")).to_be_attached()
        expect(place).to_be_in_viewport()
        edit_and_run("softmax(scores))", "softmax(scores))\ndel scores")
        expect(page.locator('[data-mime-type$="jupyter.stderr"]')).to_be_in_viewport()
        edit_and_run("\ndel scores", "")
        expect(page.locator('[data-mime-type$="jupyter.stderr"]')).to_have_count(0)


@pytest.mark.parametrize("name", ["8_06_worked_example.ipynb", "8_10_causal_mask.ipynb"])
def test_what_follows_the_summary_is_folded_and_opening_it_changes_nothing(opened, name):
    with visiting(opened, name) as page:
        expect(page.locator(LIVE).first).to_be_visible(timeout=60_000)
        conclusion = page.locator("strong", has_text="結論").last
        expect(page.get_by_role("heading", name="まとめ")).to_be_visible()
        expect(conclusion).to_be_hidden()
        command(page, "notebook:expand-all-headings")
        expect(conclusion).to_be_visible()
        assert not was_marked(page)


def test_on_half_a_screen_a_formula_is_in_sight_and_the_wheel_works_over_the_dock(opened):
    with visiting(opened, "8_03_query_key_value.ipynb") as page:
        resize(page, 683, 768)
        page.locator(f'{LIVE} [data-cell="X:2:0"]').click(timeout=90_000)
        expect(page.locator(".ac-formula").first).to_be_in_viewport()
        page.evaluate(f"{PANEL}.content.outerNode.scrollTo(0, 2000)")
        page.locator("[data-dock] .ac-docked").hover(timeout=60_000)
        before = page.evaluate(f"{PANEL}.content.outerNode.scrollTop")
        page.mouse.wheel(0, 300)
        page.wait_for_function(f"{PANEL}.content.outerNode.scrollTop > {before + 200}")


def test_8_10_leads_to_the_self_test_in_8_6_and_that_to_the_list_of_lessons(opened):
    with visiting(opened, "8_10_causal_mask.ipynb") as page:
        page.wait_for_selector(LIVE, timeout=90_000)
        page.get_by_role("link", name="8.6 のラボ").click()
        expect(named(page.locator(LIVE), "stage:0")).to_be_in_viewport(timeout=90_000)
        page.locator(".jp-Notebook:visible").get_by_role("link", name="目次").click()
        page.wait_for_selector("[data-lab=tour][data-live]", timeout=90_000)
        expect(page.get_by_role("heading", name="目次")).to_be_in_viewport()


def test_the_link_to_the_lab_lands_on_it_at_every_size(opened):
    with visiting(opened, "8_06_worked_example.ipynb") as page:
        expect(lab := page.locator(LIVE)).to_be_visible(timeout=60_000)
        for size in SIZES:
            resize(page, *size)
            page.get_by_role("link", name="▲ ラボへ").last.click()
            top = page.evaluate(f"{PANEL}.content.outerNode.getBoundingClientRect().top")
            assert 0 <= round(lab.bounding_box()["y"] - top) <= 16, size
