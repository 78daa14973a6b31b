"""Key press to updated page in real JupyterLab, for the labs and two yardsticks in one run."""

import time

import numpy as np
from playwright.sync_api import Locator, expect

from tools.browser import bring_into_view, centre, jupyterlab

from .spread import spread

ROUNDS, PRESSES = 24, 14
BARE = """
import ipywidgets as w
slider, label = w.FloatSlider(1, min=-3, max=3, step=0.1, readout=False), w.Label("1")
slider.observe(lambda change: setattr(label, "value", f"{change.new:.1f}"), "value")
w.VBox([slider, label]).add_class("bare")
"""
MATPLOTLIB = """
import matplotlib.pyplot as plt, numpy as np, helpers
def draw(value):
    X, W_Q, W_K, W_V = map(helpers.book.given, ("X", "W_Q", "W_K", "W_V"))
    W_Q[0, 1] = value
    steps = helpers.attention(X, W_Q, W_K, W_V)
    figure, panels = plt.subplots(2, 4, figsize=(9, 4.5))
    for axes, name in zip(panels.flat, ("Q", "K", "V", "scores", "S", "A", "Z")):
        axes.imshow(getattr(steps, name), cmap="Blues")
        axes.set_title(name)
        for (i, j), number in np.ndenumerate(getattr(steps, name)):
            axes.text(j, i, f"{number:.2f}", ha="center")
    panels[1, 3].remove()
    plt.show()
knob = w.FloatSlider(1, min=-3, max=3, step=0.1, readout=False)
w.VBox([knob, w.interactive_output(draw, {"value": knob})]).add_class("plotted")
"""
# From the key event's own time stamp until the result has changed and has been laid out.
ARM = """(root, selector) => {
  const read = () => { const e = root.querySelector(selector); return e && (e.src ?? e.textContent); };
  const before = read();
  window.measured = new Promise((resolve) => {
    let pressed;
    addEventListener("keydown", (event) => pressed = event.timeStamp, {once: true, capture: true});
    const observer = new MutationObserver(() => {
      if (!read() || read() === before) return;
      observer.disconnect();
      root.getBoundingClientRect();
      const laidOut = performance.now() - pressed;
      requestAnimationFrame(() => setTimeout(() => resolve([laidOut, performance.now() - pressed])));
    });
    observer.observe(root, {subtree: true, childList: true, characterData: true, attributes: true});
  });
}"""


def presses(root: Locator, handle: Locator, result: str, count: int) -> list[list[float]]:
    page, times, pauses = root.page, [], np.random.default_rng(0)
    bring_into_view(root)
    handle.focus()
    for at in range(count + 2):
        root.evaluate(ARM, result)
        page.keyboard.press(
            "ArrowRight" if at >= (count + 2) / 2 else "ArrowLeft"
        )  # there and back
        times.append(page.evaluate("window.measured"))
        time.sleep(pauses.uniform(0.12, 0.15))  # lets the page go idle, out of step with its frames
    return times[2:]


def backlog(lab: Locator, handle: Locator) -> tuple[int, float]:
    """Shake a slider for three seconds, end at -3, and time until the page shows that."""
    bring_into_view(lab)
    mouse, (x, y) = lab.page.mouse, centre(handle)
    mouse.move(x, y)
    mouse.down()
    start, moves = time.perf_counter(), 0
    while time.perf_counter() - start < 3:
        moves += 1
        mouse.move(x + 50 * np.sin(moves / 2), y)
    mouse.move(x - 200, y)
    start = time.perf_counter()
    mouse.up()
    lab.page.wait_for_function(
        """document.querySelector('td[data-cell="Q:2:1"]').textContent === '-2'"""
    )
    waited = time.perf_counter() - start
    time.sleep(0.5)
    expect(lab.locator('td[data-cell="Q:2:1"]')).to_have_text("-2", timeout=1)
    return moves, 1000 * waited


def main() -> None:
    cells = ("from helpers import labs", "labs.worked()", BARE, MATPLOTLIB, "labs.real_model()")
    with jupyterlab() as jupyter, jupyter.notebook(jupyter.write(*cells)) as page:
        page.wait_for_selector(".plotted img")
        lab, real = page.locator(".attention-lab").nth(0), page.locator(".attention-lab").nth(1)
        bare, plotted = page.locator(".bare"), page.locator(".plotted")
        handle = lab.get_by_role("slider", name="W_Q 1行2列")
        ways = {
            "bare slider": (bare, bare.get_by_role("slider"), ".widget-label:last-child", PRESSES),
            "8.6 lab": (lab, handle, ".ac-headline", PRESSES),
            "real-model lab": (
                real,
                real.get_by_role("slider", name="層"),
                ".ac-headline",
                PRESSES,
            ),
            "matplotlib": (plotted, plotted.get_by_role("slider"), "img", 2),
        }
        times: dict[str, list[list[float]]] = {name: [] for name in ways}
        for _ in range(ROUNDS):
            for name, way in ways.items():
                times[name] += presses(*way)
        for at, until in enumerate(("laid out", "painted")):
            medians = {name: np.median(values, axis=0)[at] for name, values in times.items()}
            print(f"\nuntil {until:10}  ms{'':28} × bare  matplotlib ÷")
            for name, median in medians.items():
                ratios = (
                    f"{median / medians['bare slider']:7.2f} {medians['matplotlib'] / median:13.1f}"
                )
                print(f"{name:16} {spread(np.array(times[name])[:, at]):30} {ratios}")
        print(
            "\n3 s drag: {} moves; the final value showed {:.0f} ms after the last".format(
                *backlog(lab, handle)
            )
        )


if __name__ == "__main__":
    main()
