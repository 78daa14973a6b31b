"""The notebooks' matplotlib figures."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch, Rectangle
from matplotlib.ticker import FuncFormatter, NullFormatter
from numpy.typing import ArrayLike

from ..draw.palette import COLOURS, shade
from ..draw.text import clipped, text_width, winners
from ..formula import Array
from ..language import N_, listed, tr, user_error
from ..maths.checked.attention import require_steps
from ..maths.checked.inputs import (
    as_bounded,
    as_labels,
    as_list,
    as_matrix,
    as_named,
    as_whole,
    shape_of,
)
from ..maths.rounding import fixed
from ..maths.steps import Steps
from .flow import Flow, attention_flow, heads_flow, model_flow
from .picture import Picture, set_symbols, style

Labels = Iterable[object]
_SHADES = ListedColormap([shade(percent / 100) for percent in range(101)])
_MOST_LABELS = 24
_TALLEST = 6  # inches: 576 px, which fits a notebook on a 768 px screen
_LABEL, _TITLE = 110, 520  # the most pixels, past which text ends in …


def _short(names: Iterable[str], pixels: int = _LABEL) -> list[str]:
    return [clipped(name, pixels) for name in names]


def _title(text: object) -> str:
    return clipped(str(text), _TITLE)


_drawable = partial(
    as_bounded,
    power=100,
    refusal=N_("{name} is too large to plot. The limit is ±1e{power}."),
)


def _finished(figure: Figure, alt: str) -> Picture:
    """The ticks are left out, since they hold the reader's words."""
    texts = [text for legend in figure.legends for text in legend.texts]
    for axes in figure.axes:
        texts += [axes.title, axes.xaxis.label, axes.yaxis.label, *axes.texts]
    for text in texts:
        set_symbols(text)
    return Picture(figure, alt)


def _legend(figure: Figure, handles: Sequence[Any], names: Iterable[str]) -> None:
    """matplotlib would leave out a name that starts with an underscore."""
    legend = figure.legend(handles, [""] * len(handles), loc="outside right center")
    for text, name in zip(legend.get_texts(), _short(names, 220), strict=True):
        text.set_text(name)


