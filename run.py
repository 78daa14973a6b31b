"""Set up .venv if needed, then start the companion. Standard library only.

python run.py           open JupyterLab at 8.2
python run.py test      run the tests (further arguments go to pytest)
python run.py --help    the other commands, which go to `attention-companion`
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
UNFINISHED = VENV / "unfinished"


def set_up(*lists: str) -> None:
    """Install the last of the requirement lists, unless exactly these are installed already."""
    wanted = b"".join((ROOT / name).read_bytes() for name in lists)
    stamp = VENV / f"installed-{lists[-1]}"
    if PYTHON.exists() and stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("必要なものをインストールします。数分かかります。 / Installing into .venv", flush=True)
    interrupted = UNFINISHED.exists()
    fresh = not PYTHON.exists() or (interrupted and not any(VENV.glob("installed-*")))
    if fresh:
        venv.create(VENV, clear=True, symlinks=os.name != "nt")
    UNFINISHED.touch()
    repair = ["--ignore-installed"] if interrupted and not fresh else []
    for step in (["ensurepip"], ["pip", "install", *repair, "-r", lists[-1]]):
        if subprocess.call([str(PYTHON), "-m", *step], cwd=ROOT):
            sys.exit(
                "インストールできませんでした。上のメッセージとネットワークを確かめて、もう一度実行してください。\n"
                "The install failed. See above (Debian and Ubuntu need python3-venv), then run this again."
            )
    stamp.write_bytes(wanted)
    UNFINISHED.unlink()


def with_default(arguments: "list[str]") -> "list[str]":
    """With no command, open this clone's notebooks. Options such as --no-browser go along."""
    if arguments and (arguments[0] in ("-h", "--help", "--version") or arguments[0][:1] != "-"):
        return arguments
    return ["open", str(ROOT / "notebooks"), *arguments]


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        found = sys.version.split()[0]
        sys.exit(f"Python 3.11 以上が必要です。 / Python 3.11 or newer is needed; this is {found}.")
    folder = None
    if arguments[:1] == ["test"]:
        set_up("requirements.txt", "requirements-dev.txt")
        command, folder = ["pytest", "--nbval", *arguments[1:]], ROOT
    else:
        set_up("requirements.txt")
        command = ["helpers", *with_default(arguments)]
    path = os.pathsep.join([str(PYTHON.parent), os.environ.get("PATH", "")])
    env = dict(os.environ, PATH=path, PYTHONPATH=str(ROOT))
    process = subprocess.Popen([str(PYTHON), "-P", "-m", *command], cwd=folder, env=env)
    while True:
        try:
            return process.wait()
        except KeyboardInterrupt:  # the child got it too, and decides whether to stop
            continue


if __name__ == "__main__":
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="replace")  # a console without Japanese
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit("中断しました。もう一度実行すると、やり直します。 / Interrupted; run this again.")
