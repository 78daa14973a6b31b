"""The sharing panel: a link to the web edition that holds the lab's values, and its QR code."""

import os
import re
from functools import lru_cache
from html import escape
from typing import Any
from urllib.parse import urlsplit

from ...draw.sheet import View
from ...language import FOLDERS, spoken, tr
from ..elements import box, button, flag
from ..plan import Event, Now, Part, Slots
from .links import link_of

SETTING = "ATTENTION_SITE"
_LOOPBACK = re.compile(r"localhost|127\.[0-9.]+|::1|0\.0\.0\.0")


def _site_address(text: str, name: str = "") -> str:
    """The site's folder, from the address of that or of any page in it."""
    found = re.fullmatch(
        r"(https?://[^\s/?#\[\]]+|https?://\[[0-9a-f:]+\][:0-9]*)(/[^\s?#]*)?([?#]\S*)?",
        text.strip(),
        re.I,
    )
    if not found:
        name = name or tr("アドレス")
        raise ValueError(
            tr(
                "{name}: 「{text:.40}」は使えません。http:// か https:// で始まる形が必要です。",
                name=name,
                text=text,
            )
        )
    folder = re.sub(r"[^/]*\.html$", "", found[2] or "")
    return f"{found[1]}{folder.rstrip('/')}/"


def _page_in(page: str, site: str) -> str:
    """In the edition of the current language. `site` may already be that edition's folder."""
    edition = FOLDERS[spoken()]
    return f"{site if site.endswith(f'/{edition}') else site + edition}{page}.html"


def _usual_site() -> str:
    text = os.environ.get(SETTING, "")
    return text and _site_address(text, tr("環境変数 {setting}", setting=SETTING))


@lru_cache(maxsize=1)
def _qr_code(url: str) -> str:
    """Nothing, if the link is too long for one."""
    import segno  # only here: it would slow the start of every lab

    try:
        code = segno.make_qr(url, error="L")
    except segno.DataOverflowError:
        return ""
    return code.svg_inline(omitsize=True, light="#fff", svgclass=None, lineclass=None)


def _pictures(url: str) -> str:
    if not (code := _qr_code(url)):
        return "<p>" + tr("値が多すぎて、QR コードには入りません。リンクは使えます。") + "</p>"
    alt, close = tr("リンクの QR コード"), tr("QR コードを閉じる")
    return (
        button("poster", tr("QR コードを大きく"))
        + f'<div class="ac-qr" role="img" aria-label="{alt}">{code}</div>'
        + f'<button popover class="ac-poster" data-action="poster" aria-label="{close}">{code}<span>✕</span></button>'
    )


def _panel(view: View, *, web: bool) -> str:
    """In Jupyter it also asks where the site is."""
    address = view.shared.rpartition("/")[0] if view.shared else ""
    site, field = (
        tr("Web 版"),
        box("site", tr("Web 版のアドレス"), address, view, tr("https://… を入力して Enter")),
    )
    where = "" if web else f'<label class="ac-wide">{site}{field}</label>'
    if not view.shared:
        asking = tr(
            "いまの値を、Web 版で開くリンクにします。Web 版のアドレスを入れてください（環境変数 {setting} でも設定できます）。",
            setting=SETTING,
        )
        return f"<p>{asking}</p>{where}"
    lead, label = tr("このリンクを開くと、ラボがいまの値になります。"), tr("リンク")
    link = f'<input type="text" readonly class="ac-link" aria-label="{label}" value="{escape(view.shared)}">'
    warning = ""
    if _LOOPBACK.fullmatch(urlsplit(view.shared).hostname or ""):
        warning = (
            "<p>"
            + tr(
                "⚠ このアドレスは、この端末でしか開けません。教室で配るには、--host 0.0.0.0 を付けて起動し、表示されたアドレスを使ってください。"
            )
            + "</p>"
        )
    copy = button("copy", tr("リンクをコピー"))
    return f"<p>{lead}</p>{link}{copy}{_pictures(view.shared)}{warning}{where}"


def _with_link(now: Now[Any]) -> Now[Any]:
    link = link_of(now)
    try:
        site = now.view.site or now.plan.site or _usual_site()
    except ValueError as error:  # the panel stays open, to take another address
        return now.look(message=str(error), error=True)
    return now.look(shared=site and f"{_page_in(now.plan.page, site)}#lab={link}")


class Sharing(Part):
    def active(self, now: Now[Any]) -> list[Part]:
        return [self] if now.plan.page else []

    def react(self, now: Now[Any], event: Event) -> Now[Any]:
        match event:
            case {"type": "share"} if now.view.drawer == "share":
                return now.look(drawer="")
            case {"type": "share"}:
                return _with_link(now.look(drawer="share"))
            case {"type": "type", "control": "site", "value": text}:
                return _with_link(now.look(site=_site_address(text)))
            case {"type": "copied"}:
                return now.look(message=tr("リンクをコピーしました。"))
        return now

    def settle(self, now: Now[Any], before: Now[Any], event: Event) -> Now[Any]:
        outdated = now.view.drawer == "share" and now.state != before.state
        return now.look(drawer="") if outdated else now

    def show(self, now: Now[Any]) -> Slots:
        shown = now.view.drawer == "share"
        return {
            "toolbar": button("share", tr("共有"), "", flag("expanded", shown)),
            "drawer": _panel(now.view, web=now.plan.web) if shown else "",
        }
