"""Where the reader is looking: the view, the followed word, a table, and a number to trace."""

from typing import Any

from ...draw.placing import overview
from ...draw.table import Cell
from ..plan import Event, Now, Part


def _is_by_query(now: Now[Any], key: str) -> bool:
    return key in now.sheet.tables and now.sheet.tables[key].by_query


def _panel_for(now: Now[Any], key: str) -> str:
    """The step that makes this table, unless that would leave an overview which has it."""
    sheet = now.sheet
    for step in sheet.steps:
        if step.top and step.top.key == key and overview(sheet, step):
            return step.result.key if step.top.explain else now.view.panel
    return key if key in (it.key for it in sheet.results) else now.view.panel


def following(now: Now[Any], word: int) -> Now[Any]:
    pick = now.view.pick
    return now.look(
        word=word, pick=pick._replace(row=word) if _is_by_query(now, pick.key) else pick
    )


class Picking(Part):
    def react(self, now: Now[Any], event: Event) -> Now[Any]:
        view = now.view
        match event:
            case {"type": "view", "value": "picture" | "tables" as showing}:
                return now.look(showing=showing)
            case {"type": "word", "value": at}:
                return following(now, int(at))
            case {"type": "pick", "value": value}:
                cell = Cell.parse(value)
                word = cell.row if _is_by_query(now, cell.key) else view.word
                panel = _panel_for(now, cell.key)
                return now.look(pick=cell, word=word, panel=panel, traced=True, unfolded=False)
            case {"type": "unfold"}:
                return now.look(unfolded=True)
            case {"type": "untrace"}:
                return now.look(traced=False)
            case {"type": "panel", "value": key}:
                return now.look(panel=key)
        return now

    def settle(self, now: Now[Any], before: Now[Any], event: Event) -> Now[Any]:
        """Until the reader chooses a word, it is that of the picked number."""
        if now.view.word < 0 and _is_by_query(now, now.view.pick.key):
            return now.look(word=now.view.pick.row)
        return now
