"""One saved notebook as the body of a page."""

import hashlib
from base64 import b64decode
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup
from jinja2 import Environment, PackageLoader, StrictUndefined
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from ..classroom.exercises import EXERCISES
from ..files.notebook import cells_of, mark_of
from ..labs.registry import LABS
from ..language import tr
from .inside import model_of
from .packages import Files

TEMPLATES = Environment(
    loader=PackageLoader("helpers.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
)
TEMPLATES.globals["tr"] = tr
_PARTS: Any = TEMPLATES.get_template("parts.html").module


@dataclass(frozen=True)
class Lesson:
    name: str  # of the notebook and of its page
    title: str
    aim: str  # the first of those under its title, as HTML
    contents: dict[str, str]  # headings, by their id
    body: BeautifulSoup
    pictures: Files


def _code(source: str, *, folded: bool = False) -> str:
    html = highlight(source, PythonLexer(), HtmlFormatter(nowrap=True))
    return str(_PARTS.code(html.splitlines(keepends=True), folded))


class _Prose(IPythonRenderer):
    """Leaves the maths marked for build.py, which typesets that of all pages at once."""

    def inline_math(self, body: str) -> str:
        return f'<span data-tex="{escape(body)}"></span>'

    def block_math(self, body: str) -> str:
        return f'<span class="scrolls" data-tex="{escape(body)}"></span>'

    def block_code(self, code: str, info: str | None = None) -> str:
        return _code(code)


def lab_html(lab: str, link: str = "", view: str | None = None) -> str:
    return str(_PARTS.lab(model_of(lab, link, view=view), link, LABS[lab]))


def _output(output: Any) -> str:
    data = output.get("data", {})
    if "text/html" in data:
        return str(data["text/html"])
    if "image/png" in data:
        alt = tr("図")
        return f'<img alt="{alt}" src="data:image/png;base64,{data["image/png"]}">'
    text = data.get("text/plain") or output.get("text") or output.get("evalue", "")
    return f"<pre>{escape(text)}</pre>"


def _code_cell(cell: Any, name: str) -> str:
    mark = mark_of(cell)
    if mark.lab in LABS and mark.link is not None:
        return lab_html(mark.lab, mark.link, mark.view) + _code(cell.source, folded=True)
    saved = [output.get("data", {}) for output in cell.outputs]
    if mark.lab in LABS and all("text/html" in data for data in saved):  # not inside a VBox
        raise ValueError(
            tr(
                "{name} に、{call} の出力が保存されていません。Run All Cells のあと、保存してください。",
                name=name,
                call="labs." + mark.lab,
            )
        )
    if exercise := EXERCISES.get(mark.exercise):
        if exercise.shapes:
            return _code(cell.source) + str(_PARTS.to_jupyter())
        return str(_PARTS.answer(mark.exercise, exercise.example))
    html = "".join(map(_output, cell.outputs))
    code = _code(cell.source, folded=not html and cell.source.startswith("import "))
    return code + (f'<div class="output scrolls">{html}</div>' if html else "")


def _pictures(body: BeautifulSoup) -> Files:
    """Moved out to files, which a phone fetches only when it gets there."""
    files = {}
    for image in body.select('img[src^="data:image/png;base64,"]'):
        png = b64decode(str(image["src"]).partition(",")[2])
        name = f"pictures/{hashlib.sha256(png).hexdigest()[:16]}.png"
        width, height = (int.from_bytes(png[at : at + 4]) for at in (16, 20))
        files[name] = png
        image["src"], image["loading"] = name, "lazy"
        legible = (
            f"min-width:{0.7 * int(str(image.get('width', '0'))):.0f}px"  # a wider one scrolls
        )
        image["style"] = f"aspect-ratio:{width}/{height};{legible};{image.get('style', '')}"
    return files


def lesson(path: Path) -> Lesson:
    cells = cells_of(path)
    prose = MarkdownWithMath(renderer=_Prose(escape=False, exclude_anchor_links=True))
    parts = (
        _code_cell(cell, path.name) if cell.cell_type == "code" else prose.render(cell.source)
        for cell in cells
        if cell.source.strip()
    )
    body = BeautifulSoup("".join(parts), "html.parser")
    for part in body.select(".jupyter-only"):
        part.decompose()
    for part in body.select("p:empty"):
        part.decompose()
    for part in body.select("details[style]"):  # its margins are for JupyterLab
        del part["style"]
    for note in body.select("[data-interact] > div > div:first-child"):
        note.replace_with(BeautifulSoup(_PARTS.to_lab(), "html.parser"))
    for link in body.select('a[href*=".ipynb"]:not([href*="//"])'):
        link["href"] = str(link["href"]).replace(".ipynb", ".html")
    for at, lab in enumerate(body.select(".lab"), 1):
        lab["id"] = f"lab-{at}"
    contents = {}
    for at, heading in enumerate(body.select("h2"), 1):
        heading["id"] = f"part-{at}"
        contents[f"part-{at}"] = heading.get_text()
    title = body.h1.get_text() if body.h1 else path.stem
    aim = body.li.decode_contents() if body.li else ""
    return Lesson(path.stem, title, aim, contents, body, _pictures(body))
