"""The words and patterns by which a header, a label or a failed value is known."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from ..language import N_
from .cells import Row

TOKEN_NAMES = {
    "token",
    "tokens",
    "word",
    "words",
    "label",
    "name",
    "トークン",
    "単語",
    "語",
    "ラベル",
    "名前",
}
CORNERS = TOKEN_NAMES | {"", "index", "id", "dim", "dimension", "次元", "成分"}
INDEX_NAMES = {"index", "id", "token_id", "no", "no.", "#", "pos", "unnamed: 0", "番号", "位置"}
NOTE_NAMES = {"note", "notes", "memo", "comment", "メモ", "備考"}
ERROR = (  # a value that went wrong, or is written in a way that is not read
    r"#\S+[!?]|#N/A|#+|[+-](nan|inf|infinity)|[+-]?∞|[+-]?[\d.]++(e\+?\d+|/\d+|[%％]|月\d+日)"
    r"|[▲△][\d.]+|-?\\(d?frac|sqrt|infty).*|\.\.\.|[…―]|-?\d*[¼-¾⅐-⅞]"
)
FAILED = re.compile(rf"{ERROR}|nan|inf|infinity|n/?a|<na>|null|none|-|[?？]+", re.I)
MEANT_AS_VALUE = re.compile(r"[-+−.($¥√]*+[\d¼-¾⅐-⅞]|(true|false)$|\\", re.I)
AS_LABELS = N_(
    "ラベルなら、この列に「トークン」という見出しを付けます（read_matrix では labels=True）。値なら、どの列にも x1、x2 のような見出しを付けます（labels=False）。"
)


def usual(widths: Iterable[int]) -> int:
    return Counter(widths).most_common(1)[0][0]


def names_in(row: Row | None) -> list[str]:
    return [cell.strip().lower() for cell in row.cells[: row.filled]] if row else []


def alike(names: Sequence[str]) -> bool:
    """Such as x1, x2, x3."""
    return len(names) > 1 and len({re.sub(r"[\d#\s]", "", name) for name in names}) == 1
