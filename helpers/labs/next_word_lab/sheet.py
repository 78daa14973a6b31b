"""The next-word model's tables, from a prompt's embeddings to the chance of each word."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ...draw.next_words import (
    CELL_NAME,
    column_table,
    draw_chances,
    draw_prompt,
    logits_table,
    temperature_table,
)
from ...draw.pen import Pen
from ...draw.sheet import Sheet, Step
from ...draw.table import Cell, Formula, Table
from ...draw.text import winners
from ...draw.trace import product, softmax_down, total
from ...formula import Array
from ...language import tr
from ...maths.next_word import D_MODEL, Prediction
from ...maths.rounding import fixed

TOP = 6  # words that get a bar


def _components() -> list[str]:
    return [tr("row {number}", number=m + 1) for m in range(D_MODEL)]


def _learned(key: str, title: str, values: Array, rows: Sequence[str]) -> Table:
    note = Formula(note=tr("An entry of “{title}”, learned by guessing next words.", title=title))
    return Table(
        key, title, values, rows=rows, places=3, symbol=f"({key})", explain=lambda i, j: note
    )


def _earlier_tables(result: Prediction, words: Sequence[str]) -> list[Table]:
    """The tables that only a trace passes through."""
    learned, steps = result.parameters, result.steps
    places = [str(i + 1) for i in range(len(words))]

    def summed(i: int, j: int) -> Formula:
        word = Cell("E", result.words.index(words[i]), j)
        return Formula(
            [[word, " + ", Cell("P", i, j)]], tr("The word’s embedding plus its position vector.")
        )

    by_token = partial(Table, rows=words, places=3)
    tables = [
        _learned("E", tr("Word embeddings"), learned["E"], result.words),
        _learned("P", tr("Position vectors"), learned["P"][: len(words)], places),
        _learned("U", tr("U"), learned["U"], _components()),
        by_token("X", "X", steps.X, symbol="x", explain=summed),
    ]
    for name, values in (("Q", steps.Q), ("K", steps.K), ("V", steps.V)):
        W = f"W_{name}"
        explain = product(
            "X", W, D_MODEL, tr("The dot product of a row of X and a column of {W}.", W=W)
        )
        tables.append(_learned(W, W, getattr(steps, W), _components()))
        tables.append(by_token(name, name, values, symbol=name.lower(), explain=explain))
    return tables


def _picture(pen: Pen, sentence: Sequence[str], looker: str) -> None:
    title = tr("Where “{word}” looks", word=looker)
    draw_chances(pen, draw_prompt(pen, 0, title, sentence))


def next_word_sheet(result: Prediction, sentence: Sequence[str], even: bool) -> Sheet:
    """The last word of a finished sentence is in the picture, although the model never reads it."""
    steps, words = result.steps, sentence[: len(result.steps.X)]
    last = len(words) - 1
    ranked = np.argsort(-result.chances, kind="stable").tolist()
    names = [result.words[word] for word in ranked]

    def explain_score(i: int, j: int) -> Formula:
        if even:
            return Formula(note=tr("“Equal weights” is on, so every score is 0."))
        terms = total([Cell("Q", last, m), "×", Cell("K", i, m)] for m in range(D_MODEL))
        return Formula(
            [["(", *terms, f") / √{D_MODEL}"]],
            tr("The dot product of the last word’s query and this word’s key."),
        )

    def explain_vector(m: int, j: int) -> Formula:
        if j == 1:
            return Formula(
                [[Cell("X", last, m), " + ", Cell("h", m, 0)]],
                tr("The last word’s own vector plus z, gathered from the context."),
            )
        terms = total([Cell("A", i, 0), "×", Cell("V", i, m)] for i in range(len(words)))
        return Formula([terms], tr("A weighted average of the values."))

    def explain_logit(i: int) -> Formula:
        terms = total([Cell("h", m, 1), "×", Cell("U", m, ranked[i])] for m in range(D_MODEL))
        return Formula([terms], tr("The dot product of h and this word’s column of U."))

    S = column_table("S", tr("Last row of S"), steps.S[-1], words, tr("Score"), explain_score)
    title = tr("Where “{word}” looks", word=words[-1])
    explain_weight = softmax_down("S", steps.S[-1], 0)
    A = column_table("A", title, steps.A[-1], words, tr("Weight"), explain_weight, shares=True)
    h = Table(
        "h",
        tr("The last word’s vector"),
        np.column_stack([steps.Z[-1], result.hidden]),
        rows=_components(),
        columns=["z", "h"],
        tab=tr("z, h"),
        called=CELL_NAME,
        explain=explain_vector,
    )
    logits = logits_table(names, result.scores[ranked], result.temperature, explain_logit)
    title = tr("Next word (top {top})", top=TOP)
    explain_chance = softmax_down("points", logits.values[:, 1], 1)
    top = result.chances[ranked[:TOP]]
    chances = column_table(
        "chances", title, top, names[:TOP], tr("Probability"), explain_chance, shares=True
    )
    return Sheet(
        tr(
            "The likeliest next word is “{winners}” ({value})",
            winners=winners(result.chances, result.words),
            value=fixed(result.chances.max(), 3),
        ),
        lambda pen: _picture(pen, sentence, words[-1]),
        [
            Step(S),
            Step(A, S, arrow="softmax"),
            Step(h, line=None),
            Step(logits, line=None),
            Step(chances),
        ],
        main="chances",
        marks_changes=False,
        unlisted=[temperature_table(result.temperature), *_earlier_tables(result, words)],
    )
