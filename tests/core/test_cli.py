import os
import re
import signal
import socket
import subprocess
import sys
import urllib.error
import urllib.request

import pytest

import helpers
from helpers.cli import launch, main
from helpers.files.shipped import notebooks


def test_init_copies_nine_and_never_overwrites(tmp_path, capsys):
    folder = tmp_path / "授業 1"
    main(["init", str(folder)])
    edited, removed, *others = sorted(folder.iterdir())
    assert len(others) == 7
    edited.write_bytes(b"mine")
    removed.unlink()
    main(["init", str(folder)])
    assert edited.read_bytes() == b"mine" and removed.read_bytes() == notebooks()[1].read_bytes()
    assert "1 冊をコピーしました。すでにある 8 冊" in capsys.readouterr().out


def test_no_command_opens_a_default_folder(tmp_path, monkeypatch):
    opened = []
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    monkeypatch.setattr(launch, "open_jupyterlab", lambda *arguments: opened.append(arguments))
    main(["--no-browser"])
    assert opened == [(tmp_path / "attention-notebooks", ["--no-browser"])]
    assert len(list(opened[0][0].iterdir())) == 9
    main(["open", "--port", "8890"])
    assert opened[1] == (tmp_path / "attention-notebooks", ["--port=8890"])


def test_version_and_refusals(tmp_path, capsys):
    with pytest.raises(SystemExit):
        main(["--version"])
    assert helpers.__version__ in capsys.readouterr().out
    (tmp_path / "file").touch()
    with pytest.raises(SystemExit, match="読み書きできません"):
        main(["init", str(tmp_path / "file")])


@pytest.mark.parametrize(
    ("home", "kernel", "direct"),
    [
        (r"C:\Program Files\WindowsApps\PythonSoftwareFoundation.Python.3.13_x64", "11", True),
        ("/usr", "6.6.87.2-microsoft-standard-WSL2", True),
        (r"C:\Program Files\Python313", "11", False),
    ],
)
def test_no_redirect_file_where_the_browser_cannot_see_it(
    tmp_path, monkeypatch, home, kernel, direct
):
    given = []
    monkeypatch.setattr(launch, "run", lambda _, defaults, options: given.extend(defaults))
    monkeypatch.setattr("platform.release", lambda: kernel)
    monkeypatch.setattr(sys, "base_prefix", home)
    main(["open", str(tmp_path)])
    assert ("--ServerApp.use_redirect_file=False" in given) == direct


def test_jupyterlab_needs_its_token_and_shows_the_notebook_alone(chromium, tmp_path):
    from tests.support.page import expect
    from tools.browser import ROOT, free_port, serving, watched_page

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
    assert b"yarn" not in (tmp_path / "server.log").read_bytes()  # a screenful, if Node is there


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX terminal")
def test_one_ctrl_c_ends_jupyterlab_though_a_thread_of_it_hangs(tmp_path):
    code = """import sys, threading, helpers.cli
threading.Thread(target=threading.Event().wait).start()
helpers.cli.main(["open", sys.argv[1], "--no-browser", "--port=0"])"""
    keyboard, terminal = os.openpty()  # on a terminal, Jupyter would ask before it stops
    with subprocess.Popen(
        [sys.executable, "-c", code, tmp_path],
        cwd=helpers.__path__[0] + "/..",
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
    pytest.importorskip("playwright", reason="needs requirements-dev.txt")
    from tools import browser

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


def test_an_unknown_option_is_refused():
    result = subprocess.run(
        [sys.executable, "-m", "helpers", "init", "x", "--force"],
        cwd=helpers.__path__[0] + "/..",
        capture_output=True,
    )
    assert result.returncode == 2 and b"--force" in result.stderr
