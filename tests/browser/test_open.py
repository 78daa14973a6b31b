"""The open command, and the server that it starts. test_alive.py looks at its pages."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import urllib.error
import urllib.request

import psutil
import pytest

from helpers.files.shipped import notebooks
from tests.support import ROOT
from tools import browser
from tools.browser import free_port, serving

READERS_CONFIG = """
c.ServerApp.preferred_dir = c.ServerApp.notebook_dir = c.NotebookApp.notebook_dir = {elsewhere!r}
c.ContentsManager.root_dir = c.FileContentsManager.root_dir = {elsewhere!r}
c.MappingKernelManager.root_dir = {elsewhere!r}
c.FileContentsManager.preferred_dir = "papers"
"""
TRANSLATION = "@jupyterlab/translation-extension:plugin"


def test_the_readers_settings_win_but_not_their_folders_and_a_token_is_needed(tmp_path):
    config, port = tmp_path / "config", free_port()
    (config / "labconfig").mkdir(parents=True)
    (config / "jupyter_server_config.py").write_text(
        READERS_CONFIG.format(elsewhere=str(config)), encoding="utf-8"
    )
    (config / "labconfig" / "default_setting_overrides.json").write_text(
        json.dumps({TRANSLATION: {"locale": "en"}}), encoding="utf-8"
    )
    env = {"PYTHONPATH": str(ROOT), "JUPYTER_TOKEN": "secret", "JUPYTER_CONFIG_DIR": str(config)}
    command = [sys.executable, "-m", "helpers", "open", "授業 1", "--no-browser", f"--port={port}"]
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def fetch(path, body=None, token="secret"):
        return json.load(direct.open(f"http://127.0.0.1:{port}/{path}?token={token}", body))

    with serving(command, port, tmp_path, env):
        served = sorted(file["name"] for file in fetch("api/contents")["content"])
        assert [name for name in served if name.endswith(".ipynb")] == [
            path.name for path in notebooks()
        ]
        locale = fetch(f"lab/api/settings/{TRANSLATION}")["schema"]["properties"]["locale"]
        assert locale["default"] == "en"
        before = set(psutil.Process().children(recursive=True))
        fetch("api/kernels", b'{"path": ""}')
        (kernel,) = set(psutil.Process().children(recursive=True)) - before
        assert (tmp_path / "授業 1").samefile(kernel.cwd())
        for path, body in [
            ("api/kernels", b"{}"),
            ("attention/unasked", b"{}"),
            ("attention/outputs/a", None),
        ]:
            with pytest.raises(urllib.error.HTTPError, match="403"):
                fetch(path, body, token="")


def test_the_lesson_that_was_open_last_opens_next_time(chromium, tmp_path):
    with browser.jupyterlab(chromium, edition="en") as first, first.page() as page:
        page.goto(first.address(), timeout=90_000)
        with page.expect_request(lambda sent: "notebook:8_05" in (sent.post_data or "")) as saving:
            page.get_by_role("link", name="8.5 The matrix form").click(timeout=90_000)
        saving.value.response()
        shutil.copytree(first.folder.parent / "workspaces", tmp_path / "workspaces")
    port = free_port()
    command = [sys.executable, "-m", "helpers", "open", "again", "--no-browser", f"--port={port}"]
    env = {"PYTHONPATH": str(ROOT), "JUPYTERLAB_WORKSPACES_DIR": str(tmp_path / "workspaces")}
    with serving(command, port, tmp_path, env | {"JUPYTER_TOKEN": "secret"}):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        opened = direct.open(f"http://127.0.0.1:{port}/?token=secret")
        assert "8_05_matrix_form.ipynb" in opened.url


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
