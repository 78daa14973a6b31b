"""The first start, beside a plain venv and pip: `python -m benchmarks.first_start`."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from helpers.cli.install import python_in
from tools.browser import ROOT, free_port, serving

ROUNDS = 3
BASE = str(Path(sys.base_prefix) / ("python.exe" if os.name == "nt" else "bin/python3"))


def start(way: str, folder: Path) -> tuple[float, float, float]:
    """Seconds until JupyterLab listens; until 8.2 has also run; and megabytes on disk by then."""
    for part in ("helpers", "notebooks"):
        shutil.copytree(ROOT / part, folder / part, ignore=shutil.ignore_patterns("__pycache__"))
    for part in ("run.py", "requirements.txt"):
        shutil.copy(ROOT / part, folder)
    python, port = str(python_in(folder / ".venv")), free_port()
    env = {"PIP_NO_CACHE_DIR": "1", "MPLCONFIGDIR": str(folder / "matplotlib")}

    def run(*command: str) -> None:
        subprocess.run(command, cwd=folder, env=os.environ | env, check=True, capture_output=True)

    began = time.perf_counter()
    if way == "run.py":
        run(BASE, "run.py", "init", "notebooks")  # installs
    else:
        run(BASE, "-m", "venv", ".venv")
        run(python, "-m", "pip", "install", "-r", "requirements.txt")
    opening = [python, "-m", "helpers", "open", "notebooks", "--no-browser", f"--port={port}"]
    with serving(opening, port, folder, env):
        listening = time.perf_counter() - began
        run(str(Path(python).with_stem("jupyter-execute")), "notebooks/8_02_naive_attention.ipynb")
        ran = time.perf_counter() - began
    size = sum(path.lstat().st_size for path in (folder / ".venv").rglob("*"))
    return listening, ran, size / 1e6


if __name__ == "__main__":
    runs: dict[str, list[tuple[float, float, float]]] = {"venv and pip": [], "run.py": []}
    for _ in range(ROUNDS):
        for way, results in runs.items():
            with tempfile.TemporaryDirectory() as scratch:
                results.append(start(way, Path(scratch)))
    plain, ours = (
        [statistics.median(column) for column in zip(*rows, strict=True)] for rows in runs.values()
    )
    print("| Median | venv and pip | run.py | Ratio |\n|---|---|---|---|")
    for name, before, after in zip(
        ("JupyterLab listens, s", "8.2 has run, s", ".venv, MB"), plain, ours, strict=True
    ):
        print(f"| {name} | {before:.0f} | {after:.0f} | {after / before:.2f} |")
