"""The 共有 panel: a link to the web edition that holds the lab's values, and its QR code."""

import os
import re
from functools import lru_cache
from html import escape
from urllib.parse import urlsplit

from ..draw.sheet import View
from .controls import box, button

SETTING = "ATTENTION_SITE"
PAGES = {
    "naive": "8_02_naive_attention",
    "qkv": "8_03_query_key_value",
    "training": "8_03_query_key_value",
    "sharpness": "8_04_scaling",
    "dimension": "8_04_scaling",
    "parallel": "8_05_matrix_form",
    "shapes": "8_05_matrix_form",
    "worked": "8_06_worked_example",
    "heatmap": "8_07_heatmaps",
    "real_model": "8_07_heatmaps",
    "cross": "8_08_self_and_cross",
    "heads": "8_09_multi_head",
    "mask": "8_10_causal_mask",
    "next_word": "8_10_causal_mask",
}
_LOOPBACK = re.compile(r"localhost|127\.[0-9.]+|::1|0\.0\.0\.0")


def site_address(text: str, name: str = "アドレス") -> str:
    """The site's folder, from the address of that or of any page in it."""
    found = re.fullmatch(
        r"(https?://[^\s/?#\[\]]+|https?://\[[0-9a-f:]+\][:0-9]*)(/[^\s?#]*)?([?#]\S*)?",
        text.strip(),
        re.I,
    )
    if not found:
        raise ValueError(
            f"{name}: 「{text:.40}」は使えません。http:// か https:// で始まる形が必要です。"
        )
    folder = re.sub(r"[^/]*\.html$", "", found[2] or "")
    return f"{found[1]}{folder.rstrip('/')}/"


def usual_site() -> str:
    text = os.environ.get(SETTING, "")
    return text and site_address(text, f"環境変数 {SETTING}")


@lru_cache(maxsize=1)
def _qr_code(url: str) -> str:
    """Nothing, if the link is too long for one."""
    import segno  # only here: it would slow the start of every lab

    try:
        code = segno.make_qr(url, error="L")
    except segno.DataOverflowError:
        return ""
    return code.svg_inline(omitsize=True, light="#fff", svgclass=None, lineclass=None)


def panel(view: View, *, web: bool) -> str:
    """In Jupyter it also asks where the site is."""
    address = view.shared.rpartition("/")[0] if view.shared else ""
    field = box("site", "Web 版のアドレス", address, view, "https://… を入力して Enter")
    where = "" if web else f'<label class="ac-wide">Web 版{field}</label>'
    if not view.shared:
        return f"<p>いまの値を、Web 版で開くリンクにします。Web 版のアドレスを入れてください（環境変数 {SETTING} でも設定できます）。</p>{where}"
    link = f'<input type="text" readonly class="ac-link" aria-label="リンク" value="{escape(view.shared)}">'
    pictures = "<p>値が多すぎて、QR コードには入りません。リンクは使えます。</p>"
    if code := _qr_code(view.shared):
        pictures = (
            button("poster", "QR コードを大きく")
            + f'<div class="ac-qr" role="img" aria-label="リンクの QR コード">{code}</div>'
            + f'<button popover class="ac-poster" data-action="poster" aria-label="QR コードを閉じる">{code}<span>✕</span></button>'
        )
    warning = ""
    if _LOOPBACK.fullmatch(urlsplit(view.shared).hostname or ""):
        warning = "<p>⚠ このアドレスは、この端末でしか開けません。教室で配るには、--host 0.0.0.0 を付けて起動し、表示されたアドレスを使ってください。</p>"
    return f"<p>このリンクを開くと、ラボがいまの値になります。</p>{link}{button('copy', 'リンクをコピー')}{pictures}{warning}{where}"
