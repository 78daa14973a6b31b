"""The line of the reader's code at which an error arose."""

import linecache
import traceback

from ..language import tr


def remember_lines(source: str, file: str) -> None:
    """For code that is compiled from a string, so that its lines can be quoted."""
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)


def file_of(function: object) -> str:
    return getattr(getattr(function, "__code__", None), "co_filename", "")


def failing_line(error: BaseException, file: str) -> str:
    """The last line of this file that the error passed through, with its number, or ""."""
    frames = traceback.extract_tb(error.__traceback__)
    numbers = [frame.lineno for frame in frames if frame.filename == file]
    if isinstance(error, SyntaxError) and error.filename == file:
        numbers = [error.lineno]
    if not numbers:
        return ""
    line = linecache.getline(file, numbers[-1] or 0).strip()
    return tr("Line {lineno}: {line}", lineno=numbers[-1], line=line)
