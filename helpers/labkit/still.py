"""What a notebook saves of a lab: for GitHub, for nbval, and for a page that has not been run."""

from ..draw.pen import Pen
from ..draw.sheet import Sheet
from ..language import tr
from ..lesson.plain_table import plain_html
from ..lesson.show import Shown, remark
from .board import Frame

_MOST_CELLS = 25  # a larger table would be a wall of digits


def picture_image(sheet: Sheet) -> str:
    pen = Pen(sheet.tables, to_file=True)
    sheet.picture(pen)
    return pen.as_image(sheet.headline)


def still(title: str, frame: Frame) -> Shown:
    """The lab's picture and its main table."""
    invitation = tr(
        "This is the first screen of the lab “{title}”. Run the notebook to get its sliders.",
        title=title,
    )
    sheet = frame.sheet
    note = remark("note", *filter(None, [invitation, frame.slots["remark"]]))
    table = sheet.step(sheet.main).result
    html = note.html + picture_image(sheet)
    if table.values.size <= _MOST_CELLS:
        html += plain_html(table)
    return Shown(html, tr("Lab “{title}”", title=title))
