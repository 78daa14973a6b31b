"""Lets `import helpers` in the English notebooks find the package, as the file above them does."""

from pathlib import Path
from runpy import run_path

run_path(str(Path(__file__).resolve().parent.parent / "helpers.py"))
