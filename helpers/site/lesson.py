"""One saved notebook as the body of a page."""

import hashlib
import io
from base64 import b64decode
from dataclasses import dataclass
from pathlib import Path

from bs4 import BeautifulSoup
from PIL import Image

from ..browser.page_api import model_of
from ..files.shipped import notebooks
from ..labkit.parts.quiz import cards_of
from ..labs.registry import FRONT
from .cells import notebook_html
from .emblems import EMBLEMS, emblem
from .folding import fold
from .packages import Files


@dataclass(frozen=True)
class Lesson:
    name: str  # of the notebook and of its page
    title: str
    aim: str  # the question under its title
    contents: dict[str, str]  # headings, by their id
    questions: dict[str, str]  # those that students ask, by their anchor
    labs: list[str]
    cards: list[str]  # those that are not folded away, by their names in the device's record
    exercises: list[str]  # likewise
    drawing: str  # the file name of its first lab's emblem
    body: BeautifulSoup
    pictures: Files


def _picture_name(content: bytes, kind: str) -> str:
    return f"pictures/{hashlib.sha256(content).hexdigest()[:16]}.{kind}"


def _pictures(body: BeautifulSoup) -> Files:
    """Move the inline PNGs out to files, so that the page shows sooner."""
    files = {}
    for image in body.select('img[src^="data:image/png;base64,"]'):
        png = b64decode(str(image["src"]).partition(",")[2])
        width, height = Image.open(io.BytesIO(png)).size
        name = _picture_name(png, "png")
        files[name] = png
        image["src"], image["loading"] = name, "lazy"
        # Below 70% of its width a figure cannot be read, so it scrolls instead of shrinking.
        legible = f"min-width:{0.7 * int(str(image.get('width', '0'))):.0f}px"
        image["style"] = f"aspect-ratio:{width}/{height};{legible};{image.get('style', '')}"
    return files


def lesson(path: Path) -> Lesson:
    body = BeautifulSoup(notebook_html(path), "html.parser")
    for link in body.select('a[href*=".ipynb"]:not([href*="//"])'):
        page = str(link["href"]).replace(notebooks()[0].stem, FRONT)
        link["href"] = page.replace(".ipynb", ".html")
    for number, lab in enumerate(body.select(".lab"), 1):
        lab["id"] = f"lab-{number}"
    for link in body.select('a[href^="#lab-8"]'):  # a notebook can only anchor the text above a lab
        link["href"] = "#lab-1"
    contents = {}
    for number, heading in enumerate(body.select("h2"), 1):
        heading["id"] = f"part-{number}"
        contents[f"part-{number}"] = heading.get_text()
    fold(body)
    models = list(
        map(model_of, dict.fromkeys(str(lab["data-name"]) for lab in body.select(".lab")))
    )
    in_sight = {lab["data-name"] for lab in body.select(".lab:not(.fold *)")}
    cards = [
        f"card:{model.spec.name}:{number}"
        for model in models
        if model.spec.name in in_sight and (part := cards_of(model.spec))
        for number in range(len(part.cards))
    ]
    exercises = body.select('[data-exercise]:not([data-exercise=""])')
    drawn = (model for model in models[:1] if model.spec.name in EMBLEMS)
    emblems = (emblem(model.spec.name, model.snapshot.sheet.tables) for model in drawn)
    drawings = {_picture_name(svg, "svg"): svg for svg in emblems}
    questions = {
        str(anchor["id"]): heading.text.removeprefix("Q. ")
        for heading in body.select("h3")
        for anchor in heading.select('[id^="ask-"]')
    }
    return Lesson(
        name=path.stem,
        title=body.h1.get_text() if body.h1 else path.stem,
        aim=body.strong.get_text() if body.strong else "",
        contents=contents,
        questions=questions,
        labs=[model.spec.name for model in models],
        cards=cards,
        exercises=[f"exercise:{part['data-exercise']}" for part in exercises],
        drawing="".join(drawings),
        body=body,
        pictures=_pictures(body) | drawings,
    )


def closing_text(tour: Path) -> str:
    """The prose under the lab of the tour's notebook, which the front page has under its tour."""
    body = BeautifulSoup(notebook_html(tour), "html.parser")
    return "".join(map(str, body.select(".lab ~ :not(.code, .handout)")))
