"""A lab's state as a link, and opening one."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from ...files.link import BROKEN, packed, unpacked
from ...language import prose, spoken, tr
from ..plan import Codec, Event, Now, Part, Plan, State
from .controls import Control, settings_codec


@dataclass(frozen=True)
class Linked:
    state: Any = None  # of the link that was opened last


def codec_of(plan: Plan[State]) -> Codec[State]:
    controls = [part for part in plan.parts if isinstance(part, Control)]
    return plan.codec or settings_codec(plan.book, controls)


def link_of(now: Now[Any]) -> str:
    codec = codec_of(now.plan)
    return packed(codec.opens_in(now.state) or now.plan.name, codec.write(now.state, False))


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
            state = linked_state(now.plan, event["value"])
            now = opened(now, state).noting(
                Linked(None if state == now.plan.at_start.state else state)
            )
            _ = now.sheet  # values that pass their checks may still diverge
        return now.look(message=tr("リンクの値を開きました。"))
