"""Use what `helpers.interact` returns, and read what it shows."""

import re

import ipywidgets

from tests.support.board import plain


def _on_show(widget):
    return [
        widget,
        *(each for child in getattr(widget, "children", ()) for each in _on_show(child)),
    ]


def knobs(panel):
    """Each slider and checkbox, by its label."""
    return {each.description: each for each in _on_show(panel) if getattr(each, "description", "")}


def result(panel):
    return [each for each in _on_show(panel) if isinstance(each, ipywidgets.HTML)][-1].value


def tables(panel):
    """Each table's rows of text, by its title."""
    return {
        plain(title): [
            [plain(cell) for cell in re.findall("<td.*?</td>", row)]
            for row in re.findall("<tr.*?</tr>", body)
        ]
        for title, body in re.findall(">([^<]*)</div><table.*?<tbody>(.*?)</table>", result(panel))
    }
