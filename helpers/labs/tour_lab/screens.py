"""A guided lab's screens, and the way from one to the next."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from html import escape
from typing import Any, Generic

from ...draw.sheet import Sheet
from ...labkit.elements import button
from ...labkit.parts.links import page_link
from ...labkit.spec import Event, Part, Slots, Snapshot, State
from ...language import tr


@dataclass(frozen=True)
class Screen(Generic[State]):
    title: str
    story: str  # *what to touch* stands out, and [q:a term] takes that colour
    draw: Callable[[State], Sheet]
    parts: Sequence[Part]


def _story_markup(story: str) -> str:
    story = re.sub(r"\*(.+?)\*", r"<mark>\1</mark>", escape(story))
    return re.sub(r"\[(\w):(.+?)\]", r'<b class="ac-\1">\2</b>', story)


@dataclass(frozen=True)
class Screens(Part):
    """The state's `screen` says which is on show. The last leads on to `page`."""

    screens: Sequence[Screen[Any]]
    page: str
    farewell: str

    def active(self, lab: Snapshot[Any]) -> Sequence[Part]:
        return [self, *self.screens[lab.state.screen].parts]

    def react(self, lab: Snapshot[Any], event: Event) -> Snapshot[Any]:
        if event["type"] != "turn":
            return lab
        screen = range(len(self.screens))[int(event["value"])]
        return lab.with_state(replace(lab.state, screen=screen))

    def show(self, lab: Snapshot[Any]) -> Slots:
        number, count = lab.state.screen, len(self.screens)
        back = button("turn", tr("← Back"), number - 1) if number else "<span></span>"
        onward = (
            button("turn", tr("Next →") if number else tr("See how it works →"), number + 1)
            if number + 1 < count
            else page_link(lab, self.page, self.farewell)
        )
        return {
            "title": f"{number + 1}/{count} <b>{self.screens[number].title}</b>",
            "story": _story_markup(self.screens[number].story),
            "navigation": back + onward,
        }
