"""Use a lab as the browser would, and read what its board shows."""

import html
import re

import ipywidgets as widgets
import numpy as np
from mpmath import iv

from helpers.labs.kit.board import Board


def controls(widget, kind=widgets.Widget):
    found = [widget] if isinstance(widget, kind) else []
    return found + [w for child in getattr(widget, "children", ()) for w in controls(child, kind)]


def control(lab, description, kind=widgets.Widget):
    (found,) = [w for w in controls(lab, kind) if getattr(w, "description", None) == description]
    return found


def board(lab):
    return controls(lab, Board)[0]


def send(lab, **content):
    board(lab)._handle_custom_msg(content, [])


def open_tab(lab, name):
    for tabs in controls(lab, widgets.ToggleButtons):
        tabs.value = name


def slide(lab, name, row, column, value):
    """Rows and columns count from 1, as on screen."""
    send(lab, pick=f"{name}:{row - 1}:{column - 1}")
    control(lab, f"{name} {row}行{column}列").value = value


def drag(lab, tip, x, y, done=True):
    """To the point (x, y) of the plane."""
    window, size = re.search(r'height="(?=(\d+)" data-window="(.*?)")', board(lab).markup).group(
        2, 1
    )
    low, high = map(float, window.split(":"))
    unit = int(size) / (high - low)
    board(lab).drag = {
        "tip": tip,
        "window": window,
        "started": 0,
        "done": done,
        "x": (x - low) * unit,
        "y": (high - y) * unit,
    }


def choose_preset(lab, name):
    menu = control(lab, "プリセット")
    (menu.value,) = [option for option in menu.options if option.startswith(name)]


def plain(markup):
    return html.unescape(re.sub(r"<[^>]+>", "", markup))


def status(lab):
    return plain(re.search(r'<div role="status">(.*?)</div>', board(lab).markup, re.S)[1])


def cells(lab, marked=""):
    """Text by (table, row, column), of every result cell or those with a CSS class."""
    found = re.findall(
        r'<td data-cell="(\w+):(\d+):(\d+)" class="(.*?)".*?>(.*?)</td>', board(lab).markup
    )
    return {(key, int(i), int(j)): text for key, i, j, classes, text in found if marked in classes}


def table(lab, key):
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
            assert float(expected[i][j]) in interval(text), (key, i, j, text)


def formula(lab):
    return re.search(
        r'<span class="ac-formula">(.*?)</span> <span class="ac-note', board(lab).markup
    )[1]


def interval(text, places=None):
    """All the numbers that round to this text."""
    digits, _, power = text.partition("e")
    places = len(digits.partition(".")[2]) if places is None or power else places
    half = 0.50001 * 10.0 ** (int(power or 0) - places)
    return iv.mpf([float(text) - half, float(text) + half])
