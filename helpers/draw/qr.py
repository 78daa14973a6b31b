"""QR codes for the addresses that a teacher hands out."""

import re
from functools import lru_cache
from urllib.parse import urlsplit

from ..language import tr


def if_local(url: str) -> str:
    """A warning if no other device could open this address, and otherwise an empty string."""
    warning = tr(
        "⚠ This address works only on this device. To serve a classroom, start with --host 0.0.0.0 and use the address that is printed."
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
