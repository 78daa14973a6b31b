"""The templates of the pages, and of their parts."""

import json
import re
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..language import pgettext, tr

TEMPLATES = Environment(
    loader=PackageLoader("helpers.site"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
)
TEMPLATES.globals.update(tr=tr, pgettext=pgettext)
PARTS: Any = TEMPLATES.get_template("parts.html").module
TEMPLATES.globals["parts"] = PARTS


def in_script(value: object) -> str:
    """JSON that cannot end the <script> element that holds it."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return re.sub("<(?=/?script|!--)", r"\\u003c", text, flags=re.I)
