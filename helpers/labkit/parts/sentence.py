"""The box for the reader's own words. A word that leaves gets its vector back when it returns."""

from dataclasses import dataclass, field
from typing import Any

from ...draw.text import clipped
from ...language import tr
from ...maths.scene import Vocabulary
from ..elements import box
from ..loading import embeddings_for, with_words
from ..plan import Event, Now, Part, Slots


@dataclass(frozen=True)
class Shelf:
    words: Vocabulary = field(default_factory=dict)  # those that the lab has shown before


class Sentence(Part):
    def react(self, now: Now[Any], event: Event) -> Now[Any]:
        match event:
            case {"type": "type", "control": "X" | "Y" as name, "value": text}:
                known = {**now.holder.book.vocabulary, **now.view.note(Shelf).words}
                scene = with_words(now.scene, name, text, {**known, **now.named.vocabulary})
                if name == "X" and scene.tokens == now.holder.book.tokens:
                    now = now.look(names=())  # or these words could not be typed
                return now.taking(now.holding(scene).state, "typed")
        return now

    def settle(self, now: Now[Any], before: Now[Any], event: Event) -> Now[Any]:
        """After a "resume", the shelf is the one that was kept."""
        if now.scene.outline == before.scene.outline or event["type"] == "resume":
            return now
        return now.noting(Shelf({**now.view.note(Shelf).words, **before.scene.vocabulary}))

    def show(self, now: Now[Any]) -> Slots:
        name, scene = embeddings_for(now.view.tab), now.shown_scene
        label = tr("{name} の文", name=name) if scene.query_tokens else tr("文")
        text = " ".join(scene.queries if name == "Y" else scene.tokens)
        typed = box(name, label, text, now.view, tr("空白で区切って Enter"))
        invented = dict.fromkeys(
            clipped(word, 80)
            for word in (*scene.tokens, *scene.query_tokens)
            if word in scene.invented
        )
        remark = tr(
            "「{words}」の埋め込みは、意味とは関係のない仮の値から始めています。",
            words=tr("」「").join(invented),
        )
        return {
            now.tucked(
                name, in_use=now.baseline is not now.plan.at_book
            ): f'<label class="ac-wide">{label}{typed}</label>',
            "remark": remark if invented else "",
        }
