"""A lab in Jupyter: one widget that carries events to a model, and its markup back."""

import os
import threading
from base64 import b64encode
from pathlib import Path
from typing import TYPE_CHECKING, Any

import anywidget
import traitlets

from ..files.disk import as_path, read_small, write_whole
from ..files.marks import MARK
from ..files.scene_file import parse_scene
from ..language import speaking, tr, user_error
from ..lesson.replay import dimmed
from ..maths.checked.inputs import as_switch
from ..maths.scene import Scene
from .kept_state import kept
from .model import Model
from .origin import origin
from .parts.leading import hand_of
from .parts.links import own_link
from .parts.uploads import scene_file
from .sources import board_css, source
from .spec import Event
from .still import still

if TYPE_CHECKING:
    from .following import Lesson


class Lab(anywidget.AnyWidget):
    _esm, _css = source("jupyter.js"), board_css() + source("jupyter.css")

    # The markup, the id of the event that it answers, and the values that a new kernel would need.
    # As a trait it reaches every window.
    _frame = traitlets.Dict().tag(sync=True)
    _origin = traitlets.Dict().tag(sync=True)

    def __init__(self, model: Model[Any]) -> None:
        self._model = model
        self._lock = threading.RLock()  # JupyterLab 4.6 runs callbacks on another thread
        self._kept = kept(model.snapshot)
        self._page: dict[str, Any] = {}  # the outputs that follow this lab
        frame = self._framed("")
        super().__init__(_frame=frame, _origin=origin(frame["lab"], frame["kept"]))
        self.on_msg(self._receive)

    def _framed(self, answers: str) -> dict[str, Any]:
        model = self._model
        return {
            "lab": model.spec.name,
            "markup": model.markup,
            "answers": answers,
            "kept": self._kept,
            "dock": model.dock,
            "page": self._page,
        }

    def _receive(self, _: object, message: dict[str, Any], buffers: object) -> None:
        self._pass_on(message["event"], message["id"])

    def _pass_on(self, event: Event, answers: str = "") -> None:
        with self._lock, speaking(self._model.language):
            try:
                if download := self._model.handle(event):
                    self.send({**download, "answers": answers})
                self._publish(event)
            except (Exception, KeyboardInterrupt) as error:  # Jupyter shows none from a callback
                self._model.complain(error)
            self._frame = self._framed(answers)

    def _publish(self, event: Event) -> None:
        self._kept = kept(self._model.snapshot)

    def close(self) -> None:
        if self.comm is not None:
            self._model.close()
            self.layout.close()
            self.on_msg(self._receive, remove=True)
        super().close()

    def __repr__(self) -> str:
        return tr("Lab “{title}”", title=self._model.spec.title)

    def _repr_mimebundle_(self, **options: Any) -> Any:
        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        model = self._model
        with speaking(model.language):
            data["text/html"] = still(model.spec.title, model.frame)._repr_html_()
            mark = {
                "lab": model.spec.name,
                "link": own_link(model.snapshot),
                "view": model.spec.view,
                **({"leads": True} if model.dock else {}),
            }
            return data, {**metadata, MARK: mark}


class MatrixLab(Lab):
    scene = traitlets.Instance(
        Scene, read_only=True, help='The tokens, matrices and switches: `lab.scene["W_Q"]`.'
    )

    _lesson: "Lesson | None" = None  # the one that it leads

    def __init__(self, model: Model[Any]) -> None:
        super().__init__(model)
        self.set_trait("scene", model.snapshot.scene)

    def _publish(self, event: Event) -> None:
        lesson, model = self._lesson, self._model
        if lesson and event["type"] == "order":
            lesson.arrange(event["value"])
        if lesson and event["type"] in ("lead", "order", "resume", "ran"):
            model.handle({"type": "inputs", "value": lesson.typed})
        super()._publish(event)
        self._page = dimmed() if lesson else {}  # which stays if the replay is interrupted
        if lesson:
            self._page = lesson.replay.page(hand_of(model.snapshot), event)
        self.set_trait("scene", model.snapshot.scene)

    def lead(self, lesson: "Lesson | None") -> None:
        self._lesson = lesson
        self._pass_on({"type": "lead", "value": bool(lesson)})

    def renew(self) -> None:
        """Called when a cell of the lesson has run."""
        self._pass_on({"type": "ran"})

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write the scene as JSON. An existing file is replaced only with `overwrite`."""
        overwrite = as_switch(overwrite, "overwrite")
        try:
            write_whole(
                as_path(path, "path"), scene_file(self._model.snapshot), overwrite=overwrite
            )
        except FileExistsError:
            raise user_error(
                "{path} already exists. Choose another name, or add overwrite=True.",
                path=path,
            ) from None
        except OSError as error:
            raise user_error(
                "{path} cannot be saved ({cause}).", path=path, cause=error.strerror
            ) from None

    def load(self, path: str | os.PathLike[str]) -> None:
        """Show a saved scene. A bad file raises ValueError, and the lab stays as it is."""
        data = read_small(path)
        parse_scene(data)
        name, content = Path(path).name, b64encode(data).decode()
        self._pass_on({"type": "file", "value": "scene", "name": name, "content": content})
