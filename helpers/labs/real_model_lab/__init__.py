"""8.7: every head of a trained model, on a shipped sentence or the reader's own."""

from dataclasses import replace
from functools import partial
from typing import Any

from ...draw.sheet import Sheet, View
from ...draw.table import Cell
from ...files.disk import as_path
from ...files.link import Record
from ...labkit.cards import Question, trend, whether
from ...labkit.parts.computing import Computing
from ...labkit.parts.controls import Choice, Control, Number, settings_codec, with_settings
from ...labkit.parts.quiz import Cards
from ...labkit.parts.toolbar import Preset, Presets
from ...labkit.spec import Codec, LabSpec
from ...language import pgettext, spoken, tr, user_error
from ...maths.checked.inputs import as_whole
from ...realmodel import sentences, source
from ...realmodel.api import checked_text
from ...realmodel.extract import place_of
from ...realmodel.result import HEADS, LAYERS
from .bert import Bert
from .parts import Pairs, Sentences
from .sheet import Selection, real_sheet


def _anchored(field: str, selection: Selection, value: Any) -> Selection:
    """A change by a control, unlike a press on a number, chooses anew which tokens to show."""
    selection = replace(selection, **{field: value})
    return replace(selection, anchor=(selection.token, selection.target))


def _codec(bert: Bert, start: Selection, controls: list[Control]) -> Codec[Selection]:
    def write(selection: Selection, whole: bool) -> Record:
        if selection.text not in sentences():
            if not whole:
                raise user_error(
                    "The web edition cannot compute your own sentence, so it cannot be shared."
                )
            return {"own": selection.text, "layer": selection.layer, "head": selection.head}
        settings = settings_codec(selection, controls).write(selection, whole)
        return {**settings, "text": selection.text, "anchor": selection.anchor}

    def read(record: Record, language: str) -> Selection:
        if "own" in record:
            head = with_settings(start, controls[:2], record)
            own = Selection(checked_text(record["own"], bert.supply.folder), head.layer, head.head)
            return bert.viewed_like(own, head) if bert.is_computed(own) else own
        if not (place := place_of(record["text"])):
            raise user_error("This link is to a sentence that is not built in.")
        if place[0] != spoken():  # the same sentence in this language has other tokens
            head = with_settings(start, controls[:2], record)
            return bert.pronoun_of(sentences()[place[1]], head.layer, head.head)
        selection = settings_codec(replace(start, text=record["text"]), controls).read(
            record, language
        )
        last = len(bert.tokens(selection)) - 1
        token, target = (as_whole(record["anchor"][end], "anchor", 0, last) for end in (0, 1))
        return replace(selection, anchor=(token, target))

    return Codec(write, read)


def real_model(*, folder: source.Folder = None) -> LabSpec[Selection]:
    """Downloads nothing until the reader asks. `folder` holds the model, if it is not cached."""
    bert = Bert(None if folder is None else as_path(folder, "folder"))
    start = bert.pronoun_of(sentences()[0], 8, 2)
    before = start.token - 1

    def weight(selection: Selection) -> float:
        A = bert.result(selection.text).A
        return float(A[selection.layer, selection.head, selection.token, selection.target])

    def sheet(selection: Selection, view: View) -> Sheet:
        # A resumed sentence may be drawn once, unseen, before `Computing` holds it back.
        shown = selection if bert.is_computed(selection) else start
        return real_sheet(bert.result(shown.text), shown)

    presets = [
        Preset(
            tr("A previous-token head"),
            tr("Whichever word you choose, it nearly always looks at the one just before it."),
            replace(start, layer=5, head=10, target=before, anchor=(start.token, before)),
        ),
        Preset(
            tr("Swap cat and fish"),
            tr("“it” now looks at the new object, “a cat”."),
            bert.pronoun_of(sentences()[1], 8, 2),
        ),
        Preset(
            tr("A sentence it gets wrong"),
            tr("She drank the water, but “newspaper” gets a little more weight."),
            bert.pronoun_of(sentences()[4], 8, 2),
        ),
    ]
    cards = [
        Question(
            tr("Move “Head” from 2 to 3. What happens to the weight “it → fish”?"),
            trend(weight, start),
            tr(
                "Each head looks somewhere different. This weight is above 0.3 in only {count} of the 144 heads. “Tables” shows them all.",
                count=(bert.result(start.text).A[..., start.token, start.target] > 0.3).sum(),
            ),
            replace(start, head=3),
        ),
        Question(
            tr("Under “Sentence”, choose the one with the fish emoji. Can the model read it?"),
            whether(
                pgettext("read", "It cannot"),
                pgettext("read", "It can"),
                lambda selection: bert.result(selection.text).unknown,
            ),
            tr(
                "A character outside the model’s vocabulary becomes the token [UNK], for “unknown”."
            ),
            bert.pronoun_of(sentences()[5], 8, 2),
            ring=["text"],
        ),
    ]
    controls: list[Control] = [
        Number("layer", tr("Layer"), 0, LAYERS - 1, put=partial(_anchored, "layer")),
        Number("head", tr("Head"), 0, HEADS - 1, put=partial(_anchored, "head")),
        Choice("token", tr("Looks from"), bert.tokens, put=partial(_anchored, "token")),
        Choice("target", tr("Looks at"), bert.tokens, put=partial(_anchored, "target")),
    ]
    return LabSpec(
        start,
        sheet,
        default_pick=lambda _: Cell("heads", 0, 0),
        parts=[
            Computing(bert),
            *controls,
            Sentences(bert),
            Pairs(bert),
            Presets(presets),
            Cards(cards, lambda selection: selection.text),
        ],
        codec=_codec(bert, start, controls),
    )
