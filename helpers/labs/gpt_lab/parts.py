"""The GPT-2 lab's own controls: the map of the heads, and the prompt."""

import re
from dataclasses import dataclass, replace
from html import escape

from ...draw.grid import grid
from ...draw.running_text import label
from ...draw.sheet import View
from ...draw.table import Cell
from ...draw.text import clipped
from ...labkit.elements import box, button, flag
from ...labkit.parts.computing import Waiting
from ...labkit.spec import Event, Part, Slots, Snapshot
from ...language import N_, prose, tr
from ...maths.rounding import fixed
from ...realmodel.gpt.extract import FISH, LIST, MARY, MOUSE
from .prompt import Gpt, Prompt, checked_text
from .sheet import Focus, head_name

_JAPANESE = re.compile("[\u3040-\u9fff]")
_TRANSLATIONS = {
    FISH: N_("Press a head in the grid to see where it looks."),
    MOUSE: N_("The first sentence, with a mouse in place of the fish."),
    MARY: N_("This is the sentence that Wang et al. studied."),
    LIST: N_("Six words, then the first five again."),
}


def _map(lab: Snapshot[Prompt], focus: Focus) -> str:
    """Each head's push towards the chosen word, over the sum that they are part of."""
    pushes = lab.sheet.tables["push"]
    row = focus.words.index(focus.word)
    logit = lab.sheet.tables["points"].values[row, 0]
    heads = float(pushes.values.sum())
    total = tr(
        "Logit (score) {logit} ≈ heads {heads} + rest {rest}",
        logit=fixed(logit, 2),
        heads=fixed(heads, 2),
        rest=fixed(logit - heads, 2),
    )
    return (
        f'<div class="ac-editor ac-map" data-matrix="head">{grid(pushes, lab.trace.marks)}'
        f'<button data-cell="{Cell("points", row, 0)}">{total}</button></div>'
    )


def _head_buttons(focus: Focus) -> str:
    head = head_name(focus.head)
    is_off = focus.head in focus.off
    text = (
        tr("Switch head {head} on", head=head)
        if is_off
        else tr("Switch head {head} off", head=head)
    )
    buttons = button("switch", text, "", flag("pressed", is_off))
    if any(other != focus.head for other in focus.off):
        buttons += button("restore", tr("All on"))
    return f'<div class="ac-group">{buttons}</div>'


@dataclass(frozen=True)
class HeadMap(Part):
    """The map of the heads, and the switch of the chosen one."""

    model: Gpt

    def react(self, lab: Snapshot[Prompt], event: Event) -> Snapshot[Prompt]:
        prompt = lab.state
        match event:
            case {"type": "pick", "value": cell}:
                return lab.with_state(self._picked(prompt, Cell.parse(cell)))
            case {"type": "switch"}:
                return lab.with_state(self._switched(prompt, lab.view.memory(Waiting)))
            case {"type": "restore"}:
                return lab.with_state(replace(prompt, off=()))
        return lab

    def _picked(self, prompt: Prompt, cell: Cell) -> Prompt:
        focus = self.model.focus(prompt)
        if cell.key == "push":
            return replace(prompt, head=(cell.row, cell.column), following=True)
        if cell.key in ("chances", "points"):
            return replace(prompt, word=focus.words[cell.row])
        return prompt

    def _switched(self, prompt: Prompt, waiting: Waiting) -> Prompt:
        head = self.model.focus(prompt).head
        if waiting.steps:  # an earlier press is still being computed, and this one adds to it
            prompt = self.model.viewed_like(waiting.state, prompt)
        return replace(prompt, off=tuple(sorted(set(prompt.off) ^ {head})), head=head)

    def settle(
        self, lab: Snapshot[Prompt], before: Snapshot[Prompt], event: Event
    ) -> Snapshot[Prompt]:
        """Keeps the pick on the chosen head or word. No formula opens over the map."""
        key, _, column = lab.view.pick
        focus = self.model.focus(lab.state)
        if key == "push":
            return lab.with_view(pick=Cell(key, *focus.head), traced=lab.view.showing == "tables")
        if key in ("chances", "points"):
            return lab.with_view(pick=Cell(key, focus.words.index(focus.word), column))
        return lab

    def show(self, lab: Snapshot[Prompt]) -> Slots:
        focus = self.model.focus(lab.state)
        return {
            "tabs": _head_buttons(focus),
            "editor": _map(lab, focus) if lab.view.showing == "picture" else "",
        }


def _reading_help(lab: Snapshot[Prompt], waiting: Waiting) -> str:
    prompt = waiting.state or lab.state
    if _JAPANESE.search(prompt.text):
        return tr("GPT-2 only knows English. It breaks Japanese into single bytes, such as \\xe7.")
    if waiting.state:
        return ""
    remarks = []
    if prompt.text in _TRANSLATIONS and not prompt.added:
        remarks.append(tr(_TRANSLATIONS[prompt.text]))
    tokens = [token for key in ("A", "chances") for token in lab.sheet.tables[key].rows or ()]
    if any(token.startswith("·") for token in tokens):
        remarks.append(tr("A “·” marks a piece that continues a word."))
    return prose(*remarks)


@dataclass(frozen=True)
class PromptBox(Part):
    """The box for the prompt, and the button that appends the chosen word to it.

    The picture has them at its top, so this shows them only beside the tables.
    """

    model: Gpt

    def react(self, lab: Snapshot[Prompt], event: Event) -> Snapshot[Prompt]:
        prompt = replace(lab.state, word=None)
        match event:
            case {"type": "type", "control": "own", "value": text}:
                return lab.with_state(replace(prompt, text=checked_text(text), added=(), off=()))
            case {"type": "append"} if not lab.view.memory(Waiting).steps:
                word = self.model.focus(lab.state).word
                return lab.with_state(replace(prompt, added=(*prompt.added, word)))
        return lab

    def settle(
        self, lab: Snapshot[Prompt], before: Snapshot[Prompt], event: Event
    ) -> Snapshot[Prompt]:
        """A typed prompt goes on waiting for the model while the shown one's heads are switched."""
        typed, waiting = before.view.memory(Waiting).state, lab.view.memory(Waiting)
        switched = event["type"] in ("switch", "restore")
        if switched and typed and typed.text != lab.state.text and not waiting.steps:
            return lab.with_memory(replace(waiting, state=typed))
        return lab

    def _text(self, prompt: Prompt, waiting: Waiting) -> str:
        """A new prompt stays in the box while it waits, although the picture is of the old one."""
        if waiting.state and waiting.state.text != prompt.text:
            return str(waiting.state.text)
        if not prompt.added:
            return prompt.text
        return prompt.text + self.model.supply.vocabulary().text(*prompt.added).replace("\n", " ")

    def html(self, prompt: Prompt, view: View) -> str:
        waiting = view.memory(Waiting)
        typed = box(
            "own",
            tr("Sentence"),
            self._text(prompt, waiting),
            view,
            tr("Type in English, then Enter"),
        )
        focus = self.model.focus(prompt)
        word = clipped(label(focus.forecast.text(focus.word)), 84)
        name = escape(tr("Add “{word}”", word=word))
        attributes = f'aria-label="{name}" title="{name}" {flag("disabled", bool(waiting.steps))}'
        append = button("append", f"+ {word}", "", attributes)
        return f'<div class="ac-group ac-wide">{typed}{append}</div>'

    def show(self, lab: Snapshot[Prompt]) -> Slots:
        return {
            "tabs": self.html(lab.state, lab.view) if lab.view.showing == "tables" else "",
            "remark": _reading_help(lab, lab.view.memory(Waiting)),
        }
