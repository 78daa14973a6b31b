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
from ...language import spoken, tr, user_error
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
                raise user_error("自分の文は Web 版では計算できないので、共有できません。")
            return {"own": selection.text, "layer": selection.layer, "head": selection.head}
        settings = settings_codec(selection, controls).write(selection, whole)
        return {**settings, "text": selection.text, "anchor": selection.anchor}

    def read(record: Record, language: str) -> Selection:
        if "own" in record:
            head = with_settings(start, controls[:2], record)
            own = Selection(checked_text(record["own"], bert.supply.folder), head.layer, head.head)
            return bert.viewed_like(own, head) if bert.is_computed(own) else own
        if not (place := place_of(record["text"])):
            raise user_error("同梱されていない文のリンクです。")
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
            tr("直前を見るヘッド"),
            tr("「見る語」をどれにしても、たいていすぐ前の語を見ています。"),
            replace(start, layer=5, head=10, target=before, anchor=(start.token, before)),
        ),
        Preset(
            tr("猫と魚を入れ替える"),
            tr("「それを」は、新しい目的語のほうを見ます。"),
            bert.pronoun_of(sentences()[1], 8, 2),
        ),
        Preset(
            tr("失敗する文"),
            tr("飲むのは水ですが、いちばん強く見ているのは水ではありません。"),
            bert.pronoun_of(sentences()[4], 8, 2),
        ),
    ]
    cards = [
        Question(
            tr("「ヘッド」を 2 から 3 にします。「それを → 魚」の重みは、どうなるでしょうか。"),
            trend(weight, start),
            tr(
                "ヘッドごとに、見るところが違います。この重みが 0.3 を超えるヘッドは、144 個のうち {count} 個だけです。「表」に一覧があります。",
                count=(bert.result(start.text).A[..., start.token, start.target] > 0.3).sum(),
            ),
            replace(start, head=3),
        ),
        Question(
            tr("「文」で、鰯（いわし）の文を選びます。モデルは鰯を読めるでしょうか。"),
            whether(
                tr("読めない"), tr("読める"), lambda selection: bert.result(selection.text).unknown
            ),
            tr("読めません。語彙にない文字は、[UNK]（不明）というトークンになります。"),
            bert.pronoun_of(sentences()[5], 8, 2),
            ring=["text"],
        ),
    ]
    controls: list[Control] = [
        Number("layer", tr("層"), 0, LAYERS - 1, put=partial(_anchored, "layer")),
        Number("head", tr("ヘッド"), 0, HEADS - 1, put=partial(_anchored, "head")),
        Choice("token", tr("見る語"), bert.tokens, put=partial(_anchored, "token")),
        Choice(
            "target", tr("見られる語"), bert.tokens, put=partial(_anchored, "target"), rare=True
        ),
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
