"""8.11: eight ways to break the formula, and what GPT-2 then writes."""

from dataclasses import dataclass, replace
from difflib import ndiff
from html import escape
from pathlib import Path
from typing import NamedTuple

from ..draw.running_text import label
from ..draw.sheet import Sheet, View
from ..draw.table import Cell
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
from ..maths.rounding import fixed
from ..realmodel.gpt.edits import PROMPTS, RIGHT, Written, shipped, source_of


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
            "Inside the model, the scores are 8 times larger, so most heads stare at a single word. (↵ is a new line.)"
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
            "It falls apart. The rows no longer add up to 1, so the output is not a weighted average any more."
        ),
        "8_06_worked_example",
    ),
    Experiment(
        "unmasked",
        N_("No mask"),
        N_("Remove the causal mask. What happens to the next word?"),
        N_(
            "Very little, on this prompt: the last word has no future to hide. The earlier rows do change, though, and the text soon drifts."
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
            "It breaks, even though the nearby words are in view. Many heads park their spare weight on the first word, and now they cannot."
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
            "With somewhere to park that weight, it writes English again. “fish” is not among the last four, and it picks another food."
        ),
        "8_07_heatmaps",
    ),
)


@dataclass(frozen=True)
class Bench:
    prompt: str = PROMPTS[0]
    tried: int = 0  # how many of the experiments show their results


def _sheet(bench: Bench, view: View) -> Sheet:
    prompt = bench.prompt
    rows: dict[str, Written | None] = {tr("Unchanged"): shipped("right", prompt)}
    for number, experiment in enumerate(EXPERIMENTS):
        is_tried = number < bench.tried
        rows[tr(experiment.name)] = shipped(experiment.edit, prompt) if is_tried else None
    marked = view.card + 1 if view.ringed else None  # the row that the card asks about
    headline = tr("Change one thing in the formula, and GPT-2 writes something else")
    sections = ["", *(f"§{experiment.section}" for experiment in EXPERIMENTS)]
    return writings_sheet(headline, prompt, rows, sections, marked)


class _Edit(Part):
    """The lines that the card's experiment changes, and the button that tries it."""

    def active(self, lab: Snapshot[Bench]) -> list[Part]:
        return [self] if lab.baseline is lab.spec.at_book else []

    def react(self, lab: Snapshot[Bench], event: Event) -> Snapshot[Bench]:
        if event["type"] != "experiment":
            return lab
        return lab.with_state(replace(lab.state, tried=lab.view.card + 1))

    def show(self, lab: Snapshot[Bench]) -> Slots:
        experiment = EXPERIMENTS[lab.view.card]
        lines = ndiff(RIGHT.splitlines(), source_of(experiment.edit).splitlines())
        tags = {"-": "del", "+": "ins"}
        code = "".join(
            f"<{tag}>{escape(line[6:])}</{tag}>" for line in lines if (tag := tags.get(line[0]))
        )
        action = button("experiment", tr("Try it"))
        if lab.state.tried > lab.view.card:
            section = experiment.section
            action += page_link(lab, experiment.page, tr("See why in {section} →", section=section))
        return {"knobs": f'<pre class="ac-edit">{code}</pre><div class="ac-group">{action}</div>'}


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
    """A chance alone does not say whether the word still wins."""
    written = shipped(edit, PROMPTS[0])
    word, chance = written.rival
    return tr(
        "As the next word, “fish” then has a chance of {fish}, and its best rival, “{word}”, {value}. The higher is written.",
        fish=fixed(written.chance, 3),
        word=label(word).removeprefix("·"),
        value=fixed(chance, 3),
    )


def broken(*, tried: int = 0) -> LabSpec[Bench]:
    """`tried` is how many of the eight experiments show their results at the start."""
    cards: list[Card[Bench]] = [
        Question(
            tr(experiment.ask),
            _choices(experiment.edit),
            prose(tr(experiment.answer), _rivalry(experiment.edit)),
            Bench(tried=number + 1),
            start=Bench(tried=number),
            ring=["experiment"],
        )
        for number, experiment in enumerate(EXPERIMENTS)
    ]
    everything = len(EXPERIMENTS)
    prompts = Choice("prompt", tr("Sentence"), lambda _: {prompt: prompt for prompt in PROMPTS})
    preset = Preset(
        tr("All the results"), tr("Try the other prompts too."), Bench(tried=everything)
    )
    return LabSpec(
        Bench(),
        _sheet,
        default_pick=lambda _: Cell("chances", 0, 0),
        parts=[_Edit(), prompts, Presets([preset]), Cards(cards, lambda bench: bench.prompt)],
        start=Bench(tried=as_whole(tried, "tried", 0, everything)),
        codec=settings_codec(Bench(), [prompts, Number("tried", "tried", 0, everything)]),
    )
