"""run.py for real, on a toy project whose one package comes from a mock index."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
import venv
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

import helpers
import run
from helpers.cli.install import DEEPEST, InstallError, python_in
from tests.support.english import japanese_in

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
    for name, version in (("Added_One", "1"), ("Added_One", "2"), ("private", "1")):
        wheel(folder, name, version, {f"{name}.py": f"VERSION = {version}"})
    script = "[console_scripts]\npip = pip:main"
    wheel(folder, "pip", "1", {"pip.py": "", "pip-1.dist-info/entry_points.txt": script})
    for name in ("toy-2.tar.gz", "native-1.tar.gz"):
        (folder / name).write_bytes(b"needs a compiler")
    return folder


@pytest.fixture
def proxy(wheels):
    """A proxy in front of an index of these wheels. Gives its address, and who asked for what."""
    clients = []

    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            name = self.path.rstrip("/").rpartition("/")[2]
            clients.append((self.headers["User-Agent"].partition("/")[0], name))
            files = [path.name for path in wheels.glob(f"{name}-*")]
            links = "".join(f'<a href="{file}">{file}</a>' for file in files)
            content = (wheels / name).read_bytes() if "." in name else links.encode()
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(content)

        do_HEAD = do_GET

    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", clients
        server.shutdown()


def toy_project(folder):
    (folder / "helpers/cli").mkdir(parents=True)
    for name in (
        "run.py",
        "helpers/version.py",
        "helpers/language.py",
        "helpers/cli/arguments.py",
        "helpers/cli/carried.py",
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


def output_of(project, *arguments, **env):
    return start(project, *arguments, **env).communicate(timeout=300)[0]


def offline(wheels):
    return {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": wheels.as_uri()}


def test_help_the_version_and_a_mistake_need_no_install(project):
    assert helpers.__version__ in output_of(project, "--version")
    assert "worksheet" in output_of(project, "--help") and "--no-code" in output_of(
        project, "worksheet", "-h"
    )
    assert "使えない引数です: --force" in output_of(project, "init", "x", "--force")
    assert "--lang" in output_of(project, "--lang", "fr")
    assert "commands" in output_of(project, "--lang=en", "-h")
    assert not (project / ".venv").exists()


def test_two_first_starts_make_one_install_through_pips_proxy(project, proxy, tmp_path):
    address, clients = proxy
    (tmp_path / "pip.conf").write_text(
        "[global]\nindex-url = http://index.invalid/simple\ntrusted-host = index.invalid\n"
        f"no-cache-dir = true\n[install]\nproxy = {address}\n",
        encoding="utf-8",
    )
    settings = {"PIP_CONFIG_FILE": str(tmp_path / "pip.conf")}
    first = start(project, **settings)
    assert "[1/2]" in first.stdout.readline()
    second = output_of(project, **settings).splitlines()
    assert "Waiting" in second[0] and second[1:] == ["toy 1"]
    assert first.communicate()[0].endswith("toy 1\n") and first.returncode == 0
    assert {client for client, _ in clients} == {"pip"}
    clients.clear()
    assert output_of(project, **settings) == "toy 1\n" and clients == []

    pip = python_in(project / ".venv").with_stem("pip")
    assert "授業 1" in subprocess.check_output([pip, "--version"], env=CLEAN).decode()


@pytest.mark.parametrize(
    "setting", ["user = true", "target = {other}", "prefix = {other}", "root = {other}"]
)
def test_pips_settings_choose_the_source_but_not_the_place(project, wheels, tmp_path, setting):
    other, source = tmp_path / "other", f"no-index = true\nfind-links = {wheels.as_uri()}"
    settings = f"[global]\n{source}\n{setting.format(other=other)}\n"
    (tmp_path / "pip.conf").write_text(settings, encoding="utf-8")
    said = output_of(project, PIP_CONFIG_FILE=str(tmp_path / "pip.conf"), UV_OFFLINE="1")
    assert said.endswith("toy 1\n") and "with pip" in said and not other.exists()


def test_a_quiet_pip_still_keeps_uv_from_its_own_index(project, proxy, wheels):
    address, clients = proxy
    venv.create(project / ".venv", symlinks=os.name != "nt")
    add_uv(project / ".venv")
    settings = {"UV_DEFAULT_INDEX": "http://index.invalid/simple", "HTTP_PROXY": address}
    assert output_of(project, PIP_QUIET="1", **settings, **offline(wheels)).endswith("toy 1\n")
    assert clients == []


def add_uv(environment):
    """Copy this environment's uv, so that pip has no need to fetch it."""
    uv = pytest.importorskip("uv", reason="needs requirements-dev.txt")
    packages = next(environment.rglob("site-packages"))
    for folder in Path(uv.__file__).parents[1].glob("uv-*.dist-info"):
        shutil.copytree(folder, packages / folder.name)
    shutil.copytree(Path(uv.__file__).parent, packages / "uv")
    shutil.copy(uv.find_uv_bin(), python_in(environment).parent)


