"""The box for the reader's own words. A word that leaves gets its vector back when it returns."""

from dataclasses import dataclass, field
from typing import Any

from ...draw.text import clipped
from ...language import tr
from ...maths.scene import Vocabulary
from ..elements import box
from ..loading import with_words
from ..spec import Event, Part, Slots, Snapshot


@dataclass(frozen=True)
class Shelf:
    words: Vocabulary = field(default_factory=dict)  # those that the lab has shown before


class Sentence(Part):
    def react(self, lab: Snapshot[Any], event: Event) -> Snapshot[Any]:
        match event:
            case {"type": "type", "control": "X" | "Y" as name, "value": text}:
                known = {**lab.scene_access.book.vocabulary, **lab.view.memory(Shelf).words}
                scene = with_words(lab.scene, name, text, known)
                return lab.with_example(lab.with_scene(scene).state, "typed")
        return lab

    def settle(self, lab: Snapshot[Any], before: Snapshot[Any], event: Event) -> Snapshot[Any]:
        """Shelves the words that have just left. A "resume" brings the shelf that the page kept."""
        if lab.scene.outline == before.scene.outline or event["type"] == "resume":
            return lab
        return lab.with_memory(Shelf({**lab.view.memory(Shelf).words, **before.scene.vocabulary}))

    def show(self, lab: Snapshot[Any]) -> Slots:
        scene, boxes = lab.shown_scene, ""
        for name in "YX" if scene.query_tokens else "X":
            label = tr("Sentence {name}", name=name) if scene.query_tokens else tr("Sentence")
            text = " ".join(scene.queries if name == "Y" else scene.tokens)
            typed = box(name, label, text, lab.view, tr("Type words, then Enter"))
            boxes += f'<label class="ac-wide">{label}{typed}</label>'
        invented = dict.fromkeys(
            clipped(word, 80)
            for word in (*scene.tokens, *scene.query_tokens)
            if word in scene.invented
        )
        remark = tr(
            "New words start with arbitrary embeddings: “{words}”.",
            words=tr("”, “").join(invented),
        )
        slot = lab.slot_for("X", in_use=lab.baseline is not lab.spec.at_book)
        return {slot: boxes, "remark": remark if invented else ""}
