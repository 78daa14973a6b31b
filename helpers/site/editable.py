"""The markup of a cell that runs on the web, and of its experiments."""

import ast
import json
import re
from contextlib import suppress
from typing import Any

from bs4 import BeautifulSoup

from ..browser import cell_runner
from ..browser.slider_markup import sliders
from ..files.notebook import EXPERIMENT, mark_of
from ..sliders.knobs import control
from .templating import PARTS, in_script


def _without_display(source: str) -> str:
    """The cell's effect on the notebook's variables. What it shows may need matplotlib."""
    with suppress(SyntaxError):
        body = ast.parse(source).body
        return ast.unparse(
            ast.Module(body[:-1] if body and isinstance(body[-1], ast.Expr) else body, [])
        )
    return ""


def editable(cells: list[Any], at: int, outputs: str) -> str:
    cell, mark = cells[at], mark_of(cells[at])
    earlier = [_without_display(it.source) for it in cells[:at] if it.cell_type == "code"]
    saved = BeautifulSoup(outputs, "html.parser")
    result = saved.select("[data-interact] > div > :not(:first-child)")  # the first says to run it
    inputs = json.loads(mark.inputs or "{}")
    return str(
        PARTS.editable(
            cell.get("id", at),
            mark.exercise,
            cell.source,
            in_script(list(filter(None, earlier))),
            "".join(map(str, result)),
            sliders({name: control(name, value) for name, value in inputs.items()}),
            cell_runner,
        )
    )


def with_buttons(cells: list[Any], at: int) -> str:
    """A cell's Markdown, with buttons under each experiment that has one place in the formula above."""
    if not at or mark_of(formula := cells[at - 1]).inputs is None:
        return str(cells[at].source)

    def buttons(found: re.Match[str]) -> str:
        if formula.source.count(found["old"]) != 1:
            return found[0]
        return f"{found[0]}\n\n{PARTS.experiment(formula.get('id', at - 1), *found.groups())}"

    return EXPERIMENT.sub(buttons, cells[at].source)
