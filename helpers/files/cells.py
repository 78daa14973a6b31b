"""From a file's bytes to rows of text cells: the encoding, and what separates the cells."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass

from .disk import MOST_BYTES
from .typed import number_or_none

_BOMS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+)')
_TUPLE = re.compile(r"\s*(.*)[(\[（]([^()\[\]（）]*)[)\]）][,，、]?\s*")
_NESTED = re.compile(
    r"\s*(?:\w+\s*=\s*)?(?:[\w.]+\()?\s*\[(\s*\[.*\][\s,]*)\](?:,\s*dtype=[\w.]+)?\)?\s*", re.S
)
_INNER = re.compile(r"\[([^\[\]]*)\]|([^\s,]+)")


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]
    margin: int = 0  # empty columns cut from the left


def decoded(content: bytes) -> str:
    """The text, with \\n for every kind of line end."""
    if len(content) > MOST_BYTES:
        raise ValueError("ファイルが大きすぎます。読めるのは 1 MB までです。")
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise ValueError(
            "Excel などのブックは読めません。「名前を付けて保存」で CSV として保存してください。"
        )
    encodings = [name for bom, name in _BOMS if content.startswith(bom)][:1] or ["utf-8", "cp932"]
    if encodings[0] == "utf-8" and b"\0" in content:  # UTF-16 with no BOM: digits have a zero byte
        encodings = ["utf-16-le" if content[1::2].count(0) > content[::2].count(0) else "utf-16-be"]
    line = 1
    for encoding in encodings:
        try:
            text = re.sub("\r+\n|\r", "\n", content.decode(encoding)).rstrip("\x1a")
        except UnicodeDecodeError as error:
            line = max(line, content.count(b"\n", 0, error.start) + 1)
            continue
        if not (odd := re.search("[\0-\x08\x0e-\x1f\x80-\x9f\uf8f0-\uf8f3\ufffd]", text)):
            return text
        line = text.count("\n", 0, odd.start()) + 1
    raise ValueError(
        f"{line} 行目を文字として読めません。UTF-8、Shift_JIS、UTF-16 のどれかの CSV にしてください。"
    )


def with_point(cell: str) -> str:
    return cell.replace(",", ".").replace("，", ".")


def is_number(cell: str) -> bool:
    return number_or_none(with_point(cell)) is not None and not cell.strip().endswith((",", "，"))


def _delimited(text: str, marks: str) -> Iterator[Row]:
    same = text.translate(dict.fromkeys(map(ord, marks), marks[0]))
    reader, line = csv.reader(io.StringIO(same), delimiter=marks[0], skipinitialspace=True), 1
    try:
        for cells in reader:
            yield Row(line, [cell if f'"{cell}"' in same else cell.strip(" ") for cell in cells])
            line = reader.line_num + 1
    except csv.Error:  # a cell of over 128 kB: this is not the delimiter
        yield Row(line, ["…"])


def _spaced(text: str) -> Iterator[Row]:
    lines = text.split("\n")
    for at, (line, below) in enumerate(zip(lines, [*lines[1:], ""], strict=True), 1):
        cells = [bare or quoted.replace('""', '"') for quoted, bare in _WORD.findall(line)]
        # pandas prints its header flush right, with nothing above the labels.
        flush = (
            line[:2] == "  " and len(line) == len(below) and len(below.split()) == len(cells) + 1
        )
        yield Row(at, [""] * (flush and not any(map(is_number, cells))) + cells)


def _items(inside: str) -> list[str]:
    return re.split(r"\s*[,，、;]\s*|\s+", inside.strip())


def _bracketed(text: str) -> Iterator[Row]:
    """What numpy prints, or a label and a tuple on each line."""
    if nested := _NESTED.fullmatch(text):
        line, seen = 1, 0
        for group in _INNER.finditer(text, *nested.span(1)):
            line, seen = line + text.count("\n", seen, group.start()), group.start()
            yield Row(line, _items(group[1]) if group[2] is None else [group[2]])
        return
    for at, words in enumerate(text.split("\n"), 1):
        found = _TUPLE.fullmatch(words.strip())
        label = re.sub(r"(?<=\S)\s?[:=：,]$", "", found[1].strip()) if found else ""
        yield Row(at, ([label] if label else []) + _items(found[2]) if found else [words])


def split(text: str) -> tuple[list[Row], str]:
    """The rows that are not blank, and their delimiter: the one that lays bare most numbers."""
    ways = {
        marks: _delimited(text, marks)
        for marks in ("\t", ";", ",", ";；", "，", ",，", ",，、")
        if marks[-1] in text
    }
    ways |= {" ": _spaced(text), "()": _bracketed(text)}
    tried = [
        ([row for row in rows if "".join(row.cells).strip()], marks) for marks, rows in ways.items()
    ]

    rows, marks = max(
        tried,
        key=lambda way: sum(is_number(cell) for row in way[0][:200] for cell in row.cells[:200]),
    )
    if marks == " " and "\t" in ways and _tabs_suffice(tried[0][0]):
        return tried[0]
    return rows, marks


def _tabs_suffice(rows: list[Row]) -> bool:
    """Spaces found more numbers, but only inside labels and titles, such as "room 12"."""
    values = [cell for row in rows for cell in row.cells[1:] if is_number(cell.split(" ")[0])]
    spaced = any(
        len(words := row.cells[0].split()) > 1 and all(map(is_number, words)) for row in rows
    )
    return len(rows[-1].cells) > 1 and bool(values) and all(map(is_number, values)) and not spaced
