"""The web edition's size, start and response, each beside a yardstick in the same run."""

import gzip
import lzma
import shutil
import tempfile
import time
from pathlib import Path
from threading import Event

import numpy as np
from playwright.sync_api import Page

from helpers.site.build import build
from helpers.site.packages import NUMPY, PYODIDE, files_of
from helpers.site.runtime import zipped
from tools.browser import Jupyter, jupyterlab
from tools.site import Site, served

from .latency import presses
from .slow import slowed
from .spread import spread

PAGE, STARTS, ROUNDS = "8_06_worked_example.html", 3, 12
BARE = """<!doctype html><link rel="icon" href="data:,"><body><script type="module">
import { loadPyodide } from "./pyodide.mjs";
const wheel = fetch("numpy.zip").then((response) => response.arrayBuffer());
const python = await loadPyodide();
python.unpackArchive(await wheel, "zip");
python.runPython("import numpy");
document.body.dataset.live = "";
</script>"""
CLOCK = """window.live = new Promise((resolve) => new MutationObserver(() => resolve(performance.now()))
  .observe(document, {subtree: true, attributeFilter: ["data-live"]}))"""
SPIN = "() => { const start = performance.now(); for (let i = 0, x = 0; i < 3e8; i++) window.x = x ^= i; return performance.now() - start; }"


def add_yardsticks(folder: Path) -> None:
    """Pyodide and numpy as they come, and once more with the site's own bytecode."""
    stdlib, numpy = (next(folder.glob(f"*/{it}.bin")).read_bytes() for it in ("stdlib", "numpy"))
    stock = {**files_of(PYODIDE), "numpy.zip": zipped(files_of(NUMPY)), "index.html": BARE.encode()}
    stock["blank.html"] = BARE.partition("<body>")[0].encode()
    for name in ("stock", "compiled"):
        (folder / name).mkdir()
        for file, content in stock.items():
            (folder / name / Path(file).name).write_bytes(content)
    (folder / "compiled" / "python_stdlib.zip").write_bytes(gzip.decompress(stdlib))
    (folder / "compiled" / "numpy.zip").write_bytes(lzma.decompress(numpy))


def without_refill(folder: Path) -> None:
    """A copy of the site beside it, whose board morphs every frame in."""
    (script,) = shutil.copytree(folder, folder.with_name("morph")).glob("assets-*/board.js")
    before, after = script.read_bytes().split(b"if (refill(root, was, parts)) return;")
    script.write_bytes(before + after)


def opened(page: Page, url: str) -> float:
    page.add_init_script(CLOCK)
    page.goto(url, wait_until="commit")
    return float(page.evaluate("window.live")) / 1000


def sizes(jupyter: Jupyter, site: Site) -> None:
    def report(until: str) -> None:
        size = sum(len(gzip.compress(path.read_bytes())) for path in site.sent)
        print(f"until {until:32} {size / 1000:8.0f} kB gzipped")

    for name, first in (("index.html", "the tour answers"), (PAGE, "8.6 is readable")):
        with jupyter.page() as page:
            site.sent.clear()
            site.held |= {it: Event() for it in ("worker.js", "extract-ja.npz")}
            page.goto(site.url + name)
            page.evaluate("document.fonts.ready")
            time.sleep(1)
            report(first)
            site.held.pop("worker.js").set()
            page.wait_for_selector("[data-live]")
            report("its lab is live")
            site.held.pop("extract-ja.npz").set()
            page.evaluate("navigator.serviceWorker.ready")
            report("the whole site works offline")


def starts(jupyter: Jupyter, site: Site, factor: int) -> None:
    times: dict[str, list[float]] = {name: [] for name in ("stock/", "compiled/", PAGE)}
    for _ in range(STARTS):
        for name, found in times.items():
            with jupyter.page() as page:
                page.goto(f"{site.url}stock/blank.html")  # the site's process exists from here on
                with slowed(factor):
                    found.append(opened(page, site.url + name))
    for name, found in times.items():
        median = np.median(found)
        print(
            f"start {name:26} {spread(found):22} s {median / np.median(times['stock/']):6.2f} × stock"
        )


def moves(jupyter: Jupyter, site: Site, factor: int) -> None:
    with (
        jupyter.notebook(PAGE.replace(".html", ".ipynb")) as notebook,
        jupyter.page() as page,
        jupyter.page() as picture,
        jupyter.page() as morphing,
    ):
        opened(page, site.url + PAGE)
        opened(morphing, f"{site.url}../morph/{PAGE}")
        opened(picture, site.url + PAGE)
        picture.locator('[data-view="picture"]').click()
        picture.wait_for_selector(".ac-picture")
        times: dict[Page, list[list[float]]] = {notebook: [], page: [], picture: [], morphing: []}
        with slowed(factor):
            for _ in range(ROUNDS):
                for where, found in times.items():
                    lab = where.locator(".attention-lab")
                    found += presses(
                        lab, lab.get_by_role("slider", name="W_Q 1行2列"), ".ac-headline", 14
                    )
    for at, until in enumerate(("laid out", "painted")):
        series = [np.array(found)[:, at] for found in times.values()]
        for name, each in zip(
            ("Jupyter", "web", "web, picture", "web, morph alone"), series, strict=True
        ):
            ratio = np.median(each) / np.median(series[0])
            print(f"move until {until:9} {name:17} {spread(each):22} ms {ratio:5.2f} × Jupyter")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        build(folder := Path(scratch, "class", "site"))
        without_refill(folder)
        add_yardsticks(folder)
        with served(folder) as site, jupyterlab() as jupyter:
            sizes(jupyter, site)
            for factor in (1, 4):
                with jupyter.page() as page:
                    before = np.median([page.evaluate(SPIN) for _ in range(5)])
                    with slowed(factor):
                        after = np.median([page.evaluate(SPIN) for _ in range(5)])
                print(f"\nSlowed {factor}×, a fixed loop takes {after / before:.1f}× as long")
                starts(jupyter, site, factor)
                moves(jupyter, site, factor)
            print(f"\nOutside requests and console errors: {jupyter.problems}")


if __name__ == "__main__":
    main()
