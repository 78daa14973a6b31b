"""Each notebook's Run All time and peak kernel memory, beside a notebook that only imports."""

import time

import nbformat
from nbclient import NotebookClient

from tools.refresh import NOTEBOOKS

# Linux only. ru_maxrss would not do: a child inherits its parent's peak.
PEAK = "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"


def measure(sources: list[str]) -> tuple[list[float], float]:
    """Seconds from the first cell to the end of each, on a started kernel, and the peak in MB."""
    notebook = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_code_cell(text) for text in [*sources, PEAK]]
    )
    client, ends = NotebookClient(notebook, resources={"metadata": {"path": NOTEBOOKS}}), []
    with client.setup_kernel():
        start = time.perf_counter()
        for at, cell in enumerate(notebook.cells):
            client.execute_cell(cell, at)
            ends.append(time.perf_counter() - start)
    return ends[:-1], int(notebook.cells[-1].outputs[0].text) / 1000


def main() -> None:
    (floor,), memory = measure(["from helpers import figures, labs"])
    print(f"{'':28} to summary s  whole s  × imports  peak MB")
    print(f"{'imports only':28} {floor:12.1f} {floor:8.1f} {1:10.1f} {memory:8.0f}")
    (ready,), memory = measure(["from helpers import labs\nlabs.next_word()"])
    print(f"{'labs.next_word() alone':28} {'':12} {ready:8.1f} {ready / floor:10.1f} {memory:8.0f}")
    for path in sorted(NOTEBOOKS.glob("*.ipynb")):
        cells = nbformat.read(path, 4).cells
        summary = next(at for at, cell in enumerate(cells) if "## まとめ" in cell.source)
        main_part = sum(cell.cell_type == "code" for cell in cells[:summary])
        ends, memory = measure([cell.source for cell in cells if cell.cell_type == "code"])
        print(
            f"{path.stem:28} {ends[main_part - 1]:12.1f} {ends[-1]:8.1f} {ends[-1] / floor:10.1f} {memory:8.0f}"
        )


if __name__ == "__main__":
    main()
