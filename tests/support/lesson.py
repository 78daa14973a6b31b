"""Read the notebooks, and run their cells in this process as a reader who edits them would."""

import ast
import re

import nbformat

from helpers.files.shipped import notebooks
from tools.refresh import TIMED

SECTIONS = range(2, 11)
PATHS = notebooks()  # the Japanese edition
LESSONS = PATHS[1:-1]  # the chapter's sections: without the tour, and 8.11, which goes beyond it
# For each (section, experiment), where the numbers that its answer quotes are shown: a table, a row
# and perhaps a column. None means that the experiment ends in an error.
QUOTED = {
    (2, 1): ("A", 2),
    (2, 2): ("A", 2, 1),
    (3, 1): ("A", 2, 2),
    (3, 2): ("A", 2, 0),
    (4, 1): ("A", 2, 1),
    (4, 2): ("A", 2, 1),
    (5, 1): None,
    (5, 2): ("Z", 2),
    (6, 1): ("Z", 2),
    (6, 2): ("A", 2),
    (6, 3): ("Z", 2),
    (7, 1): ("A", 2, 1),
    (7, 2): ("A", 2),
    (8, 1): None,
    (8, 2): ("A", 0),
    (9, 1): ("出力", 2),
    (9, 2): ("出力", 0, 0),
    (10, 1): ("A", 1, 2),
    (10, 2): ("A", 1),
}


def cells_of(path, kind):
    return [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == kind]


def notebook(section):
    return nbformat.read(PATHS[section - 1], 4).cells


def execute(source, variables):
    """What the cell would display."""
    *body, last = ast.parse(source).body
    if not isinstance(last, ast.Expr):
        return exec(source, variables)
    exec(compile(ast.Module(body, []), "<cell>", "exec"), variables)
    return eval(compile(ast.Expression(last.value), "<cell>", "eval"), variables)


def run_all(section, edits=None, rewrite=lambda source: source):
    """The variables, and each cell's result.

    `edits` has code by the name of an input. It runs right after the line that types that input out.
    """
    variables, results = {"display": lambda _: None}, []
    for cell in notebook(section):
        if cell.cell_type == "code" and TIMED not in cell.metadata.get("tags", ()):
            source = rewrite(cell.source)
            for name, edit in (edits or {}).items():
                typed_out = rf"(?ms)^{name} = np\.array\(\[.*?\]\)$"
                source = re.sub(typed_out, rf"\g<0>\n{edit}", source)
            results.append(execute(source, variables))
    return variables, results
