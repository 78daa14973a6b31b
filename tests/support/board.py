"""Use a lab without a browser: send the events that board.js would, and read the markup.

A test names a control by its data-* attributes, so it works in both languages: "d_k" or "reset" for
a `data-control` or a `data-action`, "stage:2" for an action with its `data-value`, "typed:d_k" for
a text box, and ".ac-link" for a class.
"""

import html
import re
import time
from base64 import b64decode, b64encode
from functools import lru_cache
from unittest.mock import patch

import numpy as np
from selectolax.lexbor import LexborHTMLParser

from helpers import labs

EXPLORED = [
    name for name in labs.__all__ if name not in ("tour", "writer")
]  # those with tables, presets and cards
MATRIX_LABS = ["naive", "qkv", "worked", "heatmap", "cross", "heads", "mask", "parallel"]

parse = lru_cache(maxsize=16)(LexborHTMLParser)


# These three functions are the only ones that know how a lab talks to its page.


def markup(lab):
    return lab.get_state("_frame")["_frame"]["markup"]


def send(lab, kind, **details):
    lab._handle_custom_msg({"id": "test", "event": {"type": kind, **details}}, [])


def snapshot(lab):
    return lab._model.snapshot


# Reading the board


def select(lab, selector):
    return parse(markup(lab)).css(selector)


def text_of(lab, selector):
    return select(lab, selector)[0].text()


def attribute(lab, name):
    """The value of this attribute on each element that has it."""
    return [element.attributes[name] for element in select(lab, f"[{name}]")]


def plain(fragment):
    """The text of a piece of HTML, which need not be whole elements."""
    return html.unescape(re.sub(r"<[^>]+>\n?", "", fragment))


def status(lab):
    """The headline, and the message beside it."""
    return text_of(lab, "[role=status]")


def _as_typed(option):
    return option.text().replace("ₖ", "_k")


def _describe(element):
    """A control's attributes, with its `type` and `aria-label` filled in, and a menu's options."""
    labelled_by = element.parent if element.tag == "input" else element
    found = {"type": element.tag, "aria-label": labelled_by.text()}
    found |= {name: value or "" for name, value in element.attributes.items()}
    if element.tag == "select":
        found["options"] = list(map(_as_typed, element.css("option")))
        (found["value"],) = map(_as_typed, element.css("[selected]"))
    return found


def controls(lab, selector="input, select, button"):
    return [_describe(element) for element in select(lab, selector)]


def selector_of(name):
    if name.startswith("."):
        return name
    action, _, value = name.partition(":")
    if action == "typed":
        return f'[data-typed="{value}"]'
    valued = f'[data-value="{value}"]' if value else ""
    return f'[data-control="{name}"], [data-action="{action}"]{valued}'


def control(lab, name):
    (found,) = controls(lab, selector_of(name))
    return found


def presets(lab):
    (menu,) = controls(lab, "[data-control=preset]")
    return menu["options"][1:]


def card_count(lab):
    return int(text_of(lab, ".ac-kind").rpartition("/")[2])


# Reading the tables. Each of these turns to the tables view, and the lab stays there.


def show_tables(lab):
    if not select(lab, "[data-view=tables][aria-pressed=true]"):
        send(lab, "view", value="tables")
    return lab


def cells(lab, marked=""):
    """Text by (table, row, column), of every result cell or of those with this CSS class."""
    found = {}
    for cell in select(show_tables(lab), f"td.{marked}[data-cell]" if marked else "td[data-cell]"):
        key, row, column = cell.attrs["data-cell"].split(":")
        found[key, int(row), int(column)] = cell.text()
    return found


def panels(lab):
    return [tab["data-value"] for tab in controls(show_tables(lab), "[data-action=panel]")]


def table(lab, key):
    """One table as an array. If it is not on show, its tab is pressed first."""
    if key in panels(lab) and not select(lab, f'td[data-cell^="{key}:"]'):
        send(lab, "panel", value=key)
    found = {
        (i, j): float(text.replace("−∞", "-inf").replace("·", "nan"))
        for (name, i, j), text in cells(lab).items()
        if name == key
    }
    height, width = (size + 1 for size in max(found))
    return np.array([[found[i, j] for j in range(width)] for i in range(height)])


def formula(lab):
    """The HTML of the picked number's formula."""
    return select(show_tables(lab), ".ac-formula")[0].inner_html


# Using the board


def operate(lab, target, value=None):
    """Press a button, tick a box, type, slide to a position, or choose an option by its start."""
    if target["type"] == "button":
        send(lab, target["data-action"], value=target["data-value"])
    elif target["type"] == "text":
        send(lab, "type", control=target["data-typed"], value=str(value))
    elif target["type"] == "range":
        assert float(target["min"]) <= value <= float(target["max"])
        send(lab, "move", control=target["data-control"], value=str(value))
    elif target["type"] == "checkbox":
        send(lab, "set", control=target["data-control"], value="checked" not in target)
    else:
        names = target["options"]
        (name,) = [value] if value in names else [each for each in names if each.startswith(value)]
        send(lab, "set", control=target["data-control"], value=str(names.index(name)))


def use(lab, name, value=None):
    operate(lab, control(lab, name), value)


def pick(lab, cell):
    send(lab, "pick", value=cell)


def open_tab(lab, name):
    send(lab, "open", value=f"{name}:0:0")


def slide(lab, name, row, column, value):
    """Move one entry of a matrix. Rows and columns count from 1, as on screen."""
    pick(lab, entry := f"{name}:{row - 1}:{column - 1}")
    operate(lab, *controls(lab, f'[type=range][data-control="{entry}"]'), value)


def choose_preset(lab, name):
    operate(lab, *controls(lab, "[data-control=preset]"), name)


def drag(lab, tip, x, y):
    """Drag an arrow's tip to the point (x, y) of the plane."""
    open_tab(lab, tip.partition(":")[0])
    plane = select(lab, "[data-window]")[0].attributes
    window, size = plane["data-window"], int(plane["style"].removeprefix("--units:"))
    low, high = map(float, window.split(":"))
    x, y = (size * share / (high - low) for share in (x - low, high - y))
    send(lab, "drag", control=tip, window=window, started=0, done=True, x=x, y=y)


def tick(lab):
    """Send the tick that the board asks for, and say whether it asked."""
    asked = attribute(lab, "data-tick")
    if asked:
        send(lab, "tick", value=asked[0])
    return bool(asked)


def wait(lab):
    """Let playback, learning or a download run to its end."""
    deadline = time.monotonic() + 120
    while tick(lab):
        assert time.monotonic() < deadline
        time.sleep(0.001)


def next_card(lab):
    operate(lab, controls(lab, ".ac-turning button")[-1])


def answer(lab):
    """Guess, if the card asks for that, and have the lab make the card's move."""
    if select(lab, "[data-choice]"):
        send(lab, "choose", value="0")
    send(lab, "tell", value="answer")


def open_drawer(lab):
    if not select(lab, "[data-action=export]"):
        operate(lab, *controls(lab, "[data-action=drawer]"))


def upload(lab, kind, content):
    """Give a file to the button that opens a "scene" or a "matrix"."""
    open_drawer(lab)
    assert select(lab, f"[data-action=file][data-value={kind}]")
    send(lab, "file", value=kind, name="<b>.txt", content=b64encode(content).decode())


def download(lab, name):
    open_drawer(lab)
    with patch.object(lab, "send") as sent:
        use(lab, name)
    return b64decode(sent.call_args.args[0]["content"])
