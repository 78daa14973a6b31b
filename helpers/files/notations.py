"""The notations that a matrix arrives in. Each is known by its own marks, and gives None without
them. One that finds its marks accounts for the whole text, or refuses it."""

import ast
import re
import warnings
from collections.abc import Iterator

from ..language import tr, user_error
from .cells import VECTOR, Grid, Row, is_number, items, spread
from .delimited import delimited, mostly, sample
from .skipping import around, left_over, line_at, plain, require_whole

_AROUND_TEX = re.compile(
    r"\\(left|right)\s*+\\?.|\\(begin|end)\{(equation|align|center)\*?\}|\\[][()]|[$\s]"
)
_ENVIRONMENT = re.compile(
    r"\\begin\{([pbBvV]?matrix|array|tabular)\}(?:(?<=array\}|bular\})\{[^{}]*+\})?"
)
_TEX_STYLE = re.compile(
    r"\\(?:(?:text|math)[a-z]*+|leftarrow|hline|(?:top|mid|bottom)rule|[,;! ])|(?<!\\)[{}$]"
)
# A lone 1,5 or 1,5 2,5 may be decimals, and is left to the tables.
_NUMBER = r"[-+−－.]?\d[^\s,，、]*+"
_AFTER_COLON = re.compile(
    rf"(?m)^([^\t\n,;:：]++)(?:: ++|： *+)({_NUMBER}(?:(?:(?:, ++|[，、] *+| ++){_NUMBER})+|(?:,{_NUMBER}){{2,}})) *+$"
)
_RULE = re.compile(r"\s*+\|?(?>(?:\s*+:?-++:?\s*+\|)+)(?:\s*+:?-++:?)?\s*+")


def _none_empty(rows: list[Row]) -> list[Row]:
    for row in rows:
        if not row.filled:
            raise row.refusal(0, tr("A value is missing: the cell is empty."))
    return rows


def _tex_rows(text: str, opening: re.Match[str]) -> tuple[list[Row], int]:
    """An environment's rows, and where it ends."""
    closing, line = rf"\end{{{opening[1]}}}", line_at(text, opening.end())
    if (end := text.find(closing, opening.end())) < 0:
        raise user_error(
            "Line {line}: {closing} is missing. Copy the matrix to its end.",
            line=line,
            closing=closing,
        )
    rows = []
    for part in re.split(r"\\\\(?:\[[\d.]++\w\w\])?", text[opening.end() : end]):
        cells = [_TEX_STYLE.sub("", cell).strip() for cell in re.split(r"(?<!\\)&", part)]
        blank = part[: len(part) - len(part.lstrip())].count("\n")
        rows.append(Row(line + blank, [re.sub(r"\\([&%$#_{}])", r"\1", cell) for cell in cells]))
        line += part.count("\n")
    return _none_empty([row for row in rows if row.cells != [""]]), end + len(closing)


def _latex(text: str) -> Grid | None:
    """A column of words beside the matrix, as in the chapter, has its labels."""
    if not (opening := _ENVIRONMENT.search(text)):
        return None
    before = _AROUND_TEX.sub("", text[: opening.start()])
    if before and not before.endswith(("=", r"\approx")):
        raise left_over(text[: opening.start()], 1)
    rows, end = _tex_rows(text, opening)
    if (second := _ENVIRONMENT.search(text, end)) and not _AROUND_TEX.sub(
        "", text[end : second.start()]
    ):
        names, after = _tex_rows(text, second)
        if len(names) == len(rows) and all(
            len(name.cells) == 1 and not name.reach for name in names
        ):
            rows = [
                Row(row.line, name.cells + row.cells, -1)
                for name, row in zip(names, rows, strict=True)
            ]
            end = after
    if _AROUND_TEX.sub("", text[end:]).strip(",.。、"):
        raise left_over(text[end:], line_at(text, end))
    below = text[opening.end() :].partition("\\\\")[2].lstrip()  # the first row
    ruled = below.startswith(r"\hline") and rows and not is_number(rows[0].cell(0))
    header = bool(ruled or below.startswith(r"\midrule"))
    is_bare = opening[1].endswith("matrix") and all(is_number(row.cell(0)) for row in rows)
    return Grid(rows, header=header, labels=False if is_bare else None, skipped=[before])


def _markdown(text: str) -> Grid | None:
    lines = text.split("\n")
    rule = next((at for at, line in enumerate(lines) if _RULE.fullmatch(line)), 0)
    if not rule and not mostly(r"^\|.*\|$", sample(text)):
        return None
    rows, titles = [], []
    for at, line in enumerate(lines, 1):
        cells = re.split(r"(?<!\\)\|", line.strip().removeprefix("|").removesuffix("|"))
        bare = [
            re.sub(r"^(\*\*|[$`])(.+)\1$", r"\2", cell.strip()).replace(r"\|", "|")
            for cell in cells
        ]
        if not rule or at == rule or at > rule + 1:
            rows.append(Row(at, spread(bare)))
        elif at < rule and len(cells) > 1:
            raise user_error(
                "Line {line}: there are table rows above the header too. Keep just one table.",
                line=at,
            )
        elif at < rule:
            titles.append(plain(line, at))
    return Grid(rows, header=True if rule and rows[0].filled else None, skipped=titles)