def test_without_pip_settings_uv_installs_and_a_moved_venv_is_rebuilt(project, proxy, wheels):
    address, clients = proxy
    venv.create(project / ".venv", symlinks=os.name != "nt")
    add_uv(project / ".venv")
    settings = {
        "UV_DEFAULT_INDEX": "http://index.invalid/simple",
        "HTTP_PROXY": address,
        "HTTPS_PROXY": address,
    }
    (project / "helpers/__main__.py").write_bytes(
        b"import sys, toy; print(sys.argv[1:3], sys.argv[3][-12:])"
    )
    *progress, last = output_of(project, "--lang", "en", **settings).splitlines()
    assert last == f"['--lang=en', 'open'] notebooks{os.sep}en"
    assert "Preparing" in progress[0] and japanese_in("".join(progress)) == []
    assert {client for client, _ in clients} == {"uv"}

    moved = project.rename(project.with_name("移動先"))
    rebuilt = output_of(moved, **offline(wheels))
    assert "Rebuilding" in rebuilt and "'open'" in rebuilt
    subprocess.check_call([python_in(moved / ".venv").with_stem("pip"), "--version"])


def test_a_folder_of_wheels_is_enough_and_a_failure_names_its_cause(project, wheels):
    python = python_in(project / ".venv")
    python.parent.mkdir(parents=True)
    python.write_bytes(b"#!/no/such/python\n")  # as in a .venv that came from another machine
    (project / ".venv/pyvenv.cfg").touch()
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{deaf.getsockname()[1]}/simple"
        failure = output_of(project, PIP_INDEX_URL=address, PIP_RETRIES="1")
    assert "Rebuilding" in failure and "cannot be reached" in failure
    (project / ".venv/half-written").touch()
    assert output_of(project, **offline(wheels)).endswith("toy 1\n")
    assert not (project / ".venv/half-written").exists()

    listed = (project / "requirements.txt").read_bytes()
    (project / "requirements.txt").write_bytes(listed + b"native\n")
    failure = output_of(project, **offline(wheels))
    assert "native" in failure and "no wheel" in failure and "network" not in failure
    (project / "requirements.txt").write_bytes(listed)
    assert output_of(project, PIP_NO_INDEX="1") == "toy 1\n"

    next(project.rglob("toy.py")).unlink()  # as an interrupted install might leave it
    (project / "requirements.txt").write_bytes(listed + b"# changed\n")
    assert output_of(project, **offline(wheels)).endswith("toy 1\n")


def in_venv(project, *arguments, cwd=None, **env):
    environment = {name: value for name, value in CLEAN.items() if name != "PYTHONPATH"} | env
    command = [python_in(project / ".venv"), *arguments]
    return subprocess.check_output(command, env=environment, cwd=cwd, encoding="utf-8")


def test_a_move_keeps_the_readers_packages_and_folders_or_names_what_is_lost(project, wheels):
    output_of(project, **offline(wheels))
    from_a_file = wheels / "private-1-py3-none-any.whl"
    in_venv(project, "-m", "pip", "install", "Added_One==1", from_a_file, **offline(wheels))
    (project / ".venv.old").mkdir()
    (project / ".venv.old/mine").touch()

    moved = project.rename(project.with_name("移動先"))
    assert "The install failed" in output_of(moved, PIP_NO_INDEX="1")
    assert output_of(moved, **offline(wheels)).endswith("use pip install: private\ntoy 1\n")
    assert in_venv(moved, "-c", "import Added_One; print(Added_One.VERSION)") == "1\n"
    assert (moved / ".venv.old/mine").exists()
    assert output_of(moved, PIP_NO_INDEX="1") == "toy 1\n"


@pytest.mark.parametrize("linked", [False, pytest.param(True, marks=posix)])
def test_a_venv_that_is_a_link_or_holds_other_things_is_not_emptied(project, tmp_path, linked):
    if linked:
        (tmp_path / "shared").mkdir()
        (tmp_path / "shared/pyvenv.cfg").touch()
        (project / ".venv").symlink_to(tmp_path / "shared")
    else:
        (project / ".venv").mkdir()
    (project / ".venv/mine").touch()
    assert "Rename it" in output_of(project, PIP_NO_INDEX="1")
    assert (project / ".venv/mine").exists()


def test_the_venv_finds_helpers_from_any_folder_even_after_a_move(project, wheels, tmp_path):
    def found_from_elsewhere(project):
        code = "import helpers.version as found; print(found.__file__)"
        return in_venv(project, "-c", code, cwd=tmp_path) == f"{project / 'helpers/version.py'}\n"

    output_of(project, **offline(wheels))
    assert found_from_elsewhere(project)
    (pointer,) = project.rglob("attention-companion.pth")
    assert pointer.read_bytes().isascii()
    pointer.unlink()  # as in the .venv of an earlier release
    assert output_of(project, PIP_NO_INDEX="1") == "toy 1\n"
    assert found_from_elsewhere(project.rename(project.with_name("移動先")))


@posix
def test_a_path_too_long_for_the_system_is_refused_before_the_install(tmp_path):
    folder, limit = tmp_path, os.pathconf(tmp_path, "PC_PATH_MAX")
    while len(os.fsencode(folder)) < limit - DEEPEST:
        folder /= "d" * 50
    output = output_of(toy_project(folder), PIP_NO_INDEX="1")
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
