"""A lab that leads a lesson: it supplies the inputs of the cells below, and has a dock."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ...draw.table import Cell
from ...language import listed, prose, tr
from ...lesson.replay import Hand
from ...maths.scene import Scene
from ..elements import button
from ..loading import SWITCHES, note_on_reshaping, with_arguments
from ..spec import Event, Part, Slots, Snapshot
from .controls import Number

_WORDS = {"X": "tokens", "Y": "translation"}  # the variable that names each matrix's rows


@dataclass(frozen=True)
class Lead:
    is_on: bool = False
    typed: Mapping[str, Any] = field(default_factory=dict)  # the inputs last taken from the cells
    refusal: str = ""  # why the lab cannot hold the cells' inputs
    entry: tuple[Any, ...] = ()  # the one whose slider was moved last


def inputs_of(scene: Scene) -> dict[str, Any]:
    """The scene as a lesson's variables."""
    inputs = {name: scene[name].tolist() for name in scene.matrices} | {"tokens": [*scene.tokens]}
    return inputs | ({"translation": [*scene.query_tokens]} if scene.query_tokens else {})


def hand_of(lab: Snapshot[Any]) -> Hand:
    """If the lab has refused the cells' inputs, it gives none, and the cells keep their own."""
    lead = lab.view.memory(Lead)
    if lead.refusal:
        return Hand({}, {})
    return Hand(
        inputs_of(lab.scene), inputs_of(lab.scene_access.get(lab.baseline.state)), lead.entry
    )


def _with_typed(lab: Snapshot[Any], typed: Mapping[str, Any]) -> Snapshot[Any]:
    """Takes the inputs that differ from those which the cells last gave. The others stay as moved."""
    lead = replace(lab.view.memory(Lead), refusal="")
    known = {**inputs_of(lab.scene_access.get(lab.spec.at_start.state)), **lead.typed}
    names = {name for name in typed if typed[name] != known[name]}
    for pair in _WORDS.items():  # a matrix and its words go together
        names |= typed.keys() & pair if names & set(pair) else set()
    if not names:
        return lab.with_memory(lead)
    try:
        given = {name.replace("translation", "query_tokens"): typed[name] for name in names}
        scene = with_arguments(lab.scene, given)
    except ValueError as error:
        refusal = tr("The lab cannot hold the cells’ numbers, so the lesson does not follow it.")
        return lab.with_memory(replace(lead, refusal=prose(refusal, str(error))))
    taken = {name: value for name, value in inputs_of(scene).items() if name in names}
    others = [name for name in scene.matrices if name not in names]
    message = tr("{names} came from the lesson’s cells.", names=listed(taken))
    lab = lab.without_message().with_view(
        message=prose(message, note_on_reshaping(scene, lab.scene, others))
    )
    lab = lab.with_example(lab.with_scene(scene).state, "loaded")
    return lab.with_memory(replace(lead, typed={**lead.typed, **taken}))


def _own_switches(lab: Snapshot[Any]) -> str:
    """Names the switches that make the lab's formula differ from the lesson's."""
    start = lab.scene_access.get(lab.spec.at_start.state)
    names = [
        tr("“{name}” on", name=tr(label)) if is_on else tr("“{name}” off", name=tr(label))
        for switch, label in SWITCHES.items()
        if (is_on := getattr(lab.scene, switch)) != getattr(start, switch)
    ]
    return tr("(In this lab only: {switches})", switches=listed(names)) if names else ""


def _dock_status(lab: Snapshot[Any]) -> str:
    is_usual = inputs_of(lab.scene) == inputs_of(lab.scene_access.book)
    if lab.view.memory(Lead).refusal:
        return tr("The lesson does not follow")
    if is_usual:
        return tr("The book’s numbers") if lab.spec.from_book else tr("The starting numbers")
    back = tr("Back to the book’s") if lab.spec.from_book else tr("Back to the start")
    own = tr("Your numbers ◤")
    return f"<b>{own}</b>{button('book', back)}"


class Leading(Part):
    """The event "lead" turns this on or off, and "inputs" brings what the cells have typed out."""

    def react(self, lab: Snapshot[Any], event: Event) -> Snapshot[Any]:
        match event:
            case {"type": "lead", "value": is_on}:
                return lab.with_memory(replace(lab.view.memory(Lead), is_on=is_on))
            case {"type": "inputs", "value": typed}:
                return _with_typed(lab, typed)
            case {"type": "book"}:
                return lab.reset_to(lab.spec.at_book)
        return lab

    def settle(self, lab: Snapshot[Any], before: Snapshot[Any], event: Event) -> Snapshot[Any]:
        lead = lab.view.memory(Lead)
        if not lead.is_on or lab.state == before.state:
            return lab
        is_entry = event["type"] in ("move", "type") and ":" in event["control"]
        return lab.with_memory(
            replace(lead, entry=Cell.parse(event["control"]) if is_entry else ())
        )

    def show(self, lab: Snapshot[Any]) -> Slots:
        lead = lab.view.memory(Lead)
        if not lead.is_on:
            return {}
        d_k = (part for part in lab.parts if isinstance(part, Number) and part.field == "d_k")
        return {
            "headline": _own_switches(lab),
            "remark": lead.refusal,
            "dock": _dock_status(lab),
            "d_k": "".join(part.html(lab.state, lab.view) for part in d_k),
        }
