"""Make a clone's .venv and fill it. run.py loads this before any install: standard library only.

uv installs several times faster than pip, so it goes first, with pip's settings. Whatever it
cannot do (a folder of wheels without it, a login that only pip knows) is left to pip.
"""

import ast
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import sysconfig
import tempfile
import urllib.request
import venv
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.util import find_spec
from pathlib import Path

from ..language import N_, tr

DEEPEST = 155  # the longest path inside .venv on Windows, which allows 259 characters in all
_UV_SETTINGS = {
    "index-url": "UV_DEFAULT_INDEX",
    "extra-index-url": "UV_EXTRA_INDEX_URL",
    "constraint": "UV_CONSTRAINT",
    "trusted-host": "UV_INSECURE_HOST",
}
_CAUSES = {  # by what pip prints; the first that matches
    "No module named ensurepip|ensurepip is disabled": N_(
        "Python の部品が足りません。Debian や Ubuntu では、sudo apt install python3-venv で入ります。\nPart of Python is missing. On Debian and Ubuntu: sudo apt install python3-venv"
    ),
    "Errno 28|WinError 112": N_(
        "ディスクの空きが足りません。1 GB ほど空けてください。\nThe disk is full. Free about 1 GB."
    ),
    r"Errno (13|30)\]|WinError (5|32)\]": N_(
        "フォルダに書き込めません。この教材の JupyterLab を閉じるか、書き込める場所にフォルダを移してください。\nThe folder is in use or read-only. Close its JupyterLab, or move the folder."
    ),
    "CERTIFICATE_VERIFY_FAILED": N_(
        "接続先の証明書を確かめられません。学校や会社の証明書が必要なら、環境変数 PIP_CERT で指定してください。\nThe server's certificate was not accepted. If your network has its own, set PIP_CERT."
    ),
    "ProxyError|connection broken|Failed to connect|[Tt]imed out": N_(
        "パッケージの入手先に接続できません。ネットワークとプロキシの設定を確かめてください。\nThe package index cannot be reached. Check the network and the proxy settings."
    ),
    "No matching distribution|ResolutionImpossible": N_(
        "上のパッケージには、この Python（{python}）で使える版が見つかりません。Python 3.13（64 ビット）を試してください。wheels フォルダから入れている場合は、作り直してください。\nThe index or the folder of wheels has no wheel of the package above for this Python ({python}). Try a 64-bit Python 3.13, or make the folder again."
    ),
    "": N_("原因は、上のメッセージを見てください。\nThe cause is above."),
}


class InstallError(Exception):
    """Holds the message. The Japanese has English beside it, since a first start may lack --lang."""

    def __init__(self, output: str, cause: str = "") -> None:
        known = next(it for sign, it in _CAUSES.items() if re.search(sign, output))
        python = f"{sysconfig.get_python_version()}, {sysconfig.get_platform()}"
        lines = [
            *output.splitlines()[-6:],
            "",
            tr("インストールできませんでした。 / The install failed."),
            cause or tr(known, python=python),
        ]
        super().__init__("\n".join(lines))


