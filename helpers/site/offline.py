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
# Not kept unless a page asks: what opens files, the real models, the labs for
# other people's pages, and fonts that no lesson uses
_LATER = re.compile(
    r"^chardet-|^extracts-|^gpt-|embed/|KaTeX_(Caligraphic|Fraktur|SansSerif|Script|Typewriter)"
)
ICON_SIZES = (192, 512)


def icon(size: int) -> bytes:
    """The chapter's weights."""
    shades = b"".join(
        bytes.fromhex(shade(it)[0][1:]) for it in book_scene().steps().A.ravel().tolist()
    )
    image = Image.frombytes("RGB", (3, 3), shades).resize((size, size), Image.Resampling.NEAREST)
    image.save(png := io.BytesIO(), "png")
    return png.getvalue()


def manifest(assets: str) -> bytes:
    icons = [
        {"src": f"{assets}/icon-{it}.png", "sizes": f"{it}x{it}", "type": "image/png"}
        for it in ICON_SIZES
    ]
    fields = {"name": tr("動かして学ぶ Attention"), "short_name": "Attention", "lang": spoken()}
    return json.dumps(
        fields | {"start_url": "./", "display": "standalone", "icons": icons}
    ).encode()


def service_worker(files: Files) -> bytes:
    later = list(filter(_LATER.search, files))
    sums = {
        name: f"sha256-{b64encode(hashlib.sha256(content).digest()).decode()}"
        for name, content in files.items()
        if name not in later
    }
    build = {
        "name": hashlib.sha256(json.dumps(sums).encode()).hexdigest()[:12],
        "files": {name: it for name, it in sums.items() if LASTING.search(name)},
        "pages": {name: it for name, it in sums.items() if not LASTING.search(name)},
        "later": later,
    }
    script = (PACKAGE / "browser" / "offline.js").read_bytes()
    return f"const BUILD = {json.dumps(build)};\n".encode() + script
