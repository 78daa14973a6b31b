"""Other words for the book's three. Only what is shown changes, so the cards and presets still hold."""

from dataclasses import replace
from typing import Any

from ...book.words import SENTENCE, TOKENS, words
from ...files.scene_file import as_tokens
from ...language import tr, user_error
from ...maths.checked.inputs import as_labels
from ..elements import box, button
from ..spec import Event, Part, Slots, Snapshot
from .sentence import Shelf

LONGEST = 20  # characters


def with_names(lab: Snapshot[Any], given: object) -> Snapshot[Any]:
    """Checks the names, which may come from a link. An empty list, or the book's words, ends them."""
    names = as_tokens(given, tr("Names"))
    book = words(TOKENS)
    fitting = {name for name in names if len(name) <= LONGEST and name.split() == [name]}
    if names and not len(names) == len(fitting) == len(book):
        raise user_error(
            "Write three different words with spaces between them, such as “dog bone it” (up to {longest} characters each).",
            longest=LONGEST,
        )
    return lab.with_view(names=() if names == book else names)


def _could_be_names(lab: Snapshot[Any]) -> bool:
    """Whether the reader has just typed a sentence of three new words."""
    tokens = lab.scene.tokens
    return lab.baseline.origin == "typed" and len(tokens) == len(set(tokens)) == 3


def _has_own_sentence(lab: Snapshot[Any]) -> bool:
    return lab.scene.tokens not in (words(TOKENS), words(SENTENCE))


def _relabelled(lab: Snapshot[Any], names: list[str]) -> Snapshot[Any]:
    """The reader's own example has no cards to keep, so its tokens themselves change."""
    tokens = as_labels(as_tokens(names, tr("Names")), len(lab.scene.tokens), "X")
    state = lab.scene_access.change_all(lab.state, lambda scene: replace(scene, tokens=tokens))
    return lab.with_example(state, "loaded")


class Names(Part):
    def react(self, lab: Snapshot[Any], event: Event) -> Snapshot[Any]:
        match event:
            case {"type": "type", "control": "names", "value": text} if _has_own_sentence(lab):
                return _relabelled(lab, text.split())
            case {"type": "type", "control": "names", "value": text}:
                return with_names(lab, text.split()).with_view(drawer="")
            case {"type": "names", "value": names}:  # from the page, which keeps them
                return with_names(lab, names)
            case {"type": "rename"}:  # the typed words become names for the book's three
                known = {**lab.scene_access.book.vocabulary, **lab.view.memory(Shelf).words}
                unnamed = replace(lab.scene, tokens=("",) * len(lab.scene.tokens))
                scene = unnamed.with_tokens("X", words(TOKENS), known)
                lab = with_names(lab, list(lab.scene.tokens))
                return lab.with_example(lab.with_scene(scene).state, "typed")
        return lab

    def show(self, lab: Snapshot[Any]) -> Slots:
        label = tr("Rename the words, keep the numbers")
        book = " ".join(words(TOKENS))
        names = lab.shown_scene.tokens if _has_own_sentence(lab) else lab.view.names
        typed = box("names", label, " ".join(names) or book, lab.view)
        remark = tr(
            "The words are renamed only in the labs. The text still uses “{words}”.", words=book
        )
        return {
            "menu": f'<label class="ac-wide">{label}{typed}</label>',
            "knobs": button("rename", label) if _could_be_names(lab) else "",
            "remark": remark if lab.view.names and not _has_own_sentence(lab) else "",
        }
