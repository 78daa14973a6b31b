"""Make a clone's .venv and fill it. run.py loads this before any install: standard library only.

uv installs several times faster than pip, so it is tried first. But uv does not read pip's settings,
so pip does the install for a user who has set up a mirror, a proxy or a folder of wheels.
"""

import os
import re
import shutil
import sqlite3
import subprocess
import sys
import sysconfig
import tempfile
import venv
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path

from ..language import N_, tr
from . import carried

DEEPEST = 155  # the longest path inside .venv on Windows, which allows 259 characters in all
# Lines of `pip config list` that say where packages come from, or how to get there.
_SOURCE_SETTING = re.compile(
    r"\.((extra-)?index-url|no-index|find-links|constraint|proxy|(client-)?cert|trusted-host)="
)
_CAUSES = {  # a pattern in what pip prints, and the advice for it; the first match counts
    "No module named ensurepip|ensurepip is disabled": N_(
        "Part of Python is missing. On Debian and Ubuntu: sudo apt install python3-venv"
    ),
    "Errno 28|WinError 112": N_("The disk is full. Free about 1 GB."),
    r"Errno (13|30)\]|WinError (5|32)\]": N_(
        "The folder is in use or read-only. Close its JupyterLab, or move the folder."
    ),
    "CERTIFICATE_VERIFY_FAILED": N_(
        "The server’s certificate was not accepted. If your network has its own, set PIP_CERT."
    ),
    "ProxyError|connection broken|Failed to connect|[Tt]imed out": N_(
        "The package index cannot be reached. Check the network and the proxy settings."
    ),
    "No matching distribution|ResolutionImpossible": N_(
        "The index or the folder of wheels has no wheel of the package above for this Python ({python}). Try a 64-bit Python 3.13, or make the folder again."
    ),
    "": N_("The cause is above."),
}


class InstallError(Exception):
    """Its Japanese message has English beside it, since a first start may lack --lang."""

    def __init__(self, output: str, cause: str = "") -> None:
        known = next(advice for pattern, advice in _CAUSES.items() if re.search(pattern, output))
        python = f"{sysconfig.get_python_version()}, {sysconfig.get_platform()}"
        lines = [
            *output.splitlines()[-6:],
            "",
            tr("The install failed."),
            cause or tr(known, python=python),
        ]
        super().__init__("\n".join(lines))


