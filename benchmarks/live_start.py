"""From `open` to the first live lab, beside a bare JupyterLab: `python -m benchmarks.live_start`."""

import os
import statistics
import time

from playwright.sync_api import Browser

from tools.browser import SESSION, browsing, command, jupyterlab

ROUNDS = 5
# Without the extensions that this project's packages add to the environment.
BARE = (
    f"--LabApp.labextensions_path={os.devnull}",
    "--ServerApp.jpserver_extensions=voila.server_extension=False",
)


def bare(browser: Browser) -> float:
    """Seconds until an empty notebook has opened, and has run `import numpy`."""
    began = time.perf_counter()
    with jupyterlab(browser, *BARE) as jupyter, jupyter.page() as page:
        page.goto(jupyter.address(f"doc/tree/{jupyter.write('import numpy')}"))
        page.wait_for_function(f"{SESSION}?.isReady")
        command(page, "notebook:run-all-cells")
        return time.perf_counter() - began


def companion(browser: Browser) -> float:
    began = time.perf_counter()
    with jupyterlab(browser, edition="ja") as jupyter, jupyter.page() as page:
        page.goto(jupyter.address())
        page.wait_for_function("document.querySelector('.attention-lab[data-live]')")
        return time.perf_counter() - began


if __name__ == "__main__":
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with browsing() as browser:
        rounds = [(bare(browser), companion(browser)) for _ in range(1 + ROUNDS)]
    del rounds[0]  # it wrote the bytecode
    theirs, ours = map(statistics.median, zip(*rounds, strict=True))
    print("each round's ratio:", *(f"{after / before:.2f}" for before, after in rounds))
    print(f"bare JupyterLab: {theirs:.1f} s; first live lab: {ours:.1f} s, {ours / theirs:.2f} ×")
