"""Run a notebook's cells in this process, as a reader who edits them would."""

import ast
import re

import nbformat

from tools.refresh import NOTEBOOKS, TIMED

SECTIONS = range(2, 11)


def notebook(section):
    return nbformat.read(next(NOTEBOOKS.glob(f"8_{section:02}*.ipynb")), 4).cells


def execute(source, variables):
    """What the cell would display."""
    *body, last = ast.parse(source).body
    if not isinstance(last, ast.Expr):
        return exec(source, variables)
    exec(compile(ast.Module(body, []), "<cell>", "exec"), variables)
    return eval(compile(ast.Expression(last.value), "<cell>", "eval"), variables)


def run_all(section, edit="", rewrite=lambda source: source):
    """The variables, and each cell's result. `edit` goes where the notebook invites one."""
    variables, results, invitations = {"display": lambda _: None}, [], 0
    for cell in notebook(section):
        if cell.cell_type == "code" and TIMED not in cell.metadata.get("tags", ()):
            source, found = re.subn("(?m)^# 値を変えるには.*", lambda _: edit, cell.source)
            results.append(execute(rewrite(source), variables))
            invitations += found
    assert invitations == 1
    return variables, results
