"""Retake the READMEs' pictures: `python -m tools.screenshot`."""

import tempfile
from base64 import b64encode
from pathlib import Path

from playwright.sync_api import Browser, Page

from helpers.language import FOLDERS
from helpers.site.build import build

from .browser import ROOT, bring_into_view, browsing, jupyterlab, resize
from .site import served

_FRAME = "height:480px;border:8px solid #30343a;border-radius:18px"


def _in_jupyter(browser: Browser, language: str) -> None:
    with jupyterlab(browser, edition=language) as jupyter, jupyter.page() as page:
        resize(page, 1366, 980)
        page.goto(jupyter.address("doc/tree/8_06_worked_example.ipynb"))
        page.wait_for_selector(".attention-lab[data-live]")
        page.wait_for_selector("#jupyterlab-splash", state="detached")
        page.screenshot(path=ROOT / "docs" / f"jupyter-{language}.png")


def _on_the_web(page: Page, url: str, language: str) -> None:
    page.goto(f"{url}{FOLDERS[language]}8_03_query_key_value.html")
    page.wait_for_selector("[data-live]")
    screens = []
    for size in ((1180, 600), (390, 800)):
        resize(page, *size)
        bring_into_view(page.locator(".attention-lab").first)
        png = b64encode(page.screenshot()).decode()
        screens.append(f'<img style="{_FRAME}" src="data:image/png;base64,{png}">')
    resize(page, 1366, 768)
    page.set_content(f'<div style="display:inline-flex;gap:20px">{"".join(screens)}</div>')
    page.locator("div").screenshot(path=ROOT / "docs" / f"web-{language}.png", omit_background=True)


if __name__ == "__main__":
    with browsing() as browser, tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "class", "site")
        build(folder)
        for language in FOLDERS:
            _in_jupyter(browser, language)
            with served(folder) as site, browser.new_page(has_touch=True) as page:
                _on_the_web(page, site.url, language)