def _python(text: str) -> Grid | None:
    """Code that spells out one matrix, with any comments. `_nested` says what is wrong with other code."""
    try:
        with warnings.catch_warnings(action="ignore"):
            (statement,) = ast.parse(text.strip(" ")).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    matrix = statement.value if isinstance(statement, ast.Assign | ast.Expr) else None
    if isinstance(matrix, ast.Call) and len(matrix.args) == 1:
        matrix = matrix.args[0]
    if not isinstance(matrix, ast.List) or "#" not in text:
        return None
    rows = []
    for row in matrix.elts:
        if not isinstance(row, ast.List | ast.Tuple):
            return None
        rows.append(Row(row.lineno, [ast.unparse(cell).strip("'") for cell in row.elts]))
    code = ast.unparse(statement)
    skipped = around(code, code.index("["), code.rindex("]") + 1)
    labels = any(isinstance(getattr(node, "value", None), str) for node in ast.walk(matrix))
    return Grid(_none_empty(rows), header=False, labels=labels, skipped=skipped)


def _innermost(text: str, start: int, end: int) -> Iterator[Row]:
    line, seen, after_a_row = 1, 0, False
    for part in re.compile(r"\[([^\[\]]*+)\]|[\[\]]|[^\s,\[\]]++").finditer(text, start, end):
        line, seen = line + text.count("\n", seen, part.start()), part.start()
        if part[1] is not None:
            after_a_row = True
            yield Row(line, [cell.strip("'\"") for cell in items(part[1])])
        elif part[0] not in "[]":
            raise left_over(part[0], line)
        elif part[0] == "[" and after_a_row:
            raise user_error(
                "Line {line}: there is more than one matrix. Choose one, as in X[0].",
                line=line,
            )


def _nested(text: str) -> Grid | None:
    """What numpy, PyTorch and Python print."""
    if not (opening := re.search(r"\[\s*+\[(?![,\t])", text)):
        return None
    start, end = opening.start(), text.rfind("]") + 1
    rows = list(_innermost(text, start, end))
    if text.count("[", start) != text.count("]", start):
        line = line_at(text, len(text.rstrip()))
        raise user_error(
            "Line {line}: the [ and ] do not pair up. Copy the matrix to its end.", line=line
        )
    labels = bool(re.search(r"""\[\s*+['"]""", text))
    return Grid(_none_empty(rows), header=False, labels=labels, skipped=around(text, start, end))


def _matlab(text: str) -> Grid | None:
    found = re.fullmatch(r"([^\[\]]*+)\[([^\[\]]*+)\]([^\[\]]*+)", text)
    if not found or not re.search(r";|\d\.?,? *+\n\s*+-?\d", found[2]):
        return None
    if ";" not in found[2] and "=" not in found[1]:  # numpy wraps a long vector in the same way
        raise user_error(
            "Line {line}: the line breaks may or may not separate rows. For a matrix, end each row with ; and for a vector, use one line.",
            line=line_at(text, found.start(2)),
        )
    lines = enumerate(found[2].split("\n"), line_at(text, found.start(2)))
    rows = [
        Row(at, items(part.replace(",", " "))) for at, line in lines for part in line.split(";")
    ]
    return Grid(
        rows, header=False, labels=False, skipped=around(text, found.end(1), found.start(3))
    )


def _tuples(text: str) -> Grid | None:
    """犬 (1, 0, 0.5) on each line, with or without the label; or 犬: 1, 0, 0.5."""
    text = _AFTER_COLON.sub(r"\1: (\2)", text)
    ending = rf"{VECTOR}[,，、]?$"
    lines = sample(text)
    if not mostly(ending, lines) or mostly(r"^[^(\[（]*?(\S[\t,;]|\d\s)\s*+-?\d", lines):
        return None  # no tuples, or a table that has a note in brackets
    rows, is_labelled = [], False
    for at, line in enumerate(text.split("\n"), 1):
        if found := re.search(ending, line := line.strip()):
            label = re.sub(r"(?<=\S)\s?[:=：,]$", "", line[: found.start()].strip())
            if any(is_number(items(vector)[0]) for vector in re.findall(VECTOR, label)):
                raise user_error(
                    "Line {line}: there is more than one vector. Write one on each line.",
                    line=at,
                )
            if re.search(r"[=:：]\s*+\S|[^\s*]\s*+[-−+*×·/]\s*+$|[-−]$", line[: found.start()]):
                raise left_over(label, at)  # a factor or a sign
            is_labelled |= bool(label)
            rows.append(Row(at, ([label] if label else []) + items(found[1])))
        else:
            rows.append(Row(at, items(line) if sum(map(is_number, items(line))) > 1 else [line]))
    return Grid(rows, marked=True, labels=None if is_labelled else False)


def _word_vectors(text: str) -> Grid | None:
    """word2vec and fastText: the number of words and of dimensions, then a word and its vector."""
    first, *lines = text.strip().split("\n")
    if not (sizes := re.fullmatch(r"(\d{1,9}) (\d{1,9}) *+", first)):
        return None
    rows = [Row(at, line.rstrip(" ").split(" ")) for at, line in enumerate(lines, 2) if line]
    count, width = int(sizes[1]), int(sizes[2]) + 1
    if not any(len(row.cells) == width and not is_number(row.cell(0)) for row in rows):
        return None
    if count != len(rows):
        raise user_error(
            "Line 1 gives the word count as {count}, but the file lists {rows}. If this is an excerpt, delete line 1.",
            count=count,
            rows=len(rows),
        )
    return Grid(rows, " ", header=False, labels=True, skipped=[first])


def grid_of(text: str) -> Grid:
    text = re.sub(r"^```\w*+$", "", text, flags=re.M)  # the fence of a code block
    require_whole(text)
    for notation in (_latex, _markdown, _python, _nested, _matlab, _word_vectors, _tuples):
        if grid := notation(text):
            return grid
    return delimited(text)
