"""8.10: a tiny model, trained on the spot, predicts the next word."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from ...book.corpus import corpus, noun_place, translated, verbs
from ...draw.sheet import Sheet, View
from ...draw.table import Cell
from ...experiments import train_next_word
from ...files.link import Record
from ...files.scene_file import as_tokens
from ...labkit.cards import Card, Goal, Question, among, whether
from ...labkit.elements import button, flag, menu
from ...labkit.parts.controls import Control, Number, Switch, settings_codec, with_settings
from ...labkit.parts.quiz import Cards
from ...labkit.parts.toolbar import Preset, Presets
from ...labkit.spec import Codec, Event, LabSpec, Part, Slots, Snapshot
from ...language import pgettext, prose, speaking, spoken, tr
from ...maths.next_word import (
    LENGTH,
    NextWordModel,
    Prediction,
    Sentence,
    vocabulary,
)
from ...maths.rounding import fixed
from .sheet import next_word_sheet


@cache
def _trained(causal: bool, language: str) -> NextWordModel:
    with speaking(language):
        return train_next_word(causal=causal)


def _vocabulary() -> Sentence:
    return vocabulary(corpus(spoken()))


@dataclass(frozen=True)
class Prompt:
    words: Sentence
    temperature: float = 1
    even: bool = False
    unmasked: bool = False

    @property
    def read(self) -> Sentence:
        """A finished sentence stays on the prediction of its last word."""
        return self.words[: LENGTH - 1]

    def predict(self) -> Prediction:
        model = _trained(not self.unmasked, spoken())
        return model.predict(self.read, temperature=self.temperature, even=self.even)

    def chance(self, word: str) -> float:
        return float(self.predict().chances[_vocabulary().index(word)])

    def with_word(self, place: int, word: str) -> "Prompt":
        return replace(self, words=(*self.words[:place], word, *self.words[place + 1 :]))


def _place(prompt: Prompt, view: View) -> int:
    """The place of the word that the picture offers to change: the noun's, or a link's."""
    return min(noun_place() if view.word < 0 else view.word, len(prompt.read) - 1)


def _sheet(prompt: Prompt, view: View) -> Sheet:
    return next_word_sheet(prompt.predict(), prompt.words, prompt.even)


def _likeliest(prompt: Prompt) -> str:
    return _vocabulary()[prompt.predict().chances.argmax()]


def _cards(start: Prompt) -> list[Card[Prompt]]:
    nouns, endings, place = list(verbs()), list(verbs().values()), noun_place()
    short = Prompt(start.words[:place])
    changed, even = start.with_word(place, nouns[1]), replace(start, even=True)
    return [
        Question(
            tr("Change word 5 from “fish” to “bird”. Which word will come next?"),
            among({word: word for word in endings[:3]}, _likeliest),
            tr(
                "It is now “fly” ({value}), because “it” looks back at word 5 and takes in its value.",
                value=fixed(changed.chance(endings[1]), 3),
            ),
            changed,
            ring=[f"word:{place}"],
        ),
        Question(
            tr(
                "Turn on “Equal weights”, which makes attention a plain average. Can the model still predict “swim”?"
            ),
            whether(
                pgettext("guess", "It can"),
                pgettext("guess", "It cannot"),
                lambda prompt: prompt.chance(endings[0]) > 0.5,
            ),
            tr(
                "“swim” drops to {value}. The clue, “fish”, is drowned out by the other seven words.",
                value=fixed(even.chance(endings[0]), 3),
            ),
            even,
        ),
        Question(
            tr(
                "Four nouns are equally likely to come next. What happens if you turn on “Trained without the mask”?"
            ),
            whether(
                tr("One pulls ahead"),
                tr("They stay equal"),
                lambda prompt: prompt.predict().chances.max() > 0.5,
            ),
            tr(
                "One pulls ahead. This model could peek at the answer during training, so it never learned to do without."
            ),
            replace(short, unmasked=True),
            start=short,
        ),
        Goal(
            tr("Change only the words, and get the probability of “jump” above 0.9."),
            tr("Try changing the word that “it” looks at most."),
            tr("Word 5 is now “frog”. Changing “cat” or “found” makes almost no difference."),
            start.with_word(place, nouns[2]),
            only=["words"],
            measure=lambda prompt: prompt.chance(endings[2]),
            above=0.9,
            ring=["word"],
        ),
        Goal(
            tr("Move only the temperature, and get the probability of “swim” below 0.5."),
            tr(
                "The logits are divided by the temperature before softmax. It acts like the √d_k of 8.4."
            ),
            tr(
                "The temperature is now 8. The order stays the same, but the probabilities even out, so unlikely words come up too."
            ),
            replace(start, temperature=8),
            only=["temperature"],
            measure=lambda prompt: prompt.chance(endings[0]),
            below=0.5,
        ),
    ]


def _with_sampled_word(lab: Snapshot[Prompt]) -> Snapshot[Prompt]:
    prompt = lab.state
    chances = prompt.predict().chances
    drawn = np.random.default_rng().choice(len(chances), p=chances)
    word = _vocabulary()[drawn]
    message = tr(
        "It picked “{word}” at random, with a probability of {value}.",
        value=fixed(chances[drawn], 3),
        word=word,
    )
    lab = lab.with_state(prompt.with_word(len(prompt.words), word))
    whole = tr("The whole sentence: {words}", words=" ".join(lab.state.words))
    return lab.with_view(message=prose(message, whole if len(lab.state.words) == LENGTH else ""))


class _Words(Part):
    """Beside the tables, each word of the prompt is a menu, and an empty one adds a word."""

    def react(self, lab: Snapshot[Prompt], event: Event) -> Snapshot[Prompt]:
        prompt, words = lab.state, lab.state.words
        match event:
            case {"type": "set", "control": control, "value": value} if control.startswith("word:"):
                place = int(control.removeprefix("word:"))
                options = _vocabulary() if place < len(words) else ("", *_vocabulary())
                if word := options[int(value)]:
                    return lab.with_state(prompt.with_word(place, word))
            case {"type": "draw"} if len(words) < LENGTH:
                return _with_sampled_word(lab)
            case {"type": "shorten"}:
                return lab.with_state(replace(prompt, words=words[:-1] or words))
            case {"type": "restart"}:
                return lab.with_state(replace(prompt, words=words[:1]))
        return lab

    def show(self, lab: Snapshot[Prompt]) -> Slots:
        words, known = lab.state.words, _vocabulary()
        menus = [
            menu(f"word:{place}", tr("Word {number}", number=place + 1), known, known.index(word))
            for place, word in enumerate(words)
        ]
        finished = len(words) == LENGTH
        if_longer = flag("disabled", len(words) == 1)
        if not finished:
            menus.append(menu(f"word:{len(words)}", tr("Add a word"), ["+", *known], 0))
        if lab.view.showing == "picture":
            place = _place(lab.state, lab.view)
            menus = ["<label>" + tr("Word {number}", number=place + 1) + f"{menus[place]}</label>"]
        buttons = button("draw", tr("Pick a word ▶"), "", flag("disabled", finished))
        buttons += button("shorten", tr("◀ Delete a word"), "", if_longer)
        restart = button("restart", tr("Start over"), "", if_longer)
        remark = tr(
            "This model’s sentences end after {length} words. “Start over” begins another.",
            length=LENGTH,
        )
        return {
            "knobs": f'<div class="ac-group">{"".join(menus)}</div>'
            f'<div class="ac-group">{buttons}{restart}</div>',
            "remark": remark if finished else "",
        }


def _codec(start: Prompt, controls: list[Control]) -> Codec[Prompt]:
    settings = settings_codec(start, controls)

    def read(record: Record, language: str) -> Prompt:
        words = translated(as_tokens(record["words"], "words"))
        return replace(settings.read(record, language), words=words)

    return Codec(
        lambda prompt, whole: {"words": prompt.words, **settings.write(prompt, whole)}, read
    )


def next_word(*, even: bool = False, unmasked: bool = False) -> LabSpec[Prompt]:
    """A prompt, a temperature, and two ways to spoil the model."""
    start = Prompt(corpus(spoken())[0][:-1])
    presets = [
        Preset(
            tr("After “The cat found a”"),
            tr("In the training sentences, these four words follow equally often."),
            Prompt(start.words[: noun_place()]),
        ),
        Preset(
            tr("After “watched”"),
            tr("The next word is always “it”, so “watched” has no need to look at “fish”."),
            Prompt(start.words[:7]),
        ),
    ]
    controls: list[Control] = [
        Number("temperature", tr("Temperature"), 0.1, 8, 0.1),
        Switch("even", tr("Equal weights")),
        Switch("unmasked", tr("Trained without the mask")),
    ]
    return LabSpec(
        start,
        _sheet,
        default_pick=lambda _: Cell("chances", 0, 0),
        start=with_settings(start, controls, {"even": even, "unmasked": unmasked}),
        parts=[
            _Words(),
            *controls,
            Presets(presets),
            Cards(_cards(start), lambda prompt: len(prompt.words)),
        ],
        codec=_codec(start, controls),
    )
