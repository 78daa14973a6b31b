"""run.py for real, on a toy project whose one package comes from a mock index."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.metadata import distribution
from pathlib import Path

import pytest

import helpers
import run
from helpers.cli.install import DEEPEST, InstallError, python_in
from tests.support.english import japanese_in

pytestmark = pytest.mark.slow
posix = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals or paths")
CLEAN = {
    name: value
    for name, value in os.environ.items()
    if not name.upper().startswith(("PIP_", "UV_")) and not name.upper().endswith("_PROXY")
} | {"PIP_CONFIG_FILE": os.devnull, "PIP_DISABLE_PIP_VERSION_CHECK": "1", "PYTHONUTF8": "1"}


def wheel(folder, name, version, files):
    info = f"{name}-{version}.dist-info"
    files = files | {
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    files[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in [*files, f"{info}/RECORD"])
    with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as archive:
        for path, content in files.items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = 0o100755 << 16
            archive.writestr(entry, content)


@pytest.fixture(scope="module")
def wheels(tmp_path_factory):
    """toy 2 is there only as source, as a package is on a system that it has dropped."""
    folder = tmp_path_factory.mktemp("wheels")
    wheel(folder, "toy", "1", {"toy.py": "SAYS = 'toy 1'"})
    for name in ("toy-2.tar.gz", "native-1.tar.gz"):
        (folder / name).write_bytes(b"needs a compiler")
    return folder


@pytest.fixture
def index(wheels, tmp_path):
    """A proxy in front of an index that also has uv and pip. Gives pip's settings, and who asked."""
    uv = pytest.importorskip("uv", reason="needs requirements-dev.txt")
    served, clients = shutil.copytree(wheels, tmp_path / "index"), []
    program = Path(uv.find_uv_bin())
    for name, more in (
        ("uv", {f"uv-1.data/scripts/{program.name}": program.read_bytes()}),
        ("pip", {"pip-1.dist-info/entry_points.txt": "[console_scripts]\npip = pip:main"}),
    ):
        files = [
            it for it in distribution(name).files if it.parts[0] == name and it.suffix != ".pyc"
        ]
        wheel(served, name, "1", {str(it): it.read_binary() for it in files} | more)

    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            name = self.path.rstrip("/").rpartition("/")[2]
            clients.append((self.headers["User-Agent"].partition("/")[0], name))
            links = "".join(f'<a href="{it.name}">{it.name}</a>' for it in served.glob(f"{name}-*"))
            content = (served / name).read_bytes() if "." in name else links.encode()
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(content)

        do_HEAD = do_GET

    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        (tmp_path / "pip.conf").write_text(
            "[global]\nindex-url = http://index.invalid/simple\ntrusted-host = index.invalid\n"
            "extra-index-url = http://index.invalid/more\nno-cache-dir = true\n"
            f"[install]\nproxy = http://127.0.0.1:{server.server_port}\n",
            encoding="utf-8",
        )
        yield {"PIP_CONFIG_FILE": str(tmp_path / "pip.conf")}, clients
        server.shutdown()


def toy_project(folder):
    (folder / "helpers/cli").mkdir(parents=True)
    for name in (
        "run.py",
        "helpers/version.py",
        "helpers/language.py",
        "helpers/cli/arguments.py",
        "helpers/cli/install.py",
    ):
        shutil.copy(run.ROOT / name, folder / name)
    shutil.copytree(run.ROOT / "helpers/locale", folder / "helpers/locale")
    (folder / "helpers/__main__.py").write_bytes(b"import toy; print(toy.SAYS)")
    (folder / "requirements.txt").write_bytes(b"--only-binary=:all:\ntoy\n")
    return folder


@pytest.fixture
def project(tmp_path):
    return toy_project(tmp_path / "授業 1")


def start(project, *arguments, **env):
    return subprocess.Popen(
        [sys.executable, project / "run.py", *arguments],
        env=CLEAN | env,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        start_new_session=True,
    )


def said(project, *arguments, **env):
    return start(project, *arguments, **env).communicate(timeout=300)[0]


