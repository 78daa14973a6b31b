"""The file drawer, and the exports that it offers in every lab."""

from base64 import b64encode
from dataclasses import replace
from html import escape
from typing import Any

from ...draw.pen import Pen
from ...draw.sheet import Sheet
from ...language import tr
from ..elements import button
from ..export import as_latex, as_numpy, as_svg
from ..spec import Event, Part, Slots, Snapshot

_LABELS = {"png": "PNG", "svg": "SVG", "tex": "LaTeX", "py": "numpy"}
_TEXTS = {"tex": as_latex, "py": as_numpy}


def exported(sheet: Sheet, kind: str) -> bytes:
    """For "png" this gives SVG too. The browser has the fonts, so board.js makes the pixels."""
    if kind in _TEXTS:
        return _TEXTS[kind](list(sheet.tables.values())).encode()
    return as_svg(sheet).encode()


def _controls(sheet: Sheet, copied: str, *, web: bool) -> str:
    """Each button downloads a file. LaTeX and numpy also appear in a box, to copy."""
    kinds = _TEXTS if web else _LABELS
    buttons = "".join(button("export", _LABELS[kind], kind) for kind in kinds)
    title, label = tr("Export these tables"), tr("The exported text")
    box = ""
    if copied:
        text = escape(exported(sheet, copied).decode())
        box = f'<textarea readonly rows="6" aria-label="{label}">{text}</textarea>'
    picture = button("export", tr("Save the picture as SVG"), "picture")
    return f"{picture}<p>{title}</p>{buttons}<div class='ac-copy'>{box}</div>"


def _whole(lab: Snapshot[Any]) -> Sheet:
    """The sheet with nothing hidden by the stepper."""
    return lab.sheet if lab.view.stage is None else lab.with_view(stage=None).sheet


def offering(lab: Snapshot[Any], name: str, content: bytes) -> Snapshot[Any]:
    lab = lab.with_view(message=tr("Downloading {name}.", name=name))
    return replace(lab, download={"name": name, "content": b64encode(content).decode()})


class Exports(Part):
    def react(self, lab: Snapshot[Any], event: Event) -> Snapshot[Any]:
        match event:
            case {"type": "drawer"}:
                return lab.with_view(
                    drawer="" if lab.view.drawer == "files" else "files", copied=""
                )
            case {"type": "export", "value": "picture"}:
                sheet = lab.sheet
                pen = Pen(sheet.tables, to_file=True)
                sheet.picture(pen)
                return offering(lab, "attention_picture.svg", pen.as_file(sheet.headline).encode())
            case {"type": "export", "value": kind}:
                lab = lab.with_view(copied=kind if kind in _TEXTS else "")
                return offering(lab, f"attention_tables.{kind}", exported(_whole(lab), kind))
        return lab

    def show(self, lab: Snapshot[Any]) -> Slots:
        shown = lab.view.drawer == "files"
        return {
            "menu": button("drawer", tr("File…")),
            "drawer": _controls(_whole(lab), lab.view.copied, web=lab.spec.web) if shown else "",
        }
