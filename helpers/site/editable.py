"""The markup of a cell that runs on the web, and of its experiments."""

import ast
import json
import re
from contextlib import suppress
from typing import Any

from bs4 import BeautifulSoup

from ..browser import cell_runner
from ..browser.slider_markup import sliders
from ..files.notebook import EXPERIMENT, is_formula, mark_of
from ..sliders.knobs import control_for
from .templating import PARTS, in_script


def _without_display(source: str) -> str:
    """A cell's code without a last expression, since showing that may need matplotlib."""
    with suppress(SyntaxError):
        body = ast.parse(source).body
        if body and isinstance(body[-1], ast.Expr):
            body.pop()
        return ast.unparse(ast.Module(body, []))
    return ""


def _as_earlier(cell: Any) -> str | dict[str, str]:
    """Its code. Of a cell with the tag `editable`, the page takes the reader's own instead."""
    if "editable" in cell.metadata.get("tags", ()):
        return {"cell": cell.id}
    return _without_display(cell.source)


def editable(cells: list[Any], index: int, outputs: str) -> str:
    cell = cells[index]
    mark = mark_of(cell)
    earlier = [_as_earlier(above) for above in cells[:index] if above.cell_type == "code"]
    saved = BeautifulSoup(outputs, "html.parser")
    result = saved.select("[data-interact] > div > :not(:first-child)")  # the first says to run it
    result += saved.select("[data-follows]")
    inputs = json.loads(mark.inputs or "{}")
    return str(
        PARTS.editable(
            cell.get("id", index),
            mark.exercise,
            cell.source,
            in_script(list(filter(None, earlier))),
            "".join(map(str, result)),
            sliders({name: control_for(name, value) for name, value in inputs.items()}),
            cell_runner,
        )
    )


def with_buttons(cells: list[Any], index: int) -> str:
    """A cell's Markdown, with buttons under each experiment that has one place in the formula above."""
    formula = cells[index - 1]
    if index == 0 or not is_formula(formula):
        return str(cells[index].source)

    def buttons(found: re.Match[str]) -> str:
        if formula.source.count(found["old"]) != 1:
            return found[0]
        return f"{found[0]}\n\n{PARTS.experiment(formula.get('id', index - 1), *found.groups())}"

    return EXPERIMENT.sub(buttons, cells[index].source)