def python_in(folder: Path) -> Path:
    return folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def _run(folder: Path, *arguments: str, python: str | None = None) -> str:
    """Run the environment's Python, or the given one, in the folder of the requirement lists."""
    done = subprocess.run(
        [python or python_in(folder), "-P", *arguments],
        cwd=folder.parent,
        env={**os.environ, "PYTHONIOENCODING": "utf-8", "PIP_NO_INPUT": "1", "PIP_QUIET": "0"},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        raise InstallError(done.stderr)
    return done.stdout


def _pip_install(folder: Path) -> list[str]:
    """The arguments that install into .venv, wherever the user's own settings for pip would."""
    here = ["--no-user", "--target=", f"--prefix={folder}", f"--root={folder.anchor}"]
    return ["install", *here, "--no-compile"]


def _add_pip(folder: Path) -> None:
    """The reader needs a `pip` in JupyterLab's terminal that installs into .venv."""
    pip = python_in(folder).with_stem("pip")
    if not pip.exists():
        _run(folder, "-m", "ensurepip")
        shutil.copy(pip.with_stem("pip3"), pip)  # ensurepip names its script pip3


def _pip(folder: Path, *arguments: str) -> str:
    """Borrow this Python's pip if it has one, since ensurepip takes as long as all of uv's work."""
    if find_spec("pip"):
        target = f"--python={python_in(folder)}"
        return _run(folder, "-m", "pip", target, *arguments, python=sys.executable)
    _add_pip(folder)
    return _run(folder, "-m", "pip", *arguments)


def _install_with_uv(folder: Path, requirements: str, *, repair: bool) -> None:
    _pip(folder, *_pip_install(folder), "--only-binary=:all:", "uv")
    # OneDrive refuses the links that uv would make to its cache.
    options = [f"--python={python_in(folder)}", "--link-mode=copy", "--no-cache"]
    if repair:
        options.append("--reinstall")
    _run(folder, "-m", "uv", "pip", "install", *options, "pip", "-r", requirements)


def _install_packages(folder: Path, requirements: str, *, repair: bool) -> None:
    """To `repair` is to write every package again, since an interrupted install may lack files."""
    with suppress(InstallError):  # where uv fails, pip may manage, or else name the cause
        if not _SOURCE_SETTING.search(_pip(folder, "config", "list")):
            _install_with_uv(folder, requirements, repair=repair)
            return
    notice = tr("Continuing with pip; this takes a few minutes…")
    print(f"      {notice}", flush=True)
    _add_pip(folder)
    options = ["--ignore-installed"] if repair else []
    _run(folder, "-m", "pip", *_pip_install(folder), *options, "-r", requirements)


def _require_room_for_paths(root: Path) -> None:
    """Try to make a path of the longest length, since Windows may have long paths enabled."""
    longest = len(str(root / ".venv")) + 1 + DEEPEST
    if longest <= 259:
        return
    with tempfile.TemporaryDirectory(dir=root) as probe:
        try:
            Path(probe, "x" * (longest - len(probe) - 1)).touch()
        except OSError:
            cause = tr(
                "The folder’s path is too long ({count} characters). Move it somewhere short, such as C:\\attention.",
                count=len(str(root)),
            )
            raise InstallError("", cause) from None


def _identity(folder: Path) -> bytes:
    """Where the environment is, and which Python it has. Empty if that Python does not start."""
    code = "import platform as p, sys; print(sys.platform, p.machine(), sys.version_info[:2])"
    try:
        python = _run(folder, "-c", code).strip()
    except (OSError, InstallError):
        return b""
    return f"{str(folder)!a}\n{python}".encode()


def _holds(path: Path, content: bytes) -> bool:
    return path.exists() and path.read_bytes() == content


def _is_from_elsewhere(folder: Path) -> bool:
    """A copied or moved environment is of no use, since its scripts hold absolute paths."""
    if not any(folder.glob("*")):
        return False
    identity = _identity(folder)
    note = folder / "made-for"
    return not identity or (note.exists() and not _holds(note, identity))


def _may_empty(folder: Path) -> bool:
    """Not a folder of other things that is called .venv, nor one that a link leads to."""
    is_environment = (folder / "pyvenv.cfg").exists() or (folder / carried.NOTE).exists()
    return is_environment and folder.resolve() == folder.parent.resolve() / folder.name


def _empty(folder: Path) -> None:
    """The two notes stay, so that an interrupted rebuild begins again and forgets no package."""
    carried.write_note(folder)
    for entry in folder.iterdir():
        if entry.is_dir() and not entry.is_symlink():
            shutil.rmtree(entry)
        elif entry.name not in (carried.NOTE, "made-for"):
            entry.unlink()


def _restore_packages(folder: Path) -> None:
    """Their dependencies are in the note too, so none can change the companion's own packages."""
    options = ["--no-deps", "--only-binary=:all:"]
    for name, version in carried.missing(folder).items():
        if version:
            print("     ", tr("Restoring {name}…", name=name), flush=True)
            with suppress(InstallError):
                _run(folder, "-m", "pip", *_pip_install(folder), *options, f"{name}=={version}")
    if lost := carried.missing(folder):
        notice = tr(
            "These packages of the old .venv could not be restored. If you need them, use pip install: {names}",
            names=" ".join(sorted(lost)),
        )
        print(notice, flush=True)
    (folder / carried.NOTE).unlink(missing_ok=True)


def _point_at_clone(folder: Path) -> None:
    """Lets `helpers` be imported from any folder.

    The path is relative, and so ASCII. Any other .pth file stops Python 3.11 under Shift-JIS.
    """
    for packages in carried.site_packages(folder):
        pointer = packages / "attention-companion.pth"
        line = f"{os.path.relpath(folder.parent, packages)}\n".encode("ascii")
        if not _holds(pointer, line):
            pointer.write_bytes(line)


def _install(folder: Path, requirements: str) -> None:
    unfinished = folder / "unfinished"
    first_try_failed = unfinished.exists() and not any(folder.glob("installed-*"))
    from_elsewhere = _is_from_elsewhere(folder)
    if from_elsewhere and not _may_empty(folder):
        cause = tr(
            ".venv is a link, or a folder of other things, so it was left alone. Rename it, and run this again."
        )
        raise InstallError("", cause)
    if from_elsewhere:
        print(tr(".venv was made somewhere else, or by another Python, so it is being rebuilt."))
    print(tr("[1/2] Preparing .venv…"), flush=True)
    if (from_elsewhere or first_try_failed) and _may_empty(folder):
        _empty(folder)
    if not python_in(folder).exists():
        venv.create(folder, symlinks=os.name != "nt")
    repair = unfinished.exists()
    unfinished.touch()
    print(tr("[2/2] Installing packages (about 450 MB)…"), flush=True)
    _install_packages(folder, requirements, repair=repair)
    _add_pip(folder)
    (folder / "made-for").write_bytes(_identity(folder))
    unfinished.unlink()
    _restore_packages(folder)


def _try_lock(database: sqlite3.Connection) -> bool:
    try:
        database.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        return False
    return True


@contextmanager
def _locked(lock: Path) -> Iterator[None]:
    """SQLite's lock works on every system, and ends with the process that holds it."""
    lock.touch()
    with closing(sqlite3.connect(lock, timeout=0.5)) as database:
        if not _try_lock(database):
            notice = tr("Waiting for another run.py to finish setting up…")
            print(notice, flush=True)
            while not _try_lock(database):  # short waits, so that Ctrl+C gets through
                pass
        yield


def prepare(root: Path, *lists: str) -> Path:
    """The Python of root/.venv, with the last of these requirement lists installed."""
    folder = root / ".venv"
    stamp = folder / f"installed-{lists[-1]}"
    wanted = b"".join((root / name).read_bytes() for name in lists)

    def is_ready() -> bool:
        return _holds(stamp, wanted) and _holds(folder / "made-for", _identity(folder))

    if is_ready():
        with suppress(OSError):  # a read-only folder can still be started
            _point_at_clone(folder)
        return python_in(folder)
    try:
        _require_room_for_paths(root)
        with _locked(root / ".venv.lock"):
            if not is_ready():  # the run that held the lock may have done the install
                _install(folder, lists[-1])
                _point_at_clone(folder)
                stamp.write_bytes(wanted)
    except InstallError as error:
        sys.exit(str(error))
    except (OSError, sqlite3.Error) as error:
        sys.exit(str(InstallError(str(error))))
    return python_in(folder)
