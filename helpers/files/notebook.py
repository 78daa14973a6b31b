"""Read a saved notebook, and find its labs, exercises and experiments."""

import ast
import re
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import nbformat
from IPython.core.inputtransformer2 import TransformerManager

from ..language import user_error
from .marks import MARK


@dataclass(frozen=True)
class Mark:
    lab: str = ""
    link: str | None = None  # the lab's first values: "" for the book's, None if not saved
    exercise: str = ""
    view: str | None = None  # "picture" or "tables", as the lab opened
    leads: bool = False  # whether the cells below follow the lab
    inputs: str | None = None  # of `interact`, as JSON: "{}" if they were not saved


FOLDED = "jp-MarkdownHeadingCollapsed"  # JupyterLab's mark on the cell of a folded heading
# A paragraph such as "**Experiment 1.** Change `old` to `new`.", in the cell after a formula
EXPERIMENT = re.compile(r"^\*\*.+?\*\*[^`\n]*`(?P<old>.+?)`[^`\n]*`(?P<new>.+?)`.*", re.M)


def cells_of(path: Path) -> list[Any]:
    try:
        return list(nbformat.read(path, 4).cells)
    except (ValueError, nbformat.ValidationError):
        raise user_error("{path} cannot be read as a notebook.", path=path) from None


def mark_of(cell: Any) -> Mark:
    if cell.cell_type != "code":
        return Mark()
    for output in cell.outputs:
        if mark := output.get("metadata", {}).get(MARK):
            names = [field.name for field in fields(Mark)]
            return Mark(**{name: mark[name] for name in names if name in mark})
    return _from_code(cell)


def is_formula(cell: Any) -> bool:
    """Whether it is the cell of "Change the formula", which the experiments are about."""
    return "formula" in cell.metadata.get("tags", ()) or mark_of(cell).inputs is not None


def _from_code(cell: Any) -> Mark:
    """A cell whose output was cleared has no mark, so look at what its code calls."""
    try:
        code = ast.parse(TransformerManager().transform_cell(cell.source))
    except SyntaxError:
        return Mark()
    if not code.body or not isinstance(code.body[-1], ast.Expr):  # it shows nothing
        return Mark()
    for call in (node for node in ast.walk(code) if isinstance(node, ast.Call)):
        match ast.unparse(call.func).split("."), call.args:
            case [*_, "labs", name], _:
                return Mark(name, link=None if call.args or call.keywords else "")
            case [*_, "grade"], [ast.Constant(str(name)), *_]:
                return Mark(exercise=name)
            case [*_, "interact"], _:
                return Mark(inputs="{}")
    return Mark()
