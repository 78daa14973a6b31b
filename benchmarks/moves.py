"""From a key press on a slider to the updated page: `python -m benchmarks.moves`.

The 8.6 lab alone, and its lesson from the dock, beside a slider that only sets a label.
"""

import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import Locator

from helpers.site.build import build
from tools.browser import bring_into_view, jupyterlab
from tools.site import served

ROUNDS, PRESSES = 12, 14
LESSON = "8_06_worked_example"
LAST_TABLE = "[data-follows]:has-text('z₁₁')"  # Z, with its sums
BARE_SLIDER = """
import ipywidgets as w
slider, label = w.FloatSlider(1, min=-3, max=3, step=0.1, readout=False), w.Label("1")
slider.observe(lambda change: setattr(label, "value", f"{change.new:.1f}"), "value")
w.VBox([slider, label]).add_class("bare")
"""
# The clock runs in the page, from the key event until the changed result is laid out, and painted.
START_CLOCK = """(root, selector) => {
  const read = () => root.querySelector(selector).textContent, before = read();
  window.measured = new Promise((resolve) => {
    let pressed;
    addEventListener("keydown", (event) => pressed = event.timeStamp, {once: true, capture: true});
    const observer = new MutationObserver(() => {
      if (read() === before) return;
      observer.disconnect();
      root.getBoundingClientRect();
      const laidOut = performance.now() - pressed;
      requestAnimationFrame(() => setTimeout(() => resolve([laidOut, performance.now() - pressed])));
    });
    observer.observe(root, {subtree: true, childList: true, characterData: true});
  });
}"""


def sweep(root: Locator, slider: str, result: str) -> list[list[float]]:
    """Moves a slider there and back, with `root` on screen. The first two presses only warm up."""
    times, pauses = [], np.random.default_rng(0)
    bring_into_view(root)
    root.page.locator(slider).focus()
    for press in range(PRESSES + 2):
        root.evaluate(START_CLOCK, result)
        root.page.keyboard.press("ArrowLeft" if press <= PRESSES / 2 else "ArrowRight")
        times.append(root.page.evaluate("window.measured"))
        time.sleep(pauses.uniform(0.12, 0.15))  # lets the page go idle, out of step with its frames
    return times[2:]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, jupyterlab() as jupyter:
        folder = Path(scratch, "class", "site")
        build(folder)
        name = jupyter.write("from helpers import labs", "labs.worked()", BARE_SLIDER)
        with (
            served(folder) as site,
            jupyter.notebook(name) as notebook,
            jupyter.notebook(f"{LESSON}.ipynb") as lesson,
            jupyter.page() as web,
        ):
            web.goto(f"{site.url}{LESSON}.html")
            web.evaluate("navigator.serviceWorker.ready")  # its downloads would disturb the clock
            lab, entry = ".attention-lab[data-live]", '[data-control="W_Q:0:1"]'
            in_lab, docked = (f"{lab} {entry}", ".ac-headline"), (f"[data-dock] {entry}", "tbody")
            places = {
                "bare slider": (
                    notebook.locator(".bare"),
                    ".bare [role=slider]",
                    ".widget-label:last-child",
                ),
                "lab alone, in Jupyter": (notebook.locator(lab), *in_lab),
                "lesson in Jupyter": (lesson.locator(LAST_TABLE), *docked),
                "lab on the web": (web.locator(lab), *in_lab),
                "lesson on the web": (web.locator(LAST_TABLE), *docked),
            }
            times: dict[str, list[list[float]]] = {name: [] for name in places}
            for _ in range(ROUNDS):
                for name, place in places.items():
                    times[name] += sweep(*place)
    bare = np.median(times["bare slider"], axis=0)
    print("| Slider | Laid out, ms | × bare | Painted, ms | × bare |\n|---|---|---|---|---|")
    for name, measured in times.items():
        medians = np.median(measured, axis=0)
        cells = (
            f"{ms:.1f} | {ratio:.2f}" for ms, ratio in zip(medians, medians / bare, strict=True)
        )
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
