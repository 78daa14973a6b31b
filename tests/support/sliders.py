"""Use what `helpers.interact` returns, and read what it shows."""

import ipywidgets

from tests.support.board import parse


def _on_show(widget):
    children = getattr(widget, "children", ())
    return [widget, *(each for child in children for each in _on_show(child))]


def knobs(panel):
    """Each slider and checkbox, by its caption. One of a matrix goes by its index, as in "X[0,2]"."""
    labels = {widget: label for label, widget in panel._sliders.items()}
    shown = [each for each in _on_show(panel) if getattr(each, "description", "")]
    return {labels.get(each, each.description): each for each in shown}


def result(panel):
    return [each for each in _on_show(panel) if isinstance(each, ipywidgets.HTML)][-1].value


def tables(panel):
    return tables_in(result(panel))


def tables_in(html):
    """Each table's rows of text, by its title."""
    return {
        table.parent.child.text(): [
            [cell.text() for cell in row.css("td")] for row in table.css("tbody tr")
        ]
        for table in parse(html).css("table")
    }
