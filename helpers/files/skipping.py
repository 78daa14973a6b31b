"""Text around a matrix that the reader skips: plain titles, a name, and a known constructor."""

import re

from ..language import N_, user_error
from .cells import is_number, items

_ARITHMETIC = re.compile(  # a factor, or an expression that goes on below
    r"10 ?[\^⁻]|\de[-+]?\d|\b0\.\d|\d ?倍|(?<!\d)(?<!\d )(?:[×✕÷]|(?<!\*)\*|\(x) ?\d|/ ?10+\b(?!/)"
    r"|(?<![-*])[-−+*×/@(]$"
)
_CONSTRUCTOR = re.compile(
    r"\b(\w+\.)*((as)?array|(as_|float|double)?tensor|matrix|constant|dataframe|print)\(\s*$", re.I
)
_NAME = re.compile(r"|.*[=:：]|[^\W\d][\w .]*+")
# Before Python 3.11.5, (…)*+ can match wrongly. An atomic group, (?>(…)*), means the same.
_OPTIONS = r"(?>(?:\s*+,\s*+\w++=(?:\([\d, ]*+\)|[^,()]++))*)\s*+\)?"
_UNREADABLE = {
    r"\d\.?,? ++\.{3}|^ *+\.{2,3}(?>(?: ++\.{3})*)[,\]]*+ *+$": N_(
        "Line {line}: the part shown as “...” was left out. Use the output of print(X.tolist()), or in pandas print(X.to_csv())."
    ),
    r"^ *+(Columns \d++ (through|and) \d|\d++ 列から \d)|\w  \\$|^ ++\[,([2-9]|\d\d)": N_(
        "Line {line}: the table was wrapped. Use the output of mat2str(X) in MATLAB, print(X.to_csv()) in pandas, or write.csv(X) in R."
    ),
    r"^ *+1\.0e[+-]\d++ \*$": N_(
        "Line {line}: a scale factor for the whole matrix cannot be read. In MATLAB, type format long g and display it again."
    ),
}


def line_at(text: str, at: int) -> int:
    return text.count("\n", 0, at) + 1


def require_whole(text: str) -> None:
    """Refuse a printout that was cut, wrapped or scaled to fit a screen."""
    for pattern, refusal in _UNREADABLE.items():
        if found := re.search(pattern, text, re.M):
            raise user_error(refusal, line=line_at(text, found.end() - 1))


def left_over(text: str, line: int) -> ValueError:
    """The error for text outside the matrix that cannot be skipped. It starts on this line."""
    return user_error(
        "Line {line}: “{text:.20}” is outside the matrix, and cannot be read. Delete it, so that one matrix is left.",
        line=line + text[: len(text) - len(text.lstrip())].count("\n"),
        text=" ".join(text.split()),
    )


def plain(title: str, line: int) -> str:
    if _ARITHMETIC.search(title := title.strip()):
        raise left_over(title, line)
    return title


def around(text: str, start: int, end: int) -> list[str]:
    """What stands before and after the brackets of an array, such as `X = tensor(` and `)`."""
    call = _CONSTRUCTOR.search(text, max(0, start - 80), start)
    *titles, name = lines = text[: call.start() if call else start].split("\n")
    for line, title in enumerate(titles, 1):
        if sum(map(is_number, items(title))) > 1:
            raise left_over(title, line)
    if not _NAME.fullmatch(name.strip()):
        raise left_over(name, len(lines))
    skipped = [plain(title, line) for line, title in enumerate(lines, 1)]
    if not re.fullmatch(rf"{_OPTIONS if call else ''}\s*+[,;]?\s*+", text[end:]):
        raise left_over(text[end:], line_at(text, end))
    return skipped + ([" ".join(f"{call[0].strip()}…{text[end:]}".split())] if call else [])
