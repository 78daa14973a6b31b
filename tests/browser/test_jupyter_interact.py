"""`helpers.interact` in real JupyterLab, whose stock sliders round a value to their step."""

from tests.support.page import expect
from tools.browser import bring_into_view, centre

SLOW = """
import time
calls = []
def slow(X):
    calls.append(X)
    time.sleep(0.3)
    return f"{len(calls)} 回目 {X[0, 0]}"
"""
PLOTTING = """
import matplotlib.pyplot as plt
def plotting(x):
    for _ in range(2):
        plt.plot([0, x, 1])
        plt.show()
    display(helpers.show("表", [x]))
"""
# Notes the result's text whenever it changes.
WATCH = """result => {
  window.texts = [];
  new MutationObserver(() => texts.push(result.innerText)).observe(result, {childList: true, subtree: true});
}"""


def shown(jupyter, setup, arguments):
    """The result and the sliders."""
    page = jupyter.rerun(f"import helpers\n{setup}", f"helpers.interact({arguments})")
    expect(panel := page.locator(".attention-interact")).to_be_visible()
    bring_into_view(panel)
    return panel.locator(".ac-outcome"), panel.get_by_role("slider")


def test_a_value_stays_exact_until_its_own_slider_moves(jupyter):
    result, sliders = shown(
        jupyter,
        "calls = []\nf = lambda X, rate, t: calls.append(1) or f'{len(calls)}: {X.tolist()} {rate} {t}'",
        "f, X=[[0.25, 0.43], [0.04, 0.123456]], rate=0.01, t=1 / 3",
    )
    expect(sliders).to_have_count(6)
    sliders.nth(4).press("ArrowRight")
    expect(result).to_have_text(f"2: [[0.25, 0.43], [0.04, 0.123456]] 0.011 {1 / 3}")
    sliders.nth(3).press("ArrowRight")
    expect(result).to_have_text(f"3: [[0.25, 0.43], [0.04, 0.13]] 0.011 {1 / 3}")


def test_what_is_plotted_or_displayed_follows(jupyter):
    result, slider = shown(jupyter, PLOTTING, "plotting, x=1.0")
    before = result.locator("img").first.get_attribute("src")
    slider.press("ArrowRight")
    expect(result.locator("td")).to_have_text("1.1")
    expect(result.page.locator(".jp-OutputArea img")).to_have_count(2)
    expect(result.locator("img").first).not_to_have_attribute("src", before)


def test_no_shortcut_fires_from_a_slider(jupyter):
    result, slider = shown(jupyter, "", "lambda n: n, n=1")
    slider.click()
    for key in ("d", "d", "x", "b", "ArrowRight"):
        result.page.keyboard.press(key)
    expect(result).to_have_text("2")
    expect(result.page.locator(".jp-Cell")).to_have_count(2)


def test_a_slow_function_neither_queues_nor_flickers(jupyter):
    result, sliders = shown(jupyter, SLOW, "slow, X=[[0.0, 1], [2, 2]]")
    result.evaluate(WATCH)
    mouse, (x, y) = result.page.mouse, centre(sliders.first)
    mouse.move(x, y)
    mouse.down()
    mouse.move(x + 150, y, steps=75)  # over all 30 of its steps
    mouse.up()
    expect(result).to_contain_text("回目 3.0")
    texts = result.page.evaluate("texts")
    assert all("回目" in text for text in texts) and int(texts[-1].split()[0]) < 20
