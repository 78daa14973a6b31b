"""A smoke test in Firefox and WebKit. No driver: a page works the lab in a frame, and reports."""

import os
import shutil
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

import psutil
import pytest

from tools.site import served

SMOKE = """<!doctype html><meta charset="utf-8">
<iframe src="8_06_worked_example.html" width="1200" height="700"></iframe><script type="module">
const find = (selector) => frames[0].document.querySelector(selector);
async function until(selector) {
  while (!find(selector)) await new Promise((next) => setTimeout(next, 100));
  return find(selector);
}
await until("[data-live]");
const slider = find('[data-control="W_Q:0:1"]');
slider.value = 0;
slider.dispatchEvent(new Event("input", { bubbles: true }));
find('[data-action="share"]').click();
const link = (await until(".ac-link")).value;
frames[0].location = "about:blank";
await until("body:empty");
sessionStorage.clear();
frames[0].location = link;
await until("[data-live]");
find(".coding").open = true;
(await until("fieldset:enabled > [data-action=try]")).click();
await until("[data-editable] mark");
await until("[data-exercise=''][data-state=idle]");
const tried = [...find(".result tbody tr:last-child").cells].map((cell) => cell.textContent);
const exercise = find("[data-exercise='8.6-3']"), area = exercise.querySelector("textarea");
area.value = area.value.replace("None", "softmax(q @ K.T / len(q) ** 0.5) @ V");
exercise.querySelector("[data-action=run]").click();
const verdict = (await until("[data-exercise='8.6-3'] output [lang]")).textContent[0];
fetch(`report?${find(".ac-headline").textContent} ${tried} ${verdict}`);
</script>"""
MINI_BROWSER = next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"), "MiniBrowser")
BROWSERS = {
    "Firefox": [
        "firefox-esr" if shutil.which("firefox-esr") else "firefox",
        "--headless",
        "--profile",
        ".",
    ],
    "WebKit": ["xvfb-run", "-a", MINI_BROWSER],
}


@pytest.mark.parametrize("name", BROWSERS)
def test_a_move_travels_through_a_link_and_code_runs(name, built, tmp_path):
    command = BROWSERS[name]
    if not shutil.which(command[0]) or (name == "WebKit" and not shutil.which(MINI_BROWSER)):
        pytest.skip(f"{name} is not installed")
    shutil.copytree(built, folder := tmp_path / "class" / "site")
    (folder / "smoke.html").write_text(SMOKE, encoding="utf-8")
    with served(folder) as site:
        env = os.environ | {"HOME": str(tmp_path)}
        browser = psutil.Popen(
            [*command, f"{site.url}smoke.html"], cwd=tmp_path, env=env, stderr=subprocess.STDOUT
        )
        try:
            deadline = time.monotonic() + 240
            while not (reports := [path for path in site.asked if "report?" in path]):
                assert time.monotonic() < deadline and browser.poll() is None
                time.sleep(0.2)
        finally:
            for process in [*browser.children(recursive=True), browser]:
                with suppress(psutil.NoSuchProcess):
                    process.terminate()
            browser.wait()
    assert unquote(reports[0]).endswith(
        "?「それ」は「魚」をいちばん見ます（0.673） それ,0.107,0.787,0.107 ✓"
    )
