"""Run the notebooks and save their outputs: `python -m tools.refresh [NOTEBOOK ...]`.

With nothing changed, every file comes out byte for byte the same.
"""

import hashlib
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from helpers.files.notebook import FOLDED
from helpers.files.shipped import notebooks
from helpers.language import FOLDERS
from tools import digests

NOTEBOOKS = Path(__file__).resolve().parent.parent / "notebooks"
PATHS = [NOTEBOOKS / folder / path.name for folder in FOLDERS.values() for path in notebooks()]
WIDGET = "application/vnd.jupyter.widget-view+json"
TIMED = "nbval-ignore-output"
KEPT = ("tags", "jupyter", FOLDED)  # of a cell's metadata. The second folds its code to one line.
METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "file_extension": ".py", "pygments_lexer": "ipython3"},
}


def refreshed(path: Path) -> str:
    """The notebook after a run, without widget references or anything of this machine."""
    notebook = nbformat.read(path, as_version=4)
    before = [list(cell.get("outputs", ())) for cell in notebook.cells]
    NotebookClient(
        notebook, resources={"metadata": {"path": path.parent}}, coalesce_streams=True
    ).execute()
    notebook.metadata = nbformat.from_dict(METADATA)
    code = hashlib.sha256()
    for cell, old_outputs in zip(notebook.cells, before, strict=True):
        if cell.cell_type != "code":
            continue
        code.update(cell.source.encode())
        for output in cell.outputs:
            output.get("data", {}).pop(WIDGET, None)
        timed_for = cell.metadata.get("timed_for")
        kept = {name: value for name, value in cell.metadata.items() if name in KEPT and value}
        cell.metadata = nbformat.from_dict(kept)
        if TIMED in kept.get(
            "tags", ()
        ):  # wall-clock times are kept until the code above them changes
            cell.metadata.timed_for = code.hexdigest()[:12]
            if timed_for == cell.metadata.timed_for and old_outputs:
                cell.outputs = old_outputs
    return f"{nbformat.writes(notebook)}\n"


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:] or PATHS):
        text = refreshed(path).encode()
        print(path, "unchanged" if text == path.read_bytes() else "updated")
        path.write_bytes(text)
    digests.record()
