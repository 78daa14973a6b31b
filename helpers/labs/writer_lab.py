"""8.11: GPT-2 writes with the reader's own attention, a token at a time, beside the real model."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from ..draw.pen import ROW, Pen
from ..draw.sheet import Sheet
from ..draw.table import Cell
from ..draw.text import clipped, text_width
from ..draw.writings import Rows, draw_prompt, visible, writings_sheet
from ..labkit.elements import button
from ..labkit.parts.computing import Computing, Waiting
from ..labkit.parts.controls import Choice
from ..labkit.spec import Event, LabSpec, Part, Slots, Snapshot, Ticker
from ..language import tr
from ..realmodel.gpt.edits import HEAD, LENGTH, PROMPTS, Written, gpt_head, shipped
from ..realmodel.gpt.own import OwnAttention
from ..realmodel.gpt.runner import supply_here
from ..realmodel.gpt.writing import Writing

_WIDTH, _PADDING = 24, 1.1  # em: of the picture, and around a token


@dataclass(frozen=True)
class Page:
    prompt: str = PROMPTS[0]
    count: int = LENGTH  # how many tokens have been written


class _OwnGpt:
    """GPT-2 with the reader's function, as a `SlowModel`."""

    def __init__(self, attention: OwnAttention) -> None:
        self.supply = supply_here(None)
        self._attention = attention
        self._writings: dict[str, Writing] = {}

    def request(self, page: Page) -> Page:
        return page

    def is_computed(self, page: Page) -> bool:
        writing = self._writings.get(page.prompt)
        return page.count <= (len(writing.added) if writing else 0)

    def compute(self, page: Page) -> Iterator[float]:
        ids = self.supply.vocabulary().ids(page.prompt)
        new = Writing(self.supply, ids, own=self._attention)
        writing = self._writings.setdefault(page.prompt, new)
        while len(writing.added) < page.count:
            yield from writing.next_token()

    def viewed_like(self, page: Page, other: Page) -> Page:
        return page

    def written(self, page: Page) -> Written | None:
        if not page.count or not self.is_computed(page):
            return None
        writing, real = self._writings[page.prompt], shipped("right", page.prompt)
        return Written(writing.chance_of(real.tokens[0]), writing.tokens[: page.count])


@dataclass(frozen=True)
class _Pressed:
    write: bool = False


@dataclass(frozen=True)
class _Playback(Ticker):
    own: OwnAttention | None
    story: str

    def _is_writing(self, lab: Snapshot[Page]) -> bool:
        return lab.view.memory(_Pressed).write and lab.state.count < LENGTH and not lab.view.error

    def react(self, lab: Snapshot[Page], event: Event) -> Snapshot[Page]:
        if event["type"] == "write":
            if self.own:  # a function that cannot work is refused before any download
                self.own.head(*HEAD, *gpt_head()[:3])
            return lab.with_state(replace(lab.state, count=0)).with_memory(_Pressed(write=True))
        if event["type"] == "download":  # perhaps for the second time, after Cancel
            return lab.with_memory(_Pressed(write=True))
        return self.stop(lab) if event["type"] == "cancel" else lab

    def pause(self, lab: Snapshot[Page]) -> int | None:
        return 300 if self._is_writing(lab) and not lab.view.memory(Waiting).state else None

    def tick(self, lab: Snapshot[Page]) -> Snapshot[Page]:
        return lab.with_state(replace(lab.state, count=lab.state.count + 1))

    def stop(self, lab: Snapshot[Page]) -> Snapshot[Page]:
        return lab.with_memory(_Pressed())

    def show(self, lab: Snapshot[Page]) -> Slots:
        control = button("write", tr("▶ Write"))
        waiting = lab.view.memory(Waiting)
        if waiting.state and not waiting.steps:  # for the model, which has buttons of its own
            control = ""
        elif self._is_writing(lab):
            control = button("cancel", tr("■ Stop"))
        return {
            "navigation": control and f"<span></span>{control}",
            "story": self.story,
            "title": lab.spec.title,
        }


def _so_far(edit: str, page: Page) -> Written:
    chance, tokens = shipped(edit, page.prompt)
    return Written(chance, tokens[: page.count])


def _draw_tokens(pen: Pen, y: float, tokens: Sequence[str], tone: str) -> None:
    """A box for each, as wide as its text. Long ones are cut, so that all fit on one line."""
    texts = [visible(token) for token in tokens]
    if sum(text_width(text, 1) + _PADDING for text in texts) > _WIDTH:
        texts = [clipped(text, 13 * (_WIDTH / LENGTH - _PADDING)) for text in texts]
    x = 0.0
    for text in texts:
        width = 100 * (text_width(text, 1) + _PADDING) / _WIDTH
        pen.box(x, y, width - 1, 2.2, tone, 0.22, 'rx="6"')
        pen.text(x + (width - 1) / 2, y + 1.1, text, bold=True)
        x += width


def _picture(pen: Pen, prompt: str, rows: Rows) -> None:
    pen.square = _WIDTH
    y = draw_prompt(pen, prompt)
    for index, ((name, written), tone) in enumerate(zip(rows.items(), "zk", strict=True)):
        pen.text(0, y + 1.4, name, tone, "start", bold=True)
        _draw_tokens(pen, y + 2.3, written.tokens if written and written.tokens else ["?"], tone)
        if written and written.tokens:
            pen.text(0, y + 5 + ROW / 2, pen.tables["chances"].title, "soft", "start")
            pen.bar(Cell("chances", index, 0), 70, y + 5, 60, tone)
        y += 7
    pen.height = y


def _sheet(page: Page, own: _OwnGpt | None) -> Sheet:
    real = _so_far("right", page)
    other = own.written(page) if own else _so_far("absent", page)
    if not own:
        headline = tr("Without attention, GPT-2 loses the thread")
    elif not other:
        headline = tr("Let GPT-2 write with your function")
    elif other.tokens == real.tokens:
        headline = tr("Your function writes just what the real one does")
    else:
        headline = tr("Your function writes something different")
    rows = {
        tr("The real model"): real,
        tr("Your function") if own else tr("With no attention"): other,
    }
    return writings_sheet(headline, page.prompt, rows, lambda pen: _picture(pen, page.prompt, rows))


def writer(attention: Callable[..., object] | None = None) -> LabSpec[Page]:
    """Without a function of your own, it shows GPT-2 with no attention at all."""
    own = None if attention is None else OwnAttention(attention)
    model = _OwnGpt(own) if own else None
    start = Page(count=0 if own else LENGTH)
    story = (
        tr(
            "Your function is called for all 144 heads. The real model’s text was recorded beforehand."
        )
        if own
        else tr(
            "GPT-2 is a real AI that writes by adding its likeliest word, again and again. Both texts were recorded beforehand."
        )
    )
    prompts = Choice(
        "prompt",
        tr("Sentence"),
        lambda _: {prompt: prompt for prompt in PROMPTS},
        put=lambda _, prompt: replace(start, prompt=prompt),
    )
    parts: list[Part] = [_Playback(own, story), prompts]
    return LabSpec(
        start,
        lambda page, view: _sheet(page, model),
        default_pick=lambda _: Cell("chances", 0, 0),
        parts=[Computing(model), *parts] if model else parts,
        guided=True,
        shareable=not own,
    )
