"""Real JupyterLab in headless Chromium, for the browser tests, benchmarks and the screenshot."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import nbformat
from playwright.sync_api import Browser, Locator, Page, ViewportSize, sync_playwright

from helpers.language import FOLDERS

ROOT = Path(__file__).resolve().parent.parent
SESSION = "window.jupyterapp?.shell.currentWidget?.sessionContext"
_GRACE_SECONDS = 20
# `jupyter lab`, spared the slow import that cli/launch.py spares ours, so that the two compare fairly.
_PLAIN = (
    "import sys; sys.modules['rfc3987_syntax'] = None; from jupyterlab.labapp import main; main()"
)
_LAPTOP: ViewportSize = {"width": 1366, "height": 768}
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
_SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},  # keeps off-screen cells in the page
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "docmanager-extension/plugin": {"autosave": False},
}
# Again and again, until the page has held still for three frames.
_SCROLL = """async (part) => {
  for (let still = 0, was; still < 3; ) {
    part.scrollIntoView({block: "start"});
    await new Promise(requestAnimationFrame);
    const box = JSON.stringify(part.getBoundingClientRect());
    [still, was] = [box === was ? still + 1 : 0, box];
  }
}"""
_REPLACE_CELLS = """(sources) => {
  const notebook = jupyterapp.shell.currentWidget.context.model.sharedModel;
  notebook.insertCells(0, sources.map((source) => ({cell_type: "code", source})));
  notebook.deleteCellRange(sources.length, notebook.cells.length);
}"""


def chromium() -> str | None:
    """The CHROMIUM setting, a browser on the PATH, or one where Windows and macOS keep it."""
    names = (
        os.environ.get("CHROMIUM", "chromium"),
        "chromium-browser",
        "google-chrome",
        f"{os.environ.get('PROGRAMFILES')}/Google/Chrome/Application/chrome.exe",
        f"{os.environ.get('PROGRAMFILES(X86)')}/Microsoft/Edge/Application/msedge.exe",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    )
    return next(filter(None, map(shutil.which, names)), None)


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


@contextmanager
def serving(command: list[str], port: int, folder: Path, env: dict[str, str]) -> Iterator[None]:
    """Run a server in `folder` until the block ends."""
    log = folder / "server.log"
    with log.open("wb") as output:
        server = subprocess.Popen(
            command, cwd=folder, env=os.environ | env, stdout=output, stderr=output
        )
    try:
        for _ in range(600):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            if server.poll() is not None:
                raise RuntimeError(log.read_text(encoding="utf-8"))
            time.sleep(0.1)
        yield
    finally:
        server.terminate()
        try:
            server.wait(_GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            server.kill()
            server.wait()


def watched_page(browser: Browser, problems: list[str]) -> Page:
    """In a profile of its own. Console errors and outside requests are added to `problems`."""
    page = browser.new_page(viewport=_LAPTOP, has_touch=True)
    local = ("http://127.0.0.1:", "blob:", "data:")
    page.on("request", lambda r: None if r.url.startswith(local) else problems.append(r.url))
    page.on("pageerror", lambda error: problems.append(f"{error.message} {error.stack}"))
    page.on(
        "console",
        lambda m: problems.append(f"{m.text} {m.location['url']}") if m.type == "error" else None,
    )
    return page


@dataclass
class Jupyter:
    """A server on a scratch copy of the notebooks. It notes console errors and outside requests."""

    browser: Browser
    folder: Path
    port: int
    token: str
    problems: list[str] = field(default_factory=list)

    def page(self) -> Page:
        return watched_page(self.browser, self.problems)

    def address(self, path: str = "") -> str:
        return f"http://127.0.0.1:{self.port}/{path}?token={self.token}"

    def open(self, name: str) -> Page:
        """A new window on a notebook, with the file browser closed, as `python run.py` starts."""
        page = self.page()
        page.goto(self.address(f"lab/workspaces/{secrets.token_hex(4)}/tree/{name}"))
        page.wait_for_function(f"{SESSION}?.session?.kernel?.status === 'idle'", timeout=90_000)
        page.wait_for_selector("#jupyterlab-splash", state="detached")
        page.evaluate("jupyterapp.shell.collapseLeft()")
        return page

    @contextmanager
    def notebook(self, name: str, *, run: bool = True) -> Iterator[Page]:
        page = self.open(name)
        try:
            if run:
                command(page, "notebook:run-all-cells")
                page.wait_for_selector(".attention-lab[data-live]", timeout=60_000)
            yield page
        finally:
            page.evaluate(f"{SESSION}.shutdown()")
            page.close()

    @cached_property
    def _window(self) -> Page:
        return self.open(self.write(""))

    def rerun(self, *cells: str) -> Page:
        """These cells, in place of the last ones: one window and one kernel serve every call."""
        page = self._window
        if page.viewport_size != _LAPTOP:
            resize(page, _LAPTOP["width"], _LAPTOP["height"])
        page.evaluate(_REPLACE_CELLS, cells)
        command(page, "notebook:run-all-cells")
        return page

    def write(self, *cells: str) -> str:
        """A scratch notebook of code cells; returns its name."""
        name = f"scratch_{secrets.token_hex(4)}.ipynb"
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        notebook = nbformat.v4.new_notebook(
            cells=[nbformat.v4.new_code_cell(c) for c in cells], metadata=kernel
        )
        nbformat.write(notebook, self.folder / name)
        return name


def command(page: Page, name: str, **arguments: str) -> None:
    page.evaluate(
        "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }",
        [name, arguments],
    )


def set_theme(page: Page, theme: str) -> None:
    """ "Light" or "Dark"."""
    command(page, "apputils:change-theme", theme=f"JupyterLab {theme}")
    page.wait_for_selector(f'body[data-jp-theme-name="JupyterLab {theme}"]', state="attached")
    page.wait_for_selector("#jupyterlab-splash", state="detached")


def centre(target: Locator) -> tuple[float, float]:
    box = target.bounding_box()
    assert box is not None
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def resize(page: Page, width: int, height: int) -> None:
    page.set_viewport_size({"width": width, "height": height})
    page.wait_for_timeout(500)  # JupyterLab lays itself out in its own time


def bring_into_view(lab: Locator) -> None:
    lab.evaluate(_SCROLL)


@contextmanager
def browsing() -> Iterator[Browser]:
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium(), args=_QUIET) as browser,
    ):
        yield browser


@contextmanager
def jupyterlab(browser: Browser | None = None, *more: str, edition: str = "") -> Iterator[Jupyter]:
    """A plain `jupyter lab`, or with an `edition` ("ja" or "en"), the one that `open` starts.

    `more` are options for the server.
    """
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        nullcontext(browser) if browser else browsing() as browser,
    ):
        home = Path(scratch)
        folder = home / "notebooks"
        shutil.copytree(
            ROOT / "notebooks" / FOLDERS.get(edition, ""),
            folder,
            ignore=shutil.ignore_patterns(".*", "*.py", "__*"),
        )
        for plugin, settings in () if edition else _SETTINGS.items():
            path = home / "settings" / "@jupyterlab" / f"{plugin}.jupyterlab-settings"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(settings), encoding="utf-8")
        env = {
            "PYTHONPATH": str(ROOT),
            "JUPYTER_TOKEN": secrets.token_hex(16),
            "JUPYTER_CONFIG_DIR": str(home / "config"),
            "JUPYTER_DATA_DIR": str(home / "data"),
            "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
            "JUPYTERLAB_WORKSPACES_DIR": str(home / "workspaces"),
        }
        port = free_port()
        options = [
            "--no-browser",
            "--allow-root",
            "--ip=127.0.0.1",
            f"--port={port}",
            "--LabApp.expose_app_in_browser=True",
            *more,
        ]
        program = ["-m", "helpers", f"--lang={edition}", "open"] if edition else ["-c", _PLAIN]
        with serving([sys.executable, *program, str(folder), *options], port, home, env):
            yield Jupyter(browser, folder, port, env["JUPYTER_TOKEN"])
