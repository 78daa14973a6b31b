"""Every lab side by side, at each size: `python -m tools.contact_sheet OUT [LAB …]`."""

import argparse
from base64 import b64encode
from pathlib import Path

from playwright.sync_api import Browser

from helpers.labkit.model import Model
from helpers.labkit.sources import board_css, source
from helpers.labs.registry import LABS, spec_of
from helpers.language import LANGUAGES, speaking

from .browser import browsing

# Each screen size, and how many labs stand side by side on its sheet
SIZES = {(390, 844): 5, (683, 768): 3, (1366, 768): 2, (1920, 1080): 2}
_DARK = "--jp-ui-font-color0:#eee;--jp-layout-color0:#121417;background:#121417"


def contact_sheet(browser: Browser, boards: list[str], size: tuple[int, int], dark: bool) -> bytes:
    width, height = size
    pictures = []
    css = board_css() + source("jupyter.css")
    theme = f'class="theme-dark" style="{_DARK}"' if dark else ""
    with browser.new_page(
        viewport={"width": width, "height": height}, has_touch=width < 500
    ) as page:
        for board in boards:
            page.set_content(
                f'<!doctype html><style>{css}</style><body {theme}><div class="ac-root attention-lab">{board}</div>'
            )
            png = b64encode(page.screenshot()).decode()
            pictures.append(f'<img style="width:100%" src="data:image/png;base64,{png}">')
        page.set_viewport_size({"width": 2000, "height": 100})
        grid = (
            f"display:grid;grid-template-columns:repeat({SIZES[size]},1fr);gap:6px;background:#888"
        )
        page.set_content(f'<body style="margin:0;{grid}">{"".join(pictures)}')
        return page.screenshot(full_page=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("labs", nargs="*", default=list(LABS))
    parser.add_argument("--view", choices=["picture", "tables"], default="picture")
    parser.add_argument("--lang", choices=LANGUAGES, default="ja")
    parser.add_argument("--dark", action="store_true")
    given = parser.parse_intermixed_args()
    with speaking(given.lang):
        boards = [Model(spec_of(name, view=given.view)).markup for name in given.labs]
    given.out.mkdir(parents=True, exist_ok=True)
    with browsing() as browser:
        for size in SIZES:
            sheet = contact_sheet(browser, boards, size, given.dark)
            (given.out / f"{given.view}-{size[0]}.png").write_bytes(sheet)
