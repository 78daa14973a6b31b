"""The page follows its lab, and the dock keeps the sliders in reach: in JupyterLab and on the web."""

import re

from tests.support.page import (
    WORKED,
    code_cells,
    expect,
    headline,
    live,
    named,
    settled,
    slider,
    violations,
)
from tools.browser import bring_into_view, resize

EDIT_AND_RUN = """async ([old, replacement]) => {
  const notebook = jupyterapp.shell.currentWidget.content, code = (cell) => cell.model.sharedModel;
  notebook.activeCellIndex = notebook.widgets.findIndex((cell) => cell.model.type === "code" && code(cell).source.includes(old));
  code(notebook.activeCell).source = code(notebook.activeCell).source.replace(old, replacement);
  await jupyterapp.commands.execute("notebook:run-cell");
}"""
OUTPUTS = "JSON.stringify([...jupyterapp.shell.currentWidget.model.cells].map((cell) => cell.outputs?.toJSON()))"


def output(page, title):
    return page.locator("[data-follows]", has_text=title).first


def it_to_fish(page):
    return output(page, "重み A").locator("tbody").first.locator("tr").nth(2).locator("td").nth(1)


def play_with_the_dock(page):
    dock, queries = page.locator("[data-dock]"), output(page, "クエリ Q")
    bring_into_view(live(page))
    expect(dock).to_have_count(0)
    for width, height in [(1366, 768), (683, 768), (390, 844)]:
        resize(page, width, height)
        bring_into_view(queries)
        expect(dock).to_contain_text("本と同じ値")
        slider(dock, "W_Q:0:1").fill("0")
        expect(it_to_fish(page)).to_have_text("0.673")
        expect(queries.locator(".ac-lit")).to_have_count(3)
        expect(queries.locator(".ac-changed")).to_have_text(["0", "1"])
        expect(slider(live(page), "W_Q:0:1")).to_have_value("0")
        box, read = dock.bounding_box(), queries.bounding_box()
        if width == 1366:
            assert read["x"] + read["width"] <= box["x"]
        else:
            assert read["y"] + read["height"] <= box["y"] and box["height"] <= height / 3
        named(dock, "book").click()
        expect(it_to_fish(page)).to_have_text("0.894")
    assert violations(page, "[data-dock]") == []
    dock.locator("[data-fold]").click()
    assert dock.bounding_box()["height"] < 60
    dock.locator("[data-fold]").click()
    resize(page, 1366, 768)
    return dock


def test_in_a_plain_jupyterlab(jupyter):
    jupyter.problems.clear()
    with jupyter.notebook("8_06_worked_example.ipynb") as page:
        expect(page.locator(".jp-InputPrompt", has_text="*")).to_have_count(0, timeout=120_000)
        saved, figure = page.evaluate(OUTPUTS), page.locator("[data-follows] img")
        drawn = figure.get_attribute("src")
        dock = play_with_the_dock(page)
        slider(dock, "W_Q:0:1").press("ArrowLeft")  # the key does not reach the notebook
        expect(figure).not_to_have_attribute("src", drawn)
        expect(page.locator("[data-stale]")).to_have_count(0)
        assert page.evaluate(OUTPUTS) == saved
        named(dock, "book").click()
        page.evaluate(EDIT_AND_RUN, ["QK / np.sqrt(d_k)", "QK / d_k"])
        expect(it_to_fish(page)).to_have_text("0.787")
        expect(output(page, "重み A")).to_contain_text("✗")
        page.evaluate(EDIT_AND_RUN, ["[1.0, 1.0, 0.0, 0.0]", "[1.0, 1.0, 3.0, 0.0]"])
        expect(headline(live(page))).to_contain_text("自分をいちばん見ます")
        expect(it_to_fish(page)).to_have_text("0.000")
        assert jupyter.problems == []


def test_on_the_web(site, page):
    formula, _ = code_cells(page, site.url + WORKED)
    dock = play_with_the_dock(page)
    to_fish = formula.locator(".result tbody").first.locator("tr").nth(2).locator("td").nth(1)
    slider(dock, "W_Q:0:1").fill("0")
    expect(to_fish).to_have_text("0.673")
    assert len(page.workers) == 1  # the lesson's own formula needs no second Python
    area = formula.locator("textarea")
    area.fill(area.input_value().replace("np.sqrt(d_k)", "d_k"))
    area.press("Shift+Enter")
    settled(formula)
    expect(to_fish).to_have_text("0.576")
    slider(dock, "W_Q:0:1").fill("2")
    expect(to_fish).to_have_text("0.909")
    expect(to_fish).to_have_class("ac-changed")
    page.reload()
    expect(it_to_fish(page)).to_have_text("0.972", timeout=120_000)


def test_the_web_shows_a_moved_heat_map_as_tables_and_dims_a_training_run(site, page):
    page.goto(f"{site.url}en/8_03_query_key_value.html")
    slider(lab := live(page, "qkv"), "W_Q:0:1").fill("0")
    expect(output(page, "With Q and K").locator("table")).to_have_count(2)
    expect(page.locator("[data-stale]")).to_have_text(
        [re.compile("^Training"), re.compile("^Of 20")]
    )
    named(lab, "reset").click()
    expect(page.locator("[data-stale]")).to_have_count(0)
    expect(page.locator("[data-follows] img")).to_have_count(1)
