"""Assemble the site: pages, assets, downloads and licences."""

import hashlib
import json
from pathlib import Path

from bs4 import BeautifulSoup

from ..cli.launch import notebooks
from .folder import earlier_site, write_site
from .lesson import TEMPLATES, lab_html, lesson
from .packages import CHARDET, KATEX, NUMPY, PYODIDE, SEGNO, Files, files_of
from .runtime import PACKAGE, files_in, runtime, with_node, zipped


def _typeset(pages: list[BeautifulSoup], katex: Files) -> None:
    places = [place for page in pages for place in page.select("[data-tex]")]
    formulas = [[place.attrs.pop("data-tex"), place.has_attr("class")] for place in places]
    given = {"katex.mjs": katex["dist/katex.mjs"], "formulas.json": json.dumps(formulas).encode()}
    typeset = json.loads(with_node("typeset.mjs", given, "数式を組めません。"))
    for place, html in zip(places, typeset, strict=True):
        place.append(BeautifulSoup(html, "html.parser"))


def _assets(katex: Files) -> Files:
    fonts = (name for name in katex if name.startswith("dist/") and name.endswith(".woff2"))
    return {
        **files_in(PACKAGE / "web" / "static"),
        **{name: (PACKAGE / "lab" / name).read_bytes() for name in ("board.js", "board.css")},
        **{name.removeprefix("dist/"): katex[name] for name in fonts},
        "katex.css": katex["dist/katex.min.css"],
        **runtime(),
    }


def _licences(katex: Files, home: Path) -> Files:
    def of_wheel(files: Files) -> bytes:
        names = (name for name in sorted(files) if ".dist-info/licenses/" in name)
        return b"\n\n".join(f"{name}\n\n".encode() + files[name] for name in names)

    return {
        **files_in(PACKAGE / "web" / "licences"),
        "attention-companion.txt": (home / "LICENSE").read_bytes(),
        "chardet.txt": of_wheel(files_of(CHARDET)),
        "katex.txt": katex["LICENSE"],
        "numpy.txt": of_wheel(files_of(NUMPY)),
        "segno.txt": of_wheel(files_of(SEGNO)),
    }


def _downloads(home: Path) -> Files:
    """A notebook needs `helpers`, so there is also all that run.py needs."""
    books = {f"notebooks/{path.name}": path.read_bytes() for path in notebooks()}
    beside = ("run.py", "requirements.txt", "LICENSE")
    kit = books | {name: (home / name).read_bytes() for name in beside}
    kit |= {f"helpers/{name}": code for name, code in files_in(PACKAGE).items() if name not in kit}
    return {
        **books,
        "attention-companion.zip": zipped(
            {f"attention-companion/{name}": content for name, content in kit.items()}
        ),
    }


def build(folder: Path) -> None:
    earlier_site(folder)  # refuses before the work, not after it
    home, katex = notebooks()[0].parent.parent, files_of(KATEX)
    assets, lessons = _assets(katex), [lesson(path) for path in notebooks()]
    # Named after its contents, so that no browser mixes cached files of two builds.
    under = f"assets-{hashlib.sha256(b''.join(assets.values())).hexdigest()[:12]}"
    sizes = json.dumps(
        {
            name: len(content)
            for name, content in assets.items()
            if name.endswith((".bin", ".zip", ".npz"))
        }
    )

    def page(template: str, **values: object) -> BeautifulSoup:
        html = TEMPLATES.get_template(template).render(
            assets=under, sizes=sizes, lessons=lessons, **values
        )
        return BeautifulSoup(html, "html.parser")

    pages = {
        f"{it.name}.html": page("lesson.html", lesson=it, at=at) for at, it in enumerate(lessons)
    }
    pages["index.html"] = page("index.html", lab=lab_html("worked"))
    pages["licences.html"] = page(
        "licences.html", pyodide=PYODIDE, numpy=NUMPY, segno=SEGNO, chardet=CHARDET, katex=KATEX
    )
    _typeset(list(pages.values()), katex)
    write_site(
        folder,
        {
            **{name: html.encode() for name, html in pages.items()},
            **{name: png for it in lessons for name, png in it.pictures.items()},
            **{f"{under}/{name}": content for name, content in assets.items()},
            **{f"licences/{name}": text for name, text in _licences(katex, home).items()},
            **_downloads(home),
        },
    )
