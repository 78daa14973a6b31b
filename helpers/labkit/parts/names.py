"""Other words for the book's three. Only what is shown changes, so the cards and presets still hold."""

from dataclasses import replace
from typing import Any

from ...book.words import SENTENCE, TOKENS, words
from ...files.scene_file import as_tokens
from ...language import tr
from ...maths.checked.inputs import as_labels
from ..elements import box, button
from ..plan import Event, Now, Part, Slots
from .sentence import Shelf

LONGEST = 20  # characters


def named(now: Now[Any], given: object) -> Now[Any]:
    """With a list of anybody's words. None, or the book's own, end the renaming."""
    names, book = as_tokens(given, tr("語の名前")), words(TOKENS)
    fitting = {it for it in names if len(it) <= LONGEST and it.split() == [it]}
    if names and not len(names) == len(fitting) == len(book):
        raise ValueError(
            tr(
                "語の名前は、「犬 骨 それ」のように、違う 3 語を空白で区切って書いてください（1 語 {longest} 文字まで）。",
                longest=LONGEST,
            )
        )
    return now.look(names=() if names == book else names)


def _could_be_names(now: Now[Any]) -> bool:
    """Whether the reader has just typed a sentence of three new words."""
    tokens = now.scene.tokens
    return now.baseline.origin == "typed" and len(tokens) == len(set(tokens)) == 3


def _is_own(now: Now[Any]) -> bool:
    return now.scene.tokens not in (words(TOKENS), words(SENTENCE))


def _relabelled(now: Now[Any], names: list[str]) -> Now[Any]:
    """The reader's own example has no cards to keep, so its tokens themselves change."""
    tokens = as_labels(as_tokens(names, tr("語の名前")), len(now.scene.tokens), "X")
    state = now.holder.label(now.state, lambda scene: replace(scene, tokens=tokens))
    return now.taking(state, "loaded")


class Names(Part):
    def react(self, now: Now[Any], event: Event) -> Now[Any]:
        match event:
            case {"type": "type", "control": "names", "value": text} if _is_own(now):
                return _relabelled(now, text.split())
            case {"type": "type", "control": "names", "value": text}:
                return named(now, text.split()).look(drawer="")
            case {"type": "names", "value": names}:  # from the page, which keeps them
                return named(now, names)
            case {"type": "rename"}:
                known = {**now.holder.book.vocabulary, **now.view.note(Shelf).words}
                unnamed = replace(now.scene, tokens=("",) * len(now.scene.tokens))
                scene = unnamed.with_tokens("X", words(TOKENS), known)
                now = named(now, list(now.scene.tokens))
                return now.taking(now.holding(scene).state, "typed")
        return now

    def show(self, now: Now[Any]) -> Slots:
        label, book = tr("語だけ替える（数はそのまま）"), " ".join(words(TOKENS))
        typed = box(
            "names",
            label,
            " ".join(now.shown_scene.tokens if _is_own(now) else now.view.names) or book,
            now.view,
        )
        remark = tr("ラボの語だけを替えています。本文は「{words}」のままです。", words=book)
        return {
            "menu": f'<label class="ac-wide">{label}{typed}</label>',
            "knobs": button("rename", label) if _could_be_names(now) else "",
            "remark": remark if now.view.names and not _is_own(now) else "",
        }
