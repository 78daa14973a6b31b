"""Set a reader's output beside that of one of GPT-2's heads."""

from ..language import ngettext, tr
from ..maths.checked.inputs import as_matrix, shape_of
from ..maths.rounding import fixed
from .show import Shown, remark, show

_CLOSE = 0.001  # the shipped head is rounded to four decimals
_COLUMNS = 4


def compare(mine: object, real: object) -> Shown:
    """The start of the last row of each, and the largest difference anywhere. None is not yet answered."""
    Z = as_matrix(real, "real")
    rows = {"GPT-2": Z[-1, :_COLUMNS]}
    if mine is None:
        verdict = remark("note", tr("Your function is not written yet."))
    elif (mine := as_matrix(mine, "mine")).shape != Z.shape:
        verdict = remark(
            "bad",
            tr(
                "Your answer is {shape}, but should be {needed}.",
                shape=shape_of(mine),
                needed=shape_of(Z),
            ),
        )
    else:
        rows[tr("Your function")] = mine[-1, :_COLUMNS]
        largest = float(abs(mine - Z).max())
        gap = ngettext(
            "The difference in the {count} number is {gap}.",
            "The largest difference among the {count} numbers is {gap}.",
            count=Z.size,
            gap=fixed(largest, 4),
        )
        agrees = remark("good", tr("✓ It agrees with GPT-2."), gap)
        verdict = agrees if largest < _CLOSE else remark("bad", tr("✗ It differs from GPT-2."), gap)
    return show(tr("How the last word’s output begins"), list(rows.values()), list(rows)) + verdict
