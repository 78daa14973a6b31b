"""8.11: GPT-2 writes on from any prompt, with the reader's own attention in every head."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from ...draw.sheet import Sheet, View
from ...draw.table import Cell
from ...draw.writings import writings_sheet
from ...labkit.elements import box, button, menu
from ...labkit.parts.computing import Computing, Waiting
from ...labkit.parts.controls import Choice, Number
from ...labkit.spec import Event, LabSpec, Slots, Snapshot, When
from ...language import N_, tr
from ...realmodel.gpt.edits import PROMPTS, shipped
from ...realmodel.gpt.model import HEADS, LAYERS
from ...realmodel.gpt.own import OwnAttention
from ...realmodel.gpt.runner import MOST_TOKENS
from ..gpt_lab.prompt import checked_text
from .reading import OwnGpt, Page
from .sheet import writer_sheet

_MOST_ADDED = 40
_OPENINGS = (
    PROMPTS[0],
    "Once upon a time, a small robot",
    "Breaking news: cats have learned to",
    "The secret of a perfect bowl of ramen is",
    "Dear diary, today I met a dragon, and",
)
_STORY = N_(
    "Press a word under the text to add it. “Write” draws each word from the likeliest ten, and a higher temperature makes it bolder."
)


@dataclass(frozen=True)
class _Writing:
    is_on: bool = False


@dataclass(frozen=True)
class _Writer(Computing):
    """The prompt, and Write, which asks for another token whenever the last has been computed."""

    model: OwnGpt

    def _has_room(self, page: Page) -> bool:
        if not page.added:
            return True
        return len(page.added) < _MOST_ADDED and len(self.model.pieces(page)) < MOST_TOKENS

    def _is_writing(self, lab: Snapshot[Page]) -> bool:
        return lab.view.memory(_Writing).is_on and self._has_room(lab.state) and not lab.view.error

    def react(self, lab: Snapshot[Page], event: Event) -> Snapshot[Page]:
        lab = super().react(lab, event)
        page = lab.view.memory(Waiting).state or lab.state
        match event:
            case {"type": "type", "control": "own", "value": text}:
                page = replace(page, prompt=checked_text(text), added=())
            case {"type": "set", "control": "opening", "value": number} if int(number):
                page = replace(page, prompt=_OPENINGS[int(number) - 1], added=())
            case {"type": "append", "value": word}:
                page = lab.state.with_token(int(word))
            case {"type": "write"} if page.added is None or not self._has_room(page):
                page = replace(page, added=())
            case {"type": "write"}:
                pass  # it goes on from the text so far
            case {"type": "cancel"} if not lab.view.memory(Waiting).state:
                return lab.with_memory(_Writing())
            case _:
                return lab
        self.model.try_out()
        return lab.with_state(replace(page, word=0)).with_memory(_Writing(event["type"] == "write"))

    def pause(self, lab: Snapshot[Page]) -> int | None:
        is_next_due = self._is_writing(lab) and not lab.view.memory(Waiting).state
        return 100 if is_next_due else super().pause(lab)

    def tick(self, lab: Snapshot[Page]) -> Snapshot[Page]:
        if lab.view.memory(Waiting).state or lab.view.memory(Waiting).download:
            return super().tick(lab)
        return lab.with_state(lab.state.with_token(self.model.drawn_word(lab.state)))

    def show(self, lab: Snapshot[Page]) -> Slots:
        waiting = lab.view.memory(Waiting)
        lacks_model = waiting.state and not waiting.steps
        is_writing = self._is_writing(lab) and not lacks_model
        prompt = (waiting.state or lab.state).prompt
        typed = box("own", tr("Sentence"), prompt, lab.view, tr("Type in English, then Enter"))
        openings = menu("opening", tr("Openings"), [tr("Openings…"), *_OPENINGS], 0)
        action, name = ("cancel", tr("■ Stop")) if is_writing else ("write", tr("▶ Write"))
        control = button(action, name, "", 'class="ac-main"')
        slots: Slots = {
            "title": lab.spec.title,
            "toolbar": f'<div class="ac-group ac-wide ac-prompt">{typed}{openings}{control}</div>',
            "story": tr(_STORY),
        }
        # While it writes, the growing text shows the progress.
        return slots if is_writing else slots | super().show(lab)


def _recorded(page: Page, view: View) -> Sheet:
    rows = {
        tr("The real model"): shipped("right", page.prompt),
        tr("With no attention"): shipped("absent", page.prompt),
    }
    headline = tr("Without attention, GPT-2 loses the thread")
    return writings_sheet(headline, page.prompt, rows, ["", ""])


def writer(attention: Callable[..., object] | None = None) -> LabSpec[Page]:
    """Without a function of your own, it shows what GPT-2 wrote with no attention at all."""
    spec = partial(LabSpec, Page(), default_pick=lambda _: Cell("chances", 0, 0), guided=True)
    if attention is None:
        prompts = Choice("prompt", tr("Sentence"), lambda _: {text: text for text in PROMPTS})
        return spec(_recorded, parts=[prompts])
    model = OwnGpt(OwnAttention(attention))

    def words(page: Page) -> dict[int, str]:
        pieces = [] if page.added is None else model.pieces(page)
        earlier = {
            len(pieces) - place: f"{place}  {piece}" for place, piece in enumerate(pieces[:-1], 1)
        }
        return {0: tr("The last word"), **earlier}

    looking = [
        Choice("layer", tr("Layer"), lambda _: {layer: str(layer) for layer in range(LAYERS)}),
        Choice("head", tr("Head"), lambda _: {head: str(head) for head in range(HEADS)}),
        Choice("word", tr("Looks from"), words),
    ]
    temperature = Number("temperature", tr("Temperature"), 0.1, 2, 0.1)
    parts = [_Writer(model), temperature, When(lambda page: page.added is not None, looking)]
    return spec(partial(writer_sheet, model), parts=parts, shareable=False)
