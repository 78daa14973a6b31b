"""8.10: a real GPT-2 predicts the next word, and its heads can be switched off."""

from dataclasses import replace

from ...draw.table import Cell
from ...files.disk import as_path
from ...files.link import Record
from ...labkit.parts.computing import Computing
from ...labkit.parts.controls import Number
from ...labkit.parts.quiz import Cards
from ...labkit.parts.toolbar import Preset, Presets
from ...labkit.spec import Codec, LabSpec
from ...language import tr
from ...maths.checked.inputs import as_switch, as_whole
from ...realmodel import source
from ...realmodel.gpt.api import checked_head, checked_off
from ...realmodel.gpt.extract import (
    EVERY_HEAD,
    FISH,
    LIST,
    MARY,
    MOUSE,
)
from ...realmodel.gpt.forecast import TEMPERATURES
from ...realmodel.gpt.model import WORDS
from ...realmodel.gpt.runner import MOST_TOKENS
from .cards import cards
from .parts import HeadMap, PromptBox
from .prompt import Gpt, Prompt, checked_text
from .sheet import gpt_sheet


def _codec(temperature: Number) -> Codec[Prompt]:
    def read(record: Record, language: str) -> Prompt:
        head, word = record["head"], record["chosen"]
        added = record["added"][: MOST_TOKENS + 1]  # one too many is enough to be refused
        prompt = Prompt(
            checked_text(record["text"]),
            checked_off(record["off"]),
            tuple(as_whole(token, "added", 0, WORDS - 1) for token in added),
            word=None if word is None else as_whole(word, "chosen", 0, WORDS - 1),
            head=None if head is None else checked_head(head),
            following=as_switch(record["following"], "following"),
        )
        changed: Prompt = temperature.changed(
            prompt, temperature.checked(prompt, record["temperature"])
        )
        return changed

    def write(prompt: Prompt, whole: bool) -> Record:
        fields = ("text", "off", "added", "temperature", "head", "following")
        return {name: getattr(prompt, name) for name in fields} | {"chosen": prompt.word}

    return Codec(write, read)


def gpt(*, folder: source.Folder = None) -> LabSpec[Prompt]:
    """Downloads nothing until the reader asks. `folder` holds the model, if it is not cached."""
    model = Gpt(None if folder is None else as_path(folder, "folder"))
    prompt_box = PromptBox(model)
    presets = [
        Preset(
            tr("Mary and John"),
            tr("It picks Mary, who is named once, and not John, who is named twice."),
            Prompt(MARY),
        ),
        Preset(
            tr("The mouse"),
            tr("The heads that pushed for “fish” now push for “mouse”."),
            Prompt(MOUSE),
        ),
        Preset(
            tr("A repeated list"),
            tr("The second time round, it copies even a list that means nothing."),
            Prompt(LIST),
        ),
        Preset(
            tr("Every head off"),
            tr("The last word can no longer read any word before it."),
            Prompt(FISH, EVERY_HEAD),
        ),
    ]
    temperature = Number(
        "temperature",
        tr("Temperature"),
        TEMPERATURES[0],
        TEMPERATURES[-1],
        0.1,
        put=lambda prompt, value: replace(prompt, temperature=round(value, 1)),
    )
    return LabSpec(
        Prompt(FISH),
        lambda prompt, view: gpt_sheet(model.focus(prompt), prompt_box.html(prompt, view)),
        default_pick=lambda _: Cell("chances", 0, 0),
        parts=[
            Computing(model),
            prompt_box,
            HeadMap(model),
            temperature,
            Presets(presets),
            Cards(cards(model), example=lambda prompt: (prompt.text, prompt.added)),
        ],
        codec=_codec(temperature),
    )
