"""Does reading a matrix take time in proportion to its size? `python -m benchmarks.reading`"""

import time
from collections.abc import Callable
from contextlib import suppress

from helpers.files.matrix_file import parse_matrix


def table(mark: str, start: str = "", end: str = "\n") -> Callable[[int], str]:
    row = start + mark.join(["-0.123456"] * 300) + end
    return lambda size: row * (size // len(row))


def repeated(part: str, start: str = "", end: str = "") -> Callable[[int], str]:
    return lambda size: start + part * (size // len(part)) + end


FILES = {
    "300 columns, spaces": table(" "),
    "300 columns, commas": table(","),
    "300 columns, tabs": table("\t"),
    "300 columns, Markdown": table("|", "|", "|\n"),
    "300 columns, tuples": table(", ", "(", ")\n"),
    "Nested lists": repeated("[1, 2],\n", "[", "]"),
    "LaTeX": repeated("1 & 2 \\\\\n", r"\begin{pmatrix}", r"\end{pmatrix}"),
    "One long line": repeated("1,", end="1"),
    "One long column": repeated("1\n"),
    "Leading blanks": repeated(" ", end="1,2"),
    "Leading empty cells": repeated(",", end="1,2"),
    "Blank lines": repeated("\r", end="1,2"),
    "Titles": repeated("a b\n", end="1 2"),
    "One long number": repeated("1", end="x"),
    "Open brackets": repeated("(1", end="]x"),
    "Open quotes": repeated('"a,', end="1"),
}


def seconds(text: str) -> float:
    content, began = text.encode(), time.perf_counter()
    with suppress(ValueError):
        parse_matrix(content)
    return time.perf_counter() - began


if __name__ == "__main__":
    seconds("1,2")
    print("| File | 900 kB, s | × 90 kB (10 is proportional) |\n|---|---|---|")
    for name, make in FILES.items():
        small, large = (min(seconds(make(size)) for _ in range(2)) for size in (90_000, 900_000))
        print(f"| {name} | {large:.2f} | {large / small:.0f} |", flush=True)
