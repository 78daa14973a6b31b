"""Set a reader's output beside that of one of GPT-2's heads."""

from ..draw.show import Shown, remark, show
from ..draw.text import fixed
from ..language import tr
from ..maths.checked.inputs import as_matrix, shape_of

_CLOSE = 0.001  # the shipped head is rounded to four decimals
_COLUMNS = 4


def compare(mine: object, real: object) -> Shown:
    """The start of the last row of each, and the largest difference anywhere. None is not yet answered."""
    Z = as_matrix(real, "real")
    rows = {"GPT-2": Z[-1, :_COLUMNS]}
    if mine is None:
        verdict = remark("note", tr("まだ関数が書かれていません。"))
    elif (mine := as_matrix(mine, "mine")).shape != Z.shape:
        verdict = remark(
            "bad",
            tr(
                "答えの形が「{shape}」です。「{needed}」が必要です。",
                shape=shape_of(mine),
                needed=shape_of(Z),
            ),
        )
    else:
        rows[tr("あなたの関数")] = mine[-1, :_COLUMNS]
        largest = float(abs(mine - Z).max())
        gap = tr("{count} 個の数の差は、最大で {gap} です。", count=Z.size, gap=fixed(largest, 4))
        agrees = remark("good", tr("✓ GPT-2 と一致しました。"), gap)
        verdict = agrees if largest < _CLOSE else remark("bad", tr("✗ GPT-2 と違います。"), gap)
    return show(tr("最後の語の出力（最初の成分だけ）"), list(rows.values()), list(rows)) + verdict
