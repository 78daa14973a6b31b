"""The terms that have a colour in a lesson. The Markdown is plain, and is coloured when it is shown."""

from typing import NamedTuple


class Term(NamedTuple):
    symbol: str  # its letter in formulas
    words: str  # a regular expression that Python and JavaScript read alike


# By their key in palette.COLOURS.
TERMS = {
    "q": Term("Q", r"クエリ|\b[Qq]uer(?:y|ies)\b"),
    "k": Term("K", r"キー(?!ボード|ワード)|\b[Kk]eys?\b"),
    "v": Term("V", r"バリュー|\b[Vv]alues?\b"),
    "z": Term("Z", r"出力|\b[Oo]utputs?\b"),
}
# Inside these elements, words keep their own colour.
UNCOLOURED = ("a", "code", "pre", "h1", "h2", "h3", "h4")
