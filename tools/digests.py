"""Record which code may run when a notebook is opened: `python -m tools.digests`."""

from helpers.files.notebook import cells_of
from helpers.files.shipped import notebooks
from helpers.jupyter.unasked import DIGESTS, digests
from helpers.language import LANGUAGES, speaking


def current() -> str:
    """A line for each code cell of both editions. Like the plugin, it passes over blank cells."""
    lines = []
    for language in LANGUAGES:
        with speaking(language):
            for path in notebooks():
                code = [cell.source for cell in cells_of(path) if cell.cell_type == "code"]
                lines += [f"{digest}\n" for digest in digests(filter(str.strip, code))]
    return "".join(lines)


def record() -> None:
    DIGESTS.write_bytes(current().encode())


if __name__ == "__main__":
    record()
