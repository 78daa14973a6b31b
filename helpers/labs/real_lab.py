"""8.7: every head of a trained model, on a shipped sentence or the reader's own."""

import re
from collections import deque
from dataclasses import replace
from functools import lru_cache

from ..checked.inputs import as_whole
from ..draw.real_sheet import Look, real_sheet, shown_keys, shown_tokens
from ..draw.table import Cell
from ..draw.text import clipped
from ..files.disk import as_path
from ..files.link import Record
from ..lab.controls import Choice, Number, box, button, with_settings
from ..lab.model import Event, Model, Preset
from ..lab.quiz import Question
from ..language import listed, tr
from ..realmodel import real_attention, sentences, source
from ..realmodel.api import checked_text, tokenized
from ..realmodel.extract import place_of
from ..realmodel.result import HEADS, LAYERS

_PRONOUN = re.compile("それ|^it$")


class RealModel(Model[Look]):
    """A typed sentence is `_wanted` until a tick computes it, so that the board can say so first."""

    def __init__(self, folder: source.Folder) -> None:
        self._folder = folder
        self._real = lru_cache(maxsize=2)(
            lambda text: real_attention(text, folder=None if text in sentences() else folder)
        )
        self._typed: deque[str] = deque(maxlen=10)
        self._wanted = ""
        self._lacking = False  # whether that sentence needs a download
        self._download: source.Download | None = None
        start = self._looking_at(sentences()[0], 8, 2)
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
                self._looking_at(sentences()[1], 8, 2),
            ),
            Preset(
                tr("失敗する文"),
                tr("飲むのは水ですが、いちばん濃いマスは水ではありません。"),
                self._looking_at(sentences()[4], 8, 2),
            ),
        ]
        cards = [
            Question(
                tr("「それを → 魚」を強く結ぶヘッドは、144 個のうちどのくらいあるでしょうか。"),
                tr("ごくわずかです。「全ヘッド」の一覧は、ほとんどのマスが白いままです。"),
                start,
            ),
            Question(
                tr("「文」で、鰯（いわし）の文を選びます。モデルは鰯を読めるでしょうか。"),
                tr("読めません。語彙にない文字は、[UNK]（不明）というトークンになります。"),
                self._looking_at(sentences()[5], 8, 2),
            ),
        ]
        super().__init__(
            "real_model",
            tr("本物のモデル"),
            start,
            lambda look, _: real_sheet(self._real(look.text), look),
            aim=lambda _: Cell("heads", 0, 0),
            controls=[
                Number("layer", tr("層"), 0, LAYERS - 1),
                Number("head", tr("ヘッド"), 0, HEADS - 1),
                Choice("token", tr("見る側"), self._tokens),
                Choice("target", tr("見られる側"), self._tokens),
                Choice("text", tr("文"), self._sentences),
            ],
            presets=presets,
            cards=cards,
            from_book=False,
            marks_changes=False,
        )

    def _tokens(self, look: Look) -> dict[int, str]:
        return {at: f"{at} {token}" for at, token in enumerate(self._real(look.text).tokens)}

    def _sentences(self, look: Look) -> dict[str, str]:
        return {text: clipped(text, 500) for text in (*sentences(), *self._typed, look.text)}

    def _looking_at(self, text: str, layer: int, head: int) -> Look:
        """From the sentence's それ or it, if it has one, to whatever that looks at most."""
        real = self._real(text)
        token = next((at for at, name in enumerate(real.tokens) if _PRONOUN.search(name)), 1)
        target = int(real.A[layer, head, token].argmax())
        return Look(text, layer, head, token, target, (token, target))

    def _record(self) -> Record:
        return {**super()._record(), "anchor": self.state.anchor}

    def _recorded(self, record: Record) -> Look:
        if not (place := place_of(record["text"])):
            raise ValueError(tr("同梱されていない文のリンクです。"))
        if place[0] != self.language:  # its twin has other tokens, so only the head is kept
            head = with_settings(
                self.state, [self._controls["layer"], self._controls["head"]], record
            )
            return self._looking_at(sentences()[place[1]], head.layer, head.head)
        look = self._with_controls(replace(self.state, text=record["text"]), record)
        last = len(self._tokens(look)) - 1
        token, target = (as_whole(record["anchor"][at], "anchor", 0, last) for at in (0, 1))
        return replace(look, anchor=(token, target))

    def _share(self) -> None:
        if self.state.text not in sentences():
            raise ValueError(tr("自分の文は Web 版では計算できないので、共有できません。"))
        super()._share()

    def _change(self, field: str, value: object) -> None:
        if field != "text":
            super()._change(field, value)
            self.state = replace(self.state, anchor=(self.state.token, self.state.target))
        elif value in sentences():
            self.state = self._looking_at(str(value), self.state.layer, self.state.head)
        else:
            self.on_type("own", str(value))

    def on_type(self, control: str, value: str) -> None:
        if control != "own":
            return super().on_type(control, value)
        self._wanted, self._lacking = "", False
        if not value:
            return
        text = checked_text(value, self._folder)
        if text not in sentences():
            if has_tokenizer := source.local(source.TOKENIZER, self._folder):
                tokenized(text, self._folder)  # refuses a long text before offering a download
            self._lacking = not (has_tokenizer and source.local(source.WEIGHTS, self._folder))
        self._wanted = text

    def on_download(self, value: str = "") -> None:
        self._download = self._download or source.Download(self._folder)

    def _pause(self) -> int | None:
        return 300 if self._download else 30 if self._wanted and not self._lacking else None

    def _tick(self) -> None:
        if self._download is None:
            text, self._wanted = self._wanted, ""
            self.state = self._looking_at(text, self.state.layer, self.state.head)
            if text not in self._typed:
                self._typed.append(text)
        elif not self._download.is_alive():
            failure, self._download = self._download.failure, None
            if failure:
                raise failure
            self.on_type("own", self._wanted)

    def on_pick(self, value: str) -> None:
        super().on_pick(value)
        look, (key, row, column) = self.state, self.view.pick
        real = self._real(look.text)
        if key == "heads":
            self.state = replace(look, layer=row, head=column)
        else:
            target = shown_keys(real, look)[row][column] if key == "A" else column
            self.state = replace(look, token=shown_tokens(real, look)[row], target=target)

    def _settle(self, event: Event) -> None:
        """The picked number is always the chosen pair's, in the chosen head."""
        look, key = self.state, self.view.pick.key
        kept = shown_tokens(self._real(look.text), look)
        row = kept.index(look.token)
        places = {
            "heads": (look.layer, look.head),
            "A": (row, kept.index(look.target)),
            "S": (row, look.target),
        }
        self._look(pick=Cell(key, *places[key]))

    def _own_sentence(self) -> str:
        if self.web:
            note = tr("自分の文を試すには、Jupyter 版が必要です。")
            return f'<p class="ac-note">{note}</p>'
        busy = ""
        if self._download:
            done, name = self._download.done, tr("ダウンロード")
            busy = f'<progress value="{done}" aria-label="{name}"></progress>' + tr(
                "{done:.0%} 終わると、この文を計算します。", done=done
            )
        elif self._lacking:
            busy = button(
                "download", tr("モデルをダウンロード（{megabytes} MB）", megabytes=source.MEGABYTES)
            )
        elif self._wanted:
            name = tr("計算")
            busy = f'<progress aria-label="{name}"></progress>' + tr("この文を計算しています…")
        label = tr("自分の文")
        own = box("own", label, self._wanted, self.view, tr("入力して Enter"))
        return f'<label class="ac-wide">{label}{own}</label><span class="ac-group">{busy}</span>'

    def _knobs(self) -> str:
        narrow = tr("画面が狭いので、重みは「見る側」で選んだ 1 行だけを表示します。")
        return f'{super()._knobs()}{self._own_sentence()}<p class="ac-narrow ac-note">{narrow}</p>'

    def _status(self) -> str:
        if self._download:
            return tr("ダウンロード中です。その間も、同梱の文は使えます。")
        if self._lacking:
            return tr(
                "自分の文には、モデル（{megabytes} MB）が必要です。「モデルをダウンロード」を押してください。",
                megabytes=source.MEGABYTES,
            )
        if unknown := dict.fromkeys(self._real(self.state.text).unknown):
            return tr(
                "「{words}」は語彙にないので [UNK] になりました。",
                words=clipped(listed(unknown), 120),
            )
        return super()._status()


def real_model(*, folder: source.Folder = None) -> Model[Look]:
    """Downloads nothing until the reader asks. `folder` holds the model, if it is not cached."""
    return RealModel(None if folder is None else as_path(folder, "folder"))
