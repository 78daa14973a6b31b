"""8.7: every head of a trained model, on a shipped sentence or the reader's own."""

import threading
from collections import deque
from dataclasses import replace
from functools import lru_cache

import ipywidgets as widgets

from ..draw.real_sheet import Look, real_sheet, shown_tokens
from ..draw.sheet import View
from ..draw.table import Cell
from ..draw.text import clipped
from ..realmodel import real_attention, sentences, source
from ..realmodel.api import checked_text, tokenized
from ..realmodel.result import HEADS, LAYERS
from .kit.knobs import Choice, Number, bar, button
from .kit.lab import Lab, Preset


class RealLab(Lab[Look]):
    def __init__(self, folder: source.Folder) -> None:
        self._folder = folder
        self._real = lru_cache(maxsize=2)(
            lambda text: real_attention(text, folder=None if text in sentences() else folder)
        )
        self._typed: deque[str] = deque(maxlen=10)
        self._worker: threading.Thread | None = None
        start = self._looking_at(sentences()[0], 8, 2)
        presets = [
            Preset(
                "直前を見るヘッド",
                "対角線の 1 つ左に、重みが並びます。",
                replace(start, layer=5, head=10, target=start.token - 1),
            ),
            Preset(
                "猫と魚を入れ替える",
                "「それを」は、新しい目的語のほうを見ます。",
                self._looking_at(sentences()[1], 8, 2),
            ),
            Preset(
                "失敗する文",
                "飲むのは水ですが、いちばん濃いマスは水ではありません。",
                self._looking_at(sentences()[4], 8, 2),
            ),
        ]
        knobs = [
            Number("layer", "層", 0, LAYERS - 1),
            Number("head", "ヘッド", 0, HEADS - 1),
            Choice("token", "見る側", self._token_options),
            Choice("target", "見られる側", self._token_options),
        ]
        self._sentence = Choice(
            "text",
            "文",
            lambda look: [
                (clipped(text, 235), text)
                for text in dict.fromkeys([*sentences(), *self._typed, look.text])
            ],
        )
        super().__init__(
            "本物のモデル",
            start,
            lambda look, _: real_sheet(self._real(look.text), look),
            view=View(pick=Cell("heads", 0, 0)),
            height=518,
            knobs=[self._sentence, *knobs],
            presets=presets,
            origin="最初の値",
            marks_changes=False,
        )

    def _token_options(self, look: Look) -> list[tuple[str, int]]:
        return [(f"{at} {token}", at) for at, token in enumerate(self._real(look.text).tokens)]

    def _looking_at(self, text: str, layer: int, head: int) -> Look:
        """From the sentence's それ, if it has one, to whatever that looks at most."""
        real = self._real(text)
        token = next((at for at, name in enumerate(real.tokens) if "それ" in name), 1)
        target = int(real.A[layer, head, token].argmax())
        return Look(text, layer, head, token, target, (token, target))

    def _build(self) -> None:
        self._own = widgets.Text(
            description="自分の文", placeholder="入力して Enter", continuous_update=False
        )
        self._own.layout.flex = "1"
        self._own.observe(lambda _: self._act(self._read_own), "value")
        self._consent = button(
            f"モデルをダウンロード（{source.MEGABYTES} MB）", lambda: self._act(self._download)
        )
        self._progress = widgets.FloatProgress(max=1, description="0%", layout={"width": "220px"})
        self._first_row = bar([self._sentence.widget, self._own]).add_class("ac-wide")
        self._controls.children = [self._first_row, *self._controls.children[1:]]

    def _offer_beside(self, *extra: widgets.DOMWidget) -> None:
        self._first_row.children = [self._sentence.widget, self._own, *extra]

    def _read_own(self) -> None:
        text = checked_text(self._own.value)
        if text not in sentences():
            if has_tokenizer := source.local(source.TOKENIZER, self._folder):
                tokenized(text, self._folder)  # refuses a long text before offering a download
            if not has_tokenizer or not source.local(source.WEIGHTS, self._folder):
                if self._worker:
                    self._look(message="ダウンロードが終わると、この文を計算します。")
                else:
                    self._offer_beside(self._consent)
                    self._look(
                        message=f"自分の文には、モデル（{source.MEGABYTES} MB）が必要です。ダウンロードするには、上のボタンを押してください。"
                    )
                return
        self._change("text", text)
        self._typed.append(text)

    def _download(self) -> None:
        if self._worker is None:
            self._progress.value = 0
            self._show_progress(0)
            self._offer_beside(self._progress)
            self._look(message="ダウンロード中です。その間も、同梱の文は使えます。")
            self._worker = threading.Thread(target=self._fetch, daemon=True)
            self._worker.start()

    def _show_progress(self, done: float) -> None:
        self._progress.value = max(self._progress.value, round(done, 2))  # the hub may run two bars
        self._progress.description = f"{self._progress.value:.0%}"

    def _fetch(self) -> None:
        failure = None
        try:
            for name in (source.TOKENIZER, source.WEIGHTS):
                source.fetch(name, self._folder, self._show_progress)
        except ValueError as error:
            failure = error

        def finish() -> None:
            self._worker = None
            self._offer_beside(*[self._consent] * bool(failure))
            if failure:
                raise failure
            self._read_own()

        self._act(finish)

    def _change(self, field: str, value: object) -> None:
        if field == "text":
            self._state = self._looking_at(str(value), self._state.layer, self._state.head)
        else:
            super()._change(field, value)
            self._state = replace(self._state, anchor=(self._state.token, self._state.target))

    def _pick(self, cell: Cell) -> None:
        super()._pick(cell)
        look = self._state
        kept = shown_tokens(self._real(look.text), look)
        if cell.key == "heads":
            self._state = replace(look, layer=cell.row, head=cell.column)
        else:
            self._state = replace(
                look,
                token=kept[cell.row],
                target=kept[cell.column] if cell.key == "A" else cell.column,
            )

    def _settle(self) -> None:
        """The picked number is always the chosen pair's, in the chosen head."""
        look, key = self._state, self._view.pick.key if self._view.pick else "A"
        kept = shown_tokens(self._real(look.text), look)
        row = kept.index(look.token)
        places = {
            "heads": (look.layer, look.head),
            "A": (row, kept.index(look.target)),
            "S": (row, look.target),
        }
        self._look(pick=Cell(key, *places[key]))

    def _show_controls(self) -> None:
        super()._show_controls()
        typed = self._own.value.strip()
        if typed in self._typed and typed != self._state.text:
            self._own.value = ""  # Enter on unchanged text does nothing; it is in the menu now

    def _status(self) -> str:
        unknown = dict.fromkeys(self._real(self._state.text).unknown)
        return (
            f"「{clipped('」「'.join(unknown), 120)}」は語彙にないので [UNK] になりました。"
            if unknown
            else ""
        )


def real_model(*, folder: source.Folder = None) -> Lab[Look]:
    """Downloads nothing until the reader asks. `folder` holds the model, if it is not cached."""
    return RealLab(folder)
