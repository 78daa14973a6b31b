import re
import socket
import subprocess
import sys
import urllib.error
import urllib.request

import pytest

import helpers
from helpers.cli import launch, main


def test_init_copies_nine_and_never_overwrites(tmp_path, capsys):
    folder = tmp_path / "授業 1"
    main(["init", str(folder)])
    edited, removed, *others = sorted(folder.iterdir())
    assert len(others) == 7
    edited.write_bytes(b"mine")
    removed.unlink()
    main(["init", str(folder)])
    assert (
        edited.read_bytes() == b"mine"
        and removed.read_bytes() == launch.notebooks()[1].read_bytes()
    )
    assert "1 冊をコピーしました。すでにある 8 冊" in capsys.readouterr().out


def test_no_command_opens_a_default_folder(tmp_path, monkeypatch):
    opened = []
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    monkeypatch.setattr(launch, "open_jupyterlab", lambda *arguments: opened.append(arguments))
    main(["--no-browser"])
    assert opened == [(tmp_path / "attention-notebooks", ["--no-browser"])]
    assert len(list(opened[0][0].iterdir())) == 9


def test_version_and_refusals(tmp_path, capsys, monkeypatch):
    with pytest.raises(SystemExit):
        main(["--version"])
    assert helpers.__version__ in capsys.readouterr().out
    (tmp_path / "file").touch()
    monkeypatch.setattr(launch, "find_spec", lambda _: None)
    for arguments, message in (
        (["present", "8.11"], "8.2, .*8.10"),
        (["present", "8.6"], "-m pip install voila"),
        (["init", str(tmp_path / "file")], "読み書きできません"),
    ):
        with pytest.raises(SystemExit, match=message):
            main(arguments)


@pytest.mark.parametrize("command", [["open", "授業 1"], ["present", "8.6"]])
def test_servers_need_their_token_and_show_the_notebook(jupyter, tmp_path, command):
    from playwright.sync_api import expect

    from tools.browser import ROOT, free_port, serving

    port, page = free_port(), jupyter.page()
    env = {
        "PYTHONPATH": str(ROOT),
        "JUPYTER_TOKEN": "secret",
        "JUPYTERLAB_WORKSPACES_DIR": str(tmp_path / "w"),
    }
    with serving(
        [sys.executable, "-m", "helpers", *command, "--no-browser", f"--port={port}"],
        port,
        tmp_path,
        env,
    ):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with pytest.raises(urllib.error.HTTPError, match="403"):
            direct.open(urllib.request.Request(f"http://127.0.0.1:{port}/api/kernels", b"{}"))
        page.goto(f"http://127.0.0.1:{port}/?token=secret", timeout=90_000)
        if command[0] == "open":
            expect(page).to_have_title(re.compile("8_02"), timeout=60_000)
            expect(page.locator(".jp-Notebook")).to_be_visible(timeout=60_000)
            page.wait_for_timeout(1000)  # time for the file browser to open, if it were to
            expect(page.locator("#filebrowser")).to_be_hidden()
        else:
            expect(page.locator(".ac-headline")).to_have_text("それ → 魚 0.894", timeout=60_000)
            page.get_by_role("slider", name="W_Q 1行2列").press("ArrowLeft")
            expect(page.locator(".ac-headline")).to_have_text("それ → 魚 0.880", timeout=20_000)
            expect(page.get_by_text("import numpy")).to_be_hidden()
        page.close()
    assert [problem for problem in jupyter.problems if problem.startswith("http")] == []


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
