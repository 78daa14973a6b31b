"""What lets a site work with no network, and go on a home screen."""

import hashlib
import io
import json
import re
from base64 import b64encode

from PIL import Image

from ..book.scenes import book_scene
from ..draw.palette import shade
from ..files.shipped import PACKAGE
from ..language import spoken, tr
from .packages import Files

LASTING = re.compile(r"(^|/)(\w+-[0-9a-f]{12}|pictures)/")  # named after their contents
_LASTING_NAME = re.compile(r"\w+-[0-9a-f]{12}/|pictures/[0-9a-f]+")  # as a page writes one
# Files that are kept for offline use only once a page asks for them, since most readers never do:
# chardet, XlsxWriter, the real models, the embedded labs, and the fonts that no lesson uses.
_LATER = re.compile(
    r"^chardet-|^xlsxwriter-|^extracts-|^gpt-|embed/|KaTeX_(Caligraphic|Fraktur|SansSerif|Script|Typewriter)"
)
ICON_SIZES = (192, 512)


def icon(size: int) -> bytes:
    """The chapter's 3×3 attention weights, as shaded squares."""
    weights = book_scene().steps().A.ravel().tolist()
    shades = b"".join(bytes.fromhex(shade(weight)[1:]) for weight in weights)
    image = Image.frombytes("RGB", (3, 3), shades).resize((size, size), Image.Resampling.NEAREST)
    png = io.BytesIO()
    image.save(png, "png")
    return png.getvalue()


def manifest(assets: str) -> bytes:
    icons = [
        {"src": f"{assets}/icon-{size}.png", "sizes": f"{size}x{size}", "type": "image/png"}
        for size in ICON_SIZES
    ]
    fields = {"name": tr("Hands-on attention"), "short_name": "Attention", "lang": spoken()}
    return json.dumps(
        fields | {"start_url": "./", "display": "standalone", "icons": icons}
    ).encode()


def _files_named(page: bytes) -> list[str]:
    return sorted(set(_LASTING_NAME.findall(page.decode())))


def service_worker(files: Files) -> bytes:
    later = list(filter(_LATER.search, files))
    digests = {
        name: f"sha256-{b64encode(hashlib.sha256(content).digest()).decode()}"
        for name, content in files.items()
        if name not in later
    }
    build = {
        "name": hashlib.sha256(json.dumps(digests).encode()).hexdigest()[:12],
        "files": {name: digest for name, digest in digests.items() if LASTING.search(name)},
        "pages": {name: _files_named(files[name]) for name in digests if not LASTING.search(name)},
        "later": later,
    }
    script = (PACKAGE / "browser" / "offline.js").read_bytes()
    return f"const BUILD = {json.dumps(build)};\n".encode() + script
