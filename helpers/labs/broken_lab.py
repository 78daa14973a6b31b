"""8.11: eight ways to break the formula, and what GPT-2 then writes."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from difflib import ndiff
from html import escape
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..draw.pen import ROW, Pen
from ..draw.running_text import label
from ..draw.sheet import Sheet, Step, View
from ..draw.table import Cell, Formula, Table
from ..draw.writings import writings_sheet
from ..files.shipped import section_of
from ..labkit.cards import Card, Choices, Question, among, whether
from ..labkit.elements import button
from ..labkit.parts.controls import Choice, Number, settings_codec
from ..labkit.parts.links import page_link
from ..labkit.parts.quiz import Cards
from ..labkit.parts.toolbar import Preset, Presets
from ..labkit.spec import Event, LabSpec, Part, Slots, Snapshot
from ..language import N_, pgettext, prose, tr
from ..maths.checked.inputs import as_whole
from ..maths.rounding import fixed, trimmed
from ..realmodel.gpt.edits import PROMPTS, RIGHT, WORDS, function_of, gpt_head, shipped, source_of


class Experiment(NamedTuple):
    edit: str
    name: str
    ask: str
    answer: str
    page: str  # the section that explains it

    @property
    def section(self) -> str:
        return section_of(Path(self.page))


EXPERIMENTS = (
    Experiment(
        "unscaled",
        N_("Not divided"),
        N_(
            "Stop dividing the dot products by √d_k (a key here has d_k = 64 numbers). What happens to the next word?"
        ),
        N_(
            "The scores are 8 times larger, so only the top one or two keep any weight. This head drops “cat”, who is eating. All 144 drop such clues, and GPT-2 is no longer sure."
        ),
        "8_04_scaling",
    ),
    Experiment(
        "by_d_k",
        N_("Divided by d_k"),
        N_("Divide by d_k instead of √d_k. What happens to the next word?"),
        N_(
            "Dividing by 64, not 8, flattens the attention inside the model. No head can pick a word, and GPT-2 repeats itself."
        ),
        "8_04_scaling",
    ),
    Experiment(
        "swapped",
        N_("Q and K swapped"),
        N_("Swap Q and K. What happens to the next word?"),
        N_(
            "It falls apart. Queries and keys were learned for different jobs, so swapping them gives quite different scores."
        ),
        "8_03_query_key_value",
    ),
    Experiment(
        "by_column",
        N_("Column softmax"),
        N_(
            "Take softmax down the columns instead of along the rows. What happens to the next word?"
        ),
        N_(
            "Now the weights that a word receives add up to 1, and those that it gives, shown here, do not. So the output is no longer a weighted average."
        ),
        "8_06_worked_example",
    ),
    Experiment(
        "unmasked",
        N_("No mask"),
        N_("Remove the causal mask, which hides later words. What happens to the next word?"),
        N_(
            "The last word has no later words to hide, so its weights stay. But the earlier words now peek ahead and change. The next layer reads those changed words, and the text drifts."
        ),
        "8_10_causal_mask",
    ),
    Experiment(
        "even",
        N_("Even weights"),
        N_(
            "Throw the scores away, and mix the earlier words evenly. What happens to the next word?"
        ),
        N_(
            "It just repeats words from the prompt. It can tell which words were there, but not which ones matter."
        ),
        "8_02_naive_attention",
    ),
    Experiment(
        "window",
        N_("Last 4 words"),
        N_("Let each word see only the last four words. Does it still write English?"),
        N_(
            "Many heads park spare weight on the first word, whose row of V is tiny (length {first} here, against {fish} for “fish”). Now it is hidden, so that weight lands on other words."
        ),
        "8_07_heatmaps",
    ),
    Experiment(
        "window_and_first",
        N_("Last 4 + the first"),
        N_(
            "Keep the last four words, and add just the first one, “The”. Does it write English now?"
        ),
        N_(
            "Weight on the first word means “take nothing”. The heads have that choice back, so it writes English. “fish” is still out of sight, and it picks another food."
        ),
        "8_07_heatmaps",
    ),
)


@dataclass(frozen=True)
class Bench:
    prompt: str = PROMPTS[0]
    tried: int = 0  # how many of the experiments show their results


def _weights(edits: Mapping[str, str]) -> Table:
    """The shipped head's last row of weights, in a column for each named edit."""
    Q, K, _, _ = gpt_head()
    identity = np.eye(len(WORDS))  # as V, it makes a function return its weights
    note = tr("The formula’s weight for this word, from the Q and K of the unchanged model.")
    return Table(
        "A",
        tr("One head’s weights, for the last word"),
        np.column_stack([function_of(edit)(Q, K, identity)[-1] for edit in edits.values()]),
        rows=WORDS,
        columns=list(edits),
        tab=tr("Weight"),
        called=N_("the → {row} ({column})"),
        heat=True,
        explain=lambda i, j: Formula(note=note),
    )


def _draw_weights(pen: Pen) -> None:
    """Goes on below what the pen has drawn."""
    weights, y = pen.tables["A"], pen.height + 1.3
    pen.text(0, y, weights.title, "q", "start", bold=True, width=100)
    for i, word in enumerate([*WORDS, tr("Total")]):
        pen.text(15, y + 2.1 + ROW * (i + 0.5), word, anchor="end")
    bottom = y + 2.1 + ROW * len(WORDS)
    for j, name in enumerate(weights.columns or ()):
        middle, tone = 37 + 42 * j, "k" if j else "z"
        pen.text(middle, y + 1.4, name, tone, width=40)
        for i in range(len(WORDS)):
            pen.bar(Cell("A", i, j), middle, y + 2.1 + ROW * i, 40, tone)
        pen.text(middle, bottom + ROW / 2, trimmed(fixed(weights.values[:, j].sum(), 2)))
    pen.height = bottom + ROW


