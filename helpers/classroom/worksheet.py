"""Print-ready worksheets and their worked key: one A4 page a student."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from ..files.disk import discard_drafts, write_whole
from ..formula import Array
from ..language import prose, tr, user_error
from ..lesson.plain_table import html_cell, html_row, html_table
from ..lesson.show import show
from ..lesson.working import working
from ..maths.checked.inputs import as_whole
from ..maths.rounding import fixed
from ..maths.scene import HEAD, Scene
from .paper import document, page
from .problems import DOTS, MOST_SHEETS, SCORES, codes, problem
from .short_key import about_rounding, marking_files


def _code_line(code: str) -> str:
    typed = f"<code>{code}</code>"
    line = tr(
        "Worksheet code {code} — to check your steps, type it under File in the 8.6 lab.",
        code=typed,
    )
    return f"<p>{line}</p>"


def _inputs(scene: Scene) -> str:
    return show("X", scene["X"], scene.tokens).html + "".join(
        show(name, scene[name]).html for name in HEAD
    )


def _headings(scene: Scene) -> list[str]:
    masking = (
        tr("Then set the scores of future tokens to −∞ (the causal mask).") if scene.causal else ""
    )
    steps = (
        tr("Find Q = X W_Q, K = X W_K and V = X W_V."),
        prose(tr("Find QKᵀ, and divide it by √2."), masking),
        tr(
            "Take exponentials, and divide by each row’s total to get the weights A (three decimals)."
        ),
        tr("Find the output Z = AV."),
    )
    return [f"<h2>{number}. {text}</h2>" for number, text in enumerate(steps, 1)]


def sheet_page(number: int, code: str, *, with_code: bool) -> str:
    scene = problem(code)
    tokens = scene.tokens
    pair = ("1", "2")

    def blank(title: str, columns: tuple[str, ...]) -> str:
        rows = [html_row(token, [html_cell("")] * len(columns)) for token in tokens]
        return f'<span class="blank">{html_table(title, ["", *columns], rows)}</span>'

    lookup = show(
        tr("Look-up table (the top row is the dot product)"),
        [line for scores in SCORES.values() for line in scores],
        [label for divisor in SCORES for label in (f"÷ {divisor}", tr("exp"))],
        DOTS,
        places=2,
    )
    blanks = (
        "".join(blank(name, pair) for name in "QKV"),
        blank("QKᵀ", tokens) + blank("S + M" if scene.causal else "S", tokens),
        f"{lookup.html}<br>"
        + blank(tr("Exponentials"), (*tokens, tr("Total")))
        + blank("A", tokens),
        blank("Z", pair) + tr("The token that “it” looks at most: ____________"),
    )
    body = _inputs(scene) + "".join(map("".join, zip(_headings(scene), blanks, strict=True)))
    body += _code_line(code) if with_code else ""
    return page(
        tr("Attention by hand, no. {number}", number=number),
        tr("Name ________________________"),
        body,
    )


def _softmax_lines(scene: Scene, exps: Array, A: Array) -> str:
    def joined(values: Array, places: int, between: str) -> str:
        return between.join(fixed(value, places) for value in values.tolist())

    return "".join(
        "<div>"
        + tr(
            "Row “{token}”: the total is {terms} ≈ {total}; dividing by it gives ({weights})",
            token=token,
            terms=joined(row, 2, " + "),
            total=fixed(row.sum(), 2),
            weights=joined(weights, 3, ", "),
        )
        + "</div>"
        for token, row, weights in zip(scene.tokens, exps, A, strict=True)
    )


def key_page(number: int, code: str) -> str:
    scene = problem(code)
    steps = scene.steps()
    tokens = scene.tokens
    S = steps.S + steps.M
    results = {"Q": steps.Q, "K": steps.K, "V": steps.V}
    answers = (
        "".join(working(name.lower(), steps.X, scene[f"W_{name}"]).html for name in results)
        + "<br>"
        + "".join(show(name, values, tokens).html for name, values in results.items()),
        working("(QKᵀ)", steps.Q, steps.K.T).html
        + show("QKᵀ", steps.scores, tokens, tokens).html
        + show("S + M" if scene.causal else "S", S, tokens, tokens, places=2).html,
        show(tr("Exponentials"), np.exp(S), tokens, tokens, places=2).html
        + show("A", steps.A, tokens, tokens, places=3).html
        + _softmax_lines(scene, np.exp(S), steps.A),
        working("z", steps.A.round(3), steps.V).html
        + show(tr("Z (unrounded)"), steps.Z, tokens, places=3).html
        + f"<p>{about_rounding([scene])}</p>",
    )
    body = _inputs(scene) + "".join(map("".join, zip(_headings(scene), answers, strict=True)))
    top = f"<b>{tokens[steps.A[2].argmax()]}</b>"
    winner = tr("it → {token} {weight}", token=top, weight=fixed(steps.A[2].max(), 3))
    return page(
        tr("Answer key no. {number}", number=number), winner, body + _code_line(code), "key"
    )


def _numbered_with_progress(title: str, chosen: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Number the codes from 1. A long run prints how far it has come."""
    for number, code in enumerate(chosen, 1):
        yield number, code
        last = number == len(chosen)
        if len(chosen) > 50 and (last or number % 10 == 0):
            print(f"\r{title} {number} / {len(chosen)}", end="\n" if last else "", flush=True)


def write_worksheets(
    folder: Path, count: int, seed: int, *, masked: bool, balanced: bool, with_code: bool
) -> list[Path]:
    """Write the sheets and their keys. If any would replace a different file, none is written."""
    endless = codes(seed, masked=masked, balanced=balanced)
    chosen = list(islice(endless, as_whole(count, "--count", 1, MOST_SHEETS)))
    sheets = (
        sheet_page(number, code, with_code=with_code)
        for number, code in _numbered_with_progress(tr("Problems"), chosen)
    )
    keys = (
        key_page(number, code) for number, code in _numbered_with_progress(tr("Answer key"), chosen)
    )
    contents = {
        "worksheets.html": document(tr("Attention by hand"), sheets),
        "key.html": document(tr("Answer key"), keys),
        **marking_files(chosen),
    }
    files = {folder / name: content for name, content in contents.items()}
    for path, content in files.items():
        if path.exists() and path.read_bytes() != content:
            raise user_error(
                "{path} already exists, with other contents. It will not be replaced, so give --out another folder.",
                path=path,
            )
    folder.mkdir(parents=True, exist_ok=True)
    discard_drafts(folder)
    for path, content in files.items():
        if not path.exists():
            write_whole(path, content)
    return list(files)
