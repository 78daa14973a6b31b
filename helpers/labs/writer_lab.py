"""8.11: GPT-2 writes with the reader's own attention, a token at a time, beside the real model."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from ..draw.sheet import Sheet
from ..draw.table import Cell
from ..draw.writings import writings_sheet
from ..labkit.elements import button
from ..labkit.parts.computing import Computing, Waiting
from ..labkit.parts.controls import Choice
from ..labkit.spec import Event, LabSpec, Part, Slots, Snapshot, Ticker
from ..language import tr
from ..realmodel.gpt.edits import HEAD, LENGTH, PROMPTS, Written, gpt_head, shipped
from ..realmodel.gpt.own import OwnAttention
from ..realmodel.gpt.runner import supply_here
from ..realmodel.gpt.writing import Writing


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
        return self.stop(lab) if event["type"] == "cancel" else lab

    def pause(self, lab: Snapshot[Page]) -> int | None:
        return 300 if self._is_writing(lab) and not lab.view.memory(Waiting).state else None

    def tick(self, lab: Snapshot[Page]) -> Snapshot[Page]:
        return lab.with_state(replace(lab.state, count=lab.state.count + 1))

    def stop(self, lab: Snapshot[Page]) -> Snapshot[Page]:
        return lab.with_memory(_Pressed())

    def show(self, lab: Snapshot[Page]) -> Slots:
        control = button("write", tr("▶ 書かせる"), "", "data-ring")
        if self._is_writing(lab):
            control = button("cancel", tr("■ 止める"))
        return {"knobs": control, "story": self.story, "title": lab.spec.title}


def _so_far(edit: str, page: Page) -> Written:
    chance, tokens = shipped(edit, page.prompt)
    return Written(chance, tokens[: page.count])


def _sheet(page: Page, own: _OwnGpt | None) -> Sheet:
    real = _so_far("right", page)
    rows: dict[str, Written | None] = {tr("本物の GPT-2"): real}
    if not own:
        rows[tr("attention を抜くと")] = _so_far("absent", page)
        return writings_sheet(
            tr("attention がないと、GPT-2 は文を続けられません"), page.prompt, rows, 1
        )
    rows[tr("あなたの関数")] = written = own.written(page)
    if not written:
        headline = tr("あなたの関数で、GPT-2 に続きを書かせましょう")
    elif written.tokens == real.tokens:
        headline = tr("あなたの関数は、本物と同じ続きを書いています")
    else:
        headline = tr("あなたの関数は、本物と違う続きを書いています")
    return writings_sheet(headline, page.prompt, rows, 1)


def writer(attention: Callable[..., object] | None = None) -> LabSpec[Page]:
    """Without a function of your own, it shows GPT-2 with no attention at all."""
    own = None if attention is None else OwnAttention(attention)
    model = _OwnGpt(own) if own else None
    start = Page(count=0 if own else LENGTH)
    story = (
        tr("144 個のヘッドすべてで、あなたの関数が呼ばれます。本物のほうは、同梱の計算結果です。")
        if own
        else tr("いちばん確率の高い語を、1 つずつ足していきます。どちらも、同梱の計算結果です。")
    )
    prompts = Choice(
        "prompt",
        tr("文"),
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