def offline(wheels):
    return {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": wheels.as_uri()}


def test_help_the_version_and_a_mistake_need_no_install(project):
    assert helpers.__version__ in said(project, "--version")
    assert "worksheet" in said(project, "--help") and "--no-code" in said(
        project, "worksheet", "-h"
    )
    assert "使えない引数です: --force" in said(project, "init", "x", "--force")
    assert not (project / ".venv").exists()


def test_a_first_start_in_english(project, wheels):
    (project / "helpers/__main__.py").write_bytes(
        b"import sys; print(sys.argv[1:3], sys.argv[3][-12:])"
    )
    *progress, last = said(project, "--lang", "en", **offline(wheels)).splitlines()
    assert last == f"['--lang=en', 'open'] notebooks{os.sep}en"
    assert "Preparing" in progress[0] and japanese_in("".join(progress)) == []
    assert "--lang" in said(project, "--lang", "fr") and "commands" in said(
        project, "--lang=en", "-h"
    )


def test_two_first_starts_make_one_install_with_uv_and_pips_settings(project, index):
    settings, clients = index
    first = start(project, **settings)
    assert "[1/2]" in first.stdout.readline()
    second = said(project, **settings).splitlines()
    assert "Waiting" in second[0] and second[1:] == ["toy 1"]
    assert first.stdout.read().splitlines()[1:] == ["toy 1"] and first.wait() == 0
    assert {client for client, name in clients if name.startswith("toy")} == {"uv"}
    clients.clear()
    assert said(project, **settings) == "toy 1\n" and clients == []
    pip = subprocess.check_output(
        [python_in(project / ".venv").with_stem("pip"), "--version"], env=CLEAN
    )
    assert "授業 1" in pip.decode()


def test_a_folder_of_wheels_is_enough_and_a_failure_names_its_cause(project, wheels):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{deaf.getsockname()[1]}/simple"
        assert "cannot be reached" in said(project, PIP_INDEX_URL=address, PIP_RETRIES="1")
    (project / ".venv/half-written").touch()
    assert said(project, **offline(wheels)).endswith("toy 1\n")
    assert not (project / ".venv/half-written").exists()

    listed = (project / "requirements.txt").read_bytes()
    (project / "requirements.txt").write_bytes(listed + b"native\n")
    failure = said(project, **offline(wheels))
    assert "native" in failure and "no wheel" in failure and "network" not in failure
    (project / "requirements.txt").write_bytes(listed)
    assert said(project, PIP_NO_INDEX="1") == "toy 1\n"

    next(project.rglob("toy.py")).unlink()  # as an interrupted install might leave it
    (project / "requirements.txt").write_bytes(listed + b"# changed\n")
    assert said(project, **offline(wheels)).endswith("toy 1\n")


def test_a_venv_from_elsewhere_is_rebuilt_and_kept_until_that_works(project, wheels):
    said(project, **offline(wheels))
    moved = project.rename(project.with_name("移動先"))
    assert said(moved, PIP_NO_INDEX="1").endswith("Starting with the old .venv\ntoy 1\n")
    rebuilt = said(moved, **offline(wheels))
    assert "Rebuilding" in rebuilt and "failed" not in rebuilt and rebuilt.endswith("toy 1\n")
    subprocess.check_call([python_in(moved / ".venv").with_stem("pip"), "--version"])
    assert said(moved) == "toy 1\n"

    python_in(moved / ".venv").unlink()  # as on Windows: it is there, but its Python is not
    python_in(moved / ".venv").write_bytes(b"#!/no/such/python\n")
    rebuilt = said(moved, **offline(wheels))
    assert "Rebuilding" in rebuilt and rebuilt.endswith("toy 1\n")
    assert not (moved / ".venv.old").exists()


@posix
def test_a_path_too_long_for_the_system_is_refused_before_the_install(tmp_path):
    folder, limit = tmp_path, os.pathconf(tmp_path, "PC_PATH_MAX")
    while len(os.fsencode(folder)) < limit - DEEPEST:
        folder /= "d" * 50
    output = said(toy_project(folder), PIP_NO_INDEX="1")
    assert "path is too long" in output and "[1/2]" not in output


@pytest.mark.parametrize(
    ("printed", "cause"),
    [
        (".venv/bin/python: No module named ensurepip", "apt install python3-venv"),
        (
            "after connection broken by …\nOSError: [Errno 28] No space left on device",
            "disk is full",
        ),
        ("OSError: [WinError 32] プロセスはファイルにアクセスできません。", "in use"),
        ("connection broken by 'SSLError([SSL: CERTIFICATE_VERIFY_FAILED]", "PIP_CERT"),
        ("something new {x}", "something new"),
    ],
)
def test_causes_that_cannot_be_brought_about_here(printed, cause):
    assert cause in str(InstallError(printed))


@posix
@pytest.mark.parametrize("presses", [1, 2])
def test_ctrl_c_ends_even_a_server_that_ignores_it(presses):
    stubborn = (
        "import signal, time; signal.signal(2, signal.SIG_IGN); print(flush=True); time.sleep(600)"
    )
    code = f"""import run, subprocess, sys
run.GRACE_SECONDS = {0.1 if presses == 1 else 600}
sys.exit(run.wait(subprocess.Popen([sys.executable, "-c", {stubborn!r}])))"""
    process = subprocess.Popen(
        [sys.executable, "-c", code], cwd=run.ROOT, stdout=subprocess.PIPE, start_new_session=True
    )
    process.stdout.readline()
    for _ in range(presses):
        time.sleep(1)
        os.killpg(process.pid, signal.SIGINT)
    assert process.communicate(timeout=30) == (b"", None) and process.returncode == 130


def test_without_a_command_the_clones_notebooks_open():
    own = ["open", str(run.ROOT / "notebooks")]
    assert run.with_default([]) == own
    assert run.with_default(["--no-browser"]) == [*own, "--no-browser"]
    for arguments in (["--help"], ["--version"], ["init", "x"]):
        assert run.with_default(arguments) == arguments


def test_an_old_python_is_told_so(monkeypatch):
    monkeypatch.setattr(sys, "version_info", (3, 10, 0))
    with pytest.raises(SystemExit, match="3.11 以上"):
        run.main([])
