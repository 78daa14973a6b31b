"""8.7: every head of a trained model, on a shipped sentence or the reader's own."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any

from ...draw.table import Cell
from ...draw.text import clipped
from ...files.disk import as_path
from ...files.link import Record
from ...labkit.cards import Question, trend, whether
from ...labkit.elements import box, button, menu, progress
from ...labkit.parts.controls import Choice, Control, Number, settings_codec, with_settings
from ...labkit.parts.quiz import Cards
from ...labkit.parts.toolbar import Preset, Presets
from ...labkit.spec import Codec, Event, LabSpec, Part, Slots, Snapshot, Ticker
from ...language import listed, spoken, tr
from ...maths.checked.inputs import as_whole
from ...realmodel import real_attention, sentences, source
from ...realmodel.api import checked_text, tokenized
from ...realmodel.extract import place_of
from ...realmodel.result import HEADS, LAYERS
from .sheet import Look, real_sheet, shown_keys, shown_tokens

_PRONOUN = re.compile("それ|^it$")


class _Heads:
    """The model's results, of which the last two are kept."""

    def __init__(self, folder: source.Folder) -> None:
        self.folder = folder
        self.on = lru_cache(maxsize=2)(
            lambda text: real_attention(text, folder=None if text in sentences() else folder)
        )

    def tokens(self, look: Look) -> dict[int, str]:
        return {at: f"{at} {token}" for at, token in enumerate(self.on(look.text).tokens)}

    def looking_at(self, text: str, layer: int, head: int) -> Look:
        """From the sentence's それ or it, if it has one, to whatever that looks at most."""
        real = self.on(text)
        token = next((at for at, name in enumerate(real.tokens) if _PRONOUN.search(name)), 1)
        target = int(real.A[layer, head, token].argmax())
        return Look(text, layer, head, token, target, (token, target))


def _anchored(field: str, look: Look, value: Any) -> Look:
    look = replace(look, **{field: value})
    return replace(look, anchor=(look.token, look.target))


@dataclass(frozen=True)
class _Pairs(Part):
    """Picking a number chooses its pair or its head, and the picked number is always theirs."""

    heads: _Heads

    def _following(self, lab: Snapshot[Look], at: int) -> Snapshot[Look]:
        """That word of those on show, and the one that it looks at most."""
        look, real = lab.state, self.heads.on(lab.state.text)
        if at >= len(kept := shown_tokens(real, look)):  # the column of what is left out
            return lab
        target = int(real.A[look.layer, look.head, kept[at]].argmax())
        return lab.with_state(replace(look, token=kept[at], target=target))

    def react(self, lab: Snapshot[Look], event: Event) -> Snapshot[Look]:
        if event["type"] == "word":
            return self._following(lab, int(event["value"]))
        if event["type"] != "pick":
            return lab
        look, (key, row, column) = lab.state, Cell.parse(event["value"])
        if key == "heads":
            return lab.with_state(replace(look, layer=row, head=column))
        real = self.heads.on(look.text)
        target = shown_keys(real, look)[row][column] if key == "A" else column
        return lab.with_state(replace(look, token=shown_tokens(real, look)[row], target=target))

    def settle(self, lab: Snapshot[Look], before: Snapshot[Look], event: Event) -> Snapshot[Look]:
        look, key = lab.state, lab.view.pick.key
        kept = shown_tokens(self.heads.on(look.text), look)
        row = kept.index(look.token)
        places = {
            "heads": (look.layer, look.head),
            "A": (row, kept.index(look.target)),
            "S": (row, look.target),
        }
        return lab.with_view(pick=Cell(key, *places[key]))

    def show(self, lab: Snapshot[Look]) -> Slots:
        unknown = listed(dict.fromkeys(self.heads.on(lab.state.text).unknown))
        status = tr("「{words}」は語彙にないので [UNK] になりました。", words=clipped(unknown, 120))
        marks = tr("[CLS] と [SEP] は文の両端の印、## は前の語の続きです。")
        return {"knobs": f'<p class="ac-note">{marks}</p>', "status": status if unknown else ""}


@dataclass(frozen=True)
class _Own:
    typed: tuple[str, ...] = ()  # the last ten, for the menu
    wanted: str = ""  # until a tick computes it, so that the board can say so first
    lacking: bool = False  # whether that needs a download
    download: source.Download | None = None


