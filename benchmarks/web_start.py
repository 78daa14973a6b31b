"""The web edition's size, and its start beside stock Pyodide: `python -m benchmarks.web_start`."""

import gzip
import statistics
import tempfile
import time
from pathlib import Path
from threading import Event

from playwright.sync_api import Browser

from helpers.site.build import build
from helpers.site.packages import NUMPY, PYODIDE, files_of
from helpers.site.runtime import zipped
from tools.browser import browsing
from tools.site import Site, served

STOCK_PAGE = """<!doctype html><body><script type="module">
import { loadPyodide } from "./pyodide.mjs";
const wheel = fetch("numpy.zip").then((response) => response.arrayBuffer());
const python = await loadPyodide();
python.unpackArchive(await wheel, "zip");
python.runPython("import numpy");
document.body.dataset.live = "";
</script>"""


def print_sizes(browser: Browser, site: Site) -> None:
    """The server holds back the first file of each later stage, until this one has been counted."""

    def report(stage: str) -> None:
        size = sum(len(gzip.compress(path.read_bytes())) for path in site.sent)
        print(f"until {stage}: {size / 1000:,.0f} kB gzipped")

    site.held = {"worker.js": Event(), "extract-ja.npz": Event()}
    with browser.new_page() as page:
        page.goto(f"{site.url}index.html")
        time.sleep(1)
        report("the tour answers")
        site.held.pop("worker.js").set()
        page.wait_for_selector("[data-live]")
        report("its lab is live")
        site.held.pop("extract-ja.npz").set()
        page.evaluate("navigator.serviceWorker.ready")
        report("the whole site works offline")


def seconds_until_live(browser: Browser, url: str) -> float:
    with browser.new_page() as page:
        page.goto(url, wait_until="commit")
        page.wait_for_selector("[data-live]", state="attached")
        return float(page.evaluate("performance.now()")) / 1000


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, browsing() as browser:
        folder = Path(scratch, "class", "site")
        build(folder)
        (folder / "stock").mkdir()
        stock = {"numpy.zip": zipped(files_of(NUMPY)), "index.html": STOCK_PAGE.encode()}
        for name, content in (files_of(PYODIDE) | stock).items():
            (folder / "stock" / Path(name).name).write_bytes(content)
        with served(folder) as site:
            print_sizes(browser, site)
            urls = (f"{site.url}stock/", f"{site.url}8_06_worked_example.html")
            rounds = [[seconds_until_live(browser, url) for url in urls] for _ in range(3)]
    theirs, ours = map(statistics.median, zip(*rounds, strict=True))
    print(f"stock Pyodide and numpy: {theirs:.1f} s; 8.6: {ours:.1f} s, {ours / theirs:.2f} ×")


if __name__ == "__main__":
    main()
