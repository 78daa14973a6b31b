"""Set up .venv if needed, then start the companion. Standard library only.

python3 run.py             open JupyterLab at 8.1 (on Windows: py run.py)
python3 run.py --lang en   the same, in English
python3 run.py test        run the quick tests; with --all, every one (arguments go to pytest)
python3 run.py --help      the other commands, which go to `attention-companion`
"""

import os
import subprocess
import sys
import time
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from types import ModuleType

ROOT = Path(__file__).resolve().parent
GRACE_SECONDS = 10
# One worker for each core. conftest.py groups a notebook's cells, so that one worker runs them all.
SIDE_BY_SIDE = ["-nauto", "--maxprocesses=4", "--dist=loadgroup", "--no-loadscope-reorder"]
# The tests start Python hundreds of times, so it keeps its bytecode; and each worker has one core.
FOR_TESTS = {"PYTHONDONTWRITEBYTECODE": "", "OPENBLAS_NUM_THREADS": "1"}


def load(module: str) -> ModuleType:
    """Import a module of `helpers` without running the __init__.py files, which need numpy."""
    for name in ("helpers", "helpers.cli"):
        package = ModuleType(name)
        package.__path__ = [str(ROOT.joinpath(*name.split(".")))]
        sys.modules.setdefault(name, package)
    return import_module(f"helpers.{module}")


def with_default(arguments: "list[str]", edition: str = "") -> "list[str]":
    """With no command, open this clone's notebooks. Options such as --no-browser go along."""
    if arguments and (arguments[0] in ("-h", "--help", "--version") or arguments[0][:1] != "-"):
        return arguments
    return ["open", str(ROOT / "notebooks" / edition), *arguments]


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
    language, command_line = load("language"), load("cli.arguments")
    code, arguments = command_line.language_of(arguments)
    language.set_language(code)
    lists = ["requirements.txt"]
    folder, settings = None, {}
    if arguments[:1] == ["test"]:
        if not (ROOT / "tests").is_dir():
            sys.exit(language.tr("Only a clone of the repository has the tests."))
        lists.append("requirements-dev.txt")
        command, folder = ["pytest", "--nbval", *SIDE_BY_SIDE, *arguments[1:]], ROOT
        settings = FOR_TESTS
    else:
        arguments = with_default(arguments, language.FOLDERS[code])
        # Help, the version and a mistyped command are answered here, with no install.
        command_line.parse(arguments, load("version").__version__)
        command = ["helpers", f"--lang={code}", *arguments]
    python = load("cli.install").prepare(ROOT, *lists)
    path = os.pathsep.join([str(python.parent), os.environ.get("PATH", "")])
    env = dict(os.environ, PATH=path, PYTHONPATH=str(ROOT), **settings)
    return wait(subprocess.Popen([python, "-P", "-m", *command], cwd=folder, env=env))


if __name__ == "__main__":
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="replace")  # a console without Japanese
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        tr = load("language").tr
        sys.exit(tr("Interrupted. Run this again to start afresh."))
