"""The sharing panel: a link to the web edition that holds the lab's values, and its QR code."""

import os
import re
from dataclasses import dataclass
from html import escape
from typing import Any

from ...draw.qr import if_local, qr_code
from ...draw.sheet import View
from ...language import FOLDERS, spoken, tr, user_error
from ..elements import box, button, flag
from ..spec import Event, Part, Slots, Snapshot
from .links import codec_of, task_link, task_of

SETTING = "ATTENTION_SITE"
_ADDRESS = re.compile(
    r"(https?://[^\s/?#\[\]]+|https?://\[[0-9a-f:]+\][:0-9]*)"  # the host, by name or by IPv6
    r"(/[^\s?#]*)?([?#]\S*)?",  # the path, and whatever follows it
    re.I,
)


def _site_address(text: str, name: str = "") -> str:
    """The site's folder, from the address of that or of any page in it."""
    found = _ADDRESS.fullmatch(text.strip())
    if not found:
        name = name or tr("Address")
        raise user_error(
            "{name}: “{text:.40}” is not allowed. It must start with http:// or https://.",
            name=name,
            text=text,
        )
    folder = re.sub(r"/([^/]*\.html|8_\d\d_\w+)$", "", found[2] or "")  # some hosts drop .html
    return f"{found[1]}{folder.rstrip('/')}/"


def _page_in(page: str, site: str) -> str:
    """The page's address in the current language. `site` may already be that edition's folder."""
    edition = FOLDERS[spoken()]
    return f"{site if site.endswith(f'/{edition}') else site + edition}{page}.html"


def _usual_site() -> str:
    text = os.environ.get(SETTING, "")
    return (
        _site_address(text, tr("The environment variable {setting}", setting=SETTING))
        if text
        else ""
    )


def _pictures(url: str) -> str:
    if not (code := qr_code(url)):
        return "<p>" + tr("There are too many values for a QR code, but the link works.") + "</p>"
    alt, close = tr("The link’s QR code"), tr("Close the QR code")
    return (
        button("poster", tr("Enlarge the QR code"))
        + f'<div class="ac-qr" role="img" aria-label="{alt}">{code}</div>'
        + f'<button popover class="ac-poster" data-action="poster" aria-label="{close}">{code}<span>✕</span></button>'
    )


@dataclass(frozen=True)
class _Embedding:
    on: bool = False  # whether the panel shows an <iframe> in place of the link


def _embed_code(lab: Snapshot[Any]) -> str:
    page, _, link = lab.view.shared.partition("#lab=")
    source = f"{page.rpartition('/')[0]}/embed/{link.split('.')[1]}.html#lab={link}"
    return (
        f'<iframe src="{escape(source)}" title="{lab.spec.title}" width="100%" height="640" '
        'style="border:0" sandbox="allow-scripts allow-same-origin allow-popups allow-downloads" '
        "allowfullscreen></iframe>"
    )


def _site_box(view: View) -> str:
    """Jupyter does not know where the web edition is, so there the panel asks."""
    address = view.shared.rpartition("/")[0]
    label = tr("Web edition")
    field = box(
        "site", tr("The web edition’s address"), address, view, tr("Type https://…, then Enter")
    )
    return f'<label class="ac-wide">{label}{field}</label>'


def _panel(lab: Snapshot[Any]) -> str:
    view = lab.view
    where = "" if lab.spec.web else _site_box(view)
    if not view.shared:
        asking = tr(
            "This makes a link that opens these values in the web edition. Type that site’s address (or set the environment variable {setting}).",
            setting=SETTING,
        )
        return f"<p>{asking}</p>{where}"
    if embedding := view.memory(_Embedding).on:
        lead = tr("Paste this into the HTML of a course page or a slide, to show this lab alone.")
        label, text, copy = tr("Embed code"), _embed_code(lab), tr("Copy the code")
    else:
        lead = tr("This link opens the lab with its current values and card.")
        label, text, copy = tr("Link"), view.shared, tr("Copy the link")
    link = (
        f'<input type="text" readonly class="ac-link" aria-label="{label}" value="{escape(text)}">'
    )
    warning = if_local(view.shared)
    buttons = button("copy", copy) + button("embed", tr("Embed"), "", flag("pressed", embedding))
    return (
        f"<p>{lead}</p>{link}{buttons}{'' if embedding else _pictures(view.shared)}{warning}{where}"
    )


def _with_link(lab: Snapshot[Any]) -> Snapshot[Any]:
    link = task_link(lab)
    try:
        site = lab.view.site or lab.spec.site or _usual_site()
    except ValueError as error:  # the panel stays open, to take another address
        return lab.with_view(message=str(error), error=True)
    return lab.with_view(shared=f"{_page_in(lab.spec.page, site)}#lab={link}" if site else "")


def _shared_part(lab: Snapshot[Any]) -> object:
    values = codec_of(lab.spec).write(lab.state, True)
    return values, lab.view.showing, task_of(lab)


class Sharing(Part):
    def react(self, lab: Snapshot[Any], event: Event) -> Snapshot[Any]:
        match event:
            case {"type": "share"} if lab.view.drawer == "share":
                return lab.with_view(drawer="")
            case {"type": "share"}:
                return _with_link(lab.with_view(drawer="share").with_memory(_Embedding()))
            case {"type": "embed"}:
                return lab.with_memory(_Embedding(not lab.view.memory(_Embedding).on))
            case {"type": "type", "control": "site", "value": text}:
                return _with_link(lab.with_view(site=_site_address(text)))
            case {"type": "copied"} if lab.view.memory(_Embedding).on:
                return lab.with_view(message=tr("Copied."))
            case {"type": "copied"}:
                return lab.with_view(message=tr("Link copied."))
        return lab

    def settle(self, lab: Snapshot[Any], before: Snapshot[Any], event: Event) -> Snapshot[Any]:
        """The panel closes as soon as its link no longer matches the lab."""
        outdated = lab.view.drawer == "share" and _shared_part(lab) != _shared_part(before)
        return lab.with_view(drawer="") if outdated else lab

    def show(self, lab: Snapshot[Any]) -> Slots:
        shown = lab.view.drawer == "share"
        return {
            "toolbar": button("share", tr("Share"), "", flag("expanded", shown)),
            "drawer": _panel(lab) if shown else "",
        }
