"""A lab's state as a link, and opening one."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any

from ...files.link import BROKEN, Record, packed, unpacked
from ...language import prose, spoken, tr
from ...maths.checked.inputs import as_whole
from ..spec import Codec, Event, LabSpec, Part, Snapshot, State
from .controls import Control, settings_codec
from .names import named
from .picking import following
from .quiz import cards_of


@dataclass(frozen=True)
class Linked:
    state: Any = None  # of the link that was opened last


def codec_of(spec: LabSpec[State]) -> Codec[State]:
    controls = [part for part in spec.parts if isinstance(part, Control)]
    return spec.codec or settings_codec(spec.book, controls)


def task_of(lab: Snapshot[Any]) -> dict[str, Any]:
    """Where the reader is looking. The first card, and the word that a lab opens on, go unsaid."""
    view, aim = lab.view, lab.spec.aim(lab.state)
    usual = aim.row if aim.key in lab.sheet.tables and lab.sheet.tables[aim.key].by_query else -1
    task = {"card": view.card or None, "word": None if view.word == usual else view.word}
    return {name: it for name, it in task.items() if it is not None and it >= 0}


def with_task(lab: Snapshot[Any], record: Record) -> Snapshot[Any]:
    """The same values, looked at as the record says."""
    spec, turned = lab.spec, lab
    if cards := cards_of(spec):
        card = as_whole(record.get("card", 0), "card", 0, len(cards.cards) - 1)
        turned = cards.turned_to(lab, card) if card or lab.view.card else lab
    if (showing := record.get("view", spec.view)) not in ("picture", "tables"):
        raise ValueError(tr(BROKEN))
    lab = replace(lab, view=turned.view)
    lab = lab.with_view(showing=showing, pick=spec.aim(lab.state), word=-1, message="")
    word = as_whole(record["word"], "word", 0, 999) if "word" in record else -1
    return following(lab, word) if word >= 0 else lab


def link_of(lab: Snapshot[Any], **more: object) -> str:
    codec = codec_of(lab.spec)
    if other := codec.opens_in(lab.state):
        more.pop("card", None)
    return packed(other or lab.spec.name, {**codec.write(lab.state, False), **more})


def task_link(lab: Snapshot[Any]) -> str:
    if lab.spec.guided:
        return link_of(lab)
    view, spec = lab.view, lab.spec
    more = {
        "view": (spec.turned or view.showing != spec.view) and view.showing,
        "names": view.names,
    }
    return link_of(lab, **task_of(lab), **{name: it for name, it in more.items() if it})


def own_link(lab: Snapshot[Any]) -> str:
    """Nothing if the lab would open like this anyway, or no link can hold it."""
    with suppress(ValueError):
        if lab.state != lab.spec.book:
            return link_of(lab)
    return ""


def linked_state(spec: LabSpec[State], link: str) -> State:
    return codec_of(spec).read(unpacked(spec.name, link), spoken())


def opened(lab: Snapshot[State], state: State) -> Snapshot[State]:
    """A link looks the same, whatever the lab showed before."""
    return lab.reset_to(lab.spec.at_start).with_example(state, "link")


@contextmanager
def refusing(lab: Snapshot[Any], lead: str) -> Iterator[None]:
    """Around the reading of anybody's text: says why it failed, and what is on show instead."""
    try:
        yield
    except (ValueError, LookupError, TypeError) as error:
        cause = str(error) if isinstance(error, ValueError) else tr(BROKEN)
        shown = (
            tr("{name}を表示しています。", name=lab.baseline.name)
            if lab.state == lab.baseline.state
            else tr("いままでの値は、そのままです。")
        )
        raise ValueError(prose(lead, cause, shown)) from None


class Links(Part):
    def react(self, lab: Snapshot[Any], event: Event) -> Snapshot[Any]:
        if event["type"] != "link":
            return lab
        with refusing(lab, tr("リンクを開けません。")):
            record = unpacked(lab.spec.name, event["value"])
            state = codec_of(lab.spec).read(record, spoken())
            lab = opened(lab, state).with_memory(
                Linked(None if state == lab.spec.at_start.state else state)
            )
            lab = with_task(lab, record)
            if lab.spec.scene_access and "names" in record:
                lab = named(lab, record["names"])
            _ = lab.sheet  # values that pass their checks may still diverge
        return lab.with_view(message=tr("リンクの値を開きました。"))
