"""In the file drawer: saving and opening a scene, a matrix of one's own, and a worksheet's code."""

from base64 import b64decode
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from html import escape
from typing import Any

from ...classroom.problems import problem
from ...files.disk import MOST_BYTES
from ...files.readings import Ambiguous
from ...files.scene_file import dump_scene
from ...language import prose, tr
from ...maths.scene import Scene
from ..elements import box, button
from ..loading import adopted, embeddings_for, saved_scene, to_save, with_matrix
from ..spec import Baseline, Event, Part, Slots, Snapshot
from .exports import offering


@dataclass(frozen=True)
class Upload:
    """A matrix on its way in. It is kept while the reader chooses between two readings of it."""

    name: str = ""
    content: bytes | str = ""
    tab: str = ""
    chosen: Mapping[str, Any] = field(default_factory=dict)  # the answers so far
    question: str = ""
    readings: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)


def scene_file(lab: Snapshot[Any]) -> bytes:
    return dump_scene(to_save(lab.scene, lab.scene_access.switches))


def _adopted(lab: Snapshot[Any], file: Scene) -> tuple[Scene, str]:
    return adopted(file, lab.scene_access.book, lab.scene, lab.scene_access.switches)


def _with_loaded(
    lab: Snapshot[Any], name: str, read: Callable[[], tuple[Scene, str]]
) -> Snapshot[Any]:
    try:
        scene, remark = read()
    except Ambiguous:
        raise
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
    lab = lab.with_example(lab.with_scene(scene).state, "loaded")
    return lab.with_view(message=prose(tr("{name} is loaded.", name=name), remark), drawer="")


def _with_matrix(lab: Snapshot[Any], upload: Upload) -> Snapshot[Any]:
    """Load the matrix, or else ask which way to read it."""
    try:
        return _with_loaded(
            lab,
            upload.name,
            lambda: with_matrix(lab.scene, upload.tab, upload.content, upload.chosen),
        )
    except Ambiguous as doubt:
        question = f"{upload.name}: {doubt.question}"
        waiting = replace(upload, question=question, readings=doubt.readings)
        return lab.with_memory(waiting).with_view(drawer="files")


def _asking(upload: Upload) -> str:
    answers = " ".join(button("reading", name, name) for name in upload.readings)
    return (
        f'<div role="alert"><p><b>{escape(upload.question)}</b></p>{answers}</div>'
        if answers
        else ""
    )


class Uploads(Part):
    """A file comes in base64. `view.tab` is the matrix that it replaces."""

    def react(self, lab: Snapshot[Any], event: Event) -> Snapshot[Any]:
        waiting = lab.view.memory(Upload)
        match event:
            case {"type": "save"}:
                return offering(lab, "attention_scene.json", scene_file(lab))
            case {"type": "file", "value": kind, "name": name, "content": content}:
                data = b64decode(content)
                name = tr("“{name}”", name=name)
                if kind == "scene":
                    return _with_loaded(lab, name, lambda: _adopted(lab, saved_scene(data)))
                return _with_matrix(lab, Upload(name, data, lab.view.tab))
            case {"type": "paste", "value": text}:
                return _with_matrix(lab, Upload(tr("The pasted text"), text, lab.view.tab))
            case {"type": "reading", "value": answer} if answer in waiting.readings:
                chosen = {**waiting.chosen, **waiting.readings[answer]}
                return _with_matrix(lab, replace(waiting, chosen=chosen))
            case {"type": "type", "control": "code", "value": code} if code.strip():
                new = _with_loaded(lab, tr("The worksheet"), lambda: _adopted(lab, problem(code)))
                # ◤ compares with the worksheet, even if it has the words that were on show.
                return new.reset_to(Baseline(new.spec, "loaded", new.state))
        return lab

    def settle(self, lab: Snapshot[Any], before: Snapshot[Any], event: Event) -> Snapshot[Any]:
        """A question ends when the drawer closes."""
        ended = lab.view.drawer != "files" and lab.view.memory(Upload).readings
        return lab.with_memory(Upload()) if ended else lab

    def show(self, lab: Snapshot[Any]) -> Slots:
        if lab.view.drawer != "files":
            return {}
        most = f'data-most="{MOST_BYTES + 1}"'  # the page reads no more than it takes to refuse
        tab = lab.view.tab
        if tab == embeddings_for(tab):
            upload = tr("Load a matrix (into {tab})", tab=tab)
            paste = tr("Load the pasted text (into {tab})", tab=tab)
        else:
            upload = tr("Load a matrix (into {tab}, or X if its rows have words)", tab=tab)
            paste = tr("Load the pasted text (into {tab}, or X if its rows have words)", tab=tab)
        state, own, code = (
            tr("The lab’s state (.json)"),
            tr("Your own matrix (CSV or similar)"),
            tr("Worksheet code"),
        )
        label, hint = (
            tr("Paste a matrix"),
            tr("Paste a table from a spreadsheet or a web page here"),
        )
        typed = box("code", code, "", lab.view, tr("Type a worksheet’s code, then Enter"))
        return {
            "files": (
                f'<label class="ac-wide">{code}{typed}</label><p>{state}</p>'
                + button("save", tr("Save"))
                + button("file", tr("Open"), "scene", f'{most} data-accept=".json"')
                + f"<p>{own}</p>{button('file', upload, 'matrix', most)}"
                + f'<textarea class="ac-paste" rows="2" aria-label="{label}" placeholder="{hint}"></textarea>'
                + button("paste", paste, "", most)
                + _asking(lab.view.memory(Upload))
            ),
        }
