"""What a page keeps of a lab across a reload or a change of language: all that a link leaves out too.

The format is in docs/files.md.
"""

import json
from dataclasses import replace
from typing import Any

from ..files.link import BROKEN
from ..files.scene_file import from_json
from ..labkit.parts.links import Linked, codec_of, refusing, task_of, with_task
from ..labkit.parts.sentence import Shelf
from ..labkit.plan import ORIGINS, Baseline, Event, Now, Part
from ..language import LANGUAGES, spoken, tr
from ..maths.scene import Word, fitting

VERSION = 1


def kept(now: Now[Any]) -> str:
    """Nothing, for a lab that stands on the book's values as it did at the start."""
    plan, write = now.plan, codec_of(now.plan).write
    record: dict[str, Any] = {"state": write(now.state, True), **task_of(now)}
    if now.baseline is not plan.at_book:
        record["baseline"] = [now.baseline.origin, write(now.baseline.state, True)]
    if linked := now.view.note(Linked).state:
        record["link"] = write(linked, True)
    if words := now.view.note(Shelf).words:
        record["words"] = [[name, word, *it] for (name, word, _), it in words.items()]
    if now.view.showing != plan.view:
        record["view"] = now.view.showing
    if plan.at_start is plan.at_book and record == {"state": write(plan.book, True)}:
        return ""
    record |= {"version": VERSION, "language": spoken()}
    return json.dumps(record, ensure_ascii=False, separators=(",", ":"))


def _shelf(words: Any) -> Shelf:
    shelf = {}
    for name, word, rows, invented in words:
        matrix = fitting("X", rows)
        shelf[name, word, matrix.shape[1]] = Word(
            tuple(map(tuple, matrix.tolist())), bool(invented)
        )
    return Shelf(shelf)


def _resumed(now: Now[Any], text: str) -> Now[Any]:
    """It may have come in an address, so it is checked as a link is."""
    try:
        record = from_json(text)
    except ValueError:
        raise ValueError(tr(BROKEN)) from None
    plan, read, language = now.plan, codec_of(now.plan).read, record["language"]
    if record["version"] != VERSION or language not in LANGUAGES:
        raise ValueError(tr(BROKEN))
    baseline = plan.at_book
    if "baseline" in record:
        origin, state = record["baseline"]
        if origin not in ORIGINS:
            raise ValueError(tr(BROKEN))
        baseline = Baseline(plan, origin, read(state, language))
    now = replace(now, state=read(record["state"], language), baseline=baseline)
    now = with_task(now, record)
    now = now.noting(Linked(read(record["link"], language) if "link" in record else None))
    if language == spoken() and now.state != plan.at_start.state:
        now = now.look(message=tr("前に動かした値の続きです。"))
    return now.noting(_shelf(record.get("words", ())))


class Resuming(Part):
    def react(self, now: Now[Any], event: Event) -> Now[Any]:
        if event["type"] != "resume":
            return now
        with refusing(now, tr("前に動かした値を開けません。")):
            text = event["value"]
            return _resumed(now, text) if text else with_task(now.at(now.plan.at_start), {})
