"""A lab's state as a link, and opening one."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any

from ...files.link import BROKEN, Record, packed, unpacked
from ...language import prose, spoken, tr
from ...maths.checked.inputs import as_whole
from ..plan import Codec, Event, Now, Part, Plan, State
from .controls import Control, settings_codec
from .names import named
from .picking import following
from .quiz import cards_of


@dataclass(frozen=True)
class Linked:
    state: Any = None  # of the link that was opened last


def codec_of(plan: Plan[State]) -> Codec[State]:
    controls = [part for part in plan.parts if isinstance(part, Control)]
    return plan.codec or settings_codec(plan.book, controls)


def task_of(now: Now[Any]) -> dict[str, Any]:
    """Where the reader is looking. The first card, and the word that a lab opens on, go unsaid."""
    view, aim = now.view, now.plan.aim(now.state)
    usual = aim.row if aim.key in now.sheet.tables and now.sheet.tables[aim.key].by_query else -1
    task = {"card": view.card or None, "word": None if view.word == usual else view.word}
    return {name: it for name, it in task.items() if it is not None and it >= 0}


def with_task(now: Now[Any], record: Record) -> Now[Any]:
    """The same values, looked at as the record says."""
    plan, turned = now.plan, now
    if cards := cards_of(plan):
        card = as_whole(record.get("card", 0), "card", 0, len(cards.cards) - 1)
        turned = cards.turned_to(now, card) if card or now.view.card else now
    if (showing := record.get("view", plan.view)) not in ("picture", "tables"):
        raise ValueError(tr(BROKEN))
    now = replace(now, view=turned.view)
    now = now.look(showing=showing, pick=plan.aim(now.state), word=-1, message="")
    word = as_whole(record["word"], "word", 0, 999) if "word" in record else -1
    return following(now, word) if word >= 0 else now


def link_of(now: Now[Any], **more: object) -> str:
    codec = codec_of(now.plan)
    if other := codec.opens_in(now.state):
        more.pop("card", None)
    return packed(other or now.plan.name, {**codec.write(now.state, False), **more})


def task_link(now: Now[Any]) -> str:
    if now.plan.guided:
        return link_of(now)
    view, plan = now.view, now.plan
    more = {
        "view": (plan.turned or view.showing != plan.view) and view.showing,
        "names": view.names,
    }
    return link_of(now, **task_of(now), **{name: it for name, it in more.items() if it})


def own_link(now: Now[Any]) -> str:
    """Nothing if the lab would open like this anyway, or no link can hold it."""
    with suppress(ValueError):
        if now.state != now.plan.book:
            return link_of(now)
    return ""


def linked_state(plan: Plan[State], link: str) -> State:
    return codec_of(plan).read(unpacked(plan.name, link), spoken())


def opened(now: Now[State], state: State) -> Now[State]:
    """A link looks the same, whatever the lab showed before."""
    return now.at(now.plan.at_start).taking(state, "link")


@contextmanager
def refusing(now: Now[Any], lead: str) -> Iterator[None]:
    """Around the reading of anybody's text: says why it failed, and what is on show instead."""
    try:
        yield
    except (ValueError, LookupError, TypeError) as error:
        cause = str(error) if isinstance(error, ValueError) else tr(BROKEN)
        shown = (
            tr("{name}を表示しています。", name=now.baseline.name)
            if now.state == now.baseline.state
            else tr("いままでの値は、そのままです。")
        )
        raise ValueError(prose(lead, cause, shown)) from None


class Links(Part):
    def react(self, now: Now[Any], event: Event) -> Now[Any]:
        if event["type"] != "link":
            return now
        with refusing(now, tr("リンクを開けません。")):
            record = unpacked(now.plan.name, event["value"])
            state = codec_of(now.plan).read(record, spoken())
            now = opened(now, state).noting(
                Linked(None if state == now.plan.at_start.state else state)
            )
            now = with_task(now, record)
            if now.plan.holder and "names" in record:
                now = named(now, record["names"])
            _ = now.sheet  # values that pass their checks may still diverge
        return now.look(message=tr("リンクの値を開きました。"))
