"""In Chromium: the cells that run on the web, with the lessons' code and with code that goes wrong."""

import json
import re

import nbformat
import numpy as np
import pytest

from helpers import grade
from helpers.files.notebook import EXPERIMENT
from helpers.files.shipped import notebooks
from helpers.language import FOLDERS
from tests.support import DATA, ROOT
from tests.support.lesson import QUOTED
from tests.support.page import (
    WORKED,
    code_cells,
    expect,
    headline,
    in_turns,
    live,
    result_tables,
    settled,
    slider,
    store_on_device,
    violations,
)
from tools.browser import resize


def run(cell, source):
    cell.locator("textarea").fill(source)
    cell.locator("textarea").press("Shift+Enter")
    return settled(cell)


@pytest.mark.parametrize(("name", "language"), in_turns("en", "en", "ja", "ja")[::2])
def test_the_experiments_and_the_solution_do_what_the_prose_says(site, page, name, language):
    """In every other lesson. tests/notebooks runs the experiments of all nine, without a browser."""
    resize(page, 390, 844)
    formula, exercise = code_cells(page, f"{site.url}{FOLDERS[language]}{name}.html")
    path = ROOT / "notebooks" / FOLDERS[language] / f"{name}.ipynb"
    sources = [cell.source for cell in nbformat.read(path, 4).cells]
    at = sources.index(formula.locator("textarea").input_value())
    answers = re.findall("</summary>(.*?)</details>", sources[at + 1], re.S)
    first, section = result_tables(formula), int(path.name[2:4])
    expect(buttons := page.locator('[data-action="try"]')).to_have_count(len(answers))
    for number, (old, new) in enumerate(EXPERIMENT.findall(sources[at + 1])):
        buttons.nth(number).click()
        expect(formula.locator("textarea")).to_have_value(sources[at].replace(old, new))
        expect(formula.locator(".lines mark")).to_contain_text(new)
        expect(output := settled(formula)).to_be_in_viewport(ratio=0.99)
        if quoted := QUOTED[section, number + 1]:
            title, row, *column = quoted
            second = title in ("Z", "出力") or section == 4  # of the two tables that are shown
            texts = result_tables(formula)[second][row]
            assert (texts[column[0]] if column else f"({', '.join(texts)})") in answers[number]
        else:
            expect(output).to_contain_text(re.compile(r"ValueError.*\d.*: Z = ", re.S))
        buttons.nth(number).locator("+ button").click()
        assert result_tables(formula) == first != []
    (solution,) = re.findall("```python\n(def .*?)```", "".join(sources), re.S)
    call = exercise.locator("textarea").input_value().rpartition("\n")[2]
    exercise.locator("textarea").fill(solution + call)
    exercise.locator('[data-action="run"]').tap()  # it must not move as the text loses the focus
    expect(settled(exercise)).to_contain_text("✓")
    expect(page.locator("[data-editable] progress:visible")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    if section == 6:
        assert violations(page, ".coding") == []


def test_the_sliders_drive_the_readers_function(site, page):
    formula, _ = code_cells(page, f"{site.url}8_04_scaling.html")
    formula.get_by_role("button", name="W_Q").click()
    formula.get_by_label("1行2列").filter(visible=True).fill("0")  # before anything has run
    assert result_tables(formula)[1][2][1] == "0.673"
    for d_k in (3, 1, 2):
        formula.get_by_label("d_k").fill(str(d_k))
        expect(formula.locator('[data-knob^="W_Q"]:visible')).to_have_count(4 * d_k)
    assert result_tables(formula)[1][2][1] == "0.673"
    run(formula, "helpers.interact(lambda n, rate: n * rate, n=2, rate=0.25)")
    formula.get_by_label("n", exact=True).fill("3")
    assert result_tables(formula) == [[["0.75"]]]


MISHAPS = {
    "x = 1\ny = x / 0": "⚠ ZeroDivisionError: division by zero\n2 行目: y = x / 0",
    "x = 1\nif x\n    x": "⚠ SyntaxError: expected ':'\n2 行目: if x",
    "x = （1）": "1 行目: x = （1）\n全角の記号か空白があります",
    "X @ X": "1 行目: X @ X\n行列の積では",
    "softmax('a')": "1 行目: softmax('a')",
    "raise SystemExit": "⚠ SystemExit",
    "def f():\n    f()\nf()": "⚠ RecursionError",
    "while True: print('多い')": "10,000 文字を超えた",
    "'a' * 10**6": "10,000 文字を超えた",
    "np.ones(10**8)": "512 MB まで",
    "x = []\nwhile True: x.append(bytes(10**7))": "512 MB まで",
    "import matplotlib.pyplot as plt": "matplotlib は、このページにはありません。使うには Jupyter",
    "figures.heatmaps({}, [])": "figures.heatmaps は、このページにはありません",
    "input()": "input() は、このページにはありません",
    "helpers.grade('8.2-2', lambda S: input())": "input() は、このページにはありません",
    "raise ValueError('<i>a</i>')": "<i>a</i>",
}


def test_a_mishap_is_named_and_the_last_result_marked_old(site, page):
    formula, exercise = code_cells(page, site.url + WORKED)
    first = result_tables(formula)
    for source, said in MISHAPS.items():
        text = run(formula, source).inner_text()
        assert said in text and "前の結果" in text and "helpers/" not in text, source
        assert len(text) < 11_000 and result_tables(formula) == first
    output = run(
        formula, "print('<b>a</b>')\nclass B:\n    _repr_html_ = lambda _: '<b>'\nB(), '<b>c</b>'"
    )
    assert "<b>a</b>" in output.inner_text() and "<b>c</b>" in output.inner_text()
    assert not output.locator("b").count() and "前の結果" not in output.inner_text()

    for body in ("q @ K.T @ V", "np.exp(q @ K) @ V"):
        source = f"def f(q, K, V):\n    return {body}\nhelpers.grade('8.6-3', f)"
        verdict = repr(grade("8.6-3", eval(f"lambda q, K, V: {body}", {"np": np})))
        assert run(exercise, source).inner_text().startswith(verdict)
    expect(exercise.locator("output")).to_contain_text("2 行目: return np.exp(q @ K) @ V")


def test_an_exercise_shows_only_the_verdict_on_its_last_run(site, page):
    _, exercise = code_cells(page, site.url + WORKED)
    source = "def f(q, K, V):\n    return {}\nhelpers.grade('8.6-3', f)"
    right = source.format("helpers.softmax(K @ q / len(q) ** 0.5) @ V")
    for body, said in {
        "q @ K @ V": "掛けられません",
        "q @": "SyntaxError",
        "helpers.formula.attend(q, K, V)[3]": "自分で書いて",
    }.items():
        assert "✓" in run(exercise, right).inner_text()
        text = run(exercise, source.format(body)).inner_text()
        assert said in text and "✓" not in text


def test_what_a_cell_spoils_stays_in_that_run(site, page):
    formula, exercise = code_cells(page, site.url + WORKED)
    first = result_tables(formula)
    run(
        formula,
        "X[:] = 0; tokens.clear(); np.exp = np.sqrt = abs; del helpers.interact\n"
        "helpers.set_language('en'); helpers.classroom.exercises.EXERCISES.clear()",
    )
    formula.locator('[data-action="reset"]').click()
    assert result_tables(formula) == first
    right = "helpers.grade('8.6-3', lambda q, K, V: softmax(q @ K.T / np.sqrt(len(q))) @ V)"
    expect(run(exercise, right)).to_contain_text("✓ 正解です")
    slider(lab := live(page), "W_Q:0:1").fill("0")
    expect(headline(lab)).to_have_text("「それ」は「魚」をいちばん見ます（0.673）")


def test_an_endless_loop_is_stopped_and_not_run_again_unasked(site, page):
    formula, _ = code_cells(page, site.url + WORKED)
    slider(lab := live(page), "W_Q:0:1").fill("0")
    formula.locator("textarea").fill("while True: pass")
    formula.locator('[data-action="run"]').click()
    expect(formula).to_have_attribute("data-state", "running", timeout=120_000)
    slider(lab, "W_Q:0:1").fill("2")
    expect(headline(lab)).to_have_text("「それ」は「魚」をいちばん見ます（0.972）")
    formula.locator('[data-action="stop"]').click()
    expect(settled(formula)).to_contain_text("実行を止めました")
    formula.locator('[data-action="run"]').click()
    expect(settled(formula)).to_contain_text("10 秒たっても終わらない")
    assert [path.name for path in site.sent].count("numpy.bin") == 1
    formula, _ = code_cells(page, site.url + WORKED)
    expect(headline(live(page))).to_have_text("「それ」は「魚」をいちばん見ます（0.972）")
    expect(formula.locator("textarea")).to_have_value("while True: pass")
    assert formula.get_attribute("data-state") == "idle" and len(page.workers) == 1
    expect(run(formula, "1 + 1")).to_have_text(re.compile("2$"))


def test_edits_are_kept_put_back_and_downloaded(site, page):
    formula, exercise = code_cells(page, site.url + WORKED)
    area, original = formula.locator("textarea"), formula.locator("textarea").input_value()
    area.fill("if 1:\n    a = 1")
    area.press("Enter")
    page.keyboard.insert_text("b = '猫'")
    area.dispatch_event("keydown", {"key": "Enter", "shiftKey": True, "isComposing": True})
    assert formula.get_attribute("data-state") == "idle"
    area.press("Tab")
    expect(formula.locator('[data-action="run"]')).to_be_focused()
    own = "if 1:\n    a = 1\n    b = '猫'"
    for button in page.locator('[data-action="try"]').all()[:2]:
        button.click()
    formula, exercise = code_cells(page, site.url + WORKED)
    page.get_by_role("button", name="試す前に戻す").click()
    expect(area).to_have_value(own)

    page.get_by_role("heading", name="Jupyter で続ける").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="この節のノートブック").click()
    nbformat.validate(notebook := nbformat.read(download.value.path(), 4))
    saved = [cell.source for cell in nbformat.read(notebooks()[5], 4).cells]
    expected = [own if source == original else source for source in saved]
    assert [cell.source for cell in notebook.cells] == expected
    assert download.value.suggested_filename == notebooks()[5].name

    formula.locator('[data-action="reset"]').click()
    expect(area).to_have_value(original)
    formula.locator('[data-action="back"]').click()
    expect(area).to_have_value(own)


def test_an_edit_to_an_earlier_version_of_the_cell_is_kept_and_said_to_be(site, page):
    record = (DATA / "device-v1.json").read_text("utf-8")
    store_on_device(page, site, record)
    page.goto(f"{site.url}8_02_naive_attention.html")
    (kept,) = json.loads(record)["cells"].values()
    formula = page.locator("[data-editable]").first
    expect(formula.locator("textarea")).to_have_value(kept["text"])
    expect(notice := formula.get_by_text("教材の側で新しくなりました")).to_be_visible()
    formula.get_by_role("button", name="最初に戻す").click()
    expect(notice).to_be_hidden()
    assert result_tables(formula)[0][2] == ["0.212", "0.212", "0.576"]
