"""Use a lab as board.js would, through the controls in its markup, and read what it shows."""

import html
import re
import time
from base64 import b64decode, b64encode
from unittest.mock import patch

import numpy as np
from mpmath import iv

from helpers import labs

EXPLORED = [name for name in labs.__all__ if name != "tour"]  # with tables, presets and cards


def markup(lab):
    return lab.get_state("_frame")["_frame"]["markup"]


def send(lab, kind, **details):
    lab._handle_custom_msg({"id": "test", "event": {"type": kind, **details}}, [])


def tables(lab):
    """The markup of the tables, whichever view is on show."""
    if 'data-view="tables" aria-pressed="true"' in (shown := markup(lab)):
        return shown
    send(lab, "view", value="tables")
    shown = markup(lab)
    send(lab, "view", value="picture")
    return shown


def plain(text):
    return html.unescape(re.sub(r"<[^>]+>", "", text))


def controls(lab, kind=None):
    """The attributes of each control. A button's text counts as its label, a checkbox's too."""
    found = []
    pattern = r"<(input|select|button)\b([^>]*)>(?=((?:<option.*?</option>)+|[^<]*))"
    for tag, inside, text in re.findall(pattern, markup(lab)):
        attributes = {k: html.unescape(v) for k, v in re.findall(r'([\w-]+)(?:="(.*?)")?', inside)}
        options = re.findall(r"<option([^>]*)>(.*?)</option>", text)
        if options:
            attributes["options"] = [html.unescape(name) for _, name in options]
            (attributes["value"],) = [html.unescape(n) for a, n in options if "selected" in a]
        found.append({"type": tag, "aria-label": plain(text), **attributes})
    return [each for each in found if kind in (None, each["type"])]


def control(lab, label):
    (found,) = [each for each in controls(lab) if each["aria-label"] == label]
    return found


def use(lab, label, value=None):
    """Press a button, tick a box, type, choose an option, or slide to a position."""
    it = control(lab, label)
    if it["type"] == "button":
        send(lab, it["data-action"], value=it["data-value"])
    elif it["type"] == "text":
        send(lab, "type", control=it["data-typed"], value=str(value))
    elif it["type"] == "range":
        assert float(it["min"]) <= value <= float(it["max"])
        send(lab, "move", control=it["data-control"], value=str(value))
    elif it["type"] == "checkbox":
        send(lab, "set", control=it["data-control"], value="checked" not in it)
    else:
        names = it["options"]
        (name,) = [value] if value in names else [each for each in names if each.startswith(value)]
        at = names.index(name)
        send(lab, "set", control=it["data-control"], value=str(at))


def pick(lab, cell):
    send(lab, "pick", value=cell)


def open_tab(lab, name):
    send(lab, "open", value=f"{name}:0:0")


def slide(lab, name, row, column, value):
    """Rows and columns count from 1, as on screen."""
    pick(lab, f"{name}:{row - 1}:{column - 1}")
    use(lab, f"{name} {row}行{column}列", value)


def drag(lab, tip, x, y, done=True):
    """To the point (x, y) of the plane."""
    open_tab(lab, tip.partition(":")[0])
    size, window = re.search(r'--units:(\d+)" data-window="(.*?)"', markup(lab)).groups()
    low, high = map(float, window.split(":"))
    x, y = (int(size) * share / (high - low) for share in (x - low, high - y))
    send(lab, "drag", control=tip, window=window, started=0, done=done, x=x, y=y)


def tick(lab):
    """Sends the tick that the board asks for, and says whether it asked."""
    asked = re.search(r'data-tick="(\d+)"', markup(lab))
    if asked:
        send(lab, "tick", value=asked[1])
    return bool(asked)


def wait(lab):
    deadline = time.monotonic() + 120
    while tick(lab):
        assert time.monotonic() < deadline
        time.sleep(0.01)


def presets(lab):
    return control(lab, "プリセット")["options"][1:]


def choose_preset(lab, name):
    use(lab, "プリセット", name)


def answer(lab):
    """Guesses, where the card asks for that, and has the lab make the move."""
    if "data-choice" in markup(lab):
        send(lab, "choose", value="0")
    send(lab, "tell", value="answer")


def card_count(lab):
    return int(re.search(r" \d+/(\d+)</b>", markup(lab))[1])


def open_drawer(lab):
    if 'data-action="export"' not in markup(lab):
        use(lab, "ファイル…")


def upload(lab, label, content):
    open_drawer(lab)
    (value,) = [it["data-value"] for it in controls(lab) if it["aria-label"].startswith(label)]
    send(lab, "file", value=value, name="<b>.txt", content=b64encode(content).decode())


def download(lab, label):
    open_drawer(lab)
    with patch.object(lab, "send") as sent:
        use(lab, label)
    return b64decode(sent.call_args.args[0]["content"])


def status(lab):
    """The headline, and the note at the foot."""
    return plain(re.search(r'<div role="status">(.*?)</div>', markup(lab), re.S)[1])


def cells(lab, marked=""):
    """Text by (table, row, column), of every result cell or those with a CSS class."""
    found = re.findall(
        r'<td data-cell="(\w+):(\d+):(\d+)" class="(.*?)".*?>(.*?)</td>', tables(lab)
    )
    return {(key, int(i), int(j)): text for key, i, j, classes, text in found if marked in classes}


def panels(lab):
    return re.findall('data-action="panel" data-value="(.*?)"', tables(lab))


def table(lab, key):
    """Turns to it, if it is not on show."""
    if key in panels(lab) and not any(name == key for name, _, _ in cells(lab)):
        send(lab, "panel", value=key)
    found = {
        (i, j): float(text.replace("−∞", "-inf").replace("·", "nan"))
        for (name, i, j), text in cells(lab).items()
        if name == key
    }
    height, width = (size + 1 for size in max(found))
    return np.array([[found[i, j] for j in range(width)] for i in range(height)])


def assert_shows(lab, key, expected):
    """Each cell is the expected value, rounded to the digits that it displays."""
    assert table(lab, key).shape == np.shape(expected), key
    for (name, i, j), text in cells(lab).items():
        if name != key:
            continue
        if text == "−∞":
            assert expected[i][j] == -np.inf
        elif text == "·":
            assert 0 <= expected[i][j] < 0.1
        else:
            short = (
                len(text) < 4 and text[0] != "." and text != "1.0"
            )  # an exact value, whose zeros are left off
            assert float(expected[i][j]) in interval(text, 3 if short else None), (key, i, j, text)


def formula(lab):
    return re.search(r'<span class="ac-formula">(.*?)</span> <span class="ac-note', tables(lab))[1]


def interval(text, places=None):
    """All the numbers that round to this text."""
    digits, _, power = text.partition("e")
    places = len(digits.partition(".")[2]) if places is None or power else places
    half = 0.50001 * 10.0 ** (int(power or 0) - places)
    return iv.mpf([float(text) - half, float(text) + half])


def assert_says_the_same(lab, headline):
    """A release's headline: its numbers are still on the board, and the word that it points at."""

    def numbers(text):
        return set(map(float, re.findall(r"\d[\d.]*", text)))

    assert numbers(headline) <= numbers(" ".join([status(lab), *cells(lab).values()]))
    assert all(
        word in re.sub("[「」]", "", status(lab)) for word in re.findall(r"→ (\S+)", headline)
    )
