"""GPT-2's next word, each head's push towards it, and where one head looks."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from ...draw.next_words import (
    column_table,
    draw_chances,
    draw_prompt,
    logits_table,
    temperature_table,
)
from ...draw.pen import Pen
from ...draw.running_text import label
from ...draw.sheet import Sheet, Step
from ...draw.table import Cell, Formula, Table
from ...draw.text import clipped
from ...draw.trace import END_EXP, EXP, softmax_down, total
from ...formula import Array, softmax
from ...language import N_, tr
from ...maths.rounding import fixed
from ...realmodel.gpt.forecast import BARS, Forecast
from ...realmodel.gpt.model import HEADS, LAYERS, Head

MOST_SHOWN = 14  # tokens
_BOX = 3.4  # em: the height of the prompt's box


@dataclass(frozen=True)
class Focus:
    """A forecast, and what the reader is looking at in it."""

    forecast: Forecast
    intact: Forecast | None  # the same prompt with no head off, if any is off and that is known
    off: Collection[Head]
    temperature: float
    word: int
    head: Head
    following: bool

    @property
    def words(self) -> list[int]:
        """The words that get a bar. The chosen one is always among them."""
        top = self.forecast.ranked[:BARS]
        return top if self.word in top else [*top[:-1], self.word]


def head_name(head: Head) -> str:
    return "{}.{}".format(*head)


def _attended(focus: Focus) -> tuple[list[str], Array]:
    """The tokens and their scores. Of a long prompt, the weakest are lumped together in front."""
    S, tokens = focus.forecast.S[focus.head], list(focus.forecast.tokens)
    tokens[0] = f" {tokens[0]}"  # it starts a word, although no space comes before it
    if len(S) <= MOST_SHOWN:
        return tokens, S
    order = np.argsort(-S[:-1], kind="stable")
    kept = [*sorted(order[: MOST_SHOWN - 2]), len(S) - 1]
    rest = np.logaddexp.reduce(S[order[MOST_SHOWN - 2 :]])
    shown = [f" …{tokens[i].strip()}" if i and i - 1 not in kept else tokens[i] for i in kept]
    return [" " + tr("others"), *shown], np.array([rest, *S[kept]])


def _chance_before(focus: Focus, word: int) -> float:
    """The word's chance with no head switched off, or 0 if that is not known."""
    if focus.intact and word in focus.intact.words:
        return focus.intact.chance(word, focus.temperature)
    return 0


def _picture(pen: Pen, focus: Focus, tokens: Sequence[str], prompt_box: str) -> None:
    pen.control((0, 0, 100, _BOX), prompt_box)
    head = head_name(focus.head)
    title, tone = tr("Where GPT-2’s head {head} looks", head=head), "q"
    if focus.head in focus.off:
        title, tone = tr("Head {head} is switched off", head=head), "soft"
    pieces = [label(token).removeprefix("·") or "·" for token in tokens]
    joined = [i for i, token in enumerate(tokens) if not token[0].isspace()]
    y = draw_prompt(pen, 0 if pen.to_file else _BOX, title, pieces, joined=joined, tone=tone)
    before = [_chance_before(focus, word) for word in focus.words]
    draw_chances(pen, y, focus.words.index(focus.word), before, tr("dashed: with all heads on"))


def _pushes(focus: Focus) -> Table:
    word = label(focus.forecast.text(focus.word))
    note = tr(
        "This head’s output z times W_O, measured in the direction of “{word}”. It leaves out any effect through later layers.",
        word=word,
    )
    return Table(
        "push",
        tr("How hard each head pushes for “{word}”", word=clipped(word, 84)),
        focus.forecast.pushing(focus.word),
        rows=[str(layer) for layer in range(LAYERS)],
        columns=[str(head) for head in range(HEADS)],
        tab=tr("Head"),
        explain=lambda i, j: Formula(note=note),
        caption=tr(
            "The text passes down through layers 0 to 11, each with 12 heads across. Blue is for the word, and red against."
        ),
        called=N_("Head {row}.{column}"),
        colour="q",
        size="dense",
        current=focus.head,
        struck=focus.off,
    )


def _headline(focus: Focus, A: Table) -> str:
    top, word = focus.forecast.ranked[0], focus.word
    value = fixed(focus.forecast.chance(top, focus.temperature), 3)
    if focus.intact and word in focus.intact.words:
        return tr(
            "Heads off: {count}. “{word}” goes from {before} to {after}",
            count=len(focus.off),
            word=label(focus.forecast.text(word)),
            before=fixed(focus.intact.chance(word, focus.temperature), 3),
            after=fixed(focus.forecast.chance(word, focus.temperature), 3),
        )
    if focus.following and not focus.off:
        return tr(
            "Head {head} looks most at “{word}” ({value})",
            head=head_name(focus.head),
            word=(A.rows or ())[int(A.values.argmax())],
            value=fixed(A.values.max(), 2),
        )
    return tr(
        "The likeliest next word is “{winners}” ({value})",
        winners=label(focus.forecast.text(top)),
        value=value,
    )


def gpt_sheet(focus: Focus, prompt_box: str) -> Sheet:
    forecast, temperature = focus.forecast, focus.temperature
    attended, scores = _attended(focus)
    tokens = list(map(label, attended))
    push = _pushes(focus)
    places = [forecast.words.index(word) for word in focus.words]
    names = [label(forecast.texts[place]) for place in places]
    logits = forecast.logits[places]

    def explain_score(i: int, j: int) -> Formula:
        return Formula(note=tr("The model’s q·k, divided by √64."))

    def explain_logit(i: int) -> Formula:
        if focus.words[i] != focus.word:
            return Formula()
        heads = total([Cell("push", *head)] for head in np.ndindex(LAYERS, HEADS))
        note = tr(
            "The parts of the 144 heads, plus the rest (embeddings, FFNs and biases). Logits are counted from the mean of all words."
        )
        rest = float(logits[i] - push.values.sum())
        return Formula([[*heads, " + ", rest], [float(push.values.sum()), " + ", rest]], note)

    def explain_chance(i: int, j: int) -> Formula:
        note = tr(
            "This word’s exponential, divided by the sum of all the words’ exponentials. That sum is written as one power of e."
        )
        logit, log_total = Cell("points", i, 1), forecast.total(temperature)
        return Formula([[EXP, logit, END_EXP, " / ", EXP, log_total, END_EXP]], note)

    S = column_table("S", tr("Last row of S"), scores, tokens, tr("Score"), explain_score)
    title = tr("Head {head}", head=head_name(focus.head))
    explain_weight = softmax_down("S", scores, 0)
    A = column_table("A", title, softmax(scores), tokens, tr("Weight"), explain_weight, shares=True)
    points = logits_table(names, logits, temperature, explain_logit)
    values = forecast.chances(temperature)[places]
    chances = column_table(
        "chances",
        tr("What comes next"),
        values,
        names,
        tr("Probability"),
        explain_chance,
        shares=True,
    )
    return Sheet(
        _headline(focus, A),
        lambda pen: _picture(pen, focus, attended, prompt_box),
        [
            Step(S, line=None),
            Step(A, S, arrow="softmax", line=None),
            Step(push, line=None),
            Step(points),
            Step(chances, points, arrow="softmax"),
        ],
        main="chances",
        marks_changes=False,
        unlisted=[temperature_table(temperature)],
    )
