"""A saved notebook's cells as HTML: prose, code, outputs, labs and answer boxes."""

import re
from html import escape
from pathlib import Path
from typing import Any

from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from ..browser.page_api import model_of
from ..classroom.exercises import EXERCISES
from ..files.notebook import FOLDED, cells_of, is_formula, mark_of
from ..labs.registry import LABS
from ..language import tr, user_error
from .colouring import colour_words
from .early_frames import early_frames
from .editable import editable, with_buttons
from .handout import handout
from .templating import PARTS, in_script


def _code(source: str) -> str:
    html = highlight(source, PythonLexer(), HtmlFormatter(nowrap=True))
    return str(PARTS.code(html.splitlines(keepends=True)))


class _Prose(IPythonRenderer):
    """Leaves the maths marked for build.py, which typesets all pages in one run of Node."""

    def inline_math(self, body: str) -> str:
        return f'<span data-tex="{escape(body)}"></span>'

    def block_math(self, body: str) -> str:
        return f'<span class="scrolls" data-tex="{escape(body)}"></span>'

    def block_code(self, code: str, info: str | None = None) -> str:
        if numbers := re.fullmatch(r"answer = \[?(.*?)]?\n", code):  # a solution, as it is typed
            return f"<p>{escape(numbers[1])}</p>"
        return _code(code)


def lab_html(
    lab: str, link: str = "", view: str | None = None, *, printed: bool = False, led: str = ""
) -> str:
    model = model_of(lab, link, view=view)
    frames = in_script(early_frames(model)) if model.spec.precomputed_events else ""
    on_paper = f'<div class="handout">{handout(model.snapshot)}</div>' if printed else ""
    return str(PARTS.lab(model, link, LABS[lab], frames, led)) + on_paper


def _output(output: Any) -> str:
    data = output.get("data", {})
    if "text/html" in data:
        return str(data["text/html"])
    if "image/png" in data:
        alt = tr("Figure")
        return f'<img alt="{alt}" src="data:image/png;base64,{data["image/png"]}">'
    text = data.get("text/plain") or output.get("text") or output.get("evalue", "")
    return f"<pre>{escape(text)}</pre>"


def _led_cells(cells: list[Any]) -> str:
    """The code that a leading lab replays, as JSON: the arguments of a `Cell` for each."""
    led = []
    for cell in (cell for cell in cells if cell.cell_type == "code"):
        keys = re.findall(r'data-follows="(.*?)"', "".join(map(_output, cell.outputs[-1:])))
        needs_matplotlib = re.search(r"figures\.(?!heatmaps)", cell.source)
        is_slow = "slow" in cell.metadata.get("tags", ()) or bool(needs_matplotlib)
        led.append((cell.source, "".join(keys), is_slow, "_diagram(" in cell.source))
    return in_script(led)


def _code_cell(cell: Any, html: str, name: str, cells: list[Any]) -> str:
    mark = mark_of(cell)
    if mark.lab in LABS and mark.link is not None:
        led = _led_cells(cells) if mark.leads else ""
        return lab_html(mark.lab, mark.link, mark.view, printed=True, led=led) + _code(cell.source)
    saved = [output.get("data", {}) for output in cell.outputs]
    if mark.lab in LABS and all("text/html" in data for data in saved):  # not inside a VBox
        raise user_error(
            "{name} has no saved output for {call}. Choose Run All Cells, then save it.",
            name=name,
            call="labs." + mark.lab,
        )
    if exercise := EXERCISES.get(mark.exercise):
        return str(PARTS.answer(mark.exercise, exercise.example))
    return _code(cell.source) + (f'<div class="output scrolls">{html}</div>' if html else "")


def notebook_html(path: Path) -> str:
    prose = MarkdownWithMath(renderer=_Prose(escape=False, exclude_anchor_links=True))
    cells = cells_of(path)
    parts = [""]
    for index, cell in enumerate(cells):
        tags = cell.metadata.get("tags", ())
        mark = mark_of(cell)
        if "jupyter-only" in tags or not cell.source.strip():
            continue
        outputs = "".join(map(_output, cell.get("outputs", ())))
        if cell.cell_type != "code":
            html = colour_words(prose.render(with_buttons(cells, index)))
            if cell.metadata.get(FOLDED):
                html = html.replace("<h2", "<h2 data-folded", 1)
        elif is_formula(cell) or "editable" in tags:
            html = editable(cells, index, outputs)
        elif mark.exercise in EXERCISES and EXERCISES[mark.exercise].shapes:
            question = parts.pop()
            html = str(PARTS.coding(question + editable(cells, index, outputs)))
        else:
            html = _code_cell(cell, outputs, path.name, cells)
        classes = " ".join(tag for tag in tags if tag in ("with-code", "screen-only"))
        parts.append(f'<div class="{classes}">{html}</div>' if classes else html)
    return "".join(parts)
