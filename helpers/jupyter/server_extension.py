"""The server's half of the JupyterLab plugin in labextensions."""

import os
from pathlib import Path
from typing import Any

from jupyter_server.base.handlers import APIHandler
from jupyter_server.utils import url_path_join
from tornado.web import HTTPError, authenticated
from traitlets.config import Config

from ..draw.palette import css_variables
from ..draw.terms import TERMS, UNCOLOURED
from ..language import listed, tr
from .unasked import KERNEL, count_shipped, modules_in

_outputs: dict[str, dict[str, Any]] = {}  # by the kernel's id, and then by the cell's


class _Unasked(APIHandler):
    @authenticated
    def post(self) -> None:
        """How many of these cells may run unasked, and what to say of the others."""
        asked: Any = self.get_json_body()
        match asked:
            case {"path": str(path), "sources": list(sources)}:
                root = Path(self.contents_manager.root_dir)
                folder = Path(os.path.normpath(root / path)).parent
            case _:
                raise HTTPError(400, "A notebook's path and the list of its sources are needed.")
        if not folder.is_relative_to(root):
            raise HTTPError(404, "The path is outside the server's folder.")
        count, reason = count_shipped(sources), ""
        if modules := modules_in(folder):
            count = 0
            reason = tr(
                "Nothing runs by itself, since this folder holds Python files ({names}).",
                names=listed(modules[:3]),
            )
        elif asked.get("kernel") != KERNEL:
            count = 0
        elif count < len(sources):
            reason = tr("Cells from the first edited one onwards do not run by themselves.")
        words = {
            "notice": reason or tr("Some cells have not run yet."),
            "outdated": tr("You have changed this cell. The results below are still the old ones."),
            "label": tr("Run the remaining cells"),
            "restarted": tr("Python has restarted, and has forgotten this lesson’s variables."),
            "again": tr("Run the lesson again"),
        }
        self.finish({"count": count, **words})


class _Terms(APIHandler):
    @authenticated
    def get(self) -> None:
        terms = {tone: term._asdict() for tone, term in TERMS.items()}
        self.finish({"terms": terms, "uncoloured": UNCOLOURED, "css": css_variables()})


class _Outputs(APIHandler):
    """What each kernel's cells have shown, for a page that is reloaded."""

    @authenticated
    def get(self, kernel: str) -> None:
        self.finish(_outputs.get(kernel, {}))

    @authenticated
    def patch(self, kernel: str) -> None:
        if not isinstance(cells := self.get_json_body(), dict):
            raise HTTPError(400, "Outputs by their cells' ids are needed.")
        _outputs.setdefault(kernel, {}).update(cells)
        for ended in [known for known in _outputs if known not in self.kernel_manager]:
            del _outputs[ended]
        self.finish({})

    @authenticated
    def delete(self, kernel: str) -> None:
        _outputs.pop(kernel, None)
        self.finish({})


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _link_jupyter_server_extension(server: Any) -> None:
    """Drop the folders that the reader's config gives to parts of the server, which then use its own."""
    for name, section in server.config.items():
        if name != "ServerApp" and isinstance(section, Config):
            section.pop("root_dir", None)
            section.pop("preferred_dir", None)


def _load_jupyter_server_extension(server: Any) -> None:
    base = url_path_join(server.base_url, "attention")
    handlers = [
        (f"{base}/unasked", _Unasked),
        (f"{base}/terms", _Terms),
        (rf"{base}/outputs/([\w-]+)", _Outputs),
    ]
    server.web_app.add_handlers(".*$", handlers)
