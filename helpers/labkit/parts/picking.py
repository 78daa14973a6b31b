"""Where the reader is looking: the view, the followed word, a table, and a number to trace."""

from typing import Any

from ...draw.placing import overview
from ...draw.table import Cell
from ..spec import Event, Part, Snapshot


def _panel_for(lab: Snapshot[Any], key: str) -> str:
    """The step to show when a number of this table is picked. An overview that has it stays."""
    sheet = lab.sheet
    for step in sheet.steps:
        if step.top and step.top.key == key and overview(sheet, step).places:
            return step.result.key if step.top.explain else lab.view.panel
    return key if key in (table.key for table in sheet.results) else lab.view.panel


def follow_word(lab: Snapshot[Any], word: int) -> Snapshot[Any]:
    pick = lab.view.pick
    if lab.sheet.is_by_query(pick.key):
        pick = pick._replace(row=word)
    return lab.with_view(word=word, pick=pick)


class Picking(Part):
    def react(self, lab: Snapshot[Any], event: Event) -> Snapshot[Any]:
        view = lab.view
        match event:
            case {"type": "view", "value": "picture" | "tables" as showing}:
                return lab.with_view(showing=showing)
            case {"type": "word", "value": word}:
                return follow_word(lab, int(word))
            case {"type": "pick", "value": value}:
                cell = Cell.parse(value)
                word = cell.row if lab.sheet.is_by_query(cell.key) else view.word
                panel = _panel_for(lab, cell.key)
                return lab.with_view(pick=cell, word=word, panel=panel, traced=True, unfolded=False)
            case {"type": "unfold"}:
                return lab.with_view(unfolded=True)
            case {"type": "untrace"}:
                return lab.with_view(traced=False)
            case {"type": "panel", "value": key}:
                return lab.with_view(panel=key)
        return lab

    def settle(self, lab: Snapshot[Any], before: Snapshot[Any], event: Event) -> Snapshot[Any]:
        """Until the reader chooses a word, it is that of the picked number."""
        if lab.view.word < 0 and lab.sheet.is_by_query(lab.view.pick.key):
            return lab.with_view(word=lab.view.pick.row)
        return lab