def _sheet(bench: Bench, view: View) -> Sheet:
    """A card shows its own experiment, and what that does inside. Otherwise all eight are listed."""
    is_single = bool(view.ringed) and bench.tried <= view.card + 1
    numbers = [view.card] if is_single else range(len(EXPERIMENTS))
    names = [tr("Unchanged"), *(tr(EXPERIMENTS[number].name) for number in numbers)]
    edits = ["right", *(EXPERIMENTS[number].edit for number in numbers if number < bench.tried)]
    tried = dict(zip(names, edits, strict=False))
    rows = {name: shipped(tried[name], bench.prompt) if name in tried else None for name in names}
    sections = ["", *(f"§{EXPERIMENTS[number].section}" for number in numbers)]
    headline = tr("Change one thing in the formula, and GPT-2 writes something else")
    sheet = writings_sheet(headline, bench.prompt, rows, sections)
    if not is_single:
        return sheet

    def picture(pen: Pen) -> None:
        sheet.picture(pen)
        _draw_weights(pen)

    return replace(sheet, picture=picture, steps=[*sheet.steps, Step(_weights(tried))])


@dataclass(frozen=True)
class _Edit(Part):
    """The lines that the card's experiment changes, and the buttons that try it, or all of them."""

    cards: Cards

    def active(self, lab: Snapshot[Bench]) -> list[Part]:
        return [self] if lab.baseline is lab.spec.at_book else []

    def react(self, lab: Snapshot[Bench], event: Event) -> Snapshot[Bench]:
        if event["type"] == "experiment":
            return lab.with_state(replace(lab.state, tried=lab.view.card + 1))
        if event["type"] == "everything":
            # This turns to the first card, since the last would show only its own result.
            everything = replace(lab.state, tried=len(EXPERIMENTS))
            return self.cards.turned_to(lab, 0).without_message().with_state(everything)
        return lab

    def show(self, lab: Snapshot[Bench]) -> Slots:
        everything = button("everything", tr("All the results"), "", 'class="ac-spare"')
        if not lab.view.ringed:  # another prompt, which has no cards
            return {"knobs": everything if lab.state.tried < len(EXPERIMENTS) else ""}
        experiment = EXPERIMENTS[lab.view.card]
        lines = ndiff(RIGHT.splitlines(), source_of(experiment.edit).splitlines())
        tags = {"-": "del", "+": "ins"}
        code = "".join(
            f"<{tag}>{escape(line[6:])}</{tag}>" for line in lines if (tag := tags.get(line[0]))
        )
        action = button("experiment", tr("Try it"))
        if lab.state.tried > lab.view.card:
            section = experiment.section
            action += page_link(lab, experiment.page, tr("Revisit {section} →", section=section))
        return {
            "knobs": f'<pre class="ac-edit">{code}</pre><div class="ac-group">{action}</div>{everything}'
        }


def _choices(edit: str) -> Choices:
    right, broken = shipped("right", PROMPTS[0]), shipped(edit, PROMPTS[0])
    if edit.startswith("window"):
        return whether(
            pgettext("it becomes so", "Yes"),
            tr("It repeats one word"),
            lambda _: len(set(broken.tokens)) > 1,
        )
    outcome = "other"
    if broken.tokens[0] == right.tokens[0]:
        outcome = "same" if broken.chance > right.chance / 2 else "weaker"
    answers = {
        tr("About the same"): "same",
        tr("Still fish, but weaker"): "weaker",
        tr("A different word"): "other",
    }
    return among(answers, lambda _: outcome)


def _rivalry(edit: str) -> str:
    """A middling chance does not say whether “fish” is written, so this names its rival."""
    written = shipped(edit, PROMPTS[0])
    word, chance = written.rival
    if not 0.01 < written.chance < 0.1:
        return ""
    return tr(
        "The best word besides “fish” is “{word}” ({value}).",
        word=label(word).removeprefix("·"),
        value=fixed(chance, 3),
    )


def broken(*, tried: int = 0) -> LabSpec[Bench]:
    """`tried` is how many of the eight experiments show their results at the start."""
    _, _, V, _ = gpt_head()
    first, fish = np.linalg.norm(V[[0, WORDS.index("fish")]], axis=1)
    lengths = {"first": fixed(first, 1), "fish": fixed(fish, 1)}  # of those two words' values
    cards: list[Card[Bench]] = [
        Question(
            tr(experiment.ask),
            _choices(experiment.edit),
            prose(tr(experiment.answer, **lengths), _rivalry(experiment.edit)),
            Bench(tried=number + 1),
            start=Bench(tried=number),
            ring=["experiment"],
        )
        for number, experiment in enumerate(EXPERIMENTS)
    ]
    everything = len(EXPERIMENTS)
    prompts = Choice("prompt", tr("Sentence"), lambda _: {prompt: prompt for prompt in PROMPTS})
    preset = Preset(
        tr("Mary and John"),
        tr("On this prompt, every edit loses “Mary”, even removing the mask."),
        Bench(PROMPTS[1], everything),
    )
    quiz = Cards(cards, lambda bench: bench.prompt)
    return LabSpec(
        Bench(),
        _sheet,
        default_pick=lambda _: Cell("chances", 0, 0),
        parts=[_Edit(quiz), prompts, Presets([preset]), quiz],
        start=Bench(tried=as_whole(tried, "tried", 0, everything)),
        codec=settings_codec(Bench(), [prompts, Number("tried", "tried", 0, everything)]),
    )
