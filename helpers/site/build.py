"""Assemble the site: pages, assets, downloads and licences."""

import hashlib
import json
import re
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup

from ..files.shipped import HOME, PACKAGE, notebooks
from ..labkit.sources import board_css, source
from ..labs.registry import LABS
from ..language import FOLDERS, LANGUAGES, speaking, spoken, tr
from ..realmodel.gpt.packed import packed
from ..realmodel.gpt.weights import OnDisk
from ..realmodel.source import GPT, TOKENIZER
from .cells import lab_html
from .colouring import colour_symbols
from .folder import earlier_site, write_site
from .lesson import closing_text, lesson
from .offline import ICON_SIZES, icon, manifest, service_worker
from .packages import CHARDET, KATEX, NUMPY, PYODIDE, SEGNO, XLSXWRITER, Files, files_of
from .runtime import files_in, runtime, with_node, zipped
from .templating import TEMPLATES


def _typeset(pages: list[BeautifulSoup], katex: Files) -> None:
    places = [place for page in pages for place in page.select("[data-tex]")]
    formulas = [[place.attrs.pop("data-tex"), place.has_attr("class")] for place in places]
    given = {"katex.mjs": katex["dist/katex.mjs"], "formulas.json": json.dumps(formulas).encode()}
    typeset = json.loads(with_node("typeset.mjs", given, tr("The formulas cannot be typeset.")))
    for place, html in zip(places, typeset, strict=True):
        place.append(BeautifulSoup(html, "html.parser"))
        colour_symbols(place)


def _without_comments(script: str) -> str:
    """The tour's first screen waits for this script, so its comment lines are left out."""
    return re.sub(r"(?m)^ *//.*\n", "", script)


def _assets(katex: Files, with_gpt: bool) -> Files:
    """Each group's folder is named after its contents, so that no browser mixes cached files of two
    builds, and none fetches Python again for a change to this package."""
    fonts = (name for name in katex if name.startswith("dist/") and name.endswith(".woff2"))
    groups = runtime()
    if with_gpt:
        groups["gpt"] = packed(OnDisk(None).weights(), GPT.fetch(TOKENIZER))
    groups["katex"] = {name.removeprefix("dist/"): katex[name] for name in fonts}
    groups["katex"]["katex.css"] = katex["dist/katex.min.css"]
    groups["assets"] |= {
        **files_in(PACKAGE / "browser" / "static"),
        **{f"icon-{size}.png": icon(size) for size in ICON_SIZES},
        "board.js": _without_comments(source("board.js")).encode(),
        "following.js": (PACKAGE / "labkit" / "following.js").read_bytes(),
        "board.css": board_css().encode(),
    }
    assets: Files = {}
    for group, files in groups.items():
        digest = hashlib.sha256(b"".join(files.values())).hexdigest()[:12]
        assets |= {f"{group}-{digest}/{name}": content for name, content in files.items()}
    return assets


def _licences(katex: Files) -> Files:
    def of_wheel(files: Files) -> bytes:
        names = (name for name in sorted(files) if ".dist-info/licenses/" in name)
        return b"\n\n".join(f"{name}\n\n".encode() + files[name] for name in names)

    return {
        **files_in(PACKAGE / "site" / "licences"),
        "attention-companion.txt": (HOME / "LICENSE").read_bytes(),
        "chardet.txt": of_wheel(files_of(CHARDET)),
        "katex.txt": katex["LICENSE"],
        "numpy.txt": of_wheel(files_of(NUMPY)),
        "segno.txt": of_wheel(files_of(SEGNO)),
        "xlsxwriter.txt": of_wheel(files_of(XLSXWRITER)),
    }


def _downloads() -> Files:
    """The notebooks, and a zip of everything that run.py needs, since a notebook needs `helpers`."""
    paths = (
        HOME / "notebooks" / folder / path.name
        for folder in FOLDERS.values()
        for path in notebooks()
    )
    books = {path.relative_to(HOME).as_posix(): path.read_bytes() for path in paths}
    beside = ("run.py", "requirements.txt", "LICENSE")
    kit = books | {name: (HOME / name).read_bytes() for name in beside}
    kit |= {f"helpers/{name}": code for name, code in files_in(PACKAGE).items() if name not in kit}
    return {
        **books,
        "attention-companion.zip": zipped(
            {f"attention-companion/{name}": content for name, content in kit.items()}
        ),
    }


def _page_links(page: str, assets: Files) -> dict[str, Any]:
    """What a page's template needs for its relative links: to its edition, the site and the files."""
    home = "../" * page.count("/")
    folder = FOLDERS[spoken()]
    root = home + ("../" if folder else "")
    folders = {name.partition("-")[0]: root + name.partition("/")[0] for name in assets}
    large = {
        name.partition("/")[2]: [root + name, len(content)]
        for name, content in assets.items()
        if name.endswith((".bin", ".zip", ".npz"))
        and not (page == "index.html" and name.startswith("gpt-"))  # the front page must stay small
    }
    others = [
        (code, name, root + FOLDERS[code]) for code, name in LANGUAGES.items() if code != spoken()
    ]
    return {
        "page": page,
        "language": spoken(),
        "others": others,
        "home": home,
        "root": root,
        "folder": folder,
        "assets": folders["assets"],
        "fonts": folders["katex"],
        "files": json.dumps(large),
    }


def _edition(assets: Files, katex: Files) -> Files:
    """The pages and pictures of the current language."""
    tour, *sections = notebooks()
    lessons = [lesson(path) for path in sections]
    pages = {}

    def add_page(template: str, name: str, **values: object) -> None:
        links = _page_links(name, assets)
        html = TEMPLATES.get_template(template).render(links, lessons=lessons, **values)
        pages[name] = BeautifulSoup(html, "html.parser")

    for index, section in enumerate(lessons):
        add_page("lesson.html", f"{section.name}.html", lesson=section, index=index)
    for name, entry in LABS.items():
        lab, title = lab_html(name), tr(entry.title)
        add_page("embed.html", f"embed/{name}.html", lab=lab, title=title, section=entry.page)
    add_page("homework.html", "homework.html")
    add_page("marking.html", "marking.html")
    add_page("index.html", "index.html", lab=lab_html("tour"), text=closing_text(tour))
    packages = (PYODIDE, NUMPY, SEGNO, CHARDET, XLSXWRITER, KATEX)
    add_page("licences.html", "licences.html", **{package.name: package for package in packages})
    _typeset(list(pages.values()), katex)
    files = {name: html.encode() for name, html in pages.items()}
    files |= {name: png for section in lessons for name, png in section.pictures.items()}
    files["manifest.json"] = manifest(_page_links("", assets)["assets"])
    return {FOLDERS[spoken()] + name: content for name, content in files.items()}


def build(folder: Path, *, with_gpt: bool = False) -> None:
    earlier_site(folder)  # so that a wrong folder is refused before the slow work
    katex = files_of(KATEX)
    assets = _assets(katex, with_gpt)
    files = dict(assets)
    for code in LANGUAGES:
        with speaking(code):
            files |= _edition(assets, katex)
    worker = service_worker(files)
    files |= {f"licences/{name}": text for name, text in _licences(katex).items()}
    write_site(folder, files | _downloads() | {"offline.js": worker})
