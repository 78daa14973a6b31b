"""QR codes for the addresses that a teacher hands out."""

import re
from functools import lru_cache
from urllib.parse import urlsplit

from ..language import tr


def if_local(url: str) -> str:
    """A warning if no other device could open this address, and otherwise an empty string."""
    warning = tr(
        "⚠ このアドレスは、この端末でしか開けません。教室で配るには、--host 0.0.0.0 を付けて起動し、表示されたアドレスを使ってください。"
    )
    local = re.fullmatch(r"localhost|127\.[0-9.]+|::1|0\.0\.0\.0", urlsplit(url).hostname or "")
    return f"<p>{warning}</p>" if local else ""


@lru_cache(maxsize=1)
def qr_code(url: str) -> str:
    """The QR code as SVG, or an empty string if the address is too long for one."""
    import segno  # only here: it would slow the start of every lab

    try:
        code = segno.make_qr(url, error="L")
    except segno.DataOverflowError:
        return ""
    return code.svg_inline(omitsize=True, light="#fff", svgclass=None, lineclass=None)
