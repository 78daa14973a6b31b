"""One saved notebook as the body of a page."""

import hashlib
import json
import re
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
from ..lab.parts.quiz import Cards
from ..labs.registry import LABS
from ..language import tr
from .folding import fold
from .front import drawing, early_frames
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
    aim: str  # the first of those under its title
    contents: dict[str, str]  # headings, by their id
    questions: dict[str, str]  # those that students ask, by their anchor
    labs: list[str]
    cards: int  # how many its labs have
    exercises: int  # how many the page can grade
    drawing: str  # of its first lab: a name among the pictures
    body: BeautifulSoup
    pictures: Files


def _code(source: str) -> str:
    html = highlight(source, PythonLexer(), HtmlFormatter(nowrap=True))
    return str(_PARTS.code(html.splitlines(keepends=True)))


class _Prose(IPythonRenderer):
    """Leaves the maths marked for build.py, which typesets that of all pages at once."""

    def inline_math(self, body: str) -> str:
        return f'<span data-tex="{escape(body)}"></span>'

    def block_math(self, body: str) -> str:
        return f'<span class="scrolls" data-tex="{escape(body)}"></span>'

    def block_code(self, code: str, info: str | None = None) -> str:
        if numbers := re.fullmatch(r"answer = \[?(.*?)]?\n", code):  # as the box takes them
            return f"<p>{escape(numbers[1])}</p>"
        return _code(code)


def lab_html(lab: str, link: str = "", view: str | None = None) -> str:
    model = model_of(lab, link, view=view)
    frames = (
        json.dumps(early_frames(model), ensure_ascii=False, separators=(",", ":"))
        if model.plan.at_once
        else ""
    )
    return str(_PARTS.lab(model, link, LABS[lab], frames.replace("</script", "<\\/script")))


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
        return lab_html(mark.lab, mark.link, mark.view) + _code(cell.source)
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
    return _code(cell.source) + (f'<div class="output scrolls">{html}</div>' if html else "")


def _cells(path: Path) -> str:
    prose = MarkdownWithMath(renderer=_Prose(escape=False, exclude_anchor_links=True))
    parts: list[str] = []
    for cell in cells_of(path):
        tags = cell.metadata.get("tags", ())
        if "jupyter-only" in tags or not cell.source.strip():
            continue
        html = (
            _code_cell(cell, path.name) if cell.cell_type == "code" else prose.render(cell.source)
        )
        if (exercise := EXERCISES.get(mark_of(cell).exercise)) and exercise.shapes:
            html = str(_PARTS.coding((parts.pop() if parts else "") + html))  # with its question
        parts.append(f'<div class="with-code">{html}</div>' if "with-code" in tags else html)
    return "".join(parts)


def _named(content: bytes, kind: str) -> str:
    return f"pictures/{hashlib.sha256(content).hexdigest()[:16]}.{kind}"


def _pictures(body: BeautifulSoup) -> Files:
    """Moved out to files, which a phone fetches only when it gets there."""
    files = {}
    for image in body.select('img[src^="data:image/png;base64,"]'):
        png = b64decode(str(image["src"]).partition(",")[2])
        name = _named(png, "png")
        width, height = (int.from_bytes(png[at : at + 4]) for at in (16, 20))
        files[name] = png
        image["src"], image["loading"] = name, "lazy"
        legible = (
            f"min-width:{0.7 * int(str(image.get('width', '0'))):.0f}px"  # a wider one scrolls
        )
        image["style"] = f"aspect-ratio:{width}/{height};{legible};{image.get('style', '')}"
    return files


def lesson(path: Path) -> Lesson:
    body = BeautifulSoup(_cells(path), "html.parser")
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
    fold(body)
    models = [model_of(str(lab["data-name"])) for lab in body.select(".lab")]
    parts = (part for model in models for part in model.plan.parts)
    svg = drawing(models[0] if models else model_of("naive"))
    asked = (it for it in body.select('h3 [id^="ask-"]') if it.parent)
    return Lesson(
        name=path.stem,
        title=body.h1.get_text() if body.h1 else path.stem,
        aim=body.li.get_text() if body.li else "",
        contents=contents,
        questions={
            str(it["id"]): str(it.parent and it.parent.text).removeprefix("Q. ") for it in asked
        },
        labs=[model.plan.name for model in models],
        cards=sum(len(part.cards) for part in parts if isinstance(part, Cards)),
        exercises=len(body.select("[data-exercise]")),
        drawing=_named(svg, "svg"),
        body=body,
        pictures=_pictures(body) | {_named(svg, "svg"): svg},
    )