def python_in(folder: Path) -> Path:
    return folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def _run(
    folder: Path, *arguments: str, env: dict[str, str] | None = None, python: str | None = None
) -> str:
    """By default the environment's Python, beside the requirement lists."""
    done = subprocess.run(
        [python or python_in(folder), "-P", *arguments],
        cwd=folder.parent,
        env={**os.environ, **(env or {}), "PYTHONIOENCODING": "utf-8", "PIP_NO_INPUT": "1"},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        raise InstallError(done.stderr)
    return done.stdout


def _add_pip(folder: Path) -> None:
    if not (pip := python_in(folder).with_stem("pip")).exists():
        _run(folder, "-m", "ensurepip")
        shutil.copy(pip.with_stem("pip3"), pip)  # ensurepip adds no script to a pip that is there


def _early_pip(folder: Path, *arguments: str) -> str:
    """This Python's pip if it has one, since ensurepip takes as long as all of uv's work."""
    if find_spec("pip"):
        target = f"--python={python_in(folder)}"
        return _run(folder, "-m", "pip", target, *arguments, python=sys.executable)
    _add_pip(folder)
    return _run(folder, "-m", "pip", *arguments)


def _pip_settings(folder: Path) -> dict[str, str]:
    listed = _early_pip(folder, "config", "list")
    return {
        name: ast.literal_eval(value)
        for section in ("global", "install", ":env:")  # each overrides the one before
        for name, value in re.findall(rf"^{section}\.([\w-]+)=(.*)", listed, re.M)
    }


def _install_with_uv(folder: Path, requirements: str, *, repair: bool) -> None:
    _early_pip(folder, "install", "--no-compile", "--only-binary=:all:", "uv")
    pip = _pip_settings(folder)
    env = {name: " ".join(pip[key].split()) for key, name in _UV_SETTINGS.items() if key in pip}
    for scheme in ("http", "https"):
        if proxy := pip.get("proxy") or urllib.request.getproxies().get(scheme):
            env[f"{scheme.upper()}_PROXY"] = proxy
    if "cert" in pip:
        env["SSL_CERT_FILE"] = pip["cert"]
    options = [f"--find-links={link}" for link in pip.get("find-links", "").split()]
    if pip.get("no-index", "0").lower() not in ("0", "false", "no", "off"):
        options.append("--no-index")
    if repair:
        options.append("--reinstall")
    # As pip does, take the best version of all indexes. OneDrive refuses links to a cache.
    options += ["--index-strategy=unsafe-best-match", "--link-mode=copy", "--no-cache"]
    target = f"--python={python_in(folder)}"
    _run(folder, "-m", "uv", "pip", "install", target, *options, "pip", "-r", requirements, env=env)


def _require_room_for_paths(root: Path) -> None:
    """Tried out, since Windows may have long paths enabled."""
    longest = len(str(root / ".venv")) + 1 + DEEPEST
    if longest <= 259:
        return
    with tempfile.TemporaryDirectory(dir=root) as probe:
        try:
            Path(probe, "x" * (longest - len(probe) - 1)).touch()
        except OSError:
            cause = tr(
                "フォルダの場所が深すぎます（{count} 文字）。C:\\attention のような、短い場所に移してください。\nThe folder's path is too long. Move it somewhere short, such as C:\\attention.",
                count=len(str(root)),
            )
            raise InstallError("", cause) from None


def _made_for(folder: Path) -> list[str]:
    """Where the environment is, and what its Python is. Empty if that does not start."""
    code = "import platform as p, sys; print(sys.platform, p.machine(), sys.version_info[:2])"
    try:
        return [ascii(str(folder)), _run(folder, "-c", code).strip()]
    except (OSError, InstallError):
        return []


def _noted(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""


def _install(folder: Path, requirements: str) -> None:
    python, unfinished = python_in(folder), folder / "unfinished"
    repair = unfinished.exists() and any(folder.glob("installed-*"))
    fresh = not python.exists() or (unfinished.exists() and not repair)
    print(tr("[1/2] .venv を用意しています… / Preparing .venv"), flush=True)
    if fresh:
        venv.create(folder, clear=True, symlinks=os.name != "nt")
    unfinished.touch()
    print(tr("[2/2] パッケージを入れています（約 450 MB）… / Installing packages"), flush=True)
    try:
        _install_with_uv(folder, requirements, repair=repair)
    except InstallError:
        print(
            " " * 6
            + tr("pip で続けます。数分かかります… / Continuing with pip; this takes minutes"),
            flush=True,
        )
        _add_pip(folder)
        again = ["--ignore-installed"] if repair else []
        _run(folder, "-m", "pip", "install", "--no-compile", *again, "-r", requirements)
    _add_pip(folder)
    (folder / "made-for").write_bytes("\n".join(_made_for(folder)).encode())
    unfinished.unlink()


def _rebuild(folder: Path, requirements: str) -> None:
    """The old one is given up only once the new one is whole."""
    print(
        tr(
            ".venv は、別の場所か別の Python で作られたものなので、作り直します。 / Rebuilding a .venv from elsewhere"
        )
    )
    old = folder.with_name(".venv.old")
    shutil.rmtree(old, ignore_errors=True)
    folder.rename(old)
    try:
        _install(folder, requirements)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        old.rename(folder)
        raise
    shutil.rmtree(old, ignore_errors=True)


@contextmanager
def _alone(lock: Path) -> Iterator[None]:
    """SQLite's lock works on every system, and ends with the process that holds it."""
    lock.touch()
    with closing(sqlite3.connect(lock, timeout=0.5)) as database:

        def taken() -> bool:
            try:
                database.execute("BEGIN EXCLUSIVE")
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
                return False
            return True

        if not taken():
            print(
                tr("別の run.py が準備を終えるまで待ちます… / Waiting for another run.py"),
                flush=True,
            )
            while not taken():
                pass
        yield


def prepare(root: Path, *lists: str) -> Path:
    """The Python of root/.venv, with the last of these requirement lists installed."""
    folder = root / ".venv"
    stamp = folder / f"installed-{lists[-1]}"
    wanted = b"".join((root / name).read_bytes() for name in lists)

    def state() -> tuple[bool, bool]:
        """Whether it would run, and whether it was made somewhere else."""
        now = _made_for(folder)
        then = _noted(folder / "made-for").decode().splitlines() or now
        runs = bool(now) and now[1:] == then[1:] and _noted(stamp) == wanted
        return runs, any(folder.glob("*")) and (not now or now != then)

    runs, foreign = state()
    if runs and not foreign:
        return python_in(folder)
    try:
        _require_room_for_paths(root)
        with _alone(root / ".venv.lock"):
            runs, foreign = state()  # the run that held the lock may have done it
            if foreign or not runs:
                (_rebuild if foreign else _install)(folder, lists[-1])
                stamp.write_bytes(wanted)
    except (InstallError, OSError, sqlite3.Error) as error:
        failure = error if isinstance(error, InstallError) else InstallError(str(error))
        if not runs:
            sys.exit(str(failure))
        print(failure)
        print(tr("前の .venv で起動します。 / Starting with the old .venv"), flush=True)
    return python_in(folder)
