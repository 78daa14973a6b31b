"""The BERT lab's own controls: choosing a sentence, and a pair of its tokens."""

from dataclasses import dataclass, replace

from ...draw.table import Cell
from ...draw.text import clipped
from ...labkit.elements import box, menu
from ...labkit.parts.computing import Waiting
from ...labkit.spec import Event, Part, Slots, Snapshot
from ...language import listed, tr
from ...realmodel import sentences, source
from ...realmodel.api import checked_text, tokenized
from .bert import Bert
from .sheet import Selection, shown_keys, shown_tokens


@dataclass(frozen=True)
class Pairs(Part):
    """Pressing a number selects its pair of tokens or its head, and the pick stays on those."""

    bert: Bert

    def _with_word(self, selection: Selection, place: int) -> Selection:
        """The word at this place among those on show, and the one that it looks at most."""
        result = self.bert.result(selection.text)
        shown = shown_tokens(result, selection)
        weights = result.A[selection.layer, selection.head, shown[place]]
        return replace(selection, token=shown[place], target=int(weights.argmax()))

    def _with_cell(self, selection: Selection, cell: Cell) -> Selection:
        key, row, column = cell
        if key == "heads":
            return replace(selection, layer=row, head=column)
        result = self.bert.result(selection.text)
        target = shown_keys(result, selection)[row][column] if key == "A" else column
        return replace(selection, token=shown_tokens(result, selection)[row], target=target)

    def react(self, lab: Snapshot[Selection], event: Event) -> Snapshot[Selection]:
        match event:
            case {"type": "word", "value": place}:
                return lab.with_state(self._with_word(lab.state, int(place)))
            case {"type": "pick", "value": cell}:
                return lab.with_state(self._with_cell(lab.state, Cell.parse(cell)))
        return lab

    def settle(
        self, lab: Snapshot[Selection], before: Snapshot[Selection], event: Event
    ) -> Snapshot[Selection]:
        selection, key = lab.state, lab.view.pick.key
        shown = shown_tokens(self.bert.result(selection.text), selection)
        row = shown.index(selection.token)
        places = {
            "heads": (selection.layer, selection.head),
            "A": (row, shown.index(selection.target)),
            "S": (row, selection.target),
        }
        return lab.with_view(pick=Cell(key, *places[key]))

    def show(self, lab: Snapshot[Selection]) -> Slots:
        unknown = listed(dict.fromkeys(self.bert.result(lab.state.text).unknown))
        status = tr(
            "The vocabulary lacks “{words}”, so [UNK] stands in.", words=clipped(unknown, 120)
        )
        marks = tr(
            "BERT is a real language AI. It has 12 layers, one after another, and each has 12 separate attentions, called heads. The brackets mark the ends of the text."
        )
        return {"knobs": f'<p class="ac-note">{marks}</p>', "status": status if unknown else ""}


@dataclass(frozen=True)
class _Typed:
    sentences: tuple[str, ...] = ()  # the reader's last ten


def _options(lab: Snapshot[Selection]) -> list[str]:
    return list(dict.fromkeys((*sentences(), *lab.view.memory(_Typed).sentences, lab.state.text)))


@dataclass(frozen=True)
class Sentences(Part):
    """The menu of sentences, and the box for the reader's own."""

    bert: Bert

    def _turned_to(self, lab: Snapshot[Selection], text: str) -> Snapshot[Selection]:
        selection = Selection(text, lab.state.layer, lab.state.head)
        if self.bert.is_computed(selection):
            selection = self.bert.viewed_like(selection, lab.state)
        return lab.with_state(selection)

    def _checked(self, typed: str) -> str:
        folder = self.bert.supply.folder
        text = checked_text(typed, folder)
        if text not in sentences() and source.BERT.local(source.TOKENIZER, folder):
            tokenized(text, folder)  # refuses a long text before a download is offered
        return text

    def react(self, lab: Snapshot[Selection], event: Event) -> Snapshot[Selection]:
        match event:
            case {"type": "set", "control": "text", "value": number}:
                return self._turned_to(lab, _options(lab)[int(number)])
            case {"type": "type", "control": "own", "value": typed} if typed:
                text = self._checked(typed)
                if text not in _options(lab):
                    lab = lab.with_memory(_Typed((*lab.view.memory(_Typed).sentences, text)[-10:]))
                return self._turned_to(lab, text)
        return lab

    def show(self, lab: Snapshot[Selection]) -> Slots:
        texts, label = _options(lab), tr("Sentence")
        options = (clipped(text, 500) for text in texts)
        choice = menu("text", label, options, texts.index(lab.state.text))
        knobs = f'<label class="ac-wide">{label}{choice}</label>'
        if lab.spec.web:
            note = tr("To try your own sentence, use the Jupyter edition.")
            return {"knobs": f'{knobs}<p class="ac-note">{note}</p>'}
        waiting, label = lab.view.memory(Waiting).state, tr("Your own")
        typed = box("own", label, waiting.text if waiting else "", lab.view, tr("Type, then Enter"))
        return {"knobs": f'{knobs}<label class="ac-wide">{label}{typed}</label>'}
