"""What is kept of a lab across a reload, a change of language or a new kernel: more than a link holds.

The format is in docs/formats.md.
"""

import json
from dataclasses import asdict, replace
from typing import Any

from ..files.link import BROKEN
from ..files.scene_file import from_json
from ..language import LANGUAGES, spoken, tr, user_error
from ..maths.scene import Word, fitting
from .parts.by_hand import Work, stored_work
from .parts.computing import Waiting
from .parts.leading import Lead
from .parts.links import Linked, codec_of, refusing, task_of, with_names, with_task
from .parts.quiz import answer_of, with_answer
from .parts.sentence import Shelf
from .spec import ORIGINS, Baseline, Event, Part, Snapshot

VERSION = 1


def kept(lab: Snapshot[Any]) -> str:
    """The lab as JSON, or "" if it opened on the book's values and is untouched."""
    spec = lab.spec
    write = codec_of(spec).write
    state = lab.view.memory(Waiting).state or lab.state  # what was asked for, even if not yet drawn
    record: dict[str, Any] = {"state": write(state, True), **task_of(lab)}
    if state is not lab.state:
        record["shown"] = write(lab.state, True)
    if lab.baseline is not spec.at_book:
        record["baseline"] = [lab.baseline.origin, write(lab.baseline.state, True)]
    if linked := lab.view.memory(Linked).state:
        record["link"] = write(linked, True)
    if words := lab.view.memory(Shelf).words:
        record["words"] = [[name, word, *entry] for (name, word, _), entry in words.items()]
    if lab.view.showing != spec.view:
        record["view"] = lab.view.showing
    if answer := answer_of(lab):
        record["answer"] = answer
    if (work := lab.view.memory(Work)) != Work():
        record["work"] = asdict(work)
    if typed := lab.view.memory(Lead).typed:
        record["typed"] = typed
    if spec.at_start is spec.at_book and record == {"state": write(spec.book, True)}:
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


def _resumed(lab: Snapshot[Any], text: str) -> Snapshot[Any]:
    """The language switch carries this text in an address, so it is checked as a link is."""
    try:
        record = from_json(text)
    except ValueError:
        raise user_error(BROKEN) from None
    spec = lab.spec
    read = codec_of(spec).read
    language = record["language"]
    if record["version"] != VERSION or language not in LANGUAGES:
        raise user_error(BROKEN)
    baseline = spec.at_book
    if "baseline" in record:
        origin, state = record["baseline"]
        if origin not in ORIGINS:
            raise user_error(BROKEN)
        baseline = Baseline(spec, origin, read(state, language))
    lab = replace(lab, state=read(record["state"], language), baseline=baseline)
    shown = read(record["shown"], language) if "shown" in record else lab.state
    lab = with_task(lab.with_memory(replace(lab.view.memory(Waiting), saved=shown)), record)
    if "answer" in record:
        lab = with_answer(lab, record["answer"])
    lab = with_names(lab, record).with_memory(stored_work(record.get("work", {})))
    lab = lab.with_memory(replace(lab.view.memory(Lead), typed=dict(record.get("typed", {}))))
    lab = lab.with_memory(Linked(read(record["link"], language) if "link" in record else None))
    if language == spoken() and lab.state != spec.at_start.state:
        lab = lab.with_view(message=tr("These are your values from last time."))
    return lab.with_memory(_shelf(record.get("words", ())))


class Resuming(Part):
    def react(self, lab: Snapshot[Any], event: Event) -> Snapshot[Any]:
        if event["type"] == "names":  # those that the device has kept
            return with_names(lab, {"names": event["value"]})
        if event["type"] != "resume":
            return lab
        with refusing(lab, tr("Your values from last time cannot be opened.")):
            text = event["value"]
            return _resumed(lab, text) if text else with_task(lab.reset_to(lab.spec.at_start), {})
