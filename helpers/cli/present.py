"""One lab to a page, for a projector. Voilà runs the notebook down to that lab, and shows no more."""

import re
import threading
import webbrowser
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jupyter_core import paths
from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.utils import url_path_join
from tornado.ioloop import PeriodicCallback
from tornado.web import HTTPError, authenticated
from voila.app import Voila

from ..files.notebook import cells_of, mark_of
from ..files.shipped import PACKAGE, notebooks, section_of
from ..language import spoken, tr, user_error
from . import launch


@dataclass(frozen=True)
class _LabCell:
    """A cell that makes a lab."""

    notebook: str
    number: int  # among that notebook's labs
    cell: int
    title: str

    @property
    def address(self) -> str:
        return f"{self.notebook}?lab={self.number}"


def _labs_in_notebook(path: Path) -> Iterator[_LabCell]:
    """The first lab is named after the section, and a later one after the heading above it."""
    headings = []
    number = 0
    for index, cell in enumerate(cells_of(path)):
        if cell.cell_type == "markdown":
            headings += re.findall(r"^#+ [\d.\s]*(.+)", cell.source, re.M)
        elif mark_of(cell).lab:
            number += 1
            heading = headings[0 if number == 1 else -1] if headings else ""
            title = tr("{section} {heading}", section=section_of(path), heading=heading)
            yield _LabCell(path.name, number, index, title)


def _labs_in_folder(folder: Path) -> list[_LabCell]:
    """A lesson that cannot be read is named in the terminal, and left out."""
    labs: list[_LabCell] = []
    for path in filter(Path.is_file, (folder / lesson.name for lesson in notebooks())):
        try:
            labs += _labs_in_notebook(path)
        except ValueError as error:
            print(error, flush=True)
    return labs


def _cut_after_lab(request: Any, notebook: Any, cwd: str) -> Any:
    """Voilà's hook before a run: keep the code down to the chosen lab, and add the menu."""
    labs = _labs_in_folder(Path(request.contents_manager.root_dir))
    address = f"{request.path_args[0]}?lab={request.get_argument('lab', '1')}"
    index = next((index for index, lab in enumerate(labs) if lab.address == address), None)
    if index is None:
        raise HTTPError(404)
    cells = notebook.cells[: labs[index].cell + 1]
    notebook.cells = [cell for cell in cells if cell.cell_type == "code"]
    notebook.cells[-1].metadata.shown = True
    menu = [{"title": lab.title, "address": lab.address} for lab in labs]
    words = {"menu": tr("Other labs"), "previous": tr("← Previous lab"), "next": tr("Next lab →")}
    hall = {"labs": menu, "current": index, "language": spoken(), "words": words}
    notebook.metadata.update(title=labs[index].title, hall=hall)
    return notebook


class _Entrance(JupyterHandler):
    @authenticated
    def get(self) -> None:
        """Trades the token for a cookie, so that it does not show on the projector."""
        _ = self.xsrf_token  # sets the cookie that a closing page needs to end its kernel
        self.redirect(url_path_join(self.base_url, "voila/render", Hall.first))


class Hall(Voila):
    first = ""  # the lab that the bare address leads to

    def init_settings(self) -> Any:
        self.voila_configuration.prelaunch_hook = _cut_after_lab
        self.voila_configuration.preheat_kernel = False  # Voilà refuses it beside a hook
        return super().init_settings()

    def init_handlers(self) -> Any:
        return [(self.server_url, _Entrance), *super().init_handlers()]

    def listen(self) -> None:
        PeriodicCallback(lambda: None, 500).start()  # on Windows, an idle loop misses Ctrl+C
        super().listen()

    def launch_browser(self) -> None:
        """Open the address with its token, which Voilà's own method leaves out."""
        address = f"{self.connection_url}?token={self.identity_provider.token}"
        try:
            browser = webbrowser.get(self.browser or None)
        except webbrowser.Error:
            return  # the address has been printed
        threading.Thread(target=browser.open, args=[address], daemon=True).start()


def present(section: str, folder: Path | None, options: Sequence[str]) -> None:
    by_section = {section_of(path): path for path in notebooks()}
    if section not in by_section:
        raise user_error(
            "There is no notebook for section {section}. The sections are {names}.",
            section=section,
            names=", ".join(by_section),
        )
    path = by_section[section] if folder is None else folder / by_section[section].name
    if not path.is_file():
        raise user_error("{path} does not exist. Give a folder that was filled by init.", path=path)
    labs = list(_labs_in_notebook(path))
    if not labs:
        call = "labs.tour()" if section == "8.1" else "labs.worked()"
        raise user_error(
            "{path} has no cell that makes a lab, such as {call}.", path=path, call=call
        )
    launch.require_edition(path.parent)
    # The template has a folder of its own, or Voilà would load the JupyterLab plugin too.
    paths.SYSTEM_JUPYTER_PATH.append(str(PACKAGE / "jupyter" / "present"))
    Hall.first = labs[0].address
    defaults = ["--Voila.ip=127.0.0.1", "--token", "--template=hall", "--show_tracebacks=True"]
    launch.run(Hall, defaults, [f"--Voila.root_dir={path.resolve().parent}", *options])
