"""Retake the README's screenshot: `python -m tools.screenshot`."""

from .browser import ROOT, bring_into_view, jupyterlab

if __name__ == "__main__":
    with jupyterlab() as jupyter, jupyter.notebook("8_06_worked_example.ipynb") as page:
        bring_into_view(page.locator(".attention-lab"))
        page.screenshot(path=ROOT / "docs" / "screenshot.png")
