"""What the file drawer of every lab offers."""

from html import escape

from ..draw.export import as_latex, as_numpy
from ..draw.sheet import Sheet
from ..draw.table import Table
from ..language import tr
from .controls import button

_KINDS = {"png": "PNG", "svg": "SVG", "tex": "LaTeX", "py": "numpy"}
TEXTS = {"tex": as_latex, "py": as_numpy}


def exported(sheet: Sheet, kind: str) -> bytes:
    if kind in TEXTS:
        return TEXTS[kind](list(sheet.tables.values())).encode()
    from ..plots.tables import as_image  # only here: a lab itself never needs matplotlib

    inputs = [table for table in sheet.unlisted if table.explain is None]
    rows = [[p for p in row if isinstance(p, Table) and p not in inputs] for row in sheet.rows]
    return as_image([row for row in (inputs, *rows) if row], kind)


def export_controls(sheet: Sheet, copied: str, *, web: bool) -> str:
    """Each button downloads a file. LaTeX and numpy also appear in a box, to copy."""
    kinds = TEXTS if web else _KINDS  # the pictures need matplotlib
    buttons = "".join(button("export", _KINDS[kind], kind) for kind in kinds)
    text = escape(exported(sheet, copied).decode()) if copied else ""
    title, label = tr("いまの表を書き出す"), tr("書き出した内容")
    box = f'<textarea readonly rows="6" aria-label="{label}">{text}</textarea>'
    return f"<p>{title}</p>{buttons}<div class='ac-copy'>{box if copied else ''}</div>"