@dataclass(frozen=True)
class _Sentences(Ticker):
    """The menu of sentences, the box for one's own, and the download that this may need."""

    heads: _Heads

    def _menu(self, lab: Snapshot[Look]) -> list[str]:
        return list(dict.fromkeys((*sentences(), *lab.view.memory(_Own).typed, lab.state.text)))

    def _turned_to(self, lab: Snapshot[Look], text: str) -> Snapshot[Look]:
        return lab.with_state(self.heads.looking_at(text, lab.state.layer, lab.state.head))

    def _wanting(self, lab: Snapshot[Look], typed: str) -> Snapshot[Look]:
        own, folder, lacking = lab.view.memory(_Own), self.heads.folder, False
        text = typed and checked_text(typed, folder)
        if text and text not in sentences():
            if has_tokenizer := source.BERT.local(source.TOKENIZER, folder):
                tokenized(text, folder)  # refuses a long text before offering a download
            lacking = not (has_tokenizer and source.BERT.local(source.WEIGHTS, folder))
            if not lacking and text not in own.typed:
                own = replace(own, typed=(*own.typed, text)[-10:])
        return lab.with_memory(replace(own, wanted=text, lacking=lacking))

    def react(self, lab: Snapshot[Look], event: Event) -> Snapshot[Look]:
        own = lab.view.memory(_Own)
        match event:
            case {"type": "type", "control": "own", "value": text}:
                return self._wanting(lab, text)
            case {"type": "download"} if not own.download:
                return lab.with_memory(
                    replace(own, download=source.Download(source.BERT, self.heads.folder))
                )
            case {"type": "reset"}:
                return self._wanting(lab, "")
            # The later wish wins. A sentence that waits for the model can go on waiting.
            case {"type": "undo" | "card" | "tell" | "link"} | {"control": "preset" | "text"} if (
                not own.lacking
            ):
                lab = self._wanting(lab, "")
        if event.get("control") == "text":
            text = self._menu(lab)[int(event["value"])]
            return self._turned_to(lab, text) if text in sentences() else self._wanting(lab, text)
        return lab

    def pause(self, lab: Snapshot[Look]) -> int | None:
        own = lab.view.memory(_Own)
        return 300 if own.download else 30 if own.wanted and not own.lacking else None

    def tick(self, lab: Snapshot[Look]) -> Snapshot[Look]:
        own = lab.view.memory(_Own)
        if own.download is None:
            return self._turned_to(self.stop(lab), own.wanted)
        if own.download.is_alive():
            return lab
        if own.download.failure:
            raise own.download.failure
        return self._wanting(self.stop(lab), own.wanted)

    def stop(self, lab: Snapshot[Look]) -> Snapshot[Look]:
        own = lab.view.memory(_Own)
        return lab.with_memory(
            replace(own, download=None, wanted=own.wanted if own.lacking else "")
        )

    def show(self, lab: Snapshot[Look]) -> Slots:
        texts, label = self._menu(lab), tr("文")
        choice = menu(
            "text", label, (clipped(it, 500) for it in texts), texts.index(lab.state.text)
        )
        knobs = f'<label class="ac-wide">{label}{choice}</label>'
        if lab.spec.web:
            note = tr("自分の文を試すには、Jupyter 版が必要です。")
            return {"knobs": f'{knobs}<p class="ac-note">{note}</p>'}
        own, label = lab.view.memory(_Own), tr("自分の文")
        typed, (busy, status) = (
            box("own", label, own.wanted, lab.view, tr("入力して Enter")),
            _progress(own),
        )
        knobs += (
            f'<label class="ac-wide">{label}{typed}</label><span class="ac-group">{busy}</span>'
        )
        return {"knobs": knobs, "status": status}


def _progress(own: _Own) -> tuple[str, str]:
    """What stands beside the box, and what the status line says of it."""
    size = source.BERT.megabytes
    if own.download:
        done, name = own.download.done, tr("ダウンロード")
        said = (
            tr("{done:.0%} 終わると、この文を計算します。", done=done)
            if own.wanted
            else f"{done:.0%}"
        )
        status = tr("ダウンロード中です。その間も、同梱の文は使えます。")
        return progress(name, done) + said, status
    if own.lacking:
        status = tr(
            "自分の文には、モデル（{megabytes} MB）が必要です。「モデルをダウンロード」を押してください。",
            megabytes=size,
        )
        return button(
            "download", tr("モデルをダウンロード（{megabytes} MB）", megabytes=size)
        ), status
    name, said = tr("計算"), tr("この文を計算しています…")
    return (progress(name) + said if own.wanted else ""), ""


