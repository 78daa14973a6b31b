"""One lab to a page, for a projector. Voilà runs the notebook down to that lab, and shows no more."""

import re
import threading
import webbrowser
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.utils import url_path_join
from tornado.ioloop import PeriodicCallback
from tornado.web import HTTPError, authenticated
from voila.app import Voila

from ..files.notebook import cells_of, mark_of
from ..files.shipped import notebooks, section_of
from ..language import spoken, tr
from . import launch


@dataclass(frozen=True)
class _Stop:
    """A cell that makes a lab."""

    notebook: str
    section: str
    number: int  # among that notebook's labs. The tour, which comes before its section, is 0.
    cell: int
    title: str

    @property
    def address(self) -> str:
        return f"{self.notebook}?lab={self.number}"


def _stops_in(path: Path) -> Iterator[_Stop]:
    """The first lab is named after the section, and a later one after the heading above it."""
    cells = cells_of(path)
    headings, number = [], 0
    for at, cell in enumerate(cells):
        if cell.cell_type == "markdown":
            headings += re.findall(r"^#+ [\d.\s]*(.+)", cell.source, re.M)
        elif lab := mark_of(cell).lab:
            section = "8.1" if lab == "tour" else section_of(path)
            number += lab != "tour"
            heading = headings[0 if number == 1 else -1] if headings else ""
            title = tr("{section}　{heading}", section=section, heading=heading)
            yield _Stop(path.name, section, 0 if lab == "tour" else number, at, title)


def _stops(folder: Path) -> list[_Stop]:
    paths = (folder / path.name for path in notebooks())
    return [stop for path in paths if path.is_file() for stop in _stops_in(path)]


def _down_to_the_lab(request: Any, notebook: Any, cwd: str) -> Any:
    stops = _stops(Path(request.contents_manager.root_dir))
    address = f"{request.path_args[0]}?lab={request.get_argument('lab', '1')}"
    at = next((at for at, stop in enumerate(stops) if stop.address == address), None)
    if at is None:
        raise HTTPError(404)
    cells = notebook.cells[: stops[at].cell + 1]
    notebook.cells = [cell for cell in cells if cell.cell_type == "code"]
    notebook.cells[-1].metadata.shown = True
    labs = [{"title": stop.title, "address": stop.address} for stop in stops]
    words = {"menu": tr("ほかのラボ"), "previous": tr("← 前のラボ"), "next": tr("次のラボ →")}
    hall = {"labs": labs, "at": at, "language": spoken(), "words": words}
    notebook.metadata.update(title=stops[at].title, hall=hall)
    return notebook


class _Entrance(JupyterHandler):
    @authenticated
    def get(self) -> None:
        """Trades the token for a cookie, so that it does not show on the projector."""
        _ = self.xsrf_token  # sets the cookie without which a page that is left keeps its kernel
        self.redirect(url_path_join(self.base_url, "voila/render", Hall.first))


class Hall(Voila):
    first = ""  # the lab that the bare address leads to

    def init_settings(self) -> Any:
        self.voila_configuration.prelaunch_hook = _down_to_the_lab
        self.voila_configuration.preheat_kernel = False  # Voilà refuses it beside a hook
        return super().init_settings()

    def init_handlers(self) -> Any:
        return [(self.server_url, _Entrance), *super().init_handlers()]

    def listen(self) -> None:
        PeriodicCallback(lambda: None, 500).start()  # on Windows, an idle loop misses Ctrl+C
        super().listen()

    def launch_browser(self) -> None:
        """Voilà's own leaves out the token."""
        address = f"{self.connection_url}?token={self.identity_provider.token}"
        try:
            browser = webbrowser.get(self.browser or None)
        except webbrowser.Error:
            return  # the address has been printed
        threading.Thread(target=browser.open, args=[address], daemon=True).start()


def present(section: str, folder: Path | None, options: Sequence[str]) -> None:
    by_section = {"8.1": notebooks()[0]} | {section_of(path): path for path in notebooks()}
    if section not in by_section:
        raise ValueError(
            tr(
                "節 {section} のノートブックはありません。あるのは {names} です。",
                section=section,
                names=", ".join(by_section),
            )
        )
    path = by_section[section] if folder is None else folder / by_section[section].name
    if not path.is_file():
        raise ValueError(
            tr("{path} がありません。init でコピーしたフォルダを指定してください。", path=path)
        )
    if not (stops := [stop for stop in _stops(path.parent) if stop.section == section]):
        call = "labs.tour()" if section == "8.1" else "labs.worked()"
        raise ValueError(
            tr("{path} に、ラボを作るセル（{call} など）がありません。", path=path, call=call)
        )
    launch.require_edition(path.parent)
    Hall.first = stops[0].address
    defaults = ["--Voila.ip=127.0.0.1", "--token", "--template=hall", "--show_tracebacks=True"]
    launch.run(Hall, defaults, [f"--Voila.root_dir={path.resolve().parent}", *options])
