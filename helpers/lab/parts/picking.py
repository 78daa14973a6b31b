"""Picking a number to trace, and a panel to look at."""

from typing import Any

from ...draw.table import Cell
from ..plan import Event, Now, Part


def _turned_to(now: Now[Any], key: str) -> Now[Any]:
    return now.look(panel=key, beside=now.view.beside if key in now.sheet.main else key)


class Picking(Part):
    def react(self, now: Now[Any], event: Event) -> Now[Any]:
        match event:
            case {"type": "pick", "value": value}:
                now = now.look(pick=(cell := Cell.parse(value)))
                return _turned_to(now, cell.key) if cell.key in now.sheet.panels else now
            case {"type": "panel", "value": key}:
                return _turned_to(now, key)
        return now
