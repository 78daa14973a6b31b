"""Make, open and forge the links that the Share button gives."""

import json
import re
import zlib
from base64 import urlsafe_b64encode

from helpers import labs
from tests.support import DATA
from tests.support.board import cells, controls, send, status

SITE = "https://a-teachers-account.example.org/attention-companion/"

STORED_LINKS = json.loads((DATA / "links-v1.json").read_bytes())


def url(lab):
    """The link in the Share panel, which is closed again."""
    send(lab, "share")
    (box,) = controls(lab, ".ac-link")
    send(lab, "share")
    return box["value"]


def link_of(lab):
    """The part of the link that holds the lab's values."""
    return url(lab).partition("#lab=")[2]


def opened(name, link):
    lab = getattr(labs, name)()
    send(lab, "link", value=link.rpartition("#lab=")[2])
    return lab


def forged(name, record):
    text = record if isinstance(record, bytes) else json.dumps(record).encode()
    return f"1.{name}.{urlsafe_b64encode(zlib.compress(text)).decode().rstrip('=')}"


def refusal(name, link):
    """What the lab says of a link that it must refuse, leaving its values as they were."""
    lab = opened(name, link)
    said = status(lab)
    assert cells(lab) == cells(getattr(labs, name)())
    assert re.search("⚠ リンクを開けません。.+の値を表示しています。", said)
    return said