def _heat(axes: Axes, A: Array, rows: Sequence[str], columns: Sequence[str], cell: float) -> None:
    """`cell` is a column's width in inches; it decides how much text fits."""
    axes.imshow(A, cmap=_SHADES, vmin=0, vmax=1, aspect="auto")
    every = [-(-len(names) // _MOST_LABELS) for names in (rows, columns)]
    size = 11 if cell > 0.3 else 9
    axes.set_yticks(range(0, len(rows), every[0]), rows[:: every[0]], fontsize=size)
    axes.set_xticks(range(0, len(columns), every[1]))
    names = columns[:: every[1]]
    wide = [text_width(name, size) > cell * every[1] * 72 for name in names]
    # Too wide for its column, Japanese is written downwards and Latin is turned on its side.
    latin = [ord(max(name, default=" ")) < 0x3000 for name in names]
    wide = [any(wide)] * len(names) if all(latin) else wide
    stacked = [
        "\n".join(name) if over and not turns else name
        for name, over, turns in zip(names, wide, latin, strict=True)
    ]
    ticks = axes.set_xticklabels(stacked, fontsize=size, linespacing=1)
    for tick, over, turns in zip(ticks, wide, latin, strict=True):
        tick.set_rotation(90 if over and turns else 0)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    axes.set_xlabel(
        tr("Who is looked at (some labels left out)") if max(every) > 1 else tr("Who is looked at")
    )
    if cell > 0.36 and len(rows) <= _MOST_LABELS:
        for (i, j), weight in np.ndenumerate(A):
            text = fixed(float(weight), 3 if len(columns) <= 4 else 2)
            axes.text(j, i, text, ha="center", va="center")


@style()
def heatmaps(
    weights: Mapping[str, ArrayLike], rows: Labels, columns: Labels | None = None
) -> Picture:
    """Heat maps by title, on one scale from 0 to 1. `columns` default to `rows`."""
    matrices = {
        title: as_matrix(_drawable(A, title), title)
        for title, A in as_named(weights, "weights").items()
    }
    rows = as_list(rows, "rows", tr("['cat', 'fish']"))
    columns = rows if columns is None else as_list(columns, "columns", tr("['cat', 'fish']"))
    height, width = next(iter(matrices.values())).shape
    usual = 26 if width <= 4 else 52  # pixels; a longer label gets room of its own
    wider, taller = (
        max([usual, *map(text_width, _short(map(str, names)))]) / 75 - usual / 75
        for names in (rows, columns)
    )
    across = len(matrices) if width * len(matrices) <= 32 else 2
    down = -(-len(matrices) // across)
    cell = min(0.75, (7.6 / across - 0.6) / width)
    labels = 0.8 if width <= 4 else 1.1  # below the maps; each title takes 0.3 more
    stacked = min(down, 2)  # as many as are to fit on one screen
    row = min(0.55, cell, ((_TALLEST - labels) / stacked - 0.3) / height)
    size = (
        (cell * width + 0.7 + wider) * across + 1.2,
        (row * height + 0.3) * down + labels + taller,
    )
    figure = Figure(size, layout="constrained")
    alts = []
    for index, (title, A) in enumerate(matrices.items()):
        queries = _short(as_labels(rows, len(A), title))
        keys = _short(as_labels(columns, A.shape[1], title, columns=True))
        axes = figure.add_subplot(
            down,
            across,
            index + 1,
            title=clipped(title, max(200, _TITLE // across)),
            ylabel="" if index % across else tr("Who looks"),
        )
        _heat(axes, A, queries, keys, min(cell, 1.5 * row))
        if index + across < len(matrices):  # the map below names the same columns
            axes.set(xticks=[], xlabel="")
        if len(A) <= 4:
            tops = (
                tr("{name} looks most at {winners}", name=name, winners=winners(looks, keys))
                for name, looks in zip(queries, A, strict=True)
            )
            title = tr("{title} ({details})", title=title, details=listed(tops))
        alts.append(title)
    figure.colorbar(
        axes.images[0], ax=figure.axes, label=tr("Weight"), ticks=[0, 0.5, 1], aspect=14 * down
    )
    return _finished(figure, tr("A heat map of weights. {maps}", maps=tr(". ").join(alts)))


@style()
def bars(title: str, weights: Mapping[str, ArrayLike], labels: Labels) -> Picture:
    """Rows of weights as groups of bars, told apart by hatching as well as colour."""
    rows, labels = as_named(weights, "weights"), as_list(labels, "labels", tr("['cat', 'fish']"))
    figure = Figure((7.5, 3), layout="constrained")
    axes = figure.add_subplot(title=_title(title), ylabel=tr("Weight"), ylim=(0, 1.12))
    width = 0.8 / len(rows)
    alts = []
    for index, ((name, row), hatch) in enumerate(zip(rows.items(), cycle(["", "//", "..", "xx"]))):
        values = _drawable(row, name).ravel()
        names = as_labels(labels, len(values), name, columns=True)
        texts = [fixed(value, 3) for value in values.tolist()]
        x = np.arange(len(values)) + (index + 0.5) * width - 0.4
        axes.bar_label(
            axes.bar(x, values, width, hatch=hatch, edgecolor="white"),
            texts,
            fontsize=10,
        )
        alts.append(tr("{name}: {values}", name=name, values=", ".join(texts)))
    axes.set_xticks(range(len(names)), _short(names))
    _legend(figure, axes.containers, rows)
    return _finished(
        figure, tr("A bar chart: {title}. {bars}", title=title, bars=tr(". ").join(alts))
    )


@style()
def curves(
    title: str,
    x: ArrayLike,
    series: Mapping[str, ArrayLike],
    x_label: str,
    y_label: str,
    *,
    log: str = "",
) -> Picture:
    """Lines over x. A series with several rows draws each. `log` names the log axes: "xy"."""
    figure = Figure((8, 3.4), layout="constrained")
    axes = figure.add_subplot(
        title=_title(title), xlabel=_title(x_label), ylabel=clipped(str(y_label), 240)
    )
    xs, series, handles = _drawable(x, "x").ravel(), as_named(series, "series"), []
    if not isinstance(log, str) or log.strip("xy"):
        raise user_error("log is {log!r:.40}, but must be 'x', 'y' or 'xy'.", log=log)
    looks = cycle(zip(["-", "--", ":", "-."], "os^D", strict=True))
    for index, ((name, values), (dash, marker)) in enumerate(
        zip(series.items(), looks, strict=False)
    ):
        rows = np.atleast_2d(_drawable(values, name))
        if rows.shape[1:] != xs.shape:
            raise user_error(
                "{name} is {shape}, but needs as many values as x: {count}.",
                name=name,
                shape=shape_of(rows),
                count=len(xs),
            )
        if ("x" in log and xs.max() <= 0) or ("y" in log and rows.max() <= 0):
            raise user_error("{name} has no positive value to draw on a log axis.", name=name)
        thickness = 2 if len(rows) == 1 else 1.2
        lines = axes.plot(
            xs, rows.T, dash, color=f"C{index}", lw=thickness, marker=marker if len(xs) < 15 else ""
        )
        handles.append(lines[0])
    for letter, axis, set_scale in (
        ("x", axes.xaxis, axes.set_xscale),
        ("y", axes.yaxis, axes.set_yscale),
    ):
        if letter in log:
            set_scale("log")
            axis.set_major_formatter(
                FuncFormatter(lambda value, _: f"{value:,.0f}" if value >= 1 else f"{value:g}")
            )
            axis.set_minor_formatter(NullFormatter())
    if len(xs) < 15:
        axes.set_xticks(xs)
        axes.tick_params(axis="x", which="minor", length=0)
    axes.grid(alpha=0.3)
    _legend(figure, handles, series)
    return _finished(
        figure,
        tr(
            "{title}. Horizontal axis: {x_label}. Vertical axis: {y_label}. Lines: {names}.",
            title=title,
            x_label=x_label,
            y_label=y_label,
            names=listed(series),
        ),
    )


@style()
def histograms(title: str, samples: Mapping[str, ArrayLike], x_label: str) -> Picture:
    """One histogram per sample, stacked over the same bins."""
    samples = as_named(samples, "samples")
    figure = Figure((7.5, 0.9 + 1.1 * len(samples)), layout="constrained")
    arrays = {name: _drawable(values, name).ravel() for name, values in samples.items()}
    every = np.concatenate(list(arrays.values()))
    spare = 0 if np.ptp(every) > 1e-9 * abs(every).max() else abs(every).max() / 10  # all alike
    bins = np.histogram_bin_edges(every, 70, (every.min() - spare, every.max() + spare)).tolist()
    panels = figure.subplots(len(arrays), sharex=True, squeeze=False).ravel()
    for index, (axes, (name, values)) in enumerate(zip(panels, arrays.items(), strict=True)):
        axes.hist(values, bins, color=f"C{index}")
        axes.text(0.1, 0.7, _title(name), transform=axes.transAxes)
        axes.set_ylabel(tr("Count"))
    panels[0].set_title(_title(title))
    panels[-1].set_xlabel(_title(x_label))
    figure.align_ylabels()
    return _finished(
        figure,
        tr(
            "Histograms: {title}. Horizontal axis: {x_label}. From the top: {names}.",
            title=title,
            x_label=x_label,
            names=listed(samples),
        ),
    )


@style()
def _diagram(flow: Flow) -> Picture:
    width, height = flow.size
    figure = Figure(((width + 16) / 96, (height + 8) / 96))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-8, width + 8), ylim=(height + 8, 0))
    axes.set_axis_off()
    for x1, y1, x2, y2 in flow.arrows():
        axes.annotate("", (x2, y2), (x1, y1), arrowprops={"arrowstyle": "-|>", "color": "#444"})
    for node in flow.nodes.values():
        colour = COLOURS.get(node.colour, ("#222",))[0]
        for inset in (3, 6) if node.learned else (3,):
            w, h = node.width - 2 * inset, node.height - 2 * inset
            corner = (node.x - w / 2, node.y - h / 2)
            axes.add_patch(
                FancyBboxPatch(corner, w, h, boxstyle="round,pad=3", fill=node.marked, color=colour)
            )
        text, ink = "\n".join(node.lines), "white" if node.marked else "black"
        axes.text(node.x, node.y, text, ha="center", va="center", fontsize=10.5, color=ink)
    if flow.loop:
        x, y, w, h, label = flow.loop
        axes.add_patch(Rectangle((x, y), w, h, fill=False, linestyle="--", color="#444"))
        axes.text(x + w + 6, y + h / 2, label, va="center", fontsize=10.5)
    axes.text(width, height, flow.legend and tr(flow.legend), ha="right", fontsize=10)
    return _finished(figure, flow.alt)


def attention_diagram(steps: Steps) -> Picture:
    """The flow of 8.5.1, with the shapes of these steps."""
    require_steps(steps)
    return _diagram(attention_flow(steps))


def heads_diagram(n: int, d_model: int, h: int) -> Picture:
    """The flow of 8.9.2."""
    n, d_model = as_whole(n, "n", 1, 10**6), as_whole(d_model, "d_model", 1, 10**6)
    return _diagram(heads_flow(n, d_model, as_whole(h, "h", 1, d_model)))


def model_diagram(layers: int, d_model: int, words: int) -> Picture:
    """A whole GPT of these sizes, with attention marked."""
    sizes = {"layers": layers, "d_model": d_model, "words": words}
    return _diagram(model_flow(*(as_whole(size, name, 1, 10**6) for name, size in sizes.items())))
