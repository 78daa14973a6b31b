"""A lab's tables as an image, for slides."""

from collections.abc import Sequence

from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ..draw.palette import shade
from ..draw.table import Table
from ..draw.text import text_width
from .picture import Picture, style


@style()
def as_image(rows: Sequence[Sequence[Table]], kind: str) -> bytes:
    """The tables as they are laid out in the lab, as "png" or "svg"."""
    figure = Figure()
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    top = right = 10.0
    for row in rows:
        left = 10.0
        for table in row:
            labels, headings = table.short_labels(160)
            first = max(text_width(name, 15) for name in labels) + 8
            cells = [*headings, *(text for line in table.texts for text in line)]
            each = max(46, *(text_width(text, 15) + 10 for text in cells))
            axes.text(left, top + 12, table.title, va="center", fontsize=12)
            for j, name in enumerate(headings):
                axes.text(left + first + (j + 0.5) * each, top + 38, name, ha="center", va="center")
            for i, texts in enumerate(table.texts):
                y = top + 50 + 26 * i
                axes.text(left, y + 13, labels[i], va="center")
                for j, text in enumerate(texts):
                    x = left + first + j * each
                    fill, ink = shade(table.values[i, j]) if table.heat else ("white", "black")
                    axes.add_patch(Rectangle((x, y), each, 26, facecolor=fill, edgecolor="#bbb"))
                    axes.text(x + each / 2, y + 13, text, ha="center", va="center", color=ink)
            left += max(first + each * len(table.headings), text_width(table.title, 16)) + 28
        right = max(right, left)
        top += 66 + 26 * max(len(table.values) for table in row)
    axes.set(xlim=(0, right), ylim=(top, 0))
    figure.set_size_inches(right / 96, top / 96)
    return Picture(figure, "").to_bytes(kind)