def _codec(heads: _Heads, start: Look, controls: list[Control]) -> Codec[Look]:
    def write(look: Look, whole: bool) -> Record:
        if look.text not in sentences():
            raise ValueError(tr("自分の文は Web 版では計算できないので、共有できません。"))
        settings = settings_codec(look, controls).write(look, whole)
        return {**settings, "text": look.text, "anchor": look.anchor}

    def read(record: Record, language: str) -> Look:
        if not (place := place_of(record["text"])):
            raise ValueError(tr("同梱されていない文のリンクです。"))
        if place[0] != spoken():  # its twin has other tokens, so only the head is kept
            head = with_settings(start, controls[:2], record)
            return heads.looking_at(sentences()[place[1]], head.layer, head.head)
        look = settings_codec(replace(start, text=record["text"]), controls).read(record, language)
        last = len(heads.tokens(look)) - 1
        token, target = (as_whole(record["anchor"][at], "anchor", 0, last) for at in (0, 1))
        return replace(look, anchor=(token, target))

    return Codec(write, read)


def real_model(*, folder: source.Folder = None) -> LabSpec[Look]:
    """Downloads nothing until the reader asks. `folder` holds the model, if it is not cached."""
    heads = _Heads(None if folder is None else as_path(folder, "folder"))
    start = heads.looking_at(sentences()[0], 8, 2)
    before = start.token - 1
    presets = [
        Preset(
            tr("直前を見るヘッド"),
            tr("対角線の 1 つ左に、重みが並びます。"),
            replace(start, layer=5, head=10, target=before, anchor=(start.token, before)),
        ),
        Preset(
            tr("猫と魚を入れ替える"),
            tr("「それを」は、新しい目的語のほうを見ます。"),
            heads.looking_at(sentences()[1], 8, 2),
        ),
        Preset(
            tr("失敗する文"),
            tr("飲むのは水ですが、いちばん濃いマスは水ではありません。"),
            heads.looking_at(sentences()[4], 8, 2),
        ),
    ]
    cards = [
        Question(
            tr("「ヘッド」を 2 から 3 にします。「それを → 魚」の重みは、どうなるでしょうか。"),
            trend(
                lambda it: float(heads.on(it.text).A[it.layer, it.head, it.token, it.target]), start
            ),
            tr(
                "ヘッドごとに、見る所が違います。この重みが 0.3 を超えるヘッドは、144 個のうち {count} 個だけです。「表」に一覧があります。",
                count=(heads.on(start.text).A[..., start.token, start.target] > 0.3).sum(),
            ),
            replace(start, head=3),
        ),
        Question(
            tr("「文」で、鰯（いわし）の文を選びます。モデルは鰯を読めるでしょうか。"),
            whether(tr("読めない"), tr("読める"), lambda it: heads.on(it.text).unknown),
            tr("読めません。語彙にない文字は、[UNK]（不明）というトークンになります。"),
            heads.looking_at(sentences()[5], 8, 2),
            ring=["text"],
        ),
    ]
    controls: list[Control] = [
        Number("layer", tr("層"), 0, LAYERS - 1, put=partial(_anchored, "layer")),
        Number("head", tr("ヘッド"), 0, HEADS - 1, put=partial(_anchored, "head")),
        Choice("token", tr("見る側"), heads.tokens, put=partial(_anchored, "token"), rare=True),
        Choice(
            "target", tr("見られる側"), heads.tokens, put=partial(_anchored, "target"), rare=True
        ),
    ]
    return LabSpec(
        start,
        lambda look, _: real_sheet(heads.on(look.text), look),
        aim=lambda _: Cell("heads", 0, 0),
        parts=[
            *controls,
            _Sentences(heads),
            _Pairs(heads),
            Presets(presets),
            Cards(cards, lambda it: it.text),
        ],
        from_book=False,
        codec=_codec(heads, start, controls),
    )
