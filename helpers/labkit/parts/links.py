"""A lab's state as a link, and opening one."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from html import escape
from typing import Any

from ...book.words import renamed
from ...files.link import BROKEN, Record, packed, unpacked
from ...files.scene_file import as_tokens
from ...language import prose, spoken, tr, user_error
from ...maths.checked.inputs import as_whole
from ..spec import Codec, Event, LabSpec, Part, Slots, Snapshot, State
from .controls import Control, settings_codec
from .picking import follow_word
from .quiz import cards_of


@dataclass(frozen=True)
class Linked:
    state: Any = None  # that of the last link opened, for Reset to go back to


def codec_of(spec: LabSpec[State]) -> Codec[State]:
    controls = [part for part in spec.parts if isinstance(part, Control)]
    return spec.codec or settings_codec(spec.book, controls)


def task_of(lab: Snapshot[Any]) -> dict[str, Any]:
    """The card and the followed word. To keep links short, their usual values are left out."""
    task = {"card": lab.view.card} if lab.view.card else {}
    pick = lab.spec.default_pick(lab.state)
    usual_word = pick.row if lab.sheet.is_by_query(pick.key) else -1
    if lab.view.word >= 0 and lab.view.word != usual_word:
        task["word"] = lab.view.word
    return task


def with_task(lab: Snapshot[Any], record: Record) -> Snapshot[Any]:
    """The same values, with the card, the view and the followed word that the record names."""
    spec = lab.spec
    if cards := cards_of(spec):
        card = as_whole(record.get("card", 0), "card", 0, len(cards.cards) - 1)
        if card or lab.view.card:  # take only the view, since turning also resets the values
            lab = replace(lab, view=cards.turned_to(lab, card).view)
    showing = record.get("view", spec.view)
    if showing not in ("picture", "tables"):
        raise user_error(BROKEN)
    lab = lab.with_view(showing=showing, pick=spec.default_pick(lab.state), word=-1, message="")
    word = as_whole(record["word"], "word", 0, 999) if "word" in record else -1
    return follow_word(lab, word) if word >= 0 else lab


def with_names(lab: Snapshot[Any], record: Record) -> Snapshot[Any]:
    """An earlier release could store `names` for the book's three words. They become the tokens."""
    if not lab.spec.scene_access or not (names := as_tokens(record.get("names", []), "names")):
        return lab
    state = lab.scene_access.change_all(
        lab.state, lambda scene: replace(scene, tokens=renamed(scene.tokens, names))
    )
    return lab.with_example(state, "loaded")


def link_of(lab: Snapshot[Any], **more: object) -> str:
    codec = codec_of(lab.spec)
    if other := codec.opens_in(lab.state):
        more.pop("card", None)
    return packed(other or lab.spec.name, {**codec.write(lab.state, False), **more})


def task_link(lab: Snapshot[Any]) -> str:
    if lab.spec.guided:
        return link_of(lab)
    task = task_of(lab)
    if lab.spec.view_was_given or lab.view.showing != lab.spec.view:
        task["view"] = lab.view.showing
    return link_of(lab, **task)


def own_link(lab: Snapshot[Any]) -> str:
    """A link to the lab's values. It is empty if they are the book's, or if no link can hold them."""
    with suppress(ValueError):
        if lab.state != lab.spec.book:
            return link_of(lab)
    return ""


def page_link(lab: Snapshot[Any], page: str, markup: str) -> str:
    """A link to a section: to its page on the web, and to its notebook in Jupyter."""
    address = f"{lab.spec.site}{page}.html" if lab.spec.web else f"{page}.ipynb"
    return f'<a href="{escape(address)}">{markup}</a>'


def linked_state(spec: LabSpec[State], link: str) -> State:
    return codec_of(spec).read(unpacked(spec.name, link), spoken())


def open_state(lab: Snapshot[State], state: State) -> Snapshot[State]:
    """Goes by way of the start, so that a link looks the same whatever the lab showed before."""
    return lab.reset_to(lab.spec.at_start).with_example(state, "link")


@contextmanager
def refusing(lab: Snapshot[Any], lead: str) -> Iterator[None]:
    """Turns any failure to read a link into a message: its cause, and what is on show instead."""
    try:
        yield
    except (ValueError, LookupError, TypeError) as error:
        cause = str(error) if isinstance(error, ValueError) else tr(BROKEN)
        shown = (
            tr("Showing {name}.", name=lab.baseline.name)
            if lab.state == lab.baseline.state
            else tr("Your values are as you left them.")
        )
        raise ValueError(prose(lead, cause, shown)) from None


class Links(Part):
    def react(self, lab: Snapshot[Any], event: Event) -> Snapshot[Any]:
        if event["type"] != "link":
            return lab
        with refusing(lab, tr("The link cannot be opened.")):
            record = unpacked(lab.spec.name, event["value"])
            state = codec_of(lab.spec).read(record, spoken())
            linked = Linked(None if state == lab.spec.at_start.state else state)
            lab = open_state(lab, state).with_memory(linked)
            lab = with_names(with_task(lab, record), record)
            _ = lab.sheet  # drawing can fail on valid values too, as when a training diverges
        return lab.with_view(message=tr("Showing the values from the link."))

    def show(self, lab: Snapshot[Any]) -> Slots:
        labels = (tr("← Previous lab"), tr("Next lab →"))
        links = (
            f'<a class="ac-neighbour" href="{address}">{label}</a>'
            for address, label in zip(lab.spec.neighbours, labels, strict=True)
            if address
        )
        return {"toolbar": "".join(links) if lab.spec.web else ""}
