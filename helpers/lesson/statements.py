"""A cell's code, statement by statement, with the names that each one reads and writes."""

import ast
import math
from dataclasses import dataclass
from types import CodeType

from ..files.source_line import remember_lines

_CHANGE_THEIR_OWNER = {"append", "extend", "insert", "pop", "remove", "reverse", "sort", "update"}
_DEFINITIONS = ast.FunctionDef | ast.ClassDef


@dataclass(eq=False)
class Statement:
    code: CodeType
    reads: set[str]
    writes: set[str]
    replaces: bool  # whether it always writes them anew, as `A = ...` does and a loop may not
    seconds: float = math.inf  # the least time that it has taken, once it has been timed


def _names(node: ast.AST, context: type[ast.expr_context]) -> set[str]:
    found = (part for part in ast.walk(node) if isinstance(part, ast.Name))
    return {name.id for name in found if isinstance(name.ctx, context)}


def _private(node: ast.AST) -> set[str]:
    """The names that a function or a loop gives values of its own."""
    match node:
        case ast.FunctionDef() | ast.Lambda():
            arguments = (part for part in ast.walk(node) if isinstance(part, ast.arg))
            return {argument.arg for argument in arguments} | _names(node, ast.Store)
        case ast.For(target=target) | ast.comprehension(target=target):
            return _names(target, ast.Store)
    return set()


def _changed(node: ast.AST) -> set[str]:
    """The name whose value this changes in place: `X[0] = 1`, `S += M` or `rows.append(row)`."""
    match node:
        case ast.Subscript(value=owner, ctx=ast.Store()):
            return _names(owner, ast.Load)
        case ast.AugAssign(target=ast.Name(name)):
            return {name}
        case ast.Expr(ast.Call(ast.Attribute(attr="fill_diagonal" | "shuffle"), [array, *_])):
            return _names(array, ast.Load)
        case ast.Expr(ast.Call(ast.Attribute(owner, method))) if method in _CHANGE_THEIR_OWNER:
            return _names(owner, ast.Load)
    return set()


def _statement(node: ast.stmt, file: str) -> Statement:
    parts = list(ast.walk(node))
    changed = set().union(*map(_changed, parts))
    reads = (_names(node, ast.Load) | changed).difference(*map(_private, parts))
    writes = _names(node, ast.Store) | changed
    if isinstance(node, _DEFINITIONS):
        writes = {node.name}
    elif isinstance(node, ast.Import | ast.ImportFrom):
        writes = {(alias.asname or alias.name).partition(".")[0] for alias in node.names}
    if isinstance(node, ast.Expr):
        code = compile(ast.Expression(node.value), file, "eval")
    else:
        code = compile(ast.Module([node], []), file, "exec")
    replaces = isinstance(node, ast.Assign | ast.Import | ast.ImportFrom | _DEFINITIONS)
    return Statement(code, reads, writes, replaces)


def statements(source: str) -> list[Statement]:
    """Code that plain Python cannot compile has none."""
    remember_lines(source, file := f"<cell {hash(source)}>.py")
    try:
        return [_statement(node, file) for node in ast.parse(source).body]
    except SyntaxError:
        return []
