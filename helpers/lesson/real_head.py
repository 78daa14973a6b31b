"""A reader's function on the head of GPT-2 that is shipped: its output, and its weights."""

import numpy as np

from ..draw.pen import Pen, describe_shares
from ..draw.running_text import looking_sentence
from ..draw.table import Cell, Table
from ..formula import Array
from ..language import ngettext, tr, user_error
from ..maths.checked.inputs import NOT_FINITE, as_array, as_matrix, as_result, shape_of
from ..maths.rounding import fixed
from ..realmodel.gpt.edits import WORDS
from .show import Shown, remark, show

_CLOSE = 0.001  # the shipped head is rounded to four decimals
_COLUMNS = 4


def _result(value: object, name: str) -> Array:
    return as_matrix(as_result(as_array(value, name, also=NOT_FINITE)), name)


def compare(mine: object, real: object) -> Shown:
    """A few numbers of each, from where they differ most. None is not yet answered."""
    Z = as_matrix(real, "real")
    if mine is None:
        return remark("note", tr("Your function is not written yet."))
    if (mine := _result(mine, "mine")).shape != Z.shape:
        fault = tr(
            "Your answer is {shape}, but should be {needed}.",
            shape=shape_of(mine),
            needed=shape_of(Z),
        )
        return remark("bad", fault)
    gaps = abs(mine - Z)
    row, worst = np.unravel_index(gaps.argmax(), Z.shape)
    columns = np.arange(Z.shape[1])[max(worst + 1 - _COLUMNS, 0) :][:_COLUMNS]
    gap = ngettext(
        "The difference in the {count} number is {gap}.",
        "The largest difference among the {count} numbers is {gap}.",
        count=Z.size,
        gap=fixed(float(gaps.max()), 4),
    )
    agrees = remark("good", tr("✓ It agrees with GPT-2."), gap)
    verdict = agrees if gaps.max() < _CLOSE else remark("bad", tr("✗ It differs from GPT-2."), gap)
    title = tr("Row {row} of Z, where they are furthest apart", row=row + 1)
    both = [Z[row, columns], mine[row, columns]]
    return show(title, both, ["GPT-2", tr("Your function")], columns + 1, places=3) + verdict


def _looking(A: Array, row: int, title: str) -> Shown:
    pen = Pen({"A": Table("A", "A", A)}, to_file=True, square=26)
    cells = [Cell("A", row, column) for column in range(len(A))]
    pen.height = looking_sentence(pen, -1, WORDS, cells, row, joined=[WORDS.index(".")])
    pen.alt = describe_shares(WORDS, A[row].tolist())
    return Shown(pen.as_image(title, 'class="ac-figure" style="max-width:100%"'), title)


def arcs(A: object) -> Shown:
    """Where the last word of the shipped sentence looks, and any word that looks into the future."""
    if A is None:
        return Shown("", "")
    A, count = _result(A, "A"), len(WORDS)
    if len(A) != count or A.shape[1] < count:
        raise user_error(
            "A is {shape}, but the sentence has {count} tokens.", shape=shape_of(A), count=count
        )
    A = A[:, :count]
    shown = _looking(A, count - 1, tr("Where the last word looks, by your function"))
    ahead = abs(np.triu(A, 1)).sum(axis=1)
    if ahead.max() > _CLOSE:
        row = int(ahead.argmax())
        shown += _looking(A, row, tr("✗ “{word}” looks into the future", word=WORDS[row]))
    return shown
