"""Assemble the site: pages, assets, downloads and licences."""

import hashlib
import json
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
from .folder import earlier_site, write_site
from .lesson import lesson
from .offline import ICON_SIZES, icon, manifest, service_worker
from .packages import CHARDET, KATEX, NUMPY, PYODIDE, SEGNO, Files, files_of
from .runtime import files_in, runtime, with_node, zipped
from .templating import TEMPLATES


def _typeset(pages: list[BeautifulSoup], katex: Files) -> None:
    places = [place for page in pages for place in page.select("[data-tex]")]
    formulas = [[place.attrs.pop("data-tex"), place.has_attr("class")] for place in places]
    given = {"katex.mjs": katex["dist/katex.mjs"], "formulas.json": json.dumps(formulas).encode()}
    typeset = json.loads(with_node("typeset.mjs", given, tr("数式を組めません。")))
    for place, html in zip(places, typeset, strict=True):
        place.append(BeautifulSoup(html, "html.parser"))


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
        "board.js": source("board.js").encode(),
        "board.css": board_css().encode(),
    }
    return {
        f"{group}-{digest}/{name}": content
        for group, files in groups.items()
        for digest in [hashlib.sha256(b"".join(files.values())).hexdigest()[:12]]
        for name, content in files.items()
    }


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
    }


def _downloads() -> Files:
    """A notebook needs `helpers`, so there is also all that run.py needs."""
    paths = (
        HOME / "notebooks" / folder / it.name for folder in FOLDERS.values() for it in notebooks()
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


def _around(page: str, assets: Files) -> dict[str, Any]:
    """The ways from a page of the current edition: to that one's folder, the site's, and the files."""
    home, folder = "../" * page.count("/"), FOLDERS[spoken()]
    root = home + ("../" if folder else "")
    folders = {name.partition("-")[0]: root + name.partition("/")[0] for name in assets}
    large = {
        name.partition("/")[2]: [root + name, len(content)]
        for name, content in assets.items()
        if name.endswith((".bin", ".zip", ".npz"))
    }
    others = [
        (code, name, root + FOLDERS[code]) for code, name in LANGUAGES.items() if code != spoken()
    ]
    return {
        **{"page": page, "language": spoken(), "others": others},
        **{"home": home, "root": root, "folder": folder},
        **{"assets": folders["assets"], "fonts": folders["katex"], "files": json.dumps(large)},
    }


def _edition(assets: Files, katex: Files) -> Files:
    """The pages and pictures of the current language."""
    lessons, folder = [lesson(path) for path in notebooks()], FOLDERS[spoken()]
    packages = {
        "pyodide": PYODIDE,
        "numpy": NUMPY,
        "segno": SEGNO,
        "chardet": CHARDET,
        "katex": KATEX,
    }

    def page(template: str, name: str, **values: object) -> tuple[str, BeautifulSoup]:
        html = TEMPLATES.get_template(template).render(
            _around(name, assets), lessons=lessons, **values
        )
        return name, BeautifulSoup(html, "html.parser")

    pages = dict(
        [
            *(
                page("lesson.html", f"{it.name}.html", lesson=it, at=at)
                for at, it in enumerate(lessons)
            ),
            *(
                page(
                    "embed.html",
                    f"embed/{name}.html",
                    lab=lab_html(name),
                    title=tr(it.title),
                    section=it.page,
                )
                for name, it in LABS.items()
                if it.page
            ),
            *(page(name, name) for name in ("homework.html", "marking.html")),
            page("index.html", "index.html", lab=lab_html("tour")),
            page("licences.html", "licences.html", **packages),
        ]
    )
    _typeset(list(pages.values()), katex)
    files = {name: html.encode() for name, html in pages.items()}
    files |= {name: png for it in lessons for name, png in it.pictures.items()}
    files["manifest.json"] = manifest(_around("", assets)["assets"])
    return {folder + name: content for name, content in files.items()}


def build(folder: Path, *, with_gpt: bool = False) -> None:
    earlier_site(folder)  # refuses before the work, not after it
    katex = files_of(KATEX)
    assets = _assets(katex, with_gpt)
    files = dict(assets)
    for code in LANGUAGES:
        with speaking(code):
            files |= _edition(assets, katex)
    worker = service_worker(files)
    files |= {f"licences/{name}": text for name, text in _licences(katex).items()}
    write_site(folder, files | _downloads() | {"offline.js": worker})
