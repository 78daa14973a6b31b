"""The open command, with the JupyterLab that it starts."""

import os
import re
import signal
import socket
import subprocess
import sys
import urllib.error
import urllib.request

import pytest

from tests.support import ROOT
from tests.support.page import expect
from tools import browser
from tools.browser import free_port, serving, watched_page


def test_jupyterlab_needs_its_token_and_shows_the_notebook_alone(chromium, tmp_path):
    port, page = free_port(), watched_page(chromium, problems := [])
    env = {
        "PYTHONPATH": str(ROOT),
        "JUPYTER_TOKEN": "secret",
        "JUPYTER_CONFIG_DIR": str(tmp_path / "config"),
    }
    command = [sys.executable, "-m", "helpers", "open", "授業 1", "--no-browser", f"--port={port}"]
    with serving(command, port, tmp_path, env):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with pytest.raises(urllib.error.HTTPError, match="403"):
            direct.open(urllib.request.Request(f"http://127.0.0.1:{port}/api/kernels", b"{}"))
        page.goto(f"http://127.0.0.1:{port}/?token=secret", timeout=90_000)
        expect(page).to_have_title(re.compile("8_02"), timeout=60_000)
        expect(page.locator(".jp-Notebook")).to_be_visible(timeout=60_000)
        page.wait_for_timeout(3000)  # time for the file browser or a news prompt to open
        expect(page.locator("#filebrowser")).to_be_hidden()
        expect(page.get_by_text("Jupyter news")).to_have_count(0)
        expect(page.get_by_role("button", name="Voilà")).to_have_count(0)
        page.close()
    assert [problem for problem in problems if problem.startswith("http")] == []
    # Where Node is installed, JupyterLab's build check would print a screenful about yarn.
    assert b"yarn" not in (tmp_path / "server.log").read_bytes()


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX terminal")
def test_one_ctrl_c_ends_jupyterlab_though_a_thread_of_it_hangs(tmp_path):
    code = """import sys, threading, helpers.cli
threading.Thread(target=threading.Event().wait).start()
helpers.cli.main(["open", sys.argv[1], "--no-browser", "--port=0"])"""
    keyboard, terminal = os.openpty()  # on a terminal, Jupyter would ask before it stops
    with subprocess.Popen(
        [sys.executable, "-c", code, tmp_path],
        cwd=ROOT,
        stdin=terminal,
        stderr=subprocess.PIPE,
    ) as server:
        try:
            assert any(b"Control-C" in line for line in server.stderr)
            server.send_signal(signal.SIGINT)
            assert server.wait(60) == 0
        finally:
            server.kill()
            os.close(keyboard)
            os.close(terminal)


def test_a_test_server_that_will_not_stop_is_ended(tmp_path, monkeypatch):
    monkeypatch.setattr(browser, "_GRACE_SECONDS", 0.1)
    port = browser.free_port()
    stubborn = (
        "import signal, socket, time; signal.signal(signal.SIGTERM, signal.SIG_IGN);"
        f"listener = socket.create_server(('127.0.0.1', {port})); time.sleep(60)"
    )
    with browser.serving([sys.executable, "-c", stubborn], port, tmp_path, {}):
        socket.create_connection(("127.0.0.1", port)).close()
    with pytest.raises(ConnectionError):
        socket.create_connection(("127.0.0.1", port))


@pytest.mark.parametrize(
    ("setting", "program"),
    [
        ("PROGRAMFILES", "Google/Chrome/Application/chrome.exe"),
        ("PROGRAMFILES(X86)", "Microsoft/Edge/Application/msedge.exe"),
    ],
)
def test_a_browser_is_found_where_windows_keeps_it(tmp_path, monkeypatch, setting, program):
    (tmp_path / program).parent.mkdir(parents=True)
    (tmp_path / program).touch(0o755)
    for name in ("PATH", "CHROMIUM", "PROGRAMFILES", setting):
        monkeypatch.setenv(name, str(tmp_path if name == setting else tmp_path / "none"))
    assert (tmp_path / program).samefile(browser.chromium())
