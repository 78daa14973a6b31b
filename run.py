"""Set up .venv if needed, then start the companion. Standard library only.

python3 run.py           open JupyterLab at 8.2 (on Windows: py run.py)
python3 run.py test      run the tests (further arguments go to pytest)
python3 run.py --help    the other commands, which go to `attention-companion`
"""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from runpy import run_path
from typing import Any

ROOT = Path(__file__).resolve().parent
GRACE_SECONDS = 10


def load(module: str) -> "dict[str, Any]":
    """By its path, since `import helpers` needs numpy."""
    return run_path(str(ROOT / "helpers" / module))


def with_default(arguments: "list[str]") -> "list[str]":
    """With no command, open this clone's notebooks. Options such as --no-browser go along."""
    if arguments and (arguments[0] in ("-h", "--help", "--version") or arguments[0][:1] != "-"):
        return arguments
    return ["open", str(ROOT / "notebooks"), *arguments]


def _ended(process: "subprocess.Popen[bytes]", seconds: float) -> bool:
    """Polled, since on Windows Ctrl+C does not interrupt `process.wait()`."""
    deadline = time.monotonic() + seconds
    with suppress(KeyboardInterrupt):
        while process.poll() is None and time.monotonic() < deadline:
            time.sleep(0.1)
    return process.poll() is not None


def wait(process: "subprocess.Popen[bytes]") -> int:
    """Ctrl+C reaches the child too. If it lingers, or on a second Ctrl+C, it is ended."""
    if _ended(process, float("inf")) or _ended(process, GRACE_SECONDS):
        return process.returncode
    process.kill()
    return 130


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        found = sys.version.split()[0]
        sys.exit(f"Python 3.11 以上が必要です。 / Python 3.11 or newer is needed; this is {found}.")
    lists, folder = ["requirements.txt"], None
    if arguments[:1] == ["test"]:
        if not (ROOT / "tests").is_dir():
            sys.exit("テストは、リポジトリの clone にだけあります。 / Only a clone has the tests.")
        lists.append("requirements-dev.txt")
        command, folder = ["pytest", "--nbval", *arguments[1:]], ROOT
    else:
        command = ["helpers", *with_default(arguments)]
        # Help, the version and a mistyped command are answered here, with no install.
        load("cli/arguments.py")["parse"](command[1:], load("version.py")["__version__"])
    python = load("cli/install.py")["prepare"](ROOT, *lists)
    path = os.pathsep.join([str(python.parent), os.environ.get("PATH", "")])
    env = dict(os.environ, PATH=path, PYTHONPATH=str(ROOT))
    return wait(subprocess.Popen([python, "-P", "-m", *command], cwd=folder, env=env))


if __name__ == "__main__":
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="replace")  # a console without Japanese
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit("中断しました。もう一度実行すると、やり直します。 / Interrupted; run this again.")
